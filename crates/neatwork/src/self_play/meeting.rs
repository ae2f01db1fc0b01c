//! Who meets whom.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use neatwork_core::{Evaluation, Rng, Scoring, Seed};
use serde::{Deserialize, Serialize};

use super::{Side, archive::Archive, tally::bounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Player {
    Candidate(Side, usize),
    /// By its place in the archive.
    Entry(usize),
    /// The user's fixed opponent.
    Fixed,
}

/// A game on each side, from one seed. Where the sides are unlike, it is one game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Meeting {
    /// In the order of the first game.
    pub players: [Player; 2],
    pub seed: Seed,
    /// Whether its candidate's inputs are wanted.
    pub is_watched: bool,
}

impl Meeting {
    /// A player of `side` takes its own seat.
    pub fn of(side: Side, own: Player, rival: Player, seed: Seed) -> Self {
        let players = if side == Side::First { [own, rival] } else { [rival, own] };
        Self { players, seed, is_watched: false }
    }

    pub fn has_candidate(&self) -> bool {
        self.players.iter().any(|player| matches!(player, Player::Candidate(..)))
    }

    /// The seat to watch in that one of its `games`. Candidates take turns at the two seats, which may
    /// see different things.
    pub fn watched_seat(&self, game: usize, games: usize) -> Option<usize> {
        match self.players {
            _ if !self.is_watched => None,
            [Player::Candidate(_, index), _] => (index % games == game).then_some(game),
            _ => Some(1),
        }
    }

    /// The first player's mean result. A script is always the second player.
    pub fn result(&self, games: &[Evaluation], has_script: bool) -> f64 {
        let turn = if has_script && self.players[1] == Player::Fixed { 1.0 } else { -1.0 };
        let results =
            games.iter().zip([1.0, turn]).map(|(game, sign)| sign * bounded(game.fitness));
        results.sum::<f64>() / games.len() as f64 + 0.0
    }
}

/// The meetings that score each side's candidates, about `each` for every one. Those that share an
/// episode meet the same opponents from the same seeds.
///
/// A mirrored pair may meet each other, or the other side's pair, which tells as much in fewer games.
/// They do so less often the more the archive still wins.
pub(super) fn for_candidates(
    sides: &[Vec<Scoring>],
    each: usize,
    archive: &Archive,
    rng: &mut Rng,
) -> Vec<Meeting> {
    let episodes = |scoring: &Vec<Scoring>| {
        let mut episodes: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        scoring
            .iter()
            .enumerate()
            .for_each(|(at, one)| episodes.entry(one.episode).or_default().push(at));
        Vec::from_iter(episodes.into_values())
    };
    let episodes = Vec::from_iter(sides.iter().map(episodes));
    let last = if sides.len() > 1 { Side::Second } else { Side::First };
    let weight = archive.weight(Side::First).midpoint(archive.weight(last));
    let pair = |side: Side, episode: usize| match episodes[side.index()].get(episode)?[..] {
        [a, b] if !(sides[side.index()][a].is_watched || sides[side.index()][b].is_watched) => {
            Some([a, b].map(|index| Player::Candidate(side, index)))
        }
        _ => None,
    };
    let mut meetings = Vec::new();
    for (episode, turn) in (0..episodes.iter().map(Vec::len).max().unwrap_or(0))
        .flat_map(|one| (0..each).map(move |turn| (one, turn)))
    {
        let (seed, meets_peers) = (Seed(rng.bits()), rng.chance(1.0 / (1.0 + weight)));
        let meeting = |own, rival| Meeting::of(Side::First, own, rival, seed);
        match pair(Side::First, episode).zip(pair(last, episode)).filter(|_| meets_peers) {
            Some(([a, b], _)) if last == Side::First => meetings.push(meeting(a, b)),
            Some(([a, b], [c, d])) => meetings.extend([meeting(a, c), meeting(b, d)]),
            None => {
                for ((side, scoring), episodes) in Side::BOTH.into_iter().zip(sides).zip(&episodes)
                {
                    let rival = Player::Entry(
                        archive.draw(if side == last { Side::First } else { last }, rng),
                    );
                    meetings.extend(episodes.get(episode).into_iter().flatten().map(|&index| {
                        Meeting {
                            is_watched: turn == 0 && scoring[index].is_watched,
                            ..Meeting::of(side, Player::Candidate(side, index), rival, seed)
                        }
                    }));
                }
            }
        }
    }
    meetings
}

/// So many meetings of these entries with their rivals, for the pairs that have met least, and then the newest.
pub(super) fn for_entries(
    entries: &[usize],
    count: usize,
    archive: &Archive,
    seed: Seed,
) -> Vec<Meeting> {
    let pairs = entries.iter().flat_map(|&own| archive.rivals(own).map(move |rival| (own, rival)));
    let once = pairs.filter(|(own, rival)| own > rival || !entries.contains(rival));
    let mut pairs = BinaryHeap::from_iter(
        once.map(|(own, rival)| (Reverse(archive.results(own, rival).played()), own, rival)),
    );
    let next = || {
        let (Reverse(played), own, rival) = pairs.pop()?;
        pairs.push((Reverse(played + 1), own, rival));
        // Those that meet one rival meet the same luck.
        let seed = seed.derive(rival as u64).derive(played);
        Some(Meeting::of(archive.entries[own].side, Player::Entry(own), Player::Entry(rival), seed))
    };
    std::iter::from_fn(next).take(count).collect()
}
