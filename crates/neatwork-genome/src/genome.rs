//! The genome.

use std::sync::Arc;

use neatwork_core::{Draws, Pruned, Remainder, Rng, Size, WeightId, Weights, rand};
use neatwork_net::Table;

use crate::{
    Error, GenePool, Genes, LinkGene, NodeGene, NodeId,
    structure::{Planned, Structure},
    switches::Switches,
};

/// A valid NEAT genome.
///
/// Most children have their parent's nodes and links, so those are shared, with their evaluation
/// plan; a genome owns only a weight and a switch for each link.
#[derive(Debug, PartialEq)]
pub struct Genome {
    // First, so that most unequal genomes are told apart without following a pointer.
    pub(crate) switches: Switches,
    /// One for each link, and then the body.
    pub(crate) weights: Vec<f32>,
    pub(crate) structure: Arc<Structure>,
}

impl Genome {
    /// A member of a first generation.
    pub fn random(pool: &mut GenePool, rng: &mut impl rand::Rng) -> Self {
        crate::start::founder(pool, rng)
    }

    /// A copy that has been through every kind of mutation, each at its rate, new structure included.
    /// The same new structure gets the same numbers, for about the pool's last 100,000 new links.
    #[must_use]
    pub fn mutated(&self, pool: &mut GenePool, rng: &mut impl rand::Rng) -> Self {
        use neatwork_core::Genome as _;

        let (mut child, rng) = (self.clone(), &mut rng.seed().rng());
        pool.admit(self);
        child.mutate(pool, rng);
        child.innovate_now(pool, rng);
        child
    }

    /// Its child with a less fit parent. The child has its nodes and links, and each weight that both
    /// have comes from either, or is their mean. [`Genome::align`] shows which those are.
    #[must_use]
    pub fn crossed(&self, other: &Self, pool: &GenePool, rng: &mut impl rand::Rng) -> Self {
        let mut child = self.clone();
        child.inherit(other, pool.settings(), &mut rng.seed().rng());
        child
    }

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
        (0..self.switches.len()).map(|index| self.link(index))
    }

    /// Its body genes.
    pub fn body(&self) -> &[f32] {
        &self.weights[self.switches.len()..]
    }

    /// The activations of its user's that it carries.
    pub fn tables(&self) -> &[Table] {
        &self.structure.tables
    }

    /// A copy of its genes.
    pub fn genes(&self) -> Genes {
        Genes {
            inputs: self.inputs(),
            outputs: self.outputs(),
            bias_input: self.structure.bias_input,
            readout: self.structure.readout,
            nodes: self.nodes().into(),
            links: self.links().collect(),
            body: self.body().into(),
            body_is_free: self.structure.body_is_free,
            tables: self.tables().into(),
        }
    }

    pub(crate) fn link(&self, index: usize) -> LinkGene {
        let gene = self
            .structure
            .ends(self.structure.planned(index))
            .gene(self.structure.marks[index].innovation, self.weights[index]);
        LinkGene { enabled: self.switches.is_enabled(index), ..gene }
    }

    #[inline]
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
            switches: Switches::new(genes.links.iter().map(|link| link.enabled)),
            structure: Arc::new(Structure::new(genes)?),
        })
    }
}

impl Clone for Genome {
    fn clone(&self) -> Self {
        Self {
            weights: self.weights.clone(),
            switches: self.switches.clone(),
            structure: self.structure.clone(),
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.weights.capacity() < source.weights.len() {
            // Doubling would waste a third of a large population's memory.
            self.weights = Vec::with_capacity(source.weights.len() + 4);
        }
        self.weights.clone_from(&source.weights);
        self.switches.clone_from(&source.switches);
        if !Arc::ptr_eq(&self.structure, &source.structure) {
            self.structure = source.structure.clone();
        }
    }
}

/// Mutation in the parts that a search runs on many threads. In a loop of your own, use [`Genome::mutated`].
impl neatwork_core::Genome for Genome {
    type Context = GenePool;

    fn random(pool: &mut GenePool, rng: &mut Rng) -> Self {
        Self::random(pool, rng)
    }

    #[inline(always)]
    fn mutate(&mut self, pool: &GenePool, rng: &mut Rng) {
        self.mutate_in_place(pool, rng);
    }

    #[inline]
    fn cross(&mut self, other: &Self, pool: &GenePool, rng: &mut Rng) {
        self.inherit(other, pool.settings(), rng);
    }

    #[inline]
    fn innovate(&mut self, pool: &mut GenePool, rng: &mut Rng) -> Option<Remainder<Self>> {
        if let Some(mutation) = pool.mutation.clone() {
            mutation.apply(self, pool, rng);
        }
        let mut extension =
            rng.chance(pool.settings().add_node).then(|| self.draw_split(pool, rng)).flatten();
        if rng.chance(pool.settings().add_link) {
            // The link may end at the new node.
            if let Some(split) = extension {
                self.extend(split);
            }
            extension = self.draw_link(pool, rng);
        }
        extension.map(|extension| Remainder::new(|genome: &mut Self| genome.extend(extension)))
    }

    fn end_generation(pool: &mut GenePool) {
        pool.forget_innovations();
    }

    #[inline]
    fn prefetch(&self) {
        let Self { weights, structure, .. } = self;
        let firsts = (
            structure.marks.first().map(|mark| mark.ends),
            structure.plan.first().map(|link| link.to),
        );
        std::hint::black_box((weights.first().copied(), weights.last().copied(), firsts));
    }

    fn deserialize_all<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Self>, D::Error> {
        deserializer.deserialize_seq(crate::serial::Relatives)
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        (self.inputs(), self.outputs()) == (other.inputs(), other.outputs())
    }

    fn belongs(&self, pool: &GenePool) -> bool {
        pool.knows(self)
    }

    #[inline]
    fn size(&self) -> Size {
        Size { hidden_nodes: self.hidden_count(), connections: self.switches.count_enabled() }
    }

    fn pruned_size(&self) -> Size {
        let structure = &self.structure;
        let is_enabled = |link: &Planned| self.switches.is_enabled(link.gene as usize);
        let is_live = structure.upstream(&structure.output_nodes, is_enabled);
        let links =
            structure.plan.iter().filter(|link| is_enabled(link) && is_live[link.to as usize]);
        let nodes = is_live.iter().filter(|&&is_live| is_live).count();
        Size { hidden_nodes: nodes - self.outputs(), connections: links.count() }
    }

    fn prunings(&self, rows: &[Vec<f32>]) -> Vec<Pruned<Self>> {
        crate::pruning::prunings(self, rows)
    }
}

impl Weights for Genome {
    fn weights(&self) -> &[f32] {
        &self.weights
            [..if self.structure.body_is_free { self.weights.len() } else { self.switches.len() }]
    }

    fn set_weights(&mut self, weights: &[f32]) {
        // Without an early exit, the check runs in vectors.
        let are_finite = weights.iter().fold(true, |all, weight| all & weight.is_finite());
        assert!(are_finite, "weights must be finite");
        let count = self.weights().len();
        self.weights[..count].copy_from_slice(weights);
    }

    /// A link's is its innovation number, and body genes count down from the top.
    fn weight_id(&self, index: usize) -> WeightId {
        let body_gene = || u64::MAX - (index - self.switches.len()) as u64;
        WeightId(self.structure.marks.get(index).map_or_else(body_gene, |mark| mark.innovation.0))
    }
}
