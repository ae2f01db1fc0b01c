//! Sorting, crowding, hypervolume and the front against brute force, and NSGA-II on a known front.

use neatwork_core::{Evaluation, Ranker, Seed};
use neatwork_evolve::{
    BoundedVector, Bounds, Error, Fitness, Front, GoalSettings, Nsga2, Objective, ParetoRanker,
    ParetoSettings, Record, Search, Vector, Workers, crowding_distances, hypervolume, pareto_ranks,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

const INFINITY: f64 = f64::INFINITY;

/// Few values, so that there are many ties.
fn awkward_points() -> impl Strategy<Value = Vec<Vec<f64>>> {
    let special = [f64::NAN, INFINITY, -INFINITY, -0.0, f64::MAX, f64::MIN];
    let value = prop_oneof![6 => (-3..4).prop_map(f64::from), 1 => select(special.to_vec())];
    (1..5usize).prop_flat_map(move |objectives| vec(vec(value.clone(), objectives), 0..30))
}

fn has_nan(point: &[f64]) -> bool {
    point.iter().any(|value| value.is_nan())
}

fn dominates(a: &[f64], b: &[f64]) -> bool {
    let pairs = || a.iter().zip(b);
    !has_nan(a) && (has_nan(b) || pairs().all(|(a, b)| a >= b) && pairs().any(|(a, b)| a > b))
}

/// Peels off one front after another.
fn plain_ranks(points: &[Vec<f64>]) -> Vec<usize> {
    let mut ranks = vec![usize::MAX; points.len()];
    for rank in 0..points.len() {
        let left: Vec<usize> = (0..points.len()).filter(|&i| ranks[i] == usize::MAX).collect();
        for &i in &left {
            if !left.iter().any(|&j| dominates(&points[j], &points[i])) {
                ranks[i] = rank;
            }
        }
    }
    ranks
}

/// Deb's definition, a point at a time. Equal values are in the order given.
fn plain_crowding(points: &[Vec<f64>], index: usize) -> f64 {
    let gap = |objective: usize| {
        let numbers = (0..points.len()).filter(|&i| !has_nan(&points[i]));
        let mut axis = Vec::from_iter(numbers.map(|i| (points[i][objective] / 4.0, i)));
        axis.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let finite = Vec::from_iter(axis.iter().map(|one| one.0).filter(|x| x.is_finite()));
        match axis.iter().position(|one| one.1 == index) {
            _ if axis.iter().all(|one| one.0 == axis[0].0) => 0.0,
            None => 0.0,
            Some(at) if at == 0 || at == axis.len() - 1 => INFINITY,
            Some(at) if axis[at - 1].0 == axis[at + 1].0 => 0.0,
            Some(at) if (axis[at + 1].0 - axis[at - 1].0).is_infinite() => INFINITY,
            Some(at) => (axis[at + 1].0 - axis[at - 1].0) / (finite[finite.len() - 1] - finite[0]),
        }
    };
    (0..points[index].len()).map(gap).sum()
}

fn scored(points: &[Vec<f64>]) -> (Vec<Vector>, Vec<Evaluation>) {
    points.iter().map(|point| (Vector(vec![0.0]), point.clone().into())).unzip()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranks_and_crowding_equal_brute_force(points in awkward_points()) {
        prop_assert_eq!(pareto_ranks(&points), plain_ranks(&points));
        let expected = Vec::from_iter((0..points.len()).map(|i| plain_crowding(&points, i)));
        prop_assert_eq!(crowding_distances(&points), expected);
    }

    #[test]
    fn a_better_front_always_scores_more(points in awkward_points()) {
        let ((genomes, evaluations), ranks) = (scored(&points), plain_ranks(&points));
        let mut ranker = ParetoRanker::new(ParetoSettings::default()).unwrap();
        let scores = ranker.rank(&genomes, &evaluations, &mut Seed(1).rng());
        for (i, score) in scores.iter().enumerate() {
            prop_assert_eq!(score.is_nan(), has_nan(&points[i]));
            let mut worse = (0..points.len()).filter(|&j| ranks[j] > ranks[i]);
            prop_assert!(worse.all(|j| scores[j].is_nan() || scores[j] < *score));
        }
    }

    #[test]
    fn a_front_with_room_is_exactly_the_undominated_points(points in awkward_points()) {
        let ((genomes, evaluations), mut front) = (scored(&points), Front::default());
        front.offer(&genomes, &evaluations, 30);
        let mut expected: Vec<Vec<f64>> = Vec::new();
        for (point, rank) in points.iter().zip(plain_ranks(&points)) {
            if rank == 0 && !has_nan(point) && !expected.contains(point) {
                expected.push(point.clone());
            }
        }
        let held = Vec::from_iter(front.members().iter().map(|one| one.objectives.clone()));
        prop_assert_eq!(held, expected);
    }

    #[test]
    fn hypervolume_counts_the_dominated_cells(
        points in (1..5usize).prop_flat_map(|count| vec(vec((-1..5).prop_map(f64::from), count), 1..9))
    ) {
        let count = points[0].len();
        let corner = |cell: usize| (0..count).map(move |axis| (cell >> (2 * axis) & 3) as f64);
        let is_dominated =
            |&cell: &usize| points.iter().any(|point| corner(cell).zip(point).all(|(a, &b)| a < b));
        let cells = (0..1 << (2 * count)).filter(is_dominated).count();
        prop_assert_eq!(hypervolume(&points, &vec![0.0; count]), cells as f64);
    }
}

/// The points lie near a plane, so that nearly all are dropped for crowding and memory fills.
#[test]
fn a_full_front_never_holds_a_point_that_anything_offered_dominates() {
    for (seed, objectives, capacity) in [(1, 2, 2), (2, 2, 7), (3, 3, 5), (4, 5, 12)] {
        let (mut rng, mut front, mut offered) = (Seed(seed).rng(), Front::default(), Vec::new());
        for _ in 0..60 {
            let mut draw = |_| {
                let mut point = Vec::from_iter((1..objectives).map(|_| rng.unit()));
                point.push(0.02 * rng.unit() - point.iter().sum::<f64>());
                point[0] = if rng.chance(0.01) { -INFINITY } else { point[0] };
                point
            };
            let batch: Vec<Vec<f64>> = (0..20).map(&mut draw).collect();
            let (genomes, evaluations) = scored(&batch);
            front.offer(&genomes, &evaluations, capacity);
            offered.extend(batch);
            assert!(front.members().len() <= capacity);
            for member in front.members() {
                assert!(!offered.iter().any(|point| dominates(point, &member.objectives)));
            }
        }
        assert!(front.members().len() > capacity / 2);
    }
}

/// A quadratic sort would make 10¹⁰ comparisons of either set.
#[test]
fn two_objectives_sort_at_any_size() {
    let count = 150_000;
    let line =
        |slope: f64| Vec::from_iter((0..count).map(|i| [-f64::from(i), slope * f64::from(i)]));
    assert!(pareto_ranks(&line(1.0)).into_iter().all(|rank| rank == 0));
    assert!(pareto_ranks(&line(-1.0)).into_iter().eq(0..count as usize));
}

fn zdt1_search() -> Search<Nsga2<BoundedVector>> {
    let bounds = Bounds::new(vec![[0.0, 1.0]; 30]).unwrap();
    let strategy = Nsga2::new(bounds, 100, ParetoSettings::default()).unwrap();
    let (objective, max_evaluations) = (Objective::Minimize, Some(25_000));
    let goal = GoalSettings { objective, max_evaluations, ..GoalSettings::default() };
    Search::new(strategy, goal, Seed(1), Workers::one()).unwrap()
}

#[test]
fn nsga2_nears_the_true_front_of_zdt1() {
    let zdt1 = |x: &BoundedVector| {
        let distance = 1.0 + 9.0 * x.0[1..].iter().sum::<f32>() / 29.0;
        [x.0[0], distance - (x.0[0] * distance).sqrt()]
    };
    let mut search = zdt1_search();
    search.run(&mut Fitness::new(zdt1, &Workers::one()), |_: &Record| ()).unwrap();
    let negated =
        Vec::from_iter(search.front().iter().map(|one| zdt1(&one.genome).map(|x| -f64::from(x))));
    // The whole true front, 1 − √x, has 0.21 + 2/3, and pymoo's NSGA-II reaches 0.869.
    assert!((0.869..0.8767).contains(&hypervolume(&negated, &[-1.1, -1.1])));
}

#[test]
fn objectives_that_cannot_be_compared_are_refused_and_change_nothing() {
    let mut search = zdt1_search();
    let ticket = search.ask().ticket();
    let mut tell =
        |count: fn(usize) -> usize| search.tell(ticket, (0..100).map(|i| vec![1.0; count(i)]));
    let ragged = tell(|index| 2 + index / 50);
    assert!(matches!(ragged, Err(Error::ObjectiveCount { expected: 2, actual: 3 })));
    assert!(matches!(tell(|_| 33), Err(Error::TooManyObjectives(33))));
    assert_eq!(tell(|_| 2).unwrap().evaluations, 100);

    for bounds in
        [vec![], vec![[0.0, 1.0], [2.0, 1.0]], vec![[0.0, f32::NAN]], vec![[0.0, f32::MAX]]]
    {
        assert!(Bounds::new(bounds).unwrap_err().to_string().starts_with("bounds"));
    }
}
