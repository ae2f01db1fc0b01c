//! Maps of elites against worked examples and brute force.

use neatwork_core::{EliteArchive, Evaluation, Ranker, Seed};
use neatwork_novelty::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn add(map: &mut Elites<()>, batch: &[(f64, f32)]) -> Vec<f64> {
    let evaluations = Vec::from_iter(batch.iter().map(|&(fitness, x)| (fitness, [x]).into()));
    map.add(&vec![(); batch.len()], &evaluations)
}

fn halves(annealing: Annealing) -> Elites<()> {
    let mut map = Elites::new(Grid::new(vec![[0.0, 1.0]], 2).unwrap());
    map.anneal(annealing).unwrap();
    map
}

#[test]
fn a_threshold_moves_towards_each_fitness_that_beats_it() {
    let mut map = halves(Annealing { learning_rate: 0.5, floor: Some(2.0) });
    // It goes from 2 to 6, 7, stays, and then goes to 7.5. The elite is the first throughout.
    let improvements = [10.0, 8.0, 1.0, 8.0].map(|fitness| add(&mut map, &[(fitness, 0.1)])[0]);
    assert_eq!(improvements, [8.0, 2.0, -6.0, 1.0]);
    assert_eq!(add(&mut map, &[(9.0, 0.1), (9.0, 0.2), (9.0, 0.9)]), [1.5, 1.5, 7.0]);
    assert_eq!(map.elites()[0].fitness, 10.0);
    assert!(add(&mut map, &[(f64::NAN, 0.1), (1.0, f32::NAN)]).iter().all(|x| x.is_nan()));
}

#[test]
fn a_learnt_floor_follows_the_fitness_into_any_units() {
    let improvements = |scale: f64, shift: f64| {
        let mut map = halves(Annealing { learning_rate: 0.25, floor: None });
        add(&mut map, &[(shift, 0.1), (4.0 * scale + shift, 0.2)]);
        add(&mut map, &[(2.0 * scale + shift, 0.1), (2.0 * scale + shift, 0.9)])
    };
    // The floor is −4, so the first cell's threshold went to −3 and then −1.25.
    assert_eq!(improvements(1.0, 0.0), [3.25, 6.0]);
    assert_eq!(improvements(8.0, -1024.0), [26.0, 48.0]);
}

#[test]
fn a_list_of_points_is_placed_by_their_mean_and_an_equal_takes_its_cell() {
    let mut map = Elites::new(Grid::new(vec![[0.0, 8.0]; 2], 2).unwrap());
    let path: Evaluation = (1.0, [1.0, 4.0, 2.0, 5.0, 6.0, 6.0]).into();
    map.add(&['a', 'b'], &[path.clone(), path]);
    let [member] = &map.members()[..] else { panic!("one cell is filled") };
    assert_eq!((map.axes(), member.genome, &member.behaviour[..]), (2, 'b', &[3.0, 5.0][..]));
    assert_eq!(map.parent(1, &mut Seed(0).rng()), Some(&'b'));
    map.clear();
    assert!(map.elites().is_empty());
}

