//! The first generation.

use neatwork_core::{Draws, rand::Rng};

use crate::{
    GenePool, Genes, Genome, GenomeSettings, NodeId, Port, Start, gene::Ends, pool::choose,
};

pub(crate) fn founder(pool: &mut GenePool, rng: &mut impl Rng) -> Genome {
    let (earlier, ancestors) = (pool.count_founder(), pool.ancestors());
    if let Some(turn) = earlier.checked_rem(ancestors.len()) {
        let mut genome = ancestors[turn].clone();
        genome.fit_body(pool);
        if earlier >= ancestors.len() {
            genome.mutate_weights(pool, rng);
        }
        return genome;
    }
    let mut genome = pool.template.clone().unwrap_or_else(|| draw_structure(pool, earlier, rng));
    if pool.template.is_none()
        && founders_are_alike(pool.settings())
        && pool.activations().len() < 2
    {
        pool.template = Some(genome.clone());
    }
    let settings = pool.settings();
    genome.weights.fill_with(|| settings.draw_weight(rng));
    if let Some(spread) = settings.start_bias {
        for index in 0..genome.weights.len() {
            if genome.link(index).from == genome.bias() {
                genome.weights[index] = settings.draw_around(settings.start_bias_mean, spread, rng);
            }
        }
    }
    if let Some(bias) = settings.leak_bias() {
        for link in genome.structure.plan.iter().filter(|link| link.port == Port::Gate) {
            genome.weights[link.gene as usize] = bias;
        }
    }
    genome.fit_body(pool);
    genome
}

/// Whether they differ only in their weights.
fn founders_are_alike(settings: &GenomeSettings) -> bool {
    matches!(settings.start, Start::Full | Start::Layered | Start::Funnel | Start::Unconnected)
        && settings.start_share == 1.0
        && !settings.draw_activations
}

/// The nodes and links of the founder that has `earlier` before it, with weights of 0.
fn draw_structure(pool: &mut GenePool, earlier: usize, rng: &mut impl Rng) -> Genome {
    let ((inputs, outputs), settings) = (pool.shape(), pool.settings());
    let hidden = match settings.start {
        Start::Random => settings.start_hidden.min(1 + rng.index(settings.start_hidden)),
        _ => settings.start_hidden,
    };
    let layout = Layout { inputs, outputs, hidden };
    let links = layout.draw_links(settings, earlier, rng);

    let (mut nodes, mut tables) = (Vec::new(), Vec::new());
    for id in layout.hidden() {
        nodes.push(if settings.draw_activations || !pool.activations().is_empty() {
            pool.hidden_node(id, &mut tables, rng)
        } else {
            pool.node(id, settings.hidden_activations[0])
        });
    }
    for id in layout.outputs() {
        let drawn = settings.draw_activations.then(|| *choose(&settings.hidden_activations, rng));
        nodes.push(pool.node(id, drawn.unwrap_or(settings.output_activation)));
    }
    let mut genes = Genes {
        inputs,
        outputs,
        bias_input: settings.bias_input as f32,
        readout: settings.readout,
        nodes,
        links: links.into_iter().map(|ends| ends.gene(pool.innovation(ends, &[]), 0.0)).collect(),
        body: Vec::new(),
        body_is_free: false,
        tables,
    };
    crate::output_range::impose(&mut genes, pool);
    genes.try_into().expect("the pool checked the starting shape")
}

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

    fn outputs(&self) -> impl Iterator<Item = NodeId> + use<> {
        ids(self.inputs + 1, self.outputs)
    }

    fn hidden(&self) -> impl Iterator<Item = NodeId> + use<> {
        ids(self.inputs + 1 + self.outputs, self.hidden)
    }

    fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.outputs().chain(self.hidden())
    }

    fn draw_links(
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
