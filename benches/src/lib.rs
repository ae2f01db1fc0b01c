//! A varied suite of tasks that are not built in, on which the searches are compared.

mod control;
pub mod creatures;
mod labelled;
mod memory;
mod units;

use neatwork::{Error, prelude::*};
pub use units::{InUnits, InputUnits, Moments};

type Fitness = dyn Fn(&mut dyn Controller, Seed) -> Evaluation + Sync;

/// A task of the suite.
pub struct Problem {
    spec: Spec,
    target: Option<f64>,
    fitness: Box<Fitness>,
}

impl Problem {
    fn new(
        inputs: usize,
        outputs: usize,
        fitness: impl Fn(&mut dyn Controller, Seed) -> Evaluation + Sync + 'static,
    ) -> Self {
        Self { spec: Spec::new(inputs, outputs, 1), target: None, fitness: Box::new(fitness) }
    }

    fn with_target(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    fn with_memory(self) -> Self {
        Self { spec: self.spec.with_memory(), ..self }
    }

    /// The moments of its inputs.
    pub fn moments(&self) -> Moments {
        Moments::of(self.spec, &self.fitness)
    }

    /// Runs a search on one thread, as a closure whose inputs come in these units.
    pub fn run(&self, mut settings: Settings, units: &InputUnits) -> Result<Outcome, Error> {
        (settings.goal.target, settings.genome.recurrent) = (self.target, self.spec.needs_memory);
        let neat = Neat::new(self.spec.inputs, self.spec.outputs).settings(settings).threads(1);
        neat.run_seeded(|net, trial| units.play(net, |net| (self.fitness)(net, trial.seed)))
    }
}

/// Every task, by name.
pub fn suite() -> Vec<(&'static str, Problem)> {
    [labelled::problems(), control::problems(), memory::problems()].into_iter().flatten().collect()
}
