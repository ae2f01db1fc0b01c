//! Finding out whether fitness is noisy, with few calls if it is not.

use neatwork_core::{Evaluation, Genome};
use serde::{Deserialize, Serialize};

use super::check::{Check, CheckKind, Plan};
use crate::{Champion, Objective, budget::Horizon};

/// Up to this many different scores, as in win or lose, equal ones may well be chance.
const FEW_SCORES: usize = 3;
/// Among so few, a solver must score the same in this many generations. One that wins nine games
/// in ten does so once in 70 runs.
const AGREEMENTS_AMONG_FEW: u64 = 40;
/// Otherwise a run needs this many equal rescorings, of which the solver's are this many.
const AGREEMENTS: u64 = 4;
const SOLVER_AGREEMENTS: u64 = 2;
/// A record is a leap if its gain is this many times all the gain before. A run has few.
const LEAP: f64 = 2.0;
/// The calls kept for the end of a run, in case its champion was a windfall.
const CLOSING_CALLS: u64 = 3;
/// A run with fewer calls or generations spends none on that.
const LEAST_CALLS: u64 = 50;
const LEAST_GENERATIONS: u64 = 20;

/// The evidence that a genome always gets the same score.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Detection {
    pub noise_seen: bool,
    /// Rescorings that gave the same score.
    pub agreements: u64,
    /// The last generation in which the strategy scored its best again by itself.
    pub elite_seen_in: Option<u64>,
    /// Whether a record since the last agreement was a leap, as a windfall is. Among few scores, all are.
    has_leapt: bool,
    /// The first few different scores.
    scores: Vec<f64>,
}

impl Detection {
    #[inline]
    pub fn note_score(&mut self, score: f64) {
        if self.has_few_scores() && !self.scores.contains(&score) {
            self.scores.push(score);
        }
    }

    pub fn note_agreement(&mut self) {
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

    /// Whether a solver's score can be believed.
    pub fn trusts<G>(&self, solver: &Champion<G>) -> bool {
        if self.has_few_scores() {
            solver.samples >= AGREEMENTS_AMONG_FEW
        } else {
            solver.samples >= SOLVER_AGREEMENTS && self.agreements >= AGREEMENTS
        }
    }

    /// Whether a solver's score can be believed when no call is left to check it.
    pub fn gives_benefit_of_doubt(&self) -> bool {
        self.agreements > 0 && !self.has_few_scores()
    }

    pub fn calls_kept_back(horizon: &Horizon) -> u64 {
        if horizon.total_calls() >= LEAST_CALLS { CLOSING_CALLS } else { 0 }
    }

    /// Whether all that is left of the run is to score its champion again.
    pub fn is_closing(horizon: &Horizon) -> bool {
        horizon.population.is_none()
            && (horizon.calls_left.is_some_and(|left| left <= Self::calls_kept_back(horizon))
                || horizon.is_among_last(1, LEAST_GENERATIONS))
    }

    /// Whether a generation may want [`runners_up`] members of the one before.
    pub fn wants_runners_up(generation: u64, has_claim: bool) -> bool {
        has_claim || generation.is_power_of_two()
    }

    /// Probes are ever rarer. They try the leader and [`runners_up`] by turns.
    pub fn plan<G: Genome>(
        &self,
        leader: &Champion<G>,
        has_claim: bool,
        runners_up: Vec<Check<G>>,
        horizon: &Horizon,
    ) -> Plan<G> {
        let probe = |episode| Check {
            genome: leader.genome.clone(),
            episode,
            kind: CheckKind::Probe { expected: leader.evaluation.fitness },
        };
        let (generation, mut checks) = (horizon.generation, Vec::new());
        if has_claim {
            checks.push(probe(0));
            if !self.has_few_scores() {
                checks.push(probe(1));
                checks.extend(runners_up);
            }
            checks.truncate(horizon.population.map_or(usize::MAX, |population| population - 1));
            return Plan::alone_if_allowed(checks, horizon);
        }
        if Self::is_closing(horizon) {
            return Plan::alone_if_allowed(vec![probe(0)], horizon);
        }
        let is_due = generation.is_power_of_two();
        let is_unchecked = leader.samples == 0;
        let wants_leader = match horizon.population {
            None => {
                generation == 2
                    || is_due && generation.ilog2().is_multiple_of(2)
                    || is_unchecked && self.has_leapt
            }
            // The second generation shows whether there is an elite.
            Some(_) if generation <= 2 => return Plan::beside_candidates(checks),
            Some(_) if self.elite_seen_in != Some(generation - 1) => is_unchecked,
            // An elite that is scored in every generation shows any noise that matters.
            Some(_) => return Plan::beside_candidates(checks),
        };
        if wants_leader {
            checks.push(probe(0));
        }
        if is_due && (generation == 2 || !wants_leader) {
            checks.extend(runners_up.into_iter().take(1));
        }
        Plan::beside_candidates(checks)
    }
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
        Some(Check { genome: genome.clone(), episode: 0, kind })
    };
    [1, 2, (scores.len() / 2).max(3)].into_iter().filter_map(probe).collect()
}
