//! Setting up a run.

use std::sync::{Arc, atomic::AtomicBool};

use neatwork_arena::Arena;
use neatwork_core::Seed;
use neatwork_evolve::{IntoEvaluation, Objective, Observer, RealTime, Search, Workers};
use neatwork_genome::Genome;
use neatwork_math::Simd;
use neatwork_net::{Names, Network};

use crate::{
    Delegate, Error, Evolution, Outcome, Preset, Reward, Settings, TaskName, Trial,
    engine::{Engine, gene_pool, population},
    running::Attendants,
    scoring::{self, InArena},
};

/// Sets up a run, and runs it.
///
/// The order of the calls does not matter: the preset or [`Neat::settings`] is the base, and every
/// other choice is laid over it. Mistakes are reported when the run starts.
///
/// | The fitness comes from | Call |
/// |---|---|
/// | a closure, which may return a `Result` | [`Neat::run`] |
/// | a closure that needs randomness | [`Neat::run_seeded`] |
/// | a closure with a costly simulator for each thread | [`Neat::run_with`] |
/// | a closure that is `FnMut` or not `Send` | [`Neat::run_local`] |
/// | a [`Task`](neatwork_core::Task) | [`Neat::run_in`] |
/// | a built-in task | [`Neat::task`] and [`Neat::solve`] |
/// | your own loop | [`Neat::start`] or [`Neat::real_time`] |
#[must_use = "a run does nothing until it is started"]
pub struct Neat<'a> {
    origin: Origin,
    base: Option<Settings>,
    preset: Option<Preset>,
    search: Option<Reward>,
    /// What the arena that the run will be in says of itself.
    traits: Option<ArenaTraits>,
    changes: Vec<Change<'a>>,
    ancestors: Vec<Result<Genome, Error>>,
    names: Option<Names>,
    threads: Option<usize>,
    simd: Simd,
    pub(crate) attendants: Attendants<'a>,
}

type Change<'a> = Box<dyn FnOnce(&mut Settings) + 'a>;

/// The settings that an arena supplies.
struct ArenaTraits {
    bounds: Vec<[f32; 2]>,
    body_genes: usize,
    stages: usize,
}

impl ArenaTraits {
    fn of(arena: &dyn Arena) -> Self {
        Self {
            bounds: arena.behaviour_bounds(),
            body_genes: arena.spec().body,
            stages: arena.stages(),
        }
    }

    fn fill_in(self, settings: &mut Settings) {
        if settings.diversity.bounds.is_empty() {
            settings.diversity.bounds = self.bounds;
        }
        settings.genome.body_genes = settings.genome.body_genes.max(self.body_genes);
        settings.goal.stages = self.stages;
        let goal = &mut settings.goal;
        if goal.max_evaluations.or(goal.max_generations).is_none() {
            goal.max_evaluations = settings.task.name.and_then(|name| name.definition()?.budget);
        }
    }
}

enum Origin {
    Shape {
        inputs: usize,
        outputs: usize,
        needs_memory: bool,
    },
    /// A built-in task; if it is not named here, the settings name it.
    Task(Option<TaskName>),
    Continued(Box<Evolution>),
}

impl From<Evolution> for Neat<'_> {
    /// Carries on from an [`Evolution`], such as one loaded from a checkpoint.
    fn from(evolution: Evolution) -> Self {
        Self::of(Origin::Continued(evolution.into()))
    }
}

impl<'a> Neat<'a> {
    /// A run for networks with this many inputs and outputs.
    pub fn new(inputs: usize, outputs: usize) -> Self {
        Self::of(Origin::Shape { inputs, outputs, needs_memory: false })
    }

    /// A run for networks that fit `arena`, with a memory if it needs one.
    pub fn fitting(arena: &dyn Arena) -> Self {
        let spec = arena.spec();
        Self::of(Origin::Shape {
            inputs: spec.inputs,
            outputs: spec.outputs,
            needs_memory: spec.needs_memory,
        })
    }

    /// A run on a built-in task, for [`Neat::solve`].
    pub fn task(name: TaskName) -> Self {
        Self::of(Origin::Task(Some(name)))
    }

    /// A run on the built-in task that `settings` name, for [`Neat::solve`].
    pub fn from_settings(settings: Settings) -> Self {
        Self::of(Origin::Task(None)).settings(settings)
    }

    fn of(origin: Origin) -> Self {
        Self {
            origin,
            base: None,
            preset: None,
            search: None,
            traits: None,
            changes: Vec::new(),
            ancestors: Vec::new(),
            names: None,
            threads: None,
            simd: Simd::Auto,
            attendants: Attendants::default(),
        }
    }

    /// The run as it was saved, if this carries one on.
    pub fn resumed(&self) -> Option<&Evolution> {
        if let Origin::Continued(evolution) = &self.origin { Some(evolution) } else { None }
    }

    /// The search and its settings. Replaces any earlier [`Neat::settings`].
    pub fn preset(self, preset: Preset) -> Self {
        Self { preset: Some(preset), base: None, ..self }
    }

