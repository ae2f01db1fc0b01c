//! Validation while scores are taken as exact: the best is champion, until it scores otherwise.

use neatwork_core::{Evaluation, Genome, Verdict};

use super::{
    Check, CheckKind, Context, Nominations, Plan, Validation,
    detection::{Detection, probe},
};
use crate::{Champion, GoalSettings, Noise, budget::Horizon, champion::beats};

/// With this many equal rescorings before the first unequal one, noise is rare, and older scores
/// can be believed. With the second, the fitness may well have changed.
const AGREEMENTS_IF_RARE: u64 = 2;
const AGREEMENTS_IF_CHANGED: u64 = 4;
/// The calls that are kept for pruning, by a run that has at least the second many.
const PRUNING_CALLS: u64 = 6;
const LEAST_CALLS_TO_PRUNE: u64 = 200;

impl<G: Genome> Validation<G> {
    /// When the goal was met, if that went unchecked only for lack of calls and is believable.
    pub fn believable_claim(&self, goal: &GoalSettings) -> Option<u64> {
        self.claimed_at.filter(|_| self.detection.gives_benefit_of_doubt(goal))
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
        if let Some(race) = &mut self.race {
            return race.note_score(score);
        }
        if is_held && !goal.keep_going {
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
        if self.leader().is_none_or(|leader| (meets, score) > (is_held, score_of(leader))) {
            self.crown(genome, evaluation, context);
            if let Some(former) = &self.runner_up {
                self.detection.note_record(score, score_of(former));
            }
            if meets {
                self.claim(context);
            }
        } else if noise == Noise::Detect
            && self.runner_up.as_ref().is_none_or(|second| score > score_of(second))
        {
            self.runner_up = Some(entry(genome, evaluation, context));
        }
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
    pub(super) fn claim(&mut self, context: Context<'_>) {
        if self.claimed_at.is_none() {
            self.detection.ignores_seeds = !context.takes_seeds;
        }
        let claimed_at = *self.claimed_at.get_or_insert(context.evaluations);
        let Some(champion) = &mut self.champion else { return };
        if context.declared == Noise::Absent
            || self.solved_at.is_some()
            || self.detection.trusts(champion, context.goal)
        {
            champion.evaluation.verdict = Verdict::Solved;
            self.solved_at.get_or_insert(claimed_at);
            self.claimed_at = None;
        }
    }

    /// Judges a claim anew, now that it is known whether the fitness takes seeds.
    pub fn review_claim(&mut self, context: Context<'_>) {
        if self.claimed_at.is_some() && self.detection.ignores_seeds == context.takes_seeds {
            self.detection.ignores_seeds = !context.takes_seeds;
            self.claim(context);
        }
    }

    /// Takes a second score of a genome, while noise is not known of.
    pub(super) fn compare(
        &mut self,
        genome: &G,
        expected: f64,
        again: &Evaluation,
        context: Context<'_>,
    ) {
        let (objective, detection) = (context.goal.objective, &mut self.detection);
        let difference =
            if again.fitness == expected { 0.0 } else { (again.fitness - expected).abs() };
        let best = self.champion.as_ref().map_or(expected, |leader| leader.evaluation.fitness);
        let agrees = detection.is_slight(difference, objective.orient(best));
        let leader = self.champion.as_mut().filter(|leader| leader.genome == *genome);
        if agrees {
            detection.note_agreement(difference, context.generation);
            if let Some(leader) = leader {
                leader.samples += 1;
                let (fitness, count) = (&mut leader.evaluation.fitness, leader.samples as f64);
                if again.fitness != *fitness {
                    *fitness += (again.fitness - *fitness) / count;
                }
                leader.standard_error = Some(detection.jitter / count.sqrt());
                detection.scored_at = context.evaluations;
            }
            return self.review_jitter(context);
        }
        let is_leader = leader.is_some();
        if let Some(leader) = leader.filter(|_| !again.fitness.is_nan()) {
            (leader.evaluation.fitness, leader.samples) = (again.fitness, 1);
        }
        self.is_changed = detection.agreements >= AGREEMENTS_IF_CHANGED;
        self.accept_noise();
        if let Some(race) =
            self.race.as_mut().filter(|_| self.detection.agreements >= AGREEMENTS_IF_RARE)
        {
            race.upsets = 1;
            if is_leader {
                self.believe_scores(objective);
            }
        }
    }

    /// Jitter counts as noise once it is no longer slight, or could decide whether the target is met.
    pub fn review_jitter(&mut self, context: Context<'_>) {
        let (Some(leader), Context { goal, .. }) = (self.leader(), context) else { return };
        let best = goal.objective.orient(leader.evaluation.fitness);
        let is_near =
            |target: f64| self.claimed_at.is_some() && best - self.detection.reach() < target;
        if self.detection.jitter > 0.0
            && self.noise(context.declared) == Noise::Detect
            && (!self.detection.is_slight(self.detection.jitter, best)
                && !self.is_solved()
                && self.claimed_at.is_none()
                || goal.target_score().is_some_and(is_near))
        {
            self.accept_noise();
        }
    }

    fn accept_noise(&mut self) {
        self.detection.noise_seen = true;
        (self.claimed_at, self.solved_at) = (None, None);
        self.start_race();
    }

    /// The calls that are kept for pruning, and then for probes.
    pub(super) fn exact_closing(&self, horizon: &Horizon, context: Context<'_>) -> [u64; 2] {
        let Some(leader) = self.leader().filter(|_| horizon.population.is_none()) else {
            return [0; 2];
        };
        // A smaller solver would need its checks again, and a front or an archive would not know of it.
        let prunes = horizon.may_prune
            && !(self.is_solved() || self.claimed_at.is_some() || horizon.seeks_diversity)
            && horizon.total_calls >= LEAST_CALLS_TO_PRUNE
            && self.schedule.pruning.has_work_in(&leader.genome);
        let probes = match context.declared {
            // A record that has replaced the solver needs that one's worlds too.
            Noise::Detect if self.is_solved() && context.goal.keep_going && context.takes_seeds => {
                Detection::calls_kept_back(horizon).max(
                    self.detection.agreements_needed(context.goal).min(horizon.total_calls / 16),
                )
            }
            Noise::Detect => Detection::calls_kept_back(horizon),
            Noise::Present | Noise::Absent => 0,
        };
        [if prunes { PRUNING_CALLS } else { 0 }, probes]
    }

    /// Whether all that is left of a run without noise is to prune its champion and to score it again.
    pub fn is_closing_quietly(&self, horizon: &Horizon, context: Context<'_>) -> bool {
        let kept_back = || self.exact_closing(horizon, context).iter().sum();
        match self.noise(context.declared) {
            Noise::Present => false,
            Noise::Detect if Detection::is_last_generation(horizon) => true,
            Noise::Detect | Noise::Absent => {
                horizon.calls_left.is_some_and(|left| left <= kept_back())
            }
        }
    }

    pub(super) fn plan_exact(
        &mut self,
        nominations: Nominations<G>,
        horizon: &Horizon,
        context: Context<'_>,
    ) -> Plan<G> {
        let ([pruning, probes], is_closing) =
            (self.exact_closing(horizon, context), self.is_closing_quietly(horizon, context));
        if !is_closing {
            self.schedule.reopen();
        }
        self.latest_best = nominations.best.or(self.latest_best.take()).filter(|_| is_closing);
        let Some(leader) = self.champion.as_ref().filter(|_| !self.is_stale) else {
            return Plan::beside_candidates(Vec::new());
        };
        if self.claimed_at.is_some() {
            return self.detection.plan_claim(
                leader,
                nominations.runners_up,
                horizon,
                context.goal,
            );
        }
        if is_closing {
            let is_pruning = pruning > 0
                && horizon.calls_left > Some(probes)
                && !Detection::is_last_generation(horizon);
            let smaller = is_pruning.then(|| self.schedule.pruning.next_exact(&leader.genome));
            let check = smaller.flatten().unwrap_or_else(|| {
                match is_pruning || probes == 0 && pruning > 0 {
                    true => Check::new(&leader.genome, 0, CheckKind::Smaller),
                    false => probe(leader, 0),
                }
            });
            return Plan::alone_if_allowed(vec![check], horizon);
        }
        match context.declared {
            Noise::Detect => self.detection.plan(leader, nominations.runners_up, horizon),
            _ => Plan::beside_candidates(Vec::new()),
        }
    }

    /// Takes the score of one of the champion's prunings, which wins a tie.
    pub(super) fn consider_smaller(
        &mut self,
        genome: &G,
        evaluation: &Evaluation,
        context: Context<'_>,
    ) {
        let is_held = self.is_solved() || self.claimed_at.is_some();
        let is_tied = |leader: &Champion<G>| {
            leader.genome != *genome && leader.evaluation.fitness == evaluation.fitness
        };
        if !is_held && self.leader().is_some_and(is_tied) && !context.goal.is_met_by(evaluation) {
            self.crown(genome, evaluation, context);
        } else {
            self.examine(genome, evaluation, context);
        }
    }

    fn crown(&mut self, genome: &G, evaluation: &Evaluation, context: Context<'_>) {
        let former = self.champion.replace(entry(genome, evaluation, context));
        let may_be_noisy = self.noise(context.declared) == Noise::Detect;
        self.runner_up = former.filter(|_| may_be_noisy && !self.is_stale);
        (self.is_stale, self.detection.scored_at) = (false, context.evaluations);
    }
}

fn entry<G: Genome>(genome: &G, evaluation: &Evaluation, context: Context<'_>) -> Champion<G> {
    let mut evaluation = evaluation.clone();
    (evaluation.verdict, evaluation.inputs) = (Verdict::Unsolved, None);
    Champion::new(genome.clone(), evaluation, context.generation)
}
