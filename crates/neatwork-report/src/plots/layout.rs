//! Placing a network's nodes in layers.

use std::collections::BTreeMap;

use neatwork::genome::{Genome, LinkGene, NodeId, Timing};

/// Inputs and outputs beyond this many are drawn only if a drawn link touches them.
const MOST_UNLINKED: usize = 64;

/// The nodes to draw, in columns from the inputs to the outputs.
pub(super) fn layers(genome: &Genome, links: &[LinkGene]) -> Vec<Vec<NodeId>> {
    let mut sources: BTreeMap<NodeId, Vec<NodeId>> = BTreeMap::new();
    for link in links {
        sources.entry(link.from).or_default();
        sources
            .entry(link.to)
            .or_default()
            .extend((link.timing == Timing::Direct).then_some(link.from));
    }
    let bias = genome.bias().0;
    let ends =
        (0..bias).take(MOST_UNLINKED).chain((bias + 1..).take(genome.outputs().min(MOST_UNLINKED)));
    ends.for_each(|id| _ = sources.entry(NodeId(id)).or_default());

    let mut layers = vec![sources.keys().copied().filter(|id| id.0 <= bias).collect::<Vec<_>>()];
    let mut depths = BTreeMap::new();
    for node in genome
        .nodes()
        .iter()
        .filter(|node| genome.is_hidden(node.id) && sources.contains_key(&node.id))
    {
        let depth = 1 + sources[&node.id]
            .iter()
            .filter_map(|source| depths.get(source))
            .max()
            .unwrap_or(&0);
        depths.insert(node.id, depth);
        layers.resize(layers.len().max(depth + 1), Vec::new());
        layers[depth].push(node.id);
    }

    // Each node sits level with the mean of its sources, which untangles most links.
    let mut heights = BTreeMap::new();
    for layer in &mut layers {
        let pull = |id: &NodeId| {
            sources[id].iter().filter_map(|source| heights.get(source)).sum::<f64>()
                / sources[id].len().max(1) as f64
        };
        layer.sort_by(|a, b| pull(a).total_cmp(&pull(b)));
        heights.extend(
            layer
                .iter()
                .enumerate()
                .map(|(row, &id)| (id, (row as f64 + 0.5) / layer.len() as f64)),
        );
    }
    layers.push(sources.into_keys().filter(|&id| id.0 > bias && !genome.is_hidden(id)).collect());
    layers
}
