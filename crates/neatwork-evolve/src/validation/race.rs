//! Who is champion under noise. Challengers play the same worlds as the incumbent, and the
//! evidence gathers across generations. Other samples are held out, to say what it is worth.

use neatwork_core::{Evaluation, Genome, Verdict};
use serde::{Deserialize, Serialize};

use super::{
    samples::{Estimate, Luck, Pairs, Sample, failures},
    target::TargetTest,
};
use crate::{Champion, GoalSettings, Objective, Shortfall, Trial};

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
    /// Whether it has counted among the race's upsets.
    #[serde(default)]
    was_upset: bool,
}

impl<G> Contender<G> {
    fn new(entry: Champion<G>) -> Self {
        let (raced, held_out, verdict) = (Vec::new(), Vec::new(), Verdict::Solved);
        Self {
            entry,
            raced,
            held_out,
            verdict,
            next_test: 0,
            was_incumbent: false,
            was_upset: false,
        }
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
    /// Whether it won only one of them and lost several, as after an outlier.
    is_fluke: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Race<G> {
    pub incumbent: Contender<G>,
    pub challengers: Vec<Contender<G>>,
    /// Above 0 if copies of a genome in one generation meet different luck; below 0 if they share
    /// a world, so that one is enough.
    own_luck: i8,
    /// The tests against the target so far. Each makes the next one stricter.
    target_tests: u32,
    /// The incumbents that met the target in world after world, and then fell short on average.
    #[serde(default)]
    pub upsets: u32,
    /// The incumbent's latest held-out trial and its score, to replay after a resume.
    pub latest: Option<(Trial, f64)>,
    /// The least finite score of any candidate or check since there was known to be noise.
    #[serde(default)]
    lowest: Option<f64>,
    /// Whether it still [believes](Race::believe_scores) single scores.
    #[serde(default)]
    pub is_credulous: bool,
}

impl<G: Genome> Race<G> {
    pub fn new(incumbent: Champion<G>) -> Self {
        let incumbent = Contender::new(incumbent);
        Self {
            incumbent,
            challengers: Vec::new(),
            own_luck: 0,
            target_tests: 0,
            upsets: 0,
            latest: None,
            lowest: None,
            is_credulous: false,
        }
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
        self.note_score(sample.score);
    }

    #[inline]
    pub fn note_score(&mut self, score: f64) {
        if score.is_finite() && self.lowest.is_none_or(|lowest| score < lowest) {
            self.lowest = Some(score);
        }
    }

    pub fn luck(&self) -> Luck {
        match self.own_luck {
            1.. => Luck::Own,
            // One vote may be chance.
            -1..=0 => Luck::Unknown,
            _ => Luck::Shared,
        }
    }

    /// The test of a genome that has never had one.
    pub fn first_test<'a>(&self, goal: &'a GoalSettings) -> TargetTest<'a> {
        TargetTest { goal, luck: self.luck(), earlier: 0, upsets: self.upsets, lowest: self.lowest }
    }

