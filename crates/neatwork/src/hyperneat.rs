//! HyperNEAT: genomes are pattern networks, and what is scored is the network that each makes on a
//! substrate.

use neatwork_core::{Evaluation, TestResult};
use neatwork_evolve::{Batch, Evaluator, Failure};
use neatwork_math::Simd;
use neatwork_net::{Express, Network, Wiring};
use neatwork_substrate::Substrate;

/// What a genome's own network makes on the substrate, or that network if there is none.
pub(crate) fn network_on(own: Network, substrate: Option<&Substrate>) -> Network {
    let Some(substrate) = substrate else { return own };
    let mut network = Network::default();
    network.rewire(|wiring| substrate.wire(own.wiring(), Simd::Auto, wiring));
    network.names = own.names;
    network
}

/// A genome whose own network is a pattern for a substrate.
#[derive(Clone, Debug)]
pub struct Patterned<G> {
    genome: G,
    substrate: Substrate,
    simd: Simd,
}

impl<G: Express> Express for Patterned<G> {
    fn wire(&self, wiring: &mut Wiring) {
        let mut pattern = Wiring::default();
        self.genome.wire(&mut pattern);
        self.substrate.wire(&pattern, self.simd, wiring);
    }
}

/// Has an evaluator score each genome's network on a run's [substrate](crate::Run::substrate), or
/// the genome's own if the run has none. Any evaluator that is generic over [`Express`] will do.
#[derive(Debug)]
pub struct OnSubstrate<E> {
    evaluator: E,
    substrate: Option<Substrate>,
    simd: Simd,
}

impl<E> OnSubstrate<E> {
    /// `simd` is for asking the pattern networks.
    pub fn new(evaluator: E, substrate: Option<&Substrate>, simd: Simd) -> Self {
        Self { evaluator, substrate: substrate.cloned(), simd }
    }

    fn patterned<G: Clone>(&self, genome: &G) -> Option<Patterned<G>> {
        let substrate = self.substrate.clone()?;
        Some(Patterned { genome: genome.clone(), substrate, simd: self.simd })
    }
}

impl<G: Clone, E: Evaluator<G> + Evaluator<Patterned<G>>> Evaluator<G> for OnSubstrate<E> {
    fn evaluate(
        &mut self,
        batch: &Batch<'_, G>,
        results: &mut Vec<Evaluation>,
    ) -> Result<(), Failure> {
        if self.substrate.is_none() {
            return self.evaluator.evaluate(batch, results);
        }
        let members = Vec::from_iter(batch.genomes().iter().filter_map(|one| self.patterned(one)));
        let ended = self.evaluator.evaluate(&batch.with_genomes(&members), results);
        // These are the substrate's inputs, which say nothing of the pattern network's.
        results.iter_mut().for_each(|result| result.inputs = None);
        ended
    }

    fn test(&mut self, genome: &G) -> TestResult {
        match self.patterned(genome) {
            Some(patterned) => self.evaluator.test(&patterned),
            None => self.evaluator.test(genome),
        }
    }

    fn is_deterministic(&self) -> bool {
        Evaluator::<G>::is_deterministic(&self.evaluator)
    }

    fn takes_seeds(&self) -> bool {
        Evaluator::<G>::takes_seeds(&self.evaluator)
    }

    fn is_indirect(&self) -> bool {
        self.substrate.is_some()
    }
}
