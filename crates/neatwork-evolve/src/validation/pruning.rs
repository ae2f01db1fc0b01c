//! Finding the smallest of the champion's prunings that does as well, by bisection.

use neatwork_core::{Evaluation, Genome, Pruned};
use serde::{Deserialize, Serialize};

use super::{
    check::{Check, CheckKind},
    samples::{Estimate, Luck, Pairs, Sample},
};

/// The episodes whose inputs the prunings are fitted to, and the fewest that will do under noise.
const WATCHED: usize = 24;
const LEAST_WATCHED: usize = 4;
/// A pruning may lose this share of the deviation of the champion's scores. That is about half the error
/// of the last check.
const TOLERANCE: f64 = 0.1;
/// Where worlds differ far more than networks do, that would be a loss that is plain to see. So it may also
/// lose only this share of the deviation of its gaps to the champion.
const PAIRED_TOLERANCE: f64 = 0.5;
/// It is dropped if it fails more often than the champion by this many standard deviations.
const RELIABILITY_LAG: f64 = 0.9;
/// One that loses by this many standard errors more is not tried again.
const CLEAR_LOSS: f64 = 2.0;
/// The worlds that a pruning must play: the first if it answers as the champion does, rising to the
/// second if it is nothing like it. A few equal scores may be chance.
const WORLDS: [f64; 2] = [2.0, 24.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Pruning<G> {
    /// The inputs that checks have seen, and how many checks were watched.
    Watching(Vec<Vec<f32>>, usize),
    /// The champion, and then its prunings.
    Trying(Vec<Contender<G>>),
    /// The prunings, for a front to choose from.
    Done(Vec<G>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contender<G> {
    genome: G,
    worlds_needed: usize,
    samples: Vec<Sample>,
}

impl<G> Default for Pruning<G> {
    fn default() -> Self {
        Self::Watching(Vec::new(), 0)
    }
}

impl<G: Genome> Pruning<G> {
    /// Has as many of the checks watched as it still wants.
    pub fn watch(&self, checks: &mut [Check<G>]) {
        if let Self::Watching(_, watched) = self {
            let wanted = checks.iter_mut().take(WATCHED.saturating_sub(*watched));
            wanted.for_each(|check| check.is_watched = true);
        }
    }

    pub fn accept(&mut self, check: &Check<G>, sample: Sample, evaluation: &Evaluation) {
        match (self, check.kind) {
            (Self::Watching(rows, watched), _) if check.is_watched && *watched < WATCHED => {
                *watched += 1;
                rows.extend(evaluation.inputs.iter().flat_map(|inputs| &inputs.rows).cloned());
            }
            (Self::Trying(all), CheckKind::Pruning | CheckKind::Smaller) => {
                let own = all.iter_mut().find(|one| one.genome == check.genome);
                own.into_iter().for_each(|own| own.samples.push(sample));
            }
            _ => {}
        }
    }

    /// Up to `calls` checks of the champion and its prunings, in up to `worlds` worlds. There are none
    /// if nothing is left to try. `calls_left` are all that pruning will get.
    pub fn plan(
        &mut self,
        champion: &G,
        calls: usize,
        worlds: usize,
        calls_left: usize,
    ) -> Vec<Check<G>> {
        if let Self::Watching(_, watched) = *self
            && watched < LEAST_WATCHED
        {
            let check = |episode| Check::new(champion, episode, CheckKind::Pruning);
            return (0..calls.min(worlds).min(WATCHED)).map(check).collect();
        }
        self.begin(champion, calls_left / 4);
        let Self::Trying(all) = self else { return Vec::new() };
        let [held, lost] = bracket(all);
        // Many calls at once go to many prunings, evenly spaced.
        let count = (calls / (2 * worlds.min(2)).max(2)).saturating_sub(1).max(1);
        let tried = match lost - held - 1 {
            // A loss may have been bad luck, and so may the lack of one. A smaller pruning may also do better.
            0 => {
                let is_open = |&at: &usize| !loses(&all[at], &all[0], CLEAR_LOSS);
                let untried = (lost..all.len()).find(|&at| all[at].samples.is_empty());
                let beyond = (lost..all.len()).take(1).find(is_open).or(untried);
                Vec::from_iter((held > 0).then_some(held).into_iter().chain(beyond))
            }
            open => {
                let count = count.min(open);
                (1..=count).map(|part| held + part * (open + 1) / (count + 1)).collect()
            }
        };
        if tried.is_empty() {
            return Vec::new();
        }
        let mut checks = Vec::new();
        for episode in 0..(calls / (tried.len() + 1)).min(worlds) {
            let check =
                |&index: &usize| Check::new(&all[index].genome, episode, CheckKind::Pruning);
            checks.extend([0].iter().chain(&tried).map(check));
        }
        checks
    }

    /// The next to try where one score decides, given the champion as it is now. A pruning that scores
    /// as well has become that.
    pub fn next_exact(&mut self, champion: &G) -> Option<Check<G>> {
        if let Self::Watching(_, 0) = self {
            return Some(Check { is_watched: true, ..Check::new(champion, 0, CheckKind::Smaller) });
        }
        self.begin(champion, usize::MAX);
        let Self::Trying(all) = self else { return None };
        let smaller = &all[all.iter().position(|one| one.genome == *champion)? + 1..];
        let open = smaller.iter().take_while(|one| one.samples.is_empty()).count();
        // One that lost says little about the next, so spare calls go on down.
        let next = smaller[open / 2..].iter().find(|one| one.samples.is_empty())?;
        Some(Check::new(&next.genome, 0, CheckKind::Smaller))
    }

    fn begin(&mut self, champion: &G, most_worlds: usize) {
        let Self::Watching(rows, _) = self else { return };
        let whole = Pruned { genome: champion.clone(), error: 0.0 };
        let contender = |Pruned { genome, error }: Pruned<G>| {
            let worlds = WORLDS[0] + (WORLDS[1] - WORLDS[0]) * error.min(1.0).sqrt();
            Contender { genome, worlds_needed: worlds as usize, samples: Vec::new() }
        };
        let smaller = champion.prunings(rows).into_iter().map(contender);
        let affordable = smaller.filter(|one| one.worlds_needed <= most_worlds);
        *self = Self::Trying([contender(whole)].into_iter().chain(affordable).collect());
    }

    /// Ends the trials, and gives the smallest pruning that has passed them.
    pub fn finish(&mut self, luck: Luck) -> Option<G> {
        let Self::Trying(all) = self else { return None };
        let has_enough = |one: &&Contender<G>| {
            let gaps = Estimate::of(&Pairs::of(&one.samples, &all[0].samples).half_gaps);
            gaps.is_some_and(|gaps| gaps.samples(luck) >= one.worlds_needed as u64)
        };
        let mut passed = all[1..].iter().filter(|one| !loses(one, &all[0], 0.0));
        let smallest = passed.rfind(has_enough).map(|one| one.genome.clone());
        *self = Self::Done(all.drain(1..).map(|one| one.genome).collect());
        smallest
    }

    /// Whether it can go on with this champion, or has begun with another.
    pub fn has_work_in(&self, champion: &G) -> bool {
        !matches!(self, Self::Watching(..)) || champion.size().connections > 1
    }

    pub fn is_sound(&self) -> bool {
        !matches!(self, Self::Trying(all) if all.is_empty())
    }

    pub fn genomes(&self) -> Vec<&G> {
        match self {
            Self::Watching(..) => Vec::new(),
            Self::Trying(all) => all.iter().map(|one| &one.genome).collect(),
            Self::Done(all) => all.iter().collect(),
        }
    }
}

/// The indices of the last that has held up so far, and of the next after it that has been tried.
fn bracket<G>(all: &[Contender<G>]) -> [usize; 2] {
    let is_tried = |&at: &usize| !all[at].samples.is_empty();
    let held =
        (1..all.len()).filter(is_tried).rfind(|&at| !loses(&all[at], &all[0], 0.0)).unwrap_or(0);
    [held, (held + 1..all.len()).find(is_tried).unwrap_or(all.len())]
}

/// Whether a pruning loses more than is tolerated, by so many standard errors.
fn loses<G>(pruning: &Contender<G>, whole: &Contender<G>, errors: f64) -> bool {
    let deviation = Estimate::without_outlier(&whole.samples).map_or(0.0, |own| own.deviation);
    let half_tolerance = if deviation.is_finite() { TOLERANCE * deviation / 2.0 } else { 0.0 };
    let pairs = Pairs::of(&pruning.samples, &whole.samples);
    let is_behind = |gap: Estimate| {
        gap.mean + errors * gap.standard_error
            < -half_tolerance.min(PAIRED_TOLERANCE * gap.deviation)
    };
    pairs.reliability_lead() < -RELIABILITY_LAG - errors
        || Estimate::without_outlier(&pairs.half_gaps).is_some_and(is_behind)
}
