//! Genes and their identities.

use std::fmt;

use neatwork_core::Seed;
use neatwork_net::{Activation, Aggregation, Node, Timing};
use serde::{Deserialize, Serialize};

/// Ids stay below this, so that counting up from a loaded one cannot overflow.
pub(crate) const ID_LIMIT: u64 = 1 << 62;

/// Names a node. Inputs come first from 0, then the bias, the outputs and the hidden nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

/// Names a link by when it first appeared in the population.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Innovation(pub u64);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Innovation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An output or hidden node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeGene {
    /// Its name.
    pub id: NodeId,
    /// The function that it applies.
    pub activation: Activation,
    /// Scales its sum.
    pub gain: f32,
    /// How it combines its links. Its bias is added afterwards.
    pub aggregation: Aggregation,
}

impl NodeGene {
    #[inline]
    pub(crate) fn node(&self, bias: f32) -> Node {
        Node { activation: self.activation, gain: self.gain, bias, aggregation: self.aggregation }
    }
}

/// The part of a node that a link feeds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Port {
    /// What its activation is applied to.
    #[default]
    Sum,
    /// Its gate, which gives it a memory. At each call its value moves only a share of the way to its
    /// activation's, and that share is the sigmoid of 4 times the gate's sum. A gate that has only
    /// a bias makes a leaky node, with a constant share. Any other makes a gated cell.
    Gate,
}

/// A link between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkGene {
    /// Its name, by which it is matched with other genomes' genes.
    pub innovation: Innovation,
    /// The node that it reads.
    pub from: NodeId,
    /// The node that it feeds.
    pub to: NodeId,
    /// The part of that node.
    #[serde(default)]
    pub port: Port,
    /// Whether it reads this call's value or the last one's.
    pub timing: Timing,
    /// What it multiplies by.
    pub weight: f32,
    /// Whether it is part of the network.
    pub enabled: bool,
}

/// What makes two links the same link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ends {
    pub from: NodeId,
    pub to: NodeId,
    pub timing: Timing,
    #[serde(default)]
    pub port: Port,
}

impl Ends {
    pub fn direct(from: NodeId, to: NodeId) -> Self {
        Self { from, to, timing: Timing::Direct, port: Port::Sum }
    }

    pub fn delayed(from: NodeId, to: NodeId) -> Self {
        Self { timing: Timing::Delayed, ..Self::direct(from, to) }
    }

    pub fn gate(from: NodeId, to: NodeId) -> Self {
        Self { port: Port::Gate, ..Self::direct(from, to) }
    }

    pub fn gene(self, innovation: Innovation, weight: f32) -> LinkGene {
        let Self { from, to, timing, port } = self;
        LinkGene { innovation, from, to, port, timing, weight, enabled: true }
    }
}

/// What links are paired by. Each pool counts its own innovations, so the number alone will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub innovation: Innovation,
    /// A hash of the link's ends, and of the shape that gives their ids a meaning.
    pub ends: u64,
}

impl LinkGene {
    pub(crate) fn mark(&self, (inputs, outputs): (usize, usize)) -> Mark {
        let kind = (inputs as u64) << 32 | (outputs as u64) << 8 | (self.port as u64) << 1;
        let ends = Seed(kind | self.timing as u64).derive(self.from.0).derive(self.to.0).0;
        Mark { innovation: self.innovation, ends }
    }

    pub(crate) fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to, timing: self.timing, port: self.port }
    }
}
