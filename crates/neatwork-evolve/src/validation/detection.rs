//! Finding out whether fitness is noisy, with few calls if it is not.
//!
//! Classic NEAT scores its best again anyway. Other searches probe the best or a runner-up in
//! generations 2, 4, 8, 32 and 128, and after a leap. A score that meets the target is tried beside
//! three runners-up, since a champion at a cap hides the noise. In a search for diversity or
//! trade-offs, only rounding is let pass as jitter.
//!
//! If the fitness can see a seed, a solver must repeat its score 48 times. Its world may be the
//! generation's, so the run must also have had 40 generations, or 29 if the margin is wide.

use neatwork_core::{Evaluation, Genome};
use serde::{Deserialize, Serialize};

use super::{
    check::{Check, CheckKind, Plan},
    target::{generations_needed, worlds_without_a_miss},
};
use crate::{Champion, GoalSettings, Objective, budget::Horizon};

/// Up to this many different scores, as in win or lose, equal ones may well be chance.
const FEW_SCORES: usize = 3;
/// Among so few, a solver must score the same in this many generations. One that wins nine games
/// in ten does so once in 70 runs.
const AGREEMENTS_AMONG_FEW: u64 = 40;
/// Otherwise a run needs this many equal rescorings, of which the solver's are this many.
const AGREEMENTS: u64 = 4;
const SOLVER_AGREEMENTS: u64 = 2;
/// Without a set population, a solver is scored up to this often in one generation.
const MOST_COPIES: u64 = 16;
/// A record is a leap if its gain is this many times all the gain before. A run has few.
const LEAP: f64 = 2.0;
/// Two scores of one genome agree if they differ by less than this share of the champion's lead over an
/// ordinary candidate.
const SLIGHT: f64 = 0.01;
/// Among equal candidates, they agree if they differ by rounding: by the first share of their size, and the
/// second of the champion's lead over the first candidates.
const ROUNDING: [f64; 2] = [1e-6, 1e-3];
/// A score may yet move by this many times the largest difference so far.
const JITTER_REACH: f64 = 4.0;
/// The ordinary candidate is the median of up to this many.
const ORDINARY_SAMPLES: usize = 15;
/// The fitness may have changed, so a champion is scored again once the calls have grown by the factor,
/// and by this many.
const AGE_FACTOR: f64 = 1.5;
const LEAST_AGE: u64 = 1500;
/// Other probes end with this generation.
const LAST_PROBE: u64 = 128;
/// The calls kept for the end of a run, in case its champion was an outlier.
const CLOSING_CALLS: u64 = 3;
/// A run with fewer calls or generations spends none on that.
const LEAST_CALLS: u64 = 50;
const LEAST_GENERATIONS: u64 = 20;

/// The evidence that a genome always gets the same score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Detection {
    pub noise_seen: bool,
    /// Rescorings that agreed.
    pub agreements: u64,
    /// The last generation in which the strategy scored its best again by itself.
    pub elite_seen_in: Option<u64>,
    /// Whether a record since the last agreement was a leap, as an outlier is. Among few scores, all are.
    has_leapt: bool,
    /// The first few different scores.
    scores: Vec<f64>,
    /// The largest difference between rescorings that counted as agreeing.
    #[serde(default)]
    pub jitter: f64,
    /// The generations in which rescorings agreed, and the last of them.
    #[serde(default)]
    agreed_in: [u64; 2],
    /// The score of an ordinary candidate in the latest generation.
    #[serde(default)]
    ordinary: Option<f64>,
    /// The run's evaluations when the champion was last scored.
    #[serde(default)]
    pub scored_at: u64,
    /// Whether the fitness that gave the latest solver is known not to read its trials.
    #[serde(default)]
    pub ignores_seeds: bool,
}

impl Detection {
    #[inline]
    pub fn note_score(&mut self, score: f64) {
        if self.has_few_scores() && !self.scores.contains(&score) {
            self.scores.push(score);
        }
    }

