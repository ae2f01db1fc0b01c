#![doc = include_str!("../README.md")]
//!
//! Each built-in task gives an [`Arena`], and is compiled only with its Cargo feature: `xor`,
//! `poles`, `maze`, `vacuum`, `race`, `flock`, `soccer` or `tic-tac-toe`. Everything in
//! [`neatwork_arena`] is exported here too.

// The helpers are shared among tasks, so with some tasks off, some helpers go unused.
#![cfg_attr(
    not(all(feature = "maze", feature = "vacuum", feature = "race", feature = "soccer")),
    allow(dead_code)
)]

mod allen;
mod choice;
mod error;
mod geometry;
mod joint_goal;
mod minimax;
mod robot;
mod text;

pub use allen::{Allen, Avoid, Chassis, Explore, Layer, Ranging, Ring, Wander};
pub use error::Error;
pub use geometry::Wall;
pub use joint_goal::{Duty, Ending, JointGoal};
pub use minimax::{Game, minimax};
pub use neatwork_arena::*;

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
