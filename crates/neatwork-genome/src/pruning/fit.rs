//! Fitting a genome's weights to another's outputs, by Levenberg and Marquardt's method.

use neatwork_net::{Activation, Table, Timing};

use super::matrix::{Matrix, add_scaled, dot};
use crate::{
    Genome,
    structure::{BIAS, Planned},
};

/// Derivatives are followed back through this many delays.
const DELAYS: usize = 3;
/// An activation's slope is measured over this distance.
const SLOPE_STEP: f32 = 1.0 / 512.0;
/// A fit takes up to this many steps, and stops once one leaves this share of the error.
const STEPS: usize = 10;
const SMALL_GAIN: f64 = 0.9;
/// A step that fails is tried again this often, each time with more damping by the factor.
const RETRIES: usize = 6;
const FIRST_DAMPING: f64 = 0.5;
const DAMPING_FACTOR: f64 = 8.0;
/// Keeps the curvature invertible where a source is always 0, or two are equal.
const RIDGE: f64 = 1e-9;

/// What a genome does on some rows of inputs, one after another. Each list has a value for each row.
struct Trace {
    /// Of the inputs, the nodes and then the bias. A first 0 is what a delayed link reads at first.
    values: Vec<Vec<f64>>,
    /// Each node's weighted sum, after its gain.
    sums: Vec<Vec<f64>>,
}

impl Trace {
    fn of(genome: &Genome, inputs: &[Vec<f64>], rows: usize) -> Self {
        let (structure, nodes) = (&genome.structure, genome.nodes());
        let mut values = inputs.to_vec();
        values.resize(inputs.len() + nodes.len(), vec![0.0; rows + 1]);
        values.push(vec![f64::from(structure.bias_input); rows + 1]);
        let mut trace = Self { values, sums: vec![vec![0.0; rows]; nodes.len()] };
        let links = Vec::from_iter((0..nodes.len()).map(|index| structure.links_into(index)));
        // Without memory, all rows go through a node at once.
        let remembers = structure.plan.iter().any(|link| link.timing == Timing::Delayed);
        let stride = if remembers { 1 } else { rows };
        for span in (0..rows).step_by(stride).map(|first| first..first + stride) {
            for (index, node) in nodes.iter().enumerate() {
                let mut sums = std::mem::take(&mut trace.sums[index]);
                for link in links[index] {
                    let weight = f64::from(node.gain * genome.weights[link.gene as usize]);
                    add_scaled(&mut sums[span.clone()], &trace.source(link)[span.clone()], weight);
                }
                for row in span.clone() {
                    let value = node.activation.apply_with(genome.tables(), sums[row] as f32);
                    trace.values[inputs.len() + index][row + 1] = value.into();
                }
                trace.sums[index] = sums;
            }
        }
        trace
    }

    /// What a link reads.
    fn source(&self, link: &Planned) -> &[f64] {
        let position = if link.from == BIAS { self.values.len() - 1 } else { link.from as usize };
        let values = &self.values[position];
        if link.timing == Timing::Delayed { &values[..values.len() - 1] } else { &values[1..] }
    }
}

fn slope(activation: Activation, tables: &[Table], sum: f64) -> f64 {
    let [low, high] = [sum as f32 - SLOPE_STEP, sum as f32 + SLOPE_STEP];
    if activation == Activation::Identity || low == high {
        return 1.0;
    }
    f64::from(
        (activation.apply_with(tables, high) - activation.apply_with(tables, low)) / (high - low),
    )
}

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

    fn misses(&self, genome: &Genome, trace: &Trace) -> Vec<f64> {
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
        let spreads = Vec::from_iter(trace.sums.iter().map(|sums| variance(sums).max(1.0)));
        let (mut curvature, mut movement) = (Matrix::zeros(plan.len()), Matrix::zeros(plan.len()));
        for (index, first) in plan.iter().enumerate() {
            for second in &plan[..=index] {
                let (a, b) = (first.gene as usize, second.gene as usize);
                curvature[a][b] = dot(&derivatives[a], &derivatives[b]);
                curvature[b][a] = curvature[a][b];
                if first.to == second.to {
                    let gain = f64::from(genome.nodes()[first.to as usize].gain);
                    let scale = gain * gain / (spreads[first.to as usize] * self.rows as f64);
                    movement[a][b] = scale * dot(trace.source(first), trace.source(second));
                    movement[b][a] = movement[a][b];
                }
            }
        }
        let gradient = derivatives.iter().map(|own| dot(own, &misses)).collect();
        Quadratic { gradient, curvature, movement }
    }

    /// For each link, how its weight moves each output on each row, by backpropagation.
    fn derivatives(&self, genome: &Genome, trace: &Trace) -> Vec<Vec<f64>> {
        let (structure, nodes, rows) = (&genome.structure, genome.nodes(), self.rows);
        let slopes = nodes.iter().zip(&trace.sums).map(|(node, sums)| {
            Vec::from_iter(sums.iter().map(|&sum| slope(node.activation, genome.tables(), sum)))
        });
        let slopes = Vec::from_iter(slopes);
        let mut derivatives = vec![vec![0.0; self.targets.len()]; structure.plan.len()];
        for (&output, first) in structure.output_nodes.iter().zip((0..).step_by(rows)) {
            // How each node's sum, `delay` rows before, moves this output. `None` if it cannot.
            let mut effects = vec![None; nodes.len()];
            let own = slopes[output as usize].iter().map(|slope| slope / self.unit);
            effects[output as usize] = Some(Vec::from_iter(own));
            for delay in 0..=DELAYS.min(rows - 1) {
                let mut earlier = vec![None; nodes.len()];
                for (index, node) in nodes.iter().enumerate().rev() {
                    let Some(effect) = effects[index].take() else { continue };
                    let (effect, gain) = (&effect[delay..], f64::from(node.gain));
                    for link in structure.links_into(index) {
                        let own = &mut derivatives[link.gene as usize][first..][delay..rows];
                        add_products(own, effect, trace.source(link), gain);
                        let Some(source) = structure.source_node(link) else { continue };
                        let (all, lag) = match link.timing {
                            Timing::Direct => (&mut effects, 0),
                            Timing::Delayed => (&mut earlier, 1),
                        };
                        let theirs = all[source].get_or_insert_with(|| vec![0.0; rows]);
                        let weight = gain * f64::from(genome.weights[link.gene as usize]);
                        add_products(
                            &mut theirs[delay + lag..],
                            &effect[lag..],
                            &slopes[source],
                            weight,
                        );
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

fn outputs(genome: &Genome, trace: &Trace) -> Vec<f64> {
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
