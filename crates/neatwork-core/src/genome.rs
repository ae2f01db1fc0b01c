//! What a search needs from the things that it evolves.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Conversion, Rng, Unit, Units};

/// Something that can be drawn at random, mutated and crossed.
///
/// Draw all randomness from the given [`Rng`], and a seed fixes the run on any number of threads.
pub trait Genome: Clone + PartialEq + Send + Sync {
    /// What a population shares: settings, and any record of innovations.
    type Context: Send + Sync;

    /// A member of the first generation.
    fn random(context: &mut Self::Context, rng: &mut Rng) -> Self;

    /// Mutates it. Children are mutated in parallel.
    fn mutate(&mut self, context: &Self::Context, rng: &mut Rng);

    /// Turns `self`, a copy of the fitter parent, into its child with `other`. A genome without
    /// crossover leaves this out.
    fn cross(&mut self, _other: &Self, _context: &Self::Context, _rng: &mut Rng) {}

    /// The mutations that change the context. Children come here one at a time, in order, so
    /// costly work that needs no context is best returned. It is done before the genome is used.
    fn innovate(
        &mut self,
        _context: &mut Self::Context,
        _rng: &mut Rng,
    ) -> Option<Remainder<Self>> {
        None
    }

    /// [`Genome::innovate`], with its remainder done at once.
    fn innovate_now(&mut self, context: &mut Self::Context, rng: &mut Rng) {
        if let Some(remainder) = self.innovate(context, rng) {
            remainder.apply(self);
        }
    }

    /// Tells the context that a generation's innovations are complete.
    fn end_generation(_context: &mut Self::Context) {}

    /// Whether a genome from a file can live in a population with this context.
    fn belongs(&self, _context: &Self::Context) -> bool {
        true
    }

    /// Whether a genome from a file can be scored on the task that `other` is for.
    fn has_shape_of(&self, _other: &Self) -> bool {
        true
    }

    /// Reads a little of what it points to. A search calls this on a run of genomes before it works
    /// on them, so that their cache misses overlap.
    fn prefetch(&self) {}

    /// Reads a saved population. A genome whose copies share memory can have them share it again.
    fn deserialize_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Self>, D::Error>
    where
        Self: Deserialize<'de>,
    {
        Vec::deserialize(deserializer)
    }

    /// Its size, for records.
    fn size(&self) -> Size {
        Size::default()
    }

    /// Its size without structure that has no effect.
    fn pruned_size(&self) -> Size {
        self.size()
    }

    /// Ever smaller genomes that answer as nearly like it as they can, on a sample of its inputs.
    /// A run tries them in its champion's place. By default there are none.
    fn prunings(&self, _rows: &[Vec<f32>]) -> Vec<Pruned<Self>> {
        Vec::new()
    }
}

/// One of a genome's [prunings](Genome::prunings).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pruned<G> {
    /// The smaller genome.
    pub genome: G,
    /// The mean square of the change in its outputs, as a share of their variance.
    pub error: f64,
}

/// What is left of a mutation, which any thread may do.
pub struct Remainder<G>(Box<dyn FnOnce(&mut G) + Send>);

impl<G> core::fmt::Debug for Remainder<G> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Remainder").finish_non_exhaustive()
    }
}

impl<G> Remainder<G> {
    /// Work to be done on a genome.
    pub fn new(work: impl FnOnce(&mut G) + Send + 'static) -> Self {
        Self(Box::new(work))
    }

    /// Does it.
    pub fn apply(self, genome: &mut G) {
        self.0(genome);
    }
}

/// How much structure a genome has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Nodes that are neither inputs nor outputs.
    pub hidden_nodes: usize,
    /// Enabled links, biases included.
    pub connections: usize,
}

/// A genome that can be sorted into species.
pub trait Distance: Genome {
    /// How unlike `other` it is: finite, symmetric, and zero to itself.
    fn distance(&self, other: &Self, context: &Self::Context) -> f64;

    /// Whether the distance is below `threshold`, which can often be told sooner.
    fn is_near(&self, other: &Self, context: &Self::Context, threshold: f64) -> bool {
        self.distance(other, context) < threshold
    }
}

/// Names one weight for as long as it exists, however the genome grows around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WeightId(pub u64);

/// Something whose numbers can be tuned as a vector.
pub trait Weights {
    /// The numbers.
    fn weights(&self) -> &[f32];

    /// Replaces the numbers with as many finite ones.
    fn set_weights(&mut self, weights: &[f32]);

    /// The identity of the weight at `index`.
    fn weight_id(&self, index: usize) -> WeightId {
        WeightId(index as u64)
    }
}

/// A genome whose structure can grow without changing what it does.
pub trait Grow: Genome + Weights {
    /// Adds a little structure that has no effect until its weights move. Old weights keep their
    /// identities. Does nothing if there is no room.
    fn grow(&mut self, context: &mut Self::Context, rng: &mut Rng);

    /// Takes it as working in standard units, and says how to get the same behaviour in raw ones.
    /// `None` if it has no inputs, or no room for the biases that the units' centres need.
    fn conversion(&self, _units: &Units, _context: &mut Self::Context) -> Option<Conversion<Self>> {
        None
    }

    /// The number of inputs that a [conversion](Grow::conversion) can give units to.
    fn input_count(&self) -> usize {
        0
    }

    /// For each weight, how many are summed with it in one node, itself included.
    fn fan_ins(&self) -> Vec<usize> {
        alloc::vec![self.weights().len(); self.weights().len()]
    }

    /// For outputs without bounds, the units in which their weights would be of ordinary size.
    fn output_units(&self) -> Vec<Unit> {
        Vec::new()
    }
}