    fn next_test<'a>(&self, goal: &'a GoalSettings) -> TargetTest<'a> {
        TargetTest { earlier: self.target_tests, ..self.first_test(goal) }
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
        let pairs = gap.worlds(self.luck());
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
        if patience == Patience::OneRace && self.challengers.iter().any(|one| !one.raced.is_empty())
        {
            self.promote(|Standing { lead, .. }| lead > 0.0);
        }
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
                    Patience::OneRace => challenger.raced.is_empty(),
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

    /// Puts one of the incumbent's prunings in its place.
    pub fn replace_genome(&mut self, genome: G) {
        self.incumbent = Contender::new(Champion { genome, ..self.incumbent.entry.clone() });
        self.latest = None;
    }

    /// Where noise is rare, or the fitness has changed, a score can be believed until another contradicts it.
    /// So the best by its latest scores leads, until one that has been scored again stays the best.
    pub fn believe_scores(&mut self, objective: Objective) {
        let score = |one: &Contender<G>| match Estimate::of(&one.held_out) {
            Some(estimate) => estimate.mean,
            None => objective.orient(one.entry.evaluation.fitness),
        };
        for challenger in &mut self.challengers {
            if score(challenger) > score(&self.incumbent) {
                std::mem::swap(&mut self.incumbent, challenger);
                self.latest = None;
            }
        }
        self.is_credulous = self.incumbent.held_out.is_empty() && !self.challengers.is_empty();
    }

    /// The incumbent with its held-out fitness, once it has one.
    pub fn champion(&self, objective: Objective) -> Option<Champion<G>> {
        let (estimate, entry) = (Estimate::of(&self.incumbent.held_out)?, &self.incumbent.entry);
        let mut evaluation = Evaluation::new(objective.orient(estimate.mean));
        evaluation.behaviour.clone_from(&entry.evaluation.behaviour);
        let is_known = estimate.worlds(self.luck()) > 1 || estimate.deviation > 0.0;
        Some(Champion {
            samples: estimate.samples(self.luck()),
            failures: failures(&self.incumbent.held_out, self.luck()),
            standard_error: is_known.then_some(estimate.standard_error),
            ..Champion::new(entry.genome.clone(), evaluation, entry.generation)
        })
    }

    /// How many more worlds the incumbent needs for a test against the goal, if it meets that so far.
    pub fn worlds_wanted(&self, goal: &GoalSettings) -> Option<usize> {
        let Contender { held_out, verdict, next_test, .. } = &self.incumbent;
        let needed = self.next_test(goal).worlds_needed(held_out, *verdict)?.max(*next_test);
        Some(needed.saturating_sub(Estimate::of(held_out)?.worlds(self.luck())))
    }

    /// Whether the incumbent is so far above the target that it need only wait.
    pub fn is_about_to_pass(&self, goal: &GoalSettings) -> bool {
        !goal.keep_going && self.next_test(goal).has_won_bet(&self.incumbent.held_out)
    }

    /// Whether the incumbent has met the goal in several worlds.
    pub fn is_under_test(&self, goal: &GoalSettings) -> bool {
        let worlds = Estimate::of(&self.incumbent.held_out).map(|own| own.worlds(self.luck()));
        worlds > Some(LEAST_PAIRS) && self.worlds_wanted(goal).is_some()
    }

    /// Tests the incumbent against the goal if it has the samples for that, and gives the verdict.
    pub fn test(&mut self, goal: &GoalSettings) -> Verdict {
        if !self.incumbent.was_upset && self.next_test(goal).is_upset(&self.incumbent.held_out) {
            (self.incumbent.was_upset, self.upsets) = (true, self.upsets.saturating_add(1));
        }
        let (test, wanted) = (self.next_test(goal), self.worlds_wanted(goal));
        let Contender { held_out, verdict, next_test, .. } = &mut self.incumbent;
        if test.is_passed_early(held_out) {
            return Verdict::Solved;
        }
        let Some(estimate) = Estimate::of(held_out).filter(|_| wanted == Some(0)) else {
            return Verdict::Unsolved;
        };
        *next_test = 2 * estimate.worlds(test.luck);
        self.target_tests = self.target_tests.saturating_add(1);
        test.verdict(held_out, *verdict)
    }

    /// Whether the samples that there are clear a new target, since a finished run can get no more.
    pub fn clears_new_target(&self, goal: &GoalSettings) -> bool {
        self.next_test(goal).is_passed_without_more(&self.incumbent.held_out)
    }

    /// What the incumbent lacks, if it meets the target and has not passed.
    pub fn shortfall(&self, goal: &GoalSettings) -> Shortfall {
        let Contender { held_out, verdict, .. } = &self.incumbent;
        let tried = Estimate::of(held_out).map_or(0, |estimate| estimate.worlds(self.luck()));
        let needed = self.next_test(goal).worlds_needed(held_out, *verdict);
        match needed.unwrap_or(goal.confirmations) {
            needed if tried < needed && self.incumbent.next_test == 0 => {
                Shortfall::Worlds { tried: tried as u64, needed: needed as u64 }
            }
            _ => Shortfall::Margin,
        }
    }

    /// Keeps the contenders, and drops their scores.
    pub fn forget_scores(&mut self) {
        for contender in std::iter::once(&mut self.incumbent).chain(&mut self.challengers) {
            *contender = Contender::new(contender.entry.clone());
            contender.entry.evaluation.fitness = f64::NAN;
        }
        (self.latest, self.lowest, self.is_credulous) = (None, None, false);
    }
}

/// How long challengers that are behind stay in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Patience {
    /// One race decides.
    OneRace,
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
    fn one_outlier_does_not_outweigh_several_losses() {
        assert!(!wins([1000.0, -1.0, -1.0, -1.0, 0.0, 0.0]));
        assert!(wins([1000.0, -1.0, -1.0, -1.0, 1.0, 0.0]));
        // A sparse reward is won rarely, and otherwise tied.
        assert!(wins([1000.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    }
}
