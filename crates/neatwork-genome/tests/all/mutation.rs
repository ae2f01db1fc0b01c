//! Validity under any mutations, and innovation numbers.

use std::collections::BTreeSet;

use crate::common::{Operation::*, *};
use neatwork_core::{Genome as _, Grow as _, Weights};
use neatwork_genome::*;
use proptest::prelude::*;

/// The invariants, checked without the crate's own checks.
fn assert_valid(genome: &Genome, pool: &GenePool) {
    let (inputs, outputs) = pool.shape();
    let network = genome.network();
    assert_eq!((network.inputs(), network.outputs()), (inputs, outputs));
    let nodes: BTreeSet<_> = genome.nodes().iter().map(|node| node.id).collect();
    assert_eq!(nodes.len(), genome.nodes().len());
    assert!(genome.links().all(|link| nodes.contains(&link.to)
        && (link.from <= genome.bias() || nodes.contains(&link.from))));
    let ends: BTreeSet<_> =
        genome.links().map(|link| (link.from, link.to, link.port, link.timing)).collect();
    assert_eq!(ends.len(), genome.links().len());
    assert!(genome.links().is_sorted_by(|a, b| a.innovation < b.innovation));

    let mut graph = genome.to_graph();
    graph.retain_edges(|graph, edge| graph[edge].timing == Timing::Direct);
    assert!(!petgraph::algo::is_cyclic_directed(&graph));
    let settings = pool.settings();
    assert!(settings.recurrent || graph.edge_count() == ends.len());
    assert!(ends.len() <= settings.max_links && nodes.len() - outputs <= settings.max_hidden_nodes);
    assert!(genome.weights().iter().all(|weight| weight.abs() <= 8.0) && genome.belongs(pool));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_sequence_of_mutations_leaves_a_valid_genome(family in family()) {
        family.genomes.iter().for_each(|genome| assert_valid(genome, &family.pool));
    }

    #[test]
    fn a_genome_can_be_mutated_in_a_pool_that_it_is_not_from(mut genome in genome(), mut family in family()) {
        let shape = (genome.inputs(), genome.outputs());
        let settings = GenomeSettings { add_node: 0.5, add_link: 0.5, ..family.pool.settings().clone() };
        family.pool.configure(settings, Default::default()).unwrap();
        for _ in 0..10 {
            genome = genome.mutated(&mut family.pool, &mut family.rng);
            prop_assert_eq!(&Genome::try_from(genome.genes()).unwrap(), &genome);
        }
        prop_assert_eq!((genome.inputs(), genome.outputs()), shape);
    }

    #[test]
    fn growth_changes_no_output_and_moves_no_weight(mut family in family()) {
        let Family { pool, genomes: [before, _], rng } = &mut family;
        let mut after = before.clone();
        after.grow(pool, rng);
        assert_close(&responses(after.network()), &responses(before.network()));
        prop_assert!(after.weights().starts_with(before.weights()));
        prop_assert!((0..before.weights().len()).all(|index| after.weight_id(index) == before.weight_id(index)));
    }

    #[test]
    fn serde_keeps_a_genome_and_its_pool(mut family in family()) {
        let text = serde_json::to_string(&(&family.pool, &family.genomes)).unwrap();
        let (pool, genomes) = serde_json::from_str(&text).unwrap();
        let mut cbor = Vec::new();
        ciborium::into_writer(&family.genomes, &mut cbor).unwrap();
        prop_assert_eq!(&ciborium::from_reader::<[Genome; 2], _>(&cbor[..]).unwrap(), &genomes);
        let bytes = bincode::serialize(&family.genomes).unwrap();
        prop_assert_eq!(&bincode::deserialize::<[Genome; 2]>(&bytes).unwrap(), &genomes);
        let mut loaded = Family { pool, genomes, rng: family.rng.clone() };
        for &operation in Operation::MIX {
            prop_assert_eq!(&loaded.genomes, &family.genomes);
            family.apply(operation);
            loaded.apply(operation);
        }
    }
}

#[test]
fn genomes_stay_valid_and_capped_for_ten_thousand_generations() {
    let settings = GenomeSettings {
        recurrent: true,
        max_hidden_nodes: 12,
        max_links: 60,
        ..Default::default()
    };
    let mut family = founders(settings, (3, 2));
    for _ in 0..10_000 {
        for _ in 0..4 {
            let operation = *family.rng.pick(Operation::MIX).unwrap();
            family.apply(operation);
        }
        assert_valid(&family.genomes[0], &family.pool);
    }
}

#[test]
fn a_full_genome_is_left_alone() {
    let mut family = founders(GenomeSettings { max_links: 3, ..Default::default() }, (2, 1));
    let full = family.genomes[0].clone();
    [Grow, AddNode, AddLink].into_iter().for_each(|operation| family.apply(operation));
    assert_eq!(family.genomes[0], full);
}

