//! A network's nodes and weights, laid out for evaluation.

use alloc::{vec, vec::Vec};

use neatwork_math::{Lanes, Mask};
use serde::{Deserialize, Serialize};

use crate::Activation;

/// Which of its source's values a link carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// The one from this call.
    Direct,
    /// The one from the previous call, which is 0 after a reset.
    Delayed,
}

/// Where a link reads from. Nodes sum their links in the order of this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// This call's value or the last one's.
    pub timing: Timing,
    /// The position: inputs come first, then nodes in evaluation order.
    pub from: usize,
}

/// A weighted link into a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Where it reads from.
    pub source: Source,
    /// What it multiplies by.
    pub weight: f32,
}

/// A node, which computes `activation(gain × (bias + Σ weight × value))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The function applied last.
    pub activation: Activation,
    /// Scales the whole sum.
    pub gain: f32,
    /// Added to the links' sum.
    pub bias: f32,
}

/// The part of a network that does not change as it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wiring {
    inputs: usize,
    outputs: Vec<usize>,
    /// Each node, with the end of its run in `links`.
    nodes: Vec<(Node, usize)>,
    /// An index into [`Memory::values`], and a weight.
    links: Vec<(u32, f32)>,
    recurrent: bool,
}

/// The part of a network that changes as it runs, for one agent or one in each lane.
#[derive(Clone, Debug, Default)]
pub struct Memory<L = f32> {
    /// This call's values by position, then the previous call's.
    pub(crate) values: Vec<L>,
    outputs: Vec<L>,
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
    }
}

/// A value as a delayed link reads it. A decaying loop is cut to 0 before it reaches subnormal
/// numbers, which are slow on many CPUs.
#[inline(always)]
pub(crate) fn remembered<L: Lanes>(value: L) -> L {
    value.within(1e-18).select(value.splat(0.0), value)
}

impl Wiring {
    /// Empties it and starts a network of `inputs` inputs and `nodes` nodes, keeping its buffers.
    #[inline]
    pub fn rebuild(&mut self, inputs: usize, nodes: usize) -> Builder<'_> {
        self.inputs = inputs;
        self.outputs.clear();
        self.nodes.clear();
        self.links.clear();
        self.recurrent = false;
        Builder { wiring: self, positions: inputs + nodes, least_index: 0 }
    }

    /// The number of inputs.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The position of each output.
    #[inline]
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    /// The number of links, biases aside.
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Whether any link is delayed.
    #[inline]
    pub fn is_recurrent(&self) -> bool {
        self.recurrent
    }

    /// The nodes in evaluation order, each with its links in the order that it sums them.
    #[inline]
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (Node, impl Iterator<Item = Link>)> {
        let positions = self.positions();
        let mut start = 0;
        self.nodes.iter().map(move |&(node, end)| {
            let links = self.links[core::mem::replace(&mut start, end)..end].iter();
            let links = links.map(move |&(index, weight)| {
                let source = match (index as usize).checked_sub(positions) {
                    Some(from) => Source { timing: Timing::Delayed, from },
                    None => Source { timing: Timing::Direct, from: index as usize },
                };
                Link { source, weight }
            });
            (node, links)
        })
    }

    /// A fresh memory. Pass `0.0` for one agent, or a kernel's `zero` for one in each lane.
    #[inline(always)]
    pub fn memory<L: Lanes>(&self, zero: L) -> Memory<L> {
        let mut memory = Memory { values: Vec::new(), outputs: vec![] };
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
        if inputs.len() != self.inputs {
            panic!("{}", crate::Error::InputLength { expected: self.inputs, actual: inputs.len() });
        }
        let values = &mut memory.values[..];
        if self.recurrent {
            let (now, before) = values.split_at_mut(self.positions());
            for (before, now) in before.iter_mut().zip(now) {
                *before = remembered(*now);
            }
        }
        values[..inputs.len()].copy_from_slice(inputs);
        let mut start = 0;
        for (position, &(node, end)) in (self.inputs..).zip(&self.nodes) {
            let mut sum = values[position].splat(node.bias);
            for &(index, weight) in &self.links[start..end] {
                sum = sum + values[index as usize] * weight;
            }
            values[position] = node.activation.apply(sum * node.gain);
            start = end;
        }
        for (output, &position) in memory.outputs.iter_mut().zip(&self.outputs) {
            *output = values[position];
        }
        &memory.outputs
    }

    #[inline]
    fn positions(&self) -> usize {
        self.inputs + self.nodes.len()
    }
}

/// Fills a [`Wiring`] a node at a time, in evaluation order: first its links, then the node.
///
/// This is the fast way in, for compilers of genomes, and it panics when misused. Files go through
/// [`Network::from_json`](crate::Network::from_json), which returns errors.
#[derive(Debug)]
pub struct Builder<'a> {
    wiring: &'a mut Wiring,
    positions: usize,
    least_index: usize,
}

impl Builder<'_> {
    /// Adds a link into the next node.
    ///
    /// # Panics
    /// Unless the weight is finite, a node's sources rise strictly, and a direct one comes before
    /// the node.
    #[inline]
    pub fn link(&mut self, Source { timing, from }: Source, weight: f32) {
        let (index, end) = match timing {
            Timing::Direct => (from, self.wiring.positions()),
            Timing::Delayed => (self.positions + from, self.positions),
        };
        assert!(from < end && index >= self.least_index, "a link's source is out of order");
        assert!(weight.is_finite(), "a link's weight is not finite");
        self.least_index = index + 1;
        self.wiring.recurrent |= timing == Timing::Delayed;
        self.wiring.links.push((index as u32, weight));
    }

    /// Adds a node, which takes the links added since the last one.
    #[inline]
    pub fn node(&mut self, node: Node) {
        self.least_index = 0;
        // Adding 0 turns −0 into 0. Then no sum is ever −0, and a pack may add zeros to it freely.
        self.wiring.nodes.push((Node { bias: node.bias + 0.0, ..node }, self.wiring.links.len()));
    }

    /// Names the outputs by position.
    ///
    /// # Panics
    /// If an output does not exist, or the nodes are not as many as announced.
    #[inline]
    pub fn finish(self, outputs: impl IntoIterator<Item = usize>) {
        self.wiring.outputs.extend(outputs);
        assert_eq!(self.wiring.positions(), self.positions, "the node count is not as announced");
        assert!(self.wiring.outputs.iter().all(|&at| at < self.positions), "an output is missing");
    }
}
