//! How a budget is shared between learning, choosing the champion and measuring it.

use neatwork_core::Outlook;
use serde::{Deserialize, Serialize};

/// The shares of all games that the round robin, each round of the play-off and the last check take.
const ROUND_ROBIN: f64 = 0.03;
const PLAY_OFF: f64 = 0.02;
const LAST_CHECK: f64 = 0.01;
/// The last check needs this many games to say something.
const LEAST_CHECK: f64 = 64.0;
/// It takes no more than this share for that.
const LARGEST_CHECK: f64 = 0.1;
/// The finalists in each round of the play-off.
pub(super) const FINALISTS: [usize; 3] = [8, 4, 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Learning,
    /// The whole archive meets.
    RoundRobin,
    /// So many finalists of each side meet the archive.
    PlayOff(usize),
    /// The champion plays games that have no part in choosing it.
    LastCheck,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub phase: Phase,
    /// The games before the run last went back to learning. Shares are of those since.
    origin: u64,
    /// The games that were left before the current generation.
    left: u64,
}

impl Schedule {
    /// Goes on to the next generation and gives its games, where one that learns takes `size`.
    pub fn advance(&mut self, outlook: &Outlook, size: usize) -> usize {
        let by_generations = outlook.generations_left.map(|left| left.saturating_mul(size as u64));
        let left = outlook.calls_left.into_iter().chain(by_generations).min().unwrap_or(u64::MAX);
        // An estimate from steps may rise a little by itself, and a small raise has no room to learn.
        let is_raised = left / 2 >= std::mem::replace(&mut self.left, left).max(size as u64);
        if is_raised && self.phase == Phase::LastCheck {
            self.origin = outlook.calls_made;
        }
        let made = outlook.calls_made.saturating_sub(self.origin);
        let is_counted = by_generations == Some(left);
        let (phase, room) = match self.phase {
            Phase::LastCheck if !is_raised => (Phase::LastCheck, left as f64),
            _ => phase(made as f64, left as f64, size, is_counted),
        };
        self.phase = phase;
        // Where generations are counted, a smaller one would save nothing.
        if is_counted { size } else { size.min(room.ceil() as usize).max(1) }
    }
}

/// The phase after `made` games, and the games that it still has. `is_counted` if the budget is in generations.
fn phase(made: f64, left: f64, size: usize, is_counted: bool) -> (Phase, f64) {
    let all = made + left;
    let mut later = (LAST_CHECK * all).max(LEAST_CHECK.min(LARGEST_CHECK * all));
    if is_counted {
        later = later.max(size as f64);
    }
    if left <= later {
        return (Phase::LastCheck, left);
    }
    let rounds = FINALISTS.iter().rev().map(|&count| (Phase::PlayOff(count), PLAY_OFF));
    for (phase, share) in rounds {
        if left <= later + share * all {
            return (phase, left - later);
        }
        later += share * all;
    }
    // A generation that learns must be played whole.
    match left - size as f64 >= later + ROUND_ROBIN * all || is_counted && made == 0.0 {
        true => (Phase::Learning, left),
        false => (Phase::RoundRobin, left - later),
    }
}
