//! Self-play as a strategy, whose evaluations are games.

use std::sync::{Arc, OnceLock};

use neatwork_core::{
    COUNTER_LIMIT, Evaluation, Genome as _, Judge, Outlook, Seed, consistent, rank_key,
};
use neatwork_evolve::{Kept, MAX_POPULATION, Next, Noise, Scoring, Strategy};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use super::{
    Opponent, Side,
    archive::Archive,
    meeting::{self, Meeting, Player},
    rating::{Ratings, cautious_mean},
    round::Round,
    schedule::{self, FINALISTS, Phase},
    tally::Tally,
};
use crate::{
    Engine, Error, MAX_GENES, Settings,
    engine::{BuiltIn, gene_pool},
};

/// The archive begins with this many of each side's first candidates.
const FOUNDERS: usize = 3;
/// Champions are admitted whenever the games have grown by one in this many.
const ADMISSION: u64 = 16;
/// While candidates learn, about one game in this many is between entries.
const RATING: u64 = 50;
/// Candidates that all share their opponents have about this many, but fewer if the budget would then
/// have no room for the second number of generations.
const OPPONENTS: usize = 12;
const GENERATIONS: u64 = 60;

/// A search for each side, and the archive that they play against. A candidate of its own is a game's
/// first player, once for each game, and its [`Scoring::episode`] is that game's number.
#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct League {
    /// One, unless the sides are unlike.
    pub(super) sides: Vec<Engine>,
    pub(crate) opponent: Option<Opponent>,
    capacity: usize,
    pub(super) confirmations: u64,
    pub(super) archive: Archive,
    /// Each side's entries that may yet be champion, the best first.
    pub(super) finalists: [Vec<usize>; 2],
    /// Each side's latest champion, if it is not in the archive, and its generation.
    latest: Vec<(Genome, u64)>,
    next_admission: u64,
    /// How far a candidate is judged by its worst results. By its mean, a gambler would always win.
    caution: f64,
    pub(super) phase: Phase,
    /// Those without candidates come first.
    pub(super) meetings: Vec<Meeting>,
    /// The last meeting may lack a game.
    pub(super) games: usize,
    /// The champion's results in the last check, unless there is a fixed opponent.
    pub(super) last_check: Tally,
    /// The games without candidates, before this generation.
    pub(super) checks: u64,
    #[serde(skip)]
    candidates: OnceLock<Vec<Genome>>,
    #[serde(skip)]
    pub(super) round: OnceLock<Arc<Round>>,
}

/// The second side's settings. What was said of the first side's networks is not said of it.
fn of_second_side(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.run.start_from.clear();
    settings
}

impl League {
    /// A league whose first side is `first`.
    pub fn new(first: Engine, settings: &Settings) -> Result<Self, Error> {
        let mut sides = vec![first];
        if let Some([inputs, outputs]) = settings.self_play.second_player {
            if inputs.min(outputs) == 0 || !settings.is_direct() {
                let allowed = "at least 1 input and 1 output, in a run without a substrate";
                return Err(Error::setting(
                    "self_play.second_player",
                    format!("[{inputs}, {outputs}]"),
                    allowed,
                ));
            }
            let mut settings = of_second_side(settings);
            let mut pool = gene_pool((inputs, outputs), &mut settings, Vec::new())?;
            pool.set_mutation(sides[0].pool().mutation().cloned());
            sides.push(Engine::of_one_side(pool, &settings)?);
        }
        Ok(Self {
            sides,
            opponent: None,
            capacity: settings.self_play.archive,
            confirmations: settings.goal.confirmations as u64,
            archive: Archive::default(),
            finalists: Default::default(),
            latest: Vec::new(),
            next_admission: 0,
            caution: 0.0,
            phase: Phase::Learning,
            meetings: Vec::new(),
            games: 0,
            last_check: Tally::default(),
            checks: 0,
            candidates: OnceLock::new(),
            round: OnceLock::new(),
        })
    }

