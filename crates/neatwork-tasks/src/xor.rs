//! Exclusive or: the smallest task that needs a hidden node.

use neatwork_core::{Axis, Controller, Evaluation, Exhibit, HeatMap, Picture, Seed, Spec};
use neatwork_math::{Kernel, Lanes};
use neatwork_net::{Names, Network, Wiring};

use crate::{Arena, Candidate, Candidates, Definition, Rules, score_one_by_one};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is (4 − the summed error over the four cases)², so 16 is perfect.",
    solution: "It is solved when all four outputs are on the right side of 0.5.",
    ..Definition::new(|_| Ok(Box::new(Xor)))
};

const SPEC: Spec = Spec::new(2, 1, 1).deterministic();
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
        SPEC
    }

    fn score(&self, controller: &mut dyn Controller, _: Seed, _: Rules) -> Evaluation {
        if !controller.fits(SPEC.inputs, SPEC.outputs) {
            return Evaluation::new(f64::NAN);
        }
        judge(CASES.map(|(inputs, _)| {
            controller.reset();
            controller.activate(&inputs)[0]
        }))
    }

    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        rules.simd.run(CasesInLanes(candidates));
    }

    fn exhibits(&self, network: &Network, _: Seed, _: Rules) -> Vec<Exhibit> {
        const CELLS: u8 = 49;
        if !network.fits(SPEC.inputs, SPEC.outputs) {
            return Vec::new();
        }
        // The view runs from −0.1 to 1.1, so that the four cases are clear of its edge.
        let value = |cell: u8| 1.2 * (f32::from(cell) + 0.5) / f32::from(CELLS) - 0.1;
        let mut network = network.clone();
        let mut output = |inputs: [f32; 2]| {
            network.reset();
            network.activate(&inputs)[0]
        };
        let rows = (0..CELLS)
            .map(|b| (0..CELLS).map(|a| output([value(a), value(b)])).collect())
            .collect();
        let ticks: Vec<_> = [0.0f32, 0.5, 1.0].map(|at| ((at + 0.1) / 1.2, at.to_string())).into();
        let axes = ["a", "b"].map(|label| Axis { label: label.into(), ticks: ticks.clone() });
        let cases =
            CASES.map(|(inputs @ [a, b], _)| format!("({a}, {b}) gives {:.2}", output(inputs)));
        vec![Exhibit {
            title: "Decision surface".into(),
            caption: format!("Only the corners are scored: {}.", cases.join(", ")),
            picture: Picture::HeatMap(HeatMap {
                rows,
                axes,
                measure: "output".into(),
                range: [0.0, 1.0],
            }),
        }]
    }

    fn names(&self) -> Names {
        Names::new(&["a", "b"], &["a xor b"])
    }
}

struct CasesInLanes<'a>(&'a mut dyn Candidates);

impl Kernel for CasesInLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        if const { L::WIDTH < CASES.len() } {
            return score_one_by_one(&Xor, self.0, Rules::default());
        }
        let mut inputs = [zero; 2];
        for (column, input) in inputs.iter_mut().enumerate() {
            input
                .lanes_mut()
                .iter_mut()
                .zip(CASES)
                .for_each(|(lane, (case, _))| *lane = case[column]);
        }
        let mut memory = Wiring::default().memory(zero);
        while let Some(candidate @ Candidate { index, wiring, .. }) = self.0.next() {
            if !candidate.fits(&SPEC) {
                self.0.finish(index, Evaluation::new(f64::NAN));
                continue;
            }
            memory.refit(wiring, zero);
            let outputs = wiring.activate(&mut memory, &inputs)[0].lanes();
            self.0.finish(index, judge(std::array::from_fn(|case| outputs[case])));
        }
    }
}
