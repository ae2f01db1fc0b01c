#![doc = include_str!("../README.md")]
//!
//! Each built-in task gives an [`Arena`], and is compiled only with its Cargo feature: `xor`,
//! `poles`, `maze`, `vacuum`, `race`, `flock`, `soccer`, `tic-tac-toe`, `control`, `boxes` or `walker`.
//! Everything in [`neatwork_arena`] is exported here too.
//!
//! [`TaskName`] lists the tasks, and [`TaskSettings`] builds one from its name and options.

#![cfg_attr(docsrs, feature(doc_cfg))]
// The helpers are shared among tasks, so with some tasks off, some helpers go unused.
#![cfg_attr(
    not(all(feature = "maze", feature = "vacuum", feature = "race", feature = "soccer")),
    allow(dead_code)
)]

mod allen;
mod baseline;
mod choice;
mod definition;
mod error;
mod geometry;
mod joint_goal;
mod minimax;
mod registry;
mod robot;
mod text;

pub use allen::{Allen, Avoid, Chassis, Explore, Layer, Ranging, Ring, Wander};
pub use baseline::{Baseline, Contestant};
pub use definition::{Definition, Flag};
pub use error::Error;
pub use geometry::Wall;
pub use joint_goal::{Duty, Ending, JointGoal};
pub use minimax::{Game, minimax};
pub use neatwork_arena::*;

#[cfg(feature = "boxes")]
mod boxes;
#[cfg(feature = "boxes")]
pub use boxes::Boxes;
#[cfg(feature = "control")]
mod control;
#[cfg(feature = "control")]
pub use control::{Acrobot, CartPole, MountainCar, Pendulum, SwingUp};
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
pub use race::{Race, RaceNotes, Track, waypoint_driver};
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
#[cfg(feature = "walker")]
mod walker;
#[cfg(feature = "walker")]
pub use walker::{Course, Walker, WalkerNotes};
#[cfg(feature = "xor")]
mod xor;
#[cfg(feature = "xor")]
pub use xor::Xor;

registry::register_tasks! {
    /// Exclusive or.
    Xor = "xor", if "xor": xor::DEFINITION;
    /// One pole on a cart.
    SinglePole = "single-pole", if "poles": pole::SINGLE;
    /// Two poles on a cart.
    DoublePole = "double-pole", if "poles": pole::DOUBLE;
    /// Two poles, without velocities.
    DoublePoleHidden = "double-pole-hidden", if "poles": pole::HIDDEN;
    /// A robot in a deceptive maze.
    Maze = "maze", if "maze": maze::DEFINITION {
        /// For the maze: "medium", "hard" or the path of a file.
        maze: String = "medium".into();
    };
    /// A robot that must cover a room.
    Vacuum = "vacuum", if "vacuum": vacuum::DEFINITION {
        /// For the vacuum: the cells along each side of the room.
        grid: usize = 15, from 1, to 100;
        /// For the vacuum: rectangles in the 600 by 600 room, each as [x1, y1, x2, y2].
        furniture: Vec<[f32; 4]> = Vec::new();
    };
    /// Car racing.
    Race = "race", if "race": race::DEFINITION {
        /// For the race: numbers from 1 to 8, or the paths of track or circuit files.
        tracks: Vec<String> = vec!["1".into()];
        /// For the race: the most sideways speed that the tyres take off in a step. Less is harder.
        grip: f64 = 0.16, from 0, to 1;
    };
    /// Birds that share one network.
    Flock = "flock", if "flock": flock::DEFINITION;
    /// Three-a-side soccer.
    Soccer = "soccer", if "soccer": soccer::DEFINITION;
    /// Tic-tac-toe against perfect play.
    TicTacToe = "tic-tac-toe", if "tic-tac-toe": tic_tac_toe::DEFINITION;
    /// A pole on a cart, from random starts.
    CartPole = "cart-pole", if "control": control::CART_POLE;
    /// A two-link arm that must swing up.
    Acrobot = "acrobot", if "control": control::ACROBOT;
    /// A pendulum to swing up and hold.
    Pendulum = "pendulum", if "control": control::PENDULUM;
    /// A weak car in a valley.
    MountainCar = "mountain-car", if "control": control::MOUNTAIN_CAR;
    /// A pole to swing up and balance on a cart.
    SwingUp = "swing-up", if "control": control::SWING_UP;
    /// The same, from wild starts.
    SwingUpHard = "swing-up-hard", if "control": control::SWING_UP_HARD;
    /// Finding the larger of two squares, with HyperNEAT.
    Boxes = "boxes", if "boxes": boxes::DEFINITION {
        /// For the boxes: the cells along each side of the field, a multiple of 11.
        resolution: usize = 11, from 11, to 55;
    };
    /// A biped that must walk over uneven ground.
    Walker = "walker", if "walker": walker::NORMAL;
    /// The same, over stumps, stairs and pits.
    WalkerHardcore = "walker-hardcore", if "walker": walker::HARDCORE;
    // Later tasks go at the end: formats without names store a task by its place in this list.
}
