//! Deciding on a league's next generation: who is admitted, who is still in the running, and who meets whom.

use neatwork_core::{Outlook, Seed};
use neatwork_evolve::{MAX_POPULATION, Scoring, Strategy};

use super::{
    League, Side,
    archive::Entry,
    meeting::{self, Meeting, Player},
    rating::Ratings,
    schedule::{FINALISTS, Phase},
    tally::Tally,
};
use crate::MAX_GENES;

/// Champions are admitted whenever the games have grown by one in this many.
const ADMISSION: u64 = 16;
/// While candidates learn, about one game in this many is between entries.
const RATING: u64 = 50;
/// Candidates that all share their opponents have about this many.
const OPPONENTS: usize = 12;
/// They have fewer if the budget would then have no room for this many generations.
const GENERATIONS: u64 = 60;

impl League {
    /// The next generation's meetings, and its games.
    pub(super) fn plan(&mut self, outlook: &Outlook, seed: Seed) -> (Vec<Meeting>, usize) {
        let scoring = Vec::from_iter(self.sides.iter().map(|side| {
            let mut scoring = side.scoring();
            scoring.resize(side.candidates().len(), Scoring::default());
            scoring
        }));
        let (each, size) = self.size(&scoring, outlook);
        let former = self.schedule.phase;
        let games = self.schedule.advance(outlook, size);
        self.choose_finalists(former, outlook);

        let count = games.div_ceil(self.stride());
        let mut meetings = self.for_fixed_opponent(count, outlook.target, seed.derive(0));
        let (archive, left) = (&self.archive, count.saturating_sub(meetings.len()));
        // A run that is stopped at once must know something of its champion.
        let everyone = match outlook.calls_made {
            0 => self.finalists[0][..1].to_vec(),
            _ => Vec::from_iter(0..archive.entries.len()),
        };
        let among = |entries: &[usize], count| {
            meeting::for_entries(entries, count, archive, seed.derive(1))
        };
        match self.schedule.phase {
            Phase::Learning => {
                let is_due = outlook.calls_made == 0 || outlook.generation.is_multiple_of(2);
                meetings.extend(among(&everyone, (count / RATING as usize).max(is_due.into())));
                meetings.extend(meeting::for_candidates(
                    &scoring,
                    each,
                    archive,
                    &mut seed.derive(2).rng(),
                ));
                let games = meetings.len() * self.stride();
                return (meetings, games);
            }
            Phase::RoundRobin => meetings.extend(among(&everyone, left)),
            Phase::PlayOff(_) => meetings.extend(among(&self.finalists.concat(), left)),
            Phase::LastCheck => meetings.extend(self.for_last_check(left, seed.derive(1))),
        }
        (meetings, games)
    }

    /// The meetings of each candidate, and about the games of a generation in which they learn.
    fn size(&self, scoring: &[Vec<Scoring>], outlook: &Outlook) -> (usize, usize) {
        let least = self.stride() * scoring.iter().map(Vec::len).sum::<usize>();
        let episodes = scoring[0].last().map_or(0, |last| last.episode as usize) + 1;
        let all =
            outlook.calls_left.map_or(u64::MAX, |left| left.saturating_add(outlook.calls_made));
        let links = self.sides.iter().map(|side| side.pool().starting_links()).fold(1, usize::max);
        let most = (all / GENERATIONS).min(MAX_POPULATION.min(MAX_GENES / links) as u64) as usize;
        let each = (OPPONENTS / episodes).min(most / least).max(1);
        (each, each * least)
    }

    fn choose_finalists(&mut self, former: Phase, outlook: &Outlook) {
        let phase = self.schedule.phase;
        let is_due = phase != Phase::Learning || outlook.calls_made >= self.next_admission;
        // A raised budget undoes an earlier play-off.
        let has_reopened = former != phase && matches!(phase, Phase::Learning | Phase::RoundRobin);
        if is_due && !self.latest.is_empty() || has_reopened || self.finalists[0].is_empty() {
            self.admit(outlook);
        }
        if former != Phase::LastCheck || phase != Phase::LastCheck {
            self.last_check = Tally::default();
        }
        match phase {
            // Ratings are not worth their time in every generation.
            Phase::Learning => {}
            // The last check must have no part in the choice.
            Phase::LastCheck if former == phase => {}
            Phase::PlayOff(count) => self.rank(count),
            Phase::RoundRobin | Phase::LastCheck => self.rank(FINALISTS[0]),
        }
    }

    /// Moves the latest champions to the archive, and begins the choice among the newest afresh.
    fn admit(&mut self, outlook: &Outlook) {
        let solver = self.solver(&[], outlook.target).map(|at| self.archive.entries[at].number);
        let is_solver = |entry: &Entry| Some(entry.number) == solver;
        for ((genome, generation), side) in self.latest.drain(..).zip(Side::BOTH) {
            self.archive.admit(
                genome,
                side,
                [generation, outlook.calls_made],
                self.capacity,
                is_solver,
            );
        }
        self.next_admission = outlook.calls_made + outlook.calls_made / ADMISSION;
        self.finalists =
            Side::BOTH.map(|side| self.archive.of(side).rev().take(FINALISTS[0]).collect());
        self.rank(FINALISTS[0]);
    }

    /// Keeps so many of each side's finalists, the best first.
    fn rank(&mut self, count: usize) {
        let ratings = Ratings::of(&self.archive);
        self.caution = ratings.reliability();
        for finalists in &mut self.finalists {
            *finalists = ratings.ranked(finalists.drain(..));
            finalists.truncate(count);
        }
    }

    /// The champion meets rivals at random, so that a short check favours none.
    fn for_last_check(&self, count: usize, seed: Seed) -> Vec<Meeting> {
        let (champion, mut rng) = (self.finalists[0][0], seed.rng());
        let rivals = Vec::from_iter(self.archive.rivals(champion).map(Player::Entry));
        let meeting = |_| {
            let rival = *rng.pick(&rivals)?;
            Some(Meeting::of(Side::First, Player::Entry(champion), rival, Seed(rng.bits())))
        };
        (0..count).filter_map(meeting).collect()
    }
}
