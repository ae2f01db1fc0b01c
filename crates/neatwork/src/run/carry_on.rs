//! Changing a run that has begun. Every way to resume one comes here.

use std::any::Any;

use neatwork_evolve::GoalSettings;
use neatwork_genome::{Mutation, Table};

use super::{Run, SerdeStrategy};
use crate::{
    Engine, Error, Phenotype, Settings,
    engine::{BuiltIn, check_budget},
    self_play::League,
};

/// The settings that a run keeps from its start, whole sections included.
const FIXED: &[&str] = &[
    "run.seed",
    "run.preset",
    "run.start_from",
    "run.strategy",
    "run.search",
    "diversity.metric",
    "diversity.bounds",
    "diversity.cells",
    "diversity.axis_cells",
    "diversity.centroids",
    "diversity.learning_rate",
    "diversity.floor",
    "task.",
    "substrate.",
    "self_play.second_player",
    "genome.output_range",
];

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Run<S, P> {
    /// Takes up the program's own mutation and settings, and checks that the run can go on.
    pub(crate) fn carry_on(
        &mut self,
        mutation: Option<Mutation>,
        settings: Settings,
    ) -> Result<(), Error> {
        if let Some(keeper) = &self.keeper {
            keeper.refuse_to_undo_edits(self.settings(), &settings)?;
        }
        self.refuse_unused(mutation.as_ref())?;
        let strategy: &mut dyn Any = self.state.search.strategy_mut();
        if let Some(Engine(strategy)) = strategy.downcast_mut().filter(|_| mutation.is_some()) {
            let mut pool = strategy.pool().clone();
            pool.set_mutation(mutation);
            strategy.reconfigure(pool, &self.state.settings)?;
        }
        self.limit_pruning();
        self.check_unchanged()?;
        self.reconfigure(settings)
    }

    /// A run keeps the activations that it began with, so it need not be given any.
    pub(crate) fn check_activations(&self, given: &[Table]) -> Result<(), Error> {
        if given.is_empty()
            || self.engine().is_some_and(|engine| engine.pool().activations() == given)
        {
            return Ok(());
        }
        let names = format!("{:?}", Vec::from_iter(given.iter().map(Table::name)));
        let allowed =
            "just the functions that the run began with, or left out, since it keeps those";
        Err(Error::setting("activation", names, allowed))
    }

    /// Pruning would undo any rule that a mutation holds weights to, and it sees none of a pattern's inputs.
    pub(super) fn limit_pruning(&mut self) {
        let pool = self.engine().map(Engine::pool);
        if self.substrate().is_some()
            || pool.is_some_and(|pool| pool.has_mutation() || pool.lacks_its_mutation())
        {
            self.state.search.forbid_pruning();
        }
    }

    pub(crate) fn refuse_unused(&self, mutation: Option<&Mutation>) -> Result<(), Error> {
        if mutation.is_some() && !self.engine().is_some_and(Engine::mutates) {
            let allowed = "given to a search that mutates, such as `Preset::Classic`";
            return Err(Error::setting("mutation", "(a closure)", allowed));
        }
        Ok(())
    }

    /// Refuses to go on without something that a checkpoint cannot hold. A run can be read without
    /// those, so loading leaves this to its first result.
    pub(crate) fn check_unchanged(&mut self) -> Result<(), Error> {
        if self.is_checked {
            return Ok(());
        }
        if self.settings().task.checksum()? != self.state.task_checksum {
            let cause =
                "the task's file has changed since the run began; restore it, or start a new run";
            return Err(Error::Format(cause.into()));
        }
        if self.engine().is_some_and(|engine| engine.pool().lacks_its_mutation()) {
            let allowed = "the closure that the run began with, given again to `Neat::mutation` or `Evolution::restore_mutation`";
            return Err(Error::setting("mutation", "(not set)", allowed));
        }
        self.is_checked = true;
        Ok(())
    }

    /// Changes settings from the next generation that is bred. A strategy of the user's is not made from
    /// settings, so only its goal can change. On an error nothing changes.
    pub(crate) fn reconfigure(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        self.check_goal(&settings.goal)?;
        let (engine, has_scores) = (self.engine(), self.search().evaluations() > 0);
        self.settings().refuse_changes(&settings, |key| match (key, engine) {
            ("goal.objective", _) => has_scores,
            // The other searches keep the units of their first generations.
            ("run.input_ranges", Some(engine)) => engine.mutates(),
            (_, Some(_)) => FIXED.iter().any(|fixed| key.starts_with(fixed)),
            (_, None) => !key.starts_with("goal."),
        })?;
        // A population that is already there costs no more memory under a lower budget.
        if settings.run.population > self.settings().run.population {
            check_budget(&settings)?;
        }
        let strategy: &mut dyn Any = self.state.search.strategy_mut();
        if let Some(engine) = strategy.downcast_mut::<Engine>() {
            let (inputs, _) = engine.pool().shape();
            let assumed = settings.assumed_inputs(inputs)?;
            engine.configure(&settings)?;
            self.state.search.expect_inputs(inputs, assumed);
        }
        self.state.search.set_goal(settings.goal.clone())?;
        self.state.settings = settings;
        Ok(())
    }

    /// Its strategy, if that is a built-in one.
    pub(crate) fn engine(&self) -> Option<&Engine> {
        self.state.engine()
    }

    pub(crate) fn league(&self) -> Option<&League> {
        self.state.league()
    }

    pub(super) fn check_goal(&self, goal: &GoalSettings) -> Result<(), Error> {
        self.league().map_or(Ok(()), |league| league.check_goal(goal))
    }

    /// The fitness of one network must not be taken for the result of a game.
    pub(crate) fn refuse_self_play(&self) -> Result<(), Error> {
        let allowed = "another search, unless it is run by `self_play` or `start_self_play`";
        self.league()
            .map_or(Ok(()), |_| Err(Error::setting("run.search", "\"self_play\"", allowed)))
    }
}
