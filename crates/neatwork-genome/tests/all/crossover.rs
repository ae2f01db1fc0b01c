//! Where every gene of a child comes from.

use crate::common::*;
use neatwork_genome::*;
use proptest::prelude::*;

fn children(fitter: &Genome, other: &Genome) -> Vec<Genome> {
    children_under(GenomeSettings::default(), fitter, other)
}

fn children_under(settings: GenomeSettings, fitter: &Genome, other: &Genome) -> Vec<Genome> {
    let pool = GenePool::new(fitter.inputs(), 1, settings).unwrap();
    let child = |seed| fitter.crossed(other, &pool, &mut Seed(seed).rng());
    (0..4000).map(child).collect()
}

#[test]
fn worked_example() {
    let fitter = flat(&[1, 2, 3, 5, 6, 8].map(|innovation| (innovation, 1.0)));
    let other = flat(&[1, 2, 3, 4, 5, 7].map(|innovation| (innovation, 2.0)));
    let unmatched = fitter.align(&other).filter_map(|pair| match pair {
        Pairing::Matching(..) => None,
        Pairing::Disjoint(side, gene) => Some((gene.innovation.0, side, "disjoint")),
        Pairing::Excess(side, gene) => Some((gene.innovation.0, side, "excess")),
    });
    let expected = [
        (4, Side::Right, "disjoint"),
        (6, Side::Left, "disjoint"),
        (7, Side::Right, "disjoint"),
        (8, Side::Left, "excess"),
    ];
    assert_eq!(unmatched.collect::<Vec<_>>(), expected);
    for child in children(&fitter, &other) {
        assert!(child.links().map(|link| link.innovation.0).eq([1, 2, 3, 5, 6, 8]));
    }
}

#[test]
fn inheritance_has_the_papers_odds() {
    let mut other = flat(&[(1, 2.0)]).genes();
    other.links[0].enabled = false;
    let genes: Vec<_> = children(&flat(&[(1, 1.0)]), &other.try_into().unwrap())
        .iter()
        .flat_map(Genome::links)
        .collect();
    let share = |holds: &dyn Fn(&LinkGene) -> bool| {
        genes.iter().filter(|gene| holds(gene)).count() as f64 / 4000.0
    };
    assert!((share(&|gene| !gene.enabled) - 0.75).abs() < 0.03);
    for (weight, expected) in [(1.0, 0.3), (1.5, 0.4), (2.0, 0.3)] {
        assert!((share(&|gene| gene.weight == weight) - expected).abs() < 0.03);
    }
}

#[test]
fn bodies_and_hidden_activations_come_from_either_parent_only_if_they_evolve() {
    let [fitter, other] = [(1.0, Activation::Sin), (2.0, Activation::Abs)].map(|(gene, kind)| {
        let mut genes = genes(1, &[3], &[(0, 0, 3, 1.0), (1, 3, 2, 1.0)]);
        genes.nodes.iter_mut().for_each(|node| node.activation = kind);
        Genome::try_from(Genes { body: vec![gene], ..genes }).unwrap()
    });
    let evolving =
        GenomeSettings { evolve_body: true, change_activation: 0.1, ..Default::default() };
    for (settings, odds) in [(GenomeSettings::default(), 0.0), (evolving, 0.5)] {
        let children = children_under(settings, &fitter, &other);
        let share = |holds: &dyn Fn(&Genome) -> bool| {
            children.iter().filter(|child| holds(child)).count() as f64 / 4000.0
        };
        let takes = |child: &Genome, id| {
            child.nodes().iter().any(|node| node.id.0 == id && node.activation == Activation::Abs)
        };
        assert!((share(&|child| child.body() == [2.0]) - odds).abs() < 0.03);
        assert!((share(&|child| takes(child, 3)) - odds).abs() < 0.03);
        assert_eq!(share(&|child| takes(child, 2)), 0.0);
    }
}

#[test]
fn parents_with_opposite_links_give_an_acyclic_child() {
    let parent = |innovation, from, to| {
        let mut genes =
            genes(1, &[3, 4], &[(0, 3, 2, 1.0), (1, 4, 2, 1.0), (innovation, from, to, 1.0)]);
        genes.links[2].enabled = false;
        Genome::try_from(genes).unwrap()
    };
    let (a, b) = (parent(5, 3, 4), parent(6, 4, 3));
    for child in [children(&a, &b), children(&b, &a)].concat() {
        assert!(!petgraph::algo::is_cyclic_directed(&child.to_graph()));
    }
}

