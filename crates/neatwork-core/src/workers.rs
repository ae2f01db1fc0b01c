//! The threads that a search may use.

use alloc::format;
#[cfg(feature = "threads")]
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::Error;
#[cfg(feature = "threads")]
use crate::helpers::{Pool, work_on_new_threads};

/// The most threads.
pub const MAX_THREADS: usize = 1024;
/// A smaller population is bred sooner than it can be moved between the cores' caches.
const WORTH_SHARING: usize = 2048;

#[cfg(feature = "threads")]
fn cores() -> usize {
    /// Asking reads several files, which takes as long as a tenth of a small run.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

#[cfg(not(feature = "threads"))]
fn cores() -> usize {
    1
}

/// The calling thread and its helpers, which start when first needed. Their number changes speed
/// only, never a result.
#[derive(Clone, Debug)]
pub struct Workers {
    count: usize,
    /// `None` inside if the system would not start them.
    #[cfg(feature = "threads")]
    helpers: Option<Arc<std::sync::OnceLock<Option<Pool>>>>,
}

impl Workers {
    /// Genomes that one thread breeds or sorts at a time.
    pub const CHUNK: usize = 256;

    /// This many threads; without the `threads` feature, one.
    pub fn new(count: usize) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&count) {
            return Err(Error::setting("threads", count, format!("from 1 to {MAX_THREADS}")));
        }
        Ok(Self::of(count))
    }

    /// One thread for each core.
    pub fn all() -> Self {
        Self::of(cores().min(MAX_THREADS))
    }

    /// The calling thread alone.
    pub const fn one() -> Self {
        Self {
            count: 1,
            #[cfg(feature = "threads")]
            helpers: None,
        }
    }

    fn of(count: usize) -> Self {
        Self {
            count: if cfg!(feature = "threads") { count } else { 1 },
            #[cfg(feature = "threads")]
            helpers: Some(Arc::default()),
        }
    }

    /// The number of threads.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Those that are worth using to breed so many genomes.
    #[must_use]
    pub fn for_population(&self, population: usize) -> Self {
        if population < WORTH_SHARING { Self::one() } else { self.within_cores() }
    }

    /// No more of them than there are cores, for work that never waits.
    #[must_use]
    pub fn within_cores(&self) -> Self {
        let mut workers = self.clone();
        workers.count = self.count.min(cores());
        workers
    }

    /// Does `work` on every item, in no fixed order. The items are drawn in order, by one thread at a
    /// time. A panic reaches the caller.
    pub fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        #[cfg(feature = "threads")]
        {
            let helpers = self.count.min(items.len()).saturating_sub(1);
            let items = Mutex::new(items);
            let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
            self.together(helpers, &|| std::iter::from_fn(next).for_each(&work));
        }
        #[cfg(not(feature = "threads"))]
        items.for_each(work);
    }

    #[cfg(feature = "threads")]
    fn together(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        // A pool's idle threads look for work in each other's queues, so a large one wastes the cores.
        if helpers >= cores() {
            return work_on_new_threads(helpers, work);
        }
        let size = self.count.min(cores()) - 1;
        let start = || Pool::start(size);
        match self.helpers.as_ref().filter(|_| helpers > 0).map(|pool| pool.get_or_init(start)) {
            Some(Some(pool)) => pool.work(helpers, work),
            _ => work(),
        }
    }
}

impl Default for Workers {
    fn default() -> Self {
        Self::all()
    }
}
