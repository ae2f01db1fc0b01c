//! Measuring every member of a front or an archive, on evaluations that did not choose it.

use neatwork_core::{Archived, Evaluation, Genome, NonDominated, Verdict};
use serde::{Deserialize, Serialize};

use super::{
    check::{Check, CheckKind},
    samples::{Estimate, Luck, Sample, failures},
    target::TargetTest,
};
use crate::{
    Measured, Objective,
    pareto::{point_of, undominated},
};

/// A front is sifted in this share of the generations, if that gives each contender two worlds.
const SIFTING_SHARE: f64 = 0.4;
/// A member with fewer worlds than this is taken to vary at least as much as the others do.
const FEW_WORLDS: usize = 8;

/// What a strategy has kept, as a run reports it. More is better in every score.
pub(crate) enum Collection<G> {
    Front(Vec<NonDominated<G>>),
    Archive(Vec<Archived<G>>),
}

impl<G> Collection<G> {
    pub fn len(&self) -> usize {
        match self {
            Self::Front(members) => members.len(),
            Self::Archive(members) => members.len(),
        }
    }
}

/// What a front may gain from validation.
pub(super) struct Outsiders<'a, G> {
    pub prunings: Vec<&'a G>,
    pub champions: Vec<&'a G>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member<G> {
    genome: G,
    behaviour: Vec<f32>,
    /// Its fitness or its objectives, as they chose it. One that has yet to be sifted may have none.
    point: Vec<f64>,
    /// A list for each of those.
    samples: Vec<Vec<Sample>>,
    /// The worst verdict among the samples that did not fail.
    verdict: Verdict,
    /// The checks of it that have been planned.
    asked: usize,
    /// Whether it stays in a front however it is sifted. The champion was chosen on far more evidence.
    is_champion: bool,
}

impl<G> Member<G> {
    fn new(genome: G, behaviour: Vec<f32>, point: Vec<f64>) -> Self {
        Self {
            genome,
            behaviour,
            point,
            samples: Vec::new(),
            verdict: Verdict::Solved,
            asked: 0,
            is_champion: false,
        }
    }

    fn fitness_samples(&self) -> &[Sample] {
        self.samples.first().map_or(&[], Vec::as_slice)
    }

    fn estimates(&self) -> Option<Vec<Estimate>> {
        let all = self.samples.iter().map(|samples| Estimate::of(samples));
        Option::from_iter(all).filter(|all: &Vec<_>| !all.is_empty())
    }
}

