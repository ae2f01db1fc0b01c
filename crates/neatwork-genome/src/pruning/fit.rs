//! Fitting a genome's weights to another's outputs, by Levenberg and Marquardt's method.

use neatwork_net::Timing;

use super::{
    matrix::{Matrix, add_scaled, dot},
    trace::Trace,
};
use crate::Genome;

/// Derivatives are followed back through this many delays.
const DELAYS: usize = 3;
/// A fit takes up to this many steps, and stops once one leaves this share of the error.
const STEPS: usize = 10;
const SMALL_GAIN: f64 = 0.9;
/// A step that fails is tried again this often, each time with more damping by the factor.
const RETRIES: usize = 6;
const FIRST_DAMPING: f64 = 0.5;
const DAMPING_FACTOR: f64 = 8.0;
/// Keeps the curvature invertible where a source is always 0, or two are equal.
const RIDGE: f64 = 1e-9;

fn variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / values.len() as f64
}

/// The error about some weights, as a quadratic in their change.
pub(super) struct Quadratic {
    gradient: Vec<f64>,
    curvature: Matrix,
    /// How far a change moves the nodes' sums. Damping by this does not depend on the inputs' units.
    movement: Matrix,
}

impl Quadratic {
    /// The curvature, with a cost for moving far.
    pub fn damped(&self, damping: f64) -> Matrix {
        let mut matrix = self.curvature.clone();
        for row in 0..self.gradient.len() {
            add_scaled(&mut matrix[row], &self.movement[row], damping);
            matrix[row][row] += RIDGE * if matrix[row][row] > 0.0 { matrix[row][row] } else { 1.0 };
        }
        matrix
    }
}

/// The outputs that a genome is to keep.
pub(super) struct Fit {
    inputs: Vec<Vec<f64>>,
    rows: usize,
    /// Output after output.
    targets: Vec<f64>,
    /// Errors are measured in this unit, in which a constant answer has an error of 1.
    unit: f64,
}

impl Fit {
    pub fn to(genome: &Genome, rows: &[&[f32]]) -> Self {
        let column = |at| [0.0].into_iter().chain(rows.iter().map(move |row| row[at] as f64));
        let inputs = Vec::from_iter((0..genome.inputs()).map(|at| column(at).collect()));
        let targets = outputs(genome, &Trace::of(genome, &inputs, rows.len()));
        let spread = targets.chunks(rows.len()).map(variance).sum::<f64>() * rows.len() as f64;
        let unit = spread.max(RIDGE * dot(&targets, &targets)).max(f64::MIN_POSITIVE).sqrt();
        Self { inputs, rows: rows.len(), targets, unit }
    }

    fn misses(&self, genome: &Genome, trace: &Trace<'_>) -> Vec<f64> {
        let pairs = outputs(genome, trace).into_iter().zip(&self.targets);
        pairs.map(|(output, target)| (target - output) / self.unit).collect()
    }

    pub fn error(&self, genome: &Genome) -> f64 {
        let misses = self.misses(genome, &Trace::of(genome, &self.inputs, self.rows));
        dot(&misses, &misses)
    }

    pub fn quadratic(&self, genome: &Genome) -> Quadratic {
        let (trace, plan) = (Trace::of(genome, &self.inputs, self.rows), &genome.structure.plan);
        let (derivatives, misses) = (self.derivatives(genome, &trace), self.misses(genome, &trace));
        let spreads = Vec::from_iter(
            trace.sums.iter().map(|ports| ports.each_ref().map(|sums| variance(sums).max(1.0))),
        );
        let (mut curvature, mut movement) = (Matrix::zeros(plan.len()), Matrix::zeros(plan.len()));
        for (index, first) in plan.iter().enumerate() {
            for second in &plan[..=index] {
                let (a, b) = (first.gene as usize, second.gene as usize);
                curvature[a][b] = dot(&derivatives[a], &derivatives[b]);
                curvature[b][a] = curvature[a][b];
                if (first.to, first.port) == (second.to, second.port) {
                    let gain = f64::from(trace.gain(first));
                    let scale = gain * gain
                        / (spreads[first.to as usize][first.port as usize] * self.rows as f64);
                    movement[a][b] = scale * dot(trace.source(first), trace.source(second));
                    movement[b][a] = movement[a][b];
                }
            }
        }
        let gradient = derivatives.iter().map(|own| dot(own, &misses)).collect();
        Quadratic { gradient, curvature, movement }
    }

