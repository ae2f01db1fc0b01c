//! Starting the run that has been set up.

use neatwork_arena::Arena;
use neatwork_core::Evaluation;
use neatwork_evolve::{Evaluator, Failure, IntoEvaluation, Strategy, Trial, Workers};
use neatwork_genome::{GenePool, Genome};
use neatwork_net::{Names, Network};

use super::{Neat, Origin};
use crate::{
    Closure, Engine, Error, Evolution, InArena, LocalClosure, OnSubstrate, Outcome, Patterned,
    RealTime, Settings, real_time,
};

type MakeEngine = fn(GenePool, &Settings) -> Result<Engine, Error>;
type MakeEvaluator<'a> =
    Box<dyn FnOnce(&Evolution) -> Result<Box<dyn Evaluator<Genome> + 'a>, Error> + 'a>;
/// One thread's fitness function, with its state. Without its type, each closure costs a program
/// little to compile.
type Fitness<'a> = Box<dyn FnMut(&mut Network, Trial) -> Result<Evaluation, Failure> + Send + 'a>;
type LocalFitness<'a> = &'a mut dyn FnMut(&mut Network, Trial) -> Result<Evaluation, Failure>;

/// Whether a fitness function is given its [`Trial`].
enum Seeds {
    Given,
    Withheld,
}

impl Neat<'_> {
    /// Runs on all cores. `fitness` gets each network with a fresh memory, and returns an `f32`,
    /// an `f64`, an [`Evaluation`] or a `Result` of one of them.
    ///
    /// An `Err` ends the run, with the [best so far](Error::best). A panic saves the run, and
    /// reaches the caller.
    pub fn run<R: IntoEvaluation>(
        self,
        fitness: impl Fn(&mut Network) -> R + Sync,
    ) -> Result<Outcome, Error> {
        let fitness = &fitness;
        self.run_boxed(Seeds::Withheld, &|| {
            Box::new(|network, _| fitness(network).into_evaluation())
        })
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
        let fitness = &fitness;
        self.run_boxed(Seeds::Given, &|| {
            let mut state = init();
            Box::new(move |network, trial| fitness(&mut state, network, trial).into_evaluation())
        })
    }

    fn run_boxed<'f>(
        self,
        seeds: Seeds,
        init: &(dyn Fn() -> Fitness<'f> + Sync),
    ) -> Result<Outcome, Error> {
        let closure =
            Closure::new(init, |own: &mut Fitness<'f>, network, trial| own(network, trial));
        self.evaluate_networks(|_| match seeds {
            Seeds::Given => Ok(closure),
            Seeds::Withheld => Ok(closure.without_seeds()),
        })
    }

    /// [`Neat::run_seeded`] on the calling thread, in ask order.
    pub fn run_local<R: IntoEvaluation>(
        self,
        mut fitness: impl FnMut(&mut Network, Trial) -> R,
    ) -> Result<Outcome, Error> {
        let fitness: LocalFitness<'_> =
            &mut |network, trial| fitness(network, trial).into_evaluation();
        self.run_local_dyn(fitness)
    }

    fn run_local_dyn(self, fitness: LocalFitness<'_>) -> Result<Outcome, Error> {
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
        let mut evolution = self.begin(Engine::new)?;
        let evaluator = &mut *make(&evolution)?;
        evolution.check_evaluator(evaluator)?;
        evolution.state.search.set_deterministic(evaluator.is_deterministic());
        self.open_folder(&mut evolution)?;
        let ended = evolution.run_observed(evaluator, &mut self.observers);
        evolution.with_best(ended)
    }

    /// The search as ask and tell. The run may outlive what [`Neat::observe`] borrows, so give
    /// observers to [the run itself](crate::Run::observe).
    pub fn start(self) -> Result<Evolution, Error> {
        self.start_with(Engine::new)
    }

    /// NEAT in a steady state, for a world that never pauses. It has no budget unless it is given one.
    pub fn real_time(mut self) -> Result<RealTime, Error> {
        if self.resumed().is_none() {
            self.changes.insert(0, Box::new(real_time::allow_deletion));
        }
        // Its members give their genomes, so their inputs cannot be watched.
        RealTime::new(self.configure(real_time::suit).start_with(Engine::in_raw_units)?)
    }

    pub(super) fn refuse_observers(&self) -> Result<(), Error> {
        if !self.observers.is_empty() {
            let allowed = "called on the run that `start` returns, when the loop is yours";
            return Err(Error::setting("observe or inspect", "(set)", allowed));
        }
        Ok(())
    }

    fn start_with(mut self, make: MakeEngine) -> Result<Evolution, Error> {
        self.refuse_observers()?;
        let mut evolution = self.begin(make)?;
        evolution.refuse_self_play()?;
        if let Some(traits) = &self.traits {
            evolution.state.search.set_deterministic(traits.spec.deterministic);
        }
        let is_resumed = evolution.keeper.is_some() && evolution.stop_reason().is_none();
        self.open_folder(&mut evolution)?;
        // A set population has no generation of one. There, scoring the champion again shows a change.
        if is_resumed && evolution.search().strategy().needs().population.is_none() {
            evolution.state.search.recheck();
        }
        Ok(evolution)
    }

    pub(super) fn begin(&mut self, make: MakeEngine) -> Result<Evolution, Error> {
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
                let (settings, pool) = self.settings_and_pool()?;
                let mut engine = make(pool, &settings)?;
                self.give_opponent(&mut engine);
                Evolution::on(workers, engine, settings)?
            }
        };
        self.check_players(&evolution)?;
        evolution.refuse_unused(self.mutation.as_ref())?;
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
}

/// Without files there is no folder.
#[cfg(not(feature = "files"))]
impl Neat<'_> {
    fn resume_if_saved(&mut self) -> Result<(), Error> {
        Ok(())
    }

    pub(super) fn open_folder(&mut self, _: &mut Evolution) -> Result<(), Error> {
        Ok(())
    }
}
