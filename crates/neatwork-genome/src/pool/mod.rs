//! What a population shares: its shape, its settings and its innovation numbers.

use std::collections::BTreeMap;

use neatwork_core::{Checked, Error as SettingError, rand::Rng};
use neatwork_net::{Activation, Aggregation, MAX_TABLES, Table, TableId, Timing};
use serde::{Deserialize, Serialize};

use crate::{
    CompatibilitySettings, Error, Genome, GenomeSettings, Innovation, Mutation, NodeGene, NodeId,
    OutputRange, Port, Readout,
    cells::fits_with_gates,
    draw::choose,
    gene::{Ends, ID_LIMIT, Mark},
    layout::Layout,
    structure::{check_count, check_shape},
};

/// Where no generation ever ends, the record of innovations is dropped at this many new links.
const MOST_RECORDED: usize = 100_000;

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
                genome.edit(|genes| crate::output_range::impose(genes, self));
            }
        }
        ancestors.iter_mut().for_each(|genome| genome.fit_body(self));
        ancestors.iter().for_each(|genome| self.reserve_ids(genome));
        (self.ancestors, self.founders) = (ancestors, 0);
        Ok(())
    }

    /// Makes new ids exceed all of a genome's.
    pub(crate) fn reserve_ids(&mut self, genome: &Genome) {
        let (node, innovation) = ids_after(genome);
        self.next_node = self.next_node.max(node);
        self.next_innovation = self.next_innovation.max(innovation);
    }

    /// Readies it to add structure to a genome that may be from another pool, outside any generation.
    pub(crate) fn admit(&mut self, genome: &Genome) {
        self.reserve_ids(genome);
        if self.new_links.len() > self.founder_links(&self.settings) + MOST_RECORDED {
            self.forget_innovations();
        }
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

    fn check_start(&self, settings: &GenomeSettings) -> Result<(), Error> {
        if settings.hidden_activations.is_empty() {
            return Err(SettingError::setting(
                "genome.hidden_activations",
                "[]",
                "one or more names",
            )
            .into());
        }
        let named = [
            ("genome.hidden_activations", &settings.hidden_activations[..]),
            ("genome.changed_activations", &settings.changed_activations),
            ("genome.output_activation", &[settings.output_activation]),
        ];
        if let Some((key, _)) =
            named.iter().find(|(_, all)| !all.iter().all(|one| Activation::ALL.contains(one)))
        {
            return Err(SettingError::setting(
                key,
                "a table",
                "built-in activations; give your own to `Neat::activation`",
            )
            .into());
        }
        if let (Some(leaky), Some(gated)) = (settings.leaky_nodes, settings.gated_nodes)
            && leaky + gated > 1.0
        {
            let allowed = format!("at most 1 less genome.gated_nodes, which is {gated}");
            return Err(SettingError::setting("genome.leaky_nodes", leaky, allowed).into());
        }
        if settings.leak_bias().is_some()
            && !fits_with_gates(settings.start_hidden + self.outputs, self.outputs)
        {
            return Err(SettingError::setting(
                "genome.time_constant",
                "(set)",
                "unset for a network of over 300,000 nodes",
            )
            .into());
        }
        if let Readout::Scaled { .. } = settings.readout {
            let allowed = "plain or unit; set genome.output_range for another range";
            return Err(SettingError::setting("genome.readout", "scaled", allowed).into());
        }
        settings.output_range.map(OutputRange::check).transpose()?;
        fits(settings, settings.start_hidden, self.founder_links(settings))
    }

    /// Counts a new founder, and returns how many came before it.
    pub(crate) fn count_founder(&mut self) -> usize {
        let earlier = self.founders;
        self.founders = earlier.saturating_add(1);
        earlier
    }

    pub(crate) fn knows(&self, genome: &Genome) -> bool {
        let (node, innovation) = ids_after(genome);
        (genome.inputs(), genome.outputs()) == self.shape()
            && node <= self.next_node
            && innovation <= self.next_innovation
    }

    pub(crate) fn forget_innovations(&mut self) {
        self.new_links.clear();
        self.new_nodes.clear();
        self.template = None;
    }

    /// The number for a new link in a genome that already has the numbers `taken`.
    pub(crate) fn innovation(&mut self, ends: Ends, taken: &[Mark]) -> Innovation {
        match self.new_links.get(&ends) {
            Some(known) if taken.binary_search_by_key(known, |mark| mark.innovation).is_err() => {
                *known
            }
            _ => {
                let fresh = self.fresh_innovation();
                self.new_links.insert(ends, fresh);
                fresh
            }
        }
    }

    /// The id for a node that splits `link` in `genome`.
    pub(crate) fn splitter(&mut self, link: Ends, genome: &Genome) -> NodeId {
        match self.new_nodes.get(&link) {
            Some(&known)
                if genome.is_hidden(known)
                    && genome.nodes().iter().all(|node| node.id != known) =>
            {
                known
            }
            _ => {
                let fresh = self.fresh_node();
                self.new_nodes.entry(link).or_insert(fresh);
                fresh
            }
        }
    }

    pub(crate) fn fresh_innovation(&mut self) -> Innovation {
        self.next_innovation.0 += 1;
        Innovation(self.next_innovation.0 - 1)
    }

    pub(crate) fn fresh_node(&mut self) -> NodeId {
        self.next_node.0 += 1;
        NodeId(self.next_node.0 - 1)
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

    pub(crate) fn has_ids_left(&self) -> bool {
        self.next_node.0.max(self.next_innovation.0) < ID_LIMIT / 2
    }

    fn check(&self) -> Result<(), Error> {
        check_shape(self.inputs, self.outputs)?;
        self.check_start(&self.settings)?;
        let hidden = NodeId((self.inputs + 1 + self.outputs) as u64)..self.next_node;
        let sound = hidden.start.0 + self.settings.start_hidden as u64 <= hidden.end.0
            && self.has_ids_left()
            && self.new_nodes.values().all(|id| hidden.contains(id))
            && self.new_links.values().collect::<std::collections::BTreeSet<_>>().len()
                == self.new_links.len()
            && self.new_links.values().all(|innovation| *innovation < self.next_innovation)
            && self.ancestors.iter().all(|genome| self.knows(genome));
        if sound {
            Ok(())
        } else {
            Err(Error::Node(self.next_node, "cannot be the pool's next id"))
        }
    }
}

fn fits(settings: &GenomeSettings, hidden: usize, links: usize) -> Result<(), Error> {
    let caps = [
        ("genome.max_hidden_nodes", settings.max_hidden_nodes, hidden),
        ("genome.max_links", settings.max_links, links),
    ];
    match caps.into_iter().find(|(_, cap, needed)| needed > cap) {
        Some((key, cap, needed)) => Err(SettingError::setting(
            key,
            cap,
            format!("at least {needed}, to hold a starting genome"),
        )
        .into()),
        None => Ok(()),
    }
}

/// The least ids that exceed all of a genome's.
fn ids_after(genome: &Genome) -> (NodeId, Innovation) {
    let node = genome.nodes().iter().map(|node| node.id.0 + 1).max();
    let innovation = genome.links().next_back().map(|link| link.innovation.0 + 1);
    (NodeId(node.unwrap_or(0)), Innovation(innovation.unwrap_or(0)))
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

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;

    #[test]
    fn the_record_is_bounded_where_no_generation_ends() {
        let (mut pool, mut rng) = (GenePool::new(1, 1, Default::default()).unwrap(), Seed(1).rng());
        let genome = Genome::random(&mut pool, &mut rng);
        let mut record_after = |ids: std::ops::Range<u64>| {
            ids.for_each(|id| _ = pool.innovation(Ends::direct(NodeId(0), NodeId(id)), &[]));
            _ = genome.mutated(&mut pool, &mut rng);
            pool.new_links.len()
        };
        assert!(record_after(10..90_000) > 89_000 && record_after(90_000..110_000) < 10);
    }
}
