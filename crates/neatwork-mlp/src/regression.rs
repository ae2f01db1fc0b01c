//! Linear regression in closed form.

use nalgebra::DMatrix;
use neatwork_core::Unit;

use crate::{
    Cases, Error, Mlp, Transfer,
    scaling::{Columns, Freedom, Rescale},
};

/// The one linear layer that has the least squared error, plus half of `l2` times its squared raw
/// weights. Of several equally good ones it is the smallest, in the units of [`Scaling::Auto`](crate::Scaling::Auto).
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
    // In raw units, the solver could not tell a small column from the rounding of a large one.
    let mut columns = Columns::default();
    columns.observe(cases, &vec![Freedom::ScaleAndCentre; outputs]);
    let units = columns.units().unwrap_or_default();
    let unit = |units: &[Unit], at: usize| units.get(at).copied().unwrap_or(Unit::RAW);
    let standard = |x: f32, unit: Unit| (f64::from(x) - unit.centre) / unit.scale;
    // The L2 term is the error on one more case for each input.
    let extra = if l2 > 0.0 { inputs } else { 0 };
    let mut design =
        DMatrix::from_fn(count + extra, inputs + 1, |row, column| match row.checked_sub(count) {
            None if column == inputs => 1.0,
            None => standard(cases.inputs[row * inputs + column], unit(&units.inputs, column)),
            Some(input) => {
                f64::from(input == column) * (l2 * count as f64).sqrt()
                    / unit(&units.inputs, input).scale
            }
        });
    // Nor may a heavy penalty on one column hide the others.
    let penalty = |column| if column < extra { design[(count + column, column)] } else { 0.0 };
    let sizes = Vec::from_iter((0..=inputs).map(|column| penalty(column).max(1.0)));
    design.column_iter_mut().zip(&sizes).for_each(|(mut column, &size)| column /= size);
    let targets = DMatrix::from_fn(count + extra, outputs, |row, column| {
        let target = cases.targets.get(row * outputs + column);
        target.map_or(0.0, |&y| standard(y, unit(&units.outputs, column)))
    });
    let svd = design.svd(true, true);
    let mut solution =
        svd.solve(&targets, 1e-12 * svd.singular_values.max()).map_err(Error::Unsupported)?;
    solution.row_iter_mut().zip(&sizes).for_each(|(mut row, &size)| row /= size);
    let (weights, biases) = (solution.rows(0, inputs), solution.row(inputs));
    let weights = weights.iter().chain(&biases).map(|&x| x as f32).collect();
    let mut fit = Mlp::from_weights(inputs, &[(outputs, Transfer::Identity)], weights)?;
    fit.make_raw(&units);
    fit.check().map(|()| fit)
}
