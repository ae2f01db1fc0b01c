//! Who is champion under noise. Challengers play the same worlds as the incumbent, and the
//! evidence gathers across generations. Other samples are held out, to say what it is worth.

use neatwork_core::{Evaluation, Genome, Verdict};
use serde::{Deserialize, Serialize};

use super::samples::{Estimate, Pairs, Sample};
use crate::{Champion, GoalSettings, Trial};

/// A contender keeps this many of its latest scores in races.
const RACE_MEMORY: usize = 256;
/// A challenger with few pairs is assumed to vary as the incumbent does, with the weight of this
/// many pairs. Without that, two lucky and similar gaps would look certain.
const PRIOR_PAIRS: f64 = 2.0;
/// The fewest pairs that decide anything.
const LEAST_PAIRS: usize = 3;
/// The lead, in standard errors, that promotes a challenger with many pairs. Fewer need more.
const PROMOTING_LEAD: f64 = 1.5;
/// The lead that promotes one at the end of the run, when no more evidence will come.
const FINAL_LEAD: f64 = 0.3;
/// A challenger that is this far behind is dropped, if it has earned some patience.
const HOPELESS_LEAD: f64 = -1.5;
/// A race ends undecided after this many pairs, since fresher challengers are waiting.
const MOST_PAIRS: usize = 24;
/// The lead in reliability that promotes a challenger, or bars it.
const RELIABILITY_LEAD: f64 = 2.0;
/// The fewest held-out samples that can judge a champion by a new target.
const LEAST_SAMPLES: usize = 8;
/// The bound on [`Race::own_luck`], so that it can turn round.
const MOST_VOTES: i8 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contender<G> {
    /// As it was nominated.
    pub entry: Champion<G>,
    pub raced: Vec<Sample>,
    pub held_out: Vec<Sample>,
    /// The worst verdict among the held-out samples that did not fail.
    pub verdict: Verdict,
    /// The held-out samples that it needs before it is tested against the target again.
    next_test: usize,
    /// A former incumbent is not dropped for a little bad luck.
    was_incumbent: bool,
}

impl<G> Contender<G> {
    fn new(entry: Champion<G>) -> Self {
        let (raced, held_out, verdict) = (Vec::new(), Vec::new(), Verdict::Solved);
        Self { entry, raced, held_out, verdict, next_test: 0, was_incumbent: false }
    }
}

/// How a challenger stands against the incumbent.
#[derive(Clone, Copy, Debug)]
struct Standing {
    /// In standard errors.
    lead: f64,
    reliability_lead: f64,
    /// The independent pairs in which both have a score.
    pairs: usize,
    /// All their pairs.
    played: usize,
    /// Whether it won only one of them and lost several, as after a windfall.
    is_fluke: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Race<G> {
    pub incumbent: Contender<G>,
    pub challengers: Vec<Contender<G>>,
    /// Above 0 if copies of a genome in one generation meet different luck; below 0 if they share
    /// a world, so that one is enough.
    pub own_luck: i8,
    /// The tests against the target so far. Each makes the next one stricter.
    target_tests: u32,
    /// The incumbent's latest held-out trial and its score, to replay after a resume.
    pub latest: Option<(Trial, f64)>,
}

impl<G: Genome> Race<G> {
    pub fn new(incumbent: Champion<G>) -> Self {
        let incumbent = Contender::new(incumbent);
        Self { incumbent, challengers: Vec::new(), own_luck: 0, target_tests: 0, latest: None }
    }

    pub fn contenders(&self) -> impl Iterator<Item = &Contender<G>> {
        std::iter::once(&self.incumbent).chain(&self.challengers)
    }

    /// Adds a challenger, unless it is in the race already.
    pub fn enter(&mut self, entry: Champion<G>) {
        if self.contenders().all(|contender| contender.entry.genome != entry.genome) {
            self.challengers.push(Contender::new(entry));
        }
    }

    /// Drops the challengers that stand worst, to leave `count`.
    pub fn keep_best(&mut self, count: usize) {
        while self.challengers.len() > count {
            let leads = self.challengers.iter().map(|one| self.standing(one).lead).enumerate();
            let worst = leads.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
            self.challengers.remove(worst);
        }
    }

    pub fn add_raced(&mut self, genome: &G, sample: Sample) {
        let mut all = std::iter::once(&mut self.incumbent).chain(&mut self.challengers);
        let Some(Contender { raced, .. }) = all.find(|one| one.entry.genome == *genome) else {
            return;
        };
        raced.drain(..raced.len().saturating_sub(RACE_MEMORY - 1));
        raced.push(sample);
        self.own_luck = with_vote(self.own_luck, raced);
    }

    pub fn add_held_out(&mut self, sample: Sample, verdict: Verdict, trial: Trial) {
        let incumbent = &mut self.incumbent;
        incumbent.held_out.push(sample);
        if !sample.score.is_nan() {
            incumbent.verdict = incumbent.verdict.min(verdict);
        }
        self.own_luck = with_vote(self.own_luck, &incumbent.held_out);
        self.latest = Some((trial, sample.score));
    }

