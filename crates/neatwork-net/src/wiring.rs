//! A network's nodes and weights, laid out for evaluation.

use alloc::{borrow::ToOwned, collections::BTreeSet, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Activation, Aggregation, InputWatch, Table};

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
    /// What takes the place of the sum, in a gated cell and in some imported networks.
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

/// A node as it is run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub node: Node,
    /// The length of its run in [`Wiring::links`].
    pub links: u32,
    /// Whether its last link reads the node just before it, whose value is still in a register.
    pub is_chained: bool,
}

/// Which loop runs a network. Each is slower than the one before, and runs more kinds of node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Sigmoids with a gain of 1, as in a trained network.
    #[default]
    Logistic,
    /// Sigmoids, as in classic NEAT.
    Sigmoid,
    /// Any that sum.
    Mixed,
    /// Any that sum or multiply.
    Multiplying,
    Aggregating,
}

impl Kind {
    #[inline]
    pub fn of(node: Node) -> Self {
        match node.activation {
            _ if node.aggregation == Aggregation::Product => Self::Multiplying,
            _ if !node.sums() => Self::Aggregating,
            Activation::Sigmoid if node.gain == 1.0 => Self::Logistic,
            Activation::Sigmoid => Self::Sigmoid,
            _ => Self::Mixed,
        }
    }
}

/// Being watched does not change what a network computes, so it does not count in comparisons.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watcher(pub Option<InputWatch>);

impl PartialEq for Watcher {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The part of a network that does not change as it runs.
#[derive(Debug, Default, PartialEq)]
pub struct Wiring {
    pub(crate) inputs: usize,
    pub(crate) outputs: Vec<usize>,
    pub(crate) steps: Vec<Step>,
    /// An index into a memory's values, and a weight.
    pub(crate) links: Vec<(u32, f32)>,
    pub(crate) body: Vec<f32>,
    pub(crate) tables: Vec<Table>,
    pub(crate) recurrent: bool,
    /// Whether the outputs are its last nodes, in order, and so need no copying.
    pub(crate) ends_in_outputs: bool,
    pub(crate) kind: Kind,
    pub(crate) watcher: Watcher,
}

impl Clone for Wiring {
    fn clone(&self) -> Self {
        Self {
            outputs: self.outputs.clone(),
            steps: self.steps.clone(),
            links: self.links.clone(),
            body: self.body.clone(),
            tables: self.tables.clone(),
            watcher: self.watcher.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.outputs.clone_from(&source.outputs);
        self.steps.clone_from(&source.steps);
        self.links.clone_from(&source.links);
        self.body.clone_from(&source.body);
        self.set_tables(&source.tables);
        self.watcher.clone_from(&source.watcher);
        (self.inputs, self.recurrent) = (source.inputs, source.recurrent);
        (self.ends_in_outputs, self.kind) = (source.ends_in_outputs, source.kind);
    }
}

impl Wiring {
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

    /// The activations that it carries as samples.
    #[inline]
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Equal ones are left, or threads would fight over their reference counts.
    #[inline]
    pub(crate) fn set_tables(&mut self, tables: &[Table]) {
        if self.tables != tables {
            tables.clone_into(&mut self.tables);
        }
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

    /// Whether its inputs are [being recorded](crate::Network::watch). Many rows of one wiring that
    /// run in lanes are not, since spare lanes hold no real row.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.watcher.0.is_some()
    }

    /// [`Network::watch`](crate::Network::watch). It is recorded when run alone or in a [`Pack`](crate::Pack).
    pub fn watch(&mut self) -> InputWatch {
        let (inputs, weights) = (self.inputs, self.links.iter().map(|link| link.1));
        self.watcher.0.get_or_insert_with(|| InputWatch::new(inputs, weights)).clone()
    }

    /// Whether every node sums its links.
    #[inline]
    pub fn only_sums(&self) -> bool {
        self.kind <= Kind::Mixed
    }

    /// Whether every node sums or multiplies its links, as those in a [`Pack`](crate::Pack) must.
    #[inline]
    pub fn can_be_packed(&self) -> bool {
        self.kind <= Kind::Multiplying
    }

    /// If each output is one of its last nodes, and is only the [`Node::UNIT_MAP`] of a tanh node of
    /// its own, the positions of those tanh nodes.
    pub fn unit_maps(&self) -> Option<Vec<usize>> {
        let kept = self.steps.len().checked_sub(self.outputs.len())?;
        let first_map = self.inputs + kept;
        let source = |(node, links): (Node, _)| match Vec::from_iter(links)[..] {
            [Link { source: Source { timing: Timing::Direct, from }, weight }]
                if (node, weight) == Node::UNIT_MAP =>
            {
                (self.steps[..kept].get(from.checked_sub(self.inputs)?)?.node.activation
                    == Activation::Tanh)
                    .then_some(from)
            }
            _ => None,
        };
        let sources: Vec<usize> = self.nodes().skip(kept).map(source).collect::<Option<_>>()?;
        let are_unread =
            self.nodes().flat_map(|(_, links)| links).all(|link| link.source.from < first_map);
        let are_distinct = BTreeSet::from_iter(&sources).len() == sources.len();
        (are_unread && are_distinct && self.ends_in_outputs).then_some(sources)
    }

    /// The nodes in evaluation order, each with its links in the order that it sums them.
    #[inline]
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (Node, impl Iterator<Item = Link>)> {
        let positions = self.positions();
        self.runs().map(move |(step, links)| {
            let links = links.iter().map(move |&(index, weight)| {
                let source = match (index as usize).checked_sub(positions) {
                    Some(from) => Source { timing: Timing::Delayed, from },
                    None => Source { timing: Timing::Direct, from: index as usize },
                };
                Link { source, weight }
            });
            (step.node, links)
        })
    }

    /// Each step with its run of [`Wiring::links`].
    #[inline(always)]
    pub(crate) fn runs(&self) -> impl ExactSizeIterator<Item = (&Step, &[(u32, f32)])> + Clone {
        let mut rest = &self.links[..];
        self.steps.iter().map(move |step| {
            let own;
            (own, rest) = rest.split_at(step.links as usize);
            (step, own)
        })
    }

    #[inline]
    pub(crate) fn positions(&self) -> usize {
        self.inputs + self.steps.len()
    }
}
