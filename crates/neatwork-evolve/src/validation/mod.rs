//! Deciding who is champion, so that it is neither lost nor lucky. Validation never calls the
//! fitness: it only adds members to generations.
//!
//! While scores are taken as exact, the best is champion, and `detection` probes for noise. Once
//! there is noise, a `race` chooses, on the calls that `schedule` allows it. A run ends in the phases of
//! `closing`: a last race, `pruning`, a `survey` of its front or archive, and a last check. Each figure comes
//! from held-out `samples`, and `target` says whether they solve the task.
//!
//! In a set population its members take up to a quarter of the places, and more at the end of a
//! run. Otherwise they are extra, and some generations hold nothing else. Races have 12% of the
//! calls at first, falling to 5%, and most of closing comes out of that share.
//!
//! During a noisy search the strategies rescore too: a third of NSGA-II's generation are its best
//! parents, and a tenth of a map's are its least rescored elites. Their fresh scores replace those
//! that won their places.

mod check;
mod closing;
mod detection;
mod exact;
mod pruning;
mod race;
mod samples;
mod schedule;
mod survey;
mod target;
mod task_test;

pub(crate) use check::{Check, CheckKind, Members, Plan};
use detection::Detection;
use neatwork_core::{COUNTER_LIMIT, Evaluation, Genome, TestResult, Verdict, rank_key};
use race::Race;
use samples::{Estimate, Sample};
use schedule::{Offers, Schedule};
use serde::{Deserialize, Serialize};
pub(crate) use survey::{Collection, Results};
pub(crate) use task_test::TaskTests;

use crate::{
    Champion, GoalSettings, Noise, Objective, Shortfall, Trial, budget::Horizon, champion::beats,
};
pub use target::errors_to_pass;

/// Where the run stands as a result comes in.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub goal: &'a GoalSettings,
    /// What has been said of noise, by the goal or by the task.
    pub declared: Noise,
    /// Whether the fitness can read its trial.
    pub takes_seeds: bool,
    /// Only the last stage of a curriculum can be solved.
    pub can_solve: bool,
    pub generation: u64,
    pub evaluations: u64,
}

impl Context<'_> {
    /// A way to make it again from its goal, which borrows nothing else.
    pub fn with_goal(self) -> impl Fn(&GoalSettings) -> Context<'_> + use<> {
        let Self { declared, takes_seeds, can_solve, generation, evaluations, .. } = self;
        move |goal| Context { goal, declared, takes_seeds, can_solve, generation, evaluations }
    }
}

/// What the generation that has just ended offers to the next one's plan.
pub(crate) struct Nominations<G> {
    best: Option<Champion<G>>,
    runners_up: Vec<Check<G>>,
    pub favourite: Option<G>,
    pub collection: Option<Collection<G>>,
}

impl<G> Nominations<G> {
    pub const NONE: Self =
        Self { best: None, runners_up: Vec::new(), favourite: None, collection: None };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "G: Deserialize<'de>"))]
pub(crate) struct Validation<G> {
    pub champion: Option<Champion<G>>,
    /// The second best, in case the best was an outlier.
    runner_up: Option<Champion<G>>,
    /// The best of the last generation of candidates, in case the fitness has changed since those two.
    #[serde(default = "Option::default")]
    latest_best: Option<Champion<G>>,
    /// Whether scores that always agreed have just differed, so that the strategy's records are in doubt.
    #[serde(default)]
    is_changed: bool,
    /// Whether the champion's score is from before the task changed, so that any other replaces it.
    pub is_stale: bool,
    /// The run's evaluations when the champion met the goal, while that may yet prove to be luck.
    claimed_at: Option<u64>,
    pub solved_at: Option<u64>,
    pub tests: TaskTests<G>,
    detection: Detection,
    race: Option<Race<G>>,
    schedule: Schedule<G>,
}