    /// Samples that share a world count once.
    fn independent(&self, estimate: &Estimate) -> usize {
        if self.own_luck > 0 { estimate.count } else { estimate.generations }
    }

    fn standing(&self, challenger: &Contender<G>) -> Standing {
        let paired = Pairs::of(&challenger.raced, &self.incumbent.raced);
        let (reliability_lead, played) = (paired.reliability_lead(), paired.count);
        let count =
            |sign: f64| paired.half_gaps.iter().filter(|gap| sign * gap.score > 0.0).count();
        let is_fluke = count(1.0) == 1 && count(-1.0) >= LEAST_PAIRS;
        let Some(gap) = Estimate::of(&paired.half_gaps) else {
            return Standing { lead: 0.0, reliability_lead, pairs: 0, played, is_fluke };
        };
        let pairs = self.independent(&gap);
        let prior = Estimate::of(&self.incumbent.raced).map_or(0.0, |own| own.deviation / 2.0);
        let prior = if prior.is_finite() { prior } else { gap.deviation };
        let (k, weight) = (pairs as f64, pairs as f64 - 1.0 + PRIOR_PAIRS);
        let error = libm::hypot(
            gap.standard_error * ((k - 1.0) / weight).sqrt(),
            prior * (PRIOR_PAIRS / weight / k).sqrt(),
        );
        let lead = if gap.mean == 0.0 { 0.0 } else { gap.mean / error };
        Standing { lead, reliability_lead, pairs, played, is_fluke }
    }

    /// Promotes the challenger with the largest lead among those that qualify.
    fn promote(&mut self, qualifies: impl Fn(Standing) -> bool) {
        let standings = self.challengers.iter().map(|one| self.standing(one)).enumerate();
        let best = standings
            .filter(|&(_, one)| one.reliability_lead > -RELIABILITY_LEAD && qualifies(one))
            .max_by(|a, b| a.1.lead.total_cmp(&b.1.lead));
        if let Some((index, _)) = best {
            std::mem::swap(&mut self.incumbent, &mut self.challengers[index]);
            self.challengers[index].was_incumbent = true;
            self.latest = None;
        }
    }

    /// Acts on a generation's races. Near the end no fresh challengers come, so those that are in
    /// get more `patience`.
    pub fn settle(&mut self, patience: Patience) {
        self.promote(|Standing { lead, reliability_lead, pairs, is_fluke, .. }| {
            let needed = PROMOTING_LEAD * (1.0 + LEAST_PAIRS as f64 / pairs as f64);
            pairs >= LEAST_PAIRS && lead >= needed
                || pairs >= MOST_PAIRS && lead >= 1.0 && !is_fluke
                || reliability_lead > RELIABILITY_LEAD && lead > HOPELESS_LEAD
        });
        let mut challengers = std::mem::take(&mut self.challengers);
        challengers.retain(|challenger| {
            let Standing { lead, reliability_lead, played, .. } = self.standing(challenger);
            let is_tied = lead == 0.0 && played >= MOST_PAIRS / 3;
            reliability_lead > -RELIABILITY_LEAD
                && match patience {
                    Patience::Long => lead > HOPELESS_LEAD || played < LEAST_PAIRS,
                    Patience::Short if played >= MOST_PAIRS || is_tied => false,
                    Patience::Short if challenger.was_incumbent => lead > HOPELESS_LEAD,
                    Patience::Short => lead >= 0.0,
                }
        });
        self.challengers = challengers;
    }

    /// Makes the last choice. A challenger needs evidence that is comparable to the incumbent's.
    pub fn decide(&mut self) {
        let enough = (self.incumbent.raced.len() / 3).clamp(LEAST_PAIRS, MOST_PAIRS / 2);
        self.promote(|one| one.pairs >= enough && one.lead >= FINAL_LEAD && !one.is_fluke);
        self.challengers.clear();
    }

    /// The incumbent with its held-out fitness, once it has one.
    pub fn champion(&self, goal: &GoalSettings) -> Option<Champion<G>> {
        let (estimate, entry) = (Estimate::of(&self.incumbent.held_out)?, &self.incumbent.entry);
        let mut evaluation = Evaluation::new(goal.objective.orient(estimate.mean));
        evaluation.behaviour.clone_from(&entry.evaluation.behaviour);
        let is_known = self.independent(&estimate) > 1 || estimate.deviation > 0.0;
        Some(Champion {
            samples: if self.own_luck < 0 { estimate.generations } else { estimate.count } as u64,
            standard_error: is_known.then_some(estimate.standard_error),
            ..Champion::new(entry.genome.clone(), evaluation, entry.generation)
        })
    }

