//! Self-play as a strategy, whose evaluations are games.

use std::sync::{Arc, OnceLock};

use neatwork_core::{
    COUNTER_LIMIT, Evaluation, Genome as _, InputStats, Judge, consistent, rank_key,
};
use neatwork_evolve::{Kept, Next, Noise, Scoring, Strategy};
use neatwork_genome::{GenePool, Genome};
use serde::{Deserialize, Serialize};

use super::{
    Opponent, Side,
    archive::Archive,
    meeting::{Meeting, Player},
    rating::cautious_mean,
    round::Round,
    schedule::{Phase, Schedule},
    tally::Tally,
};
use crate::{
    Breeder, Engine, Error, Settings,
    engine::{BuiltIn, gene_pool},
};

/// The archive begins with this many of each side's first candidates.
const FOUNDERS: usize = 3;

/// A search for each side, and the archive that they play against. A candidate of its own is a game's
/// first player, once for each game, and its [`Scoring::episode`] is that game's number.
#[derive(Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct League {
    /// One, unless the sides are unlike.
    pub(super) sides: Vec<Engine>,
    pub(crate) opponent: Option<Opponent>,
    pub(super) capacity: usize,
    pub(super) confirmations: u64,
    /// What the first side's candidates are taken to see, where they cannot be watched.
    assumed_inputs: Option<InputStats>,
    pub(super) archive: Archive,
    /// Each side's entries that may yet be champion, the best first.
    pub(super) finalists: [Vec<usize>; 2],
    /// Each side's latest champion, if it is not in the archive, and its generation.
    pub(super) latest: Vec<(Genome, u64)>,
    pub(super) next_admission: u64,
    /// How far a candidate is judged by its worst results. By its mean, one that takes risks would always win.
    pub(super) caution: f64,
    pub(super) schedule: Schedule,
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
        if settings.run.strategy == Breeder::Steady {
            let allowed =
                "another in self-play, since a steady state keeps scores from earlier opponents";
            return Err(Error::setting("run.strategy", "\"steady\"", allowed));
        }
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
            pool.set_activations(sides[0].pool().activations().into())?;
            sides.push(Engine::of_one_side(pool, &settings)?);
        }
        Ok(Self {
            assumed_inputs: settings.assumed_inputs(sides[0].pool().shape().0)?,
            sides,
            opponent: None,
            capacity: settings.self_play.archive,
            confirmations: settings.goal.confirmations as u64,
            archive: Archive::default(),
            finalists: Default::default(),
            latest: Vec::new(),
            next_admission: 0,
            caution: 0.0,
            schedule: Schedule::default(),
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
        let assumed = settings.assumed_inputs(pool.shape().0)?;
        self.sides[0].0.reconfigure(pool, settings)?;
        self.assumed_inputs = assumed;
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
                    if meeting.is_watched {
                        let assumed = self.assumed_inputs.iter().filter(|_| side == Side::First);
                        let seen = games.iter().filter_map(|game| game.inputs.as_deref());
                        let fits =
                            |seen: &&InputStats| seen.ranges.len() == engine.pool().shape().0;
                        *inputs = seen.chain(assumed).find(fits).cloned();
                    }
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
                [Player::Entry(_), Player::Entry(_)] if self.schedule.phase == Phase::LastCheck => {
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

    fn open_generation(&mut self, next: Next<'_>) {
        (self.meetings, self.games) = self.plan(&next.outlook, next.seed.derive(2));
        (self.candidates, self.round) = Default::default();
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
            && self.meetings.is_sorted_by_key(Meeting::has_candidate)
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
        self.open_generation(next);
    }

    fn candidates(&self) -> &[Genome] {
        let first =
            |game: usize| self.genome(self.meetings[game / self.stride()].players[0]).cloned();
        self.candidates.get_or_init(|| (0..self.games).filter_map(first).collect())
    }

    fn advance(&mut self, told: &[Evaluation], next: Next<'_>) {
        self.record(told);
        if self.schedule.phase == Phase::Learning {
            self.breed(told, next);
        }
        self.open_generation(next);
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
