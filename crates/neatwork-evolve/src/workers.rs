//! The threads that a search may use.

#[cfg(feature = "threads")]
use std::sync::{Arc, OnceLock};
use std::sync::{Mutex, PoisonError};

use crate::{Error, MAX_THREADS};

/// The calling thread and its helpers, which start when first needed. Their number changes speed
/// only, never a result.
#[derive(Clone, Debug)]
pub struct Workers {
    count: usize,
    /// `None` inside if the system would not start them.
    #[cfg(feature = "threads")]
    helpers: Arc<OnceLock<Option<rayon::ThreadPool>>>,
}

impl Workers {
    /// This many threads; without the `threads` feature, one.
    pub fn new(count: usize) -> Result<Self, Error> {
        if !(1..=MAX_THREADS).contains(&count) {
            return Err(neatwork_core::Error::setting(
                "threads",
                count,
                format!("from 1 to {MAX_THREADS}"),
            )
            .into());
        }
        Ok(Self::of(count))
    }

    /// One thread for each core.
    pub fn all() -> Self {
        Self::of(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS))
    }

    /// The calling thread alone.
    pub fn one() -> Self {
        Self::of(1)
    }

    fn of(count: usize) -> Self {
        Self {
            count: if cfg!(feature = "threads") { count } else { 1 },
            #[cfg(feature = "threads")]
            helpers: Arc::default(),
        }
    }

    /// The number of threads.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Does `work` on every item, in no fixed order. A panic reaches the caller.
    pub fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        let helpers = self.count.min(items.len()).saturating_sub(1);
        let items = Mutex::new(items);
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.together(helpers, &|| std::iter::from_fn(next).for_each(&work));
    }

    #[cfg(feature = "threads")]
    fn together(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.count - 1).build().ok();
        match (helpers > 0).then(|| self.helpers.get_or_init(start)) {
            Some(Some(pool)) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            _ => work(),
        }
    }

    #[cfg(not(feature = "threads"))]
    fn together(&self, _helpers: usize, work: &(dyn Fn() + Sync)) {
        work();
    }
}

impl Default for Workers {
    fn default() -> Self {
        Self::all()
    }
}
