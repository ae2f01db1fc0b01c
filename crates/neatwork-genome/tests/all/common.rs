//! Genomes written by hand.

pub use neatwork_genome::strategies::*;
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
        port: Port::Sum,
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
        tables: Vec::new(),
    }
}

/// A genome in which innovation n is a link from input n.
pub fn flat(links: &[(u64, f32)]) -> Genome {
    let links: Vec<_> =
        links.iter().map(|&(innovation, weight)| (innovation, innovation, 10, weight)).collect();
    genes(9, &[], &links).try_into().unwrap()
}

pub fn founders(settings: GenomeSettings, (inputs, outputs): (usize, usize)) -> Family {
    Family::new(GenePool::new(inputs, outputs, settings).unwrap(), Seed(1))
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
