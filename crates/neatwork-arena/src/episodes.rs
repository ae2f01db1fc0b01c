//! The arena of an episodic task.

use neatwork_core::{
    Controller, Episode, Evaluation, Exhibit, Frame, Picture, Point, Replay, Seed, Spec, Stage,
    Task, play,
};
use neatwork_math::{Kernel, Lanes, Simd};
use neatwork_net::{Names, Network, Wiring};

use crate::{
    Arena, Candidate, Candidates, Error, LaneTask, OneLane, Rules,
    arena::check_shape,
    lane_world::LaneWorld,
    path,
    player::play_all,
    replay::record_with,
    rows::{AnswerRows, EachRow, RowsInLanes},
    scalar_world::{Games, ScalarGames, ScalarWorld},
    schedule::{Schedule, episode_seed},
    score_one_by_one,
};

/// The most variants that a report draws side by side.
const MAX_OVERVIEWS: usize = 16;

/// Scores a controller by the mean of one or more episodes of a task.
pub struct Episodes {
    task: Box<dyn Playable>,
    count: usize,
    variants: usize,
    rows: usize,
    /// Set with the rows, so that a program without any does not compile it.
    answer_rows: Option<AnswerRows>,
    names: Names,
    bounds: Vec<[f32; 2]>,
    behaviour_names: Vec<String>,
}

impl std::fmt::Debug for Episodes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Episodes")
            .field("count", &self.count)
            .field("variants", &self.variants)
            .field("names", &self.names)
            .finish_non_exhaustive()
    }
}

impl Episodes {
    /// An arena whose networks run in lanes, and whose physics runs one episode at a time.
    pub fn new(task: impl Task + Send + Sync + 'static) -> Self {
        Self::of(Box::new(Played(task, |task, schedule, spec, simd| {
            simd.run(ScalarPhysics(&mut ScalarGames::new(task), schedule, spec));
        })))
    }

    /// An arena whose networks and physics both run in lanes.
    pub fn in_lanes(task: impl LaneTask + Send + Sync + 'static) -> Self {
        Self::of(Box::new(Played(OneLane(task), |task, schedule, spec, simd| {
            simd.run_for(schedule.most_at_once(), LanePhysics(&task.0, schedule, spec));
        })))
    }

    fn of(task: Box<dyn Playable>) -> Self {
        Self {
            task,
            count: 1,
            variants: 1,
            rows: 1,
            answer_rows: None,
            names: Names::default(),
            bounds: Vec::new(),
            behaviour_names: Vec::new(),
        }
    }

    /// Gives the least and greatest value along each axis of its behaviours, for MAP-Elites.
    #[must_use]
    pub fn with_behaviour_bounds(self, bounds: Vec<[f32; 2]>) -> Self {
        Self { bounds, ..self }
    }

    /// Says what each axis of its behaviours measures, for the picture of a map of elites.
    #[must_use]
    pub fn with_behaviour_names(self, names: &[&str]) -> Self {
        Self { behaviour_names: names.iter().map(|&name| name.into()).collect(), ..self }
    }

    /// Plays this many episodes for each score, and at least one.
    #[must_use]
    pub fn count(self, episodes: usize) -> Self {
        Self { count: episodes.max(1), ..self }
    }

    /// Plays those episodes on each of this many [variants](neatwork_core::Setup) of the task. Each
    /// is also a stage, so a curriculum adds them one at a time.
    #[must_use]
    pub fn variants(self, variants: usize) -> Self {
        Self { variants: variants.max(1), ..self }
    }

    /// Cuts the task's inputs and outputs into this many equal rows, and asks the controller about
    /// each from a cleared memory. Rows can be agents that share a network, or moves to be scored.
    ///
    /// If `rows` does not divide both counts, [`Arena::check`] and so any run refuse the arena.
    #[inline]
    #[must_use]
    pub fn rows(self, rows: usize) -> Self {
        let answer_rows = (rows > 1).then_some(Wiring::activate_apart as AnswerRows);
        Self { rows: rows.max(1), answer_rows, ..self }
    }