    pub fn note_agreement(&mut self, difference: f64, generation: u64) {
        let [count, last] = self.agreed_in;
        self.agreed_in = [count.saturating_add((generation != last).into()), generation];
        self.jitter = self.jitter.max(difference);
        (self.agreements, self.has_leapt) = (self.agreements + 1, false);
    }

    /// Looks at a new record, and the one before.
    pub fn note_record(&mut self, score: f64, former: f64) {
        let start = self.scores.iter().copied().fold(former, f64::min);
        self.has_leapt |= self.has_few_scores() || score - former > LEAP * (former - start);
    }

    #[inline]
    fn has_few_scores(&self) -> bool {
        self.scores.len() <= FEW_SCORES
    }

    /// Looks at the results of a generation's candidates, of which more is better.
    pub fn note_generation(&mut self, told: &[Evaluation]) {
        let (mut scores, mut count) = ([0.0; ORDINARY_SAMPLES], 0);
        let sample = told.iter().step_by(told.len().div_ceil(ORDINARY_SAMPLES).max(1));
        for score in sample.map(|one| one.fitness).filter(|score| score.is_finite()) {
            (scores[count], count) = (score, count + 1);
        }
        if count > 0 {
            self.ordinary =
                Some(*scores[..count].select_nth_unstable_by(count / 2, f64::total_cmp).1);
        }
    }

    /// Whether a difference between two scores of one genome is too slight to matter, beside the `best` score.
    pub fn is_slight(&self, difference: f64, best: f64) -> bool {
        let first = self.first_scores().filter(|one| one.is_finite()).fold(best, f64::min);
        let rounding = (ROUNDING[0] * best.abs()).min(ROUNDING[1] * (best - first));
        let slight = SLIGHT * (best - self.ordinary.unwrap_or(best));
        difference == 0.0 || best.is_finite() && difference <= slight.max(rounding)
    }

    pub fn first_scores(&self) -> impl Iterator<Item = f64> {
        self.scores.iter().copied()
    }

    /// How far a score may move by jitter.
    pub fn reach(&self) -> f64 {
        JITTER_REACH * self.jitter
    }

    /// The rescorings that a solver needs. A fitness that takes seeds may fail in a rare world.
    pub fn agreements_needed(&self, goal: &GoalSettings) -> u64 {
        let least = if self.has_few_scores() { AGREEMENTS_AMONG_FEW } else { SOLVER_AGREEMENTS };
        if !self.ignores_seeds { least.max(worlds_without_a_miss(goal) as u64) } else { least }
    }

    /// The generations that have had agreeing rescorings, and those that a solver needs. A fitness may take its
    /// world from the generation's seed, and then copies say nothing.
    pub fn generations<G>(&self, solver: &Champion<G>, goal: &GoalSettings) -> [u64; 2] {
        let score = goal.objective.orient(solver.evaluation.fitness);
        let lowest = self.first_scores().fold(score, f64::min);
        let is_wide = |target: f64| score - target >= target.abs().max(target - lowest);
        let needed = generations_needed(goal, goal.target_score().is_some_and(is_wide));
        // The first generation had no rescorings, and met a world too.
        [self.agreed_in[0].saturating_add(1), if self.ignores_seeds { 0 } else { needed }]
    }

    /// Whether a solver's score can be believed.
    pub fn trusts<G>(&self, solver: &Champion<G>, goal: &GoalSettings) -> bool {
        let [generations, needed] = self.generations(solver, goal);
        solver.samples >= self.agreements_needed(goal)
            && self.agreements >= AGREEMENTS
            && generations >= needed
    }

    /// Whether a solver's score can be believed when no call is left to check it.
    pub fn gives_benefit_of_doubt(&self, goal: &GoalSettings) -> bool {
        let needed = if !self.ignores_seeds { goal.confirmations as u64 } else { 1 };
        self.agreements >= needed && !self.has_few_scores()
    }

    pub fn calls_kept_back(horizon: &Horizon) -> u64 {
        if horizon.total_calls >= LEAST_CALLS { CLOSING_CALLS } else { 0 }
    }