#[test]
fn nothing_is_paired_after_two_pools_have_parted() {
    // Each has split another link, and calls the new node 4.
    let split = |input| {
        let links = [(0, 0, 3, 1.0), (1, 1, 3, 1.0), (2, input, 4, 1.0), (3, 4, 3, input as f32)];
        Genome::try_from(genes(2, &[4], &links)).unwrap()
    };
    let expected = Difference { excess: 0, disjoint: 4, weight_gap: 0.0, larger: 4 };
    assert_eq!(split(0).difference(&split(1)), expected);
    // Node 3 is a hidden one here, and the output there.
    let narrow = Genome::try_from(genes(1, &[3], &[(0, 0, 3, 1.0)])).unwrap();
    assert!(!narrow.align(&split(0)).any(|pair| matches!(pair, Pairing::Matching(..))));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_gene_comes_from_a_parent(mut family in family()) {
        let Family { pool, genomes: [fitter, other], rng } = &mut family;
        let child = fitter.crossed(other, pool, rng);
        prop_assert_eq!(child.links().len(), fitter.links().len());
        for (gene, own) in child.links().zip(fitter.links()) {
            prop_assert_eq!(LinkGene { weight: own.weight, enabled: own.enabled, ..gene }, own);
            let theirs = other.links().find(|link| link.innovation == own.innovation).unwrap_or(own);
            prop_assert_eq!((theirs.from, theirs.to, theirs.timing), (own.from, own.to, own.timing));
            prop_assert!([own.weight, theirs.weight, own.weight.midpoint(theirs.weight)].contains(&gene.weight));
            prop_assert!(gene.enabled || !own.enabled || !theirs.enabled);
        }
        prop_assert!(child.nodes().iter().map(|node| node.id).eq(fitter.nodes().iter().map(|node| node.id)));
        let functions = |genome: &Genome| Vec::from_iter(genome.nodes().iter().map(|node| {
            let table = node.activation.table(genome.tables()).cloned();
            (node.id, node.gain, table.ok_or(node.activation))
        }));
        let known = [functions(fitter), functions(other)].concat();
        prop_assert!(functions(&child).iter().all(|node| known.contains(node)));
    }

    #[test]
    fn strangers_pair_only_links_with_the_same_ends(pool in pool(), seeds: [u64; 2], steps in 0..60usize) {
        let [a, b] = seeds.map(|seed| {
            let mut family = Family::new(pool.clone(), Seed(seed));
            for _ in 0..steps {
                let operation = *family.rng.pick(Operation::MIX).unwrap();
                family.apply(operation);
            }
            family.genomes[0].clone()
        });
        let ends = |link: LinkGene| (link.from, link.to, link.port, link.timing);
        let pairs = Vec::from_iter(a.align(&b).filter_map(|pair| match pair {
            Pairing::Matching(own, theirs) => Some((own, theirs)),
            _ => None,
        }));
        prop_assert!(pairs.iter().all(|&(own, theirs)| ends(own) == ends(theirs)));
        for (gene, own) in a.crossed(&b, &pool, &mut Seed(0).rng()).links().zip(a.links()) {
            prop_assert!(gene.weight == own.weight || pairs.iter().any(|pair| pair.0 == own));
        }
        let Difference { excess, disjoint, .. } = a.difference(&b);
        let counted = a.align(&b).filter(|pair| matches!(pair, Pairing::Excess(..))).count();
        prop_assert_eq!((excess, excess + disjoint + pairs.len()), (counted, a.align(&b).count()));
        prop_assert_eq!(a.difference(&b), b.difference(&a));
    }

    #[test]
    fn shared_structure_is_only_a_shortcut(mut family in family()) {
        let Family { pool, genomes: [fitter, _], rng } = &mut family;
        let mut sibling = fitter.clone();
        sibling.mutate_weights(pool, rng);
        let [shared, copied] = [sibling.clone(), sibling.genes().try_into().unwrap()].map(|other| fitter.crossed(&other, pool, &mut rng.clone()));
        prop_assert_eq!(shared, copied);
    }
}
