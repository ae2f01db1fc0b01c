//! What a run asks for.

use neatwork_core::Seed;
use neatwork_evolve::{Batch, BatchTicket, Trial};
use neatwork_net::{InputWatch, Network};
use neatwork_substrate::Substrate;

use crate::Phenotype;

/// Networks that are waiting for their fitness.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generation<P = Network> {
    /// The networks, each with a fresh memory. They may be moved out.
    pub networks: Vec<P>,
    /// One for each network: its seeds, and whether it is there for
    /// [validation](neatwork_evolve::Purpose::Validation).
    pub trials: Vec<Trial>,
    /// A seed for the world that they play in, new each generation.
    pub seed: Seed,
    /// The latest stage of a curriculum to score them on, from 0.
    pub stage: usize,
    pub(super) ticket: BatchTicket,
    /// The members whose inputs are being recorded.
    pub(super) watches: Vec<(usize, InputWatch)>,
}

impl<P> Generation<P> {
    pub(super) fn of<G>(batch: &Batch<'_, G>, substrate: Option<&Substrate>) -> Self
    where
        P: Phenotype<G>,
    {
        let trials: Vec<Trial> = (0..batch.genomes().len()).map(|at| batch.trial(at)).collect();
        let (mut networks, mut watches) = (Vec::with_capacity(trials.len()), Vec::new());
        for (index, (genome, trial)) in batch.genomes().iter().zip(&trials).enumerate() {
            let (network, watch) = P::member(genome, trial.is_watched && substrate.is_none());
            networks.push(network.on(substrate));
            watches.extend(watch.map(|watch| (index, watch)));
        }
        let (seed, stage) = (trials[0].shared_seed, batch.stage());
        Self { networks, trials, seed, stage, ticket: batch.ticket(), watches }
    }
}
