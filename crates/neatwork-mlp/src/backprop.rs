//! Backpropagation through layers, a batch at a time, with a case in each column.

use nalgebra::{DMatrix, DMatrixView, DMatrixViewMut};
use neatwork_core::Rng;

use crate::{Cases, Error, Loss, Mlp, Model, Transfer, mlp::Layer};

// Transposes here are copies: nalgebra 0.35's small products overrun views with a row stride.
fn matrix(data: &[f32], rows: usize) -> DMatrixView<'_, f32> {
    DMatrixView::from_slice(data, rows, data.len() / rows)
}

/// What a layer gave for a batch.
struct Pass {
    outputs: DMatrix<f32>,
    /// Under dropout, what each output was multiplied by and the products.
    thinned: Option<(DMatrix<f32>, DMatrix<f32>)>,
}

impl Pass {
    fn passed_on(&self) -> &[f32] {
        self.thinned.as_ref().map_or(&self.outputs, |(_, thinned)| thinned).as_slice()
    }
}

impl Mlp {
    fn forward(&self, batch: &Cases, dropout: f64, rng: &mut Rng) -> Vec<Pass> {
        let mut passes: Vec<Pass> = Vec::new();
        for Layer { inputs, units, transfer, weights, biases } in self.layout() {
            let below = passes.last().map_or(&batch.inputs[..], Pass::passed_on);
            let mut outputs =
                DMatrix::from_fn(units, batch.len(), |unit, _| self.weights[biases.start + unit]);
            outputs.gemm(
                1.0,
                &matrix(&self.weights[weights], inputs).transpose(),
                &matrix(below, inputs),
                1.0,
            );
            outputs.as_mut_slice().chunks_mut(units).for_each(|case| transfer.apply(case));

            let thinned = (dropout > 0.0 && passes.len() + 1 < self.layers().len()).then(|| {
                let mask = outputs.map(|_| {
                    if rng.chance(dropout) { 0.0 } else { (1.0 / (1.0 - dropout)) as f32 }
                });
                let thinned = outputs.component_mul(&mask);
                (mask, thinned)
            });
            passes.push(Pass { outputs, thinned });
        }
        passes
    }

    fn last_transfer(&self) -> Transfer {
        self.layers()[self.layers().len() - 1].1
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
        cases.check_fit(self.shape())
    }

    fn parameters(&mut self) -> &mut [f32] {
        &mut self.weights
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
        let passes = self.forward(batch, dropout, rng);
        let (outputs, last, width) =
            (&passes[passes.len() - 1].outputs, self.last_transfer(), self.shape().1);
        let cases = || outputs.as_slice().chunks(width).zip(batch.targets.chunks(width));
        let mean = cases().map(|(outputs, targets)| loss.of(last, outputs, targets)).sum::<f64>()
            / batch.len() as f64;
        let Some(gradient) = gradient else { return mean };

        let mut slopes = DMatrix::zeros(width, batch.len());
        for ((outputs, targets), slopes) in cases().zip(slopes.as_mut_slice().chunks_mut(width)) {
            loss.slopes(last, outputs, targets, slopes);
        }
        slopes /= batch.len() as f32;
        for (index, layer) in self.layout().enumerate().collect::<Vec<_>>().into_iter().rev() {
            let below = passes[..index].last();
            let inputs = matrix(below.map_or(&batch.inputs, Pass::passed_on), layer.inputs);
            let mut by_weight = DMatrixViewMut::from_slice(
                &mut gradient[layer.weights.clone()],
                layer.inputs,
                layer.units,
            );
            by_weight.gemm(1.0, &inputs, &slopes.transpose(), 0.0);
            gradient[layer.biases].copy_from_slice(slopes.column_sum().as_slice());

            let Some(Pass { outputs, thinned }) = below else { break };
            slopes = matrix(&self.weights[layer.weights], layer.inputs) * slopes;
            if let Some((mask, _)) = thinned {
                slopes.component_mul_assign(mask);
            }
            let cases = outputs
                .as_slice()
                .chunks(layer.inputs)
                .zip(slopes.as_mut_slice().chunks_mut(layer.inputs));
            cases.for_each(|(outputs, slopes)| {
                self.layers()[index - 1].1.pull_back(outputs, slopes)
            });
        }
        mean
    }
}
