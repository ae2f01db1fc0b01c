//! Mutation from an archive of its own, which starts afresh when it stops finding cells.
//!
//! One early lineage tends to take every cell at the frontier, and may be unable to get further.
//! In the shared archive a new lineage would find those cells held and well tried.

use neatwork_core::{EliteArchive, Evaluation, Genome, Rng, Weights};
use serde::{Deserialize, Serialize};

/// Cells are first counted after this many evaluations, and then each time that those have grown
/// by the factor.
const FIRST_COUNT: f64 = 250.0;
const COUNT_FACTOR: f64 = 1.4;
/// It has stalled if the cells have grown by less than this share between two counts.
const STALL: f64 = 0.12;
/// The first start lasts at least this many evaluations, and each later one longer by the factor, so
/// that a task whose cells come slowly gets its time in the end.
const FIRST_PATIENCE: f64 = 3000.0;
const PATIENCE_FACTOR: f64 = 1.1;
/// Fitness is worth refining if, between two counts, elites gained this share of how much they differ.
/// Where a behaviour all but decides its fitness, they gain less.
const REFINING_GAIN: f64 = 0.03;
/// Even there, it asks for a Gaussian emitter after this many starts, and each as many more.
const STARTS_PER_GAUSSIAN: u32 = 3;
/// Each mutation is scaled down by up to this factor, evenly in its logarithm. No one size suits
/// both a robust parent and a fragile one.
const STEP_RANGE: f64 = 10.0;
/// Fitness is held within this, so that its differences are finite.
const LIMIT: f64 = f64::MAX / 8.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Explorer<A> {
    pub archive: A,
    /// How often it has started afresh, and the evaluations since.
    restarts: u32,
    spent: f64,
    /// When the cells are next counted, and the fitness in each at the last count.
    next_count: f64,
    counted: Vec<f64>,
}

impl<A> Explorer<A> {
    /// One whose archive has the cells of `archive`, all empty.
    pub fn new<G>(archive: &A) -> Self
    where
        A: EliteArchive<G>,
    {
        let mut archive = archive.clone();
        archive.clear();
        Self { archive, restarts: 0, spent: 0.0, next_count: FIRST_COUNT, counted: Vec::new() }
    }

    /// Takes its children's results, of which so many are `late`, and says whether it is time for one more Gaussian emitter.
    pub fn tell<G>(&mut self, children: &[G], evaluations: &[Evaluation], late: usize) -> bool
    where
        A: EliteArchive<G>,
    {
        self.archive.add(children, evaluations);
        self.spent += (children.len() - late) as f64;
        if self.spent < self.next_count {
            return false;
        }
        let elites =
            self.archive.members().into_iter().map(|elite| elite.fitness.clamp(-LIMIT, LIMIT));
        let before = std::mem::replace(&mut self.counted, elites.collect());
        self.next_count = self.spent * COUNT_FACTOR;
        if self.counted.len() as f64 > before.len() as f64 * (1.0 + STALL) {
            return false;
        }
        let is_gaining = is_gaining(&before, &self.counted);
        let patience = FIRST_PATIENCE * libm::pow(PATIENCE_FACTOR, self.restarts.into());
        let is_spent = self.spent >= patience;
        if is_spent {
            self.archive.clear();
            self.restarts = self.restarts.saturating_add(1);
            (self.spent, self.next_count, self.counted) = (0.0, FIRST_COUNT, Vec::new());
        }
        is_gaining || is_spent && self.restarts.is_multiple_of(STARTS_PER_GAUSSIAN)
    }
}

/// Cells keep their order, so those of `before` are the first of `after`.
fn is_gaining(before: &[f64], after: &[f64]) -> bool {
    let mean: f64 = before.iter().map(|fitness| fitness / before.len() as f64).sum();
    let deviation: f64 = before.iter().map(|fitness| (fitness - mean).abs()).sum();
    let gain: f64 = before.iter().zip(after).map(|(before, after)| after - before).sum();
    gain > REFINING_GAIN * deviation
}

/// A child of `parent`, whose weights have moved by a random share of a mutation.
pub(super) fn mutant<G: Genome + Weights>(
    parent: &G,
    context: &mut G::Context,
    rng: &mut Rng,
) -> G {
    let mut child = parent.clone();
    child.mutate(context, rng);
    if child.weights().len() == parent.weights().len() {
        let share = libm::pow(STEP_RANGE, -rng.unit());
        let between = |(&old, &new): (&f32, &f32)| {
            (f64::from(old) + share * (f64::from(new) - f64::from(old))) as f32
        };
        let weights = Vec::from_iter(parent.weights().iter().zip(child.weights()).map(between));
        child.set_weights(&weights);
    }
    child.innovate_now(context, rng);
    child
}
