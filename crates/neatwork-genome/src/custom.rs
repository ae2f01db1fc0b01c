//! A mutation that a user adds to the built-in ones.

use std::{fmt, sync::Arc};

use neatwork_core::Rng;

use crate::{GenePool, Genome};

type Function = dyn Fn(&mut Genome, &mut GenePool, &mut Rng) + Send + Sync;

/// A mutation of your own, for [`GenePool::set_mutation`].
#[derive(Clone)]
pub struct Mutation(Arc<Function>);

impl Mutation {
    /// `mutate` is given one child at a time, in order. It must draw all its randomness from the
    /// [`Rng`], and keep the numbers of inputs and outputs.
    pub fn new(
        mutate: impl Fn(&mut Genome, &mut GenePool, &mut Rng) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(mutate))
    }

    pub(crate) fn apply(&self, genome: &mut Genome, pool: &mut GenePool, rng: &mut Rng) {
        self.0(genome, pool, rng);
        let shape = (genome.inputs(), genome.outputs());
        assert_eq!(shape, pool.shape(), "a mutation must keep the inputs and outputs");
        pool.reserve_ids(genome);
    }
}

impl fmt::Debug for Mutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mutation").finish_non_exhaustive()
    }
}
