//! Asking one controller about many rows at once, such as a flock's birds or a game's moves.
//! Each row is answered from a cleared memory, so no row can affect another.

use neatwork_core::Controller;
use neatwork_math::{Kernel, Lanes, Simd};
use neatwork_net::Wiring;

/// Any controller, a row at a time.
pub(crate) struct EachRow<'a> {
    pub controller: &'a mut dyn Controller,
    pub rows: usize,
    pub outputs: Vec<f32>,
}

impl Controller for EachRow<'_> {
    fn reset(&mut self) {
        self.controller.reset();
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        if self.rows == 1 {
            return self.controller.activate(inputs);
        }
        self.outputs.clear();
        for row in inputs.chunks(inputs.len() / self.rows) {
            self.controller.reset();
            self.outputs.extend(self.controller.activate(row));
        }
        &self.outputs
    }

    fn body(&self) -> &[f32] {
        self.controller.body()
    }
}

/// A network, with a row in each lane.
pub(crate) struct RowsInLanes<'a> {
    pub wiring: &'a Wiring,
    pub simd: Simd,
    pub outputs: Vec<f32>,
}

impl Controller for RowsInLanes<'_> {
    fn reset(&mut self) {}

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        self.outputs.clear();
        self.simd.run(Answer(self.wiring, inputs, &mut self.outputs));
        &self.outputs
    }

    fn body(&self) -> &[f32] {
        self.wiring.body()
    }
}

struct Answer<'a>(&'a Wiring, &'a [f32], &'a mut Vec<f32>);

impl Kernel for Answer<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(wiring, rows, answers) = self;
        let (mut memory, mut inputs) = (wiring.memory(zero), vec![zero; wiring.inputs()]);
        for block in rows.chunks(wiring.inputs() * L::WIDTH) {
            for (lane, row) in block.chunks(wiring.inputs()).enumerate() {
                inputs
                    .iter_mut()
                    .zip(row)
                    .for_each(|(input, &value)| input.lanes_mut()[lane] = value);
            }
            memory.reset();
            let outputs = wiring.activate(&mut memory, &inputs);
            for lane in 0..block.len() / wiring.inputs() {
                answers.extend(outputs.iter().map(|output| output.lanes()[lane]));
            }
        }
    }
}
