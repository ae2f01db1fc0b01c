//! Deciding who is champion, so that it is neither lost nor lucky. Validation never calls the
//! fitness: it only adds members to generations.
//!
//! While scores are taken as exact, the best is champion, and `detection` probes for noise. Once
//! there is noise, a `race` chooses, on the calls that `schedule` allows it.

mod check;
mod detection;
mod race;
mod samples;
mod schedule;
mod task_test;

pub(crate) use check::{Check, CheckKind, Members, Plan};
use detection::Detection;
use neatwork_core::{COUNTER_LIMIT, Evaluation, Genome, TestResult, Verdict, rank_key};
use race::Race;
use samples::Sample;
use schedule::{Closing, Schedule};
use serde::{Deserialize, Serialize};
pub(crate) use task_test::TaskTests;

use crate::{Champion, GoalSettings, Noise, Trial, budget::Horizon, champion::beats};

/// With this many equal rescorings before the first unequal one, noise is rare, and older scores
/// can be believed.
const AGREEMENTS_IF_RARE: u64 = 2;

/// Where the run stands as a result comes in.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub goal: &'a GoalSettings,
    /// What has been said of noise, by the goal or by the task.
    pub declared: Noise,
    /// Only the last stage of a curriculum can be solved.
    pub can_solve: bool,
    pub generation: u64,
    pub evaluations: u64,
}

/// What the generation that has just ended offers to the next one's plan.
pub(crate) struct Nominations<G> {
    best: Option<Champion<G>>,
    runners_up: Vec<Check<G>>,
}

impl<G> Nominations<G> {
    pub const NONE: Self = Self { best: None, runners_up: Vec::new() };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Validation<G> {
    pub champion: Option<Champion<G>>,
    /// The second best, in case the best was a windfall.
    runner_up: Option<Champion<G>>,
    /// Whether the champion's score is from before the task changed, so that any other replaces it.
    pub is_stale: bool,
    /// The run's evaluations when the champion met the goal, while that may yet prove to be luck.
    claimed_at: Option<u64>,
    pub solved_at: Option<u64>,
    pub tests: TaskTests<G>,
    detection: Detection,
    race: Option<Race<G>>,
    schedule: Schedule,
}

impl<G: Genome> Validation<G> {
    pub fn new(noise: Noise) -> Self {
        let mut detection = Detection::default();
        detection.noise_seen = noise == Noise::Present;
        Self {
            champion: None,
            runner_up: None,
            is_stale: false,
            claimed_at: None,
            solved_at: None,
            tests: TaskTests::NONE,
            detection,
            race: None,
            schedule: Schedule::default(),
        }
    }

    /// What is known of noise.
    #[inline]
    pub fn noise(&self, declared: Noise) -> Noise {
        match declared {
            Noise::Detect if self.detection.noise_seen => Noise::Present,
            declared => declared,
        }
    }

    #[inline]
    pub fn is_solved(&self) -> bool {
        self.solved_at.is_some()
    }

    /// When the goal was met, if that went unchecked only for lack of calls and is believable.
    pub fn believable_claim(&self) -> Option<u64> {
        self.claimed_at.filter(|_| self.detection.gives_benefit_of_doubt())
    }

    /// Looks at a candidate's result.
    #[inline(always)]
    pub fn consider(&mut self, genome: &G, evaluation: &Evaluation, context: Context<'_>) {
        // Nearly every result of a task without noise ends here.
        let orient = |one: &Evaluation| context.goal.objective.orient(one.fitness);
        let is_plain = context.declared == Noise::Absent
            && match evaluation.verdict {
                Verdict::Unsolved => true,
                Verdict::Promising => false,
                Verdict::Solved => self.is_solved(),
            };
        if !is_plain
            || self.leader().is_none_or(|best| orient(evaluation) > orient(&best.evaluation))
        {
            self.examine(genome, evaluation, context);
        }
    }