    /// All the settings at once. Replaces any earlier [`Neat::preset`].
    pub fn settings(self, settings: Settings) -> Self {
        Self { base: Some(settings), preset: None, ..self }
    }

    /// What selection rewards. For all but [`Reward::Objective`] and [`Reward::Random`], the fitness
    /// function returns a pair of fitness and behaviour.
    pub fn search(self, search: Reward) -> Self {
        Self { search: Some(search), ..self }
            .configure(move |settings| settings.run.search = search)
    }

    /// The grid of [`Reward::Elites`]: a least and greatest value for each axis, and the cells
    /// along each.
    pub fn grid(self, bounds: &[[f32; 2]], cells: usize) -> Self {
        let bounds = bounds.to_vec();
        self.configure(move |settings| {
            (settings.diversity.bounds, settings.diversity.cells) = (bounds, cells)
        })
    }

    /// Changes any settings.
    pub fn configure(mut self, change: impl FnOnce(&mut Settings) + 'a) -> Self {
        self.changes.push(Box::new(change));
        self
    }

    /// Fixes every bit of the run. Without one, a seed is drawn and given in the [`Outcome`].
    pub fn seed(self, seed: u64) -> Self {
        self.configure(move |settings| settings.run.seed = Some(Seed(seed)))
    }

    /// Makes every generation exactly this many networks.
    pub fn population(self, size: usize) -> Self {
        self.configure(move |settings| settings.run.population = Some(size))
    }

    /// Whether networks may have loops, and so a memory.
    pub fn recurrent(self, recurrent: bool) -> Self {
        self.configure(move |settings| settings.genome.recurrent = recurrent)
    }

    /// Stops at the first network whose fitness is this good.
    pub fn target(self, fitness: f64) -> Self {
        self.configure(move |settings| settings.goal.target = Some(fitness))
    }

    /// Seeks the lowest fitness and not the highest.
    pub fn minimize(self) -> Self {
        self.configure(|settings| settings.goal.objective = Objective::Minimize)
    }

    /// Stops after this many evaluations in all. With no budget set, a run has 1,000,000.
    pub fn max_evaluations(self, evaluations: u64) -> Self {
        self.configure(move |settings| settings.goal.max_evaluations = Some(evaluations))
    }

    /// Stops after this many generations in all.
    pub fn max_generations(self, generations: u64) -> Self {
        self.configure(move |settings| settings.goal.max_generations = Some(generations))
    }

    /// Learns in `stages`, adding the next whenever a generation's best fitness is this good. The
    /// fitness function reads [`Trial::stage`]; an arena has its own number of stages.
    pub fn curriculum(self, stages: usize, fitness: f64) -> Self {
        self.configure(move |settings| {
            (settings.goal.stages, settings.goal.next_stage_at) = (stages, Some(fitness))
        })
    }

    /// Spends the whole budget, past a solution.
    pub fn keep_going(self) -> Self {
        self.configure(|settings| settings.goal.keep_going = true)
    }

    /// Starts from these genomes, each unchanged once and then mutated, in place of random ones.
    pub fn start_from(mut self, genomes: impl IntoIterator<Item = Genome>) -> Self {
        self.ancestors.extend(genomes.into_iter().map(Ok));
        self
    }

    /// Starts from a network, such as a saved champion.
    pub fn start_from_network(mut self, network: &Network) -> Self {
        self.ancestors.push(Genome::from_network(network).map_err(Error::from));
        self
    }

    /// Labels the champion's inputs and outputs.
    pub fn named(self, inputs: &[&str], outputs: &[&str]) -> Self {
        Self { names: Some(Names::new(inputs, outputs)), ..self }
    }

    /// Uses this many threads, in place of one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Uses these vector instructions in arenas, in place of the widest.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Shows each generation's [`Record`](neatwork_evolve::Record) to `observer`.
    pub fn observe(mut self, observer: impl Observer + 'a) -> Self {
        self.attendants.observers.push(Box::new(observer));
        self
    }

