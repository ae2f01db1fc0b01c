//! neat-python's JSON networks, in which a node is `activation(bias + response × aggregation)`.

use std::collections::BTreeMap;

use neatwork::net::{
    Activation, Aggregation, MAX_INPUTS, MAX_NODES, Network, Node, Source, Timing, Wiring,
};
use serde::Deserialize;

use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Key(i64);

/// Read first, so that other kinds are refused by name and not for their keys.
#[derive(Deserialize)]
struct Header {
    format_version: String,
    network_type: String,
}

#[derive(Deserialize)]
struct File {
    topology: Topology,
    nodes: Vec<NodeEntry>,
    connections: Vec<Connection>,
}

#[derive(Deserialize)]
struct Topology {
    input_keys: Vec<Key>,
    output_keys: Vec<Key>,
}

#[derive(Deserialize)]
struct NodeEntry {
    id: Key,
    activation: Function,
    aggregation: Function,
    bias: f64,
    response: f64,
}

#[derive(Deserialize)]
struct Connection {
    from: Key,
    to: Key,
    weight: f64,
    enabled: bool,
}

#[derive(Deserialize)]
pub struct Function {
    name: String,
    #[serde(default)]
    custom: bool,
}

impl Function {
    /// A built-in activation, and the gain that neat-python builds into it.
    pub fn activation(name: &str) -> Option<(Activation, f32)> {
        Some(match name {
            "sigmoid" => (Activation::Sigmoid, 5.0),
            "tanh" => (Activation::Tanh, 2.5),
            "sin" => (Activation::HeldSin, 5.0),
            "gauss" => (Activation::Gauss, 5f32.sqrt()),
            "softplus" => (Activation::Softplus, 5.0),
            same => (serde_json::from_value(same.into()).ok()?, 1.0),
        })
    }

    fn built_in<T>(&self, Key(node): Key, find: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        find(&self.name).filter(|_| !self.custom).ok_or_else(|| {
            Error::Network(format!(
                "node {node} uses the custom function {:?}, which the file only names; use neat-python's built-in ones",
                format!("{:.60}", self.name)
            ))
        })
    }
}

/// A node, and its weights by source.
struct Unit(Node, BTreeMap<Key, f32>);

impl NodeEntry {
    /// Moves the response into the weights.
    fn unit(&self, links: BTreeMap<Key, f64>) -> Result<Unit, Error> {
        use Aggregation::{Max, Min, Product, Sum};
        let (activation, gain) = self.activation.built_in(self.id, Function::activation)?;
        let written =
            self.aggregation.built_in(self.id, |name| serde_json::from_value(name.into()).ok())?;
        let (aggregation, bias) = match written {
            Product if links.is_empty() => (Sum, self.bias + self.response),
            Max if self.response < 0.0 => (Min, self.bias),
            Min if self.response < 0.0 => (Max, self.bias),
            same => (same, self.bias),
        };
        let scaled = links.into_iter().enumerate().map(|(index, (from, weight))| {
            (
                from,
                (weight * if written == Product && index > 0 { 1.0 } else { self.response }) as f32,
            )
        });
        let unit =
            Unit(Node { activation, gain, bias: bias as f32, aggregation }, scaled.collect());
        if !unit.1.values().chain([&unit.0.bias]).all(|number| number.is_finite()) {
            return refuse(format!(
                "node {} has a weight or bias beyond single precision; keep them within 1e38",
                self.id.0
            ));
        }
        Ok(unit)
    }
}

fn refuse<T>(message: String) -> Result<T, Error> {
    Err(Error::Network(message))
}

