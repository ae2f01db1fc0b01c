//! Adding a link or a node, without planning the whole genome again.

use std::sync::Arc;

use neatwork_net::Table;

use crate::{
    Genome, LinkGene, NodeGene, NodeId, Port,
    structure::{BIAS, Planned, Structure, source_position},
};

/// New genes that have their numbers, and are known to keep their genome valid.
pub(crate) enum Extension {
    Link(LinkGene),
    Split(Split),
}

/// A node that takes the place of a link.
pub(crate) struct Split {
    pub replaced: usize,
    pub node: NodeGene,
    /// The genome's, and any that the node brings.
    pub tables: Vec<Table>,
    /// Into it and out of it.
    pub links: [LinkGene; 2],
    pub gate: Vec<LinkGene>,
}

impl Genome {
    pub(crate) fn extend(&mut self, extension: Extension) {
        let mut structure = self.structure.copy_with_room();
        let (links, gate) = match &extension {
            Extension::Link(link) => (std::slice::from_ref(link), &[][..]),
            Extension::Split(Split { replaced, node, tables, links, gate }) => {
                self.switches.disable_if(true, *replaced);
                structure.insert_node(self.place_before(links[1].to), *node);
                structure.tables.clone_from(tables);
                (&links[..], &gate[..])
            }
        };
        if self.weights.spare_capacity_mut().len() < links.len() {
            // Growing it in place would wait for the allocator of the thread that made it.
            self.weights = with_room(&self.weights, 4);
        }
        for link in links.iter().chain(gate) {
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
            marks: with_room(&self.marks, 2),
            tables: self.tables.clone(),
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
        let index = self.marks.partition_point(|mark| mark.innovation < link.innovation);
        if index < self.marks.len() {
            self.plan
                .iter_mut()
                .for_each(|other| other.gene += u32::from(other.gene as usize >= index));
        }
        self.marks.insert(index, link.mark((self.inputs, self.outputs)));
        self.has_gates |= link.port == Port::Gate;
        self.fingerprint.add(link.innovation);
        let index_of = |id: NodeId| {
            self.nodes.iter().position(|node| node.id == id).expect("a link's ends exist") as u32
        };
        let from = source_position(link.from, self.inputs, |id| Some(index_of(id)));
        let from = from.expect("a link's ends exist");
        let planned = Planned {
            to: index_of(link.to),
            port: link.port,
            timing: link.timing,
            from,
            gene: index as u32,
        };
        self.plan.insert(self.plan.partition_point(|other| *other < planned), planned);
        index
    }
}
