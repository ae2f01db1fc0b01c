//! What a population shares: its shape, its settings and its innovation numbers.

mod checks;
mod numbering;
mod outputs;

use std::collections::BTreeMap;

use checks::fits;
use neatwork_core::{Checked, Error as SettingError, rand::Rng};
use neatwork_net::{Activation, Aggregation, MAX_TABLES, Table, TableId, Timing};
use serde::{Deserialize, Serialize};

use crate::{
    CompatibilitySettings, Error, Genome, GenomeSettings, Innovation, Mutation, NodeGene, NodeId,
    Port,
    draw::choose,
    gene::Ends,
    layout::Layout,
    structure::{check_count, check_shape},
};

/// The context in which genomes are made and mutated.
///
/// The same structural change gets the same numbers within a generation. The record is then
/// dropped, so memory does not grow with the length of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct GenePool {
    inputs: usize,
    outputs: usize,
    settings: Checked<GenomeSettings>,
    compatibility: Checked<CompatibilitySettings>,
    next_node: NodeId,
    next_innovation: Innovation,
    #[serde(with = "pairs")]
    new_links: BTreeMap<Ends, Innovation>,
    #[serde(with = "pairs")]
    new_nodes: BTreeMap<Ends, NodeId>,
    /// Genomes to start from, in place of random ones.
    ancestors: Vec<Genome>,
    /// How many genomes have been started.
    founders: usize,
    /// Whether it was given a mutation, which cannot be saved.
    #[serde(default)]
    has_mutation: bool,
    /// What hidden nodes use in place of the settings' activations.
    #[serde(default)]
    activations: Vec<Table>,
    #[serde(skip)]
    pub(crate) mutation: Option<Mutation>,
    /// The structure that every founder shares, unless the start is random.
    #[serde(skip)]
    pub(crate) template: Option<Genome>,
}

impl GenePool {
    /// A pool for networks of this shape, with the plain distance formula.
    pub fn new(inputs: usize, outputs: usize, settings: GenomeSettings) -> Result<Self, Error> {
        check_shape(inputs, outputs)?;
        let pool = Self {
            inputs,
            outputs,
            next_node: NodeId(
                ((inputs + 1 + outputs) as u64).saturating_add(settings.start_hidden as u64),
            ),
            next_innovation: Innovation(0),
            settings: Checked::new(settings)?,
            compatibility: Checked::default(),
            new_links: BTreeMap::new(),
            new_nodes: BTreeMap::new(),
            ancestors: Vec::new(),
            founders: 0,
            has_mutation: false,
            activations: Vec::new(),
            mutation: None,
            template: None,
        };
        pool.check_start(&pool.settings)?;
        Ok(pool)
    }

    /// The numbers of inputs and outputs.
    pub fn shape(&self) -> (usize, usize) {
        (self.inputs, self.outputs)
    }

    /// The settings in force.
    #[inline]
    pub fn settings(&self) -> &GenomeSettings {
        &self.settings
    }

    /// The distance's coefficients.
    #[inline]
    pub fn compatibility(&self) -> &CompatibilitySettings {
        &self.compatibility
    }

    /// Changes the settings for later mutations. On an error nothing changes.
    pub fn configure(
        &mut self,
        settings: GenomeSettings,
        compatibility: CompatibilitySettings,
    ) -> Result<(), Error> {
        let (settings, compatibility) = (Checked::new(settings)?, Checked::new(compatibility)?);
        self.check_start(&settings)?;
        if settings.output_range != self.settings.output_range {
            let allowed = "what it was when the run began";
            return Err(SettingError::setting("genome.output_range", "(changed)", allowed).into());
        }
        if *settings != *self.settings {
            self.template = None;
        }
        let founders_end = self.inputs + 1 + self.outputs + settings.start_hidden;
        self.next_node = self.next_node.max(NodeId(founders_end as u64));
        (self.settings, self.compatibility) = (settings, compatibility);
        Ok(())
    }

