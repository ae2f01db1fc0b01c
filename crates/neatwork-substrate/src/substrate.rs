//! Layers of nodes with coordinates, and how a pattern's answers become their weights.

use neatwork_core::{Section, Size, settings};
use neatwork_net::{Activation, Names, Network, Wiring};
use serde::{Deserialize, Serialize};

use crate::{Error, Layer, MAX_LAYERS, MAX_LINKS, MAX_NODES};

const MAX_COORDINATE: f32 = 1e6;

const INPUT_NAMES: [&str; 6] =
    ["source x", "source y", "target x", "target y", "x difference", "y difference"];

settings! {
    /// The layers that HyperNEAT's pattern network gives weights to.
    pub struct SubstrateSettings in "substrate" {
        /// The layers from the inputs to the outputs, each [columns, rows] or a list of [x, y]. If
        /// there are any, genomes are pattern networks that give these layers their weights.
        layers: Vec<Layer> = Vec::new();
        /// A link is left out unless the pattern's answer, from -1 to 1, is larger in size than this.
        /// Weights rise from 0 there.
        expression_threshold: f64 = 0.2, from 0, to 0.99;
        /// The largest weight or bias.
        weight_scale: f64 = 3.0, from 1e-9, to 1e6;
        /// The activation of the nodes in hidden layers, such as "tanh" or "relu".
        layer_activation: Activation = Activation::Tanh;
    }
}

/// How the last layer's nodes make outputs: `offset + scale × activation(sum)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outputs {
    /// The function of each node's sum.
    pub activation: Activation,
    /// What is added.
    pub offset: f32,
    /// What the function's value is multiplied by.
    pub scale: f32,
}

/// Between 0 and 1.
impl Default for Outputs {
    fn default() -> Self {
        Self { activation: Activation::Sigmoid, offset: 0.0, scale: 1.0 }
    }
}

/// Layers of nodes with coordinates, each of which feeds the next.
///
/// The pattern network's six inputs are the x and y of a link's source, those of its target, and
/// the target's less the source's. It has two outputs for each layer after the first: the weight of
/// a link into that layer, and the bias of the target, which is asked with the source at (0, 0).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct Substrate {
    pub(crate) settings: SubstrateSettings,
    pub(crate) outputs: Outputs,
}

neatwork_core::serde_checked!(Substrate);

impl Substrate {
    /// A substrate whose outputs lie between 0 and 1. One that passes a limit is refused before any
    /// node is laid out.
    pub fn new(settings: SubstrateSettings) -> Result<Self, Error> {
        Self::with_outputs(settings, Outputs::default())
    }

    /// A substrate with other outputs.
    pub fn with_outputs(settings: SubstrateSettings, outputs: Outputs) -> Result<Self, Error> {
        let substrate = Self { settings, outputs };
        substrate.check().map(|()| substrate)
    }

    /// Its layers, from the inputs to the outputs.
    pub fn layers(&self) -> &[Layer] {
        &self.settings.layers
    }

    /// The inputs and outputs of the networks that it makes.
    pub fn shape(&self) -> (usize, usize) {
        let layers = self.layers();
        (layers[0].nodes(), layers[layers.len() - 1].nodes())
    }

    /// The inputs and outputs of a pattern network for it.
    pub fn pattern_shape(&self) -> (usize, usize) {
        (INPUT_NAMES.len(), 2 * (self.layers().len() - 1))
    }

    /// Refuses a pattern network of another shape.
    pub fn check_pattern(&self, pattern: &Network) -> Result<(), Error> {
        let (expected, actual) = (self.pattern_shape(), (pattern.inputs(), pattern.outputs()));
        if expected == actual { Ok(()) } else { Err(Error::Shape { expected, actual }) }
    }

    /// Labels for a pattern network's inputs and outputs.
    pub fn pattern_names(&self) -> Names {
        let pair = |layer| [format!("weight {layer}"), format!("bias {layer}")];
        let outputs = (1..self.layers().len()).flat_map(pair).collect();
        Names { inputs: INPUT_NAMES.map(String::from).into(), outputs }
    }

    /// The links of a network that leaves none out.
    pub fn most_links(&self) -> usize {
        let pairs = self.layers().windows(2);
        pairs
            .map(|pair| pair[0].nodes().saturating_mul(pair[1].nodes()))
            .fold(0, usize::saturating_add)
    }

    /// The hidden nodes and connections, biases included, of a network that it made.
    pub fn size(&self, wiring: &Wiring) -> Size {
        let nodes = wiring.nodes().take(self.nodes());
        let connections = nodes.map(|(node, links)| links.count() + usize::from(node.bias != 0.0));
        Size { hidden_nodes: self.nodes() - self.shape().1, connections: connections.sum() }
    }

    /// The nodes of all layers but the first.
    pub(crate) fn nodes(&self) -> usize {
        self.layers()[1..].iter().map(Layer::nodes).sum()
    }

    fn check(&self) -> Result<(), Error> {
        self.settings.check()?;
        if ![self.settings.layer_activation, self.outputs.activation]
            .iter()
            .all(|one| Activation::ALL.contains(one))
        {
            return Err(Error::setting(
                "substrate.layer_activation",
                "a table",
                "a built-in activation",
            ));
        }
        let layers = self.layers();
        let refuse = |value: String, allowed: String| {
            Err(Error::setting("substrate.layers", format!("({value})"), allowed))
        };
        if !(2..=MAX_LAYERS).contains(&layers.len()) {
            let allowed = format!("from 2 to {MAX_LAYERS} layers, inputs and outputs included");
            return refuse(format!("a list of {}", layers.len()), allowed);
        }
        for (index, layer) in layers.iter().enumerate() {
            if layer.nodes() == 0 {
                return refuse(format!("layer {index} is empty"), "layers with nodes".into());
            }
            let Layer::Points(points) = layer else { continue };
            let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
            if let Some(value) = points.iter().flatten().find(|value| !allowed.contains(value)) {
                let allowed = format!("coordinates within ±{MAX_COORDINATE:e}");
                return refuse(format!("layer {index} has a node at {value}"), allowed);
            }
        }
        let nodes = layers.iter().map(Layer::nodes).fold(0, usize::saturating_add);
        for (count, what, most) in
            [(nodes, "nodes", MAX_NODES), (self.most_links(), "possible links", MAX_LINKS)]
        {
            if count > most {
                let allowed = format!("at most {most} {what}; use smaller layers");
                return refuse(format!("{count} {what}"), allowed);
            }
        }
        let Outputs { offset, scale, .. } = self.outputs;
        if offset.is_finite() && scale.is_finite() {
            Ok(())
        } else {
            Err(Error::setting("outputs", format!("{offset} + {scale} × value"), "finite"))
        }
    }
}
