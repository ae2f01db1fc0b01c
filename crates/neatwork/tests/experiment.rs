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
    let text = include_str!("fixtures/comparison-v1.json");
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