    /// Starts populations from these genomes: first each one unchanged, then mutated copies. New
    /// ids exceed all of theirs.
    pub fn start_from(&mut self, mut ancestors: Vec<Genome>) -> Result<(), Error> {
        for genome in &ancestors {
            let actual = (genome.inputs(), genome.outputs());
            if actual != self.shape() {
                return Err(Error::Shape { expected: self.shape(), actual });
            }
            fits(&self.settings, genome.hidden_count(), genome.links().len())?;
            if !self.settings.recurrent
                && genome
                    .links()
                    .any(|link| link.timing == Timing::Delayed || link.port == Port::Gate)
            {
                let allowed = "true, since a starting genome has delayed links or gates";
                return Err(SettingError::setting("genome.recurrent", false, allowed).into());
            }
        }
        if self.settings.output_range.is_some() {
            for genome in &mut ancestors {
                genome.edit(|genes| self.impose_range(genes));
            }
        }
        ancestors.iter_mut().for_each(|genome| genome.fit_body(self));
        ancestors.iter().for_each(|genome| self.reserve_ids(genome));
        (self.ancestors, self.founders) = (ancestors, 0);
        Ok(())
    }

    /// Has new hidden nodes draw from these activations, in place of those that the settings name.
    pub fn set_activations(&mut self, activations: Vec<Table>) -> Result<(), Error> {
        check_count("tables", activations.len(), 0, MAX_TABLES)?;
        (self.activations, self.template) = (activations, None);
        Ok(())
    }

    /// Those that it [was given](GenePool::set_activations). They are saved with it.
    pub fn activations(&self) -> &[Table] {
        &self.activations
    }

    /// Has every child also go through `mutation`, after its weights have mutated.
    pub fn set_mutation(&mut self, mutation: Option<Mutation>) {
        (self.has_mutation, self.mutation) = (mutation.is_some(), mutation);
    }

    /// Its [mutation](GenePool::set_mutation), unless that was lost in saving.
    pub fn mutation(&self) -> Option<&Mutation> {
        self.mutation.as_ref()
    }

    /// Whether it has been given a [mutation](GenePool::set_mutation).
    pub fn has_mutation(&self) -> bool {
        self.has_mutation
    }

    /// Whether it was saved with a [mutation](GenePool::set_mutation) that has not been set again.
    pub fn lacks_its_mutation(&self) -> bool {
        self.has_mutation && self.mutation.is_none()
    }

    /// The most link genes that a genome of this shape starts with.
    pub fn links_at_start(
        inputs: usize,
        outputs: usize,
        settings: &GenomeSettings,
    ) -> Result<usize, Error> {
        check_shape(inputs, outputs)?;
        Ok(Layout { inputs, outputs, hidden: settings.start_hidden }.most_links(settings))
    }

    /// The genomes given to [`GenePool::start_from`].
    pub fn ancestors(&self) -> &[Genome] {
        &self.ancestors
    }

    /// The most link genes in a member of the first generation.
    pub fn starting_links(&self) -> usize {
        let inherited = self.ancestors.iter().map(|genome| genome.links().len()).max();
        inherited.unwrap_or_else(|| self.founder_links(&self.settings))
    }

    fn founder_links(&self, settings: &GenomeSettings) -> usize {
        Layout { inputs: self.inputs, outputs: self.outputs, hidden: settings.start_hidden }
            .most_links(settings)
    }

    /// Counts a new founder, and returns how many came before it.
    pub(crate) fn count_founder(&mut self) -> usize {
        let earlier = self.founders;
        self.founders = earlier.saturating_add(1);
        earlier
    }

    /// A new hidden node of a genome with these tables, which its own may join.
    pub(crate) fn hidden_node(
        &self,
        id: NodeId,
        tables: &mut Vec<Table>,
        rng: &mut impl Rng,
    ) -> NodeGene {
        let own = (!self.activations.is_empty()).then(|| choose(&self.activations, rng));
        let own = own.and_then(|table| TableId::joining(tables, table)).map(Activation::Table);
        self.node(id, own.unwrap_or_else(|| *choose(&self.settings.hidden_activations, rng)))
    }

    pub(crate) fn node(&self, id: NodeId, activation: Activation) -> NodeGene {
        let gain = match activation {
            Activation::Sigmoid => self.settings.sigmoid_gain as f32,
            other => self.settings.gains.of(other),
        };
        NodeGene { id, activation, gain, aggregation: Aggregation::Sum }
    }
}

neatwork_core::serde_checked!(GenePool);

/// A map as a list of pairs, since JSON keys must be strings.
mod pairs {
    use super::{BTreeMap, Deserialize, Ends, Serialize};

    pub fn serialize<V: Serialize, S: serde::Serializer>(
        map: &BTreeMap<Ends, V>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, V, D>(from: D) -> Result<BTreeMap<Ends, V>, D::Error>
    where
        V: Deserialize<'de>,
        D: serde::Deserializer<'de>,
    {
        Ok(Vec::<(Ends, V)>::deserialize(from)?.into_iter().collect())
    }
}
