//! A bounded sample of a run's records.

use neatwork::{
    Error, RunFolder,
    evolve::{Flow, Observer, Record},
};

/// More points than this cannot be told apart in a plot.
const CAPACITY: usize = 600;

/// Watches a run for a [`Report`](crate::Report): pass `&mut history` to `Neat::observe`.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Every 2^`halvings`th record, and then the latest if it is not one of those.
    records: Vec<Record>,
    halvings: u32,
    seen: u64,
    nans: u64,
    stage_starts: Vec<u64>,
    /// Every record's count of evaluations, which the sample lacks.
    stretches: Vec<Stretch>,
}

/// Consecutive generations of one size, by the last of them.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    generation: u64,
    evaluations: u64,
    size: u64,
}

impl History {
    /// The first `generations` of the run that was saved in `folder`.
    pub fn read(folder: &RunFolder, generations: u64) -> Result<Self, Error> {
        let mut history = Self::default();
        folder.read_history(generations, |record| history.push(&record))?;
        Ok(history)
    }

    /// Adds a generation's record, as from `Evolution::tell`.
    pub fn push(&mut self, record: &Record) {
        if self.records.last().is_some_and(|last| last.stage < record.stage) {
            self.stage_starts.push(record.generation);
        }
        let before = self.stretches.last().copied();
        // After a gap the size is not known.
        let size = match before.map_or((0, 0), |last| (last.generation, last.evaluations)) {
            (generation, evaluations) if record.generation.checked_sub(generation) == Some(1) => {
                record.evaluations.saturating_sub(evaluations)
            }
            _ => 0,
        };
        self.stretches.pop_if(|last| last.size == size);
        self.stretches.push(Stretch {
            generation: record.generation,
            evaluations: record.evaluations,
            size,
        });

        let is_sampled = |index: u64| index.trailing_zeros() >= self.halvings;
        if self.seen > 0 && !is_sampled(self.seen - 1) {
            self.records.pop();
        }
        if self.records.len() == CAPACITY {
            let mut keep = [true, false].into_iter().cycle();
            self.records.retain(|_| keep.next() == Some(true));
            self.halvings += 1;
        }
        self.records.push(record.clone());
        self.seen += 1;
        self.nans = self.nans.saturating_add(record.nans as u64);
    }

    /// The sample, which has the first record and the latest.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The generations in which a curriculum added a stage.
    pub fn stage_starts(&self) -> &[u64] {
        &self.stage_starts
    }

    /// The generation that made evaluation number `evaluation`, if its record has been seen.
    pub(crate) fn generation_of(&self, evaluation: u64) -> Option<u64> {
        let stretch = self.stretches.iter().find(|stretch| stretch.evaluations >= evaluation)?;
        stretch
            .generation
            .checked_sub((stretch.evaluations - evaluation).checked_div(stretch.size)?)
    }

    /// How many evaluations were NaN, in all the records that it has seen.
    pub fn nans(&self) -> u64 {
        self.nans
    }
}

impl Observer for &mut History {
    fn observe(&mut self, record: &Record) -> Flow {
        self.push(record);
        Flow::Continue
    }
}
