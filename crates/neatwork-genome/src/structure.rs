//! A genome's nodes and links without their weights: checked, ordered and planned once.

use neatwork_net::{Activation, MAX_INPUTS, MAX_NODES, MAX_TABLES, Table, TableId, Timing};

use crate::{
    Error, Genes, MAX_LINKS, NodeGene, NodeId, Port, Readout,
    fingerprint::Fingerprint,
    gene::{Ends, ID_LIMIT, Mark},
};

/// The nodes that a gate adds to a network, at most.
pub(crate) const MORE_FOR_A_GATE: usize = 4;

#[derive(Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Structure {
    /// Keeps the rest out of the reference count's cache line, so that counting slows no reader.
    /// Alignment would do so too, but aligned memory is slow to allocate.
    pub padding: [u64; 6],
    pub inputs: usize,
    pub outputs: usize,
    pub bias_input: f32,
    pub readout: Readout,
    pub body_is_free: bool,
    /// Whether any link feeds a gate.
    pub has_gates: bool,
    /// In evaluation order, which fixes the order of every sum and so the network's bits.
    pub nodes: Vec<NodeGene>,
    /// Rising, and parallel to `places`.
    pub marks: Vec<Mark>,
    /// Where each link is in `plan`.
    pub places: Vec<u32>,
    pub fingerprint: Fingerprint,
    /// Every link, by the node that it feeds and then in summing order.
    pub plan: Vec<Planned>,
    /// The index in `nodes` of each output.
    pub output_nodes: Vec<u32>,
    /// Some node uses each.
    pub tables: Vec<Table>,
}

// Its numbers are finite. `Eq` lets `Arc` compare pointers first.
impl Eq for Structure {}

/// A link, with its ends as a network numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Planned {
    /// An index into the nodes.
    pub to: u32,
    pub port: Port,
    pub timing: Timing,
    /// A position in the network, or [`BIAS`].
    pub from: u32,
    /// An index into the links.
    pub gene: u32,
}

impl Planned {
    pub fn is_direct(&self) -> bool {
        self.timing == Timing::Direct
    }
}

pub(crate) const BIAS: u32 = u32::MAX;

/// The [`Planned::from`] of a link that reads `source`. `index_of` finds an output or hidden node.
pub(crate) fn source_position(
    source: NodeId,
    inputs: usize,
    index_of: impl FnOnce(NodeId) -> Option<u32>,
) -> Option<u32> {
    match source.0.cmp(&(inputs as u64)) {
        std::cmp::Ordering::Less => Some(source.0 as u32),
        std::cmp::Ordering::Equal => Some(BIAS),
        std::cmp::Ordering::Greater => Some(inputs as u32 + index_of(source)?),
    }
}

pub(crate) fn check_shape(inputs: usize, outputs: usize) -> Result<(), Error> {
    check_count("inputs", inputs, 0, MAX_INPUTS)?;
    check_count("outputs", outputs, 1, MAX_INPUTS)
}

pub(crate) fn check_count(
    what: &'static str,
    count: usize,
    least: usize,
    most: usize,
) -> Result<(), Error> {
    if (least..=most).contains(&count) {
        Ok(())
    } else {
        Err(Error::Count { what, count, least, most })
    }
}

impl Structure {
    /// `genes.links` must be sorted by innovation.
    pub fn new(mut genes: Genes) -> Result<Self, Error> {
        check_shape(genes.inputs, genes.outputs)?;
        // Each output may need one more node to be read out.
        check_count("nodes", genes.nodes.len(), genes.outputs, MAX_NODES - genes.outputs)?;
        check_count("tables", genes.tables.len(), 0, MAX_TABLES)?;
        check_count("links", genes.links.len(), 0, MAX_LINKS)?;
        if !genes.body.iter().all(|gene| gene.is_finite()) {
            return Err(Error::Body);
        }
        if let Readout::Scaled { offset, scale } = genes.readout
            && !(offset.is_finite() && scale.is_finite())
        {
            return Err(Error::Node(NodeId(genes.inputs as u64 + 1), "needs a finite readout"));
        }
        let tables = keep_used_tables(&mut genes)?;
        let (by_id, shape) = (index_nodes(&genes)?, (genes.inputs, genes.outputs));
        let mut structure = Self {
            padding: [0; 6],
            plan: plan_links(&genes, &by_id)?,
            output_nodes: by_id[..genes.outputs].iter().map(|&(_, index)| index).collect(),
            marks: genes.links.iter().map(|link| link.mark(shape)).collect(),
            has_gates: genes.links.iter().any(|link| link.port != Port::Sum),
            tables,
            places: Vec::new(),
            fingerprint: Fingerprint::of(genes.links.iter().map(|link| link.innovation)),
            inputs: genes.inputs,
            outputs: genes.outputs,
            bias_input: genes.bias_input,
            readout: genes.readout,
            body_is_free: genes.body_is_free,
            nodes: genes.nodes,
        };
        if structure.has_gates {
            let gates = structure.plan.chunk_by(|a, b| (a.to, a.port) == (b.to, b.port));
            let more = MORE_FOR_A_GATE * gates.filter(|links| links[0].port == Port::Gate).count();
            check_count("nodes", structure.nodes.len() + more, 0, MAX_NODES - structure.outputs)?;
        }
        structure.settle()?;
        Ok(structure)
    }

    /// Completes a structure whose plan has changed.
    pub fn settle(&mut self) -> Result<(), Error> {
        self.order_nodes()?;
        self.places = vec![0; self.plan.len()];
        (0..).zip(&self.plan).for_each(|(place, link)| self.places[link.gene as usize] = place);
        Ok(())
    }

