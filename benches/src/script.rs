//! Policies that are written out, and how tasks read a controller's outputs.

use neatwork::prelude::*;

/// The outputs for some inputs, with one number of memory that starts at 0.
pub type Script = fn(&[f32], &mut f32) -> Vec<f32>;

pub struct Scripted {
    script: Script,
    memory: f32,
    outputs: Vec<f32>,
}

impl Scripted {
    pub fn new(script: Script) -> Self {
        Self { script, memory: 0.0, outputs: Vec::new() }
    }
}

impl Controller for Scripted {
    fn reset(&mut self) {
        self.memory = 0.0;
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        self.outputs = (self.script)(inputs, &mut self.memory);
        &self.outputs
    }
}

/// An output from 0 to 1 as a command from −1 to 1.
pub fn command(output: f32) -> f32 {
    (2.0 * output - 1.0).clamp(-1.0, 1.0)
}

/// The index of the first largest output.
pub fn choice(outputs: &[f32]) -> usize {
    (1..outputs.len()).fold(0, |best, next| if outputs[next] > outputs[best] { next } else { best })
}

/// 1 at `index`, and 0 elsewhere.
pub fn one_hot<const N: usize>(index: usize) -> [f32; N] {
    std::array::from_fn(|other| f32::from(other == index))
}