    fn examine(&mut self, genome: &G, evaluation: &Evaluation, context: Context<'_>) {
        let Context { goal, generation, .. } = context;
        let is_held = self.is_solved() || self.claimed_at.is_some();
        let (noise, score) =
            (self.noise(context.declared), goal.objective.orient(evaluation.fitness));
        if noise == Noise::Detect && !score.is_nan() {
            self.detection.note_score(score);
        }
        if self.race.is_some() || is_held && !goal.keep_going {
            return;
        }
        if noise == Noise::Detect
            && let Some(leader) = self.leader().filter(|leader| leader.genome == *genome)
        {
            if leader.generation < generation {
                self.compare(genome, leader.evaluation.fitness, evaluation, context);
                self.detection.elite_seen_in = Some(generation);
            }
            return;
        }
        if evaluation.fitness.is_nan() {
            return;
        }
        let may_solve = context.can_solve && noise != Noise::Present;
        if may_solve && evaluation.verdict == Verdict::Promising && goal.target.is_none() {
            self.queue_for_test(genome, evaluation, context);
        }
        let meets = may_solve && goal.is_met_by(evaluation);
        let score_of = |other: &Champion<G>| goal.objective.orient(other.evaluation.fitness);
        let entry = || {
            let mut evaluation = evaluation.clone();
            evaluation.verdict = Verdict::Unsolved;
            Champion::new(genome.clone(), evaluation, generation)
        };
        if self.leader().is_none_or(|leader| (meets, score) > (is_held, score_of(leader))) {
            let former = self.champion.replace(entry());
            self.runner_up = former.filter(|_| noise == Noise::Detect && !self.is_stale);
            self.is_stale = false;
            if let Some(former) = &self.runner_up {
                self.detection.note_record(score, score_of(former));
            }
            if meets {
                self.claim(context);
            }
        } else if noise == Noise::Detect
            && self.runner_up.as_ref().is_none_or(|second| score > score_of(second))
        {
            self.runner_up = Some(entry());
        }
    }

    /// The champion, unless its score is stale.
    #[inline]
    fn leader(&self) -> Option<&Champion<G>> {
        self.champion.as_ref().filter(|_| !self.is_stale)
    }

    fn queue_for_test(&mut self, genome: &G, evaluation: &Evaluation, context: Context<'_>) {
        let objective = context.goal.objective;
        let as_solver = evaluation.clone().solved_if(true);
        if beats(&as_solver, self.leader(), objective)
            && !self.tests.tested.contains(&evaluation.fitness)
            && beats(evaluation, self.tests.waiting.as_ref(), objective)
        {
            let candidate = Champion::new(genome.clone(), evaluation.clone(), context.generation);
            self.tests.waiting = Some(candidate);
        }
    }

    /// The champion's score meets the goal. That solves the task once it can be believed.
    fn claim(&mut self, context: Context<'_>) {
        let claimed_at = *self.claimed_at.get_or_insert(context.evaluations);
        let Some(champion) = &mut self.champion else { return };
        if context.declared == Noise::Absent
            || self.solved_at.is_some()
            || self.detection.trusts(champion)
        {
            champion.evaluation.verdict = Verdict::Solved;
            self.solved_at.get_or_insert(claimed_at);
            self.claimed_at = None;
        }
    }

    /// Takes a second score of a genome, while noise is not known of.
    fn compare(&mut self, genome: &G, expected: f64, again: &Evaluation, context: Context<'_>) {
        let leader = self.champion.as_mut().filter(|leader| leader.genome == *genome);
        if again.fitness == expected {
            self.detection.note_agreement();
            if let Some(leader) = leader {
                (leader.samples, leader.standard_error) = (leader.samples + 1, Some(0.0));
            }
            return;
        }
        self.detection.noise_seen = true;
        (self.claimed_at, self.solved_at) = (None, None);
        if let Some(leader) = leader.filter(|_| !again.fitness.is_nan()) {
            (leader.evaluation.fitness, leader.samples) = (again.fitness, 1);
            let is_better = |second: &Champion<G>| {
                beats(&second.evaluation, self.champion.as_ref(), context.goal.objective)
            };
            if self.detection.agreements >= AGREEMENTS_IF_RARE
                && self.runner_up.as_ref().is_some_and(is_better)
            {
                std::mem::swap(&mut self.champion, &mut self.runner_up);
            }
        }
        self.start_race();
    }

    fn start_race(&mut self) {
        let Some(champion) = self.champion.as_mut().filter(|_| self.race.is_none()) else { return };
        if self.solved_at.is_none() {
            (champion.evaluation.verdict, champion.standard_error) = (Verdict::Unsolved, None);
        }
        let race = self.race.insert(Race::new(champion.clone()));
        if let Some(second) = self.runner_up.take() {
            race.enter(second);
        }
        (self.claimed_at, self.tests.waiting) = (None, None);
    }

