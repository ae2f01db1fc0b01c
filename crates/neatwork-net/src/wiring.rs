//! A network's nodes and weights, laid out for evaluation.

use alloc::{collections::BTreeSet, vec::Vec};

use neatwork_math::{Lanes, Mask};
use serde::{Deserialize, Serialize};

use crate::{Activation, Aggregation};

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
    /// What takes the place of the sum, in some imported networks.
    pub aggregation: Aggregation,
}

impl Node {
    /// A node that maps −1…1 to 0…1, and the weight of its one link.
    pub const UNIT_MAP: (Self, f32) = (Self::new(Activation::Identity, 1.0, 0.5), 0.5);

    /// A node that sums.
    #[inline]
    pub const fn new(activation: Activation, gain: f32, bias: f32) -> Self {
        Self { activation, gain, bias, aggregation: Aggregation::Sum }
    }

    /// Whether it sums its links.
    #[inline]
    pub fn sums(&self) -> bool {
        self.aggregation == Aggregation::Sum
    }
}

/// The part of a network that does not change as it runs.
#[derive(Debug, Default, PartialEq)]
pub struct Wiring {
    inputs: usize,
    outputs: Vec<usize>,
    /// Each node, with the end of its run in `links`.
    nodes: Vec<(Node, usize)>,
    /// An index into [`Memory::values`], and a weight.
    links: Vec<(u32, f32)>,
    body: Vec<f32>,
    recurrent: bool,
    /// The most links into a node that does not sum, if there is one.
    widest_rare: Option<usize>,
}

impl Clone for Wiring {
    fn clone(&self) -> Self {
        Self {
            outputs: self.outputs.clone(),
            nodes: self.nodes.clone(),
            links: self.links.clone(),
            body: self.body.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.outputs.clone_from(&source.outputs);
        self.nodes.clone_from(&source.nodes);
        self.links.clone_from(&source.links);
        self.body.clone_from(&source.body);
        (self.inputs, self.recurrent, self.widest_rare) =
            (source.inputs, source.recurrent, source.widest_rare);
    }
}

/// The part of a network that changes as it runs, for one agent or one in each lane.
#[derive(Clone, Debug, Default)]
pub struct Memory<L = f32> {
    /// This call's values by position, then the previous call's.
    pub(crate) values: Vec<L>,
    outputs: Vec<L>,
    /// Room for the terms of a node that does not sum.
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
        self.terms.resize(wiring.widest_rare.unwrap_or(0), 0.0);
    }
}

/// A value as a delayed link reads it. A decaying loop is cut to 0 before it reaches subnormal
/// numbers, which are slow on many CPUs.
#[inline(always)]
pub(crate) fn remembered<L: Lanes>(value: L) -> L {
    value.within(1e-18).select(value.splat(0.0), value)
}

/// `bias` plus a node's terms combined, a lane at a time.
#[cold]
fn aggregate<L: Lanes>(
    node: Node,
    links: &[(u32, f32)],
    values: &[L],
    terms: &mut [f32],
    mut bias: L,
) -> L {
    let terms = &mut terms[..links.len()];
    for (lane, total) in bias.lanes_mut().iter_mut().enumerate() {
        terms.iter_mut().zip(links).for_each(|(term, &(index, weight))| {
            *term = values[index as usize].lanes()[lane] * weight
        });
        *total += node.aggregation.apply(terms);
    }
    bias
}

impl Wiring {
    /// Empties it and starts a network of `inputs` inputs and `nodes` nodes, keeping its buffers.
    #[inline]
    pub fn rebuild(&mut self, inputs: usize, nodes: usize) -> Builder<'_> {
        self.inputs = inputs;
        self.outputs.clear();
        self.nodes.clear();
        self.links.clear();
        self.body.clear();
        (self.recurrent, self.widest_rare) = (false, None);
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

    /// Numbers that were evolved beside it, such as where its sensors point.
    #[inline]
    pub fn body(&self) -> &[f32] {
        &self.body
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

    /// Whether every node sums its links, as those in a [`Pack`](crate::Pack) must.
    #[inline]
    pub fn only_sums(&self) -> bool {
        self.widest_rare.is_none()
    }

    /// If each output is one of its last nodes, and is only the [`Node::UNIT_MAP`] of a tanh node of
    /// its own, the positions of those tanh nodes.
    pub fn unit_maps(&self) -> Option<Vec<usize>> {
        let kept = self.nodes.len().checked_sub(self.outputs.len())?;
        let first_map = self.inputs + kept;
        let source = |(node, links): (Node, _)| match Vec::from_iter(links)[..] {
            [Link { source: Source { timing: Timing::Direct, from }, weight }]
                if (node, weight) == Node::UNIT_MAP =>
            {
                (self.nodes[..kept].get(from.checked_sub(self.inputs)?)?.0.activation
                    == Activation::Tanh)
                    .then_some(from)
            }
            _ => None,
        };
        let sources: Vec<usize> = self.nodes().skip(kept).map(source).collect::<Option<_>>()?;
        let are_unread =
            self.nodes().flat_map(|(_, links)| links).all(|link| link.source.from < first_map);
        let are_distinct = BTreeSet::from_iter(&sources).len() == sources.len();
        (are_unread && are_distinct && self.outputs.iter().copied().eq(first_map..self.positions()))
            .then_some(sources)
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
            if node.sums() {
                for &(index, weight) in &self.links[start..end] {
                    sum = sum + values[index as usize] * weight;
                }
            } else {
                sum = aggregate(node, &self.links[start..end], values, &mut memory.terms, sum);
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
        if !node.sums() {
            let links =
                self.wiring.links.len() - self.wiring.nodes.last().map_or(0, |(_, end)| *end);
            self.wiring.widest_rare = self.wiring.widest_rare.max(Some(links));
        }
        // Adding 0 turns −0 into 0. Then no sum is ever −0, and a pack may add zeros to it freely.
        self.wiring.nodes.push((Node { bias: node.bias + 0.0, ..node }, self.wiring.links.len()));
    }

    /// Adds to its [body](Wiring::body).
    #[inline]
    pub fn body(&mut self, numbers: &[f32]) {
        self.wiring.body.extend(numbers);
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
