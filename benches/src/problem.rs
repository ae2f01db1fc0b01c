//! A task with its budget and its yardstick, as every search meets it.

use neatwork::{
    Error, TaskName,
    arena::{Rules, trials},
    core::play,
    prelude::*,
};

use crate::script::{Script, Scripted};

/// No search plays the episodes that derive from this.
const FRESH: Seed = Seed(u64::MAX);
/// A run with more regret than this is stuck.
const STUCK: f64 = 0.5;

/// How a task is judged, and what it costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// Solved or not, and judged by the evaluations that took.
    Exact,
    /// Quick, and judged by the champion's score.
    Small,
    /// Slow, and judged by the champion's score.
    Creature,
}

impl Group {
    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Small => "small",
            Self::Creature => "creature",
        }
    }
}

/// The episode that an evaluation of a closure plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    /// [`Trial::episode_seed`], so the search decides who meets the same luck.
    Shared,
    /// [`Trial::seed`], so no two do.
    Own,
    /// Always the same one, as with a table of data.
    Fixed,
}

impl Seeding {
    /// The episode's seed, given the shared one and the evaluation's own.
    pub fn choose(self, shared: Seed, own: Seed) -> Seed {
        match self {
            Self::Shared => shared,
            Self::Own => own,
            Self::Fixed => Seed(0),
        }
    }
}

/// Scores a controller on the episode of a seed.
pub type Fitness = dyn Fn(&mut dyn Controller, Seed) -> Evaluation + Sync;

/// What plays a task's episodes.
pub enum Player {
    /// One network at a time.
    Closure(Box<Fitness>),
    /// Many networks at once, in lanes.
    Arena(Box<dyn Arena>),
}

/// A task of the bench.
pub struct Problem {
    /// No other task has it.
    pub name: &'static str,
    /// How it is judged.
    pub group: Group,
    /// Its shape.
    pub spec: Spec,
    /// The evaluations that a search may make, validation included.
    pub budget: u64,
    /// Either both ends are finite, or neither is. Without one, outputs lie between 0 and 1.
    pub output_range: Option<[f64; 2]>,
    /// The fitness at which a run stops.
    pub target: Option<f64>,
    /// What plays it.
    pub player: Player,
    /// The episodes that it trains on. An arena's are always shared.
    pub seeding: Seeding,
    /// The score of a network whose weights are 0. NaN for an exact task.
    pub idle: f64,
    /// The best score known, rounded up. NaN for an exact task.
    pub best: f64,
    /// A policy for reference.
    pub script: Option<Script>,
    /// The built-in task whose own settings it takes.
    built_in: Option<TaskName>,
}

impl Problem {
    fn new(name: &'static str, budget: u64, spec: Spec, player: Player) -> Self {
        Self {
            name,
            group: Group::Exact,
            spec,
            budget,
            output_range: None,
            target: None,
            player,
            seeding: Seeding::Shared,
            idle: f64::NAN,
            best: f64::NAN,
            script: None,
            built_in: None,
        }
    }

    /// A closure for networks of so many inputs and outputs.
    pub(crate) fn closure<R: Into<Evaluation>>(
        name: &'static str,
        budget: u64,
        [inputs, outputs]: [usize; 2],
        fitness: impl Fn(&mut dyn Controller, Seed) -> R + Sync + 'static,
    ) -> Self {
        let player = Player::Closure(Box::new(move |net, seed| fitness(net, seed).into()));
        Self::new(name, budget, Spec::new(inputs, outputs, u64::MAX), player)
    }

    /// A closure that plays `task`. Like most users' closures, it gives a bare fitness, with no count of
    /// steps from which a bonus for survival could be measured.
    pub(crate) fn playing(
        name: &'static str,
        budget: u64,
        task: impl Task + Sync + 'static,
    ) -> Self {
        let spec = task.spec();
        let player = Box::new(move |net: &mut dyn Controller, seed| {
            Evaluation::new(play(&task, net, seed).fitness)
        });
        Self::new(name, budget, spec, Player::Closure(player))
    }

    pub(crate) fn in_arena(name: &'static str, budget: u64, arena: Box<dyn Arena>) -> Self {
        Self::new(name, budget, arena.spec(), Player::Arena(arena))
    }

    /// Takes the target and the other settings of a built-in task.
    pub(crate) fn set_up_as(self, task: TaskName) -> Self {
        let target = Settings::new(Preset::Default, Some(task)).goal.target;
        Self { built_in: Some(task), target, ..self }
    }

    /// Makes it a small task, whose regret runs from 1 at `idle` to 0 at `best`.
    pub(crate) fn scored(self, idle: f64, best: f64) -> Self {
        Self { group: Group::Small, idle, best, ..self }
    }

