//! Fitting a genome's outputs to the pool's range.

use neatwork_net::{Activation, Aggregation, Timing};

use super::GenePool;
use crate::{Genes, NodeId, Port, Readout};

impl GenePool {
    /// Gives the genes the outputs that its range calls for, if it has one.
    pub(crate) fn impose_range(&self, genes: &mut Genes) {
        let Some(range) = self.settings.output_range else { return };
        let (activation, readout) = range.output(self.settings.output_activation);
        let first = genes.inputs as u64 + 1;
        let outputs = first..first + genes.outputs as u64;
        if let (Readout::Plain, Readout::Scaled { offset, scale }) = (genes.readout, readout) {
            outputs.clone().for_each(|output| remove_map(genes, NodeId(output), offset, scale));
        }
        for node in genes.nodes.iter_mut().filter(|node| outputs.contains(&node.id.0)) {
            if node.activation != activation {
                *node = self.node(node.id, activation);
            }
        }
        genes.readout = readout;
    }
}

/// In a saved champion the readout has become a node of its own. If `output` is just that, the
/// hidden node that it reads takes its place.
fn remove_map(genes: &mut Genes, output: NodeId, offset: f32, scale: f32) {
    let bias = NodeId(genes.inputs as u64);
    let incoming = genes.links.iter().filter(|link| link.to == output);
    let (biases, others): (Vec<_>, Vec<_>) = incoming.copied().partition(|link| link.from == bias);
    let [source] = others[..] else { return };
    let is_identity = genes.nodes.iter().any(|node| {
        (node.id, node.activation, node.aggregation)
            == (output, Activation::Identity, Aggregation::Sum)
    });
    let is_map = is_identity
        && biases.iter().chain([&source]).all(|link| link.port == Port::Sum)
        && (source.weight, source.timing) == (scale, Timing::Direct)
        && source.from.0 > (genes.inputs + genes.outputs) as u64
        && biases.first().map_or(0.0, |link| link.weight) == offset
        && genes.links.iter().all(|link| link.from != output);
    if !is_map {
        return;
    }
    genes.links.retain(|link| link.to != output);
    genes.nodes.retain(|node| node.id != output);
    let ends = genes.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
    for id in genes.nodes.iter_mut().map(|node| &mut node.id).chain(ends) {
        if *id == source.from {
            *id = output;
        }
    }
}
