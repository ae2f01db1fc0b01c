//! A layered network as a genome: its structure is fixed, and its weights evolve.

use neatwork_core::{Conversion, Distance, Genome, Grow, Rng, Size, Term, Unit, Units, Weights};
use serde::{Deserialize, Serialize};

use crate::{Mlp, Model, Transfer, mlp::Origin};

/// What a population of layered networks shares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MlpPool {
    /// Every member has this one's layers.
    pub template: Mlp,
    /// The standard deviation of a mutation, which moves every weight.
    pub step: f32,
}

impl Genome for Mlp {
    type Context = MlpPool;

    fn random(pool: &mut MlpPool, rng: &mut Rng) -> Self {
        let mut mlp = pool.template.clone();
        mlp.randomise(rng);
        mlp
    }

    fn mutate(&mut self, pool: &MlpPool, rng: &mut Rng) {
        for weight in self.parameters() {
            *weight = Some(*weight + pool.step * rng.normal())
                .filter(|moved| moved.is_finite())
                .unwrap_or(*weight);
        }
    }

    fn cross(&mut self, other: &Self, _: &MlpPool, rng: &mut Rng) {
        self.parameters()
            .iter_mut()
            .zip(&other.weights)
            .for_each(|(own, &theirs)| *own = [*own, theirs][rng.index(2)]);
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }

    fn belongs(&self, pool: &MlpPool) -> bool {
        (self.shape(), self.layers()) == (pool.template.shape(), pool.template.layers())
    }

    fn size(&self) -> Size {
        Size {
            hidden_nodes: self.layers().iter().rev().skip(1).map(|(units, _)| units).sum(),
            connections: self.weight_count(),
        }
    }
}

/// The mean gap between weights.
impl Distance for Mlp {
    fn distance(&self, other: &Self, _: &MlpPool) -> f64 {
        let gaps = self
            .weights
            .iter()
            .zip(&other.weights)
            .map(|(&a, &b)| (f64::from(a) - f64::from(b)).abs());
        gaps.sum::<f64>() / self.weights.len() as f64
    }
}

impl Weights for Mlp {
    fn weights(&self) -> &[f32] {
        &self.weights
    }

    fn set_weights(&mut self, weights: &[f32]) {
        assert!(weights.iter().all(|weight| weight.is_finite()), "weights must be finite");
        // Another network of its shape may have centres where it has none.
        weights.clone_into(&mut self.weights);
        self.check().expect("the weights must be as many as its own");
        self.origin = Origin::Given;
    }
}

impl Grow for Mlp {
    fn grow(&mut self, _: &mut MlpPool, _: &mut Rng) {}

    /// Inputs are centred and scaled, but not whitened.
    fn conversion(&self, units: &Units, _: &mut MlpPool) -> Option<Conversion<Self>> {
        let (inputs, last) = (self.shape().0, self.layers().len() - 1);
        let first_centre = self.weight_count();
        let mut all = units.inputs.clone();
        all.resize(inputs, Unit::RAW);
        all.extend(&units.outputs);
        all.resize(inputs + self.shape().1, Unit::RAW);

        let (mut weights, mut terms) = (vec![0.0; self.weights.len()], Vec::new());
        // An offset goes to a centre where there is one already, and otherwise to the biases.
        for (index, unit) in (first_centre..weights.len()).zip(&mut all) {
            terms.push(Term { from: index, to: index, factor: unit.scale });
            if self.weights[index] != 0.0 {
                weights[index] = std::mem::take(&mut unit.centre) as f32;
            }
        }
        for (depth, layer) in self.layout().enumerate() {
            for (unit, bias) in layer.biases.enumerate() {
                let own = if depth == last { all[inputs + unit] } else { Unit::RAW };
                weights[bias] = own.centre as f32;
                terms.push(Term { from: bias, to: bias, factor: own.scale });
                for (input, from) in
                    (0..layer.inputs).zip(layer.weights.start + unit * layer.inputs..)
                {
                    let source = if depth == 0 { all[input] } else { Unit::RAW };
                    let factor = own.scale / source.scale;
                    terms.push(Term { from, to: from, factor });
                    if source.centre != 0.0 {
                        terms.push(Term { from, to: bias, factor: -factor * source.centre });
                    }
                }
            }
        }
        Some(Conversion { base: Self::from_weights(inputs, self.layers(), weights).ok()?, terms })
    }

    fn input_count(&self) -> usize {
        self.shape().0
    }

    /// An output's bias says where it lies, and its weights how far it moves.
    fn output_units(&self) -> Vec<Unit> {
        let Some(layer) = self.layout().last().filter(|layer| layer.transfer == Transfer::Identity)
        else {
            return Vec::new();
        };
        let centres = self.centres().1.iter().chain(std::iter::repeat(&0.0));
        let units =
            self.units(self.layers().len() - 1).zip(&self.weights[layer.biases]).zip(centres);
        let unit = |((weights, &bias), &centre): ((&[f32], &f32), &f32)| Unit {
            centre: f64::from(bias) + f64::from(centre),
            scale: weights
                .iter()
                .map(|&weight| f64::from(weight) * f64::from(weight))
                .sum::<f64>()
                .sqrt(),
        };
        units.map(unit).collect()
    }
}
