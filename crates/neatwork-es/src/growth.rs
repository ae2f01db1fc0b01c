//! Growing a structure without forgetting what was learnt of its weights.

use std::collections::BTreeMap;

use neatwork_core::{Grow, Rng};

use crate::{Distribution, Parameters, shape::Origin, vectors::typical};

/// A new node's own weights are sampled with at least this share of a new start's step.
const NODE_STEP: f64 = 0.25;

/// The size of each weight at which the sum of its node is of ordinary size.
pub(crate) fn scales(genome: &impl Grow) -> Vec<f64> {
    genome.fan_ins().into_iter().map(|count| 1.0 / (count as f64).sqrt()).collect()
}

/// About how far the samples of a distribution over a genome's weights move the sum of a node.
pub(crate) fn width(genome: &impl Grow, distribution: &Distribution) -> f64 {
    match typical(&scales(genome)) {
        0.0 => distribution.step,
        scale => (distribution.spread() / scale).max(1e-12),
    }
}

/// A distribution of this [`width`] around a genome's weights.
pub(crate) fn around(genome: &impl Grow, width: f64, parameters: &Parameters) -> Distribution {
    let origins = Vec::from_iter(scales(genome).into_iter().map(Origin::New));
    let mean = genome.weights().iter().map(|&weight| weight.into()).collect();
    Distribution::new(Vec::new(), width, usize::MAX).extended(
        mean,
        &origins,
        parameters.full_covariance,
    )
}

/// Grows `genome` so many times, and says where each of its weights was before, unless it is new.
pub(crate) fn grow_genome<G: Grow>(
    genome: &mut G,
    times: usize,
    context: &mut G::Context,
    rng: &mut Rng,
) -> Vec<Option<usize>> {
    let ids =
        |genome: &G| Vec::from_iter((0..genome.weights().len()).map(|at| genome.weight_id(at)));
    let places = BTreeMap::from_iter(ids(genome).into_iter().zip(0..));
    (0..times).for_each(|_| genome.grow(context, rng));
    G::end_generation(context);
    ids(genome).iter().map(|id| places.get(id).copied()).collect()
}

/// Grows `genome` so many times, and extends the distribution over its weights to fit. At the mean it
/// does what it did, and the old weights keep their covariance.
///
/// # Panics
/// If the distribution has not one coordinate for each weight.
pub fn grow<G: Grow>(
    genome: &mut G,
    distribution: &mut Distribution,
    times: usize,
    context: &mut G::Context,
    parameters: &Parameters,
    rng: &mut Rng,
) {
    let size = genome.weights().len();
    assert_eq!(distribution.mean.len(), size, "give a distribution over the genome's weights");
    let width = width(genome, distribution);
    let places = grow_genome(genome, times, context, rng);
    let (scales, fan_ins) = (scales(genome), genome.fan_ins());
    let coordinate = |(index, &weight): (usize, &f32)| {
        if let Some(place) = places[index] {
            return (distribution.mean[place], Origin::Old(place));
        }
        // A new weight of 0 is all that holds new structure back from the outputs, so its steps are
        // about as small as the old ones.
        let width = if weight == 0.0 {
            parameters.new_step * width
        } else {
            width.max(NODE_STEP * parameters.step)
        };
        let gain = if fan_ins[index] > 1 { parameters.node_gain * scales[index] } else { 1.0 };
        (gain * f64::from(weight), Origin::New(width * scales[index] / distribution.step))
    };
    let (mean, origins): (_, Vec<_>) = genome.weights().iter().enumerate().map(coordinate).unzip();
    *distribution = distribution.extended(mean, &origins, parameters.full_covariance);
}
