#![doc = include_str!("../README.md")]
//!
//! - An [`Arena`] scores controllers: one of any kind, or a stream of networks at full speed.
//!   Each built-in task gives one, and is a Cargo feature: `xor`, `poles`, `maze`, `vacuum`, `race`,
//!   `flock`, `soccer` and `tic-tac-toe`.
//! - [`Episodes::new`] makes an arena of your own [`Task`](neatwork_core::Task), and runs its
//!   networks packed in lanes.
//! - [`Episodes::in_lanes`] does so for a [`LaneTask`], whose physics runs in lanes too.
//!
//! Lanes change speed only: every path gives the bits that [`play`](neatwork_core::play) gives.

// The helpers are shared among tasks, so with some tasks off, some helpers go unused.
#![cfg_attr(
    not(all(feature = "maze", feature = "vacuum", feature = "race", feature = "soccer")),
    allow(dead_code)
)]

mod allen;
mod arena;
mod episodes;
mod error;
mod geometry;
mod joint_goal;
mod lane_task;
mod minimax;
mod player;
mod robot;
mod rows;
mod text;
mod world;

pub use allen::{Allen, Avoid, Chassis, Explore, Layer, Ranging, Ring, Wander};
pub use arena::{Arena, Entrant, Entrants, Rules, Trials, score_networks, trials};
pub use episodes::Episodes;
pub use error::Error;
pub use geometry::Wall;
pub use joint_goal::{Duty, Ending, JointGoal};
pub use lane_task::{LaneState, LaneStep, LaneTask, OneLane};
pub use minimax::{Game, minimax};

#[cfg(feature = "flock")]
mod flock;
#[cfg(feature = "flock")]
pub use flock::{Flock, Sky, reynolds, reynolds_with};
#[cfg(feature = "maze")]
mod maze;
#[cfg(feature = "maze")]
pub use maze::Maze;
#[cfg(feature = "poles")]
mod pole;
#[cfg(feature = "poles")]
pub use pole::{Cart, HiddenPole, Poles, double_pole, regulator, single_pole};
#[cfg(feature = "race")]
mod race;
#[cfg(feature = "race")]
pub use race::{Outing, Race, Track, waypoint_driver};
#[cfg(feature = "soccer")]
mod soccer;
#[cfg(feature = "soccer")]
pub use soccer::{Match, Soccer, scripted_holder};
#[cfg(feature = "tic-tac-toe")]
mod tic_tac_toe;
#[cfg(feature = "tic-tac-toe")]
pub use tic_tac_toe::{Board, Round, TicTacToe, minimax_player};
#[cfg(feature = "vacuum")]
mod vacuum;
#[cfg(feature = "vacuum")]
pub use vacuum::{Vacuum, Visits};
#[cfg(feature = "xor")]
mod xor;
#[cfg(feature = "xor")]
pub use xor::Xor;
