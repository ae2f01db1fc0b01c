//! Backpropagation through layers, a batch at a time, with a case in each row.

use neatwork_core::Rng;
use neatwork_math::{Kernel, Lanes, Simd};

use crate::{
    Cases, Error, Loss, Mlp, Model, Transfer,
    mlp::{Layer, Origin},
    product::{Matrix, add_product},
    scaling::Rescale,
};

/// What a layer gave for a batch.
struct Pass {
    layer: Layer,
    outputs: Vec<f32>,
    /// Under dropout, what each output was multiplied by and the products.
    thinned: Option<(Vec<f32>, Vec<f32>)>,
}

impl Pass {
    fn passed_on(&self) -> &[f32] {
        self.thinned.as_ref().map_or(&self.outputs, |(_, thinned)| thinned)
    }
}

/// A batch's mean loss, and its gradient if there is a place for it.
struct Backprop<'a> {
    mlp: &'a Mlp,
    batch: &'a Cases,
    loss: Loss,
    /// What each output of each hidden layer is multiplied by. It is empty without dropout.
    masks: Vec<Vec<f32>>,
    gradient: Option<&'a mut [f32]>,
}

impl Backprop<'_> {
    /// Apart from its generic caller, so that the kernel is compiled here and not in each user's crate.
    fn run_widest(self) -> f64 {
        Simd::Auto.run(self)
    }
}

impl Kernel for Backprop<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) -> f64 {
        let Self { mlp, batch, loss, masks, gradient } = self;
        let passes = forward(zero, mlp, &batch.inputs, masks);
        let Pass { layer: Layer { units, transfer, .. }, ref outputs, .. } =
            passes[passes.len() - 1];
        let cases = || outputs.chunks(units).zip(batch.targets.chunks(units));
        let total: f64 = cases()
            .map(|(outputs, targets)| loss.of(transfer, outputs, targets, &batch.target_scales))
            .sum();
        if let Some(gradient) = gradient {
            let mut slopes = vec![0.0; outputs.len()];
            for ((outputs, targets), slopes) in cases().zip(slopes.chunks_mut(units)) {
                loss.slopes(transfer, outputs, targets, slopes);
            }
            slopes.iter_mut().for_each(|slope| *slope /= batch.len() as f32);
            backward(zero, mlp, &batch.inputs, &passes, slopes, gradient);
        }
        total / batch.len() as f64
    }
}

#[inline(always)]
fn forward<L: Lanes>(zero: L, mlp: &Mlp, inputs: &[f32], masks: Vec<Vec<f32>>) -> Vec<Pass> {
    let (mut passes, mut masks) = (Vec::<Pass>::new(), masks.into_iter());
    for layer in mlp.layout() {
        let below = passes.last().map_or(inputs, Pass::passed_on);
        let weights = Matrix::new(&mlp.weights[layer.weights.clone()], layer.inputs);
        let mut outputs = mlp.weights[layer.biases.clone()].repeat(below.len() / layer.inputs);
        add_product(zero, &mut outputs, Matrix::new(below, layer.inputs), weights.transposed());
        layer.transfer.apply(zero, &mut outputs, layer.units);
        let thinned = masks.next().map(|mask| {
            let thinned = outputs.iter().zip(&mask).map(|(output, kept)| output * kept).collect();
            (mask, thinned)
        });
        passes.push(Pass { layer, outputs, thinned });
    }
    passes
}

/// Writes the gradient, given the loss's `slopes` by the last layer's sums.
#[inline(always)]
fn backward<L: Lanes>(
    zero: L,
    mlp: &Mlp,
    inputs: &[f32],
    passes: &[Pass],
    mut slopes: Vec<f32>,
    gradient: &mut [f32],
) {
    gradient.fill(0.0);
    for (index, Pass { layer, .. }) in passes.iter().enumerate().rev() {
        let below = passes[..index].last();
        let inputs = Matrix::new(below.map_or(inputs, Pass::passed_on), layer.inputs);
        let by_sum = Matrix::new(&slopes, layer.units);
        add_product(zero, &mut gradient[layer.weights.clone()], by_sum.transposed(), inputs);
        let by_bias = &mut gradient[layer.biases.clone()];
        for case in slopes.chunks(layer.units) {
            by_bias.iter_mut().zip(case).for_each(|(sum, slope)| *sum += slope);
        }

        let Some(below) = below else { break };
        let weights = Matrix::new(&mlp.weights[layer.weights.clone()], layer.inputs);
        let mut by_input = vec![0.0; below.outputs.len()];
        add_product(zero, &mut by_input, by_sum, weights);
        if let Some((mask, _)) = &below.thinned {
            by_input.iter_mut().zip(mask).for_each(|(slope, kept)| *slope *= kept);
        }
        below.layer.transfer.pull_back(&below.outputs, &mut by_input, layer.inputs);
        slopes = by_input;
    }
}