    /// The link at `index`.
    pub fn planned(&self, index: usize) -> &Planned {
        &self.plan[self.places[index] as usize]
    }

    pub fn ends(&self, link: &Planned) -> Ends {
        let from = match self.source_node(link) {
            Some(node) => self.nodes[node].id,
            None => NodeId(u64::from(link.from).min(self.inputs as u64)),
        };
        Ends { from, to: self.nodes[link.to as usize].id, timing: link.timing, port: link.port }
    }

    /// The index of the node that a link reads, unless it reads an input or the bias.
    pub fn source_node(&self, link: &Planned) -> Option<usize> {
        (link.from as usize).checked_sub(self.inputs).filter(|_| link.from != BIAS)
    }

    /// The links into the node at `index`.
    pub fn links_into(&self, index: usize) -> &[Planned] {
        let start = self.plan.partition_point(|link| (link.to as usize) < index);
        let rest = &self.plan[start..];
        &rest[..rest.partition_point(|link| link.to as usize == index)]
    }

    /// Moves nodes after their direct sources. An order that already works is kept.
    fn order_nodes(&mut self) -> Result<(), Error> {
        let is_in_order = |link: &Planned| {
            !link.is_direct() || self.source_node(link).is_none_or(|from| from < link.to as usize)
        };
        if self.plan.iter().all(is_in_order) {
            return Ok(());
        }
        let (order, mut places) = (self.evaluation_order()?, vec![0; self.nodes.len()]);
        (0..).zip(&order).for_each(|(place, &node)| places[node] = place);
        let inputs = self.inputs as u32;
        for link in &mut self.plan {
            link.to = places[link.to as usize];
            if link.from != BIAS && link.from >= inputs {
                link.from = inputs + places[(link.from - inputs) as usize];
            }
        }
        self.plan.sort_unstable();
        self.output_nodes.iter_mut().for_each(|index| *index = places[*index as usize]);
        self.nodes = order.into_iter().map(|node| self.nodes[node]).collect();
        Ok(())
    }
}

/// Takes the tables that some node uses, in their order, and gives the nodes their new places.
fn keep_used_tables(genes: &mut Genes) -> Result<Vec<Table>, Error> {
    let mut used = Vec::new();
    for node in &genes.nodes {
        if let Activation::Table(id) = node.activation {
            let fault = Error::Node(node.id, "has a table that `tables` does not list");
            used.push((id, node.activation.table(&genes.tables).ok_or(fault)?));
        }
    }
    used.sort_unstable_by_key(|&(id, _)| id);
    used.dedup_by_key(|&mut (id, _)| id);
    for node in &mut genes.nodes {
        if let Activation::Table(id) = &mut node.activation {
            *id = TableId(used.partition_point(|(other, _)| other < id) as u8);
        }
    }
    Ok(used.into_iter().map(|(_, table)| table.clone()).collect())
}

/// Checks the nodes, and lists each one's id and index by rising id, so outputs first.
fn index_nodes(genes: &Genes) -> Result<Vec<(NodeId, u32)>, Error> {
    let first_output = genes.inputs as u64 + 1;
    if !(0.0..=1.0).contains(&genes.bias_input) {
        return Err(Error::Node(
            NodeId(genes.inputs as u64),
            "is the bias, and needs a value from 0 to 1",
        ));
    }
    for node in &genes.nodes {
        if !(first_output..ID_LIMIT).contains(&node.id.0) {
            return Err(Error::Node(node.id, "needs an id above the bias's and below 2^62"));
        }
        if !node.gain.is_finite() {
            return Err(Error::Node(node.id, "needs a finite gain"));
        }
    }
    let mut by_id: Vec<_> = genes.nodes.iter().map(|node| node.id).zip(0..).collect();
    by_id.sort_unstable();
    if let Some(pair) = by_id.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(Error::Node(pair[0].0, "is listed twice"));
    }
    match (first_output..).zip(&by_id[..genes.outputs]).find(|(id, node)| node.0.0 != *id) {
        Some((id, _)) => Err(Error::Node(NodeId(id), "is an output, but has no gene")),
        None => Ok(by_id),
    }
}

/// Checks the links, and sorts them into summing order.
fn plan_links(genes: &Genes, by_id: &[(NodeId, u32)]) -> Result<Vec<Planned>, Error> {
    let index_of = |id| by_id.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| by_id[at].1);
    let mut plan = Vec::with_capacity(genes.links.len());
    let mut previous = None;
    for (link, gene) in genes.links.iter().zip(0..) {
        let fault = |fault| Error::Link(link.innovation, fault);
        if previous.replace(link.innovation) == Some(link.innovation)
            || link.innovation.0 >= ID_LIMIT
        {
            return Err(fault("needs an innovation number of its own, below 2^62"));
        }
        if !link.weight.is_finite() {
            return Err(fault("needs a finite weight"));
        }
        let from = source_position(link.from, genes.inputs, index_of)
            .ok_or_else(|| fault("reads a node that has no gene"))?;
        if from == BIAS && link.timing == Timing::Delayed {
            return Err(fault("reads the bias, so it cannot be delayed"));
        }
        let to = index_of(link.to).ok_or_else(|| fault("must feed an output or hidden node"))?;
        plan.push(Planned { to, port: link.port, timing: link.timing, from, gene });
    }
    plan.sort_unstable();
    match plan.windows(2).find(|pair| Planned { gene: pair[1].gene, ..pair[0] } == pair[1]) {
        Some(pair) => {
            Err(Error::Link(genes.links[pair[1].gene as usize].innovation, "repeats another link"))
        }
        None => Ok(plan),
    }
}
