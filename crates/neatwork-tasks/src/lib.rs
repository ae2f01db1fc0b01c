//! Benchmark tasks for any controller, and the player that runs episodes in vector lanes.
//!
//! ```
//! use neatwork_core::{Seed, scripted};
//! use neatwork_tasks::{Arena, Rules, single_pole};
//!
//! // Push towards the side that the pole leans to.
//! let mut policy = scripted(1, |s, out| out[0] = 0.5 + 0.5 * s[0] + 0.3 * s[1] + s[2] + s[3]);
//! assert!(single_pole().score(&mut policy, Seed(0), Rules::default()).is_solved());
//! ```
//!
//! - An [`Arena`] scores controllers: one of any kind, or a stream of networks at full speed.
//!   [`Xor`], [`single_pole`], [`double_pole`] and [`HiddenPole`] are arenas.
//! - [`Episodes::new`] makes an arena of your own [`Task`](neatwork_core::Task), and runs its
//!   networks packed in lanes.
//! - [`Episodes::in_lanes`] does so for a [`LaneTask`], whose physics runs in lanes too.
//!
//! Lanes change speed only: every path gives the bits that [`play`](neatwork_core::play) gives.

mod arena;
mod episodes;
mod error;
mod geometry;
mod lane_task;
mod maze;
mod player;
mod pole;
mod race;
mod robot;
mod text;
mod vacuum;
mod world;
mod xor;

pub use arena::{Arena, Entrant, Entrants, Rules, Trials, score_networks, trials};
pub use episodes::Episodes;
pub use error::Error;
pub use geometry::Wall;
pub use lane_task::{LaneState, LaneStep, LaneTask, OneLane};
pub use maze::Maze;
pub use pole::{Cart, HiddenPole, Poles, double_pole, regulator, single_pole};
pub use race::{Outing, Race, Track, waypoint_driver};
pub use vacuum::{Vacuum, Visits};
pub use xor::Xor;