    /// Takes the result of a check.
    pub fn accept(
        &mut self,
        check: &Check<G>,
        trial: Trial,
        evaluation: &Evaluation,
        context: Context<'_>,
    ) {
        let score = context.goal.objective.orient(evaluation.fitness);
        let sample = Sample { generation: context.generation, episode: check.episode, score };
        match (check.kind, &mut self.race) {
            (CheckKind::Probe { expected }, None) if context.declared == Noise::Detect => {
                self.compare(&check.genome, expected, evaluation, context);
            }
            (CheckKind::Race, Some(race)) => race.add_raced(&check.genome, sample),
            (CheckKind::HeldOut, Some(race)) if race.incumbent.entry.genome == check.genome => {
                race.add_held_out(sample, evaluation.verdict, trial);
            }
            _ => {}
        }
    }

    /// Acts on a generation's checks, once all are in.
    pub fn settle(&mut self, context: Context<'_>) {
        let Some(race) = &mut self.race else {
            if self.claimed_at.is_some() {
                self.claim(context);
            }
            return;
        };
        let Context { goal, can_solve, .. } = context;
        if let Some(mut measured) = race.champion(goal) {
            match if can_solve { race.test(goal) } else { Verdict::Unsolved } {
                Verdict::Solved => {
                    measured.evaluation.verdict = Verdict::Solved;
                    self.solved_at.get_or_insert(context.evaluations);
                }
                Verdict::Promising => self.tests.waiting = Some(measured.clone()),
                Verdict::Unsolved => {}
            }
            // A solver keeps the figures that it passed with, until another passes.
            if self.solved_at.is_none() || measured.evaluation.is_solved() {
                (self.champion, self.is_stale) = (Some(measured), false);
            }
        }
        race.settle(self.schedule.patience());
    }

    /// Takes the result of the task's own test.
    pub fn accept_test(&mut self, result: TestResult, context: Context<'_>) {
        let Some(mut solver) = self.tests.finish(result, context.evaluations) else { return };
        solver.evaluation.verdict = Verdict::Solved;
        if beats(&solver.evaluation, self.leader(), context.goal.objective) {
            (self.champion, self.is_stale, self.claimed_at) = (Some(solver), false, None);
            self.solved_at.get_or_insert(context.evaluations);
        }
    }

    /// Picks from the generation that has just ended, before the strategy replaces it.
    pub fn nominate(
        &self,
        candidates: &[G],
        told: &[Evaluation],
        context: Context<'_>,
    ) -> Nominations<G> {
        let objective = context.goal.objective;
        let mut nominations = Nominations::NONE;
        match self.noise(context.declared) {
            Noise::Present => {
                let best = candidates.iter().zip(told).min_by_key(|(_, one)| rank_key(one.fitness));
                let best = best.filter(|(_, evaluation)| !evaluation.fitness.is_nan());
                nominations.best = best.map(|(genome, evaluation)| {
                    Champion::new(genome.clone(), evaluation.clone(), context.generation)
                });
            }
            Noise::Detect
                if Detection::wants_runners_up(
                    context.generation + 1,
                    self.claimed_at.is_some(),
                ) =>
            {
                nominations.runners_up = detection::runners_up(candidates, told, objective);
            }
            Noise::Detect | Noise::Absent => {}
        }
        nominations
    }

    /// The checks of the next generation.
    pub fn plan(
        &mut self,
        nominations: Nominations<G>,
        favourite: Option<G>,
        horizon: &Horizon,
        context: Context<'_>,
    ) -> Plan<G> {
        let noise = self.noise(context.declared);
        if noise == Noise::Present {
            self.start_race();
        } else if self.race.take().is_some() {
            // The user now says that there is no noise, so a mean is no record to beat.
            self.is_stale = !self.is_solved();
        } else if self.claimed_at.is_some() && noise == Noise::Absent {
            self.claim(context);
        }
        let is_over = self.is_solved() && !context.goal.keep_going;
        if let Some(race) = self.race.as_mut().filter(|_| !is_over) {
            let unscored = Evaluation::new(f64::NAN);
            let favourite = favourite.map(|one| Champion::new(one, unscored, context.generation));
            let nominees = favourite.into_iter().chain(nominations.best).collect();
            return self.schedule.plan(race, nominees, horizon, context.goal, context.can_solve);
        }
        match self.leader().filter(|_| noise == Noise::Detect && !is_over) {
            Some(leader) => {
                let has_claim = self.claimed_at.is_some();
                self.detection.plan(leader, has_claim, nominations.runners_up, horizon)
            }
            None => Plan::beside_candidates(Vec::new()),
        }
    }

