//! One network on many rows, with a row in each lane.

use alloc::{vec, vec::Vec};

use neatwork_math::{Kernel, Lanes, Simd};

use crate::{Wiring, wiring::Step};

/// The vectors of rows that are in flight at once, so that none waits for its own last result.
const BLOCKS: usize = 4;

impl Wiring {
    /// Answers each of many rows from a cleared memory, and writes the answers over `outputs`. Both
    /// lie end to end.
    ///
    /// # Panics
    /// If `rows` is not a whole number of rows.
    #[inline]
    #[track_caller]
    pub fn activate_apart(&self, rows: &[f32], outputs: &mut Vec<f32>, simd: Simd) {
        let (numbers, width) = (rows.len(), self.inputs);
        assert!(numbers.is_multiple_of(width), "{numbers} numbers are not rows of {width} inputs");
        outputs.clear();
        if self.only_sums() && numbers > width && !self.outputs.is_empty() {
            if let Some(watch) = &self.watcher.0 {
                rows.chunks(width).for_each(|row| watch.record(row.iter().copied()));
            }
            outputs.resize(numbers / width * self.outputs.len(), 0.0);
            simd.run(Rows { wiring: self, rows, outputs });
        } else {
            self.activate_each(rows, outputs);
        }
    }

    fn activate_each(&self, rows: &[f32], outputs: &mut Vec<f32>) {
        let mut memory = self.memory(0.0);
        for row in rows.chunks(self.inputs.max(1)) {
            memory.reset();
            outputs.extend(self.activate_one(&mut memory, row));
        }
    }
}

struct Rows<'a> {
    wiring: &'a Wiring,
    rows: &'a [f32],
    outputs: &'a mut [f32],
}

impl Kernel for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self { wiring, rows, outputs } = self;
        let (width, answers) = (wiring.inputs, wiring.outputs.len());
        let mut values = vec![[zero; BLOCKS]; wiring.positions()];
        let at_once = BLOCKS * L::WIDTH;
        for (rows, outputs) in
            rows.chunks(at_once * width).zip(outputs.chunks_mut(at_once * answers))
        {
            let blocks = rows.len().div_ceil(L::WIDTH * width);
            for (block, rows) in rows.chunks(L::WIDTH * width).enumerate() {
                for (input, column) in values[..width].iter_mut().enumerate() {
                    gather(column[block].lanes_mut(), &rows[input..], width);
                }
            }
            run_nodes(wiring, &mut values, blocks, zero);
            for (block, outputs) in outputs.chunks_mut(L::WIDTH * answers).enumerate() {
                for (output, &position) in wiring.outputs.iter().enumerate() {
                    scatter(values[position][block].lanes(), &mut outputs[output..], answers);
                }
            }
        }
    }
}

/// Reads every `stride`th number, for as many as there are.
#[inline(always)]
fn gather(lanes: &mut [f32], numbers: &[f32], stride: usize) {
    for (lane, value) in lanes.iter_mut().enumerate() {
        let Some(&number) = numbers.get(lane * stride) else { break };
        *value = number;
    }
}

/// Writes every `stride`th number, for as many as there are.
#[inline(always)]
fn scatter(lanes: &[f32], numbers: &mut [f32], stride: usize) {
    for (lane, &value) in lanes.iter().enumerate() {
        let Some(number) = numbers.get_mut(lane * stride) else { break };
        *number = value;
    }
}

/// Computes every node for the first `blocks` vectors.
#[inline(always)]
fn run_nodes<L: Lanes>(wiring: &Wiring, values: &mut [[L; BLOCKS]], blocks: usize, zero: L) {
    for (position, (&Step { node, .. }, links)) in (wiring.inputs..).zip(wiring.runs()) {
        let mut sums = [zero.splat(node.bias); BLOCKS];
        for &(index, weight) in links {
            // Delayed links come last, and read 0 from a cleared memory.
            let Some(sources) = values.get(index as usize) else { break };
            add_terms(&mut sums, sources, weight);
        }
        values[position] = sums;
        for value in values[position].iter_mut().take(blocks) {
            *value = node.activation.apply_with(&wiring.tables, *value * node.gain);
        }
    }
}

#[inline(always)]
fn add_terms<L: Lanes>(sums: &mut [L; BLOCKS], sources: &[L; BLOCKS], weight: f32) {
    for block in 0..BLOCKS {
        sums[block] = sums[block] + sources[block] * weight;
    }
}
