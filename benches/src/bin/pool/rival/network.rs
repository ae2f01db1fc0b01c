//! The rival's network: outputs that read the inputs and one layer of tanh nodes.

use neatwork::{math::tanh, prelude::*};
use neatwork_benches::Problem;

use super::whitening::{Moments, dot};
use crate::plain_network::Readout;

pub const HIDDEN: usize = 6;

/// The weights are a row for each hidden node and then each output, of its weights on the sources
/// and its bias. Each output's weights on the hidden nodes follow.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The inputs, and if the task needs memory the hidden nodes' last values.
    pub sources: usize,
    pub outputs: usize,
    readout: Readout,
}

impl Layout {
    pub fn of(problem: &Problem) -> Self {
        let Spec { inputs, outputs, needs_memory, .. } = problem.spec;
        let sources = inputs + if needs_memory { HIDDEN } else { 0 };
        Self { sources, outputs, readout: Readout::of(problem) }
    }

    pub fn row(self) -> usize {
        self.sources + 1
    }

    pub fn first_layer(self) -> usize {
        (HIDDEN + self.outputs) * self.row()
    }

    pub fn size(self) -> usize {
        self.first_layer() + self.outputs * HIDDEN
    }
}

pub struct Policy<'a> {
    layout: Layout,
    weights: &'a [f64],
    /// Where it records its sources, if it is watched.
    moments: Option<&'a mut Moments>,
    sources: Vec<f64>,
    hidden: [f64; HIDDEN],
    outputs: Vec<f32>,
}

impl<'a> Policy<'a> {
    pub fn new(layout: Layout, weights: &'a [f64], moments: Option<&'a mut Moments>) -> Self {
        let (sources, outputs) = (vec![0.0; layout.sources], vec![0.0; layout.outputs]);
        Self { layout, weights, moments, sources, hidden: [0.0; HIDDEN], outputs }
    }
}

impl Controller for Policy<'_> {
    fn reset(&mut self) {
        self.hidden.fill(0.0);
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        let Self { layout, weights, moments, sources, hidden, outputs } = self;
        let values = inputs.iter().map(|&input| f64::from(input)).chain(*hidden);
        sources.iter_mut().zip(values).for_each(|(source, value)| *source = value);
        if let Some(moments) = moments {
            moments.add(sources);
        }
        let (rows, tops) = weights.split_at(layout.first_layer());
        let mut sums = rows.chunks(layout.row()).map(|row| dot(row, sources) + row[layout.sources]);
        for (node, sum) in hidden.iter_mut().zip(&mut sums) {
            *node = tanh(sum as f32).into();
        }
        for ((output, sum), top) in outputs.iter_mut().zip(sums).zip(tops.chunks(HIDDEN)) {
            let sum = (sum + dot(top, hidden)) as f32;
            *output = layout.readout.stretch(layout.readout.squash(sum));
        }
        outputs
    }
}
