//! Exclusive or: the smallest task that needs a hidden node.

use neatwork_core::{Controller, Evaluation, Seed, Spec};
use neatwork_math::{Kernel, Lanes, Simd};
use neatwork_net::{Names, Wiring};

use crate::{Arena, Entrant, Entrants, Rules, arena::one_by_one};

const CASES: [([f32; 2], f32); 4] =
    [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];

/// Fitness is (4 − Σ|error|)² over the four cases, each from a cleared memory. It is solved when
/// all four outputs are on the right side of 0.5.
#[derive(Clone, Copy, Debug, Default)]
pub struct Xor;

#[inline(always)]
fn judge(outputs: [f32; 4]) -> Evaluation {
    let (mut closeness, mut solved) = (4.0, true);
    for (output, (_, wanted)) in outputs.into_iter().zip(CASES) {
        let error = (f64::from(output) - f64::from(wanted)).abs();
        closeness -= error;
        // An output this near 0.5 could fall on the other side in another precision.
        solved &= (output - 0.5) * (2.0 * wanted - 1.0) > 1e-5;
    }
    // Unbounded outputs must not be rewarded for a huge error.
    let closeness = if closeness < 0.0 { 0.0 } else { closeness };
    let mut evaluation = Evaluation::new(closeness * closeness).solved_if(solved);
    evaluation.steps = CASES.len() as u64;
    evaluation
}

impl Arena for Xor {
    fn spec(&self) -> Spec {
        Spec::new(2, 1, 1).deterministic()
    }

    fn score(&self, controller: &mut dyn Controller, _: Seed, _: Rules) -> Evaluation {
        judge(CASES.map(|(inputs, _)| {
            controller.reset();
            controller.activate(&inputs)[0]
        }))
    }

    fn score_all(&self, entrants: &mut dyn Entrants, rules: Rules) {
        match rules.simd {
            Simd::Off => one_by_one(self, entrants, rules),
            simd => simd.run(CasesInLanes(entrants)),
        }
    }

    fn names(&self) -> Names {
        Names::new(&["a", "b"], &["a xor b"])
    }
}

struct CasesInLanes<'a>(&'a mut dyn Entrants);

impl Kernel for CasesInLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let mut inputs = [zero; 2];
        for (column, input) in inputs.iter_mut().enumerate() {
            input
                .lanes_mut()
                .iter_mut()
                .zip(CASES)
                .for_each(|(lane, (case, _))| *lane = case[column]);
        }
        let mut memory = Wiring::default().memory(zero);
        while let Some(Entrant { index, wiring, .. }) = self.0.next() {
            memory.refit(wiring, zero);
            let outputs = wiring.activate(&mut memory, &inputs)[0].lanes();
            self.0.finish(index, judge(std::array::from_fn(|case| outputs[case])));
        }
    }
}
