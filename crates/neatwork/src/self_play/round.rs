//! A generation's games, with their networks built, and the ways to play them.

use std::sync::Arc;

use neatwork_core::{Evaluation, Seed};
use neatwork_evolve::{Batch, Dispatcher, Failure, IntoEvaluation, Strategy, Trial};
use neatwork_genome::Genome;
use neatwork_net::{Names, Network, Wiring};
use neatwork_substrate::Substrate;
use serde::{Deserialize, Serialize};

use super::{League, Opponent, Side, meeting::Player};
use crate::hyperneat::network_on;

/// Plays a network against the user's script.
pub(crate) type Script<'a> = dyn Fn(&mut Network, Seed) -> Result<Evaluation, Failure> + Sync + 'a;

#[derive(Debug)]
pub(crate) struct Round {
    /// The archive's, any fixed opponent's, and then the candidates'.
    players: Vec<(Side, Arc<Wiring>)>,
    /// The place and the names of a fixed opponent that is a network.
    fixed: Option<(usize, Names)>,
    games: Vec<Pairing>,
}

#[derive(Clone, Copy, Debug)]
struct Pairing {
    first: usize,
    /// `None` for a script.
    second: Option<usize>,
    seed: Seed,
    watched_seat: Option<usize>,
}

impl League {
    /// The current generation's games. An entry's network is built once for as long as it is kept.
    pub(crate) fn round(&self, substrate: Option<&Substrate>) -> Arc<Round> {
        let build =
            |genome: &Genome| Arc::new(network_on(genome.network(), substrate).wiring().clone());
        let round = || {
            let entries = self.archive.entries.iter();
            let mut players = Vec::from_iter(
                entries
                    .map(|one| (one.side, one.wiring.get_or_init(|| build(&one.genome)).clone())),
            );
            let mut fixed = None;
            if let Some(Opponent::Network(network)) = &self.opponent {
                fixed = Some((players.len(), network.names.clone()));
                players.push((Side::Second, network.wiring().clone().into()));
            }
            let mut starts = [0; 2];
            let has_candidates = self.meetings.last().is_some_and(|last| last.has_candidate());
            for (engine, side) in self.sides.iter().zip(Side::BOTH).filter(|_| has_candidates) {
                starts[side.index()] = players.len();
                players.extend(engine.candidates().iter().map(|genome| (side, build(genome))));
            }
            let place = |player| match player {
                Player::Candidate(side, index) => Some(starts[side.index()] + index),
                Player::Entry(at) => Some(at),
                Player::Fixed => fixed.as_ref().map(|&(place, _)| place),
            };
            let pairing = |game: usize| {
                let (meeting, turn) = (&self.meetings[game / self.stride()], game % self.stride());
                let (first, second, seed) = match meeting.players.map(place) {
                    [Some(own), Some(rival)] if turn == 1 => (rival, Some(own), meeting.seed),
                    [own, None] => (own?, None, meeting.seed.derive(turn as u64)),
                    [own, rival] => (own?, rival, meeting.seed),
                };
                // A substrate's inputs say nothing of its pattern network's.
                let watched_seat =
                    meeting.watched_seat(turn, self.stride()).filter(|_| substrate.is_none());
                Some(Pairing { first, second, seed, watched_seat })
            };
            let games = (0..self.games).filter_map(pairing).collect();
            Arc::new(Round { players, fixed, games })
        };
        self.round.get_or_init(round).clone()
    }
}

impl Round {
    /// Makes `network` that player. `names` are the first side's.
    fn copy(&self, place: usize, names: &Names, network: &mut Network) {
        let (side, built) = &self.players[place];
        network.rewire(|wiring| wiring.clone_from(built));
        network.names = match &self.fixed {
            Some((own, names)) if *own == place => names.clone(),
            _ if *side == Side::First => names.clone(),
            _ => Names::default(),
        };
    }