impl<G: Genome> Validation<G> {
    pub fn new(noise: Noise) -> Self {
        let mut detection = Detection::default();
        detection.noise_seen = noise == Noise::Present;
        Self {
            champion: None,
            runner_up: None,
            latest_best: None,
            is_changed: false,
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

    /// Whether the run has a solver to stop at, and has closed.
    #[inline]
    pub fn is_over(&self, goal: &GoalSettings, evaluations: u64) -> bool {
        self.is_solved() && !goal.keep_going && !self.schedule.is_unfinished(evaluations)
    }

    /// The champion, unless its score is stale.
    #[inline]
    fn leader(&self) -> Option<&Champion<G>> {
        self.champion.as_ref().filter(|_| !self.is_stale)
    }

    fn start_race(&mut self) {
        let Some(champion) = self.champion.as_mut().filter(|_| self.race.is_none()) else { return };
        if self.solved_at.is_none() {
            (champion.evaluation.verdict, champion.standard_error) = (Verdict::Unsolved, None);
        }
        let race = self.race.insert(Race::new(champion.clone()));
        [self.runner_up.take(), self.latest_best.take()]
            .into_iter()
            .flatten()
            .for_each(|one| race.enter(one));
        self.detection.first_scores().for_each(|score| race.note_score(score));
        (self.claimed_at, self.tests.waiting) = (None, None);
        self.schedule.reopen();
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
        self.schedule.pruning.accept(check, sample, evaluation);
        if let Some(survey) = &mut self.schedule.survey {
            survey.accept(check, sample, evaluation, context.goal.objective);
        }
        match (check.kind, &mut self.race) {
            (CheckKind::Smaller, None) => self.consider_smaller(&check.genome, evaluation, context),
            (CheckKind::Probe { expected }, None) if context.declared == Noise::Detect => {
                self.compare(&check.genome, expected, evaluation, context);
            }
            (CheckKind::Race, Some(race)) => race.add_raced(&check.genome, sample),
            (CheckKind::HeldOut | CheckKind::Survey(_), Some(race))
                if race.incumbent.entry.genome == check.genome =>
            {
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
        if race.is_credulous {
            return self.believe_scores(goal.objective);
        }
        if let Some(mut measured) = race.champion(goal.objective) {
            match if can_solve { race.test(goal) } else { Verdict::Unsolved } {
                Verdict::Solved => {
                    measured.evaluation.verdict = Verdict::Solved;
                    if self.solved_at.is_none() && !goal.keep_going {
                        self.schedule.note_solver(context.evaluations);
                    }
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

    fn believe_scores(&mut self, objective: Objective) {
        let Some(race) = &mut self.race else { return };
        race.believe_scores(objective);
        self.champion =
            Some(race.champion(objective).unwrap_or_else(|| race.incumbent.entry.clone()));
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
        &mut self,
        candidates: &[G],
        told: &[Evaluation],
        horizon: &Horizon,
        context: Context<'_>,
    ) -> Nominations<G> {
        let (objective, mut nominations) = (context.goal.objective, Nominations::NONE);
        if self.noise(context.declared) == Noise::Detect {
            // A front or a map tells far finer differences apart than those within a generation.
            if !horizon.seeks_diversity {
                self.detection.note_generation(told);
            }
            self.review_jitter(context);
        }
        let noise = self.noise(context.declared);
        if noise == Noise::Present
            || noise == Noise::Detect && self.is_closing_quietly(horizon, context)
        {
            let best = candidates.iter().zip(told).min_by_key(|(_, one)| rank_key(one.fitness));
            nominations.best =
                best.filter(|(_, one)| !one.fitness.is_nan()).map(|(genome, own)| {
                    let mut evaluation = Evaluation::new(objective.orient(own.fitness));
                    evaluation.behaviour.clone_from(&own.behaviour);
                    Champion::new(genome.clone(), evaluation, context.generation)
                });
        }
        if noise == Noise::Detect
            && Detection::wants_runners_up(horizon.generation, self.claimed_at.is_some())
        {
            nominations.runners_up = detection::runners_up(candidates, told, objective);
        }
        nominations
    }

    /// Notes that candidates have been scored, which may have changed the strategy's front or archive.
    #[inline]
    pub fn note_candidates(&mut self) {
        self.schedule.note_candidates();
    }

    /// Whether the strategy should forget its scores, since the fitness seems to have changed.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.is_changed)
    }

    /// Under noise, whether the next plan needs the strategy's front or archive.
    pub fn wants_collection(&self, horizon: &Horizon, goal: &GoalSettings) -> bool {
        self.race.as_ref().is_none_or(|race| self.schedule.wants_collection(race, horizon, goal))
    }

    /// Gets ready to close at once, with a front or an archive of so many members.
    pub fn prepare_to_close(&mut self, members: usize, horizon: &Horizon, context: Context<'_>) {
        if self.noise(context.declared) == Noise::Present
            && !self.is_over(context.goal, context.evaluations)
        {
            self.start_race();
            self.schedule.reopen();
            self.schedule.count_members(members, horizon);
        }
    }

    /// The checks of the next generation.
    pub fn plan(
        &mut self,
        nominations: Nominations<G>,
        horizon: &Horizon,
        context: Context<'_>,
    ) -> Plan<G> {
        let noise = self.noise(context.declared);
        if noise == Noise::Present {
            self.start_race();
        } else if self.race.take().is_some() {
            // The user now says that there is no noise, so a mean is no record to beat.
            self.is_stale = !self.is_solved();
            self.schedule.reopen();
        } else if self.claimed_at.is_some() && noise == Noise::Absent {
            self.claim(context);
        }
        let is_over = self.is_over(context.goal, horizon.calls_made);
        // Until then, tickets that are out are still closing it.
        if self.is_over(context.goal, context.evaluations) {
            self.schedule.reopen();
        }
        match &mut self.race {
            _ if is_over => Plan::beside_candidates(Vec::new()),
            Some(race) if race.is_credulous => {
                Plan::alone_if_allowed(schedule::held_out_checks(race, 1), horizon)
            }
            Some(race) => {
                let Nominations { best, favourite, collection, .. } = nominations;
                let unscored = Evaluation::new(f64::NAN);
                let favourite =
                    favourite.map(|one| Champion::new(one, unscored, context.generation));
                let nominees = favourite.into_iter().chain(best).collect();
                let solver = self
                    .champion
                    .as_ref()
                    .filter(|_| self.solved_at.is_some())
                    .map(|one| &one.genome);
                let offers = Offers { nominees, collection, solver, can_solve: context.can_solve };
                self.schedule.plan(race, offers, horizon, context.goal)
            }
            None if noise == Noise::Present => Plan::beside_candidates(Vec::new()),
            None => self.plan_exact(nominations, horizon, context),
        }
    }

    /// Whether planning the next generation acts on checks for the last time.
    pub fn is_about_to_decide(&self, horizon: &Horizon, goal: &GoalSettings) -> bool {
        self.race.as_ref().is_some_and(|race| self.schedule.is_about_to_decide(race, horizon, goal))
    }

    /// The calls that closing takes under noise, or `None` if there is none.
    pub fn closing_calls(&self, horizon: &Horizon, goal: &GoalSettings) -> Option<u64> {
        Some(self.schedule.closing(self.race.as_ref()?, horizon, goal).0.cost())
    }

    /// The calls that candidates must leave for the end of the run.
    pub fn calls_kept_back(&self, horizon: &Horizon, context: Context<'_>) -> u64 {
        if horizon.population.is_some() || self.is_solved() && !context.goal.keep_going {
            return 0;
        }
        let exact = || self.exact_closing(horizon, context).iter().sum();
        self.closing_calls(horizon, context.goal).unwrap_or_else(exact)
    }

    /// The checks whose steps candidates must leave. Episodes may grow long without warning, so even a set
    /// population is cut short to save the last check.
    pub fn steps_kept_back(&self, horizon: &Horizon, context: Context<'_>) -> u64 {
        let race = self.race.as_ref().filter(|_| horizon.population.is_some() && !self.is_solved());
        let last_check = |race| self.schedule.last_check_to_come(race, horizon, context.goal);
        race.map_or_else(|| self.calls_kept_back(horizon, context), last_check)
    }

    /// The front or archive as closing has measured it.
    pub fn survey(&self, goal: &GoalSettings) -> Option<Results<G>> {
        let (race, survey) = self.race.as_ref().zip(self.schedule.survey.as_ref())?;
        let mut results =
            survey.results(race.first_test(goal), Estimate::of(&race.incumbent.held_out));
        let solver = self.champion.as_ref().filter(|_| self.is_solved()).map(|one| &one.genome);
        results
            .front
            .iter_mut()
            .for_each(|one| one.member.is_solver |= Some(&one.member.genome) == solver);
        Some(results)
    }

    /// What the champion lacks, if its fitness meets the target and it has not solved the task.
    pub fn shortfall(&self, context: Context<'_>) -> Option<Shortfall> {
        let goal = context.goal;
        let champion =
            self.leader().filter(|one| !self.is_solved() && goal.is_met_by(&one.evaluation))?;
        let worlds = |needed| Shortfall::Worlds { tried: champion.samples, needed };
        Some(match &self.race {
            _ if !context.can_solve => Shortfall::Stage,
            Some(race) if race.incumbent.entry.genome == champion.genome => race.shortfall(goal),
            None if self.noise(context.declared) != Noise::Present => {
                match self.detection.generations(champion, goal) {
                    [tried, needed] if tried < needed => Shortfall::Worlds { tried, needed },
                    _ => worlds(self.detection.agreements_needed(goal)),
                }
            }
            _ if champion.samples < goal.confirmations as u64 => worlds(goal.confirmations as u64),
            _ => Shortfall::Margin,
        })
    }

    /// Whether a fitness is the one that was expected, but for jitter.
    pub fn agrees(&self, expected: f64, fitness: f64) -> bool {
        fitness == expected
            || (fitness - expected).abs() <= self.detection.reach()
            || fitness.is_nan() && expected.is_nan()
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
        self.schedule.reopen();
        self.schedule.note_candidates();
        (self.runner_up, self.latest_best, self.claimed_at, self.solved_at) =
            (None, None, None, None);
        (self.tests.waiting, self.tests.tested) = (None, Vec::new());
        (self.is_stale, self.detection.agreements) = (true, 0);
    }

    /// Takes the [reference](Self::reference)'s new score, after the old ones were forgotten.
    pub fn restart(&mut self, genome: &G, trial: Trial, score: &Evaluation, context: Context<'_>) {
        if self.race.is_some() {
            let check = Check::new(genome, 0, CheckKind::HeldOut);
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
        self.schedule.forget_solver();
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
        let held = [&self.champion, &self.runner_up, &self.latest_best, &self.tests.waiting];
        let surveyed = self.schedule.survey.iter().flat_map(survey::Survey::genomes);
        let entries = held.into_iter().flatten().chain(racing).map(|entry| &entry.genome);
        entries.chain(self.schedule.pruning.genomes()).chain(surveyed)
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
