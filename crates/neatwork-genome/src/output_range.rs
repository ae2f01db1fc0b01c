//! Outputs in a range of the user's choice.

use neatwork_core::Error as SettingError;
use neatwork_net::{Activation, Aggregation, Timing};
use serde::{Deserialize, Serialize};

use crate::{Error, GenePool, Genes, NodeId, Port, Readout};

/// An end of this size is open. Files hold it in place of infinity, which JSON lacks.
const OPEN: f64 = 1e30;

/// The least and greatest value of every output, made from `[low, high]`. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]")]
pub struct OutputRange([f64; 2]);

impl From<[f64; 2]> for OutputRange {
    fn from(ends: [f64; 2]) -> Self {
        Self(ends.map(|end| end.clamp(-OPEN, OPEN)))
    }
}

impl OutputRange {
    pub(crate) fn check(self) -> Result<(), Error> {
        let Self([low, high]) = self;
        if (low as f32) < high as f32 {
            return Ok(());
        }
        let allowed = "two numbers, the lower first";
        Err(SettingError::setting("genome.output_range", format!("[{low}, {high}]"), allowed)
            .into())
    }

    /// An activation, with the offset and the scale that map its values onto the range. Between two
    /// ends it is `usual` if that is the sigmoid, and otherwise tanh.
    pub fn nodes(self, usual: Activation) -> Result<(Activation, f32, f32), Error> {
        self.check().map(|()| self.mapping(usual))
    }

    /// The activation of output nodes, and how to read them.
    fn output(self, usual: Activation) -> (Activation, Readout) {
        match self.mapping(usual) {
            (activation, 0.0, 1.0) => (activation, Readout::Plain),
            (Activation::Tanh, 0.5, 0.5) => (Activation::Tanh, Readout::Unit),
            (activation, offset, scale) => (activation, Readout::Scaled { offset, scale }),
        }
    }

    fn mapping(self, usual: Activation) -> (Activation, f32, f32) {
        let [low, high] = self.0.map(|end| end as f32);
        match self.0.map(|end| end.abs() < OPEN) {
            [false, false] => (Activation::Identity, 0.0, 1.0),
            [true, false] => (Activation::Relu, low, 1.0),
            [false, true] => (Activation::Relu, high, -1.0),
            [true, true] if usual == Activation::Sigmoid => (usual, low, reach(low, high)),
            [true, true] => {
                let middle = low.midpoint(high);
                (Activation::Tanh, middle, reach(middle, high).min(reach(-middle, -low)))
            }
        }
    }
}

/// The distance from `start` up to `end`, shortened so that rounding never carries a sum past it.
fn reach(start: f32, end: f32) -> f32 {
    let distance = end - start;
    if start + distance > end { distance.next_down() } else { distance }
}

/// Gives the genes the outputs that the pool's range calls for, if it has one.
pub(crate) fn impose(genes: &mut Genes, pool: &GenePool) {
    let Some(range) = pool.settings().output_range else { return };
    let (activation, readout) = range.output(pool.settings().output_activation);
    let first = genes.inputs as u64 + 1;
    let outputs = first..first + genes.outputs as u64;
    if let (Readout::Plain, Readout::Scaled { offset, scale }) = (genes.readout, readout) {
        outputs.clone().for_each(|output| remove_map(genes, NodeId(output), offset, scale));
    }
    for node in genes.nodes.iter_mut().filter(|node| outputs.contains(&node.id.0)) {
        if node.activation != activation {
            *node = pool.node(node.id, activation);
        }
    }
    genes.readout = readout;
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
