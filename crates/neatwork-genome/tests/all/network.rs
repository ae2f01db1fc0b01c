//! What genomes compute, and which genes are refused.

use std::collections::BTreeMap;

use crate::common::*;
use neatwork_core::{Genome as _, Grow, Seed, Unit, Units, Weights};
use neatwork_genome::*;
use proptest::prelude::*;

/// A node's value straight from the genes, by recursion.
fn value(genome: &Genome, id: NodeId, row: &[f32], before: &BTreeMap<NodeId, f32>) -> f32 {
    let Some(node) = genome.nodes().iter().find(|node| node.id == id) else {
        return row.get(id.0 as usize).copied().unwrap_or(1.0);
    };
    let earlier = |id| *before.get(&id).unwrap_or(&0.0);
    let sum = |port| {
        let links =
            genome.links().filter(|link| link.enabled && (link.to, link.port) == (id, port));
        let terms = links.map(|link| {
            let gain = if port == Port::Gate { 4.0 } else { 1.0 };
            match link.timing {
                Timing::Direct => gain * link.weight * value(genome, link.from, row, before),
                Timing::Delayed => gain * link.weight * earlier(link.from),
            }
        });
        terms.reduce(|sum, term| sum + term)
    };
    let target =
        node.activation.apply_with(genome.tables(), node.gain * sum(Port::Sum).unwrap_or(0.0));
    let rate = sum(Port::Gate).map_or(1.0, |sum| 1.0 / (1.0 + libm::expf(-sum)));
    rate * target + (1.0 - rate) * earlier(id)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_network_computes_what_the_genes_say(family in family()) {
        let genome = &family.genomes[0];
        let (mut network, mut before, mut rng) = (genome.network(), BTreeMap::new(), Seed(2).rng());
        let is_mapped = family.pool.settings().output_activation == Activation::Tanh;
        for _ in 0..3 {
            let row: Vec<_> = (0..genome.inputs()).map(|_| rng.within(1.0)).collect();
            before = genome.to_graph().node_weights().map(|&id| (id, value(genome, id, &row, &before))).collect();
            let outputs = before.values().skip(genome.inputs() + 1).take(genome.outputs());
            let expected: Vec<_> = outputs.map(|&x| if is_mapped { 0.5 + 0.5 * x } else { x }).collect();
            assert_close(network.activate(&row), &expected);
        }
    }

    #[test]
    fn pruning_changes_no_bit(family in family()) {
        let (genome, pruned) = (&family.genomes[0], family.genomes[0].pruned());
        prop_assert_eq!(responses(pruned.network()), responses(genome.network()));
        prop_assert!(pruned.links().all(|link| link.enabled));
        let is_read = |id| pruned.links().any(|link| link.from == id && link.to != id);
        prop_assert!(pruned.nodes().iter().all(|node| !pruned.is_hidden(node.id) || is_read(node.id)));
    }

    #[test]
    fn a_network_converts_back_to_a_genome(family in family()) {
        let (genome, network) = (&family.genomes[0], family.genomes[0].network());
        let restored = Genome::from_network(&network).unwrap();
        prop_assert_eq!(restored.network(), network);
        if genome.links().all(|link| link.port == Port::Sum) {
            prop_assert_eq!(restored.size().hidden_nodes, genome.size().hidden_nodes);
        }
    }
}

#[test]
fn a_node_without_inputs_still_computes() {
    let genome =
        Genome::try_from(genes(1, &[3], &[(0, 0, 2, 1.0), (1, 1, 3, 2.0), (2, 3, 2, 3.0)]))
            .unwrap();
    assert_eq!(genome.network().activate(&[1.0]), [7.0]);
}

#[test]
fn a_diamond_is_not_a_cycle() {
    let links = [(0, 0, 3, 1.0), (1, 3, 4, 2.0), (2, 3, 5, 3.0), (3, 4, 2, 1.0), (4, 5, 2, 1.0)];
    assert_eq!(
        Genome::try_from(genes(1, &[5, 4, 3], &links)).unwrap().network().activate(&[1.0]),
        [5.0]
    );
}

#[test]
fn deep_and_dense_graphs_need_no_recursion_or_path_counting() {
    // Listed backwards, with each node reading the two before it: more paths than atoms.
    let hidden: Vec<u64> = (3..100_003).collect();
    let sources = |id: u64| {
        if id + 2 < 100_003 { vec![(id + 1, 0.5), (id + 2, 0.5)] } else { vec![(0, 1.0)] }
    };
    let links = (2..100_003)
        .flat_map(|to| sources(to).into_iter().map(move |(from, weight)| (from, to, weight)));
    let links: Vec<_> = links
        .zip(0..)
        .map(|((from, to, weight), innovation)| (innovation, from, to, weight))
        .collect();
    let chain = Genome::try_from(genes(1, &hidden, &links)).unwrap().pruned();
    assert_eq!(Genome::from_network(&chain.network()).unwrap().network().activate(&[3.0]), [3.0]);
}

