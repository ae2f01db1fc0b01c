//! A network as named nodes and links.

use std::collections::BTreeMap;

use neatwork::{
    Error,
    genome::{Genome, NodeGene, NodeId, Timing},
    net::{Activation, Aggregation, Network},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// An input, or the bias.
    Source,
    Hidden,
    Output,
}

pub(super) struct Node {
    pub kind: Kind,
    pub name: String,
    /// What it applies; empty for a source.
    pub function: String,
    pub gain: f32,
    /// One more than the highest that feeds it directly. A source's is 0.
    pub layer: usize,
    /// Its place among [`Network::values`], which the bias lacks.
    pub position: Option<usize>,
    /// The place of the output, if that is this node's value mapped to run from 0 to 1.
    pub mapped: Option<usize>,
}

/// A link between two of a graph's nodes, by their indices.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    pub timing: Timing,
}

pub(super) struct Graph {
    /// The inputs, the bias, the hidden nodes in evaluation order, and the outputs.
    pub nodes: Vec<Node>,
    /// The weakest first.
    pub links: Vec<Link>,
}

/// The name of an input, the bias or an output.
pub(crate) fn name_of(network: &Network, id: NodeId) -> Option<String> {
    let index = id.0 as usize;
    match index.checked_sub(network.inputs()) {
        None => Some(named(&network.names.inputs, index, "input")),
        Some(0) => Some("bias".into()),
        Some(after) => {
            (after <= network.outputs()).then(|| named(&network.names.outputs, after - 1, "output"))
        }
    }
}

/// The name that it was given, or else its kind and number.
pub(crate) fn named(names: &[String], index: usize, kind: &str) -> String {
    names.get(index).cloned().unwrap_or_else(|| format!("{kind} {index}"))
}

impl Graph {
    pub fn of(network: &Network) -> Result<Self, Error> {
        let genome = Genome::from_network(network)?;
        let (inputs, outputs) = (network.inputs(), network.outputs());
        let (hidden, mut last): (Vec<&NodeGene>, Vec<_>) =
            genome.nodes().iter().partition(|gene| genome.is_hidden(gene.id));
        last.sort_by_key(|gene| gene.id);

        let layers =
            BTreeMap::from_iter(genome.nodes().iter().map(|gene| gene.id).zip(genome.layers()));
        let sources = (0..=inputs).map(|index| {
            let id = NodeId(index as u64);
            let (name, position) = (name_of(network, id), (index < inputs).then_some(index));
            let name = name.unwrap_or_default();
            (
                id,
                Node {
                    kind: Kind::Source,
                    name,
                    function: String::new(),
                    gain: 1.0,
                    layer: 0,
                    position,
                    mapped: None,
                },
            )
        });
        let node = |gene: &NodeGene, kind, name, position| {
            let (function, position) = (function_of(gene, &genome), Some(position));
            (
                gene.id,
                Node {
                    kind,
                    name,
                    function,
                    gain: gene.gain,
                    layer: layers[&gene.id],
                    position,
                    mapped: None,
                },
            )
        };
        // A hidden node's id is its position, after room for the bias and the outputs.
        let hidden = hidden.iter().zip(1..).map(|(gene, number)| {
            node(gene, Kind::Hidden, format!("h{number}"), gene.id.0 as usize - outputs - 1)
        });
        let unmapped = network.wiring().unit_maps();
        let last = last.iter().zip(network.wiring().outputs()).enumerate();
        let last = last.map(|(output, (gene, &position))| {
            // Links that leave an output carry its value from before the map.
            let own = unmapped.as_ref().map(|positions| positions[output]);
            let name = name_of(network, gene.id).unwrap_or_default();
            let (id, node) = node(gene, Kind::Output, name, own.unwrap_or(position));
            (id, Node { mapped: own.map(|_| position), ..node })
        });
        let (ids, nodes): (Vec<_>, Vec<_>) = sources.chain(hidden).chain(last).unzip();

        let indices: BTreeMap<NodeId, usize> = ids.into_iter().zip(0..).collect();
        let mut links = Vec::from_iter(genome.links().map(|gene| Link {
            from: indices[&gene.from],
            to: indices[&gene.to],
            weight: gene.weight,
            timing: gene.timing,
        }));
        links.sort_by(|a, b| a.weight.abs().total_cmp(&b.weight.abs()));
        Ok(Self { nodes, links })
    }

    /// The size of its strongest weight.
    pub fn strongest(&self) -> f32 {
        self.links.last().map_or(0.0, |link| link.weight.abs())
    }

    pub fn has_delays(&self) -> bool {
        self.links.iter().any(Link::is_delayed)
    }
}

impl Link {
    pub fn is_delayed(&self) -> bool {
        self.timing == Timing::Delayed
    }
}

/// What a node applies, by the name that its user knows.
pub(crate) fn function_of(
    &NodeGene { activation, aggregation, .. }: &NodeGene,
    genome: &Genome,
) -> String {
    let [built_in, combination] =
        [format!("{activation:?}"), format!("{aggregation:?}")].map(|name| name.to_lowercase());
    let function = activation.table(genome.tables()).map_or(&*built_in, |table| table.name());
    match (activation, aggregation) {
        (Activation::Identity, _) => combination,
        (_, Aggregation::Sum) => function.into(),
        _ => format!("{function}({combination})"),
    }
}