    /// The game that a trial stands for, with networks of its own.
    pub fn job(&self, trial: Trial, names: &Names) -> Job {
        let Pairing { first, second, seed, watched_seat } = self.games[trial.episode as usize];
        let network = |place: usize| {
            let mut network = Network::default();
            self.copy(place, names, &mut network);
            network
        };
        Job { first: network(first), second: second.map(network), seed, watched_seat }
    }
}

/// One game, in a form that can be sent to another process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Job {
    pub(super) first: Network,
    pub(super) second: Option<Network>,
    pub(super) seed: Seed,
    pub(super) watched_seat: Option<usize>,
}

impl Job {
    /// Starts to record the inputs that the search wants, if it wants any.
    pub(super) fn watch(&mut self) -> Option<neatwork_net::InputWatch> {
        Some(if self.watched_seat? == 0 { &mut self.first } else { self.second.as_mut()? }.watch())
    }

    /// The result of `game`, with any inputs that the search wants. It gets the first player, the second
    /// unless that is a [script](crate::Neat::scripted_opponent), and the seed.
    pub fn play<E>(
        mut self,
        game: impl FnOnce(Network, Option<Network>, Seed) -> Result<Evaluation, E>,
    ) -> Result<Evaluation, E> {
        let watch = self.watch();
        Ok(game(self.first, self.second, self.seed)?.with_inputs(watch.map(|watch| watch.stats())))
    }
}

/// Pushes the results of some games, as an [`Evaluator`](neatwork_evolve::Evaluator) does.
pub type Play<'a> = dyn FnMut(&Games<'_>, &mut Vec<Evaluation>) -> Result<(), Failure> + 'a;

/// Games that are waiting for their results, for [`Neat::self_play_with`](crate::Neat::self_play_with).
#[derive(Debug)]
pub struct Games<'a> {
    /// It has a member for each game, and says when to stop.
    pub batch: &'a Batch<'a, Genome>,
    pub(crate) round: &'a Round,
    pub(crate) names: &'a Names,
}

impl Games<'_> {
    /// Each game, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Job> {
        (0..self.batch.genomes().len())
            .map(|index| self.round.job(self.batch.trial(index), self.names))
    }

    /// Plays them on the run's threads, each of which keeps its own copies of the networks.
    pub(crate) fn share<R: IntoEvaluation>(
        &self,
        dispatcher: &mut Dispatcher<Vec<Network>>,
        results: &mut Vec<Evaluation>,
        game: impl Fn(&mut Network, &mut Network, Seed) -> R + Sync,
        script: Option<&Script<'_>>,
    ) -> Result<(), Failure> {
        let (batch, Round { players, games, .. }) = (self.batch, self.round);
        let play = |first: &mut Network, second: Option<&mut Network>, seed| match (second, script)
        {
            (Some(second), _) => game(first, second, seed).into_evaluation(),
            (None, Some(script)) => script(first, seed),
            (None, None) => Err("the run's scripted opponent was not given".into()),
        };
        dispatcher.share(batch, results, |networks, jobs| {
            networks.resize_with(networks.len().max(players.len()), Network::default);
            while let Some(index) = jobs.claim() {
                let trial = batch.trial(index);
                let Pairing { first, second, seed, watched_seat } = games[trial.episode as usize];
                for place in second.into_iter().chain([first]) {
                    // A game may have changed or swapped its networks.
                    match (&mut networks[place], &*players[place].1) {
                        (network, built) if network.wiring() == built => network.reset(),
                        (network, _) => self.round.copy(place, self.names, network),
                    }
                }
                let result = match second
                    .and_then(|second| networks.get_disjoint_mut([first, second]).ok())
                {
                    Some([first, second]) if watched_seat.is_none() => {
                        play(first, Some(second), seed)
                    }
                    _ => self.round.job(trial, self.names).play(|mut first, mut second, seed| {
                        play(&mut first, second.as_mut(), seed)
                    }),
                };
                jobs.finish(index, result);
            }
        })
    }
}
