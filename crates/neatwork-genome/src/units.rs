//! Folding the units of a network's inputs and outputs into its weights.

use std::collections::BTreeMap;

use neatwork_core::{Conversion, Term, Unit, Units, Weights};
use neatwork_net::{Activation, Aggregation, Timing};

use crate::{GenePool, Genes, Genome, NodeId, gene::Ends};

/// An output that seems constant is taken to vary by this share of its level.
const LEAST_VARIATION: f64 = 1.0 / 16.0;

/// The genes in raw units, as they gain the links that carry constants.
struct RawGenes<'a> {
    genes: Genes,
    pool: &'a mut GenePool,
    /// The index of the link that adds a constant to a node, for each timing.
    offsets: BTreeMap<(NodeId, Timing), usize>,
    /// A node that has the bias's value.
    constant: Option<NodeId>,
}

impl RawGenes<'_> {
    fn add_link(&mut self, ends: Ends, weight: f32) -> usize {
        self.genes.links.push(ends.gene(self.pool.fresh_innovation(), weight));
        self.genes.links.len() - 1
    }

    /// A delayed input is 0 at the first call, and so must its offset be. A bias cannot be delayed,
    /// so that offset is read from a constant node.
    fn offset(&mut self, to: NodeId, timing: Timing) -> usize {
        if let Some(&index) = self.offsets.get(&(to, timing)) {
            return index;
        }
        let bias = NodeId(self.genes.inputs as u64);
        let from = match (timing, self.constant) {
            (Timing::Direct, _) => bias,
            (Timing::Delayed, Some(constant)) => constant,
            (Timing::Delayed, None) => {
                let id = self.pool.fresh_node();
                self.genes.nodes.insert(0, self.pool.node(id, Activation::Identity));
                self.add_link(Ends::direct(bias, id), 1.0);
                *self.constant.insert(id)
            }
        };
        let index = self.add_link(Ends { from, to, timing }, 0.0);
        self.offsets.insert((to, timing), index);
        index
    }
}

pub(crate) fn conversion(
    genome: &Genome,
    units: &Units,
    pool: &mut GenePool,
) -> Option<Conversion<Genome>> {
    let (bias, bias_input) = (genome.bias(), f64::from(genome.structure.bias_input));
    let is_shifted = units.inputs.iter().chain(&units.outputs).any(|unit| unit.centre != 0.0);
    let can_shift = bias_input > 0.0
        && only_sums(genome)
        && genome.links().all(|link| link.enabled || link.from != bias);
    if is_shifted && !can_shift {
        return None;
    }
    let unit_of = |id: NodeId| {
        let unit = match id.0.checked_sub(bias.0 + 1) {
            None => units.inputs.get(id.0 as usize),
            Some(_) if genome.is_hidden(id) => None,
            Some(output) => units.outputs.get(output as usize),
        };
        unit.copied().unwrap_or(Unit::RAW)
    };

    let biases = genome.links().zip(0..).filter(|(link, _)| link.from == bias);
    let offsets = biases.map(|(link, index)| ((link.to, Timing::Direct), index)).collect();
    let mut raw = RawGenes { genes: genome.genes(), pool, offsets, constant: None };
    let mut terms = Vec::with_capacity(genome.weights().len());
    let whitened = whitened_links(genome, units);
    for (index, link) in genome.links().enumerate() {
        raw.genes.links[index].weight = 0.0;
        let mut shift = 0.0;
        let mut add = |to: usize, source: Unit, share: f64| {
            let factor = share * unit_of(link.to).scale / source.scale;
            terms.push(Term { from: index, to, factor });
            shift -= factor * source.centre;
        };
        match whitened.get(&(link.to, link.timing)).filter(|_| link.from < bias) {
            Some(links) => {
                let row = &units.whitening[link.from.0 as usize * links.len()..];
                for ((&to, &share), input) in links.iter().zip(row).zip(0..) {
                    if share != 0.0 {
                        add(to, unit_of(NodeId(input)), share);
                    }
                }
            }
            None => add(index, unit_of(link.from), 1.0),
        }
        if shift != 0.0 && link.enabled {
            let to = raw.offset(link.to, link.timing);
            terms.push(Term { from: index, to, factor: shift / bias_input });
        }
    }
    for (unit, id) in units.outputs.iter().zip(bias.0 + 1..).take(genome.outputs()) {
        if unit.centre != 0.0 {
            let index = raw.offset(NodeId(id), Timing::Direct);
            raw.genes.links[index].weight = (unit.centre / bias_input) as f32;
        }
    }

    let RawGenes { mut genes, pool, .. } = raw;
    let (links, raw_links) = (genome.links().len(), genes.links.len());
    for gene in 0..genome.weights().len() - links {
        genes.body[gene] = 0.0;
        terms.push(Term { from: links + gene, to: raw_links + gene, factor: 1.0 });
    }
    let has_room = raw_links <= pool.settings().max_links
        && genes.nodes.len() - genes.outputs <= pool.settings().max_hidden_nodes;
    Some(Conversion { base: genes.try_into().ok().filter(|_| has_room)?, terms })
}

/// If inputs are whitened, the links from each in turn to the nodes that sum them all.
fn whitened_links(genome: &Genome, units: &Units) -> BTreeMap<(NodeId, Timing), Vec<usize>> {
    let (inputs, mut links) = (genome.inputs(), BTreeMap::new());
    if units.whitening.len() == inputs.saturating_mul(inputs) && only_sums(genome) {
        for (index, link) in genome.links().enumerate() {
            if link.enabled && link.from < genome.bias() {
                let from_inputs = links.entry((link.to, link.timing));
                from_inputs.or_insert_with(|| vec![None; inputs])[link.from.0 as usize] =
                    Some(index);
            }
        }
    }
    links.into_iter().filter_map(|(to, links)| Some((to, Option::from_iter(links)?))).collect()
}

fn only_sums(genome: &Genome) -> bool {
    genome.nodes().iter().all(|node| node.aggregation == Aggregation::Sum)
}

/// An output's bias says where it lies, and its other weights how far it moves.
pub(crate) fn of_outputs(genome: &Genome) -> Vec<Unit> {
    let unit = |&index: &u32| {
        let (mut centre, mut squares) = (0.0, 0.0);
        for planned in genome.structure.links_into(index as usize) {
            let link = genome.link(planned.gene as usize);
            match f64::from(link.weight) {
                weight if link.from == genome.bias() => {
                    centre = weight * f64::from(genome.structure.bias_input);
                }
                weight => squares += weight * weight,
            }
        }
        Unit { centre, scale: squares.sqrt().max(LEAST_VARIATION * centre.abs()) }
    };
    let outputs = &genome.structure.output_nodes;
    let is_unbounded = |&index: &u32| {
        matches!(genome.nodes()[index as usize].activation, Activation::Identity | Activation::Relu)
    };
    if outputs.iter().all(is_unbounded) { outputs.iter().map(unit).collect() } else { Vec::new() }
}