    /// Whether this is the last generation, and all that it need do is to score the champion again.
    pub fn is_last_generation(horizon: &Horizon) -> bool {
        horizon.population.is_none() && horizon.is_among_last(1, LEAST_GENERATIONS)
    }

    /// Whether a generation may want [`runners_up`] members of the one before.
    pub fn wants_runners_up(generation: u64, has_claim: bool) -> bool {
        has_claim || generation.is_power_of_two() && generation <= LAST_PROBE
    }

    /// The checks of a champion that meets the goal.
    pub fn plan_claim<G: Genome>(
        &self,
        solver: &Champion<G>,
        runners_up: Vec<Check<G>>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> Plan<G> {
        let lacking = self.agreements_needed(goal).saturating_sub(solver.samples);
        // The copies come first, in case the run has few generations left.
        let most = horizon.population.map_or(MOST_COPIES, |population| population as u64 / 2);
        let copies = if self.has_few_scores() { 1 } else { lacking.min(most) };
        let is_first = solver.samples < SOLVER_AGREEMENTS && !self.has_few_scores();
        let copies = copies.max(if is_first { SOLVER_AGREEMENTS } else { 1 }) as usize;
        let mut checks = Vec::from_iter((0..copies).map(|episode| probe(solver, episode)));
        checks.extend(runners_up.into_iter().filter(|_| is_first));
        checks.truncate(horizon.population.map_or(usize::MAX, |population| population - 1));
        Plan::alone_if_allowed(checks, horizon)
    }

    /// Probes are ever rarer. They try the leader and [`runners_up`] by turns.
    pub fn plan<G: Genome>(
        &self,
        leader: &Champion<G>,
        runners_up: Vec<Check<G>>,
        horizon: &Horizon,
    ) -> Plan<G> {
        let (generation, mut checks) = (horizon.generation, Vec::new());
        let is_due = Self::wants_runners_up(generation, false);
        let is_unchecked = leader.samples == 0;
        let may_be_lucky =
            self.has_leapt || self.jitter > ROUNDING[0] * leader.evaluation.fitness.abs();
        let age = horizon.calls_made.saturating_sub(self.scored_at);
        let is_old =
            age >= LEAST_AGE && horizon.calls_made as f64 >= AGE_FACTOR * self.scored_at as f64;
        let wants_leader = match horizon.population {
            None => generation == 2 || generation == 4 || is_old || is_unchecked && may_be_lucky,
            // The second generation shows whether there is an elite.
            Some(_) if generation <= 2 => return Plan::beside_candidates(checks),
            Some(_) if self.elite_seen_in != Some(generation - 1) => is_old || is_unchecked,
            // An elite that is scored in every generation shows any noise that matters.
            Some(_) => return Plan::beside_candidates(checks),
        };
        if wants_leader {
            checks.push(probe(leader, 0));
        }
        if is_due && generation.ilog2() % 2 == 1 {
            checks.extend(runners_up.into_iter().take(1));
        }
        Plan::beside_candidates(checks)
    }
}

pub(super) fn probe<G: Genome>(leader: &Champion<G>, episode: usize) -> Check<G> {
    Check::new(&leader.genome, episode, CheckKind::Probe { expected: leader.evaluation.fitness })
}

/// Probes of the candidates with a generation's second and third best scores, and its median one.
/// The best may sit at a cap, and the worst may fail before they meet any luck.
pub(crate) fn runners_up<G: Genome>(
    candidates: &[G],
    told: &[Evaluation],
    objective: Objective,
) -> Vec<Check<G>> {
    let scores = told.iter().map(|evaluation| evaluation.fitness).zip(candidates);
    let mut scores: Vec<_> = scores.filter(|(score, _)| !score.is_nan()).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    scores.dedup_by(|a, b| a.0 == b.0);
    let probe = |rank: usize| {
        let &(score, genome) = scores.get(rank).or(scores.last())?;
        let kind = CheckKind::Probe { expected: objective.orient(score) };
        Some(Check::new(genome, 0, kind))
    };
    [1, 2, (scores.len() / 2).max(3)].into_iter().filter_map(probe).collect()
}
