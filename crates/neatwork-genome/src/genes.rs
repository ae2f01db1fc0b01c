//! The plain genes that a genome is made from and saved as.

use neatwork_net::Table;
use serde::{Deserialize, Serialize};

use crate::{LinkGene, NodeGene};

/// How output nodes' values become the network's outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Readout {
    /// Unchanged.
    #[default]
    Plain,
    /// A tanh output is mapped from −1…1 to 0…1. Links that leave it carry the unmapped value, so
    /// feedback brings no offset with it.
    Unit,
    /// Every output is `offset + scale × value`. An [`OutputRange`](crate::OutputRange) sets this.
    Scaled {
        /// What is added.
        offset: f32,
        /// What the value is multiplied by.
        scale: f32,
    },
}

// A genome's numbers are finite.
impl Eq for Readout {}

/// A genome as plain data, to build or inspect by hand. [`Genome::try_from`](crate::Genome::try_from) checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genes {
    /// The number of inputs. Their ids count from 0, and the bias has the next.
    pub inputs: usize,
    /// The number of outputs. Their ids follow the bias's.
    pub outputs: usize,
    /// The value of the bias node, from 0 to 1.
    pub bias_input: f32,
    /// How outputs are read.
    pub readout: Readout,
    /// The output and hidden nodes.
    pub nodes: Vec<NodeGene>,
    /// The links.
    pub links: Vec<LinkGene>,
    /// Numbers that evolve beside the network, for the task to read.
    pub body: Vec<f32>,
    /// Whether the body counts among its [`Weights`](neatwork_core::Weights).
    pub body_is_free: bool,
    /// The activations that nodes name by [`Activation::Table`](crate::Activation::Table).
    #[serde(default)]
    pub tables: Vec<Table>,
}
