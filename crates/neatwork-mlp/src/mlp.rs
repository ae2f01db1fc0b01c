//! The layered network.

use std::ops::Range;

use neatwork_core::{Controller, Rng, Seed};
use serde::{Deserialize, Serialize};

use crate::{Error, MAX_WEIGHTS, Transfer, error::same_length};

/// Fully connected layers. It takes and gives raw values, in whatever units it was trained.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Mlp {
    inputs: usize,
    layers: Vec<(usize, Transfer)>,
    /// For each layer, each unit's weights in turn, and then the units' biases. Any centres come last.
    pub(crate) weights: Vec<f32>,
    #[serde(skip, default = "Origin::unknown")]
    pub(crate) origin: Origin,
    /// The last outputs that it gave as a controller, and room for the layer before.
    #[serde(skip)]
    values: [Vec<f32>; 2],
}

/// Where a network's weights came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// They were drawn by [`Mlp::new`], and mean nothing yet.
    Random,
    /// They were written, trained or evolved, so what they compute must be kept.
    #[default]
    Given,
    /// They came through serde, which does not keep this.
    #[serde(skip)]
    Unknown,
}

impl Origin {
    fn unknown() -> Self {
        Self::Unknown
    }
}

/// A layer, and where its numbers are.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub inputs: usize,
    pub units: usize,
    pub transfer: Transfer,
    pub weights: Range<usize>,
    pub biases: Range<usize>,
}

impl Layer {
    /// Glorot and Bengio's bound on random weights.
    pub fn starting_bound(&self) -> f32 {
        (6.0 / (self.inputs + self.units) as f32).sqrt()
    }
}

impl Mlp {
    /// A network with layers of these sizes and functions, the last being its outputs. Weights are
    /// random, at Glorot and Bengio's scale, and biases 0. Its first training fits that scale to
    /// the cases.
    pub fn new(inputs: usize, layers: &[(usize, Transfer)], seed: Seed) -> Result<Self, Error> {
        let mut mlp =
            Self::from_weights(inputs, layers, vec![0.0; count_weights(inputs, layers)?])?;
        mlp.randomise(&mut seed.rng());
        Ok(Self { origin: Origin::Random, ..mlp })
    }

    /// A network with the given weights: for each layer, each unit's in turn, and then the biases.
    /// [Centres](Mlp::centres) may follow the last layer's.
    pub fn from_weights(
        inputs: usize,
        layers: &[(usize, Transfer)],
        weights: Vec<f32>,
    ) -> Result<Self, Error> {
        let mlp = Self {
            inputs,
            layers: layers.into(),
            weights,
            origin: Origin::Given,
            values: Default::default(),
        };
        mlp.check().map(|()| mlp)
    }

    /// The numbers of inputs and outputs.
    pub fn shape(&self) -> (usize, usize) {
        (self.inputs, self.layers.last().map_or(0, |(units, _)| *units))
    }

    /// Each layer's size and function.
    pub fn layers(&self) -> &[(usize, Transfer)] {
        &self.layers
    }

    /// The weights into each unit of the layer at `index`.
    pub fn units(&self, index: usize) -> impl Iterator<Item = &[f32]> {
        self.layout()
            .nth(index)
            .into_iter()
            .flat_map(|layer| self.weights[layer.weights].chunks(layer.inputs))
    }

    /// What it takes from each input first, and what it adds to each [`Transfer::Identity`] output last.
    ///
    /// Both are empty unless it was trained on a column that lies over a thousand of its spreads from 0.
    /// Such an offset would drown the spread if it were folded into the biases, as others are.
    pub fn centres(&self) -> (&[f32], &[f32]) {
        self.weights[self.weight_count()..].split_at_checked(self.inputs).unwrap_or_default()
    }

    /// The outputs for one row of inputs.
    pub fn predict(&self, inputs: &[f32]) -> Result<Vec<f32>, Error> {
        same_length("inputs", self.inputs, inputs.len())?;
        let mut values = Default::default();
        self.propagate(inputs, &mut values);
        let [outputs, _] = values;
        Ok(outputs)
    }

