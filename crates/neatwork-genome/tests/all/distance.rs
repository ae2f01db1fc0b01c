//! Compatibility distance, against a worked example and brute force.

use std::collections::BTreeMap;

use crate::common::*;
use neatwork_core::Distance;
use neatwork_genome::*;
use proptest::prelude::*;

#[test]
fn worked_example() {
    let a = flat(&[(1, 0.5), (2, -0.3), (3, 0.8), (5, 0.2), (6, 0.4)]);
    let b = flat(&[(1, 0.7), (2, -0.1), (4, 0.6), (5, 0.5), (7, -0.2), (8, 0.3)]);
    let Difference { excess, disjoint, weight_gap, larger } = a.difference(&b);
    assert_eq!((excess, disjoint, larger), (2, 3, 6));
    assert!((weight_gap - 0.2333).abs() < 1e-4);
    assert!((CompatibilitySettings::default().distance(&a, &b) - 0.927).abs() < 1e-3);
    for normaliser in [Normaliser::One, Normaliser::OneWhenSmall] {
        assert!(
            (CompatibilitySettings { normaliser, ..Default::default() }.distance(&a, &b) - 5.093)
                .abs()
                < 1e-3
        );
    }
}

#[test]
fn it_is_finite_without_matching_genes_or_any_genes() {
    let distance = |a: &[_], b: &[_]| CompatibilitySettings::default().distance(&flat(a), &flat(b));
    assert_eq!(distance(&[], &[]), 0.0);
    assert_eq!(distance(&[], &[(1, 1.0)]), 1.0);
    assert_eq!(distance(&[(2, 1.0)], &[(1, 1.0)]), 2.0);
    assert!(distance(&[(1, f32::MAX)], &[(1, f32::MIN)]).is_finite());
}

#[test]
fn the_papers_rule_ends_at_20_genes_and_the_threshold_is_not_near() {
    let with_links = |count: u64| -> Genome {
        genes(20, &[], &Vec::from_iter((0..count).map(|at| (at, at, 21, 1.0)))).try_into().unwrap()
    };
    let terms =
        CompatibilitySettings { normaliser: Normaliser::OneWhenSmall, ..Default::default() };
    assert_eq!(
        [19, 20].map(|count| terms.distance(&with_links(count), &with_links(15))),
        [4.0, 0.25]
    );

    let pool = GenePool::new(9, 1, GenomeSettings::default()).unwrap();
    let (a, b) = (flat(&[(1, 0.0)]), flat(&[(1, 2.5)]));
    assert_eq!([1.0, 1.001].map(|threshold| a.is_near(&b, &pool, threshold)), [false, true]);
}

fn coefficients() -> impl Strategy<Value = CompatibilitySettings> {
    let normaliser =
        prop::sample::select(&[Normaliser::Larger, Normaliser::OneWhenSmall, Normaliser::One][..]);
    (0.0..3.0, 0.0..3.0, 0.0..3.0, normaliser).prop_map(|(excess, disjoint, weight, normaliser)| {
        CompatibilitySettings { excess, disjoint, weight, normaliser }
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn it_is_symmetric_and_zero_to_itself(family in family(), terms in coefficients()) {
        let [a, b] = &family.genomes;
        prop_assert_eq!(terms.distance(a, b), terms.distance(b, a));
        prop_assert!(terms.distance(a, b).is_finite() && terms.distance(a, b) >= 0.0);
        prop_assert_eq!(terms.distance(a, a), 0.0);
        prop_assert_eq!(terms.distance(a, &a.genes().try_into().unwrap()), 0.0);
    }

    #[test]
    fn each_term_equals_a_brute_force_count(family in family(), terms in coefficients()) {
        let [a, b] = family.genomes.each_ref().map(|genome| {
            genome.links().map(|link| (link.innovation, f64::from(link.weight))).collect::<BTreeMap<_, _>>()
        });
        let (mut excess, mut disjoint) = (0, 0);
        for (own, other) in [(&a, &b), (&b, &a)] {
            for innovation in own.keys().filter(|innovation| !other.contains_key(innovation)) {
                if other.keys().all(|theirs| theirs < innovation) { excess += 1 } else { disjoint += 1 }
            }
        }
        let gaps: Vec<_> = a.iter().filter_map(|(key, weight)| Some((weight - b.get(key)?).abs())).collect();
        let weight_gap = gaps.iter().sum::<f64>() / gaps.len().max(1) as f64;
        let larger = a.len().max(b.len());
        let [a, b] = &family.genomes;
        prop_assert_eq!(a.difference(b), Difference { excess, disjoint, weight_gap, larger });

        let is_one = terms.normaliser == Normaliser::One || terms.normaliser == Normaliser::OneWhenSmall && larger < 20;
        let n = if is_one { 1.0 } else { larger.max(1) as f64 };
        let expected = terms.excess * excess as f64 / n + terms.disjoint * disjoint as f64 / n + terms.weight * weight_gap;
        prop_assert!((terms.distance(a, b) - expected).abs() < 1e-9);

        let count = |kind: fn(&Pairing) -> bool| a.align(b).filter(kind).count();
        prop_assert_eq!(count(|pair| matches!(pair, Pairing::Matching(..))), gaps.len());
        prop_assert_eq!(count(|pair| matches!(pair, Pairing::Excess(..))), excess);
        prop_assert_eq!(count(|pair| matches!(pair, Pairing::Disjoint(..))), disjoint);
    }

    #[test]
    fn stopping_early_changes_no_answer(mut family in family(), terms in coefficients(), threshold in 0.0..10.0) {
        family.pool.configure(family.pool.settings().clone(), terms).unwrap();
        let Family { pool, genomes: [a, b], .. } = &family;
        prop_assert_eq!(a.is_near(b, pool, threshold), a.distance(b, pool) < threshold);
    }
}
