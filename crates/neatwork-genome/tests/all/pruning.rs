//! Prunings, against the networks that they make.

use neatwork_core::{Genome as _, Grow, Seed, Weights};
use neatwork_genome::{Activation, GenePool, Genome, GenomeSettings};

fn grown(seed: u64, recurrent: bool) -> Genome {
    let hidden_activations =
        vec![Activation::Sin, Activation::Tanh, Activation::Gauss, Activation::Relu];
    let settings = GenomeSettings { recurrent, hidden_activations, ..GenomeSettings::default() };
    let (mut pool, mut rng) = (GenePool::new(4, 2, settings).unwrap(), Seed(seed).rng());
    let mut genome = Genome::random(&mut pool, &mut rng);
    (0..10).for_each(|_| genome.grow(&mut pool, &mut rng));
    genome.set_weights(&Vec::from_iter(genome.weights().iter().map(|_| rng.within(0.5))));
    genome
}

fn outputs(genome: &Genome, rows: &[Vec<f32>]) -> Vec<[f64; 2]> {
    let mut network = genome.network();
    rows.iter()
        .map(|row| <[f32; 2]>::try_from(network.activate(row)).unwrap().map(f64::from))
        .collect()
}

/// The squared change in the outputs, as a share of their variance.
fn change(whole: &Genome, pruned: &Genome, rows: &[Vec<f32>]) -> f64 {
    let (old, new) = (outputs(whole, rows), outputs(pruned, rows));
    let means = [0, 1].map(|at| old.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64);
    let squares = |a: &[f64; 2], b: &[f64; 2]| {
        (0..2).map(|at| (a[at] - b[at]) * (a[at] - b[at])).sum::<f64>()
    };
    old.iter().zip(&new).map(|(a, b)| squares(a, b)).sum::<f64>()
        / old.iter().map(|row| squares(row, &means)).sum::<f64>()
}

#[test]
fn they_shrink_to_nothing_and_state_their_errors() {
    for (seed, recurrent) in (0..20).zip([false, true].into_iter().cycle()) {
        let (whole, mut rng) = (grown(seed, recurrent), Seed(!seed).rng());
        let rows =
            Vec::from_iter((0..200).map(|_| Vec::from_iter((0..4).map(|_| rng.within(1.0)))));
        let prunings = whole.prunings(&rows);
        let sizes = Vec::from_iter(prunings.iter().map(|one| one.genome.size().connections));
        assert!(sizes.is_sorted_by(|a, b| a > b) && sizes[0] < whole.size().connections);
        assert_eq!(sizes.last(), Some(&0));
        assert!(prunings[0].error < 0.01, "{seed}: {}", prunings[0].error);
        for one in prunings {
            let error = change(&whole, &one.genome, &rows);
            assert!(
                (one.error - error).abs() <= 1e-6 + 1e-3 * error,
                "{seed}: {} {error}",
                one.error
            );
        }
    }
}

#[test]
fn inputs_that_are_constant_or_copies_go_for_free_in_any_units() {
    for seed in 0..10 {
        let (mut whole, mut rng) = (grown(seed, false), Seed(!seed).rng());
        let scale = |link: neatwork_genome::LinkGene| {
            link.weight / if link.from.0 < 4 { 300.0 } else { 1.0 }
        };
        whole.set_weights(&Vec::from_iter(whole.links().map(scale)));
        let mut row = |_| [rng.within(300.0)].map(|x| vec![x, 295.0, 2.0 * x, 0.0]);
        let rows = Vec::from_iter((0..200).flat_map(&mut row));
        let reads_one = |genome: &Genome| {
            let reads =
                |to| genome.links().filter(|link| link.to == to && link.from.0 <= 4).count();
            genome.nodes().iter().all(|node| reads(node.id) <= 2)
        };
        let first = whole.prunings(&rows).into_iter().find(|one| reads_one(&one.genome)).unwrap();
        assert!(change(&whole, &first.genome, &rows) < 1e-3, "{seed}: {}", first.error);
    }
}

#[test]
fn any_rows_are_safe() {
    let values = [0.0, 1.0, -1e30, 1e-30, f32::MAX, f32::NAN, f32::INFINITY, 3e38];
    for seed in 0..200 {
        let (whole, mut rng) = (grown(seed, seed % 2 == 0), Seed(!seed).rng());
        let kinds = 1 + rng.index(values.len());
        let row = |_| {
            Vec::from_iter((0..3 + usize::from(rng.chance(0.9))).map(|_| values[rng.index(kinds)]))
        };
        let rows = Vec::from_iter((0..seed % 7).map(row));
        for one in whole.prunings(&rows) {
            assert!(one.genome.weights().iter().all(|weight| weight.is_finite()));
        }
    }
}
