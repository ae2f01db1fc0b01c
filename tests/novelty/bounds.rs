//! Learnt bounds leave outliers out, and follow growth.

use ciborium::Value;
use neatwork_core::{EliteArchive, Evaluation, Seed};
use neatwork_novelty::{Elites, Resolution};

type Point = [f32; 2];

const COUNT: usize = 4000;
const RESOLUTIONS: [Resolution; 2] = [Resolution::Side(20), Resolution::Centroids(100)];

/// Points that are spread evenly from 0 to the size for their turn.
fn points(size: impl Fn(usize) -> f32) -> Vec<Point> {
    let mut rng = Seed(1).rng();
    (0..COUNT).map(|turn| [0; 2].map(|_| size(turn) * rng.unit() as f32)).collect()
}

fn fill(mut map: Elites<u8>, points: &[Point], batch: usize) -> Elites<u8> {
    for points in points.chunks(batch) {
        let evaluate = |&[x, y]: &Point| Evaluation::from(((97.0 * x + 89.0 * y).fract(), [x, y]));
        map.add(&vec![0; points.len()], &Vec::from_iter(points.iter().map(evaluate)));
    }
    map
}

fn learning(resolution: &Resolution) -> Elites<u8> {
    Elites::learning_bounds(resolution.clone()).unwrap()
}

fn saved(map: &Elites<u8>) -> Value {
    Value::serialized(map).unwrap()
}

#[test]
fn outliers_cost_a_few_cells_whenever_they_come() {
    let handful = [[10.0, 10.0], [-1e6, 0.5], [0.5, 3.0], [1e15, -40.0], [11.0, 200.0]];
    let alone = [[10.0, 10.0], [1e6, 1e6], [-10.0, -10.0], [0.5, -1e15], [1.3, 0.5]];
    for (resolution, batch) in RESOLUTIONS.iter().flat_map(|one| [(one, 1), (one, 50)]) {
        let (empty, usual) = (learning(resolution), points(|_| 1.0));
        let wanted = fill(empty.clone(), &usual, batch).elites().len();
        for outliers in alone.chunks(1).chain([&handful[..]]) {
            for turn in [0, 1, 20, COUNT / 2, COUNT] {
                let all = [&usual[..turn], outliers, &usual[turn..]].concat();
                let map = fill(empty.clone(), &all, batch);
                let case = format!("{outliers:?} at {turn}, {resolution:?} by {batch}");
                assert!(map.elites().len() + 3 >= wanted, "{case}");
                assert!(map.grid().bounds().iter().all(|[low, high]| high - low < 1.07), "{case}");
                assert_eq!(map.outside(), outliers.len() as u64, "{case}");
            }
        }
    }
}

#[test]
fn a_sentinel_is_an_outlier_however_often_it_comes_while_it_is_rare() {
    let mut all = points(|_| 1.0);
    all.iter_mut().step_by(10).for_each(|point| point[0] = -999.0);
    let map = fill(learning(&Resolution::Side(10)), &all, 50);
    assert_eq!((map.elites().len(), map.outside()), (100, COUNT as u64 / 10));
}

#[test]
fn a_steady_trickle_of_glitches_never_adds_up_to_growth() {
    let mut all = points(|_| 1.0);
    all.iter_mut().step_by(80).for_each(|point| *point = point.map(|x| 10.0 + x));
    let map = fill(learning(&Resolution::Side(10)), &all, 50);
    assert_eq!((map.elites().len(), map.outside()), (100, COUNT as u64 / 80));
}

#[test]
fn whole_numbers_are_followed_and_kept_whatever_comes_after() {
    let mut all = points(|_| 1.0);
    all.iter_mut()
        .skip(1000)
        .step_by(5)
        .for_each(|point| point[0] = (2.0 + 9.0 * point[0]).floor());
    let grown = fill(learning(&Resolution::Side(20)), &all, 50);
    assert!(grown.grid().bounds()[0][1] >= 10.0 && grown.outside() == 0);
    let count = grown.elites().len();
    assert!(fill(grown, &points(|_| 0.01).repeat(5), 50).elites().len() >= count);
}

#[test]
fn whole_numbers_keep_a_cell_each_with_or_without_an_outlier() {
    for count in [2, 3, 6, 20] {
        let mut all = Vec::from_iter(points(|_| count as f32).iter().map(|xy| xy.map(f32::floor)));
        for outside in [0, 1] {
            let map = fill(learning(&Resolution::Side(count)), &all, 50);
            assert_eq!((map.elites().len(), map.outside()), (count * count, outside));
            all[0] = [1000.0; 2];
        }
    }
}

#[test]
fn growth_is_followed_by_leaps_and_by_steps() {
    let leap = points(|turn| if turn < 1000 { 0.01 } else { 100.0 });
    let steps = points(|turn| 1.0 + turn as f32 / 40.0);
    for (resolution, batch) in RESOLUTIONS.iter().flat_map(|one| [(one, 1), (one, 50)]) {
        for all in [&leap, &steps] {
            let map = fill(learning(resolution), all, batch);
            assert!(all.iter().all(|point| map.grid().contains(point)) && map.outside() == 0);
            let given = Elites::within(map.grid().bounds().into(), resolution.clone()).unwrap();
            let (found, most) = (map.elites().len(), fill(given, all, batch).elites().len());
            // Each move of the cells merges some elites.
            assert!(found * 4 >= most * 3, "{found} of {most}");
        }
    }
}

#[test]
fn a_map_that_is_saved_while_outliers_turn_into_growth_ends_the_same() {
    let all = points(|turn| if turn < 1000 { 0.01 } else { 100.0 });
    let empty = learning(&Resolution::Side(20));
    let whole = saved(&fill(empty.clone(), &all, 1));
    for turn in [0, 1, 9, 1005] {
        let loaded = saved(&fill(empty.clone(), &all[..turn], 1)).deserialized().unwrap();
        assert_eq!(saved(&fill(loaded, &all[turn..], 1)), whole);
    }
}

#[test]
fn a_map_without_extremes_keeps_its_bounds_and_one_with_too_few_is_refused() {
    let map = fill(learning(&Resolution::Side(20)), &points(|_| 1.0), 50);
    let mut fields = saved(&map).into_map().unwrap();
    let place = fields.iter().position(|(key, _)| key.as_text() == Some("extremes")).unwrap();
    fields[place].1.as_array_mut().unwrap().pop();
    let error = Value::Map(fields.clone()).deserialized::<Elites<u8>>().unwrap_err();
    assert!(error.to_string().contains("extremes"));

    fields.remove(place);
    let old = fill(Value::Map(fields).deserialized().unwrap(), &[[10.0, 10.0], [0.5, 0.5]], 1);
    assert_eq!((old.grid(), old.elites().len()), (map.grid(), map.elites().len()));
}

#[test]
fn a_large_map_of_centroids_moves_its_bounds_seldom_and_still_follows() {
    let mut map = Elites::learning_bounds(Resolution::Centroids(2000)).unwrap();
    let (mut rng, mut moves) = (Seed(1).rng(), 0);
    for turn in 1..=300 {
        let before = map.grid().clone();
        let behaviour = Vec::from_iter((0..2000).map(|_| rng.within(turn as f32)));
        map.offer(&behaviour, 0.0, || ()).unwrap();
        moves += usize::from(*map.grid() != before);
    }
    assert!(moves < 100, "{moves}");
    assert!(map.grid().bounds().iter().all(|[low, high]| high - low > 150.0));
}
