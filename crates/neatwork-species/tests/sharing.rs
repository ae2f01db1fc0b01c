//! Fitness sharing and quotas.

use neatwork_species::{quotas, shared_fitness};
use proptest::{prelude::*, test_runner::RngSeed};

fn offspring(species: &[&[f64]], total: usize) -> Vec<usize> {
    let homes: Vec<u32> =
        species.iter().zip(0..).flat_map(|(scores, index)| vec![index; scores.len()]).collect();
    quotas(&shared_fitness(&species.concat(), &homes, species.len()), total)
}

#[test]
fn worked_examples() {
    assert_eq!(offspring(&[&[12.0, 8.0, 6.0, 10.0], &[14.0, 10.0]], 70), [30, 40]);
    assert_eq!(offspring(&[&[5.0], &[5.0, 5.0], &[5.0]], 200), [67, 67, 66]);
    assert_eq!(offspring(&[&[0.0], &[0.0, 0.0]], 10), [5, 5]);
    assert_eq!(offspring(&[&[f64::MAX], &[f64::MAX], &[1.0]], 10), [5, 5, 0]);
    assert_eq!(offspring(&[&[f64::NAN, 2.0], &[1.0], &[f64::NEG_INFINITY]], 10), [5, 5, 0]);
    // From the lowest score, the means are 150 and 50.
    assert_eq!(offspring(&[&[0.0], &[-50.0, -150.0]], 100), [75, 25]);
    assert_eq!(offspring(&[&[-1.0], &[-2.0, -4.0], &[f64::NEG_INFINITY]], 100), [75, 25, 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_scores_give_finite_shares_and_an_exact_total(
        members in prop::collection::vec((prop::num::f64::ANY, 0..5u32), 1..40),
        total in 0..10_000usize,
    ) {
        let (scores, homes): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let shares = shared_fitness(&scores, &homes, 5);
        prop_assert!(shares.iter().all(|share| share.is_finite() && *share >= 0.0));
        prop_assert_eq!(quotas(&shares, total).iter().sum::<usize>(), total);
    }

    #[test]
    fn a_quota_is_within_one_of_its_exact_share(shares in prop::collection::vec(0.001..10.0, 1..30), total in 0..10_000usize) {
        let sum: f64 = shares.iter().sum();
        for (quota, share) in quotas(&shares, total).into_iter().zip(&shares) {
            prop_assert!((quota as f64 - total as f64 * share / sum).abs() < 1.0);
        }
    }
}

/// The README's loop, on another crate's generator.
#[test]
fn a_loop_of_ones_own_solves_xor_on_every_seed() {
    use neatwork_genome::{GenePool, Genome};
    use neatwork_species::{Birth, SpeciesSet};
    use rand::{SeedableRng, rngs::StdRng};

    let cases = [([0., 0.], 0.), ([0., 1.], 1.), ([1., 0.], 1.), ([1., 1.], 0.)];
    let score = |genome: &Genome| {
        let mut net = genome.network();
        let closeness =
            4.0 - cases.iter().map(|(x, y)| (net.activate(x)[0] - y).abs()).sum::<f32>();
        f64::from(closeness * closeness)
    };
    let solves = |&seed: &u64| {
        let (mut pool, mut rng) =
            (GenePool::new(2, 1, Default::default()).unwrap(), StdRng::seed_from_u64(seed));
        let mut genomes = Vec::from_iter((0..150).map(|_| Genome::random(&mut pool, &mut rng)));
        let mut species = SpeciesSet::default();
        (0..500).any(|_| {
            let scores = Vec::from_iter(genomes.iter().map(score));
            let births =
                species.breed(&genomes, &scores, &pool, &Default::default(), &mut rng).unwrap();
            assert_eq!(species.members().concat().len(), 150);
            genomes = Vec::from_iter(births.into_iter().map(|birth| match birth {
                Birth::Elite(one) => genomes[one].clone(),
                Birth::Mutant(one) => genomes[one].mutated(&mut pool, &mut rng),
                Birth::Cross(a, b) => {
                    assert!(scores[a] >= scores[b]);
                    genomes[a].crossed(&genomes[b], &pool, &mut rng).mutated(&mut pool, &mut rng)
                }
            }));
            scores.iter().any(|&score| score > 15.0)
        })
    };
    assert_eq!((1..=200).filter(solves).count(), 200);
}
