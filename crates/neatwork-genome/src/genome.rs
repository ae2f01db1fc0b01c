//! The genome, and the plain genes that it is made from and saved as.

use std::sync::Arc;

use neatwork_core::{Rng, Size, WeightId, Weights};
use serde::{Deserialize, Serialize};

use crate::{Error, GenePool, LinkGene, NodeGene, NodeId, structure::Structure};

/// How output nodes' values become the network's outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Readout {
    /// Unchanged.
    #[default]
    Plain,
    /// A tanh output is mapped from −1…1 to 0…1. Links that leave it carry the unmapped value, so
    /// feedback brings no offset with it.
    Unit,
}

/// A genome as plain data, to build or inspect by hand. [`Genome::try_from`] checks it.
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
    /// Whether the body counts among its [`Weights`].
    pub body_is_free: bool,
}

/// A valid NEAT genome.
///
/// Most children have their parent's nodes and links, so those are shared, with their evaluation
/// plan; a genome owns only a weight and a switch for each link.
#[derive(Debug, PartialEq)]
pub struct Genome {
    /// One for each link, and then the body.
    pub(crate) weights: Vec<f32>,
    pub(crate) enabled: Vec<bool>,
    pub(crate) structure: Arc<Structure>,
}

impl Genome {
    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.structure.inputs
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.structure.outputs
    }

    /// The id of the bias node, whose value is constant.
    pub fn bias(&self) -> NodeId {
        NodeId(self.inputs() as u64)
    }

    /// Whether `id` is neither an input, the bias nor an output.
    pub fn is_hidden(&self, id: NodeId) -> bool {
        id.0 > (self.inputs() + self.outputs()) as u64
    }

    /// The output and hidden nodes, in evaluation order.
    pub fn nodes(&self) -> &[NodeGene] {
        &self.structure.nodes
    }

    /// The links, by rising innovation number.
    pub fn links(&self) -> impl ExactSizeIterator<Item = LinkGene> + DoubleEndedIterator {
        (0..self.enabled.len()).map(|index| self.link(index))
    }

    /// Its body genes.
    pub fn body(&self) -> &[f32] {
        &self.weights[self.enabled.len()..]
    }

    /// A copy of its genes.
    pub fn genes(&self) -> Genes {
        // Room for the node and the two links that a mutation may add.
        let mut nodes = Vec::with_capacity(self.nodes().len() + 1);
        let mut links = Vec::with_capacity(self.enabled.len() + 2);
        nodes.extend(self.nodes());
        links.extend(self.links());
        Genes {
            inputs: self.inputs(),
            outputs: self.outputs(),
            bias_input: self.structure.bias_input,
            readout: self.structure.readout,
            nodes,
            links,
            body: self.body().into(),
            body_is_free: self.structure.body_is_free,
        }
    }

    pub(crate) fn link(&self, index: usize) -> LinkGene {
        let gene =
            self.structure.ends[index].gene(self.structure.innovations[index], self.weights[index]);
        LinkGene { enabled: self.enabled[index], ..gene }
    }

    pub(crate) fn hidden_count(&self) -> usize {
        self.nodes().len() - self.outputs()
    }

    /// Edits the genes in a way that is known to keep them valid.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Genes)) {
        let mut genes = self.genes();
        change(&mut genes);
        *self = genes.try_into().expect("a mutation keeps a genome valid");
    }
}

impl TryFrom<Genes> for Genome {
    type Error = Error;

    fn try_from(mut genes: Genes) -> Result<Self, Error> {
        genes.links.sort_by_key(|link| link.innovation);
        Ok(Self {
            weights: genes
                .links
                .iter()
                .map(|link| link.weight)
                .chain(genes.body.iter().copied())
                .collect(),
            enabled: genes.links.iter().map(|link| link.enabled).collect(),
            structure: Arc::new(Structure::new(genes)?),
        })
    }
}

impl Clone for Genome {
    fn clone(&self) -> Self {
        Self {
            weights: self.weights.clone(),
            enabled: self.enabled.clone(),
            structure: self.structure.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.weights.clone_from(&source.weights);
        self.enabled.clone_from(&source.enabled);
        if !Arc::ptr_eq(&self.structure, &source.structure) {
            self.structure = source.structure.clone();
        }
    }
}

impl neatwork_core::Genome for Genome {
    type Context = GenePool;

    fn random(pool: &mut GenePool, rng: &mut Rng) -> Self {
        crate::start::founder(pool, rng)
    }

    fn mutate(&mut self, pool: &GenePool, rng: &mut Rng) {
        self.mutate_in_place(pool, rng);
    }

    fn cross(&mut self, other: &Self, pool: &GenePool, rng: &mut Rng) {
        self.inherit(other, pool.settings(), rng);
    }

    fn innovate(&mut self, pool: &mut GenePool, rng: &mut Rng) {
        if rng.chance(pool.settings().add_node) {
            self.add_node(pool, rng);
        }
        if rng.chance(pool.settings().add_link) {
            self.add_link(pool, rng);
        }
    }

    fn end_generation(pool: &mut GenePool) {
        pool.forget_innovations();
    }

    fn belongs(&self, pool: &GenePool) -> bool {
        pool.knows(self)
    }

    fn size(&self) -> Size {
        let connections = self.enabled.iter().map(|&enabled| u32::from(enabled)).sum::<u32>();
        Size { hidden_nodes: self.hidden_count(), connections: connections as usize }
    }
}

impl Weights for Genome {
    fn weights(&self) -> &[f32] {
        &self.weights
            [..if self.structure.body_is_free { self.weights.len() } else { self.enabled.len() }]
    }

    fn set_weights(&mut self, weights: &[f32]) {
        assert!(weights.iter().all(|weight| weight.is_finite()), "weights must be finite");
        let count = self.weights().len();
        self.weights[..count].copy_from_slice(weights);
    }

    /// A link's is its innovation number, and body genes count down from the top.
    fn weight_id(&self, index: usize) -> WeightId {
        let body_gene = || u64::MAX - (index - self.enabled.len()) as u64;
        WeightId(
            self.structure.innovations.get(index).map_or_else(body_gene, |innovation| innovation.0),
        )
    }
}
