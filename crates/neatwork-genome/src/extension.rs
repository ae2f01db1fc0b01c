//! Adding a link or a node, without planning the whole genome again.

use std::sync::Arc;

use crate::{
    Genome, LinkGene, NodeGene, NodeId,
    structure::{BIAS, Planned, Structure, source_position},
};

/// New genes that have their numbers, and are known to keep their genome valid.
pub(crate) enum Extension {
    Link(LinkGene),
    /// A node, and the links into and out of it that replace the link at this index.
    Split(usize, NodeGene, [LinkGene; 2]),
}

impl Genome {
    pub(crate) fn extend(&mut self, extension: Extension) {
        let mut structure = self.structure.copy_with_room();
        let links = match &extension {
            Extension::Link(link) => std::slice::from_ref(link),
            Extension::Split(replaced, node, links) => {
                self.switches.disable_if(true, *replaced);
                structure.insert_node(self.place_before(links[1].to), *node);
                links
            }
        };
        if self.weights.spare_capacity_mut().len() < links.len() {
            // Growing it in place would wait for the allocator of the thread that made it.
            self.weights = with_room(&self.weights, 4);
        }
        for link in links {
            let index = structure.insert_link(link);

            self.weights.insert(index, link.weight);
            self.switches.insert(index);
        }
        structure.settle().expect("a mutation closes no cycle");
        self.structure = Arc::new(structure);
    }
}

fn with_room<T: Copy>(items: &[T], room: usize) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len() + room);
    copy.extend_from_slice(items);
    copy
}

impl Structure {
    fn copy_with_room(&self) -> Self {
        Self {
            nodes: with_room(&self.nodes, 1),
            innovations: with_room(&self.innovations, 2),
            places: Vec::new(),
            plan: with_room(&self.plan, 2),
            output_nodes: self.output_nodes.clone(),
            ..*self
        }
    }

    fn insert_node(&mut self, place: usize, node: NodeGene) {
        self.nodes.insert(place, node);
        let (index, position) = (place as u32, (self.inputs + place) as u32);
        for link in &mut self.plan {
            link.to += u32::from(link.to >= index);
            link.from += u32::from((position..BIAS).contains(&link.from));
        }
        self.output_nodes.iter_mut().for_each(|output| *output += u32::from(*output >= index));
    }

    /// Returns its index among the links.
    fn insert_link(&mut self, link: &LinkGene) -> usize {
        let index = self.innovations.partition_point(|&innovation| innovation < link.innovation);
        if index < self.innovations.len() {
            self.plan
                .iter_mut()
                .for_each(|other| other.gene += u32::from(other.gene as usize >= index));
        }
        self.innovations.insert(index, link.innovation);

        self.fingerprint.add(link.innovation);
        let index_of = |id: NodeId| {
            self.nodes.iter().position(|node| node.id == id).expect("a link's ends exist") as u32
        };
        let from = source_position(link.from, self.inputs, |id| Some(index_of(id)));
        let from = from.expect("a link's ends exist");
        let planned =
            Planned { to: index_of(link.to), timing: link.timing, from, gene: index as u32 };
        self.plan.insert(self.plan.partition_point(|other| *other < planned), planned);
        index
    }
}
