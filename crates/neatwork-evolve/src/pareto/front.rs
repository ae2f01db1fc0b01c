//! The best trade-offs of a run.

use neatwork_core::{Evaluation, Genome, NonDominated};
use serde::{Deserialize, Serialize};

use super::{
    crowding::{half_range, least_crowded},
    point_of,
    sorting::{comparable, covers, is_number},
};

/// How many dropped points are remembered for each place in the front.
const REMEMBERED: usize = 2;

/// A bounded set of genomes, none of which is dominated by anything that it was ever offered.
///
/// A member leaves for one that dominates it or, when there are too many, for being the most
/// crowded. The front remembers the points that it dropped, so that a worse one cannot take their
/// place later. Once that memory is full, neighbours in it merge into the point that covers both.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Front<G> {
    members: Vec<NonDominated<G>>,
    dropped: Vec<Vec<f64>>,
}

impl<G> Default for Front<G> {
    fn default() -> Self {
        Self { members: Vec::new(), dropped: Vec::new() }
    }
}

impl<G: Genome> Front<G> {
    /// Its members, oldest first.
    pub fn members(&self) -> &[NonDominated<G>] {
        &self.members
    }

    /// Offers each genome with its evaluation, and keeps at most `capacity` members. An evaluation
    /// without objectives trades its fitness against the genome's connections. NaN never enters,
    /// nor does a point of another length than the members'.
    pub fn offer(&mut self, genomes: &[G], evaluations: &[Evaluation], capacity: usize) {
        self.offer_each(genomes.iter().zip(evaluations), capacity);
    }

    pub(super) fn offer_each<'a>(
        &mut self,
        scored: impl Iterator<Item = (&'a G, &'a Evaluation)>,
        capacity: usize,
    ) where
        G: 'a,
    {
        for (genome, evaluation) in scored {
            let objectives = point_of(genome, evaluation);
            if self.make_way_for(&objectives) {
                let is_solver = evaluation.is_solved();
                self.members.push(NonDominated { genome: genome.clone(), objectives, is_solver });
            }
            // Each offer scans the members, so a large generation must not pile up.
            if self.members.len() / 2 > capacity {
                self.thin(capacity);
            }
        }
        self.thin(capacity);
    }

    /// The members that it would have after [`Front::offer`].
    pub(super) fn preview(
        &self,
        genomes: &[G],
        evaluations: &[Evaluation],
        capacity: usize,
    ) -> Vec<NonDominated<G>> {
        let mut front = self.clone();
        front.offer(genomes, evaluations, capacity);
        front.members
    }

    /// Removes the members that `point` dominates, and says whether it may enter.
    fn make_way_for(&mut self, point: &[f64]) -> bool {
        let has_other_length = |member: &NonDominated<G>| member.objectives.len() != point.len();
        if !is_number(point) || self.members.first().is_some_and(has_other_length) {
            return false;
        }
        // No member dominates another, so the first that compares with the point decides.
        let mut points = self.members.iter().rev().map(|member| &member.objectives[..]);
        match points.find(|member| covers(member, point) | covers(point, member)) {
            Some(member) if covers(member, point) => false,
            // Nothing that was offered dominates a member, and so nothing dominates its better.
            Some(_) => {
                self.members.retain(|member| !covers(point, &member.objectives));
                true
            }
            None => !self.dropped.iter().any(|old| covers(old, point)),
        }
    }

    fn thin(&mut self, capacity: usize) {
        if self.members.len() <= capacity {
            return;
        }
        let points: Vec<&[f64]> = self.members.iter().map(|one| &one.objectives[..]).collect();
        let scales: Vec<f64> = (0..points[0].len())
            .map(|objective| {
                1.0 / half_range(points.iter().filter_map(|p| p.get(objective).copied()))
            })
            .collect();
        let mut is_kept = vec![false; points.len()];
        for (index, _) in least_crowded(&points, &comparable(&points), capacity) {
            is_kept[index] = true;
        }
        for (member, is_kept) in std::mem::take(&mut self.members).into_iter().zip(is_kept) {
            if is_kept {
                self.members.push(member);
            } else {
                self.remember(member.objectives, &scales, capacity.saturating_mul(REMEMBERED));
            }
        }
    }

    fn remember(&mut self, point: Vec<f64>, scales: &[f64], most: usize) {
        self.dropped.retain(|old| !covers(&point, old));
        if self.dropped.len() < most.max(1) {
            return self.dropped.push(point);
        }
        let distance = |old: &[f64]| -> f64 {
            let gaps = old.iter().zip(&point).zip(scales);
            gaps.map(|((a, b), scale)| if a == b { 0.0 } else { (a - b).abs() * scale }).sum()
        };
        let nearest = self.dropped.iter_mut().map(|old| (distance(old), old));
        if let Some((_, old)) = nearest.min_by(|a, b| a.0.abs().total_cmp(&b.0.abs())) {
            old.iter_mut().zip(&point).for_each(|(old, &new)| *old = old.max(new));
        }
    }
}
