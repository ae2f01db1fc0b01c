//! The numbers of new nodes and links.

use super::GenePool;
use crate::{
    Genome, Innovation, NodeId,
    gene::{Ends, ID_LIMIT, Mark},
};

/// Where no generation ever ends, the record of innovations is dropped at this many new links.
const MOST_RECORDED: usize = 100_000;

impl GenePool {
    /// Makes new ids exceed all of a genome's.
    pub(crate) fn reserve_ids(&mut self, genome: &Genome) {
        let (node, innovation) = ids_after(genome);
        self.next_node = self.next_node.max(node);
        self.next_innovation = self.next_innovation.max(innovation);
    }

    /// Readies it to add structure to a genome that may be from another pool, outside any generation.
    pub(crate) fn admit(&mut self, genome: &Genome) {
        self.reserve_ids(genome);
        if self.new_links.len() > self.founder_links(&self.settings) + MOST_RECORDED {
            self.forget_innovations();
        }
    }

    pub(crate) fn knows(&self, genome: &Genome) -> bool {
        let (node, innovation) = ids_after(genome);
        (genome.inputs(), genome.outputs()) == self.shape()
            && node <= self.next_node
            && innovation <= self.next_innovation
    }

    pub(crate) fn forget_innovations(&mut self) {
        self.new_links.clear();
        self.new_nodes.clear();
        self.template = None;
    }

    /// The number for a new link in a genome that already has the numbers `taken`.
    pub(crate) fn innovation(&mut self, ends: Ends, taken: &[Mark]) -> Innovation {
        match self.new_links.get(&ends) {
            Some(known) if taken.binary_search_by_key(known, |mark| mark.innovation).is_err() => {
                *known
            }
            _ => {
                let fresh = self.fresh_innovation();
                self.new_links.insert(ends, fresh);
                fresh
            }
        }
    }

    /// The id for a node that splits `link` in `genome`.
    pub(crate) fn splitter(&mut self, link: Ends, genome: &Genome) -> NodeId {
        match self.new_nodes.get(&link) {
            Some(&known)
                if genome.is_hidden(known)
                    && genome.nodes().iter().all(|node| node.id != known) =>
            {
                known
            }
            _ => {
                let fresh = self.fresh_node();
                self.new_nodes.entry(link).or_insert(fresh);
                fresh
            }
        }
    }

    pub(crate) fn fresh_innovation(&mut self) -> Innovation {
        self.next_innovation.0 += 1;
        Innovation(self.next_innovation.0 - 1)
    }

    pub(crate) fn fresh_node(&mut self) -> NodeId {
        self.next_node.0 += 1;
        NodeId(self.next_node.0 - 1)
    }

    pub(crate) fn has_ids_left(&self) -> bool {
        self.next_node.0.max(self.next_innovation.0) < ID_LIMIT / 2
    }
}

/// The least ids that exceed all of a genome's.
fn ids_after(genome: &Genome) -> (NodeId, Innovation) {
    let node = genome.nodes().iter().map(|node| node.id.0 + 1).max();
    let innovation = genome.links().next_back().map(|link| link.innovation.0 + 1);
    (NodeId(node.unwrap_or(0)), Innovation(innovation.unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;

    #[test]
    fn the_record_is_bounded_where_no_generation_ends() {
        let (mut pool, mut rng) = (GenePool::new(1, 1, Default::default()).unwrap(), Seed(1).rng());
        let genome = Genome::random(&mut pool, &mut rng);
        let mut record_after = |ids: std::ops::Range<u64>| {
            ids.for_each(|id| _ = pool.innovation(Ends::direct(NodeId(0), NodeId(id)), &[]));
            _ = genome.mutated(&mut pool, &mut rng);
            pool.new_links.len()
        };
        assert!(record_after(10..90_000) > 89_000 && record_after(90_000..110_000) < 10);
    }
}
