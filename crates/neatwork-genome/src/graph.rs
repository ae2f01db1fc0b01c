//! A genome as a graph: pruning, and conversion to petgraph.

use std::collections::BTreeSet;

use crate::{Genome, NodeId};

impl Genome {
    /// A copy without disabled links, or nodes that cannot affect an output. Its outputs are the
    /// same to the bit.
    #[must_use]
    pub fn pruned(&self) -> Self {
        let mut pruned = self.clone();
        pruned.keep_links(|index| self.switches.is_enabled(index));
        pruned
    }

    /// Keeps the links at the indices that pass `keep`, and then only what leads to an output.
    pub(crate) fn keep_links(&mut self, keep: impl Fn(usize) -> bool) {
        let structure = &self.structure;
        let live = structure.upstream(&structure.output_nodes, |link| keep(link.gene as usize));
        let live: BTreeSet<NodeId> = self
            .nodes()
            .iter()
            .zip(live)
            .filter_map(|(node, live)| live.then_some(node.id))
            .collect();
        self.edit(|genes| {
            let mut indices = 0..;
            genes.nodes.retain(|node| live.contains(&node.id));
            genes.links.retain(|link| indices.next().is_some_and(&keep) && live.contains(&link.to));
        });
    }

    /// Every node, with inputs and the bias first, and every link, enabled or not.
    #[cfg(feature = "petgraph")]
    pub fn to_graph(&self) -> petgraph::graph::DiGraph<NodeId, crate::LinkGene> {
        let mut graph = petgraph::graph::DiGraph::new();
        let ids = (0..=self.bias().0).map(NodeId).chain(self.nodes().iter().map(|node| node.id));
        let indices: std::collections::BTreeMap<_, _> =
            ids.map(|id| (id, graph.add_node(id))).collect();
        for link in self.links() {
            graph.add_edge(indices[&link.from], indices[&link.to], link);
        }
        graph
    }
}
