//! Tasks that need a memory.

use neatwork::prelude::*;

use super::labelled::{closeness, correct};
use crate::Problem;

/// Each step of a sequence is its inputs, and the answer if one is wanted then.
type Sequence = Vec<(Vec<f32>, Option<bool>)>;

fn problem(name: &'static str, budget: u64, sequences: Vec<Sequence>) -> Problem {
    Problem::closure(name, budget, [sequences[0][0].0.len(), 1], move |net, _| {
        let mut errors = Vec::new();
        for sequence in &sequences {
            net.reset();
            for (inputs, wanted) in sequence {
                let output = net.activate(inputs)[0];
                errors.extend(wanted.map(|wanted| (output - f32::from(wanted)).abs()));
            }
        }
        Evaluation::new(closeness(&errors)).solved_if(correct(&errors) == 1.0)
    })
    .with_memory()
}

/// Every string of five bits, with the answer that `wanted` gives for each prefix.
fn bit_strings(wanted: impl Fn(&[bool]) -> Option<bool>) -> Vec<Sequence> {
    let sequence = |number: u32| {
        let bits: Vec<bool> = (0..5).map(|bit| number >> bit & 1 == 1).collect();
        (0..5).map(|step| (vec![bits[step].into()], wanted(&bits[..=step]))).collect()
    };
    (0..32).map(sequence).collect()
}

pub fn problems() -> Vec<Problem> {
    let mut rng = Seed(0).rng();
    // A cue, then distraction on another input, and the cue is asked for at the end.
    let recall = (0..12).map(|case| {
        let (cue, length) = (case % 2 == 0, 5 + case);
        let step = |step| {
            (
                vec![if step == 0 { f32::from(cue) } else { 0.0 }, rng.within(1.0)],
                (step == length).then_some(cue),
            )
        };
        (0..=length).map(step).collect()
    });
    let two_steps_ago = bit_strings(|bits| bits.iter().rev().nth(2).copied());
    let parity = bit_strings(|bits| Some(bits.iter().filter(|&&bit| bit).count() % 2 == 1));
    vec![
        problem("memory: recall", 800, recall.collect()),
        problem("memory: two steps ago", 29_000, two_steps_ago),
        problem("memory: running parity", 4_000, parity),
    ]
}