    /// Makes a scored task a creature.
    pub(crate) fn slow(self) -> Self {
        Self { group: Group::Creature, ..self }
    }

    pub(crate) fn with_target(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(crate) fn with_memory(self) -> Self {
        Self { spec: self.spec.with_memory(), ..self }
    }

    pub(crate) fn with_script(self, script: Script) -> Self {
        Self { script: Some(script), ..self }
    }

    pub(crate) fn with_output_range(self, low: f64, high: f64) -> Self {
        Self { output_range: Some([low, high]), ..self }
    }

    pub(crate) fn with_seeding(self, seeding: Seeding) -> Self {
        Self { seeding, ..self }
    }

    /// All that a search is told: the need for memory, the outputs' range, the budget and the target.
    pub fn settings(&self, preset: Preset, seed: u64) -> Settings {
        let mut settings = Settings::new(preset, self.built_in);
        settings.run.seed = Some(Seed(seed));
        settings.genome.recurrent |= self.spec.needs_memory;
        settings.genome.output_range = self.output_range.map(Into::into);
        (settings.goal.max_evaluations, settings.goal.target) = (Some(self.budget), self.target);
        settings
    }

    /// A run on one thread, not yet started.
    pub fn neat<'a>(&self, settings: Settings) -> Neat<'a> {
        Neat::new(self.spec.inputs, self.spec.outputs).settings(settings).threads(1)
    }

    /// Runs a search on one thread.
    pub fn run(&self, settings: Settings) -> Result<Outcome, Error> {
        let neat = self.neat(settings);
        match &self.player {
            Player::Closure(fitness) => {
                neat.run_local(|net, trial| fitness(net, self.seed_of(trial)))
            }
            Player::Arena(arena) => neat.run_in(&**arena),
        }
    }

    /// The episode that a trial plays.
    pub fn seed_of(&self, trial: Trial) -> Seed {
        self.seeding.choose(trial.episode_seed(), trial.seed)
    }

    /// Plays one episode, from a cleared memory.
    pub fn play(&self, controller: &mut dyn Controller, seed: Seed) -> Evaluation {
        controller.reset();
        match &self.player {
            Player::Closure(fitness) => fitness(controller, seed),
            Player::Arena(arena) => arena.score(controller, seed, Rules::default()),
        }
    }

    fn fresh_episodes(&self) -> usize {
        match self.group {
            Group::Exact => 1,
            Group::Small => 200,
            Group::Creature => 48,
        }
    }

    /// A network's mean score on fresh episodes.
    pub fn judge(&self, network: &Network) -> f64 {
        match &self.player {
            Player::Closure(_) => self.judge_controller(&mut network.clone()),
            Player::Arena(arena) => {
                trials(&**arena, network, self.fresh_episodes(), FRESH, Rules::default()).fitness
            }
        }
    }

    /// The same for any controller, without lanes.
    pub fn judge_controller(&self, controller: &mut dyn Controller) -> f64 {
        let seeds = (0..self.fresh_episodes() as u64).map(|index| FRESH.derive(index));
        Evaluation::mean(seeds.map(|seed| self.play(controller, seed))).fitness
    }

    /// The same for its script, if it has one.
    pub fn judge_script(&self) -> Option<f64> {
        self.script.map(|script| self.judge_controller(&mut Scripted::new(script)))
    }

    /// The same for a network whose weights are 0, which answers with the middle of the range.
    pub fn judge_idle(&self) -> f64 {
        let [low, high] = self.output_range.unwrap_or([0.0, 1.0]);
        let middle = if high.is_finite() { low.midpoint(high) as f32 } else { 0.0 };
        let policy = |_: &[f32], outputs: &mut [f32]| outputs.fill(middle);
        self.judge_controller(&mut neatwork::core::scripted(self.spec.outputs, policy))
    }

    /// A run's regret, from 0 to 1. This judges its champion.
    pub fn regret(&self, outcome: &Outcome) -> f64 {
        self.regret_of(self.judge(&outcome.champion), outcome.solved_at)
    }

    /// For an exact task, the share of the budget that a solution took. For any other, the share of
    /// the way from idle to best that `score` lacks.
    pub fn regret_of(&self, score: f64, solved_at: Option<u64>) -> f64 {
        let regret = match self.group {
            Group::Exact => solved_at.map_or(1.0, |spent| spent as f64 / self.budget as f64),
            _ => (self.best - score) / (self.best - self.idle),
        };
        if regret.is_nan() { 1.0 } else { regret.clamp(0.0, 1.0) }
    }

    /// Whether a run of this regret is unsolved, or less than halfway from idle to best.
    pub fn is_stuck(&self, regret: f64) -> bool {
        if self.group == Group::Exact { regret >= 1.0 } else { regret > STUCK }
    }
}
