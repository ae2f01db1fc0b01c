//! Starting the run that has been set up.

use neatwork_arena::Arena;
use neatwork_evolve::{Evaluator, IntoEvaluation, RealTime, StopReason, Strategy, Trial, Workers};
use neatwork_genome::{GenePool, Genome, GenomeSettings};
use neatwork_net::{Names, Network};

use super::{Neat, Origin, arena_traits::ArenaTraits};
use crate::{
    Closure, Engine, Error, Evolution, InArena, LocalClosure, OnSubstrate, Outcome, Patterned,
    Reward, Settings,
    engine::{gene_pool, population},
};

type MakeEvaluator<'a> =
    Box<dyn FnOnce(&Evolution) -> Result<Box<dyn Evaluator<Genome> + 'a>, Error> + 'a>;

impl Neat<'_> {
    /// Runs on all cores. `fitness` gets each network with a fresh memory, and returns an `f32`,
    /// an `f64`, an [`Evaluation`](neatwork_core::Evaluation) or a `Result` of one of them.
    ///
    /// An `Err` ends the run, with the [best so far](Error::best). A panic saves the run, and
    /// reaches the caller.
    pub fn run<R: IntoEvaluation>(
        self,
        fitness: impl Fn(&mut Network) -> R + Sync,
    ) -> Result<Outcome, Error> {
        self.run_with(|| (), |(), network, _| fitness(network))
    }

    /// [`Neat::run`], with seeds for each evaluation.
    pub fn run_seeded<R: IntoEvaluation>(
        self,
        fitness: impl Fn(&mut Network, Trial) -> R + Sync,
    ) -> Result<Outcome, Error> {
        self.run_with(|| (), |(), network, trial| fitness(network, trial))
    }

    /// [`Neat::run_seeded`], with a state that `init` makes once for each thread. The run repeats
    /// only if no result depends on what the state was used for before.
    pub fn run_with<S: Send, R: IntoEvaluation>(
        self,
        init: impl Fn() -> S + Sync,
        fitness: impl Fn(&mut S, &mut Network, Trial) -> R + Sync,
    ) -> Result<Outcome, Error> {
        self.evaluate_networks(|_| Ok(Closure::new(init, fitness)))
    }

    /// [`Neat::run_seeded`] on the calling thread, in ask order.
    pub fn run_local<R: IntoEvaluation>(
        self,
        fitness: impl FnMut(&mut Network, Trial) -> R,
    ) -> Result<Outcome, Error> {
        self.evaluate_networks(|_| Ok(LocalClosure::new(fitness)))
    }

    /// Runs in an arena, on all cores and in vector lanes.
    pub fn run_in(self, arena: &dyn Arena) -> Result<Outcome, Error> {
        let simd = self.simd;
        self.in_arena(arena).evaluate_networks(|run| {
            arena.check(run.shape())?;
            Ok(InArena::new(arena, run.settings().task.rules(simd)))
        })
    }

    /// Runs on the built-in task that the settings name.
    pub fn solve(self) -> Result<Outcome, Error> {
        let simd = self.simd;
        self.evaluate_networks(|run| {
            let task = &run.settings().task;
            let arena = task.arena()?;
            arena.check(run.shape())?;
            Ok(InArena::new(arena, task.rules(simd)))
        })
    }

    /// [`Neat::evaluate_with`] an evaluator of any genome that is [`Express`](neatwork_net::Express).
    /// Under HyperNEAT it gets the substrate's networks.
    pub fn evaluate_networks<E: Evaluator<Genome> + Evaluator<Patterned<Genome>>>(
        self,
        make: impl FnOnce(&Evolution) -> Result<E, Error>,
    ) -> Result<Outcome, Error> {
        let simd = self.simd;
        self.evaluate_with(|run| Ok(OnSubstrate::new(make(run)?, run.substrate(), simd)))
    }

    /// Runs with the evaluator that `make` gives for the run, before anything is saved. Every other
    /// way to run comes here.
    pub fn evaluate_with<E: Evaluator<Genome>>(
        self,
        make: impl FnOnce(&Evolution) -> Result<E, Error>,
    ) -> Result<Outcome, Error> {
        self.evaluate_boxed(Box::new(|run| Ok(Box::new(make(run)?))))
    }

    /// Not generic, so that the run loop is compiled once, and not in each program that uses it.
    fn evaluate_boxed(mut self, make: MakeEvaluator<'_>) -> Result<Outcome, Error> {
        let mut evolution = self.begin()?;
        let evaluator = &mut *make(&evolution)?;
        evolution.check_evaluator(evaluator)?;
        evolution.state.search.set_deterministic(evaluator.is_deterministic());
        self.open_folder(&mut evolution)?;
        evolution.run_observed(evaluator, &mut self.observers).map_err(|error| {
            match evolution.state.outcome(StopReason::Failed) {
                Ok(best) => Error::Aborted { error: error.into(), best: best.into() },
                Err(_) => error,
            }
        })
    }

    /// The search as ask and tell. The run may outlive what [`Neat::observe`] borrows, so give
    /// observers to [the run itself](crate::Run::observe).
    pub fn start(mut self) -> Result<Evolution, Error> {
        if !self.observers.is_empty() {
            let allowed = "called on the run that `start` returns, when the loop is yours";
            return Err(Error::setting("observe or inspect", "(set)", allowed));
        }
        let mut evolution = self.begin()?;
        if let Some(traits) = &self.traits {
            evolution.state.search.set_deterministic(traits.spec.deterministic);
        }
        let is_resumed = evolution.keeper.is_some() && evolution.stop_reason().is_none();
        self.open_folder(&mut evolution)?;
        // A set population has no generation of one. There, scoring the champion again shows a change.
        if is_resumed && evolution.search().strategy().population().is_none() {
            evolution.state.search.recheck();
        }
        Ok(evolution)
    }

    /// A population whose members are replaced one at a time, for a world that never pauses.
    /// Budgets and the target do not apply.
    pub fn real_time(mut self) -> Result<RealTime<Genome>, Error> {
        if !self.observers.is_empty() || self.interrupt.is_some() || self.has_folder() {
            let allowed =
                "left out in real time, which has no generations; `save` writes a checkpoint";
            return Err(Error::setting("observe, interrupt_on or save_to", "(set)", allowed));
        }
        let (mut settings, mut pool) = self.found()?;
        pool.set_mutation(self.mutation.take());
        let seed = settings.pin_seed()?;
        if !settings.is_direct() {
            let allowed = "empty in real time, whose members are plain genomes";
            return Err(Error::setting("substrate.layers", "(set)", allowed));
        }
        let Settings { breeding, goal, run, .. } = &settings;
        if run.search != Reward::Objective {
            let allowed = "objective in real time, where the scores are yours";
            return Err(Error::setting("run.search", serde_json::json!(run.search), allowed));
        }
        Ok(RealTime::new(pool, population(&settings), breeding.clone(), goal.objective, seed)?)
    }

    fn begin(&mut self) -> Result<Evolution, Error> {
        let workers = self.threads.map_or_else(|| Ok(Workers::all()), Workers::new)?;
        self.resume_if_saved()?;
        let mut evolution = match std::mem::replace(&mut self.origin, Origin::Task(None)) {
            Origin::Continued(mut evolution) => {
                evolution.state.search.set_workers(workers);
                self.carry_on(&mut evolution)?;
                *evolution
            }
            origin => {
                self.origin = origin;
                let (settings, mut pool) = self.found()?;
                pool.set_mutation(self.mutation.clone());
                Evolution::on(workers, Engine::new(pool, &settings)?, settings)?
            }
        };
        if self.mutation.is_some() && !evolution.search().strategy().mutates() {
            let allowed = "given to a search that mutates, such as `Preset::Classic`";
            return Err(Error::setting("mutation", "(a closure)", allowed));
        }
        let is_unnamed = evolution.state.names == Names::default();
        let of_arena = self.traits.as_ref().filter(|_| is_unnamed).map(|arena| arena.names.clone());
        if let Some(names) = self.names.take().or(of_arena) {
            evolution.set_names(names);
        }
        if let Some(flag) = self.interrupt.take() {
            evolution.interrupt_on(flag);
        }
        Ok(evolution)
    }

    /// Lays the choices over a run that has begun.
    fn carry_on(&mut self, evolution: &mut Evolution) -> Result<(), Error> {
        if !self.ancestors.is_empty() {
            let allowed = "left out of a run that has begun";
            return Err(Error::setting("start_from", "genomes", allowed));
        }
        let task = &evolution.settings().task;
        if task.checksum()? != evolution.state.task_checksum {
            let cause =
                "the task's file has changed since the run began; restore it, or start a new run";
            return Err(Error::Format(cause.into()));
        }
        if self.traits.is_none() && task.name.is_some_and(|name| name.definition().is_some()) {
            self.traits = Some(ArenaTraits::of(&*task.arena()?));
        }
        let mut pool = evolution.search().strategy().pool().clone();
        if self.mutation.is_some() {
            pool.set_mutation(self.mutation.clone());
            let settings = evolution.settings().clone();
            evolution.state.search.strategy_mut().configure(pool, &settings)?;
        } else if pool.lacks_its_mutation() {
            return Err(Error::setting(
                "mutation",
                "(not set)",
                "the closure that the run began with",
            ));
        }
        let saved = evolution.settings();
        let mut settings = match self.base.take() {
            Some(mut base) => {
                base.run.seed = base.run.seed.or(saved.run.seed);
                base.task.name = base.task.name.or(saved.task.name);
                let mut settings = self.laid_over(base)?;
                if let Some(traits) = &self.traits {
                    traits.fill_in(&mut settings);
                }
                if settings.genome.max_links == GenomeSettings::default().max_links {
                    settings.genome.max_links =
                        settings.genome.max_links.max(saved.genome.max_links);
                }
                settings
            }
            None => {
                let mut settings = saved.clone();
                if self.sets_budget {
                    settings.goal.clear_budgets();
                }
                self.changes.drain(..).for_each(|change| change(&mut settings));
                settings
            }
        };
        settings.run.preset = self.preset.unwrap_or(settings.run.preset);
        self.refuse_to_undo_edits(saved, &settings)?;
        evolution.configure(|old| *old = settings)
    }

    /// `base` with the choices laid over it.
    fn laid_over(&mut self, base: Settings) -> Result<Settings, Error> {
        let mut settings = base.clone();
        settings.genome.recurrent |= self.traits.as_ref().is_some_and(|one| one.spec.needs_memory);
        self.changes.drain(..).for_each(|change| change(&mut settings));
        settings.check()?;
        settings.follow_defaults(&base);
        Ok(settings)
    }

    /// The settings and gene pool of a new run.
    fn found(&mut self) -> Result<(Settings, GenePool), Error> {
        let task = if let Origin::Task(name) = self.origin { name } else { None };
        let (search, preset) = (self.search.unwrap_or_default(), self.preset.unwrap_or_default());
        let mut base =
            self.base.take().unwrap_or_else(|| Settings::rewarding(search, preset, task));
        base.task.name = task.or(base.task.name);
        let mut settings = self.laid_over(base)?;

        let shape = match &self.origin {
            Origin::Shape { inputs, outputs } => (*inputs, *outputs),
            Origin::Task(_) => {
                let traits = self.traits.insert(ArenaTraits::of(&*settings.task.arena()?));
                if !traits.has_behaviour && settings.run.search.needs_behaviour() {
                    let search = serde_json::json!(settings.run.search);
                    let allowed = "objective, pareto or random, since the task has no behaviour";
                    return Err(Error::setting("run.search", search, allowed));
                }
                // Where each step costs, any episode that is cut short would reach the task's target.
                let is_cut =
                    settings.task.max_steps.is_some_and(|most| most < traits.spec.max_steps);
                let own = Settings::new(preset, settings.task.name).goal.target;
                settings
                    .goal
                    .target
                    .take_if(|&mut target| is_cut && target < 0.0 && own == Some(target));
                (traits.spec.inputs, traits.spec.outputs)
            }
            Origin::Continued(evolution) => evolution.shape(),
        };
        if let Some(traits) = &self.traits {
            traits.fill_in(&mut settings);
        }
        let ancestors = self.ancestors.drain(..).collect::<Result<_, _>>()?;
        let pool = gene_pool(shape, &mut settings, ancestors)?;
        Ok((settings, pool))
    }
}

/// Without files there is no folder.
#[cfg(not(feature = "files"))]
impl Neat<'_> {
    fn has_folder(&self) -> bool {
        false
    }

    fn refuse_to_undo_edits(&self, _: &Settings, _: &Settings) -> Result<(), Error> {
        Ok(())
    }

    fn resume_if_saved(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn open_folder(&mut self, _: &mut Evolution) -> Result<(), Error> {
        Ok(())
    }
}
