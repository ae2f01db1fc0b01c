//! Self-play: networks learn a game from each other, and from an archive of their earlier champions.
//!
//! A `League` is a strategy whose evaluations are games, so budgets, tickets and folders are those of any
//! run. Its `schedule` says what a generation is for, `plan` and `meeting` who plays whom, `rating` who is
//! champion, and `measure` what that is worth.
//!
//! - Each opponent from the archive is met on both sides, from one seed.
//! - The default search compares only the two halves of a mirrored pair, so no score is compared
//!   with one against other opponents. Its champion is its recent average, which keeps it from
//!   going round in a game that cycles.
//! - Under classic NEAT a whole generation meets the same opponents. Where results are no luck, the
//!   worst of them count most.
//! - The last tenth of the budget goes to a round robin of the archive, a play-off among its eight
//!   newest, and a last check. After an interrupt, the fitness is from the games that chose the
//!   champion. A budget that is raised by two generations or more goes back to learning.
//! - A generation's games, about 50, can all be out at once.

mod archive;
mod league;
mod measure;
mod meeting;
mod plan;
mod rating;
mod round;
mod schedule;
mod standings;
mod tally;
mod tickets;

pub(crate) use league::League;
use neatwork_net::Network;
pub(crate) use round::Script;
pub use round::{Games, Job, Play};
use serde::{Deserialize, Serialize};
pub use standings::{Rated, Standings};
pub use tickets::{Game, SelfPlay};

neatwork_core::settings! {
    /// Who plays in self-play.
    pub struct SelfPlaySettings in "self_play" {
        /// The most champions that each side keeps as opponents.
        archive: usize = 24, from 4, to 256;
        /// The second player's [inputs, outputs], if the sides are unlike. Each then has its own champion.
        second_player: Option<[usize; 2]> = None;
    }
}

/// A seat in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// That of the player whose result the game gives.
    First,
    /// That of the player who gets its negative.
    Second,
}

impl Side {
    const BOTH: [Self; 2] = [Self::First, Self::Second];

    fn index(self) -> usize {
        self as usize
    }

    fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// What champions are measured against. Nothing learns from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Opponent {
    Network(Box<Network>),
    /// A closure, which cannot be saved.
    Script,
}
