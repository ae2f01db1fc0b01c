//! Experiments. The expected statistics were computed with SciPy 1.17.1.

use neatwork::{
    TaskName,
    experiment::{Comparison, Experiment, statistics::*},
    prelude::*,
};

const A: [f64; 9] = [812.0, 640.0, 1200.0, 640.0, 3100.0, 455.0, 980.0, 2210.0, 770.0];
const B: [f64; 7] = [1500.0, 2600.0, 640.0, 4100.0, 1e+308, 1e+308, 1900.0];

#[test]
fn statistics_match_scipy() {
    for (ours, scipy) in [
        (mann_whitney(&A, &B), 0.043527945797988354),
        (mann_whitney(&A[..3], &B[..2]), 0.14891467317876572),
        (mann_whitney(&A, &A), 1.0),
        (mann_whitney(&[2.0; 4], &[2.0; 4]), 1.0),
        (fisher([18, 2], [9, 11]), 0.005735673700078594),
        (fisher([0, 5], [5, 0]), 0.007936507936507938),
        (fisher([39, 1], [40, 0]), 1.0),
        (fisher([5, 0], [5, 0]), 1.0),
        (mean_interval(&A).unwrap()[0], 524.2972968701285),
        (mean_interval(&A).unwrap()[1], 1877.258258685427),
    ] {
        assert!((ours / scipy - 1.0).abs() < 1e-8, "{ours} != {scipy}");
    }
    assert_eq!(
        (median(&A), median(&A[..4]), median_interval(&A)),
        (Some(812.0), Some(726.0), Some([640.0, 2210.0]))
    );
    assert_eq!((mean_interval(&A[..1]), median_interval(&A[..5]), median(&[])), (None, None, None));
}

fn assert_close(ours: f64, scipy: f64) {
    assert!((ours - scipy).abs() <= 1e-8 * scipy, "{ours:e} != {scipy:e}");
}

/// In NumPy, `(i * i * 7919 + i * 104729) % modulus + shift` for `i = arange(count)`.
fn sample(count: u64, shift: u64, modulus: u64) -> Vec<f64> {
    (0..count).map(|i| ((i * i * 7919 + i * 104_729) % modulus + shift) as f64).collect()
}

#[test]
fn tests_match_scipy_up_to_the_limit_of_runs() {
    for (a, b, scipy) in [
        ([190, 410], [447, 153], 3.279312509874e-51),
        ([0, 40], [34, 6], 1.7425471483e-16),
        ([34, 6], [0, 40], 1.7425471483e-16),
        ([1, 599], [0, 600], 1.0),
        ([260, 255], [255, 260], 8.031660738329e-1),
        ([50_000, 50_000], [50_500, 49_500], 2.563959662539e-2),
        ([99_990, 10], [100_000, 0], 1.952685575494e-3),
        ([45_000, 55_000], [52_000, 48_000], 1.975307264094e-215),
        ([3, 4], [60_000, 40_000], 4.484149988124e-1),
        ([0, 100_000], [100_000, 0], 0.0),
        ([0, 0], [0, 0], 1.0),
    ] {
        assert_close(fisher(a, b), scipy);
    }
    for (count, shift, modulus, scipy) in [
        (2, 1, 1009, 6.985353583033e-1),
        (8, 300, 1009, 1.278076009475e-1),
        (600, 500, 1009, 7.38171827428e-105),
        (600, 1, 7, 1.493274903781e-32),
        (100_000, 3, 1009, 7.466814569557e-3),
        (100_000, 40, 1009, 2.131483449292e-202),
        (100_000, 1, 7, 0.0),
        (100_000, 9000, 1_000_003, 3.796265418965e-12),
    ] {
        let [a, b] = [0, shift].map(|shift| sample(count, shift, modulus));
        assert_close(mann_whitney(&a, &b), scipy);
    }
}

/// The intervals of `ttest_1samp` and `quantile_test`.
#[test]
fn intervals_match_scipy_up_to_the_limit_of_runs() {
    for (count, reach, of_median) in [
        (2, 715664.2755603035, None),
        (6, 284261.8742133811, Some([0.0, 721620.0])),
        (7, 305397.4904630908, Some([0.0, 913458.0])),
        (30, 105943.86053560948, Some([140881.0, 597900.0])),
        (600, 23590.17834283394, Some([446291.0, 524336.0])),
        (1100, 17232.83892025787, Some([478690.0, 534601.0])),
        (10_000, 5626.08644267323, Some([484750.0, 504316.0])),
        (54_321, 2424.4374356309418, Some([495116.0, 503305.0])),
        (100_000, 1788.6780602214858, Some([496754.0, 502672.0])),
    ] {
        let values = sample(count, 0, 1_000_003);
        let [low, high] = mean_interval(&values).unwrap();
        assert_close((high - low) / 2.0, reach);
        assert_eq!(median_interval(&values), of_median);
    }
}

fn experiment() -> Experiment<'static> {
    let mut starved = Settings::new(Preset::Classic, Some(TaskName::Xor));
    starved.goal.max_evaluations = Some(10);
    Experiment::new(8)
        .first_seed(5)
        .arm("default", Settings::new(Preset::Default, Some(TaskName::Xor)))
        .arm("=1+1", starved)
}

#[test]
fn arms_are_the_runs_that_their_seeds_give_and_unsolved_runs_rank_last() {
    let comparison = experiment().threads(3).solve().unwrap();
    for (run, seed) in comparison.arms[0].runs.iter().zip(5..) {
        assert_eq!(*run, Neat::task(TaskName::Xor).seed(seed).solve().unwrap().into());
    }
    let starved = &comparison.summaries()[1];
    assert_eq!((starved.runs, starved.solved, starved.mean_evaluations), (8, 0, None));
    assert_eq!(starved.p, Some(mann_whitney(&comparison.arms[0].solutions(), &[1e9; 8])));

    assert_eq!(Comparison::from_json(&comparison.to_json()).unwrap(), comparison);
    assert!(comparison.to_csv().lines().nth(9).unwrap().starts_with("'=1+1,5,false,10,"));
}

#[test]
fn version_1_opens_whole() {
    let text = include_str!("../../crates/neatwork/tests/fixtures/comparison-v1.json");
    let stored: serde_json::Value = serde_json::from_str(text).unwrap();
    let summaries = Comparison::from_json(text).unwrap().summaries();
    assert_eq!(summaries[1].mean_evaluations, stored["summaries"][1]["mean_evaluations"].as_f64());
}

#[test]
fn a_failing_run_or_a_repeated_name_is_an_error() {
    assert!(
        experiment().run(|settings| Neat::new(2, 1).settings(settings).run(|_| f32::NAN)).is_err()
    );
    assert!(
        experiment()
            .arm("default", Settings::default())
            .solve()
            .unwrap_err()
            .to_string()
            .contains("no other arm")
    );
}

#[test]
fn a_comparison_at_the_limit_of_runs_saves_and_loads() {
    let mut comparison = experiment().solve().unwrap();
    for arm in &mut comparison.arms {
        arm.runs = arm.runs.repeat(neatwork::experiment::MAX_RUNS as usize / arm.runs.len());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("comparison.json");
    comparison.save(&path).unwrap();
    assert!(Comparison::load(&path).unwrap() == comparison);
}