    fn check_rows(&self) -> Result<(), Error> {
        let (Spec { inputs, outputs, .. }, rows) = (self.task.spec(), self.rows);
        let is_even = rows == 1 || rows <= inputs && inputs % rows == 0 && outputs % rows == 0;
        if is_even { Ok(()) } else { Err(Error::Rows { rows, inputs, outputs }) }
    }

    fn can_play(&self, controller: &dyn Controller) -> bool {
        let spec = self.spec();
        self.check_rows().is_ok() && controller.fits(spec.inputs, spec.outputs)
    }

    fn each_row<'a>(&self, controller: &'a mut dyn Controller) -> EachRow<'a> {
        EachRow { controller, rows: self.rows, outputs: Vec::new() }
    }

    /// Scores a controller that answers all the rows at once.
    fn play(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation {
        let episodes = (0..self.count * self.variants_under(rules))
            .map(|index| self.episode(index, seed, rules));
        Evaluation::mean(episodes.map(|episode| self.task.play(controller, episode)))
    }

    /// Its frames hold one row each. A copy of the network follows that row, to give its nodes.
    fn replay(&self, network: &Network, episode: Episode) -> Replay {
        let mut copy = network.clone();
        copy.reset();
        let mut follow = |frame: &mut Frame| {
            let (rows, width) = (std::mem::take(&mut frame.inputs), network.inputs());
            frame.outputs.clear();
            let Some(row) = frame.row.filter(|&row| row < self.rows) else { return };
            if self.rows > 1 {
                copy.reset();
            }
            frame.inputs = rows[row * width..][..width].into();
            frame.outputs.extend(copy.activate(&frame.inputs));
            frame.nodes = copy.values().into();
        };
        self.task.record(&mut self.each_row(&mut network.clone()), episode, &mut follow)
    }

    fn variants_under(&self, rules: Rules) -> usize {
        self.variants.min(rules.stage.saturating_add(1))
    }

    fn episode(&self, index: usize, seed: Seed, rules: Rules) -> Episode {
        Episode {
            seed: episode_seed(seed, index),
            variant: index % self.variants_under(rules),
            max_steps: rules.max_steps,
        }
    }

    /// Labels the inputs and outputs, for the champion's file and its picture.
    #[must_use]
    pub fn named(self, inputs: &[&str], outputs: &[&str]) -> Self {
        Self { names: Names::new(inputs, outputs), ..self }
    }
}

impl Arena for Episodes {
    fn spec(&self) -> Spec {
        let mut spec = self.task.spec();
        (spec.inputs, spec.outputs) = (spec.inputs / self.rows, spec.outputs / self.rows);
        spec
    }

    fn check(&self, network: (usize, usize)) -> Result<(), Error> {
        self.check_rows()?;
        check_shape(&self.spec(), network)
    }

    fn score(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation {
        if !self.can_play(controller) {
            return Evaluation::new(f64::NAN);
        }
        self.play(&mut self.each_row(controller), seed, rules)
    }

    fn stages(&self) -> usize {
        self.variants
    }

    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        let mut spec = self.spec();
        spec.max_steps = spec.max_steps.min(rules.max_steps);
        if rules.simd == Simd::Off || spec.max_steps == 0 || self.check_rows().is_err() {
            return score_one_by_one(self, candidates, rules);
        }
        if let Some(answer) = self.answer_rows {
            while let Some(candidate @ Candidate { index, wiring, seed }) = candidates.next() {
                let evaluation = if candidate.fits(&spec) {
                    let mut rows =
                        RowsInLanes { wiring, answer, simd: rules.simd, outputs: Vec::new() };
                    self.play(&mut rows, seed, rules)
                } else {
                    Evaluation::new(f64::NAN)
                };
                candidates.finish(index, evaluation);
            }
            return;
        }
        let alone =
            |wiring: &Wiring, seed| self.score(&mut Network::from(wiring.clone()), seed, rules);
        self.task.play_all(
            Schedule::new(
                candidates,
                (self.count * self.variants_under(rules), self.variants_under(rules)),
                &alone,
            ),
            spec,
            rules.simd,
        );
    }

    fn records_inputs(&self) -> bool {
        self.answer_rows.is_none()
    }