    /// Whether planning the next generation makes the last choice of a champion.
    pub fn is_about_to_decide(&self, horizon: &Horizon, goal: &GoalSettings) -> bool {
        self.race.as_ref().is_some_and(|race| self.schedule.is_about_to_decide(race, horizon, goal))
    }

    /// The calls that candidates must leave for the end of the run.
    pub fn calls_kept_back(&self, horizon: &Horizon, context: Context<'_>) -> u64 {
        let is_over = self.is_solved() && !context.goal.keep_going;
        match self.noise(context.declared) {
            _ if horizon.population.is_some() || is_over => 0,
            Noise::Detect if self.leader().is_some() => Detection::calls_kept_back(horizon),
            Noise::Present if self.champion.is_some() => Closing::of(horizon, context.goal).calls(),
            _ => 0,
        }
    }

    /// Whether the next generation only checks that a run without noise did not end on a windfall.
    pub fn is_closing_quietly(&self, horizon: &Horizon, declared: Noise) -> bool {
        self.noise(declared) == Noise::Detect && Detection::is_closing(horizon)
    }

    /// A genome with a fitness that it must get again if the task is unchanged, and under noise the
    /// trial to replay.
    pub fn reference(&self, context: Context<'_>) -> Option<(&G, f64, Option<Trial>)> {
        match &self.race {
            Some(race) => {
                let (trial, score) = race.latest?;
                let fitness = context.goal.objective.orient(score);
                Some((&race.incumbent.entry.genome, fitness, Some(trial)))
            }
            None if self.noise(context.declared) == Noise::Present => None,
            None => self.leader().map(|leader| (&leader.genome, leader.evaluation.fitness, None)),
        }
    }

    /// Starts afresh on a changed task. The champion holds its place only until a score comes in.
    pub fn forget_scores(&mut self) {
        if let Some(race) = &mut self.race {
            race.forget_scores();
        }
        if let Some(champion) = &mut self.champion {
            champion.evaluation.verdict = Verdict::Unsolved;
        }
        (self.runner_up, self.claimed_at, self.solved_at) = (None, None, None);
        (self.tests.waiting, self.tests.tested) = (None, Vec::new());
        (self.is_stale, self.detection.agreements) = (true, 0);
    }

    /// Takes the [reference](Self::reference)'s new score, after the old ones were forgotten.
    pub fn restart(&mut self, genome: &G, trial: Trial, score: &Evaluation, context: Context<'_>) {
        if self.race.is_some() {
            let check = Check { genome: genome.clone(), episode: 0, kind: CheckKind::HeldOut };
            self.accept(&check, trial, score, context);
            return self.settle(context);
        }
        let born = self.champion.as_ref().map_or(context.generation, |former| former.generation);
        self.consider(genome, score, Context { generation: born, ..context });
    }

    /// Judges the champion anew, after the target has changed.
    pub fn retarget(&mut self, context: Context<'_>) {
        let Context { goal, .. } = context;
        self.tests.waiting = None;
        let Some(champion) = self.champion.as_mut().filter(|_| !self.is_stale) else { return };
        let was_solved_at = self.solved_at.take().or(self.claimed_at.take());
        champion.evaluation.verdict = Verdict::Unsolved;
        if !context.can_solve || !goal.is_met_by(&champion.evaluation) {
            return;
        }
        let evaluations = was_solved_at.unwrap_or(context.evaluations);
        match &self.race {
            Some(race) if race.incumbent.entry.genome == champion.genome => {
                if race.clears_new_target(goal) {
                    champion.evaluation.verdict = Verdict::Solved;
                    self.solved_at = Some(evaluations);
                }
            }
            _ if self.noise(context.declared) == Noise::Present => {}
            _ => self.claim(Context { evaluations, ..context }),
        }
    }

    /// Every genome that it holds.
    pub fn genomes(&self) -> impl Iterator<Item = &G> {
        let racing = self.race.iter().flat_map(Race::contenders).map(|one| &one.entry);
        let held = [&self.champion, &self.runner_up, &self.tests.waiting].into_iter().flatten();
        held.chain(racing).map(|entry| &entry.genome)
    }

    /// Whether a deserialised state can be counted on from.
    pub fn is_sound(&self) -> bool {
        let samples =
            [&self.champion, &self.runner_up].into_iter().flatten().map(|one| one.samples);
        samples.chain([self.detection.agreements]).all(|count| count < COUNTER_LIMIT)
            && self.schedule.is_sound()
            && self.is_solved() == self.champion.as_ref().is_some_and(|c| c.evaluation.is_solved())
    }
}
