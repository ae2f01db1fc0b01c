//! The networks of fixed shape whose weights pycma searches.

use neatwork::{math::tanh, prelude::*};

use crate::problem::Problem;

const HIDDEN_NODES: usize = 8;

#[derive(Clone, Copy)]
pub enum Shape {
    /// Inputs lead straight to outputs.
    Linear,
    /// One hidden layer.
    Hidden,
}

/// Fully connected tanh layers with biases. The outputs are stretched over the problem's range, or
/// have no tanh if that is open. If the task needs memory, the first layer also reads its own last
/// values.
pub struct PlainNetwork {
    pub weights: Vec<f32>,
    /// The values of each layer after the inputs.
    layers: Vec<Vec<f32>>,
    is_recurrent: bool,
    range: [f32; 2],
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
            range: problem.output_range.unwrap_or([0.0, 1.0]).map(|end| end as f32),
            sources: Vec::new(),
            outputs: Vec::new(),
        }
    }
}

impl Controller for PlainNetwork {
    fn reset(&mut self) {
        self.layers[0].fill(0.0);
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        let Self { weights, layers, is_recurrent, range: [low, high], sources, outputs } = self;
        let (last, is_open) = (layers.len() - 1, high.is_infinite());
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
                *value = if depth == last && is_open { sum } else { tanh(sum) };
                unread = rest;
            }
            sources.clone_from(layer);
        }
        outputs.clone_from(&layers[last]);
        if !is_open {
            for output in outputs.iter_mut() {
                *output = *low + (*high - *low) * (*output + 1.0) / 2.0;
            }
        }
        outputs
    }
}
