//! Giving a task's inputs in other units.

use std::ops::Deref;

use neatwork::{
    arena::{Candidate, Candidates, Rules},
    core::{TestResult, scripted},
    math::{Simd, exp, sigmoid},
    net::{Activation, Node, Source, Timing, Wiring},
    prelude::*,
};

/// The random controllers under which the inputs' moments are measured.
const PROBES: u64 = 20;
/// A random factor is within this many powers of ten of 1.
const DECADES: f32 = 4.0;
/// A random shift is within this many standard deviations.
const SHIFT: f32 = 50.0;

/// For each input, an offset and a factor: a controller sees `offset + factor × input`.
#[derive(Clone, Debug, Default)]
pub struct InputUnits(Vec<(f32, f32)>);

/// The mean and standard deviation of each input of a task, under random linear controllers.
#[derive(Clone, Debug)]
pub struct Moments(Vec<(f32, f32)>);

impl Moments {
    /// Measures them.
    pub fn of(spec: Spec, play: impl Fn(&mut dyn Controller, Seed) -> Evaluation) -> Self {
        let (mut sums, mut rows) = (vec![(0.0, 0.0); spec.inputs], 0.0);
        for seed in (0..PROBES).map(Seed) {
            let policy = |inputs: &[f32], outputs: &mut [f32]| {
                rows += 1.0;
                for ((sum, squares), input) in sums.iter_mut().zip(inputs) {
                    *sum += f64::from(*input);
                    *squares += f64::from(input * input);
                }
                let mut weights = seed.derive(0).rng();
                outputs.fill_with(|| sigmoid(inputs.iter().map(|x| x * weights.within(2.0)).sum()));
            };
            play(&mut scripted(spec.outputs, policy), seed);
        }
        let moments = |(sum, squares): (f64, f64)| {
            let mean = sum / rows;
            (mean as f32, (squares / rows - mean * mean).sqrt() as f32)
        };
        Self(sums.into_iter().map(moments).collect())
    }

    /// The same for an arena's task.
    pub fn in_arena(arena: &dyn Arena) -> Self {
        Self::of(arena.spec(), |net, seed| arena.score(net, seed, Rules::default()))
    }

    /// Each input with a mean of 0 and a deviation of 1.
    pub fn standardised(&self) -> InputUnits {
        InputUnits(
            self.0.iter().map(|(mean, deviation)| (-mean / deviation, 1.0 / deviation)).collect(),
        )
    }

    /// Each input shifted by up to 50 deviations, and times its own factor from 0.0001 to 10,000.
    pub fn scrambled(&self, seed: Seed) -> InputUnits {
        let mut rng = seed.rng();
        let unit = |&(_, deviation): &(f32, f32)| {
            let factor = exp(std::f32::consts::LN_10 * rng.within(DECADES));
            (factor * deviation * rng.within(SHIFT), factor)
        };
        InputUnits(self.0.iter().map(unit).collect())
    }
}

impl InputUnits {
    /// Plays with a controller that takes its inputs in these units. The default changes nothing.
    pub fn play<R>(
        &self,
        controller: &mut dyn Controller,
        play: impl FnOnce(&mut dyn Controller) -> R,
    ) -> R {
        if self.0.is_empty() {
            return play(controller);
        }
        play(&mut Converted { controller, units: self, row: Vec::new() })
    }

    /// The same as a network, with a node in front for each input.
    fn before(&self, inner: &Wiring) -> Wiring {
        let (inputs, mut wiring) = (self.0.len(), Wiring::default());
        let mut builder = wiring.rebuild(inputs, inputs + inner.nodes().len());
        for (from, &(offset, factor)) in self.0.iter().enumerate() {
            builder.link(Source { timing: Timing::Direct, from }, factor);
            builder.node(Node::new(Activation::Identity, 1.0, offset));
        }
        for (node, links) in inner.nodes() {
            for link in links {
                builder
                    .link(Source { from: link.source.from + inputs, ..link.source }, link.weight);
            }
            builder.node(node);
        }
        builder.finish(inner.outputs().iter().map(|position| position + inputs));
        wiring
    }
}

struct Converted<'a> {
    controller: &'a mut dyn Controller,
    units: &'a InputUnits,
    row: Vec<f32>,
}

impl Controller for Converted<'_> {
    fn reset(&mut self) {
        self.controller.reset();
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        self.row.clear();
        self.row.extend(
            inputs.iter().zip(&self.units.0).map(|(x, (offset, factor))| offset + x * factor),
        );
        self.controller.activate(&self.row)
    }
}

/// An arena whose inputs come in other units.
pub struct InUnits<A>(pub A, pub InputUnits);

impl<'a, A: Deref<Target = dyn Arena + 'a> + Send + Sync> Arena for InUnits<A> {
    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn score(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation {
        self.1.play(controller, |controller| self.0.score(controller, seed, rules))
    }

    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        self.0.score_all(&mut InFront(candidates, &self.1, Wiring::default()), rules);
    }

    fn test(&self, network: &Network, simd: Simd) -> TestResult {
        self.0.test(&self.1.before(network.wiring()).into(), simd)
    }
}

/// Candidates with their units in front, so that they can run in lanes.
struct InFront<'a>(&'a mut dyn Candidates, &'a InputUnits, Wiring);

impl Candidates for InFront<'_> {
    fn next(&mut self) -> Option<Candidate<'_>> {
        let candidate = self.0.next()?;
        self.2 = self.1.before(candidate.wiring);
        Some(Candidate { wiring: &self.2, ..candidate })
    }

    fn finish(&mut self, index: usize, evaluation: Evaluation) {
        self.0.finish(index, evaluation);
    }

    fn wants(&self, index: usize) -> bool {
        self.0.wants(index)
    }
}
