//! The network file: JSON that holds no clock time, so that one seed gives the same bytes.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};

use serde::Deserialize;

use crate::{
    Activation, Error, MAX_INPUTS, MAX_NODES, MAX_TABLES, Names, Network, Node, Source, TableId,
    Timing, Wiring,
    serial::{Format, LinkEntry, NetworkFile, NodeEntry, TABLES},
};

/// Version 2 adds tables. A network without any is written as version 1, which every release reads.
const VERSION: u64 = 2;

/// Read first, so that a newer file is refused for its version and not for a key that it added.
#[derive(Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
struct Header {
    #[serde(rename = "format")]
    _format: Format,
    version: u64,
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
            version: if wiring.tables().is_empty() { 1 } else { VERSION },
            inputs: wiring.inputs(),
            outputs: wiring.outputs().to_vec(),
            input_names: network.names.inputs.clone(),
            output_names: network.names.outputs.clone(),
            body: wiring.body().into(),
            nodes: nodes.collect(),
            tables: wiring.tables().into(),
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
    /// Refuses sizes and numbers that no network may have.
    fn check(&self) -> Result<(), Error> {
        neatwork_core::Error::unless_version(self.version, VERSION)?;
        for (key, count, limit) in [
            ("inputs", self.inputs, MAX_INPUTS),
            ("outputs", self.outputs.len(), MAX_INPUTS),
            ("nodes", self.nodes.len(), MAX_NODES),
            ("tables", self.tables.len(), MAX_TABLES),
        ] {
            require!(count <= limit, "the network has {count} {key}, and the limit is {limit}");
        }
        for node in &self.nodes {
            let mut numbers =
                node.links.iter().map(|link| link.weight).chain([node.gain, node.bias]);
            require!(numbers.all(f32::is_finite), "node {} has a number beyond ±3.4e38", node.id);
            if let Activation::Table(TableId(index)) = node.activation {
                let (id, count) = (node.id, self.tables.len());
                require!(
                    usize::from(index) < count,
                    "node {id} has table {index}, but {TABLES:?} lists {count}; they count from 0"
                );
            }
        }
        require!(
            self.body.iter().all(|gene| gene.is_finite()),
            "\"body\" has a number beyond ±3.4e38"
        );
        Ok(())
    }

    /// A file must have outputs. `Network::default()` has none, and may be part of a saved game.
    fn check_outputs(&self) -> Result<(), Error> {
        require!(!self.outputs.is_empty(), "\"outputs\" is empty; list at least one node's id");
        Ok(())
    }

    pub(crate) fn into_network(self) -> Result<Network, Error> {
        self.check()?;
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
        builder.body(&self.body);
        builder.tables(&self.tables);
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
        let file: NetworkFile = serde_json::from_str(text).map_err(Error::Syntax)?;
        file.check_outputs()?;
        file.into_network()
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

    /// Writes a network file, replacing any old one in a single step. What [`Network::load`] would
    /// refuse is not written.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        use std::io::Write;

        let (path, file) = (path.as_ref(), NetworkFile::from(self));
        file.check()
            .and_then(|()| file.check_outputs())
            .map_err(|error| Error::InFile { path: path.into(), error: error.into() })?;
        Ok(neatwork_core::files::write_bounded(path, crate::MAX_FILE_BYTES, |out| {
            serde_json::to_writer_pretty(&mut *out, &file)?;
            out.write_all(b"\n")
        })?)
    }
}
