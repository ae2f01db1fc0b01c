//! neat-python's JSON networks, in which a node is `activation(bias + response × aggregation)`.

use std::collections::{BTreeMap, BTreeSet};

use neatwork::{
    genome::Gains,
    net::{Activation, Aggregation, MAX_INPUTS, MAX_NODES, Network, Node, Source, Timing, Wiring},
};
use serde::Deserialize;

use super::ctrnn::{Integrator, LINEAR, Leak};
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Key(i64);

/// Read first, so that other kinds are refused by name and not for their keys.
#[derive(Deserialize)]
struct Header {
    format_version: String,
    network_type: String,
    #[serde(default)]
    metadata: serde_json::Value,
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
    time_constant: Option<f64>,
}

#[derive(Deserialize)]
struct Connection {
    from: Key,
    to: Key,
    weight: f64,
    enabled: bool,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    #[serde(default)]
    custom: bool,
}

/// One of neat-python's built-in activations.
pub fn activation_named(name: &str) -> Option<Activation> {
    match name {
        "sin" => Some(Activation::HeldSin),
        same => serde_json::from_value(same.into()).ok(),
    }
}

impl Function {
    fn built_in<T>(&self, Key(node): Key, find: impl Fn(&str) -> Option<T>) -> Result<T, Error> {
        find(&self.name).filter(|_| !self.custom).ok_or_else(|| {
            Error::Network(format!(
                "node {node} uses the custom function {:?}, which the file only names; use neat-python's built-in ones",
                format!("{:.60}", self.name)
            ))
        })
    }
}

/// One of neat-python's nodes.
struct Unit {
    node: Node,
    /// Sources and weights, in the file's order.
    links: Vec<(Key, f32)>,
    leak: Option<Leak>,
}

