//! What ranks say to each other, in postcard's encoding. Workers get networks, unless the genomes
//! encode none.
//!
//! A network takes 11 bytes a node, 5 a link and 31 more. Past 64 inputs and nodes, a link takes a
//! byte more. A result is 13 bytes, 4 for each number of its behaviour and 8 for each objective.

use std::time::Duration;

use neatwork::{
    TaskSettings,
    core::Evaluation,
    net::{Activation, Aggregation, Express, Node, Source, Table, Timing, Wiring},
    substrate::Substrate,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// From rank 0.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The rest of the message is each member's trial, and then the member.
    Score(Label, Box<Terms>),
    Leave,
}

/// To rank 0.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready { threads: usize },
    Scored(Label, Scores),
    Left,
}

/// Where a parcel of networks belongs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Label {
    pub batch: BatchNumber,
    pub first: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BatchNumber(pub u64);

/// The task that a parcel is scored on.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub task: TaskSettings,
    pub checksum: u32,
    /// Under HyperNEAT the small pattern networks are sent, and the workers express them.
    pub substrate: Option<Substrate>,
}

/// A parcel's results, as far as any fault.
#[derive(Serialize, Deserialize)]
pub struct Scores {
    pub results: Vec<Evaluation>,
    pub fault: Option<Fault>,
    pub time: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Fault {
    Error(String),
    Panic(String),
}

/// A wiring as plain data.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FlatWiring {
    inputs: usize,
    /// Each with its gain, its bias and its number of links.
    nodes: Vec<(Activation, Aggregation, f32, f32, usize)>,
    /// Each source is twice its position, and 1 more if it is delayed.
    links: Vec<(usize, f32)>,
    outputs: Vec<usize>,
    body: Vec<f32>,
    tables: Vec<Table>,
}

impl FlatWiring {
    pub fn of(genome: &impl Express) -> Self {
        let mut flat = Self::default();
        flat.copy(genome.network().wiring());
        flat
    }

    /// Becomes `wiring`, reusing its own buffers.
    pub fn copy(&mut self, wiring: &Wiring) {
        self.inputs = wiring.inputs();
        self.nodes.clear();
        self.links.clear();
        for (Node { activation, aggregation, gain, bias }, links) in wiring.nodes() {
            let before = self.links.len();
            self.links.extend(links.map(|link| {
                (
                    2 * link.source.from + usize::from(link.source.timing == Timing::Delayed),
                    link.weight,
                )
            }));
            self.nodes.push((activation, aggregation, gain, bias, self.links.len() - before));
        }
        wiring.outputs().clone_into(&mut self.outputs);
        wiring.body().clone_into(&mut self.body);
        wiring.tables().clone_into(&mut self.tables);
    }
}

impl Express for FlatWiring {
    fn wire(&self, wiring: &mut Wiring) {
        let (mut builder, mut links) =
            (wiring.rebuild(self.inputs, self.nodes.len()), self.links.iter());
        for &(activation, aggregation, gain, bias, count) in &self.nodes {
            for &(source, weight) in links.by_ref().take(count) {
                let timing = if source % 2 == 1 { Timing::Delayed } else { Timing::Direct };
                builder.link(Source { timing, from: source / 2 }, weight);
            }
            builder.node(Node { activation, aggregation, gain, bias });
        }
        builder.body(&self.body);
        builder.tables(&self.tables);
        builder.finish(self.outputs.iter().copied());
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("writing to memory succeeds");
}

/// Reads a value off the front of `bytes`.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).expect("every rank runs the same program");
    value
}

#[cfg(test)]
mod tests {
    use neatwork::prelude::*;

    use super::*;

    /// The module's header quotes these.
    #[test]
    fn a_network_takes_11_bytes_a_node_5_a_link_and_at_most_31_more() {
        let trial: Trial = take(&mut &encode(&(u64::MAX, u64::MAX, [0u8; 4]))[..]);
        let neat = Neat::new(6, 1).preset(Preset::Classic).seed(1).recurrent(true);
        let run = neat.max_generations(30).run(|net| net.wiring().link_count() as f32).unwrap();
        let wiring = run.champion.wiring();
        let bytes = encode(&(trial, FlatWiring::of(&run.genome.pruned())));
        assert_eq!(bytes.len(), 11 * wiring.nodes().len() + 5 * wiring.link_count() + 31);
        assert_eq!(encode(&Evaluation::new(0.5)).len(), 13);

        let (_, copy): (Trial, FlatWiring) = take(&mut &bytes[..]);
        assert_eq!(copy.network().wiring(), wiring);
    }
}