impl Mlp {
    fn masks(&self, cases: usize, dropout: f64, rng: &mut Rng) -> Vec<Vec<f32>> {
        let thinned = if dropout > 0.0 { self.layers().len() - 1 } else { 0 };
        let kept = (1.0 / (1.0 - dropout)) as f32;
        let mask = |&(units, _): &(usize, Transfer)| {
            (0..units * cases).map(|_| if rng.chance(dropout) { 0.0 } else { kept }).collect()
        };
        self.layers()[..thinned].iter().map(mask).collect()
    }
}

impl Model for Mlp {
    fn check(&self, cases: &Cases, loss: Loss) -> Result<(), Error> {
        if loss == Loss::CrossEntropy
            && !matches!(self.last_transfer(), Transfer::Sigmoid | Transfer::Softmax)
        {
            return Err(Error::Unsupported(
                "cross-entropy needs sigmoid or softmax outputs; use squared error",
            ));
        }
        cases.check_fit(self.shape())?;
        match self.last_transfer() {
            Transfer::Sigmoid => cases.check_reach(0.0, 1.0),
            Transfer::Tanh => cases.check_reach(-1.0, 1.0),
            // Cross-entropy takes a softmax's targets as counts, of any size.
            Transfer::Softmax if loss == Loss::SquaredError => cases.check_reach(0.0, 1.0),
            Transfer::Softmax | Transfer::Relu | Transfer::Identity => Ok(()),
        }
    }

    fn parameters(&mut self) -> &mut [f32] {
        self.origin = Origin::Given;
        let count = self.weight_count();
        &mut self.weights[..count]
    }

    fn rescalable(&mut self) -> Option<&mut dyn Rescale> {
        Some(self)
    }

    fn decaying(&self) -> Vec<std::ops::Range<usize>> {
        self.layout().map(|layer| layer.weights).collect()
    }

    fn evaluate(
        &self,
        batch: &Cases,
        loss: Loss,
        dropout: f64,
        rng: &mut Rng,
        gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (batch, masks) =
            (&batch.centred(self.centres()), self.masks(batch.len(), dropout, rng));
        Backprop { mlp: self, batch, loss, masks, gradient }.run_widest()
    }
}

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;
    use crate::Transfer::*;

    #[test]
    fn every_vector_width_gives_the_same_loss_and_gradient() {
        let layers = [(33, Tanh), (16, Relu), (7, Identity), (20, Sigmoid), (3, Softmax)];
        let (mlp, mut rng) = (Mlp::new(37, &layers, Seed(1)).unwrap(), Seed(2).rng());
        for (count, loss) in [(1, Loss::SquaredError), (35, Loss::CrossEntropy)] {
            let rows = (0..count).map(|_| ([0; 37].map(|_| rng.normal()), [0.0, 1.0, 0.0]));
            let batch = &Cases::from_rows(rows).unwrap();
            let masks = mlp.masks(count, 0.2, &mut rng);
            let [widest, baseline, scalar] = [Simd::Auto, Simd::Baseline, Simd::Off].map(|simd| {
                let (mut slopes, masks) = (vec![0.0; mlp.weights.len()], masks.clone());
                let gradient = Some(&mut slopes[..]);
                let mean = simd.run(Backprop { mlp: &mlp, batch, loss, masks, gradient });
                (mean, Vec::from_iter(slopes.into_iter().map(f32::to_bits)))
            });
            assert!(widest == scalar && baseline == scalar);
        }
    }
}