impl NodeEntry {
    /// Moves the response into the weights.
    fn unit(&self, links: Vec<(Key, f64)>, integrator: Option<Integrator>) -> Result<Unit, Error> {
        use Aggregation::{Max, Min, Product, Sum};
        let activation = self.activation.built_in(self.id, activation_named)?;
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
        let gain = Gains::NeatPython.of(activation);
        let node = Node { activation, gain, bias: bias as f32, aggregation };
        let leak = integrator.map(|steps| steps.leak(self.id.0, self.time_constant)).transpose()?;
        let unit = Unit { node, links: scaled.collect(), leak };
        if !unit.links.iter().map(|link| link.1).chain([node.bias]).all(f32::is_finite) {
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

pub fn convert(text: &str, dt: Option<f64>) -> Result<Network, Error> {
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
    let version = header.metadata["neat_python_version"].as_str();
    let (between_nodes, integrator) = match &*header.network_type {
        "feedforward" => (Timing::Direct, None),
        "recurrent" => (Timing::Delayed, None),
        "ctrnn" => (Timing::Delayed, Some(Integrator::new(version, dt)?)),
        "iznn" => {
            return refuse("it is a spiking network (iznn), which neatwork cannot run".into());
        }
        other => {
            return refuse(format!(
                "network_type {other:.60} is unknown; export a feedforward, recurrent or ctrnn one"
            ));
        }
    };
    if dt.is_some() && integrator.is_none() {
        return Err(Error::NeedlessOption { option: "dt", purpose: "CTRNN networks" });
    }
    let file: File = serde_json::from_str(text).map_err(broken)?;
    let Topology { input_keys, output_keys } = &file.topology;
    let inputs = BTreeSet::from_iter(input_keys.iter().copied());
    if inputs.len() < input_keys.len()
        || [input_keys, output_keys].iter().any(|keys| !(1..=MAX_INPUTS).contains(&keys.len()))
    {
        return refuse(format!(
            "topology must have from 1 to {MAX_INPUTS} distinct input_keys, and as many output_keys at most"
        ));
    }
    let units = units(&file, &inputs, integrator)?;
    let order = if between_nodes == Timing::Direct {
        sorted(&units)?
    } else {
        units.keys().copied().collect()
    };
    wire(&file.topology, &units, &order, between_nodes).map(Network::from)
}

/// The positions of the nodes that a unit becomes: any relays, its activation, and any leak.
#[derive(Clone, Copy)]
struct Place {
    relays: usize,
    activation: usize,
    /// What other units read.
    state: usize,
    /// What it gives as an output.
    last: usize,
}

fn wire(
    Topology { input_keys, output_keys }: &Topology,
    units: &BTreeMap<Key, Unit>,
    order: &[Key],
    between_nodes: Timing,
) -> Result<Wiring, Error> {
    let ranks: BTreeMap<Key, usize> = input_keys.iter().chain(order).copied().zip(0..).collect();
    let input = |at| Place { relays: 0, activation: at, state: at, last: at };
    let mut places = Vec::from_iter((0..input_keys.len()).map(input));
    let mut next = input_keys.len();
    for Unit { node, links, leak } in order.iter().map(|key| &units[key]) {
        // Of two terms of equal size, maxabs takes the first. A network reads links by position,
        // so any other order needs a relay node for each.
        let is_misordered = node.aggregation == Aggregation::MaxAbs
            && !links.is_sorted_by_key(|(source, _)| ranks[source]);
        let relays = if is_misordered { links.len() } else { 0 };
        let activation = next + relays;
        let (state, last) = leak
            .map_or((activation, activation), |leak| (activation + 1, activation + leak.nodes()));
        places.push(Place { relays, activation, state, last });
        next = last + 1;
    }
    let nodes = next - input_keys.len();
    if nodes > MAX_NODES {
        return refuse(format!("it needs {nodes} nodes, and the limit is {MAX_NODES}"));
    }

    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(input_keys.len(), nodes);
    for key in order {
        let (unit, Place { relays, activation, .. }) = (&units[key], places[ranks[key]]);
        let mut links = Vec::from_iter(unit.links.iter().map(|(from, weight)| {
            let timing = if units.contains_key(from) { between_nodes } else { Timing::Direct };
            (Source { timing, from: places[ranks[from]].state }, *weight)
        }));
        for ((source, _), relay) in links.iter_mut().zip(activation - relays..activation) {
            builder.link(*source, 1.0);
            builder.node(LINEAR);
            *source = Source { timing: Timing::Direct, from: relay };
        }
        links.sort_by_key(|&(source, _)| source);
        links.into_iter().for_each(|(source, weight)| builder.link(source, weight));
        builder.node(unit.node);
        if let Some(leak) = unit.leak {
            leak.build(&mut builder, activation);
        }
    }
    builder.finish(output_keys.iter().map(|key| places[ranks[key]].last));
    Ok(wiring)
}

fn units(
    file: &File,
    inputs: &BTreeSet<Key>,
    integrator: Option<Integrator>,
) -> Result<BTreeMap<Key, Unit>, Error> {
    let (mut incoming, mut seen) = (BTreeMap::<Key, Vec<(Key, f64)>>::new(), BTreeSet::new());
    for link in file.connections.iter().filter(|link| link.enabled) {
        if !seen.insert((link.from, link.to)) {
            return refuse(format!(
                "the connection from {} to {} is listed twice; keep one",
                link.from.0, link.to.0
            ));
        }
        incoming.entry(link.to).or_default().push((link.from, link.weight));
    }
    let mut units = BTreeMap::new();
    for node in file.nodes.iter().filter(|node| !inputs.contains(&node.id)) {
        let unit = node.unit(incoming.remove(&node.id).unwrap_or_default(), integrator)?;
        if units.insert(node.id, unit).is_some() {
            return refuse(format!("node {} is listed twice; keep one", node.id.0));
        }
    }
    if let Some(Key(missing)) = incoming.keys().next() {
        return refuse(format!(
            "a connection leads to {missing}, which is not a listed node; export the network again"
        ));
    }
    // neat-python leaves out a node that nothing leads to, and its value is 0.
    let sources = seen.iter().map(|(from, _)| from);
    for &key in sources.chain(&file.topology.output_keys).filter(|key| !inputs.contains(key)) {
        units.entry(key).or_insert(Unit { node: LINEAR, links: Vec::new(), leak: None });
    }
    Ok(units)
}

/// The nodes, each after its sources.
fn sorted(units: &BTreeMap<Key, Unit>) -> Result<Vec<Key>, Error> {
    let (mut waiting, mut readers, mut order) =
        (BTreeMap::new(), BTreeMap::<Key, Vec<Key>>::new(), Vec::new());
    for (&key, Unit { links, .. }) in units {
        let sources = links.iter().map(|&(source, _)| source);
        let sources = Vec::from_iter(sources.filter(|source| units.contains_key(source)));
        sources.iter().for_each(|&source| readers.entry(source).or_default().push(key));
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
