//! Folding the units of a network's inputs and outputs into its weights.

use std::collections::BTreeMap;

use neatwork_core::{Conversion, Term, Unit, Units, Weights};
use neatwork_net::{Activation, Aggregation, Timing};

use crate::{GenePool, Genes, Genome, LinkGene, NodeId, Port, gene::Ends, structure::Planned};

/// An output that seems constant is taken to vary by this share of its level.
const LEAST_VARIATION: f64 = 1.0 / 16.0;

/// The links into one sum of a node that have one timing.
type Inlet = (NodeId, Port, Timing);

fn inlet(link: &LinkGene) -> Inlet {
    (link.to, link.port, link.timing)
}

/// The genes in raw units, as they gain the links that carry constants.
struct RawGenes<'a> {
    genes: Genes,
    pool: &'a mut GenePool,
    /// The index of the link that adds a constant to each.
    offsets: BTreeMap<Inlet, usize>,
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
    fn offset(&mut self, inlet @ (to, port, timing): Inlet) -> usize {
        if let Some(&index) = self.offsets.get(&inlet) {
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
        let index = self.add_link(Ends { from, to, timing, port }, 0.0);
        self.offsets.insert(inlet, index);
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
        && sums_its_inputs(genome)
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
    let offsets = biases.map(|(link, index)| (inlet(&link), index)).collect();
    let mut raw = RawGenes { genes: genome.genes(), pool, offsets, constant: None };
    let mut terms = Vec::with_capacity(genome.weights().len());
    let whitened = whitened_links(genome, units);
    for (index, link) in genome.links().enumerate() {
        raw.genes.links[index].weight = 0.0;
        let mut shift = 0.0;
        let target = if link.port == Port::Sum { unit_of(link.to) } else { Unit::RAW };
        let mut add = |to: usize, source: Unit, share: f64| {
            let factor = share * target.scale / source.scale;
            terms.push(Term { from: index, to, factor });
            shift -= factor * source.centre;
        };
        match whitened.get(&inlet(&link)).filter(|_| link.from < bias) {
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
            let to = raw.offset(inlet(&link));
            // A gate's bias is its weight alone.
            let is_gates = link.port != Port::Sum && link.timing == Timing::Direct;
            terms.push(Term {
                from: index,
                to,
                factor: shift / if is_gates { 1.0 } else { bias_input },
            });
        }
    }
    for (unit, id) in units.outputs.iter().zip(bias.0 + 1..).take(genome.outputs()) {
        if unit.centre != 0.0 {
            let index = raw.offset((NodeId(id), Port::Sum, Timing::Direct));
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
fn whitened_links(genome: &Genome, units: &Units) -> BTreeMap<Inlet, Vec<usize>> {
    let (inputs, mut links) = (genome.inputs(), BTreeMap::new());
    if units.whitening.len() == inputs.saturating_mul(inputs) && sums_its_inputs(genome) {
        for (index, link) in genome.links().enumerate() {
            if link.enabled && link.from < genome.bias() {
                let from_inputs = links.entry(inlet(&link));
                from_inputs.or_insert_with(|| vec![None; inputs])[link.from.0 as usize] =
                    Some(index);
            }
        }
    }
    links.into_iter().filter_map(|(to, links)| Some((to, Option::from_iter(links)?))).collect()
}

/// Whether all that has a unit is summed. The product in a saved gate reads and is only hidden nodes.
fn sums_its_inputs(genome: &Genome) -> bool {
    let structure = &genome.structure;
    let is_inner = |link: &Planned| {
        let Ends { from, to, .. } = structure.ends(link);
        genome.is_hidden(to) && (genome.is_hidden(from) || from == genome.bias())
    };
    let sums = |link: &Planned| genome.nodes()[link.to as usize].aggregation == Aggregation::Sum;
    structure.plan.iter().all(|link| sums(link) || is_inner(link))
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
        // A gate starts from 0, which a unit with a centre would move.
        matches!(genome.nodes()[index as usize].activation, Activation::Identity | Activation::Relu)
            && genome.structure.links_into(index as usize).iter().all(|link| link.port == Port::Sum)
    };
    if outputs.iter().all(is_unbounded) { outputs.iter().map(unit).collect() } else { Vec::new() }
}
