#![doc = include_str!("../README.md")]
//!
//! - An [`Arena`] scores controllers: one of any kind, or a stream of networks at full speed.
//! - [`Episodes::new`] makes an arena of a [`Task`], and runs its networks
//!   packed in lanes.
//! - [`Episodes::in_lanes`] does so for a [`LaneTask`], whose physics runs in lanes too.
//! - [`record`] plays one episode for a replay.
//!
//! Lanes change speed only: every path gives the bits that [`play`](neatwork_core::play) gives.

mod arena;
mod episodes;
mod error;
mod lane_task;
mod lane_world;
mod player;
mod replay;
mod rows;
mod scalar_world;
mod schedule;
mod world;

pub use arena::{
    Arena, Candidate, Candidates, Rules, Trials, score_networks, score_one_by_one, trials,
};
pub use episodes::Episodes;
pub use error::Error;
pub use lane_task::{LaneState, LaneStep, LaneTask, OneLane};
pub use neatwork_core::{self, Controller, Evaluation, Seed, Spec, Step, Task, scripted};
pub use replay::{path, record};
pub use world::LANES;