    /// For each link, how its weight moves each output on each row, by backpropagation.
    fn derivatives(&self, genome: &Genome, trace: &Trace<'_>) -> Vec<Vec<f64>> {
        let (structure, nodes, rows) = (&genome.structure, genome.nodes(), self.rows);
        let slopes = Vec::from_iter((0..nodes.len()).map(|node| trace.slopes(node)));
        let mut derivatives = vec![vec![0.0; self.targets.len()]; structure.plan.len()];
        for (&output, first) in structure.output_nodes.iter().zip((0..).step_by(rows)) {
            // How each node's value, `delay` rows before, moves this output. `None` if it cannot.
            let mut effects = vec![None; nodes.len()];
            effects[output as usize] = Some(vec![1.0 / self.unit; rows]);
            for delay in 0..=DELAYS.min(rows - 1) {
                let mut earlier = vec![None; nodes.len()];
                for (index, slopes) in slopes.iter().enumerate().rev() {
                    let Some(effect) = effects[index].take() else { continue };
                    let through = |slopes: &[f64]| {
                        Vec::from_iter(effect[delay..].iter().zip(slopes).map(|(a, b)| a * b))
                    };
                    let pass_on =
                        |theirs: &mut Option<Vec<f64>>, effect: &[f64], lag: usize, weight| {
                            let theirs = theirs.get_or_insert_with(|| vec![0.0; rows]);
                            add_scaled(&mut theirs[delay + lag..], &effect[lag..], weight);
                        };
                    if !slopes.kept.is_empty() {
                        pass_on(&mut earlier[index], &through(&slopes.kept), 1, 1.0);
                    }
                    let ports = slopes.ports.each_ref().map(|slopes| through(slopes));
                    for link in structure.links_into(index) {
                        let (effect, gain) =
                            (&ports[link.port as usize], f64::from(trace.gain(link)));
                        let own = &mut derivatives[link.gene as usize][first..][delay..rows];
                        add_products(own, effect, trace.source(link), gain);
                        let Some(source) = structure.source_node(link) else { continue };
                        let weight = gain * f64::from(genome.weights[link.gene as usize]);
                        match link.timing {
                            Timing::Direct => pass_on(&mut effects[source], effect, 0, weight),
                            Timing::Delayed => pass_on(&mut earlier[source], effect, 1, weight),
                        }
                    }
                }
                effects = earlier;
            }
        }
        derivatives
    }

    /// Moves the weights to lower the error, and returns that.
    pub fn improve(&self, genome: &mut Genome) -> f64 {
        let (mut error, mut damping) = (self.error(genome), FIRST_DAMPING);
        for _ in 0..STEPS {
            let (quadratic, before) = (self.quadratic(genome), error);
            for _ in 0..RETRIES {
                let factor = quadratic.damped(damping * error).factor();
                let step = factor.map(|factor| factor.solve(quadratic.gradient.clone()));
                let moved = step.and_then(|step| moved(genome, &step));
                if let Some((lower, moved)) = moved.map(|one| (self.error(&one), one))
                    && lower < error
                {
                    (*genome, error, damping) = (moved, lower, damping / DAMPING_FACTOR);
                    break;
                }
                damping *= DAMPING_FACTOR;
            }
            if error >= SMALL_GAIN * before {
                break;
            }
        }
        error
    }
}

fn outputs(genome: &Genome, trace: &Trace<'_>) -> Vec<f64> {
    let output = |&index: &u32| &trace.values[genome.inputs() + index as usize][1..];
    genome.structure.output_nodes.iter().flat_map(output).copied().collect()
}

fn add_products(sums: &mut [f64], first: &[f64], second: &[f64], scale: f64) {
    for ((sum, a), b) in sums.iter_mut().zip(first).zip(second) {
        *sum += scale * a * b;
    }
}

/// A copy with `step` added to its links' weights, if they stay finite.
pub(super) fn moved(genome: &Genome, step: &[f64]) -> Option<Genome> {
    let mut moved = genome.clone();
    for (weight, change) in moved.weights.iter_mut().zip(step) {
        *weight = (f64::from(*weight) + change) as f32;
    }
    moved.weights.iter().all(|weight| weight.is_finite()).then_some(moved)
}

#[cfg(test)]
mod tests {
    use neatwork_core::{Grow, Seed, Weights};

    use super::*;
    use crate::{GenePool, GenomeSettings};

    #[test]
    fn derivatives_through_gates_match_the_networks_own_differences() {
        let settings = GenomeSettings {
            recurrent: true,
            leaky_nodes: Some(0.4),
            bias_input: 0.5,
            ..Default::default()
        };
        let (mut pool, mut rng) = (GenePool::new(2, 1, settings).unwrap(), Seed(1).rng());
        let mut genome = Genome::random(&mut pool, &mut rng);
        (0..10).for_each(|_| genome.grow(&mut pool, &mut rng));
        genome.set_weights(&Vec::from_iter(genome.weights().iter().map(|_| rng.within(0.4))));
        // So few rows are followed all the way back.
        let rows = [[0.3, -0.8], [0.9, 0.1], [-0.5, 0.6], [0.2, 0.7]];
        let fit = Fit { unit: 1.0, ..Fit::to(&genome, &rows.each_ref().map(|row| &row[..])) };
        let derivatives = fit.derivatives(&genome, &Trace::of(&genome, &fit.inputs, rows.len()));
        assert!(genome.structure.has_gates);
        for (link, derivatives) in derivatives.iter().enumerate() {
            let [low, high] = [-0.005, 0.005].map(|step| {
                let mut moved = genome.clone();
                moved.weights[link] += step;
                moved.network().activate_rows(rows.as_flattened())
            });
            for (row, derivative) in derivatives.iter().enumerate() {
                let numeric = f64::from(high[row] - low[row]) / 0.01;
                assert!((derivative - numeric).abs() < 1e-3, "{link}: {derivative} and {numeric}");
            }
        }
    }
}
