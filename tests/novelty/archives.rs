//! Archives against brute force, and the faults that other libraries' archives have had.

use neatwork_core::{Archived, Evaluation, Ranker, Rng, Seed};
use neatwork_novelty::*;
use proptest::{prelude::*, test_runner::RngSeed};

/// Points on a coarse lattice tie and coincide often.
fn points(count: usize, length: usize, lattice: bool, rng: &mut Rng) -> Vec<Vec<f32>> {
    let mut number = || if lattice { rng.index(4) as f32 } else { rng.within(100.0) };
    (0..count).map(|_| (0..length).map(|_| number()).collect()).collect()
}

fn admit_all<M: Measure>(archive: &mut Archive<usize, M>, batch: &[Vec<f32>]) {
    archive.offer(batch, &vec![0.0; batch.len()], |index| index, &mut Seed(0).rng()).unwrap();
}

fn all(settings: NoveltySettings) -> NoveltySettings {
    NoveltySettings { admission_rate: 1.0, ..settings }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// The large sizes build trees, and then outgrow them and drop their oldest points.
    #[test]
    fn neighbours_equal_brute_force(
        sizes in prop::collection::vec(prop_oneof![0..40usize, 2000..2600usize], 0..4),
        (length, neighbours, capacity, count) in (1..6usize, 1..20usize, prop_oneof![1..50usize, 2500..6000usize], 1..30usize),
        ([lattice, alone, point_wise], seed) in (any::<[bool; 3]>(), any::<u64>()),
    ) {
        let (metric, rng) = (if point_wise { Metric::PointWise } else { Metric::Euclidean }, &mut Seed(seed).rng());
        let among = if alone { Among::Archive } else { Among::Both };
        let settings = all(NoveltySettings { neighbours, capacity, among, ..Default::default() });
        let mut archive = Archive::new(settings.clone(), metric).unwrap();
        let mut custom = Archive::new(settings, |a: &[f32], b: &[f32]| metric.distance(a, b)).unwrap();
        let mut kept = Vec::new();
        for size in sizes {
            let batch = points(size, length, lattice, rng);
            admit_all(&mut archive, &batch);
            admit_all(&mut custom, &batch);
            kept.extend(batch);
        }
        kept.drain(..kept.len().saturating_sub(capacity));
        prop_assert!(archive.entries().iter().map(|entry| &entry.behaviour).eq(&kept));

        let batch = points(count, length, lattice, rng);
        let found: Vec<_> = archive.survey(&batch).unwrap().collect();
        for (own, found) in found.iter().enumerate() {
            let archived = kept.iter().enumerate().map(|(index, point)| (point, Neighbour::Archived(index)));
            let peers = batch.iter().enumerate().filter(|&(index, _)| !alone && index != own).map(|(index, point)| (point, Neighbour::Peer(index)));
            let mut others: Vec<_> = archived.chain(peers).map(|(point, place)| (metric.distance(&batch[own], point), place)).collect();
            others.sort_by(|a, b| a.0.total_cmp(&b.0));
            others.truncate(neighbours);
            let mean = others.iter().map(|other| f64::from(other.0)).sum::<f64>() / others.len() as f64;
            prop_assert_eq!(found.novelty, if others.is_empty() { 1.0 } else { mean });
            prop_assert!(found.neighbours.iter().eq(others.iter().map(|other| &other.1)));
        }
        prop_assert!(custom.survey(&batch).unwrap().eq(found));

        let mut bytes = Vec::new();
        ciborium::into_writer(&archive, &mut bytes).unwrap();
        let loaded: Archive<usize> = ciborium::from_reader(&bytes[..]).unwrap();
        let reversed: Vec<_> = batch.iter().rev().collect();
        prop_assert!(loaded.score(&reversed).unwrap().into_iter().rev().eq(archive.score(&batch).unwrap()));
    }

    #[test]
    fn local_competition_ranks_by_pareto_front(count in 1..40usize, seed in any::<u64>()) {
        let rng = &mut Seed(seed).rng();
        let fitness: Vec<f64> = (0..count).map(|_| rng.index(5) as f64).collect();
        let archive = Archive::<()>::new(NoveltySettings { neighbours: 4, ..Default::default() }, Metric::Euclidean).unwrap();
        let batch: Vec<_> = archive.survey(&points(count, 2, true, rng)).unwrap().collect();
        let wins = |own: usize| batch[own].neighbours.iter().filter(|n| matches!(n, Neighbour::Peer(peer) if fitness[*peer] < fitness[own])).count();
        let aims: Vec<_> = (0..count).map(|own| (batch[own].novelty, wins(own))).collect();
        let scores = compete_locally(&batch, &fitness, |_| unreachable!());

        let (mut left, mut front) = ((0..count).collect::<Vec<_>>(), 1.0);
        while !left.is_empty() {
            let dominates = |a: usize, b: usize| aims[a] != aims[b] && aims[a].0 >= aims[b].0 && aims[a].1 >= aims[b].1;
            let (beaten, best): (Vec<_>, Vec<_>) = left.iter().partition(|&&own| left.iter().any(|&other| dominates(other, own)));
            prop_assert!(best.iter().all(|&own| scores[own] == 1.0 / front));
            (left, front) = (beaten, front + 1.0);
        }
    }
}

