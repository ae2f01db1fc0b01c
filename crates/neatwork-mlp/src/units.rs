//! A layered network's weights in other units.

use neatwork_core::{Unit, Units};

use crate::{
    Mlp, Transfer,
    mlp::{Layer, Origin},
    scaling::{Freedom, Rescale},
};

/// A centre that is more spreads from 0 than this is kept apart. In a bias it would take too many of
/// the digits of every sum.
const FAR: f64 = 1024.0;

/// The part of a unit's centre that is not folded into biases.
fn kept_centre(unit: &Unit) -> f32 {
    if unit.centre.abs() > FAR * unit.scale { unit.centre as f32 } else { 0.0 }
}

/// The units of what the layers themselves take or give, once the `centres` are set aside.
fn less_centres(units: &[Unit], centres: &[f32]) -> Vec<Unit> {
    let centres = centres.iter().copied().chain(std::iter::repeat(0.0));
    let less =
        |(unit, centre): (&Unit, f32)| Unit { centre: unit.centre - f64::from(centre), ..*unit };
    units.iter().zip(centres).map(less).collect()
}

impl Mlp {
    /// Makes the first layer take z where it took `centre + scale × z`.
    fn substitute_inputs(&mut self, units: &[Unit]) {
        let Some(layer) = self.layout().next() else { return };
        let (weights, biases) = self.weights[..layer.biases.end].split_at_mut(layer.biases.start);
        let (centres, scales): (Vec<f64>, Vec<f32>) =
            units.iter().map(|unit| (unit.centre, unit.scale as f32)).unzip();
        for (weights, bias) in weights.chunks_mut(layer.inputs).zip(biases) {
            *bias = (f64::from(*bias) + dot(weights, &centres)) as f32;
            weights.iter_mut().zip(&scales).for_each(|(weight, scale)| *weight *= scale);
        }
    }

    /// Makes the last layer sum to `centre + scale × z` where it summed to z.
    fn substitute_outputs(&mut self, units: &[Unit]) {
        let Some(layer) = self.layout().last() else { return };
        let (weights, biases) =
            self.weights[layer.weights.start..layer.biases.end].split_at_mut(layer.weights.len());
        for ((weights, bias), unit) in weights.chunks_mut(layer.inputs).zip(biases).zip(units) {
            weights
                .iter_mut()
                .for_each(|weight| *weight = (f64::from(*weight) * unit.scale) as f32);
            *bias = (unit.centre + unit.scale * f64::from(*bias)) as f32;
        }
    }
}

/// In several sums, so that none waits for its own last result.
fn dot(weights: &[f32], values: &[f64]) -> f64 {
    const SUMS: usize = 8;
    let (whole, rest) = weights.as_chunks::<SUMS>();
    let mut sums = [0.0; SUMS];
    for (weights, values) in whole.iter().zip(values.as_chunks::<SUMS>().0) {
        for at in 0..SUMS {
            sums[at] += f64::from(weights[at]) * values[at];
        }
    }
    let rest = rest.iter().zip(values.iter().skip(whole.len() * SUMS));
    rest.map(|(&weight, value)| f64::from(weight) * value).chain(sums).sum()
}

fn inverses(units: Vec<Unit>) -> Vec<Unit> {
    units.into_iter().map(Unit::inverse).collect()
}

impl Rescale for Mlp {
    fn freedoms(&self) -> Vec<Freedom> {
        let freedom = match self.last_transfer() {
            Transfer::Identity => Freedom::ScaleAndCentre,
            Transfer::Relu => Freedom::Scale,
            Transfer::Sigmoid | Transfer::Tanh | Transfer::Softmax => Freedom::Fixed,
        };
        vec![freedom; self.shape().1]
    }

    fn is_blank(&self) -> bool {
        // Any training or evolution would have moved a bias.
        let is_as_drawn = |layer: Layer| {
            let (bound, weights) = (layer.starting_bound(), &self.weights[layer.weights]);
            weights.iter().all(|&weight| weight != 0.0 && weight.abs() <= bound)
                && self.weights[layer.biases].iter().all(|&bias| bias == 0.0)
        };
        match self.origin {
            Origin::Random => true,
            Origin::Given => false,
            Origin::Unknown => self.centres().0.is_empty() && self.layout().all(is_as_drawn),
        }
    }

    fn make_standard(&mut self, units: &Units) {
        let (inputs, outputs) = self.centres();
        let (inputs, outputs) =
            (less_centres(&units.inputs, inputs), less_centres(&units.outputs, outputs));
        self.weights.truncate(self.weight_count());
        self.substitute_inputs(&inputs);
        self.substitute_outputs(&inverses(outputs));
    }

    fn make_raw(&mut self, units: &Units) {
        let all = units.inputs.iter().chain(&units.outputs);
        let centres = Vec::from_iter(all.take(self.centre_count()).map(kept_centre));
        if centres.iter().any(|&centre| centre != 0.0) {
            self.weights.extend(centres);
        }
        let (inputs, outputs) = self.centres();
        let (inputs, outputs) =
            (less_centres(&units.inputs, inputs), less_centres(&units.outputs, outputs));
        self.substitute_outputs(&outputs);
        self.substitute_inputs(&inverses(inputs));
        self.origin = Origin::Given;
    }
}
