//! Which of a network's values a formula names.

use neatwork::net::{Activation, Link, Node, Source, Timing, Wiring};

/// The part that an input or a node has in a formula.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// No output depends on it.
    Unused,
    Named,
    /// It is written inside the equation of the output that rescales it, and nothing else reads it.
    Folded,
}

pub struct Plan {
    /// One for each position.
    pub parts: Vec<Part>,
    inputs: usize,
    nodes: Vec<(Node, Vec<Link>)>,
}

impl Plan {
    pub fn of(wiring: &Wiring) -> Self {
        let inputs = wiring.inputs();
        let nodes = Vec::from_iter(wiring.nodes().map(|(node, links)| (node, links.collect())));
        let mut plan = Self { parts: Vec::new(), inputs, nodes };
        let reads = plan.reads(wiring.outputs());
        let part = |&reads: &usize| if reads == 0 { Part::Unused } else { Part::Named };
        plan.parts = reads.iter().map(part).collect();
        for &output in wiring.outputs() {
            if let Some(source) = plan.rescaled_by(output).filter(|&source| reads[source] == 1) {
                plan.parts[source] = Part::Folded;
            }
        }
        plan
    }

    /// The nodes that some output depends on, in evaluation order and with their positions.
    pub fn used_nodes(&self) -> impl Iterator<Item = (usize, Node, &[Link])> {
        let all = (self.inputs..).zip(&self.nodes);
        all.filter(|&(position, _)| self.parts[position] != Part::Unused)
            .map(|(position, (node, links))| (position, *node, &links[..]))
    }

    fn node(&self, position: usize) -> Option<&(Node, Vec<Link>)> {
        self.nodes.get(position.checked_sub(self.inputs)?)
    }

    /// How often each position is read, by the outputs and by the nodes that they depend on.
    fn reads(&self, outputs: &[usize]) -> Vec<usize> {
        let (mut reads, mut waiting) = (vec![0; self.inputs + self.nodes.len()], outputs.to_vec());
        while let Some(position) = waiting.pop() {
            reads[position] += 1;
            if let (1, Some((_, links))) = (reads[position], self.node(position)) {
                let links = links.iter().filter(|link| link.weight != 0.0);
                waiting.extend(links.map(|link| link.source.from));
            }
        }
        reads
    }

    /// The position of the function call that a node only scales and shifts, if that is what it does.
    fn rescaled_by(&self, position: usize) -> Option<usize> {
        let (node, links) = self.node(position)?;
        let [Link { source: Source { timing: Timing::Direct, from }, weight }] = links[..] else {
            return None;
        };
        let is_call = self.node(from)?.0.activation != Activation::Identity;
        (node.activation == Activation::Identity && weight != 0.0 && is_call).then_some(from)
    }
}