    pub fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
        if let Some(Engine(second)) = self.sides.get_mut(1) {
            let (mut own, mut genome) = (second.pool().clone(), pool.settings().clone());
            genome.max_links = genome.max_links.max(own.settings().max_links);
            own.configure(genome, settings.compatibility.clone())?;
            own.set_mutation(pool.mutation().cloned());
            second.reconfigure(own, &of_second_side(settings))?;
        }
        self.sides[0].0.reconfigure(pool, settings)?;
        (self.capacity, self.confirmations) =
            (settings.self_play.archive, settings.goal.confirmations as u64);
        Ok(())
    }

    /// The first side's search.
    pub fn first(&self) -> &Engine {
        &self.sides[0]
    }

    pub fn pool(&self) -> &GenePool {
        self.first().pool()
    }

    /// The games of a meeting.
    pub(super) fn stride(&self) -> usize {
        if self.sides.len() == 1 { 2 } else { 1 }
    }

    pub(super) fn has_script(&self) -> bool {
        self.opponent == Some(Opponent::Script)
    }

    /// Each meeting that has been played whole, with its first player's result and its games.
    pub(super) fn played<'a>(
        &'a self,
        told: &'a [Evaluation],
    ) -> impl Iterator<Item = (&'a Meeting, f64, &'a [Evaluation])> {
        let played = self.meetings.iter().zip(told.chunks_exact(self.stride()));
        played.map(|(meeting, games)| (meeting, meeting.result(games, self.has_script()), games))
    }

    /// What a side's search is to be told: each candidate's score, and the inputs that it saw.
    pub(super) fn evaluations(&self, side: Side, told: &[Evaluation]) -> Vec<Evaluation> {
        let engine = &self.sides[side.index()];
        let mut own = vec![(Vec::new(), None); engine.candidates().len()];
        for (meeting, result, games) in self.played(told) {
            for (player, result) in meeting.players.into_iter().zip([result, -result]) {
                if let Player::Candidate(of, index) = player
                    && of == side
                {
                    let (results, inputs) = &mut own[index];
                    results.push(result);
                    let fits = |game: &&Evaluation| {
                        game.inputs
                            .as_ref()
                            .is_some_and(|seen| seen.ranges.len() == engine.pool().shape().0)
                    };
                    *inputs = inputs
                        .take()
                        .or_else(|| games.iter().find(fits)?.inputs.as_deref().cloned());
                }
            }
        }
        let evaluation = |(results, inputs): (_, _)| {
            Evaluation::new(cautious_mean(results, self.caution)).with_inputs(inputs)
        };
        own.into_iter().map(evaluation).collect()
    }

    /// Gives the archive its results.
    fn record(&mut self, told: &[Evaluation]) {
        self.checks = self.confirmations(told);
        let results =
            Vec::from_iter(self.played(told).map(|(meeting, result, _)| (meeting.players, result)));
        let mut forms = vec![Tally::default(); self.archive.entries.len()];
        for (players, result) in results {
            match players {
                [Player::Entry(_), Player::Entry(_)] if self.phase == Phase::LastCheck => {
                    self.last_check.add(result)
                }
                [Player::Entry(own), Player::Entry(rival)] => {
                    self.archive.add_result(own, rival, result)
                }
                [Player::Entry(own), Player::Fixed] => {
                    self.archive.entries[own].against_fixed.add(result)
                }
                [Player::Entry(own), _] => forms[own].add(result),
                [_, Player::Entry(own)] => forms[own].add(-result),
                _ => {}
            }
        }
        self.archive.entries.iter_mut().zip(forms).for_each(|(entry, results)| entry.note(results));
    }

    fn breed(&mut self, told: &[Evaluation], next: Next<'_>) {
        let all = Vec::from_iter(
            Side::BOTH[..self.sides.len()].iter().map(|&side| self.evaluations(side, told)),
        );
        self.latest.clear();
        for ((engine, evaluations), side) in self.sides.iter_mut().zip(all).zip(Side::BOTH) {
            let scored = engine.candidates().iter().zip(&evaluations);
            let best =
                scored.min_by_key(|(_, one)| rank_key(one.fitness)).map(|(best, _)| best.clone());
            engine.advance(&evaluations, for_side(next, side));
            let champion = engine.kept().and_then(Kept::favourite).or(best);
            self.latest
                .extend(champion.map(|genome| (genome, next.outlook.generation.saturating_sub(1))));
        }
    }

    /// Moves the latest champions to the archive, and begins the choice among the newest afresh.
    fn admit(&mut self, outlook: &Outlook) {
        let solver = outlook.target.and_then(|target| self.solver(&[], target));
        let solver = solver.map(|at| self.archive.entries[at].number);
        for ((genome, generation), side) in self.latest.drain(..).zip(Side::BOTH) {
            let is_spared = |entry: &super::archive::Entry| Some(entry.number) == solver;
            self.archive.admit(
                genome,
                side,
                [generation, outlook.calls_made],
                self.capacity,
                is_spared,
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

    /// The meetings of each candidate, and about the games of a generation in which they learn.
    fn size(&self, scoring: &[Vec<Scoring>], outlook: &Outlook) -> (usize, usize) {
        let least = self.stride() * scoring.iter().map(Vec::len).sum::<usize>();
        let episodes = scoring[0].last().map_or(0, |last| last.episode as usize) + 1;
        let affordable = outlook
            .calls_left
            .map_or(u64::MAX, |left| left.saturating_add(outlook.calls_made) / GENERATIONS);
        let links = self.sides.iter().map(|side| side.pool().starting_links()).fold(1, usize::max);
        let most = affordable.min(MAX_POPULATION.min(MAX_GENES / links) as u64) as usize / least;
        let each = (OPPONENTS / episodes).min(most).max(1);
        (each, each * least)
    }

    /// Decides on the next generation's meetings.
    fn plan(&mut self, Next { outlook, seed, .. }: Next<'_>) {
        let scoring = Vec::from_iter(self.sides.iter().map(|side| {
            let mut scoring = side.scoring();
            scoring.resize(side.candidates().len(), Scoring::default());
            scoring
        }));
        let (each, size) = self.size(&scoring, &outlook);
        let (phase, games) = schedule::phase(&outlook, size);
        let former = std::mem::replace(&mut self.phase, phase);
        let is_due = phase != Phase::Learning || outlook.calls_made >= self.next_admission;
        let has_reopened = former != phase && matches!(phase, Phase::Learning | Phase::RoundRobin);
        if is_due && !self.latest.is_empty() || has_reopened || self.finalists[0].is_empty() {
            self.admit(&outlook);
        }
        match phase {
            Phase::LastCheck if former == phase => {}
            Phase::PlayOff(count) => self.rank(count),
            Phase::Learning if self.figures(self.finalists[0][0], &[]).count > 0 => {}
            _ => {
                self.rank(FINALISTS[0]);
                self.last_check = Tally::default();
            }
        }

        let (archive, count, seed) = (&self.archive, games.div_ceil(self.stride()), seed.derive(2));
        let everyone = Vec::from_iter(0..archive.entries.len());
        let mut meetings = self.for_fixed_opponent(count, outlook.target, seed.derive(0));
        let left = count.saturating_sub(meetings.len());
        meetings.extend(match phase {
            Phase::Learning => {
                let due = ((outlook.calls_made + size as u64) / RATING)
                    .saturating_sub(outlook.calls_made / RATING) as usize;
                // A run that is stopped at once must know something of its champion.
                let first = if outlook.calls_made == 0 {
                    self.finalists[0][..1].to_vec()
                } else {
                    everyone
                };
                let due = (due / self.stride()).max(usize::from(
                    outlook.calls_made == 0 || outlook.generation.is_multiple_of(2),
                ));
                let rating = meeting::for_entries(&first, due, archive, seed.derive(1));
                [
                    rating,
                    meeting::for_candidates(&scoring, each, archive, &mut seed.derive(2).rng()),
                ]
                .concat()
            }
            Phase::RoundRobin if outlook.calls_made > 0 => {
                meeting::for_entries(&everyone, left, archive, seed.derive(1))
            }
            Phase::RoundRobin | Phase::PlayOff(_) => {
                meeting::for_entries(&self.finalists.concat(), left, archive, seed.derive(1))
            }
            Phase::LastCheck => self.for_last_check(left, seed.derive(1)),
        });
        self.games = meetings.len() * self.stride();
        if phase != Phase::Learning {
            self.games = self.games.min(games);
        }
        (self.meetings, self.candidates, self.round) = (meetings, OnceLock::new(), OnceLock::new());
    }

    /// The champion meets its rivals in turn.
    fn for_last_check(&self, count: usize, seed: Seed) -> Vec<Meeting> {
        let champion = self.finalists[0][0];
        let rivals = self.archive.rivals(champion);
        let met = self.last_check.played() as usize % rivals.clone().count().max(1);
        let meeting = |(rival, at)| {
            Meeting::of(Side::First, Player::Entry(champion), Player::Entry(rival), seed.derive(at))
        };
        rivals.cycle().skip(met).zip(0..).take(count).map(meeting).collect()
    }

    /// The genome of a player, unless that is the fixed opponent.
    pub(super) fn genome(&self, player: Player) -> Option<&Genome> {
        match player {
            Player::Candidate(side, index) => self.sides.get(side.index())?.candidates().get(index),
            Player::Entry(at) => Some(&self.archive.entries.get(at)?.genome),
            Player::Fixed => None,
        }
    }

    fn check(&self) -> Result<(), neatwork_core::Error> {
        let (archive, sides) = (&self.archive, self.sides.len());
        let has_sides = (1..=2).contains(&sides)
            && self
                .sides
                .iter()
                .all(|side| side.league().is_none() && !side.candidates().is_empty());
        let fits = |genome: &Genome, side: Side| {
            self.sides
                .get(side.index())
                .is_some_and(|own| genome.has_shape_of(&own.candidates()[0]))
        };
        let side_of = |player| match player {
            Player::Candidate(side, _) => self.genome(player).map(|_| side),
            Player::Entry(at) => archive.entries.get(at).map(|entry| entry.side),
            Player::Fixed => self.opponent.as_ref().map(|_| Side::BOTH[sides - 1]),
        };
        let can_meet = |&Meeting { players: [first, second], .. }: &Meeting| {
            first != second
                && first != Player::Fixed
                && [first, second].map(side_of) == [Side::First, Side::BOTH[sides - 1]].map(Some)
        };
        let are_entries = |(finalists, side): (&Vec<usize>, Side)| {
            (side.index() >= sides || archive.of(side).count() > 1 && !finalists.is_empty())
                && finalists.iter().all(|&at| side_of(Player::Entry(at)) == Some(side))
        };
        let is_sound = has_sides
            && archive.is_sound()
            && archive.entries.iter().all(|entry| fits(&entry.genome, entry.side))
            && self.latest.len() <= sides
            && self.latest.iter().zip(Side::BOTH).all(|((genome, _), side)| fits(genome, side))
            && self.finalists.iter().zip(Side::BOTH).all(are_entries)
            && self.meetings.iter().all(can_meet)
            && self.games <= self.meetings.len() * self.stride()
            && (0.0..=1.0).contains(&self.caution)
            && self.last_check.is_sound()
            && self.checks.max(self.confirmations) < COUNTER_LIMIT;
        consistent(is_sound, "its league is malformed")
    }
}

fn for_side(mut next: Next<'_>, side: Side) -> Next<'_> {
    (next.seed, next.noise) = (next.seed.derive(side.index() as u64), Noise::Present);
    next
}

impl Strategy for League {
    type Genome = Genome;

    fn start(&mut self, next: Next<'_>) {
        self.sides
            .iter_mut()
            .zip(Side::BOTH)
            .for_each(|(engine, side)| engine.start(for_side(next, side)));
        for index in 0..FOUNDERS {
            for (engine, side) in self.sides.iter().zip(Side::BOTH) {
                let founder = engine.candidates()[index % engine.candidates().len()].clone();
                self.archive.admit(founder, side, [1, 0], self.capacity, |_| false);
            }
        }
        self.plan(next);
    }

    fn candidates(&self) -> &[Genome] {
        let first =
            |game: usize| self.genome(self.meetings[game / self.stride()].players[0]).cloned();
        self.candidates.get_or_init(|| (0..self.games).filter_map(first).collect())
    }

    fn advance(&mut self, told: &[Evaluation], next: Next<'_>) {
        self.record(told);
        if self.phase == Phase::Learning {
            self.breed(told, next);
        }
        self.plan(next);
    }

    fn scoring(&self) -> Vec<Scoring> {
        let stride = self.stride();
        let is_watched = |game: usize| {
            self.meetings[game / stride].watched_seat(game % stride, stride).is_some()
        };
        (0..self.games)
            .map(|game| Scoring { episode: game as u32, is_watched: is_watched(game) })
            .collect()
    }

    fn kept(&self) -> Option<&dyn Kept<Genome>> {
        Some(self)
    }
}

impl Kept<Genome> for League {
    fn species(&self) -> Vec<neatwork_evolve::SpeciesSize> {
        self.first().kept().map_or_else(Vec::new, Kept::species)
    }

    fn judge(&self) -> Option<&dyn Judge<Genome>> {
        Some(self)
    }
}

neatwork_core::serde_checked!(League);