#[test]
fn broken_genes_are_refused_with_the_place() {
    for (genes, message) in [
        (genes(1, &[3, 4], &[(0, 3, 4, 1.0), (1, 4, 3, 1.0)]), "is on a cycle"),
        (genes(1, &[], &[(7, 9, 2, 1.0)]), "link 7 reads a node that has no gene"),
        (genes(1, &[], &[(7, 2, 0, 1.0)]), "link 7 must feed"),
        (genes(1, &[], &[(7, 0, 2, 1.0), (8, 0, 2, 1.0)]), "link 8 repeats"),
        (
            genes(1, &[], &[(7, 0, 2, 1.0), (7, 1, 2, 1.0)]),
            "link 7 needs an innovation number of its own",
        ),
        (genes(1, &[], &[(7, 0, 2, f32::NAN)]), "link 7 needs a finite weight"),
        (genes(1, &[2], &[]), "node 2 is listed twice"),
        (Genes { outputs: 2, ..genes(1, &[8], &[]) }, "node 3 is an output"),
    ] {
        let loaded = serde_json::from_str::<Genome>(&serde_json::to_string(&genes).unwrap());
        let error = Genome::try_from(genes).unwrap_err().to_string();
        assert!(error.contains(message) && loaded.is_err(), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_converted_genome_does_with_raw_inputs_what_it_did_with_standard_ones(family in family(), is_saved: bool) {
        let Family { mut pool, genomes: [mut genome, _], mut rng } = family;
        if is_saved {
            // Its gates are then ordinary nodes and products.
            genome = Genome::from_network(&genome.network()).unwrap();
            pool = GenePool::new(genome.inputs(), genome.outputs(), GenomeSettings { recurrent: true, ..Default::default() }).unwrap();
            pool.start_from(vec![genome.clone()]).unwrap();
        }
        let roomy = GenomeSettings { max_links: 999, max_hidden_nodes: 999, ..pool.settings().clone() };
        pool.configure(roomy, CompatibilitySettings::default()).unwrap();
        // Small weights keep loops from magnifying the rounding.
        genome.set_weights(&Vec::from_iter(genome.weights().iter().map(|_| rng.within(0.3))));
        let unit = |_| {
            let scale = [1e-4, 0.03, 1.0, 70.0, 1e4][rng.index(5)];
            Unit { centre: scale * f64::from(rng.within(10.0)), scale }
        };
        let units = Units { inputs: (0..genome.inputs()).map(unit).collect(), ..Units::default() };
        let Some(conversion) = genome.conversion(&units, &mut pool) else {
            prop_assert!(genome.links().any(|link| link.from == genome.bias() && !link.enabled));
            return Ok(());
        };
        let (mut raw, mut sums) = (conversion.base.clone(), conversion.base.weights().to_vec());
        for term in &conversion.terms {
            sums[term.to] += (f64::from(genome.weights()[term.from]) * term.factor) as f32;
        }
        raw.set_weights(&sums);
        prop_assert!(raw.belongs(&pool));

        let (mut standard, mut raw) = (genome.network(), raw.network());
        for _ in 0..3 {
            let row = Vec::from_iter((0..genome.inputs()).map(|_| rng.within(1.0)));
            let in_units = |(&x, unit): (&f32, &Unit)| (unit.centre + unit.scale * f64::from(x)) as f32;
            let raw_row = Vec::from_iter(row.iter().zip(&units.inputs).map(in_units));
            assert_close(raw.activate(&raw_row), standard.activate(&row));
        }
    }
}

#[test]
fn outputs_span_their_range_and_a_saved_network_keeps_to_it() {
    const OPEN: f64 = f64::INFINITY;
    let ranges =
        [[-2.0, 2.0], [0.1, 0.7], [0.0, 1.0], [273.15, OPEN], [-OPEN, -5.0], [-OPEN, OPEN]];
    for output_activation in [Activation::Sigmoid, Activation::Tanh] {
        for range @ [low, high] in ranges {
            let output_range = Some(range.into());
            let settings = GenomeSettings { output_range, output_activation, ..Default::default() };
            let mut pool = GenePool::new(1, 2, settings).unwrap();
            let genome = Genome::random(&mut pool, &mut Seed(1).rng());
            let mut ends = [-1e9, 1e9].map(|input| genome.network().activate(&[input])[1]);
            ends.sort_by(f32::total_cmp);
            assert!(ends[0] >= low as f32 && ends[1] <= high as f32, "{ends:?} in {range:?}");
            assert_close(
                &ends.map(|end| end.clamp(-1e6, 1e6)),
                &range.map(|end| end.clamp(-1e6, 1e6) as f32),
            );

            pool.start_from(vec![Genome::from_network(&genome.network()).unwrap()]).unwrap();
            assert_eq!(pool.ancestors()[0].network(), genome.network());
        }
    }
    for bad in [[1.0, 1.0], [2.0, 1.0], [f64::NAN, 1.0], [OPEN, OPEN]] {
        let settings = GenomeSettings { output_range: Some(bad.into()), ..Default::default() };
        let error = GenePool::new(1, 1, settings).unwrap_err().to_string();
        assert!(error.contains("genome.output_range"), "{error}");
    }
}
