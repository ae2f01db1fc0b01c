//! Genomes written by hand, and related genomes grown at random.
#![allow(dead_code, reason = "each test file uses some of these")]

use neatwork_core::{Genome as _, Grow, Rng, Seed};
use neatwork_genome::*;
use proptest::{prelude::*, test_runner::RngSeed};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// Identity nodes, and links as (innovation, from, to, weight). The output is node `inputs + 1`.
pub fn genes(inputs: usize, hidden: &[u64], links: &[(u64, u64, u64, f32)]) -> Genes {
    let node = |&id| NodeGene {
        id: NodeId(id),
        activation: Activation::Identity,
        gain: 1.0,
        aggregation: Aggregation::Sum,
    };
    let link = |&(innovation, from, to, weight)| LinkGene {
        innovation: Innovation(innovation),
        from: NodeId(from),
        to: NodeId(to),
        timing: Timing::Direct,
        weight,
        enabled: true,
    };
    let nodes = [inputs as u64 + 1].iter().chain(hidden).map(node).collect();
    Genes {
        inputs,
        outputs: 1,
        bias_input: 1.0,
        readout: Readout::Plain,
        nodes,
        links: links.iter().map(link).collect(),
        body: Vec::new(),
        body_is_free: false,
    }
}

/// A genome in which innovation n is a link from input n.
pub fn flat(links: &[(u64, f32)]) -> Genome {
    let links: Vec<_> =
        links.iter().map(|&(innovation, weight)| (innovation, innovation, 10, weight)).collect();
    genes(9, &[], &links).try_into().unwrap()
}

/// Two lineages of one population, after any sequence of mutations and crossovers.
#[derive(Clone, Debug)]
pub struct Family {
    pub pool: GenePool,
    pub genomes: [Genome; 2],
    pub rng: Rng,
}

impl Family {
    pub fn new(settings: GenomeSettings, shape: (usize, usize), seed: u64) -> Self {
        let (mut pool, mut rng) =
            (GenePool::new(shape.0, shape.1, settings).unwrap(), Seed(seed).rng());
        let genomes = [(); 2].map(|()| Genome::random(&mut pool, &mut rng));
        Self { pool, genomes, rng }
    }

    pub fn apply(&mut self, operation: usize) {
        let Self { pool, genomes: [genome, other], rng } = self;
        match operation {
            0 => genome.mutate_weights(pool, rng),
            1 => genome.toggle_link(rng),
            2 => genome.enable_link(rng),
            3 => genome.delete_link(rng),
            4 => genome.delete_node(rng),
            5 => genome.change_activation(pool, rng),
            6 => genome.cross(other, pool, rng),
            7 => genome.grow(pool, rng),
            8 => Genome::end_generation(pool),
            9..=11 => genome.add_node(pool, rng),
            12..=15 => genome.add_link(pool, rng),
            _ => std::mem::swap(genome, other),
        }
    }
}

pub const OPERATIONS: usize = 19;

pub fn family() -> impl Strategy<Value = Family> {
    use Start::{Full, Lean, OneInputToAll, Random, Unconnected};
    let start = prop::sample::select(&[Full, Lean, Random, Unconnected, OneInputToAll][..]);
    let settings = (any::<[bool; 5]>(), start, 0..3usize).prop_map(
        |([recurrent, tanh, evolves, synchronous, partial], start, start_hidden)| GenomeSettings {
            recurrent,
            synchronous,
            start_share: if partial { 0.5 } else { 1.0 },
            start_bias: partial.then_some(1.0),
            start,
            start_hidden,
            output_activation: if tanh { Activation::Tanh } else { Activation::Sigmoid },
            readout: Readout::Unit,
            change_activation: if evolves { 0.1 } else { 0.0 },
            hidden_activations: if evolves {
                Activation::ALL[..7].into()
            } else {
                vec![Activation::Sigmoid]
            },
            max_hidden_nodes: 8,
            max_links: 40,
            ..Default::default()
        },
    );
    let operations = prop::collection::vec(0..OPERATIONS, 0..120);
    (settings, (1..5usize, 1..4usize), any::<u64>(), operations).prop_map(
        |(settings, shape, seed, operations)| {
            let mut family = Family::new(settings, shape, seed);
            operations.into_iter().for_each(|operation| family.apply(operation));
            family
        },
    )
}

/// The outputs for a fixed sequence of rows.
pub fn responses(mut network: neatwork_net::Network) -> Vec<f32> {
    let mut rng = Seed(9).rng();
    let rows = (0..4)
        .map(|_| (0..network.inputs()).map(|_| rng.within(1.0)).collect::<Vec<_>>())
        .collect::<Vec<_>>();
    rows.iter().flat_map(|row| network.activate(row).to_vec()).collect()
}

pub fn assert_close(ours: &[f32], expected: &[f32]) {
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-3 * b.abs().max(1.0);
    assert!(
        ours.len() == expected.len() && ours.iter().zip(expected).all(is_close),
        "{ours:?} != {expected:?}"
    );
}