#[test]
fn one_split_in_one_generation_gets_one_set_of_numbers() {
    let Family { mut pool, genomes: [mut a, mut b], mut rng } =
        founders(GenomeSettings::default(), (1, 1));
    let (mut later, old) = (a.clone(), a.links().next().unwrap());
    let names = |genome: &Genome| {
        genome.links().map(|link| (link.innovation.0, link.from.0, link.to.0)).collect::<Vec<_>>()
    };
    a.add_node(&mut pool, &mut rng);
    b.add_node(&mut pool, &mut rng);
    assert_eq!(names(&a), [(0, 0, 2), (1, 1, 2), (2, 0, 3), (3, 3, 2)]);
    assert_eq!(names(&a), names(&b));
    let links: Vec<_> = a.links().collect();
    assert_eq!((links[0].enabled, links[2].weight, links[3].weight), (false, 1.0, old.weight));

    // The same genome splits the same link again.
    let mut genes = a.genes();
    genes.links.iter_mut().for_each(|link| link.enabled = link.innovation == old.innovation);
    let mut again = Genome::try_from(genes).unwrap();
    again.add_node(&mut pool, &mut rng);
    assert_eq!(names(&again)[4..], [(4, 0, 4), (5, 4, 2)]);

    Genome::end_generation(&mut pool);
    later.add_node(&mut pool, &mut rng);
    assert_eq!(names(&later)[2..], [(6, 0, 5), (7, 5, 2)]);
}

#[test]
fn new_ids_exceed_those_of_every_starting_genome() {
    let ancestors = [genes(1, &[900], &[(4, 0, 900, 1.0)]), genes(1, &[], &[(700, 0, 2, 1.0)])];
    let (mut pool, mut rng) =
        (GenePool::new(1, 1, GenomeSettings::default()).unwrap(), Seed(1).rng());
    pool.start_from(ancestors.map(|genes| genes.try_into().unwrap()).into()).unwrap();
    for _ in 0..2 {
        let mut genome = Genome::random(&mut pool, &mut rng);
        genome.add_node(&mut pool, &mut rng);
        let newest = genome.links().next_back().unwrap();
        assert!(newest.innovation > Innovation(700) && newest.from > NodeId(900));
    }
}

#[test]
fn a_rate_of_zero_means_never() {
    let settings =
        GenomeSettings { mutate_weights: 0.0, add_link: 0.0, add_node: 0.0, ..Default::default() };
    let Family { mut pool, genomes: [start, _], mut rng } = founders(settings, (2, 2));
    let mut genome = start.clone();
    for _ in 0..10_000 {
        genome.mutate(&pool, &mut rng);
        genome.innovate_now(&mut pool, &mut rng);
        genome.grow(&mut pool, &mut rng);
    }
    assert_eq!(genome, start);
}

#[test]
fn a_large_genome_that_grows_in_place_equals_one_built_from_its_genes() {
    let mut family = founders(GenomeSettings::default(), (3, 2));
    for step in 0..1500 {
        // No deletions, and no swap with the other lineage.
        family.apply([ToggleLink, EnableLink, Cross, AddNode, AddLink, AddLink][step % 6]);
        let genome = &family.genomes[0];
        assert_eq!(*genome, Genome::try_from(genome.genes()).unwrap());
        assert_eq!(genome.size().connections, genome.links().filter(|link| link.enabled).count());
    }
    assert_valid(&family.genomes[0], &family.pool);
    assert!(family.genomes[0].nodes().len() > 128);
}

#[test]
fn a_funnel_reaches_the_outputs_only_through_its_hidden_node() {
    let settings = GenomeSettings { start: Start::Funnel, start_hidden: 1, ..Default::default() };
    let [genome, _] = founders(settings, (10, 2)).genomes;
    let ends: BTreeSet<_> = genome.links().map(|link| (link.from.0, link.to.0)).collect();
    assert_eq!(ends, (0..=10).map(|from| (from, 13)).chain([(13, 11), (13, 12)]).collect());
}

#[test]
fn a_mutation_moves_either_the_body_or_the_weights() {
    let settings = GenomeSettings { body_genes: 3, evolve_body: true, ..Default::default() };
    let Family { pool, genomes: [parent, _], rng } = &mut founders(settings, (2, 1));
    let moves_body = |_: &i32| {
        let mut child = parent.clone();
        child.mutate_weights(pool, rng);
        assert_eq!(child.body() != parent.body(), child.links().eq(parent.links()));
        child.body() != parent.body()
    };
    assert!((450..550).contains(&(0..1000).filter(moves_body).count()));
}

#[test]
fn any_generator_drives_the_whole_of_mutation() {
    use rand::{SeedableRng, rngs::StdRng};

    let mut pool = GenePool::new(2, 1, GenomeSettings::default()).unwrap();
    let mut rng = StdRng::seed_from_u64(1);
    let mut genome = Genome::random(&mut pool, &mut rng);
    (0..2000).for_each(|_| genome = genome.mutated(&mut pool, &mut rng));
    // At a chance of 0.03, there are 60 ± 8 splits.
    assert!((35..85).contains(&genome.size().hidden_nodes), "{:?}", genome.size());
    assert_valid(&genome, &pool);
}

#[test]
fn a_leaky_node_stays_one_whatever_mutates() {
    let settings = GenomeSettings {
        recurrent: true,
        time_constant: Some(3.0),
        max_hidden_nodes: 6,
        ..Default::default()
    };
    let mut family = founders(settings, (2, 1));
    for _ in 0..3000 {
        let operation = *family.rng.pick(Operation::MIX).unwrap();
        family.apply(operation);
        let genome = &family.genomes[0];
        let gates = Vec::from_iter(genome.links().filter(|link| link.port == Port::Gate));
        assert!(gates.iter().all(|link| link.enabled && link.from == genome.bias()));
        assert_eq!(gates.len(), genome.nodes().len());
    }
}