    /// How many more held-out samples the incumbent needs for a test against the goal, if those
    /// that it has meet it.
    pub fn samples_wanted(&self, goal: &GoalSettings) -> Option<usize> {
        let Contender { held_out, verdict, next_test, .. } = &self.incumbent;
        let estimate = Estimate::of(held_out)?;
        let has_fallen_short = match goal.target_score() {
            Some(target) if estimate.mean >= target => {
                held_out.iter().any(|one| one.score < target)
            }
            None if *verdict > Verdict::Unsolved => false,
            _ => return None,
        };
        // Scores that never fell short say nothing of how far the next may fall, so more are needed.
        let caution = if has_fallen_short { 1.0 } else { 1.5 };
        let growth = 1.0 + libm::log(f64::from(self.target_tests) + 1.0) / 2.0;
        let needed = (goal.confirmations as f64 * caution * growth) as usize;
        Some(needed.max(*next_test).saturating_sub(self.independent(&estimate)))
    }

    /// Tests the incumbent against the goal if it has the samples for that, and gives the verdict.
    pub fn test(&mut self, goal: &GoalSettings) -> Verdict {
        let Some(estimate) = Estimate::of(&self.incumbent.held_out) else {
            return Verdict::Unsolved;
        };
        if self.samples_wanted(goal) != Some(0) {
            return Verdict::Unsolved;
        }
        let verdict = match goal.target {
            Some(_) if self.clears_target(goal) => Verdict::Solved,
            Some(_) => Verdict::Unsolved,
            None => self.incumbent.verdict,
        };
        self.incumbent.next_test = 2 * self.independent(&estimate);
        self.target_tests = self.target_tests.saturating_add(1);
        verdict
    }

    /// Whether a lower bound on the incumbent's mean reaches the target. The bound widens with
    /// each test, so that repeating it does not pass in the end by luck.
    fn clears_target(&self, goal: &GoalSettings) -> bool {
        let errors = (2.0 * libm::log(8.0 * (f64::from(self.target_tests) + 1.0))).sqrt();
        let estimate = Estimate::of(&self.incumbent.held_out).filter(|one| one.count > 1);
        estimate.zip(goal.target_score()).is_some_and(|(estimate, target)| {
            estimate.mean == f64::INFINITY
                || estimate.mean - errors * estimate.standard_error >= target
        })
    }

    /// [`Self::clears_target`] on the samples that there are, since a finished run can get no more.
    /// A few will do only if they show how much they vary.
    pub fn clears_new_target(&self, goal: &GoalSettings) -> bool {
        let is_enough = |estimate: Estimate| {
            let needed = if estimate.deviation > 0.0 { LEAST_SAMPLES } else { usize::MAX };
            self.independent(&estimate) >= needed.min(goal.confirmations)
        };
        Estimate::of(&self.incumbent.held_out).is_some_and(is_enough) && self.clears_target(goal)
    }

    /// Keeps the contenders, and drops their scores.
    pub fn forget_scores(&mut self) {
        for contender in std::iter::once(&mut self.incumbent).chain(&mut self.challengers) {
            *contender = Contender::new(contender.entry.clone());
        }
        self.latest = None;
    }
}

/// How long challengers that are behind stay in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Patience {
    Short,
    Long,
}

/// Counts whether the last sample, if it is a copy, differs from the first of its generation about
/// as much as samples from different generations do.
fn with_vote(votes: i8, samples: &[Sample]) -> i8 {
    let Some(last) = samples.last() else { return votes };
    let start = samples.partition_point(|one| one.generation < last.generation);
    let (earlier, [first, .., _]) = samples.split_at(start) else { return votes };
    let gap = |other: &Sample| (first.score / 2.0 - other.score / 2.0).abs();
    let (within, between) = (gap(last), earlier.last().map_or(0.0, gap));
    // Copies that both reach a cap say nothing.
    let is_usual =
        2 * earlier.iter().filter(|one| one.score == first.score).count() >= earlier.len();
    // Independent copies can be close by chance, while copies in one world are never far apart.
    let vote = match last.episode {
        _ if within > between / 4.0 => 2,
        1 if within <= between && !is_usual => -1,
        _ => 0,
    };
    votes.saturating_add(vote).clamp(-MOST_VOTES, MOST_VOTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vector;

    /// Whether a challenger with these scores wins the last choice from an incumbent that always has 0.
    fn wins(scores: [f64; 6]) -> bool {
        let [old, new] = [0.0, 1.0].map(|x| Vector(vec![x]));
        let entry = |genome: &Vector| Champion::new(genome.clone(), Evaluation::new(0.0), 0);
        let mut race = Race::new(entry(&old));
        race.enter(entry(&new));
        for (generation, score) in (0..).zip(scores) {
            race.add_raced(&old, Sample { generation, episode: 0, score: 0.0 });
            race.add_raced(&new, Sample { generation, episode: 0, score });
        }
        race.decide();
        race.incumbent.entry.genome == new
    }

    #[test]
    fn one_windfall_does_not_outweigh_several_losses() {
        assert!(!wins([1000.0, -1.0, -1.0, -1.0, 0.0, 0.0]));
        assert!(wins([1000.0, -1.0, -1.0, -1.0, 1.0, 0.0]));
        // A sparse reward is won rarely, and otherwise tied.
        assert!(wins([1000.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    }
}
