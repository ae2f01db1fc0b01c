//! Setting up a run.

mod arena_traits;
mod choices;
#[cfg(feature = "files")]
mod folder;
mod self_play;
mod start;

use std::sync::{Arc, atomic::AtomicBool};

use arena_traits::ArenaTraits;
use neatwork_arena::Arena;
use neatwork_core::{Rng, Seed};
use neatwork_evolve::{Flow, GoalSettings, Objective, Observer, Record};
use neatwork_genome::{GenePool, Genome, Mutation};
use neatwork_math::Simd;
use neatwork_net::{Names, Network, Table};

use crate::{
    Error, Evolution, Layer, Preset, Reward, Settings, TaskName,
    run::Inspector,
    self_play::{Opponent, Script},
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
/// | an [`Evaluator`](neatwork_evolve::Evaluator) | [`Neat::evaluate_with`] |
/// | a game between two networks | [`Neat::self_play`] or [`Neat::start_self_play`] |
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
    sets_budget: bool,
    ancestors: Vec<Result<Genome, Error>>,
    mutation: Option<Mutation>,
    activations: Vec<Result<Table, neatwork_net::Error>>,
    opponent: Option<Opponent>,
    script: Option<Box<Script<'a>>>,
    names: Option<Names>,
    threads: Option<usize>,
    simd: Simd,
    observers: Vec<Box<Inspector<'a, Evolution>>>,
    interrupt: Option<Arc<AtomicBool>>,
    #[cfg(feature = "files")]
    saving: folder::Saving,
}

impl std::fmt::Debug for Neat<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Neat")
            .field("preset", &self.preset)
            .field("search", &self.search)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

type Change<'a> = Box<dyn FnOnce(&mut Settings) + 'a>;

enum Origin {
    Shape {
        inputs: usize,
        outputs: usize,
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
        Self::of(Origin::Shape { inputs, outputs })
    }

