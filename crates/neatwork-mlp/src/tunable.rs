//! Backpropagation through an evolved network of any shape.

use std::ops::Range;

use neatwork_core::{Unit, Units};
use neatwork_math::cos;
use neatwork_net::{Activation, Network, Node, Source, Timing, Wiring};

use crate::{
    Cases, Error, Loss, Model, Transfer,
    scaling::{Freedom, Rescale},
};

/// A feed-forward network whose weights and biases a [`Trainer`](crate::Trainer) can tune.
#[derive(Clone, Debug, PartialEq)]
pub struct Tunable {
    original: Network,
    /// Each node, with the positions that it reads.
    nodes: Vec<(Node, Vec<usize>)>,
    /// The links' weights, node after node, and then the nodes' biases.
    parameters: Vec<f32>,
    roles: Vec<Role>,
}

/// What training does with a node.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Learns,
    /// It only maps an output to between 0 and 1, and is left as it is.
    Bounds,
    /// It only adds this to an input or to a linear output. It is left as it is, since a weight other
    /// than 1 would round a small spread away beside a large offset.
    Shifts(f32),
}

fn roles(wiring: &Wiring) -> Vec<Role> {
    let nodes = Vec::from_iter(wiring.nodes().map(|(node, _)| node));
    let first_map = nodes.len() - wiring.unit_maps().map_or(0, |sources| sources.len());
    let is_linear = |node: &Node| (node.activation, node.gain) == (Activation::Identity, 1.0);
    let is_output = |position| wiring.outputs().contains(&position);
    let mut roles = Vec::new();
    for (index, (node, links)) in wiring.nodes().enumerate() {
        let is_shift = match Vec::from_iter(links)[..] {
            [link] if link.weight == 1.0 && is_linear(&node) => {
                let (from, own) = (link.source.from, wiring.inputs() + index);
                match from.checked_sub(wiring.inputs()) {
                    None => !is_output(own),
                    Some(source) => {
                        is_output(own)
                            && !is_output(from)
                            && is_linear(&nodes[source])
                            && roles[source] == Role::Learns
                    }
                }
            }
            _ => false,
        };
        roles.push(match (index >= first_map, is_shift) {
            (true, _) => Role::Bounds,
            (_, true) => Role::Shifts(node.bias),
            _ => Role::Learns,
        });
    }
    roles
}

/// The slope of an activation at z, where its value is y.
fn slope(activation: Activation, z: f32, y: f32) -> Option<f32> {
    Some(match activation {
        Activation::Identity => 1.0,
        Activation::Sigmoid => y * (1.0 - y),
        Activation::Tanh => 1.0 - y * y,
        Activation::Relu => f32::from(z > 0.0),
        Activation::Sin => cos(z),
        Activation::Gauss => -2.0 * z * y,
        Activation::Abs => z.signum(),
        _ => return None,
    })
}

impl Tunable {
    /// The model of a network without delayed links.
    pub fn new(network: &Network) -> Result<Self, Error> {
        let wiring = network.wiring();
        if wiring.is_recurrent()
            || wiring
                .nodes()
                .any(|(node, _)| !node.sums() || slope(node.activation, 0.0, 0.0).is_none())
        {
            return Err(Error::Unsupported(
                "only feed-forward networks of summing nodes and the seven basic activations can be tuned",
            ));
        }
        let nodes: Vec<(Node, Vec<usize>)> = wiring
            .nodes()
            .map(|(node, links)| (node, links.map(|link| link.source.from).collect()))
            .collect();
        let weights = wiring.nodes().flat_map(|(_, links)| links.map(|link| link.weight));
        let parameters = weights.chain(nodes.iter().map(|(node, _)| node.bias)).collect();
        Ok(Self { original: network.clone(), nodes, parameters, roles: roles(wiring) })
    }

    /// The network with its tuned weights.
    pub fn network(&self) -> Network {
        let (mut network, original) = (self.original.clone(), self.original.wiring());
        let (mut weights, biases) = self.parameters.split_at(original.link_count());
        network.rewire(|wiring| {
            let mut builder = wiring.rebuild(original.inputs(), self.nodes.len());
            for ((node, sources), &bias) in self.nodes.iter().zip(biases) {
                for (&from, &weight) in
                    sources.iter().zip(weights.split_off(..sources.len()).unwrap_or_default())
                {
                    builder.link(Source { timing: Timing::Direct, from }, weight);
                }
                builder.node(Node { bias, ..*node });
            }
            builder.body(original.body());
            builder.finish(original.outputs().iter().copied());
        });
        network
    }

    /// The unit of each input's value, and then of each node's.
    fn value_units(&self, units: &Units) -> Vec<Unit> {
        let (inputs, mut all) = (units.inputs.len(), units.inputs.clone());
        all.resize(inputs + self.nodes.len(), Unit::RAW);
        for (&position, &unit) in self.original.wiring().outputs().iter().zip(&units.outputs) {
            if position >= inputs {
                all[position] = unit;
            }
        }
        for (((_, sources), role), own) in self.nodes.iter().zip(&self.roles).zip(inputs..) {
            let &Role::Shifts(shift) = role else { continue };
            let (known, other, shift) = if sources[0] < inputs {
                (sources[0], own, shift)
            } else {
                (own, sources[0], -shift)
            };
            all[other] = Unit { centre: all[known].centre + f64::from(shift), ..all[known] };
        }
        all
    }

