//! The nodes and links of a first generation's members.

use neatwork_core::{Draws, rand::Rng};

use crate::{GenomeSettings, NodeId, Start, gene::Ends};

/// How many nodes of each kind a founder has.
pub(crate) struct Layout {
    pub inputs: usize,
    pub outputs: usize,
    pub hidden: usize,
}

impl Layout {
    /// No founder has more link genes than this.
    pub fn most_links(&self, settings: &GenomeSettings) -> usize {
        let nodes = self.hidden + self.outputs;
        let biases = if settings.start_bias.is_some() { nodes } else { 0 };
        let links = match settings.start {
            Start::Unconnected => biases,
            Start::OneInput => biases + self.outputs,
            Start::OneInputToAll => biases + nodes,
            Start::Full | Start::Lean | Start::Layered | Start::Funnel | Start::Random => {
                let sources = self.inputs + 1 + usize::from(settings.starts_with_loops());
                let between_nodes = self.hidden.saturating_mul(self.outputs);
                sources.saturating_mul(nodes).saturating_add(between_nodes)
            }
        };
        links.saturating_add(settings.leak_bias().map_or(0, |_| nodes))
    }

    fn bias(&self) -> NodeId {
        NodeId(self.inputs as u64)
    }

    pub fn outputs(&self) -> impl Iterator<Item = NodeId> + use<> {
        ids(self.inputs + 1, self.outputs)
    }

    pub fn hidden(&self) -> impl Iterator<Item = NodeId> + use<> {
        ids(self.inputs + 1 + self.outputs, self.hidden)
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.outputs().chain(self.hidden())
    }

    pub fn draw_links(
        &self,
        settings: &GenomeSettings,
        earlier: usize,
        rng: &mut impl Rng,
    ) -> Vec<Ends> {
        let bias = self.bias();
        let mut links = match settings.start {
            Start::Unconnected => Vec::new(),
            Start::OneInput => fan_out(NodeId(rng.index(self.inputs) as u64), self.outputs()),
            Start::OneInputToAll => fan_out(NodeId(rng.index(self.inputs) as u64), self.nodes()),
            Start::Full | Start::Lean | Start::Layered | Start::Funnel | Start::Random => {
                self.all_links(settings)
            }
        };
        if settings.start == Start::Random {
            links.retain(|_| rng.chance(0.5));
        }
        // Without biases a network of odd functions is symmetric, as many control tasks are, and
        // has far less to learn. Other tasks cannot do without them.
        if settings.start == Start::Lean && earlier.is_multiple_of(2) {
            links.retain(|ends| ends.from != bias);
        }
        if settings.start_share < 1.0 {
            keep_share(&mut links, settings.start_share, bias, rng);
        }
        if settings.start_bias.is_some() {
            links.retain(|ends| ends.from != bias);
            links.extend(fan_out(bias, self.nodes()));
        }
        if settings.leak_bias().is_some() {
            links.extend(self.nodes().map(|id| Ends::gate(bias, id)));
        }
        links
    }

    fn all_links(&self, settings: &GenomeSettings) -> Vec<Ends> {
        let inputs_and_bias = || ids(0, self.inputs + 1);
        let feeds_outputs = |from: &NodeId| match settings.start {
            Start::Layered if self.hidden > 0 => *from == self.bias(),
            Start::Funnel => self.hidden == 0,
            _ => true,
        };
        let timing = settings.timing_between_nodes();
        let mut links = Vec::new();
        for to in self.outputs() {
            let sources = inputs_and_bias().filter(feeds_outputs);
            links.extend(sources.map(|from| Ends::direct(from, to)));
            links.extend(self.hidden().map(|from| Ends { timing, ..Ends::direct(from, to) }));
        }
        for to in self.hidden() {
            links.extend(inputs_and_bias().map(|from| Ends::direct(from, to)));
        }
        if settings.starts_with_loops() {
            links.extend(self.nodes().map(|id| Ends::delayed(id, id)));
        }
        links
    }
}

fn ids(first: usize, count: usize) -> impl Iterator<Item = NodeId> {
    (first as u64..(first + count) as u64).map(NodeId)
}

fn fan_out(from: NodeId, targets: impl Iterator<Item = NodeId>) -> Vec<Ends> {
    targets.map(|to| Ends::direct(from, to)).collect()
}

/// Keeps the biases, and exactly this share of the rest, by Knuth's selection sampling.
fn keep_share(links: &mut Vec<Ends>, share: f64, bias: NodeId, rng: &mut impl Rng) {
    let mut unseen = links.iter().filter(|ends| ends.from != bias).count();
    // Halves round as in neat-python.
    let mut wanted = (unseen as f64 * share).round_ties_even() as usize;
    links.retain(|ends| {
        if ends.from == bias {
            return true;
        }
        let is_kept = rng.index(unseen) < wanted;
        unseen -= 1;
        wanted -= usize::from(is_kept);
        is_kept
    });
}