#[test]
fn metrics_and_scaling_have_their_textbook_values() {
    let (a, b) = ([0.0, 0.0, 1.0, 1.0], [3.0, 4.0, 1.0, 13.0]);
    assert_eq!(
        (Metric::Euclidean.distance(&a, &b), Metric::PointWise.distance(&a, &b)),
        (13.0, 17.0)
    );

    let settings = all(NoveltySettings {
        among: Among::Archive,
        max_distance: Some(10.0),
        neighbours: 2,
        ..Default::default()
    });
    let mut archive = Archive::new(settings, Metric::Euclidean).unwrap();
    assert_eq!(archive.score(&[[5.0]]).unwrap(), [1.0]);
    admit_all(&mut archive, &[vec![0.0], vec![4.0], vec![9.0]]);
    assert_eq!(archive.score(&[[5.0], [99.0]]).unwrap(), [0.25, 1.0]);
    assert_eq!(blend(&[1.0, 2.0, 3.0], &[f64::MAX, f64::MIN, f64::INFINITY], 0.0), [1.0, 0.0, 1.0]);
}

#[test]
fn thresholds_admit_and_adapt_as_published() {
    let settings = NoveltySettings {
        admission: Admission::Adaptive,
        admission_threshold: 6.0,
        neighbours: 1,
        ..Default::default()
    };
    let mut archive = Archive::new(settings, Metric::Euclidean).unwrap();
    let mut offer = |novel: usize, total: usize| {
        let novelty: Vec<f64> =
            (0..total).map(|index| if index < novel { 100.0 } else { 6.0 }).collect();
        archive.offer(&vec![[0.0]; total], &novelty, |_| (), &mut Seed(0).rng()).unwrap();
        (archive.entries().len(), (archive.threshold() * 1000.0).round())
    };
    assert_eq!(
        [offer(0, 1), offer(4, 249), offer(5, 250)],
        [(1, 6000.0), (5, 6000.0), (10, 7200.0)]
    );
    assert_eq!([offer(0, 2499), offer(0, 1)], [(10, 7200.0), (10, 6840.0)]);
}