    /// A run for networks that fit `arena`: see [`Neat::in_arena`].
    pub fn fitting(arena: &dyn Arena) -> Self {
        let spec = arena.spec();
        Self::new(spec.inputs, spec.outputs).in_arena(arena)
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
            opponent: None,
            script: None,
            names: None,
            threads: None,
            simd: Simd::Auto,
            mutation: None,
            activations: Vec::new(),
            sets_budget: false,
            observers: Vec::new(),
            interrupt: None,
            #[cfg(feature = "files")]
            saving: folder::Saving::default(),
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

    /// What selection rewards. For [`Reward::Pareto`] the fitness function may return several
    /// objectives. For the searches for diversity it returns a pair of fitness and behaviour.
    pub fn search(self, search: Reward) -> Self {
        Self { search: Some(search), ..self }
            .configure(move |settings| settings.run.search = search)
    }

    /// The grid of [`Reward::Elites`]: a least and greatest value for each axis, and the cells
    /// along each, as in `20` or `[20, 4]`. Without bounds, the arena's are taken, or else they are
    /// learnt.
    pub fn grid(self, bounds: &[[f32; 2]], cells: impl Into<neatwork_novelty::Resolution>) -> Self {
        let (bounds, cells) = (bounds.to_vec(), cells.into());
        self.configure(move |settings| {
            settings.diversity.bounds = bounds;
            settings.diversity.set_resolution(cells);
        })
    }

    /// Gives [`Reward::Elites`] this many cells around centroids in place of a grid, as suits
    /// behaviours of many numbers.
    pub fn centroids(self, count: usize) -> Self {
        self.configure(move |settings| settings.diversity.centroids = Some(count))
    }

    /// Evolves by HyperNEAT: genomes are pattern networks, which give these layers their weights.
    /// The first layer is the inputs and the last the outputs. Fitness functions, the champion and
    /// its file still have an ordinary network.
    pub fn substrate(self, layers: impl IntoIterator<Item = Layer>) -> Self {
        let layers = layers.into_iter().collect();
        self.configure(move |settings| settings.substrate.layers = layers)
    }

    /// Changes any settings. Choose another search with [`Neat::search`] and not here, or a value that is
    /// set to its old default will follow the new one.
    pub fn configure(mut self, change: impl FnOnce(&mut Settings) + 'a) -> Self {
        self.changes.push(Box::new(change));
        self
    }

    /// Fixes every bit of the run. Without one, a seed is drawn and given in the outcome.
    pub fn seed(self, seed: u64) -> Self {
        self.configure(move |settings| settings.run.seed = Some(Seed(seed)))
    }

    /// Makes every generation exactly this many networks.
    pub fn population(self, size: usize) -> Self {
        self.configure(move |settings| settings.run.population = Some(size))
    }

    /// Whether networks may have a memory: loops, and under the default search leaky nodes and gated cells.
    pub fn recurrent(self, recurrent: bool) -> Self {
        self.configure(move |settings| settings.genome.recurrent = recurrent)
    }

    /// The usual `[low, high]` of each input, for networks that are run where the search cannot watch
    /// them, such as copies in a job queue. Readings that do come back count instead.
    pub fn input_ranges(self, ranges: &[[f32; 2]]) -> Self {
        let ranges = ranges.to_vec();
        self.configure(move |settings| settings.run.input_ranges = ranges)
    }

    /// Outputs lie in this range, in place of 0 to 1. Either end may be infinite. The mapping is part
    /// of the network, so a saved champion needs nothing around it.
    pub fn output_range(self, low: f64, high: f64) -> Self {
        self.configure(move |settings| settings.genome.output_range = Some([low, high].into()))
    }

    /// Stops at the first network whose fitness is this good.
    pub fn target(self, fitness: f64) -> Self {
        self.configure(move |settings| settings.goal.target = Some(fitness))
    }

    /// Seeks the lowest fitness and not the highest, and likewise for every objective.
    pub fn minimize(self) -> Self {
        self.configure(|settings| settings.goal.objective = Objective::Minimize)
    }

    /// Calls the fitness at most this often in all, validation included. With no budget set, a run
    /// has 1,000,000. The budgets given to a resumed run replace all that it had.
    pub fn max_evaluations(self, evaluations: u64) -> Self {
        self.budget(move |goal| goal.max_evaluations = Some(evaluations))
    }

    /// Stops after this many generations in all.
    pub fn max_generations(self, generations: u64) -> Self {
        self.budget(move |goal| goal.max_generations = Some(generations))
    }

    /// Stops once this many actions have been simulated, as arenas report by themselves and a closure
    /// with [`Evaluation::with_steps`](neatwork_core::Evaluation::with_steps). The last generation is
    /// cut to fit, by the length of recent episodes. A first one, or one whose episodes are longer,
    /// can pass the budget.
    pub fn max_total_steps(self, steps: u64) -> Self {
        self.budget(move |goal| goal.max_total_steps = Some(steps))
    }

    fn budget(self, set: impl FnOnce(&mut GoalSettings) + 'a) -> Self {
        Self { sets_budget: true, ..self }.configure(move |settings| set(&mut settings.goal))
    }

    /// Learns in `stages`, adding the next whenever a generation's best fitness is this good. The
    /// fitness function reads [`crate::Trial::stage`]; an arena has its own number of stages.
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

    /// Takes what `arena` says of itself: whether networks need a memory, its body genes, its
    /// stages, the bounds of its behaviours and its labels. [`Neat::run_in`] does this by itself.
    pub fn in_arena(self, arena: &dyn Arena) -> Self {
        Self { traits: Some(ArenaTraits::of(arena)), ..self }
    }

    /// Has hidden nodes use `function` in place of the built-in activations. Called again, it adds another
    /// for them to draw from.
    ///
    /// It is sampled at once into a [`Table`], which states the range and the accuracy. Networks and
    /// checkpoints carry that, so they run where the function is unknown. One that gives NaN is refused.
    pub fn activation(mut self, name: &str, function: impl FnMut(f32) -> f32) -> Self {
        self.activations.push(Table::sample(name, function));
        self
    }

    /// Applies `mutation` to every child, after the built-in ones. It may add structure with the
    /// pool's numbers, as by [`Genome::add_link`]. The default search mutates nothing, so choose
    /// another. A closure cannot be saved, so give it again to a run that is resumed.
    pub fn mutation(
        self,
        mutation: impl Fn(&mut Genome, &mut GenePool, &mut Rng) + Send + Sync + 'static,
    ) -> Self {
        Self { mutation: Some(Mutation::new(mutation)), ..self }
    }

    /// Shows each generation's [`Record`] to `observer`.
    pub fn observe(self, mut observer: impl Observer + 'a) -> Self {
        self.inspect(move |_, record| observer.observe(record))
    }

    /// [`Neat::observe`] with the run too, for its [champion](crate::Run::champion), its
    /// [genomes](crate::Run::genomes) and their [species](crate::Run::species).
    pub fn inspect<R: Into<Flow>>(
        mut self,
        mut observer: impl FnMut(&Evolution, &Record) -> R + 'a,
    ) -> Self {
        self.observers.push(Box::new(move |run, record| observer(run, record).into()));
        self
    }

    /// Once `flag` is set, starts no evaluation but a run's first, and returns the best so far.
    pub fn interrupt_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }
}
