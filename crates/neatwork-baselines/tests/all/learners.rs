//! The learners against probabilities computed with scikit-learn 1.9.1. Case i has the label i mod 3.

use neatwork_baselines::*;

const NUMBERS: [[f32; 3]; 12] = [
    [0.75, 1.75, 0.75],
    [-1.5, 1.75, 1.0],
    [1.0, 1.25, 0.75],
    [0.5, 0.0, 1.0],
    [-0.5, -0.25, -1.0],
    [3.25, 0.0, -0.5],
    [-1.5, -0.5, 0.0],
    [0.5, 2.5, 2.0],
    [-3.5, -3.75, -0.25],
    [-0.75, 0.5, 0.5],
    [5.25, -2.25, -0.75],
    [6.0, 1.25, 1.25],
];
const QUERIES: [[f32; 3]; 3] = [[-1.0, -3.25, 0.25], [0.25, -2.5, -1.25], [-0.25, -2.0, -0.25]];

fn assert_ranks<F>(
    mut model: impl Classifier<F>,
    cases: [[F; 3]; 12],
    queries: [[F; 3]; 3],
    expected: [[f64; 3]; 3],
) {
    assert_eq!(model.rank(&queries[0]), Err(Error::Untrained));
    for (index, case) in cases.iter().enumerate() {
        model.learn(case, Label(index % 3)).unwrap();
    }
    assert_eq!(
        model.learn(&cases[0][1..], Label(0)),
        Err(Error::Length { expected: 3, actual: 2 })
    );
    for (query, expected) in queries.iter().zip(expected) {
        let ranking = model.rank(query).unwrap();
        assert!(
            ranking.iter().all(|(label, p)| (p - expected[label.0]).abs() < 1e-7),
            "{ranking:?}"
        );
        assert!(
            ranking.is_sorted_by(|a, b| a.1 >= b.1) && model.classify(query) == Ok(ranking[0].0)
        );
    }
}

#[test]
fn nearest_neighbours() {
    assert_ranks(
        NearestNeighbours::new(5).unwrap(),
        NUMBERS,
        QUERIES,
        [[0.6, 0.2, 0.2], [0.6, 0.2, 0.2], [0.6, 0.2, 0.2]],
    );
}

#[test]
fn gaussian_bayes() {
    assert_ranks(
        GaussianBayes::default(),
        NUMBERS,
        QUERIES,
        [
            [0.001523643, 0.250467077, 0.74800928],
            [1.273e-06, 0.689722588, 0.310276139],
            [0.030063001, 0.383035989, 0.586901011],
        ],
    );
}

#[test]
fn categorical_bayes() {
    assert_ranks(
        CategoricalBayes::new(1.0).unwrap(),
        [
            [0, 1, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 2, 2],
            [2, 0, 1],
            [2, 1, 0],
            [1, 0, 0],
            [2, 2, 2],
            [2, 2, 0],
            [1, 1, 0],
            [2, 0, 2],
            [1, 0, 2],
        ],
        [[1, 2, 2], [0, 1, 0], [2, 1, 2]],
        [
            [0.409090909, 0.409090909, 0.181818182],
            [0.692307692, 0.076923077, 0.230769231],
            [0.391304348, 0.260869565, 0.347826087],
        ],
    );
}

#[test]
fn constant_and_missing_features_do_no_harm() {
    let mut model = GaussianBayes::default();
    [0, 1, 1].into_iter().for_each(|label| model.learn(&[2.0], Label(label)).unwrap());
    assert_eq!(
        (model.classify(&[2.0]), model.learn(&[f32::NAN], Label(0))),
        (Ok(Label(1)), Err(Error::NotFinite(0)))
    );
}
