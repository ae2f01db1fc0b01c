//! Genes and their identities.

use std::fmt;

use neatwork_net::{Activation, Aggregation, Timing};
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
}

impl Ends {
    pub fn direct(from: NodeId, to: NodeId) -> Self {
        Self { from, to, timing: Timing::Direct }
    }

    pub fn gene(self, innovation: Innovation, weight: f32) -> LinkGene {
        let Self { from, to, timing } = self;
        LinkGene { innovation, from, to, timing, weight, enabled: true }
    }
}

impl LinkGene {
    pub(crate) fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to, timing: self.timing }
    }
}
