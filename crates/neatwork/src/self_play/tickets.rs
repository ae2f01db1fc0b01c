//! Self-play as ask and tell.

use std::ops::Deref;

use neatwork_core::Seed;
use neatwork_evolve::{Flow, GoalSettings, IntoEvaluation, Record, Ticket};
use neatwork_net::Network;

use super::Side;
use crate::{Error, Evolution};

/// Self-play whose loop belongs to the caller. [`Neat::start_self_play`](crate::Neat::start_self_play) makes one.
///
/// It can be read and saved as an [`Evolution`]. To carry on from such a save, load that, and start
/// `Neat::from` it.
///
/// ```
/// use neatwork::prelude::*;
///
/// // Whoever is nearer to 0.8 wins.
/// let miss = |network: &mut Network| (network.activate(&[1.0])[0] - 0.8).abs();
/// let mut run = Neat::new(1, 1).seed(1).max_evaluations(5000).start_self_play()?;
/// while let Some(mut game) = run.ask_one() {
///     run.tell_one(game.ticket, miss(&mut game.second) - miss(&mut game.first))?;
/// }
/// assert!(miss(&mut run.champion().unwrap()) < 0.05);
/// # Ok::<(), neatwork::Error>(())
/// ```
#[derive(Debug)]
pub struct SelfPlay(pub(crate) Evolution);

/// A game that is waiting for its result.
#[derive(Debug)]
#[non_exhaustive]
pub struct Game {
    /// The player whose result is wanted, with a fresh memory.
    pub first: Network,
    /// The other.
    pub second: Network,
    /// The source of all its luck.
    pub seed: Seed,
    /// The player whose inputs the search wants, if any. It sees to that itself, unless the game is played
    /// with deserialised copies: then do as for a [watched trial](crate::Trial::is_watched).
    pub watched: Option<Side>,
    /// What to [tell](SelfPlay::tell_one) its result with.
    pub ticket: Ticket,
}

impl SelfPlay {
    /// One game to play, whatever others are still out. There is none once the run has a
    /// [reason to stop](crate::Run::stop_reason), and none while a generation's last games are out. So
    /// the order of the results changes nothing.
    ///
    /// A run that was saved with tickets out gives those again first. One that stays out far longer
    /// than others is given up on.
    pub fn ask_one(&mut self) -> Option<Game> {
        let (ticket, trial) = self.0.next_ticket()?;
        let round = self.0.league()?.round(self.0.substrate());
        let mut job = round.job(trial, self.0.names());
        self.0.watches.extend(job.watch().map(|watch| (ticket, watch)));
        let watched = job.watched_seat.map(|seat| Side::BOTH[seat]);
        Some(Game { first: job.first, second: job.second?, seed: job.seed, watched, ticket })
    }

    /// Takes the first player's result in any game that is out, as [`Run::tell_one`](crate::Run::tell_one)
    /// takes a fitness.
    pub fn tell_one(&mut self, ticket: Ticket, result: impl IntoEvaluation) -> Result<(), Error> {
        self.0.take_result(ticket, result.into_evaluation())
    }

    /// As [`Run::observe`](crate::Run::observe).
    pub fn observe<R: Into<Flow>>(&mut self, observer: impl FnMut(&Record) -> R + Send + 'static) {
        self.0.observe(observer);
    }

    /// As [`Run::set_goal`](crate::Run::set_goal).
    pub fn set_goal(&mut self, goal: GoalSettings) -> Result<(), Error> {
        self.0.set_goal(goal)
    }

    /// As [`Run::save_folder`](crate::Run::save_folder).
    pub fn save_folder(&mut self) -> Result<(), Error> {
        self.0.save_folder()
    }
}

impl Deref for SelfPlay {
    type Target = Evolution;

    fn deref(&self) -> &Evolution {
        &self.0
    }
}
