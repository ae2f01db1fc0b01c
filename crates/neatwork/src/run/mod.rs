//! The one run loop: ask and tell, with observers and a run folder, for any strategy.

mod carry_on;
mod games;
mod generation;
mod state;
mod tickets;

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool},
};

pub use generation::Generation;
use neatwork_core::{Evaluation, TestResult};
use neatwork_evolve::{
    Evaluator, Flow, Observer, Pause, Record, Search, SpeciesId, StopReason, Ticket, Workers,
};
use neatwork_math::Simd;
use neatwork_net::{InputWatch, Names, Network};
use neatwork_substrate::Substrate;
pub use state::SerdeStrategy;
pub(crate) use state::State;
pub use tickets::Candidate;

use crate::{Error, Outcome, Phenotype, Settings, findings::EndPoints, store::Keeper};

/// Sees each generation's record, and the run that it comes from.
pub(crate) type Inspector<'a, R> = dyn FnMut(&R, &Record) -> Flow + 'a;
type Step<'a, S> = dyn FnMut(&mut State<S>) -> Result<Option<Record>, neatwork_evolve::Error> + 'a;
type SendInspector<R> = dyn FnMut(&R, &Record) -> Flow + Send;

/// A search with settings, observers, a run folder and an outcome.
///
/// Drive it with [`Run::ask_one`] and [`Run::tell_one`], or a generation at a time with [`Run::ask`]
/// and [`Run::tell`], or have [`Run::run`] do that with an [`Evaluator`].
/// [`Evolution`](crate::Evolution) is the run that [`Neat`](crate::Neat) starts.
/// `P` is [`Network`] for genomes that [encode one](neatwork_net::Express), and `()` for others.
///
/// A run that has a folder is also saved when it is dropped, as by a panic.
pub struct Run<S: SerdeStrategy, P: Phenotype<S::Genome> = Network> {
    pub(crate) state: State<S>,
    pub(crate) keeper: Option<Keeper<S>>,
    /// Never locked. The mutex keeps a run `Sync` whatever its observers hold.
    observers: Mutex<Vec<Box<SendInspector<Self>>>>,
    pause: Pause,
    flow: Flow,
    /// Set while the strategy breeds. A panic then leaves a state that must not be saved.
    is_breeding: bool,
    /// Whether it is known to have all that it had when it was saved.
    is_checked: bool,
    /// Whether its seed was drawn, and not given.
    #[cfg(feature = "files")]
    pub(crate) has_drawn_seed: bool,
    /// The inputs of the watched networks whose tickets are out.
    pub(crate) watches: BTreeMap<Ticket, InputWatch>,
    /// An error that asking could not return, for the next result to.
    failed_save: Option<Error>,
}

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Run<S, P> {
    /// Starts a run of `strategy`. Of the settings it reads the seed, the goal, the inputs'
    /// ranges and any substrate.
    pub fn new(strategy: S, settings: Settings) -> Result<Self, Error> {
        Self::on(Workers::all(), strategy, settings)
    }

    pub(crate) fn on(workers: Workers, strategy: S, mut settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        #[cfg(feature = "files")]
        let has_drawn_seed = settings.run.seed.is_none();
        let seed = settings.pin_seed()?;
        let mut run = Self::from_state(State {
            search: Search::new(strategy, settings.goal.clone(), seed, workers)?,
            task_checksum: settings.task.checksum()?,
            settings,
            names: Names::default(),
            end_points: EndPoints::default(),
            substrate: None,
        })?;
        run.check_goal(&run.settings().goal)?;
        run.is_checked = true;
        #[cfg(feature = "files")]
        {
            run.has_drawn_seed = has_drawn_seed;
        }
        Ok(run)
    }

    pub(crate) fn from_state(mut state: State<S>) -> Result<Self, Error> {
        state.set_substrate::<P>()?;
        state.assume_inputs::<P>()?;
        let mut run = Self {
            state,
            keeper: None,
            observers: Mutex::default(),
            pause: Pause::default(),
            flow: Flow::Continue,
            is_breeding: false,
            is_checked: false,
            #[cfg(feature = "files")]
            has_drawn_seed: false,
            watches: BTreeMap::new(),
            failed_save: None,
        };
        run.limit_pruning();
        Ok(run)
    }

    /// Uses this many threads, in place of one for each core.
    pub fn set_threads(&mut self, count: usize) -> Result<(), Error> {
        self.state.search.set_workers(Workers::new(count)?);
        Ok(())
    }

    /// Labels the champion's inputs and outputs.
    pub fn set_names(&mut self, names: Names) {
        self.state.names = names;
    }

    /// The champion's labels.
    pub fn names(&self) -> &Names {
        &self.state.names
    }

    /// Stops once `flag` is set. [`Run::run`] starts no evaluation after that, but for its first.
    pub fn interrupt_on(&mut self, flag: Arc<AtomicBool>) {
        self.pause.interrupt = Some(flag);
    }

    /// Shows each generation's [`Record`] to `observer`.
    pub fn observe(&mut self, mut observer: impl Observer + Send + 'static) {
        self.inspect(move |_, record| observer.observe(record));
    }

    /// [`Run::observe`] with the run too, for its [champion](Run::champion), its
    /// [genomes](Run::genomes) and their [species](Run::species).
    pub fn inspect<R: Into<Flow>>(
        &mut self,
        mut observer: impl FnMut(&Self, &Record) -> R + Send + 'static,
    ) {
        self.observers().push(Box::new(move |run, record| observer(run, record).into()));
    }

    /// The networks to evaluate next. Asking again gives the same ones, until they are told. If
    /// [tickets](Run::ask_one) are out, it gives their networks.
    pub fn ask(&mut self) -> Generation<P> {
        self.open_generation();
        Generation::of(&self.state.search.ask(), self.state.substrate.as_ref())
    }

    /// Takes one fitness for each network, in order. A wrong count, or a generation that was told
    /// already, is an error that changes nothing. After an error in saving, or one that says that the
    /// budget has gone on nothing but NaN, the results have been taken.
    pub fn tell<R: Into<Evaluation>>(
        &mut self,
        generation: &Generation<P>,
        results: impl IntoIterator<Item = R>,
    ) -> Result<Record, Error> {
        self.refuse_self_play()?;
        self.check_unchanged()?;
        let mut results: Vec<Evaluation> = results.into_iter().map(R::into).collect();
        let mut watches = generation.watches.iter().peekable();
        for (index, result) in results.iter_mut().enumerate() {
            let watch = watches.next_if(|(watched, _)| *watched == index);
            self.add_readings(result, watch.map(|(_, watch)| watch));
        }
        let (evaluations, told) = (self.search().evaluations(), self.first_untold());
        let mut record = self.state.search.tell(generation.ticket, results)?;
        if self.test_in_built_in_task()? {
            record = self.search().record();
        }
        // A test that only the caller can make does not hold the record back.
        let is_over = self.search().is_generation_over() || self.search().pending_test().is_some();
        let has_news = self.search().evaluations() > evaluations;
        self.add_end_points(told);
        self.after_results((is_over && has_news).then_some(&record), &mut [])?;
        self.finish_if_stopped()?;
        self.refuse_if_stopped_empty().map(|()| record)
    }

    /// A network that waits for the task's longer test, which a built-in task gives by itself.
    pub fn pending_test(&self) -> Option<P> {
        Some(P::member(self.search().pending_test()?, false).0.on(self.substrate()))
    }

    /// Takes the result of the [pending test](Run::pending_test).
    pub fn tell_test(&mut self, result: TestResult) -> Result<(), Error> {
        self.state.search.tell_test(result);
        if let Some(keeper) = &mut self.keeper {
            keeper.note(&self.state, Some(&self.state.search.record()))?;
        }
        self.finish_if_stopped()
    }

    /// Asks, evaluates and tells until there is a reason to stop. After an error the run still has
    /// its [outcome](Run::outcome), is saved, and can go on.
    pub fn run(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
    ) -> Result<Outcome<S::Genome, P>, Error> {
        self.run_observed(evaluator, &mut [])
    }

    pub(crate) fn run_observed(
        &mut self,
        evaluator: &mut dyn Evaluator<S::Genome>,
        observers: &mut [Box<Inspector<'_, Self>>],
    ) -> Result<Outcome<S::Genome, P>, Error> {
        self.check_evaluator(evaluator)?;
        self.check_unchanged()?;
        self.state.search.set_deterministic(evaluator.is_deterministic());
        self.state.search.set_takes_seeds(evaluator.takes_seeds());
        // The evaluator may not be the one that gave the scores so far.
        self.state.search.recheck();
        self.run_steps(observers, &mut |state| state.search.step(evaluator))
    }

    /// Has `step` evaluate and tell, until there is a reason to stop.
    fn run_steps(
        &mut self,
        observers: &mut [Box<Inspector<'_, Self>>],
        step: &mut Step<'_, S>,
    ) -> Result<Outcome<S::Genome, P>, Error> {
        let after = self.keeper.as_ref().map(Keeper::interval);
        self.state.search.set_pause(Pause { after, ..self.pause.clone() });
        self.flow = Flow::Continue;
        let stop = loop {
            if let Some(stop) = self.stop_reason() {
                break stop;
            }
            if self.search().pending_test().is_none() {
                self.open_generation();
            }
            let told = self.first_untold();
            let stepped = step(&mut self.state);
            self.add_end_points(told);
            match stepped {
                Ok(record) => self.after_results(record.as_ref(), observers)?,
                Err(error) => {
                    // The work so far is sound, and the first error is the one to report.
                    let _ = self.after_results(None, observers).and(self.finish());
                    return Err(error.into());
                }
            }
        };
        self.finish_if_stopped()?;
        self.state.outcome(stop)
    }

    /// Why the target, a budget, an observer or an interrupt says to stop, if one does. Ask and
    /// tell go on working regardless.
    pub fn stop_reason(&self) -> Option<StopReason> {
        let is_interrupted = self.pause.is_interrupted() && self.search().evaluations() > 0;
        let is_requested = self.flow == Flow::Stop || is_interrupted;
        self.search().stop_reason().or(is_requested.then_some(StopReason::Requested))
    }

    /// The best so far, once a score is a number.
    pub fn outcome(&self) -> Option<Outcome<S::Genome, P>> {
        self.state.outcome(self.stop_reason().unwrap_or(StopReason::Requested)).ok()
    }

    /// The champion's network alone, which is cheaper than the whole [outcome](Run::outcome).
    pub fn champion(&self) -> Option<P> {
        Some(self.state.finished(&self.search().champion()?.genome).0)
    }

    /// The outcome that the run would have if its budget ended here: under noise, with a last choice
    /// of champion and a last check. The calls are counted in that outcome, and the run is unchanged.
    pub fn confirm_with(
        &self,
        evaluator: &mut dyn Evaluator<S::Genome>,
    ) -> Result<Outcome<S::Genome, P>, Error> {
        self.check_evaluator(evaluator)?;
        Ok(self.state.complete(self.search().confirm(evaluator)?))
    }

    /// The current generation's genomes, in the order of their networks.
    pub fn genomes(&self) -> &[S::Genome] {
        self.search().members()
    }

    /// The species of each of those.
    pub fn species(&self) -> Vec<SpeciesId> {
        self.search().member_species().collect()
    }

    /// The search, with its strategy and its counts.
    pub fn search(&self) -> &Search<S> {
        &self.state.search
    }

    /// The settings in force, with the seed.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Under HyperNEAT, the substrate that its genomes are patterns for. Wrap an evaluator of your
    /// own in [`OnSubstrate`](crate::OnSubstrate) with it.
    pub fn substrate(&self) -> Option<&Substrate> {
        self.state.substrate.as_ref()
    }

    /// Changes budgets or the target. On an error nothing changes.
    pub fn set_goal(&mut self, goal: neatwork_evolve::GoalSettings) -> Result<(), Error> {
        self.check_goal(&goal)?;
        self.state.search.set_goal(goal.clone())?;
        self.state.settings.goal = goal;
        Ok(())
    }

    fn observers(&mut self) -> &mut Vec<Box<SendInspector<Self>>> {
        self.observers.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes over what watches and stops `other`.
    #[cfg(feature = "files")]
    pub(crate) fn take_observers(&mut self, other: &mut Self) {
        self.observers().append(other.observers());
        self.pause = other.pause.clone();
    }

    /// One that scored the pattern networks themselves would evolve nonsense without a word.
    pub(crate) fn check_evaluator(
        &self,
        evaluator: &dyn Evaluator<S::Genome>,
    ) -> Result<(), Error> {
        self.refuse_self_play()?;
        if self.substrate().is_some() && !evaluator.is_indirect() {
            let allowed = "empty, unless the evaluator is wrapped in `OnSubstrate`";
            return Err(Error::setting("substrate.layers", "(set)", allowed));
        }
        Ok(())
    }

    fn open_generation(&mut self) {
        self.is_breeding = true;
        self.state.search.ask();
        self.is_breeding = false;
    }

    /// Gives a built-in task's longer test if one is due, and says whether it was.
    fn test_in_built_in_task(&mut self) -> Result<bool, Error> {
        let task = &self.settings().task;
        let candidate = task.name.and_then(|_| self.pending_test());
        let Some(network) = candidate.as_ref().and_then(P::as_network) else { return Ok(false) };
        let result = task.arena()?.test(network, Simd::Auto);
        self.state.search.tell_test(result);
        Ok(true)
    }

    fn add_readings(&self, result: &mut Evaluation, watch: Option<&InputWatch>) {
        if self.substrate().is_some() {
            // These are the substrate's inputs, which say nothing of the pattern network's.
            result.inputs = None;
        } else if let Some(watch) = watch.filter(|_| !result.has_inputs()) {
            result.inputs = Some(watch.stats().into());
        }
    }

    /// The candidates from here on may get results from the next batch.
    fn first_untold(&self) -> usize {
        if self.search().tickets_out() > 0 { 0 } else { self.search().told().len() }
    }

    fn add_end_points(&mut self, first: usize) {
        let State { search, settings, end_points, .. } = &mut self.state;
        end_points.add(search.told().get(first..).unwrap_or_default(), settings);
    }

    /// A run that has stopped without a champion has an error to say why.
    fn refuse_if_stopped_empty(&self) -> Result<(), Error> {
        if let Some(stop) =
            self.search().stop_reason().filter(|_| self.search().champion().is_none())
        {
            self.search().outcome(stop)?;
        }
        Ok(())
    }

    fn after_results(
        &mut self,
        record: Option<&Record>,
        borrowed: &mut [Box<Inspector<'_, Self>>],
    ) -> Result<(), Error> {
        if let Some(keeper) = &mut self.keeper {
            keeper.note(&self.state, record)?;
        }
        let Some(record) = record else { return Ok(()) };
        let mut owned = std::mem::take(self.observers());
        let mut flows: Vec<Flow> = owned.iter_mut().map(|one| one(self, record)).collect();
        flows.extend(borrowed.iter_mut().map(|one| one(self, record)));
        *self.observers() = owned;
        self.flow = if flows.contains(&Flow::Stop) { Flow::Stop } else { Flow::Continue };
        Ok(())
    }

    fn finish_if_stopped(&mut self) -> Result<(), Error> {
        if self.stop_reason().is_some() { self.finish() } else { Ok(()) }
    }

    fn finish(&mut self) -> Result<(), Error> {
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.finish(&self.state))
    }

    /// Brings its folder up to date, if it has one.
    pub fn save_folder(&mut self) -> Result<(), Error> {
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.save(&self.state))
    }
}

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> Drop for Run<S, P> {
    fn drop(&mut self) {
        if let Some(keeper) = self.keeper.as_mut().filter(|keeper| keeper.is_behind())
            && !self.is_breeding
        {
            // There is nobody left to tell of a failure, and the last save is unharmed.
            let _ = keeper.finish(&self.state);
        }
    }
}

impl<S: SerdeStrategy, P: Phenotype<S::Genome>> fmt::Debug for Run<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("settings", self.settings())
            .field("record", &self.search().record())
            .finish_non_exhaustive()
    }
}
