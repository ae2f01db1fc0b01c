//! Novelty as the score that a strategy selects on.

use neatwork_core::{Archived, Evaluation, Ranker, Rng};
use serde::{Deserialize, Serialize};

use crate::{Archive, Measure, Metric, blend, compete_locally};

/// An archive keeps the genomes of this many of its newest entries. Novelty needs only their
/// behaviours, and thousands of genomes would be most of a checkpoint.
const KEPT_GENOMES: usize = 100;

/// How fitness counts beside novelty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mix {
    /// Not at all.
    NoveltyOnly,
    /// In a [`blend`], with this share of novelty.
    Blend(f64),
    /// In [local competition](compete_locally).
    LocalCompetition,
}

/// Ranks genomes by how unlike earlier ones they behave.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "G: Deserialize<'de>, M: Measure + Deserialize<'de>"))]
pub struct NoveltyRanker<G, M = Metric> {
    /// Earlier behaviours, each with its fitness, and the newest 100 with their genomes.
    pub archive: Archive<(Option<G>, f64), M>,
    /// How fitness counts.
    pub mix: Mix,
}

impl<G: Clone, M: Measure> Ranker<G> for NoveltyRanker<G, M> {
    fn rank(&mut self, genomes: &[G], evaluations: &[Evaluation], rng: &mut Rng) -> Vec<f64> {
        self.rank_newcomers(genomes, evaluations, &[], rng)
    }

    /// Everyone's novelty is measured afresh, but only newcomers may enter the archive.
    fn rank_newcomers(
        &mut self,
        genomes: &[G],
        evaluations: &[Evaluation],
        known: &[f64],
        rng: &mut Rng,
    ) -> Vec<f64> {
        let mut scores = vec![f64::NAN; evaluations.len()];
        let scored = evaluations.iter().enumerate().filter(|(_, one)| !one.fitness.is_nan());
        let (members, batch): (Vec<usize>, Vec<&[f32]>) =
            scored.filter_map(|(index, one)| Some((index, one.behaviour.as_deref()?))).unzip();
        let fitness: Vec<f64> = members.iter().map(|&index| evaluations[index].fitness).collect();

        // A search checks behaviours first. Those that come unchecked and are wrong rank last.
        let Ok(survey) = self.archive.survey(&batch).map(Vec::from_iter) else { return scores };
        let novelty: Vec<f64> = survey.iter().map(|neighbourhood| neighbourhood.novelty).collect();
        let earned = match self.mix {
            Mix::NoveltyOnly => novelty.clone(),
            Mix::Blend(share) => blend(&novelty, &fitness, share),
            Mix::LocalCompetition => {
                compete_locally(&survey, &fitness, |entry| self.archive.entries()[entry].payload.1)
            }
        };
        let new = members.partition_point(|&index| index < known.len());
        let payload = |at: usize| (Some(genomes[members[new + at]].clone()), fitness[new + at]);
        let offered = self.archive.offer(&batch[new..], &novelty[new..], payload, rng);
        offered.expect("the survey checked the batch");
        let older = self.archive.payloads_mut().rev().skip(KEPT_GENOMES);
        older.take_while(|(genome, _)| genome.is_some()).for_each(|(genome, _)| *genome = None);

        for (index, score) in members.into_iter().zip(earned) {
            scores[index] = score;
        }
        scores
    }

    fn needs_behaviour(&self) -> bool {
        true
    }

    fn archive(&self, most: usize) -> Vec<Archived<G>> {
        let entries = self.archive.entries();
        let newest = entries.range(entries.len().saturating_sub(most)..);
        newest
            .filter_map(|entry| {
                let (genome, fitness) = entry.payload.clone();
                Some(Archived { genome: genome?, fitness, behaviour: entry.behaviour.clone() })
            })
            .collect()
    }

    /// The behaviours are still known, but an old fitness must not beat a new one.
    fn forget_scores(&mut self) {
        if self.mix == Mix::LocalCompetition {
            self.archive.payloads_mut().for_each(|(_, fitness)| *fitness = f64::NAN);
        }
    }
}
