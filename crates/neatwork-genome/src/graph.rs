//! A genome as a graph: its order, its layers, and what can affect its outputs.

use std::collections::BTreeSet;

use petgraph::{
    algo::toposort,
    graph::{DiGraph, NodeIndex},
    visit::{Dfs, DfsPostOrder},
};

use crate::{
    Error, Genome, NodeId,
    structure::{Planned, Structure},
};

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

    /// The layer of each of its [nodes](Genome::nodes): one more than the highest that feeds it by
    /// an enabled direct link. The inputs and the bias are layer 0.
    pub fn layers(&self) -> Vec<usize> {
        let is_feeding =
            |link: &Planned| link.is_direct() && self.switches.is_enabled(link.gene as usize);
        let (graph, mut layers) = (self.structure.sources(is_feeding), Vec::new());
        for node in graph.node_indices() {
            let highest = graph.neighbors(node).map(|source| layers[source.index()]).max();
            layers.push(1 + highest.unwrap_or(0));
        }
        layers
    }

    /// Every node, with inputs and the bias first, and every link, enabled or not.
    #[cfg(feature = "petgraph")]
    pub fn to_graph(&self) -> DiGraph<NodeId, crate::LinkGene> {
        let mut graph = DiGraph::new();
        let ids = (0..=self.bias().0).map(NodeId).chain(self.nodes().iter().map(|node| node.id));
        let indices: std::collections::BTreeMap<_, _> =
            ids.map(|id| (id, graph.add_node(id))).collect();
        for link in self.links() {
            graph.add_edge(indices[&link.from], indices[&link.to], link);
        }
        graph
    }
}

impl Structure {
    /// An edge from each output or hidden node to each that it reads by a link that passes `follows`.
    fn sources(&self, follows: impl Fn(&Planned) -> bool) -> DiGraph<(), ()> {
        let mut graph = DiGraph::with_capacity(self.nodes.len(), self.plan.len());
        self.nodes.iter().for_each(|_| _ = graph.add_node(()));
        for link in &self.plan {
            if let Some(source) = self.source_node(link).filter(|_| follows(link)) {
                graph.add_edge(link.to.into(), NodeIndex::new(source), ());
            }
        }
        graph
    }

    /// Marks the nodes from which `targets` can be reached along links that pass `follows`.
    pub fn upstream(&self, targets: &[u32], follows: impl Fn(&Planned) -> bool) -> Vec<bool> {
        let (graph, mut reached) = (self.sources(follows), vec![false; self.nodes.len()]);
        let mut search = Dfs::empty(&graph);
        search.stack.extend(targets.iter().map(|&target| NodeIndex::from(target)));
        while let Some(node) = search.next(&graph) {
            reached[node.index()] = true;
        }
        reached
    }

    /// The nodes' indices, each after those of its direct sources and otherwise as they were.
    pub fn evaluation_order(&self) -> Result<Vec<usize>, Error> {
        let (graph, mut order) = (self.sources(Planned::is_direct), Vec::new());
        toposort(&graph, None).map_err(|cycle| {
            let fault = "is on a cycle of direct links; make one of them delayed";
            Error::Node(self.nodes[cycle.node_id().index()].id, fault)
        })?;
        let mut search = DfsPostOrder::empty(&graph);
        for root in graph.node_indices() {
            search.move_to(root);
            order.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
        }
        Ok(order)
    }
}