#[test]
fn a_bad_behaviour_is_refused_and_changes_nothing() {
    let mut archive = Archive::new(all(NoveltySettings::default()), Metric::Euclidean).unwrap();
    let mut elites = Elites::new(Grid::new(vec![[0.0, 1.0]; 2], 10).unwrap());
    admit_all(&mut archive, &[vec![0.0, 0.0]]);
    for (bad, message) in [
        (vec![0.0, f32::NAN], "number 1"),
        (vec![1e30, 0.0], "number 0"),
        (vec![1.0], "must have 2"),
        (vec![], "has 0"),
    ] {
        let batch = [vec![0.5, 0.5], bad];
        let errors = [
            archive.score(&batch).err(),
            archive.offer(&batch, &[1.0; 2], |_| 0, &mut Seed(0).rng()).err(),
            elites.offer(&batch[1], 1.0, || ()).err(),
        ];
        assert!(errors.into_iter().all(|error| error.unwrap().to_string().contains(message)));
    }
    assert_eq!((archive.entries().len(), elites.elites().len()), (1, 0));
}

#[test]
fn thousands_of_identical_points_work() {
    let mut archive = Archive::new(all(NoveltySettings::default()), Metric::Euclidean).unwrap();
    let same = vec![vec![3.0, 4.0]; 5000];
    admit_all(&mut archive, &same);
    assert!(archive.score(&same).unwrap().iter().all(|&novelty| novelty == 0.0));
    assert_eq!(archive.score(&[[0.0, 0.0]]).unwrap(), [5.0]);
}

#[test]
fn a_grid_keeps_the_best_of_each_cell() {
    let line = Grid::new(vec![[0.0, 1.0]], 10).unwrap();
    assert_eq!(
        [-5.0, 0.0, 0.1, 0.95, 1.0, 7.0].map(|x| line.cell(&[x]).unwrap()),
        [0, 0, 1, 9, 9, 9]
    );
    assert!(
        Grid::new(vec![[1.0, 1.0]], 10).is_err() && Grid::new(vec![[0.0, 1.0]; 13], 10).is_err()
    );

    let mut map = Elites::new(Grid::new(vec![[0.0, 1.0]; 2], 2).unwrap());
    let offers = [
        ([0.1, 0.1], 2.0),
        ([0.2, 0.2], 1.0),
        ([0.3, 0.3], 5.0),
        ([0.9, 0.1], f64::NAN),
        ([0.1, 0.9], 3.0),
    ];
    assert_eq!(
        offers.map(|(behaviour, fitness)| map.offer(&behaviour, fitness, || fitness).unwrap()),
        [true, false, true, false, true]
    );
    assert_eq!((map.coverage(), map.qd_score(1.0)), (0.5, 6.0));
    assert_eq!(map.pick(50, &mut Seed(0).rng()).unwrap().payload, 3.0);
}

#[test]
fn survivors_are_measured_afresh_but_only_newcomers_are_archived() {
    let settings = all(NoveltySettings { neighbours: 1, ..Default::default() });
    let archive = Archive::new(settings, Metric::Euclidean).unwrap();
    let mut ranker = NoveltyRanker { archive, mix: Mix::NoveltyOnly };
    let members = [(f64::NAN, 9.0), (1.0, 0.0), (2.0, 10.0), (3.0, 3.0)]
        .map(|(fitness, place)| Evaluation::new(fitness).with_behaviour([place]));
    let known = [f64::NAN, 10.0, 10.0];
    let scores = ranker.rank_newcomers(&['a', 'b', 'c', 'd'], &members, &known, &mut Seed(1).rng());
    assert!(scores[0].is_nan() && scores[1..] == [3.0, 7.0, 3.0], "{scores:?}");
    assert_eq!(ranker.archive(9), [Archived { genome: 'd', fitness: 3.0, behaviour: vec![3.0] }]);
}

#[test]
fn a_smaller_capacity_drops_the_oldest_at_the_next_offer() {
    let mut archive = Archive::new(all(NoveltySettings::default()), Metric::Euclidean).unwrap();
    admit_all(&mut archive, &[vec![1.0], vec![2.0], vec![3.0]]);
    archive.configure(all(NoveltySettings { capacity: 2, ..Default::default() })).unwrap();
    admit_all(&mut archive, &[vec![4.0]]);
    assert_eq!(Vec::from_iter(archive.entries().iter().map(|one| one.behaviour[0])), [3.0, 4.0]);
}