    /// Plain sums in the order that its network has, so that evolving it repeats on any CPU.
    fn propagate(&self, inputs: &[f32], [now, before]: &mut [Vec<f32>; 2]) {
        now.clear();
        now.extend(inputs);
        let centres = self.centres();
        now.iter_mut().zip(centres.0).for_each(|(input, centre)| *input -= centre);
        for layer in self.layout() {
            std::mem::swap(now, before);
            let units =
                self.weights[layer.weights].chunks(layer.inputs).zip(&self.weights[layer.biases]);
            now.clear();
            now.extend(units.map(|(weights, &bias)| {
                weights.iter().zip(&*before).fold(bias, |sum, (weight, x)| sum + x * weight)
            }));
            layer.transfer.apply(0.0, now, layer.units);
        }
        now.iter_mut().zip(centres.1).for_each(|(output, centre)| *output += centre);
    }

    pub(crate) fn last_transfer(&self) -> Transfer {
        self.layers[self.layers.len() - 1].1
    }

    /// The number of weights and biases, without any centres.
    pub(crate) fn weight_count(&self) -> usize {
        self.layout().last().map_or(0, |layer| layer.biases.end)
    }

    /// The number of centres that it has, if it has any.
    pub(crate) fn centre_count(&self) -> usize {
        self.inputs + if self.last_transfer() == Transfer::Identity { self.shape().1 } else { 0 }
    }

    pub(crate) fn randomise(&mut self, rng: &mut Rng) {
        for layer in self.layout().collect::<Vec<_>>() {
            let bound = layer.starting_bound();
            self.weights[layer.weights].fill_with(|| rng.within(bound));
            self.weights[layer.biases].fill(0.0);
        }
        self.origin = Origin::Given;
    }

    pub(crate) fn layout(&self) -> impl Iterator<Item = Layer> {
        self.layers.iter().scan((self.inputs, 0), |(inputs, start), &(units, transfer)| {
            let middle = *start + *inputs * units;
            let layer = Layer {
                inputs: *inputs,
                units,
                transfer,
                weights: *start..middle,
                biases: middle..middle + units,
            };
            (*inputs, *start) = (units, middle + units);
            Some(layer)
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let count = count_weights(self.inputs, &self.layers)?;
        if self.weights.len() != count + self.centre_count() {
            same_length("weights", count, self.weights.len())?;
        }
        let finite = self.weights.iter().all(|weight| weight.is_finite());
        if finite { Ok(()) } else { Err(Error::Unsupported("every weight must be finite")) }
    }
}

neatwork_core::serde_checked!(Mlp);

fn count_weights(inputs: usize, layers: &[(usize, Transfer)]) -> Result<usize, Error> {
    let sizes: Vec<usize> =
        [inputs].into_iter().chain(layers.iter().map(|(units, _)| *units)).collect();
    let count = sizes
        .windows(2)
        .map(|pair| pair[0].saturating_add(1).saturating_mul(pair[1]))
        .fold(0, usize::saturating_add);
    if sizes.contains(&0) || !(1..=MAX_WEIGHTS).contains(&count) {
        let allowed = format!(
            "inputs and one or more layers, none empty, with at most {MAX_WEIGHTS} weights"
        );
        return Err(neatwork_core::Error::setting(
            "sizes",
            format!("{:?}", &sizes[..sizes.len().min(10)]),
            allowed,
        )
        .into());
    }
    Ok(count)
}

impl PartialEq for Mlp {
    fn eq(&self, other: &Self) -> bool {
        (&self.weights, self.inputs, &self.layers) == (&other.weights, other.inputs, &other.layers)
    }
}

impl Controller for Mlp {
    fn reset(&mut self) {}

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        assert_eq!(inputs.len(), self.inputs, "the network takes another number of inputs");
        let mut values = std::mem::take(&mut self.values);
        self.propagate(inputs, &mut values);
        self.values = values;
        &self.values[0]
    }

    fn fits(&self, inputs: usize, outputs: usize) -> bool {
        self.shape() == (inputs, outputs)
    }
}
