//! A layered network as a network file.

use std::ops::Range;

use neatwork_net::{
    Activation, Builder, MAX_INPUTS, MAX_NODES, Network, Node, Source, Timing, Wiring,
};

use crate::{Error, Mlp, Transfer};

fn add(
    builder: &mut Builder<'_>,
    activation: Activation,
    bias: f32,
    links: impl IntoIterator<Item = (usize, f32)>,
) {
    links
        .into_iter()
        .for_each(|(from, weight)| builder.link(Source { timing: Timing::Direct, from }, weight));
    builder.node(Node::new(activation, 1.0, bias));
}

impl Mlp {
    /// The same function as a [`Network`], which can be saved, exported and run in lanes.
    pub fn to_network(&self) -> Result<Network, Error> {
        // A softmax of n takes its n sums, n − 1 exponentials for each, and n reciprocals.
        let size = |&(units, transfer): &(usize, Transfer)| {
            if transfer == Transfer::Softmax { units.saturating_mul(units + 1) } else { units }
        };
        let (taken, added) = self.centres();
        let nodes =
            self.layers().iter().map(size).fold(taken.len() + added.len(), usize::saturating_add);
        if nodes > MAX_NODES || self.shape().0.max(self.shape().1) > MAX_INPUTS {
            return Err(Error::Unsupported("it has more inputs or nodes than a network file may"));
        }
        let mut wiring = Wiring::default();
        let mut builder = wiring.rebuild(self.shape().0, nodes);
        let mut below =
            add_shifts(&mut builder, 0..self.shape().0, taken.iter().map(|centre| -centre));
        for layer in self.layout() {
            let activation = layer.transfer.activation().unwrap_or(Activation::Identity);
            for (weights, &bias) in
                self.weights[layer.weights].chunks(layer.inputs).zip(&self.weights[layer.biases])
            {
                add(&mut builder, activation, bias, below.clone().zip(weights.iter().copied()));
            }
            below = below.end..below.end + layer.units;
            if layer.transfer == Transfer::Softmax {
                below = add_softmax(&mut builder, below);
            }
        }
        let outputs = add_shifts(&mut builder, below, added.iter().copied());
        builder.finish(outputs);
        Ok(wiring.into())
    }
}

/// Adds a node that shifts each of the last `values`, if there are shifts. Says where the values are then.
fn add_shifts(
    builder: &mut Builder<'_>,
    values: Range<usize>,
    shifts: impl ExactSizeIterator<Item = f32>,
) -> Range<usize> {
    let count = shifts.len();
    for (from, shift) in values.clone().zip(shifts) {
        add(builder, Activation::Identity, shift, [(from, 1.0)]);
    }
    values.start + count..values.end + count
}

/// Adds 1 / (1 + Σ exp(other − own)) for each of the `sums`, which cannot overflow into NaN.
fn add_softmax(builder: &mut Builder<'_>, sums: Range<usize>) -> Range<usize> {
    for (own, other) in sums
        .clone()
        .flat_map(|own| sums.clone().map(move |other| (own, other)))
        .filter(|(own, other)| own != other)
    {
        let links =
            if own < other { [(own, -1.0), (other, 1.0)] } else { [(other, 1.0), (own, -1.0)] };
        add(builder, Activation::Exp, 0.0, links);
    }
    let (count, others) = (sums.len(), sums.len() - 1);
    for first in (0..count).map(|own| sums.end + own * others) {
        add(builder, Activation::Inv, 1.0, (first..first + others).map(|from| (from, 1.0)));
    }
    sums.end + count * others..sums.end + count * count
}
