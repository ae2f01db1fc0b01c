//! Anything that turns observations into actions.

use alloc::{vec, vec::Vec};

/// What a task sees of an evolved network, a trained one or a scripted policy.
pub trait Controller {
    /// Forgets everything, before a new episode.
    fn reset(&mut self);
    /// The outputs for one row of inputs.
    fn activate(&mut self, inputs: &[f32]) -> &[f32];

    /// Whether it takes this many inputs and gives this many outputs, as far as it knows.
    fn fits(&self, _inputs: usize, _outputs: usize) -> bool {
        true
    }

    /// Numbers that were evolved beside it, such as where its sensors point. Missing ones are 0.
    fn body(&self) -> &[f32] {
        &[]
    }
}

/// A controller without memory, from a function that fills in `outputs` values.
pub fn scripted(outputs: usize, policy: impl FnMut(&[f32], &mut [f32])) -> impl Controller {
    Scripted { policy, outputs: vec![0.0; outputs] }
}

struct Scripted<F> {
    policy: F,
    outputs: Vec<f32>,
}

impl<F: FnMut(&[f32], &mut [f32])> Controller for Scripted<F> {
    fn reset(&mut self) {}

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        (self.policy)(inputs, &mut self.outputs);
        &self.outputs
    }

    fn fits(&self, _inputs: usize, outputs: usize) -> bool {
        outputs == self.outputs.len()
    }
}
