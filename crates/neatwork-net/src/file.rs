//! The network file: JSON that holds no clock time, so that one seed gives the same bytes.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use serde_json::{Map, Value};

use crate::{
    Activation, Aggregation, Error, MAX_INPUTS, MAX_NODES, Names, Network, Node, Source, Timing,
    Wiring,
};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "neatwork-network")]
    Network,
}

/// Read first, so that a newer file is refused for its version and not for a key that it added.
#[derive(Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
struct Header {
    #[serde(rename = "format")]
    _format: Format,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct NetworkFile {
    format: Format,
    version: u64,
    inputs: usize,
    outputs: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    input_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    output_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    body: Vec<f32>,
    nodes: Vec<NodeEntry>,
    #[serde(flatten)]
    extras: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct NodeEntry {
    id: usize,
    activation: Activation,
    gain: f32,
    bias: f32,
    #[serde(default, skip_serializing_if = "is_sum")]
    aggregation: Aggregation,
    links: Vec<LinkEntry>,
}

#[derive(Serialize, Deserialize)]
struct LinkEntry {
    from: usize,
    weight: f32,
    delayed: bool,
}

fn is_sum(aggregation: &Aggregation) -> bool {
    *aggregation == Aggregation::Sum
}

impl From<&Network> for NetworkFile {
    fn from(network: &Network) -> Self {
        let wiring = network.wiring();
        let nodes = (wiring.inputs()..).zip(wiring.nodes()).map(|(id, (node, links))| NodeEntry {
            id,
            activation: node.activation,
            gain: node.gain,
            bias: node.bias,
            aggregation: node.aggregation,
            links: links
                .map(|link| LinkEntry {
                    from: link.source.from,
                    weight: link.weight,
                    delayed: link.source.timing == Timing::Delayed,
                })
                .collect(),
        });
        Self {
            format: Format::Network,
            version: VERSION,
            inputs: wiring.inputs(),
            outputs: wiring.outputs().to_vec(),
            input_names: network.names.inputs.clone(),
            output_names: network.names.outputs.clone(),
            body: wiring.body().into(),
            nodes: nodes.collect(),
            extras: network.extras.clone(),
        }
    }
}

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(Error::Invalid(format!($($message)+)));
        }
    };
}

impl NetworkFile {
    fn into_network(self) -> Result<Network, Error> {
        neatwork_core::Error::unless_version(self.version, VERSION)?;
        for (key, count, limit) in [
            ("inputs", self.inputs, MAX_INPUTS),
            ("outputs", self.outputs.len(), MAX_INPUTS),
            ("nodes", self.nodes.len(), MAX_NODES),
        ] {
            require!(count <= limit, "the network has {count} {key}, and the limit is {limit}");
        }
        require!(!self.outputs.is_empty(), "\"outputs\" is empty; list at least one node's id");
        let mut network = Network::from(self.wiring()?);
        network.names = Names { inputs: self.input_names, outputs: self.output_names };
        network.extras = self.extras;
        Ok(network)
    }

    fn wiring(&self) -> Result<Wiring, Error> {
        let mut positions = BTreeMap::new();
        for (position, &NodeEntry { id, .. }) in (self.inputs..).zip(&self.nodes) {
            require!(
                id >= self.inputs,
                "node {id} has an input's id; number nodes from {}",
                self.inputs
            );
            require!(
                positions.insert(id, position).is_none(),
                "two nodes have the id {id}; renumber one"
            );
        }
        let position_of = |id: usize, user: &dyn Fn() -> String| {
            let position = if id < self.inputs { Some(id) } else { positions.get(&id).copied() };
            position.ok_or_else(|| {
                Error::Invalid(format!("{} {id}, which is neither an input nor a node", user()))
            })
        };

        let mut wiring = Wiring::default();
        let mut builder = wiring.rebuild(self.inputs, self.nodes.len());
        for (position, node) in (self.inputs..).zip(&self.nodes) {
            let &NodeEntry { id, activation, gain, bias, aggregation, .. } = node;
            let mut numbers = node.links.iter().map(|link| link.weight).chain([gain, bias]);
            require!(numbers.all(f32::is_finite), "node {id} has a number beyond ±3.4e38");
            let mut links = BTreeMap::new();
            for link in &node.links {
                let from = position_of(link.from, &|| format!("node {id} has a link from"))?;
                let timing = if link.delayed { Timing::Delayed } else { Timing::Direct };
                require!(
                    link.delayed || from < position,
                    "node {id} has a link from {}, which is not listed before it; \
                     reorder the nodes, or mark the link \"delayed\": true",
                    link.from
                );
                require!(
                    links.insert(Source { timing, from }, link.weight).is_none(),
                    "node {id} has two links from {}; keep one, with the sum of their weights",
                    link.from
                );
            }
            links.into_iter().for_each(|(source, weight)| builder.link(source, weight));
            builder.node(Node { activation, gain, bias, aggregation });
        }
        require!(
            self.body.iter().all(|gene| gene.is_finite()),
            "\"body\" has a number beyond ±3.4e38"
        );
        builder.body(&self.body);
        let outputs =
            self.outputs.iter().map(|&id| position_of(id, &|| "\"outputs\" lists".to_string()));
        builder.finish(outputs.collect::<Result<Vec<_>, _>>()?);
        Ok(wiring)
    }
}

impl Network {
    /// Reads the text of a network file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let header: Header = serde_json::from_str(text).map_err(Error::Syntax)?;
        neatwork_core::Error::unless_version(header.version, VERSION)?;
        serde_json::from_str::<NetworkFile>(text).map_err(Error::Syntax)?.into_network()
    }

    /// The text of its file. Nodes are numbered in evaluation order.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Reads a network file.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_json(&neatwork_core::files::read_text(path, crate::MAX_FILE_BYTES)?)
            .map_err(|error| Error::InFile { path: path.into(), error: error.into() })
    }

    /// Writes a network file, replacing any old one in a single step.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        Ok(neatwork_core::files::write(path.as_ref(), self.to_json().as_bytes())?)
    }
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NetworkFile::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        NetworkFile::deserialize(deserializer)?.into_network().map_err(D::Error::custom)
    }
}