fn means(estimates: &[Estimate]) -> Vec<f64> {
    estimates.iter().map(|estimate| estimate.mean).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    /// A front of single scores is mostly luck. Its contenders play the same worlds, for so many
    /// generations more.
    Sifting(usize),
    Front,
    Archive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Survey<G> {
    members: Vec<Member<G>>,
    stage: Stage,
}

impl<G: Genome> Survey<G> {
    pub fn of(collection: Collection<G>) -> Self {
        let (members, stage) = match collection {
            Collection::Front(front) => {
                let member =
                    |one: NonDominated<G>| Member::new(one.genome, Vec::new(), one.objectives);
                (front.into_iter().map(member).collect(), Stage::Sifting(0))
            }
            Collection::Archive(archive) => {
                let member =
                    |one: Archived<G>| Member::new(one.genome, one.behaviour, vec![one.fitness]);
                (archive.into_iter().map(member).collect(), Stage::Archive)
            }
        };
        Self { members, stage }
    }

    /// Up to `calls` checks, of the `calls_left` that it will get.
    pub fn plan(
        &mut self,
        calls: usize,
        calls_left: usize,
        outsiders: Outsiders<'_, G>,
        test: TargetTest<'_>,
    ) -> Vec<Check<G>> {
        if self.stage == Stage::Sifting(0) && self.members.iter().all(|one| one.asked == 0) {
            self.begin_sifting(outsiders, calls, calls_left / calls.max(1));
        }
        let most_copies = if test.luck == Luck::Shared { 1 } else { usize::MAX };
        if let Stage::Sifting(generations) = self.stage {
            let (count, worlds) = (self.members.len(), calls / self.members.len().max(1));
            if generations > 0 && worlds > 0 {
                self.stage = Stage::Sifting(generations - 1);
                let check = |turn| self.check(turn % count, turn / count, CheckKind::Sifting);
                return (0..count * worlds.min(most_copies)).map(check).collect();
            }
            self.sift();
        }
        // The smallest member that may reach the goal gets half, until it can be tested.
        let hopeful = (0..self.members.len()).filter(|_| self.stage == Stage::Front);
        let hopeful = hopeful.filter_map(|index| Some((index, self.worlds_lacking(index, test)?)));
        let hopeful =
            hopeful.min_by_key(|&(index, _)| self.members[index].genome.pruned_size().connections);
        let mut indices = hopeful.map_or_else(Vec::new, |(index, lacking)| {
            vec![index; lacking.min(calls / 2).min(most_copies - 1)]
        });
        let mut order = Vec::from_iter(0..self.members.len());
        order.sort_by_key(|&index| self.members[index].asked);
        let turns = order.len().saturating_mul(most_copies).min(calls - indices.len());
        indices.extend(order.into_iter().cycle().take(turns));
        // Each has a world of its own, so that their errors cancel in a sum.
        indices
            .into_iter()
            .zip(0..)
            .map(|(index, world)| self.check(index, world, CheckKind::Survey))
            .collect()
    }

    fn check(&mut self, index: usize, episode: usize, kind: fn(usize) -> CheckKind) -> Check<G> {
        let member = &mut self.members[index];
        member.asked = member.asked.saturating_add(1);
        Check::new(&member.genome, episode, kind(index))
    }

    fn worlds_lacking(&self, index: usize, test: TargetTest<'_>) -> Option<usize> {
        let (member, samples) = (&self.members[index], self.members[index].fitness_samples());
        let needed = test.worlds_needed(samples, member.verdict)?;
        let lacking = needed.saturating_sub(Estimate::of(samples)?.worlds(test.luck));
        Some(lacking).filter(|&lacking| lacking > 0 && !test.is_passed_early(samples))
    }

    fn begin_sifting(&mut self, outsiders: Outsiders<'_, G>, calls: usize, generations: usize) {
        let own = self.members.len();
        for &genome in outsiders.prunings.iter().chain(&outsiders.champions) {
            if self.members.iter().all(|member| member.genome != *genome) {
                self.members.push(Member::new(genome.clone(), Vec::new(), Vec::new()));
            }
        }
        self.members
            .iter_mut()
            .for_each(|one| one.is_champion = outsiders.champions.contains(&&one.genome));
        let generations = (SIFTING_SHARE * generations as f64).round() as usize;
        self.stage = Stage::Sifting(generations);
        if generations * (calls / self.members.len().max(1)) < 2 {
            self.members.truncate(own);
            self.stage = Stage::Front;
        }
    }

    /// Keeps the contenders that none dominates, and forgets the samples that chose them.
    fn sift(&mut self) {
        self.stage = Stage::Front;
        let points = Vec::from_iter(
            self.members.iter().map(|one| means(&one.estimates().unwrap_or_default())),
        );
        let mut kept = undominated(&points);
        let is_missed = |&at: &usize| {
            self.members[at].is_champion && !points[at].is_empty() && !kept.contains(&at)
        };
        kept.extend(Vec::from_iter((0..points.len()).filter(is_missed)));
        let member = |&index: &usize| {
            Member::new(self.members[index].genome.clone(), Vec::new(), points[index].clone())
        };
        self.members = match kept.is_empty() {
            true => self.members.iter().filter(|one| !one.point.is_empty()).cloned().collect(),
            false => kept.iter().map(member).collect(),
        };
    }

    pub fn accept(
        &mut self,
        check: &Check<G>,
        sample: Sample,
        evaluation: &Evaluation,
        objective: Objective,
    ) {
        let index = match (check.kind, self.stage) {
            (CheckKind::Sifting(index), Stage::Sifting(_))
            | (CheckKind::Survey(index), Stage::Front | Stage::Archive) => index,
            _ => return,
        };
        let Some(member) = self.members.get_mut(index).filter(|one| one.genome == check.genome)
        else {
            return;
        };
        let point = match self.stage {
            Stage::Archive => vec![sample.score],
            _ if evaluation.objectives().is_empty() => {
                point_of(&member.genome, &Evaluation::new(sample.score))
            }
            _ => evaluation.objectives().iter().map(|&value| objective.orient(value)).collect(),
        };
        member.samples.resize(member.samples.len().max(1), Vec::new());
        if sample.score.is_nan() {
            return member.samples[0].push(sample);
        }
        member.verdict = member.verdict.min(evaluation.verdict);
        member.samples.resize(point.len(), Vec::new());
        member
            .samples
            .iter_mut()
            .zip(point)
            .for_each(|(own, score)| own.push(Sample { score, ..sample }));
    }

    /// Its members with their figures. The `champion`'s samples help to say how much scores vary.
    pub fn results(&self, test: TargetTest<'_>, champion: Option<Estimate>) -> Results<G> {
        let is_sifting = matches!(self.stage, Stage::Sifting(_));
        let members = Vec::from_iter(self.members.iter().filter(|one| !one.point.is_empty()));
        let estimates =
            Vec::from_iter(members.iter().map(|one| one.estimates().filter(|_| !is_sifting)));
        let usual = |objective: usize| {
            let own = estimates.iter().flatten().filter_map(|all| all.get(objective));
            let all = own
                .chain(champion.iter().filter(|_| objective == 0))
                .filter(|one| one.deviation.is_finite());
            let (norm, freedom) = all.fold((0.0, 0.0), |(norm, freedom), one| {
                let own = (one.worlds(test.luck) - 1) as f64;
                (libm::hypot(norm, one.deviation * own.sqrt()), freedom + own)
            });
            (freedom > 0.0).then(|| norm / f64::sqrt(freedom))
        };
        let usual =
            Vec::from_iter((0..members.first().map_or(0, |one| one.point.len())).map(usual));
        let error = |(own, usual): (&Estimate, &Option<f64>)| match own.worlds(test.luck) {
            worlds @ ..FEW_WORLDS => {
                usual.map(|usual| own.standard_error.max(usual / (worlds as f64).sqrt()))
            }
            _ => Some(own.standard_error),
        };
        let mut results = Results::default();
        for (member, estimates) in members.into_iter().zip(&estimates) {
            let samples = if is_sifting { &[] } else { member.fitness_samples() };
            let own = estimates.as_deref().unwrap_or_default();
            let point = estimates.as_deref().map_or_else(|| member.point.clone(), means);
            let measured = Measured {
                member: (),
                samples: own.first().map_or(0, |estimate| estimate.samples(test.luck)),
                standard_errors: Option::from_iter(own.iter().zip(&usual).map(error))
                    .unwrap_or_default(),
                failures: failures(samples, test.luck),
            };
            let (genome, behaviour) = (member.genome.clone(), member.behaviour.clone());
            if self.stage == Stage::Archive {
                results.archive.push(measured.of(Archived {
                    genome,
                    fitness: point[0],
                    behaviour,
                }));
            } else {
                let is_solver = test.is_passed(samples, member.verdict);
                results.front.push(measured.of(NonDominated {
                    genome,
                    objectives: point,
                    is_solver,
                }));
            }
        }
        results
    }

    pub fn genomes(&self) -> impl Iterator<Item = &G> {
        self.members.iter().map(|member| &member.genome)
    }
}

/// A front or an archive, with what its figures rest on. More is better in every score.
pub(crate) struct Results<G> {
    pub front: Vec<Measured<NonDominated<G>>>,
    pub archive: Vec<Measured<Archived<G>>>,
}

impl<G> Default for Results<G> {
    fn default() -> Self {
        Self { front: Vec::new(), archive: Vec::new() }
    }
}
