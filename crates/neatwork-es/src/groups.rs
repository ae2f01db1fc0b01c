//! Samples that wait for their scores, in the groups within which they can be compared.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{COUNTER_LIMIT, Sample, ranking::finite};

/// This many samples play each episode: two mirrored pairs. More would be ranked more surely on that
/// episode, but would see fewer episodes.
pub(crate) const GROUP: usize = 4;
/// Of the groups that still wait when more are asked for, only the newest this many are kept.
const MOST_WAITING: usize = 1024;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Score {
    pub fitness: f64,
    pub steps: f64,
}

/// Samples that share an episode. Without any, it is trials of a start's best guess in different ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    /// The number of its first member.
    first: u64,
    pub samples: Vec<Sample>,
    scores: Vec<Option<Score>>,
}

impl Group {
    /// Those that have been told.
    pub fn scores(&self) -> impl Iterator<Item = Score> + Clone {
        self.scores.iter().flatten().copied()
    }

    fn is_told(&self) -> bool {
        self.scores.iter().all(Option::is_some)
    }

    pub fn is_sound(&self, size: usize) -> bool {
        (self.samples.is_empty() || self.samples.len() == self.scores.len())
            && self.samples.iter().all(|sample| sample.fits(size))
            && self.scores().all(|score| score.fitness == finite(score.fitness))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Waiting {
    groups: VecDeque<Group>,
    asked: u64,
}

impl Waiting {
    /// Adds a group of so many members, and gives their numbers.
    pub fn push(&mut self, samples: Vec<Sample>, members: usize) -> std::ops::Range<u64> {
        let first = self.asked;
        self.asked += members as u64;
        self.groups.push_back(Group { first, samples, scores: vec![None; members] });
        first..self.asked
    }

    /// A member's first score counts.
    pub fn tell(&mut self, number: u64, score: Score) -> Option<()> {
        let after = self.groups.partition_point(|group| group.first <= number);
        let group = &mut self.groups[after.checked_sub(1)?];
        let place = usize::try_from(number.checked_sub(group.first)?).ok()?;
        group.scores.get_mut(place)?.get_or_insert(score);
        Some(())
    }

    /// Takes out the groups that have all their scores, in the order in which they were asked for.
    pub fn take_told(&mut self) -> Vec<Group> {
        let (told, mut waiting): (_, Vec<_>) = self.groups.drain(..).partition(Group::is_told);
        self.groups.extend(waiting.drain(waiting.len().saturating_sub(MOST_WAITING)..));
        told
    }

    pub fn is_sound(&self, size: usize) -> bool {
        self.asked < COUNTER_LIMIT && self.groups.iter().all(|group| group.is_sound(size))
    }
}