    /// Stops soon after `flag` is set, even within a generation, and returns the best so far.
    pub fn interrupt_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.attendants.interrupt = Some(flag);
        self
    }

    /// Has `delegate` score the batches, in place of this process's threads.
    pub fn delegate(mut self, delegate: impl Delegate + 'a) -> Self {
        self.attendants.delegate = Some(Box::new(delegate));
        self
    }

    /// Runs on all cores. `fitness` gets each network with a fresh memory, and returns an `f32`,
    /// an `f64`, an [`Evaluation`](neatwork_core::Evaluation) or a `Result` of one of them.
    ///
    /// An `Err` ends the run, with the [best so far](Error::best). A panic reaches the caller.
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
        let (evolution, attendants) = self.begin()?;
        let mut evaluator = scoring::shared(attendants.dispatcher(&evolution), init, fitness);
        attendants.run(evolution, &mut evaluator)
    }

    /// [`Neat::run_seeded`] on the calling thread, in ask order.
    pub fn run_local<R: IntoEvaluation>(
        self,
        fitness: impl FnMut(&mut Network, Trial) -> R,
    ) -> Result<Outcome, Error> {
        let (evolution, attendants) = self.begin()?;
        let mut evaluator = scoring::local(attendants.dispatcher(&evolution), fitness);
        attendants.run(evolution, &mut evaluator)
    }

    /// Runs in an arena, on all cores and in vector lanes.
    pub fn run_in(mut self, arena: &dyn Arena) -> Result<Outcome, Error> {
        let simd = self.simd;
        self.traits = Some(ArenaTraits::of(arena));
        let (evolution, attendants) = self.begin()?;
        run_in_arena(evolution, attendants, arena, simd)
    }

    /// Runs on the built-in task that the settings name.
    pub fn solve(self) -> Result<Outcome, Error> {
        let simd = self.simd;
        let (evolution, attendants) = self.begin()?;
        let arena = evolution.settings.task.arena()?;
        run_in_arena(evolution, attendants, &*arena, simd)
    }

    /// The search as ask and tell. The loop is then yours, so observers, interrupts and run
    /// folders are refused.
    pub fn start(self) -> Result<Evolution, Error> {
        self.attendants.refuse_in_own_loop()?;
        Ok(self.begin()?.0)
    }

    /// A population whose members are replaced one at a time, for a world that never pauses.
    /// Budgets and the target do not apply.
    pub fn real_time(mut self) -> Result<RealTime<Genome>, Error> {
        self.attendants.refuse_in_own_loop()?;
        let (settings, seed, pool) = self.found()?;
        let Settings { breeding, goal, run, .. } = &settings;
        if run.search != Reward::Objective {
            return Err(Error::setting(
                "run.search",
                serde_json::json!(run.search),
                "objective in real time, where the scores are yours",
            ));
        }
        Ok(RealTime::new(pool, population(&settings), breeding.clone(), goal.objective, seed)?)
    }

    fn begin(mut self) -> Result<(Evolution, Attendants<'a>), Error> {
        let workers = self.threads.map_or_else(|| Ok(Workers::all()), Workers::new)?;
        let mut evolution = if let Origin::Continued(mut evolution) = self.origin {
            if !self.ancestors.is_empty() {
                return Err(Error::setting(
                    "start_from",
                    "genomes",
                    "left out of a run that has begun",
                ));
            }
            if evolution.settings.task.checksum()? != evolution.task_checksum {
                return Err(Error::Format("the task's file has changed since the run began; restore it, or start a new run".into()));
            }
            evolution.search.set_workers(workers);
            evolution.configure(|settings| {
                *settings = self.base.unwrap_or_else(|| settings.clone());
                settings.run.preset = self.preset.unwrap_or(settings.run.preset);
                self.changes.into_iter().for_each(|change| change(settings));
            })?;
            *evolution
        } else {
            let (settings, seed, pool) = self.found()?;
            let search =
                Search::new(Engine::new(pool, &settings)?, settings.goal.clone(), seed, workers)?;
            Evolution {
                task_checksum: settings.task.checksum()?,
                settings,
                names: Names::default(),
                search,
            }
        };
        evolution.names = self.names.unwrap_or(evolution.names);
        Ok((evolution, self.attendants))
    }

    /// The settings, seed and gene pool of a new run.
    fn found(&mut self) -> Result<(Settings, Seed, neatwork_genome::GenePool), Error> {
        let task = if let Origin::Task(name) = self.origin { name } else { None };
        let mut settings = self.base.take().unwrap_or_else(|| {
            Settings::rewarding(
                self.search.unwrap_or_default(),
                self.preset.unwrap_or_default(),
                task,
            )
        });
        settings.task.name = task.or(settings.task.name);
        settings.genome.recurrent |=
            matches!(self.origin, Origin::Shape { needs_memory: true, .. });
        self.changes.drain(..).for_each(|change| change(&mut settings));
        let seed = settings.pin_seed()?;

        let shape = match &self.origin {
            Origin::Shape { inputs, outputs, .. } => (*inputs, *outputs),
            Origin::Task(_) => {
                let arena = settings.task.arena()?;
                let traits = self.traits.insert(ArenaTraits::of(&*arena));
                if traits.bounds.is_empty() && settings.run.search.needs_behaviour() {
                    let (search, allowed) = (
                        serde_json::json!(settings.run.search),
                        "objective or random, since the task has no behaviour",
                    );
                    return Err(Error::setting("run.search", search, allowed));
                }
                (arena.spec().inputs, arena.spec().outputs)
            }
            Origin::Continued(evolution) => evolution.shape(),
        };
        self.traits.take().into_iter().for_each(|traits| traits.fill_in(&mut settings));
        let pool =
            gene_pool(shape, &settings, self.ancestors.drain(..).collect::<Result<_, _>>()?)?;
        Ok((settings, seed, pool))
    }
}

fn run_in_arena(
    mut evolution: Evolution,
    attendants: Attendants<'_>,
    arena: &dyn Arena,
    simd: Simd,
) -> Result<Outcome, Error> {
    if evolution.names == Names::default() {
        evolution.names = arena.names();
    }
    let mut evaluator = InArena::new(attendants.dispatcher(&evolution), arena, &evolution, simd)?;
    attendants.run(evolution, &mut evaluator)
}