#[test]
fn the_fittest_stays_when_cells_merge() {
    let mut map = Elites::learning_bounds(Resolution::Side(4)).unwrap();
    for (x, fitness) in [(0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (1000.0, 0.0)] {
        map.offer(&[x], fitness, || ()).unwrap();
    }
    assert_eq!(Vec::from_iter(map.elites().iter().map(|one| one.fitness)), [3.0, 0.0]);
}

#[test]
fn a_centroid_is_reported_inside_its_own_cell() {
    let map = Elites::<()>::within(vec![[10.0, 30.0]; 2], Resolution::Centroids(9)).unwrap();
    let centroids = map.tessellation().unwrap().centroids;
    assert!(centroids.iter().map(|point| map.cell(point).unwrap()).eq(0..9));
}

#[test]
fn a_map_that_is_read_back_knows_who_holds_each_cell() {
    let (mut map, mut bytes) = (halves(Annealing::default()), Vec::new());
    add(&mut map, &[(2.0, 0.1)]);
    ciborium::into_writer(&map, &mut bytes).unwrap();
    let mut map: Elites<()> = ciborium::from_reader(&bytes[..]).unwrap();
    assert!(!map.offer(&[0.2], 1.0, || ()).unwrap());
}

#[test]
fn infinite_fitness_spoils_no_threshold() {
    let mut map = halves(Annealing { learning_rate: 0.5, floor: None });
    for fitness in [f64::NEG_INFINITY, f64::MAX, f64::INFINITY, f64::MIN, 1.0] {
        assert!(add(&mut map, &[(fitness, 0.1), (-fitness, 0.9)]).iter().all(|x| x.is_finite()));
    }
}

#[test]
fn behaviours_outside_given_bounds_are_counted() {
    let mut map = halves(Annealing::default());
    add(&mut map, &[(1.0, -0.1), (1.0, 0.0), (1.0, 1.0), (0.0, 7.0), (f64::NAN, 7.0)]);
    assert_eq!((map.outside(), map.elites().len()), (2, 2));
}

#[test]
fn centroids_take_the_place_of_a_vast_grid_and_share_the_box_evenly() {
    let cells = |axes, side| {
        let mut map = Elites::learning_bounds(Resolution::Side(side)).unwrap();
        map.offer(&vec![0.0; axes], 0.0, || ()).unwrap();
        map.cells()
    };
    assert_eq!([cells(3, 200), cells(6, 10), cells(5, 20)], [8_000_000, 1_000_000, 1000]);

    let map = Elites::<()>::within(vec![[0.0, 1.0], [0.0, 500.0]], Resolution::Centroids(50));
    let (map, mut hits, mut rng) = (map.unwrap(), [0; 50], Seed(1).rng());
    for _ in 0..50_000 {
        hits[map.cell(&[rng.unit() as f32, 500.0 * rng.unit() as f32]).unwrap() as usize] += 1;
    }
    // The areas of cells around random points deviate by 53% of their mean.
    let squares: f64 = hits.iter().map(|&hits| f64::from((hits - 1000) * (hits - 1000))).sum();
    assert!((squares / 50.0).sqrt() < 300.0, "{hits:?}");
}

#[test]
fn a_map_beyond_the_limits_is_refused_by_name() {
    let within = |axes, resolution| Elites::<()>::within(vec![[0.0, 1.0]; axes], resolution).err();
    let anneal = |learning_rate, floor| {
        halves(Annealing::default()).anneal(Annealing { learning_rate, floor }).err()
    };
    for (error, message) in [
        (within(2, Resolution::Centroids(0)), "diversity.centroids = 0"),
        (within(2, Resolution::Centroids(MAX_CENTROIDS + 1)), "from 1 to 100000"),
        (within(1000, Resolution::Centroids(10_001)), "at most 10000 for 1000 axes"),
        (within(0, Resolution::Side(2)), "diversity.bounds"),
        (within(MAX_LENGTH + 1, Resolution::Side(2)), "at most 100000 pairs"),
        (Elites::<()>::learning_bounds(Resolution::Side(0)).err(), "diversity.cells = 0"),
        (anneal(f64::NAN, None), "diversity.learning_rate"),
        (anneal(0.5, Some(f64::NEG_INFINITY)), "diversity.floor"),
    ] {
        let error = error.unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_novelty_archive_keeps_every_behaviour_but_only_its_newest_genomes() {
    let settings = NoveltySettings { admission_rate: 1.0, ..Default::default() };
    let archive = Archive::new(settings, Metric::Euclidean).unwrap();
    let mut ranker = NoveltyRanker { archive, mix: Mix::NoveltyOnly };
    for genomes in Vec::from_iter(0..500u16).chunks(130) {
        let evaluate = |&genome: &u16| Evaluation::new(0.0).with_behaviour([genome.into()]);
        ranker.rank(genomes, &Vec::from_iter(genomes.iter().map(evaluate)), &mut Seed(0).rng());
    }
    assert_eq!(ranker.archive.entries().len(), 500);
    assert!(ranker.archive(usize::MAX).iter().map(|kept| kept.genome).eq(400..500));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_behaviour_goes_to_the_nearest_centroid((count, axes, seed) in (1..60usize, 1..9usize, any::<u64>())) {
        let map = Elites::<()>::within(vec![[0.0, 1.0]; axes], Resolution::Centroids(count)).unwrap();
        let (centroids, mut rng) = (map.tessellation().unwrap().centroids, Seed(seed).rng());
        prop_assert_eq!(centroids.len(), count);
        for _ in 0..20 {
            let point = Vec::from_iter((0..axes).map(|_| rng.unit() as f32));
            let distance = |centroid: &Vec<f32>| Metric::Euclidean.distance(centroid, &point);
            let least = centroids.iter().map(distance).fold(f32::INFINITY, f32::min);
            prop_assert_eq!(distance(&centroids[map.cell(&point).unwrap() as usize]), least);
        }
    }

    #[test]
    fn learnt_bounds_hold_all_but_outliers_closely_and_lose_no_record(
        resolution in prop_oneof![(1..12usize).prop_map(Resolution::Side), (1..30usize).prop_map(Resolution::Centroids)],
        scales in prop::collection::vec(prop::sample::select(vec![0.0, 1e-20, 1.0, 1e15f32]), 1..4),
        (batches, seed) in (1..8usize, any::<u64>()),
    ) {
        let (mut map, mut rng) = (Elites::learning_bounds(resolution).unwrap(), Seed(seed).rng());
        let mut all: Vec<(f64, Vec<f32>)> = Vec::new();
        for _ in 0..batches {
            let start = all.len();
            all.extend((0..=rng.index(20)).map(|_| (rng.unit(), scales.iter().map(|&scale| rng.within(scale)).collect())));
            let evaluations = Vec::from_iter(all[start..].iter().cloned().map(Evaluation::from));
            let improvements = map.add(&Vec::from_iter(start..all.len()), &evaluations);
            prop_assert!(improvements.iter().all(|x| x.is_finite()));

            // Loading refuses two elites in one cell.
            let mut bytes = Vec::new();
            ciborium::into_writer(&map, &mut bytes).unwrap();
            let loaded: Elites<usize> = ciborium::from_reader(&bytes[..]).unwrap();
            prop_assert_eq!((loaded.elites(), loaded.tessellation()), (map.elites(), map.tessellation()));
            map = loaded;
        }
        for (axis, &[low, high]) in map.grid().bounds().iter().enumerate() {
            let values = all.iter().map(|(_, point)| point[axis]);
            let (least, most) = (values.clone().fold(f32::MAX, f32::min), values.clone().fold(f32::MIN, f32::max));
            prop_assert!(values.clone().filter(|&x| x < low).count() <= 12.min(all.len() / 4));
            prop_assert!(values.filter(|&x| x > high).count() <= 12.min(all.len() / 4));
            prop_assert!(least == most || high - low < 1.07 * (most - least));
        }
        let best = all.iter().map(|&(fitness, _)| fitness).fold(0.0, f64::max);
        prop_assert!(map.elites().iter().any(|elite| elite.fitness == best));
        prop_assert!(map.elites().iter().all(|elite| all[elite.payload] == (elite.fitness, elite.behaviour.clone())));
        let outside = all.iter().filter(|(_, point)| !map.grid().contains(point)).count();
        prop_assert!(map.outside() <= outside as u64);
    }
}
