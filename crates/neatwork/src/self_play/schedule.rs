//! How a budget is shared between learning, choosing the champion and measuring it.

use neatwork_core::Outlook;
use serde::{Deserialize, Serialize};

/// The shares of all games that the round robin, each round of the play-off and the last check take.
const ROUND_ROBIN: f64 = 0.03;
const PLAY_OFF: f64 = 0.02;
const LAST_CHECK: f64 = 0.01;
/// The last check has enough games to say something, but takes no more than this share for that.
const LEAST_CHECK: f64 = 64.0;
const LARGEST_CHECK: f64 = 0.1;
/// The finalists in each round of the play-off.
pub(super) const FINALISTS: [usize; 3] = [8, 4, 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    Learning,
    /// The whole archive meets.
    RoundRobin,
    /// So many finalists of each side meet the archive.
    PlayOff(usize),
    /// The champion plays games that have no part in choosing it.
    LastCheck,
}

/// The games that are left, if generations have `size`.
pub(super) fn games_left(outlook: &Outlook, size: usize) -> Option<u64> {
    let by_generations = outlook.generations_left.map(|left| left.saturating_mul(size as u64));
    outlook.calls_left.into_iter().chain(by_generations).min()
}

/// The phase of a generation and its games, where one that learns takes `size`. It depends only on what
/// is left, so a run whose budget is raised goes back to learning.
pub(super) fn phase(outlook: &Outlook, size: usize) -> (Phase, usize) {
    let Some(left) = games_left(outlook, size) else { return (Phase::Learning, size) };
    let (left, all) = (left as f64, left as f64 + outlook.calls_made as f64);
    let mut later = (LAST_CHECK * all).max(LEAST_CHECK.min(LARGEST_CHECK * all));
    let is_counted = outlook.generations_left.is_some()
        && outlook.calls_left.is_none_or(|calls| calls as f64 > left);
    if is_counted {
        later = later.max(size as f64);
    }
    // Where generations are counted, a smaller one would save nothing.
    let games = |room: f64| if is_counted { size } else { size.min(room.ceil() as usize).max(1) };
    if left <= later {
        return (Phase::LastCheck, games(left));
    }
    let rounds = FINALISTS.iter().rev().map(|&count| (Phase::PlayOff(count), PLAY_OFF));
    for (phase, share) in rounds {
        if left <= later + share * all {
            return (phase, games(left - later));
        }
        later += share * all;
    }
    // A generation that learns must be played whole.
    match left - size as f64 >= later + ROUND_ROBIN * all || is_counted && outlook.calls_made == 0 {
        true => (Phase::Learning, size),
        false => (Phase::RoundRobin, games(left - later)),
    }
}
