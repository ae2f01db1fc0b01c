//! Keeping the champion, so that it is neither lost nor lucky.

use std::collections::VecDeque;

use neatwork_core::{Evaluation, Genome, Verdict};
use serde::{Deserialize, Serialize};

use crate::{GoalSettings, Noise};

/// How many tested candidates are remembered, so that an elite is not tested again.
const REMEMBERED_TESTS: usize = 64;
const KEPT_RECORDS: usize = 1000;

/// The best candidate of a run. A solver outranks a fitter candidate that does not solve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Champion<G> {
    /// The candidate.
    pub genome: G,
    /// Its result. The verdict is [`Verdict::Solved`] only once the search has accepted that.
    pub evaluation: Evaluation,
    /// The generation that it came from, counted from 1.
    pub generation: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Podium<G> {
    /// The best as scored in the search. Under noise an old record is mostly luck, so only the
    /// latest generation competes.
    pub leader: Option<Champion<G>>,
    /// Under noise, the best on fresh evaluations.
    pub confirmed: Option<Champion<G>>,
    /// The last stage's champion.
    pub retired: Option<Champion<G>>,
    /// Next in line for an uncounted test.
    pub contender: Option<Champion<G>>,
    pub records: VecDeque<Champion<G>>,
    /// The fitness of the candidates tested last.
    tested: Vec<f64>,
    /// How often the leader was scored again with the same result.
    pub agreements: u8,
    pub noise_seen: bool,
}

impl<G: Genome> Podium<G> {
    pub const EMPTY: Self = Self {
        leader: None,
        confirmed: None,
        retired: None,
        contender: None,
        records: VecDeque::new(),
        tested: Vec::new(),
        agreements: 0,
        noise_seen: false,
    };

    pub fn champion(&self) -> Option<&Champion<G>> {
        self.confirmed.as_ref().or(self.leader.as_ref()).or(self.retired.as_ref())
    }

    pub fn is_solved(&self) -> bool {
        self.champion().is_some_and(|champion| champion.evaluation.is_solved())
    }

    pub fn is_noisy(&self, goal: &GoalSettings) -> bool {
        goal.noise == Noise::Present || goal.noise == Noise::Detect && self.noise_seen
    }

    /// Looks at one result of the search.
    #[inline]
    pub fn consider(
        &mut self,
        genome: &G,
        evaluation: &mut Evaluation,
        generation: u64,
        goal: &GoalSettings,
        can_solve: bool,
    ) {
        if evaluation.fitness.is_nan() || self.is_solved() && !goal.keep_going {
            return;
        }
        if let Some(leader) = self.leader.as_ref().filter(|leader| leader.genome == *genome) {
            let agrees = leader.evaluation.fitness == evaluation.fitness;
            self.agreements = self.agreements.saturating_add(agrees.into());
            self.noise_seen |= !agrees;
        }
        let noisy = self.is_noisy(goal);
        let wants_test = noisy
            || can_solve
                && evaluation.verdict == Verdict::Promising
                && self.is_untested(evaluation, goal);
        evaluation.verdict = match (noisy || !can_solve, goal.is_met_by(evaluation)) {
            (true, _) => Verdict::Unsolved,
            (false, true) => Verdict::Solved,
            (false, false) => evaluation.verdict,
        };
        let entry = || {
            Some(Champion { genome: genome.clone(), evaluation: evaluation.clone(), generation })
        };
        if evaluation.behaviour.is_some() && beats(evaluation, self.records.back(), goal) {
            self.records.drain(..self.records.len().saturating_sub(KEPT_RECORDS - 1));
            self.records.extend(entry());
        }
        if wants_test && beats(evaluation, self.contender.as_ref(), goal) {
            self.contender = entry();
        }
        if beats(
            evaluation,
            self.leader.as_ref().filter(|leader| !noisy || leader.generation == generation),
            goal,
        ) {
            self.leader = entry();
        }
    }

    fn is_untested(&self, evaluation: &Evaluation, goal: &GoalSettings) -> bool {
        let could_win =
            !self.is_solved() || beats(&evaluation.clone().solved_if(true), self.champion(), goal);
        could_win && !self.tested.contains(&evaluation.fitness)
    }

    /// Starts afresh on a new stage. The champion holds its place only until a score comes in.
    pub fn forget_scores(&mut self) {
        *self =
            Self { noise_seen: self.noise_seen, retired: self.champion().cloned(), ..Self::EMPTY };
    }

    /// Takes the contender away for its test.
    pub fn take_contender(&mut self) -> Option<Champion<G>> {
        let contender = self.contender.take()?;
        self.tested.truncate(REMEMBERED_TESTS - 1);
        self.tested.insert(0, contender.evaluation.fitness);
        Some(contender)
    }

    /// Judges the champions anew, after the goal has changed.
    pub fn retarget(&mut self, old: &GoalSettings, new: &GoalSettings) {
        for champion in [&mut self.leader, &mut self.confirmed].into_iter().flatten() {
            let unjudged = Evaluation::new(champion.evaluation.fitness);
            if old.target != new.target && old.is_met_by(&unjudged) && !new.is_met_by(&unjudged) {
                champion.evaluation.verdict = Verdict::Unsolved;
            }
        }
    }
}

#[inline]
pub(crate) fn beats<G>(
    evaluation: &Evaluation,
    holder: Option<&Champion<G>>,
    goal: &GoalSettings,
) -> bool {
    let rank = |evaluation: &Evaluation| {
        (evaluation.is_solved(), goal.objective.orient(evaluation.fitness))
    };
    holder.is_none_or(|holder| rank(evaluation) > rank(&holder.evaluation))
}
