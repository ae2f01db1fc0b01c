//! Running a wiring on a memory.

use alloc::vec::Vec;

use neatwork_math::{Lanes, Mask, sigmoid};

use crate::{
    Aggregation, Error, Node, Wiring,
    wiring::{Kind, Step},
};

/// The part of a network that changes as it runs, for one agent or one in each lane.
#[derive(Clone, Debug, Default)]
pub struct Memory<L = f32> {
    /// This call's values by position, then the previous call's.
    pub(crate) values: Vec<L>,
    outputs: Vec<L>,
    /// Room for one node's terms, if any node neither sums nor multiplies.
    terms: Vec<f32>,
}

impl<L: Lanes> Memory<L> {
    /// Forgets all earlier calls.
    #[inline(always)]
    pub fn reset(&mut self) {
        for value in &mut self.values {
            *value = value.splat(0.0);
        }
    }

    /// Resets it and sizes it for another wiring, keeping its buffers. `zero` is 0 in every lane.
    #[inline(always)]
    pub fn refit(&mut self, wiring: &Wiring, zero: L) {
        self.values.clear();
        self.values.resize(wiring.positions() * if wiring.recurrent { 2 } else { 1 }, zero);
        self.outputs.resize(wiring.outputs.len(), zero);
        if wiring.kind == Kind::Aggregating {
            self.terms.resize(2 * wiring.positions(), 0.0);
        }
    }
}

/// A value as a delayed link reads it. A decaying loop is cut to 0 before it reaches subnormal
/// numbers, which are slow on many CPUs.
#[inline(always)]
pub(crate) fn remembered<L: Lanes>(value: L) -> L {
    value.within(1e-18).select(value.splat(0.0), value)
}

impl Wiring {
    /// A fresh memory. Pass `0.0` for one agent, or a kernel's `zero` for one in each lane.
    #[inline(always)]
    pub fn memory<L: Lanes>(&self, zero: L) -> Memory<L> {
        let mut memory = Memory { values: Vec::new(), outputs: Vec::new(), terms: Vec::new() };
        memory.refit(self, zero);
        memory
    }

    /// The outputs for one row of inputs, or for one row in each lane.
    ///
    /// # Panics
    /// If `inputs` has the wrong length, or `memory` was made for a network of another size.
    #[inline(always)]
    #[track_caller]
    pub fn activate<'m, L: Lanes>(&self, memory: &'m mut Memory<L>, inputs: &[L]) -> &'m [L] {
        self.take_inputs(&mut memory.values, inputs);
        self.run_nodes(memory);
        self.give_outputs(memory)
    }

    /// [`Wiring::activate`] for one row, out of line. It is compiled once, and not at each call.
    #[inline]
    #[track_caller]
    pub fn activate_one<'m>(&self, memory: &'m mut Memory, inputs: &[f32]) -> &'m [f32] {
        self.take_inputs(&mut memory.values, inputs);
        self.run_scalar_nodes(memory);
        self.give_outputs(memory)
    }

    #[inline(never)]
    pub(crate) fn run_scalar_nodes(&self, memory: &mut Memory) {
        self.run_nodes(memory);
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn take_inputs<L: Lanes>(&self, values: &mut [L], inputs: &[L]) {
        if inputs.len() != self.inputs {
            wrong_length(self.inputs, inputs.len());
        }
        if L::WIDTH == 1
            && let Some(watch) = &self.watcher.0
        {
            watch.record(inputs.iter().map(|input| input.lanes()[0]));
        }
        if self.recurrent {
            let (now, before) = values.split_at_mut(self.positions());
            for (before, now) in before.iter_mut().zip(now) {
                *before = remembered(*now);
            }
        }
        values[..inputs.len()].copy_from_slice(inputs);
    }

    #[inline(always)]
    fn run_nodes<L: Lanes>(&self, Memory { values, terms, .. }: &mut Memory<L>) {
        match self.kind {
            Kind::Logistic if const { L::WIDTH == 1 } => {
                self.sum_nodes(values, |_, sum| sigmoid(sum))
            }
            Kind::Logistic | Kind::Sigmoid => self.sum_nodes(
                values,
                #[inline(always)]
                |node, sum| sigmoid(sum * node.gain),
            ),
            Kind::Mixed => self.sum_nodes(
                values,
                #[inline(always)]
                |node, sum| node.activation.apply_with(&self.tables, sum * node.gain),
            ),
            Kind::Multiplying | Kind::Aggregating => self.aggregate_nodes(values, terms),
        }
    }

    #[inline(always)]
    pub(crate) fn give_outputs<'m, L: Lanes>(&self, memory: &'m mut Memory<L>) -> &'m [L] {
        let Memory { values, outputs, .. } = memory;
        if self.ends_in_outputs {
            return &values[self.positions() - self.outputs.len()..self.positions()];
        }
        for (output, &position) in outputs.iter_mut().zip(&self.outputs) {
            *output = values[position];
        }
        outputs
    }

    /// A small network is one chain of dependent operations, so every instruction in this loop counts.
    #[inline(always)]
    fn sum_nodes<L: Lanes>(&self, values: &mut [L], activate: impl Fn(Node, L) -> L) {
        let Some(&(mut latest)) = values.first() else { return };
        for (position, (&Step { node, is_chained, .. }, links)) in (self.inputs..).zip(self.runs())
        {
            let (listed, chained) = links.split_at(links.len() - usize::from(is_chained));
            let mut sum = latest.splat(node.bias);
            for &(index, weight) in listed {
                sum = sum + values[index as usize] * weight;
            }
            if let Some(&(_, weight)) = chained.first() {
                sum = sum + latest * weight;
            }
            latest = activate(node, sum);
            values[position] = latest;
        }
    }

    /// Runs a network in which some node does not sum.
    #[inline(never)]
    fn aggregate_nodes<L: Lanes>(&self, values: &mut [L], terms: &mut [f32]) {
        let Some(&any) = values.first() else { return };
        any.vectorize(
            #[inline(always)]
            || {
                for (position, (&Step { node, .. }, links)) in (self.inputs..).zip(self.runs()) {
                    let total = total(node, links, values, terms);
                    values[position] = node.activation.apply_with(&self.tables, total * node.gain);
                }
            },
        );
    }
}

/// A node's bias plus its terms combined.
#[inline(always)]
fn total<L: Lanes>(node: Node, links: &[(u32, f32)], values: &[L], terms: &mut [f32]) -> L {
    let (mut total, mut combined) = (values[0].splat(node.bias), values[0].splat(1.0));
    match node.aggregation {
        Aggregation::Sum => {
            for &(index, weight) in links {
                total = total + values[index as usize] * weight;
            }
            return total;
        }
        Aggregation::Product => {
            for &(index, weight) in links {
                combined = combined * (values[index as usize] * weight);
            }
        }
        other => {
            for (lane, combined) in combined.lanes_mut().iter_mut().enumerate() {
                for (term, &(index, weight)) in terms.iter_mut().zip(links) {
                    *term = values[index as usize].lanes()[lane] * weight;
                }
                *combined = other.apply(&mut terms[..links.len()]);
            }
        }
    }
    total + combined
}

#[cold]
#[track_caller]
fn wrong_length(expected: usize, actual: usize) -> ! {
    panic!("{}", Error::InputLength { expected, actual })
}
