//! Linear regression in closed form.

use nalgebra::DMatrix;

use crate::{Cases, Error, Mlp, Transfer};

/// The one linear layer that has the least squared error, with an `l2` term as in
/// [`TrainingSettings`](crate::TrainingSettings). Of several equally good ones it is the smallest.
///
/// ```
/// use neatwork_mlp::{Cases, least_squares};
///
/// let parabola = Cases::from_rows([-1.0f32, 0.0, 1.0, 2.0].map(|x| ([x], [x * x + 1.0])))?;
/// let fit = least_squares(&parabola.polynomial(2)?, 0.0)?;
/// assert!((fit.predict(&[3.0, 9.0])?[0] - 10.0).abs() < 1e-4);
/// # Ok::<(), neatwork_mlp::Error>(())
/// ```
pub fn least_squares(cases: &Cases, l2: f64) -> Result<Mlp, Error> {
    let ((inputs, outputs), count) = (cases.shape(), cases.len());
    cases.check_fit((inputs.max(1), outputs.max(1)))?;
    if !(0.0..=1e6).contains(&l2) {
        return Err(neatwork_core::Error::setting("l2", l2, "from 0 to 1000000").into());
    }
    // The L2 term is the error on one more case for each input.
    let extra = if l2 > 0.0 { inputs } else { 0 };
    let design =
        DMatrix::from_fn(count + extra, inputs + 1, |row, column| match row.checked_sub(count) {
            None if column == inputs => 1.0,
            None => cases.inputs[row * inputs + column].into(),
            Some(input) => f64::from(input == column) * (l2 * count as f64).sqrt(),
        });
    let targets = DMatrix::from_fn(count + extra, outputs, |row, column| {
        cases.targets.get(row * outputs + column).map_or(0.0, |&y| y.into())
    });
    let svd = design.svd(true, true);
    let solution =
        svd.solve(&targets, 1e-12 * svd.singular_values.max()).map_err(Error::Unsupported)?;
    let (weights, biases) = (solution.rows(0, inputs), solution.row(inputs));
    Mlp::from_weights(
        inputs,
        &[(outputs, Transfer::Identity)],
        weights.iter().chain(&biases).map(|&x| x as f32).collect(),
    )
}
