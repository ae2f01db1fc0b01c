//! Nodes that have a gate, written as a network's ordinary nodes.

use neatwork_math::sigmoid;
use neatwork_net::{Activation, Aggregation, Builder, MAX_NODES, Node, Source, Timing};

use crate::{
    Genome, Port,
    gates::GATE_GAIN,
    structure::{BIAS, MORE_FOR_A_GATE, Planned},
};

const SUM: Node = Node::new(Activation::Identity, 1.0, 0.0);

/// Whether so many nodes make a network that is not too large, even if all are gated.
pub(crate) fn fits_with_gates(nodes: usize, outputs: usize) -> bool {
    nodes * (1 + MORE_FOR_A_GATE) + outputs <= MAX_NODES
}

/// What a node's enabled links make of it.
#[derive(Clone, Copy)]
enum Form {
    Plain,
    /// Its gate has only a bias, and so a constant rate.
    Leaky(f32),
    Gated,
}

impl Form {
    /// The nodes of a network that it takes. The last holds its value.
    fn nodes(self) -> usize {
        match self {
            Self::Plain => 1,
            Self::Leaky(_) => 2,
            Self::Gated => 1 + MORE_FOR_A_GATE,
        }
    }
}

/// Where a genome with gates puts each of its nodes in a network.
pub(crate) struct Cells<'a> {
    genome: &'a Genome,
    /// Each node's form, and the position of its value.
    nodes: Vec<(Form, usize)>,
}

impl<'a> Cells<'a> {
    pub fn of(genome: &'a Genome) -> Self {
        let (mut cells, mut end) = (Self { genome, nodes: Vec::new() }, genome.inputs());
        for node in 0..genome.nodes().len() {
            let mut gate = cells.links(node, Port::Gate);
            let form = match (gate.next(), gate.next()) {
                (None, _) => Form::Plain,
                (Some((Planned { from: BIAS, .. }, bias)), None) => {
                    Form::Leaky(sigmoid(GATE_GAIN * bias))
                }
                _ => Form::Gated,
            };
            end += form.nodes();
            cells.nodes.push((form, end - 1));
        }
        cells
    }

    /// The nodes of its network.
    pub fn count(&self) -> usize {
        self.nodes.iter().map(|(form, _)| form.nodes()).sum()
    }

    /// The position of the value of the node at `index`.
    pub fn position(&self, index: usize) -> usize {
        self.nodes[index].1
    }

    pub fn build(&self, builder: &mut Builder<'_>) {
        let direct = |from| Source { timing: Timing::Direct, from };
        for (index, (gene, &(form, value))) in
            self.genome.nodes().iter().zip(&self.nodes).enumerate()
        {
            let before = Source { timing: Timing::Delayed, from: value };
            let target = value + 1 - form.nodes();
            let bias = self.link(builder, index, Port::Sum) * self.genome.structure.bias_input;
            builder.node(gene.node(bias));
            match form {
                Form::Plain => {}
                Form::Leaky(rate) => {
                    add(builder, SUM, [(direct(target), rate), (before, 1.0 - rate)])
                }
                Form::Gated => {
                    let [rate, gap, change] = [1, 2, 3].map(|later| direct(target + later));
                    let bias = self.link(builder, index, Port::Gate);
                    builder.node(Node::new(Activation::Sigmoid, GATE_GAIN, bias));
                    add(builder, SUM, [(direct(target), 1.0), (before, -1.0)]);
                    let product = Node { aggregation: Aggregation::Product, ..SUM };
                    add(builder, product, [(rate, 1.0), (gap, 1.0)]);
                    add(builder, SUM, [(change, 1.0), (before, 1.0)]);
                }
            }
        }
    }

    /// The enabled links into one port of a node, with their weights.
    fn links(&self, node: usize, port: Port) -> impl Iterator<Item = (&'a Planned, f32)> + use<'a> {
        let Genome { switches, weights, structure } = self.genome;
        let links = structure.links_into(node).iter();
        let own =
            links.filter(move |link| link.port == port && switches.is_enabled(link.gene as usize));
        own.map(|link| (link, weights[link.gene as usize]))
    }

    /// Adds those links to the network, but for the bias's, whose weight it returns.
    fn link(&self, builder: &mut Builder<'_>, node: usize, port: Port) -> f32 {
        let mut bias = 0.0;
        for (link, weight) in self.links(node, port) {
            let source = self.genome.structure.source_node(link);
            let from = source.map_or(link.from as usize, |source| self.position(source));
            match link.from {
                BIAS => bias = weight,
                _ => builder.link(Source { timing: link.timing, from }, weight),
            }
        }
        bias
    }
}

fn add(builder: &mut Builder<'_>, node: Node, links: [(Source, f32); 2]) {
    links.into_iter().for_each(|(source, weight)| builder.link(source, weight));
    builder.node(node);
}