    fn exhibits(&self, network: &Network, seed: Seed, rules: Rules) -> Vec<Exhibit> {
        if !self.can_play(network) {
            return Vec::new();
        }
        let replay_of = |variant| self.replay(network, self.episode(variant, seed, rules));
        let replay = replay_of(0);
        let is_explained = replay.stage.as_ref().is_some_and(|stage| !stage.about.is_empty());
        let caption = if self.rows > 1 && !is_explained {
            format!("The network and the plots follow one of {} rows.", self.rows)
        } else {
            String::new()
        };
        let is_partial =
            self.variants > 1 || replay.stage.as_ref().is_some_and(|stage| stage.window.is_some());
        let overview = is_partial.then(|| {
            (0..self.variants.min(MAX_OVERVIEWS))
                .map(|variant| replay_of(variant).overview())
                .collect::<Option<Vec<Stage>>>()
        });
        let [title, about] = match self.variants {
            1 => ["The whole course", "The path of that episode."],
            _ => ["Every course", "The path of one episode on each, in order."],
        };
        let overview = overview.flatten().map(|stages| Exhibit {
            title: title.into(),
            caption: about.into(),
            picture: Picture::Drawings(stages),
        });
        let replay = Exhibit { title: "Replay".into(), caption, picture: Picture::Replay(replay) };
        [replay].into_iter().chain(overview).chain(self.task.portray(network.body())).collect()
    }

    fn path(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Vec<Point> {
        if !self.can_play(controller) {
            return Vec::new();
        }
        self.task.path(&mut self.each_row(controller), self.episode(0, seed, rules))
    }

    fn behaviour_bounds(&self) -> Vec<[f32; 2]> {
        self.bounds.clone()
    }

    fn behaviour_names(&self) -> Vec<String> {
        self.behaviour_names.clone()
    }

    fn names(&self) -> Names {
        self.names.clone()
    }
}

/// A task with its types erased.
trait Playable: Send + Sync {
    fn spec(&self) -> Spec;
    fn portray(&self, body: &[f32]) -> Vec<Exhibit>;
    fn play(&self, controller: &mut dyn Controller, episode: Episode) -> Evaluation;
    fn record(
        &self,
        controller: &mut dyn Controller,
        episode: Episode,
        edit: &mut dyn FnMut(&mut Frame),
    ) -> Replay;
    fn path(&self, controller: &mut dyn Controller, episode: Episode) -> Vec<Point>;
    fn play_all(&self, schedule: Schedule<'_>, spec: Spec, simd: Simd);
}

/// A task, and the player that suits its kind.
struct Played<T>(T, fn(&T, Schedule<'_>, Spec, Simd));

impl<T: Task + Send + Sync> Playable for Played<T> {
    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn portray(&self, body: &[f32]) -> Vec<Exhibit> {
        self.0.portray(body)
    }

    fn play(&self, controller: &mut dyn Controller, episode: Episode) -> Evaluation {
        play(&self.0, controller, episode)
    }

    fn record(
        &self,
        controller: &mut dyn Controller,
        episode: Episode,
        edit: &mut dyn FnMut(&mut Frame),
    ) -> Replay {
        record_with(&self.0, controller, episode, edit)
    }

    fn path(&self, controller: &mut dyn Controller, episode: Episode) -> Vec<Point> {
        path(&self.0, controller, episode)
    }

    fn play_all(&self, schedule: Schedule<'_>, spec: Spec, simd: Simd) {
        self.1(&self.0, schedule, spec, simd);
    }
}

/// Not generic, so that all such tasks share one copy of it.
struct ScalarPhysics<'a, 'b>(&'a mut dyn Games, Schedule<'b>, Spec);

impl Kernel for ScalarPhysics<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        if const { L::WIDTH == 1 } {
            return self.1.score_alone();
        }
        play_all(zero, &mut ScalarWorld::new(self.0, &self.2), self.1, self.2);
    }
}

struct LanePhysics<'a, 'b, T>(&'a T, Schedule<'b>, Spec);

impl<T: LaneTask> Kernel for LanePhysics<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        if const { L::WIDTH == 1 } {
            return self.1.score_alone();
        }
        play_all(zero, &mut LaneWorld::new(self.0, &self.2, zero), self.1, self.2);
    }
}