    /// Makes each value z where it was `centre + scale × z`.
    fn substitute(&mut self, units: &[Unit]) {
        let (weights, biases) = self.parameters.split_at_mut(self.original.wiring().link_count());
        let (mut weights, own_units) = (weights.iter_mut(), &units[self.original.inputs()..]);
        for (((node, sources), bias), own) in self.nodes.iter().zip(biases).zip(own_units) {
            let mut sum = f64::from(*bias);
            for (&from, weight) in sources.iter().zip(weights.by_ref()) {
                sum += f64::from(*weight) * units[from].centre;
                *weight = (f64::from(*weight) * units[from].scale / own.scale) as f32;
            }
            // Only a node with a gain has a centre.
            if own.centre != 0.0 {
                sum -= own.centre / f64::from(node.gain);
            }
            *bias = (sum / own.scale) as f32;
        }
    }
}

impl Rescale for Tunable {
    fn freedoms(&self) -> Vec<Freedom> {
        let outputs = self.original.wiring().outputs();
        let freedom = |&position: &usize| {
            let index = position.checked_sub(self.original.inputs())?;
            let (node, _) = self.nodes[index];
            let is_alone = outputs.iter().filter(|&&other| other == position).count() == 1;
            let is_free = is_alone && node.gain != 0.0 && self.roles[index] != Role::Bounds;
            match node.activation {
                Activation::Identity if is_free => Some(Freedom::ScaleAndCentre),
                Activation::Relu | Activation::Abs if is_free => Some(Freedom::Scale),
                _ => None,
            }
        };
        outputs.iter().map(|position| freedom(position).unwrap_or(Freedom::Fixed)).collect()
    }

    fn is_blank(&self) -> bool {
        false
    }

    fn make_standard(&mut self, units: &Units) {
        self.substitute(&self.value_units(units));
    }

    fn make_raw(&mut self, units: &Units) {
        self.substitute(&Vec::from_iter(self.value_units(units).into_iter().map(Unit::inverse)));
    }
}

impl Model for Tunable {
    fn check(&self, cases: &Cases, _: Loss) -> Result<(), Error> {
        cases.check_fit((self.original.inputs(), self.original.outputs()))
    }

    fn parameters(&mut self) -> &mut [f32] {
        &mut self.parameters
    }

    fn decaying(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let links = self.nodes.iter().map(|(_, sources)| {
            end += sources.len();
            end - sources.len()..end
        });
        links
            .zip(&self.roles)
            .filter(|(_, role)| **role == Role::Learns)
            .map(|(links, _)| links)
            .collect()
    }

    fn rescalable(&mut self) -> Option<&mut dyn Rescale> {
        Some(self)
    }

    /// An evolved network is too small to thin, so dropout does not apply.
    fn evaluate(
        &self,
        batch: &Cases,
        loss: Loss,
        _: f64,
        _: &mut neatwork_core::Rng,
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let wiring = self.original.wiring();
        let (weights, biases) = self.parameters.split_at(wiring.link_count());
        gradient.iter_mut().for_each(|gradient| gradient.fill(0.0));
        let mut total = 0.0;
        for (inputs, targets) in batch.rows() {
            let (mut values, mut slopes, mut rest) = (inputs.to_vec(), Vec::new(), weights.iter());
            for ((node, sources), &bias) in self.nodes.iter().zip(biases) {
                let z = node.gain
                    * sources
                        .iter()
                        .zip(rest.by_ref())
                        .fold(bias, |sum, (&from, weight)| sum + values[from] * weight);
                let y = node.activation.apply(z);
                values.push(y);
                slopes.push(node.gain * slope(node.activation, z, y).unwrap_or(0.0));
            }
            let outputs: Vec<f32> =
                wiring.outputs().iter().map(|&position| values[position]).collect();
            total += loss.of(Transfer::Sigmoid, &outputs, targets, &batch.target_scales);
            let Some(gradient) = gradient.as_deref_mut() else { continue };

            let mut blame = vec![0.0; values.len()];
            for ((&position, y), target) in wiring.outputs().iter().zip(outputs).zip(targets) {
                let spread =
                    if loss == Loss::CrossEntropy { (y * (1.0 - y)).max(1e-7) } else { 1.0 };
                blame[position] += (y - target) / spread / batch.len() as f32;
            }
            let mut link = weights.len();
            for (index, (_, sources)) in self.nodes.iter().enumerate().rev() {
                let (own, learns) = (
                    blame[inputs.len() + index] * slopes[index],
                    f32::from(self.roles[index] == Role::Learns),
                );
                gradient[weights.len() + index] += own * learns;
                for &from in sources.iter().rev() {
                    link -= 1;
                    gradient[link] += own * values[from] * learns;
                    blame[from] += own * weights[link];
                }
            }
        }
        total / batch.len() as f64
    }
}