/// Converts what neat-python's `neat.export.export_network_json` writes.
pub fn network(text: &str) -> Result<Network, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let broken = |error| {
        Error::Network(format!("not a network from neat-python's export_network_json: {error}"))
    };
    let header: Header = serde_json::from_str(text).map_err(broken)?;
    if header.format_version.split('.').next() != Some("1") {
        return refuse(format!(
            "format_version is {:.20}, and only 1.x is known; try a later neatwork",
            header.format_version
        ));
    }
    let between_nodes = match &*header.network_type {
        "feedforward" => Timing::Direct,
        "recurrent" => Timing::Delayed,
        other => {
            return refuse(format!(
                "network_type {other:.60} cannot be run from its file; export a feedforward or recurrent one"
            ));
        }
    };
    let file: File = serde_json::from_str(text).map_err(broken)?;
    let Topology { input_keys, output_keys } = &file.topology;
    let mut positions: BTreeMap<Key, usize> = input_keys.iter().copied().zip(0..).collect();
    if positions.len() < input_keys.len()
        || [input_keys, output_keys].iter().any(|keys| !(1..=MAX_INPUTS).contains(&keys.len()))
    {
        return refuse(format!(
            "topology must have from 1 to {MAX_INPUTS} distinct input_keys, and as many output_keys at most"
        ));
    }
    let units = units(&file, &positions)?;
    let order = if between_nodes == Timing::Direct {
        sorted(&units)?
    } else {
        units.keys().copied().collect()
    };
    positions.extend(order.iter().copied().zip(input_keys.len()..));

    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(input_keys.len(), order.len());
    for Unit(node, links) in order.iter().map(|key| &units[key]) {
        let by_source = links.iter().map(|(key, &weight)| {
            let timing = if units.contains_key(key) { between_nodes } else { Timing::Direct };
            (Source { timing, from: positions[key] }, weight)
        });
        BTreeMap::from_iter(by_source)
            .into_iter()
            .for_each(|(source, weight)| builder.link(source, weight));
        builder.node(*node);
    }
    builder.finish(output_keys.iter().map(|key| positions[key]));
    Ok(wiring.into())
}

fn units(file: &File, inputs: &BTreeMap<Key, usize>) -> Result<BTreeMap<Key, Unit>, Error> {
    let mut incoming = BTreeMap::<Key, BTreeMap<Key, f64>>::new();
    for link in file.connections.iter().filter(|link| link.enabled) {
        if incoming.entry(link.to).or_default().insert(link.from, link.weight).is_some() {
            return refuse(format!(
                "the connection from {} to {} is listed twice; keep one",
                link.from.0, link.to.0
            ));
        }
    }
    let mut units = BTreeMap::new();
    for node in file.nodes.iter().filter(|node| !inputs.contains_key(&node.id)) {
        if units
            .insert(node.id, node.unit(incoming.remove(&node.id).unwrap_or_default())?)
            .is_some()
        {
            return refuse(format!("node {} is listed twice; keep one", node.id.0));
        }
    }
    if let Some(Key(missing)) = incoming.keys().next() {
        return refuse(format!(
            "a connection leads to {missing}, which is not a listed node; export the network again"
        ));
    }
    // neat-python leaves out a node that nothing leads to, and its value is 0.
    let sources = Vec::from_iter(units.values().flat_map(|unit| unit.1.keys().copied()));
    for &key in
        sources.iter().chain(&file.topology.output_keys).filter(|key| !inputs.contains_key(key))
    {
        units
            .entry(key)
            .or_insert_with(|| Unit(Node::new(Activation::Identity, 1.0, 0.0), BTreeMap::new()));
    }
    if units.len() > MAX_NODES {
        return refuse(format!("it has {} nodes, and the limit is {MAX_NODES}", units.len()));
    }
    Ok(units)
}

/// The nodes, each after its sources.
fn sorted(units: &BTreeMap<Key, Unit>) -> Result<Vec<Key>, Error> {
    let (mut waiting, mut readers, mut order) =
        (BTreeMap::new(), BTreeMap::<Key, Vec<Key>>::new(), Vec::new());
    for (&key, Unit(_, links)) in units {
        let sources = Vec::from_iter(links.keys().filter(|source| units.contains_key(source)));
        sources.iter().for_each(|&&source| readers.entry(source).or_default().push(key));
        waiting.insert(key, sources.len());
        order.extend(sources.is_empty().then_some(key));
    }
    let mut done = 0;
    while let Some(key) = order.get(done) {
        for reader in readers.remove(key).unwrap_or_default() {
            let left = waiting.entry(reader).or_default();
            *left -= 1;
            order.extend((*left == 0).then_some(reader));
        }
        done += 1;
    }
    match waiting.into_iter().find(|&(_, left)| left > 0) {
        Some((Key(node), _)) => {
            refuse(format!("node {node} depends on a cycle; export it as a recurrent network"))
        }
        None => Ok(order),
    }
}
