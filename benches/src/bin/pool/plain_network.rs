//! The networks of fixed shape whose weights pycma searches.

use neatwork::{math::tanh, prelude::*};
use neatwork_benches::Problem;

const HIDDEN_NODES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Inputs lead straight to outputs.
    Linear,
    /// One hidden layer.
    Hidden,
}

/// Outputs are a tanh that is stretched over the problem's range, or plain sums if that is open.
#[derive(Clone, Copy)]
pub struct Readout(Option<[f32; 2]>);

impl Readout {
    pub fn of(problem: &Problem) -> Self {
        let range = problem.output_range.unwrap_or([0.0, 1.0]).map(|end| end as f32);
        Self(range[1].is_finite().then_some(range))
    }

    pub fn squash(self, sum: f32) -> f32 {
        if self.0.is_some() { tanh(sum) } else { sum }
    }

    pub fn stretch(self, value: f32) -> f32 {
        self.0.map_or(value, |[low, high]| low + (high - low) * (value + 1.0) / 2.0)
    }
}

/// Fully connected tanh layers with biases. If the task needs memory, the first layer also reads its
/// own last values.
pub struct PlainNetwork {
    pub weights: Vec<f32>,
    /// The values of each layer after the inputs.
    layers: Vec<Vec<f32>>,
    is_recurrent: bool,
    readout: Readout,
    /// What the layer being computed reads, kept to spare allocations.
    sources: Vec<f32>,
    outputs: Vec<f32>,
}

impl PlainNetwork {
    /// A network whose weights are all 0.
    pub fn new(problem: &Problem, shape: Shape) -> Self {
        let Spec { inputs, outputs, needs_memory, .. } = problem.spec;
        let widths = match shape {
            Shape::Linear => vec![outputs],
            Shape::Hidden => vec![HIDDEN_NODES, outputs],
        };
        let first_sources = inputs + if needs_memory { widths[0] } else { 0 };
        let later_weights: usize = widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum();
        Self {
            weights: vec![0.0; (first_sources + 1) * widths[0] + later_weights],
            layers: widths.iter().map(|&width| vec![0.0; width]).collect(),
            is_recurrent: needs_memory,
            readout: Readout::of(problem),
            sources: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Its weights, less the biases.
    pub fn connections(&self) -> usize {
        self.weights.len() - self.layers.iter().map(Vec::len).sum::<usize>()
    }
}

impl Controller for PlainNetwork {
    fn reset(&mut self) {
        self.layers[0].fill(0.0);
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        let Self { weights, layers, is_recurrent, readout, sources, outputs } = self;
        let last = layers.len() - 1;
        inputs.clone_into(sources);
        if *is_recurrent {
            sources.extend(&layers[0]);
        }
        let mut unread = &weights[..];
        for (depth, layer) in layers.iter_mut().enumerate() {
            sources.push(1.0);
            for value in layer.iter_mut() {
                let (row, rest) = unread.split_at(sources.len());
                let sum: f32 = row.iter().zip(&*sources).map(|(weight, x)| weight * x).sum();
                *value = if depth == last { readout.squash(sum) } else { tanh(sum) };
                unread = rest;
            }
            sources.clone_from(layer);
        }
        outputs.clone_from(&layers[last]);
        outputs.iter_mut().for_each(|output| *output = readout.stretch(*output));
        outputs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_network_has_a_bias_a_memory_and_a_range() {
        let mut problem = neatwork_benches::suite().remove(0);
        (problem.spec, problem.output_range) =
            (Spec::new(1, 1, 1).with_memory(), Some([10.0, 30.0]));
        let mut network = PlainNetwork::new(&problem, Shape::Linear);
        network.weights.copy_from_slice(&[1.0, 2.0, -0.5]);
        // 20 + 10 tanh(0.5), and then 20 + 10 tanh(2 tanh(0.5) − 0.5).
        assert!((network.activate(&[1.0])[0] - 24.621).abs() < 0.01);
        assert!((network.activate(&[0.0])[0] - 24.005).abs() < 0.01);
    }
}
