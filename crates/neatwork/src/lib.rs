#![doc = include_str!("../README.md")]
//!
//! - [`Neat`] sets up a run and runs it, on a closure or on an [`Arena`](arena::Arena).
//! - [`Evolution`] is the same search as ask and tell, for programs that own their loop.
//!   [`RealTime`] keeps a living population over it.
//! - [`Neat::self_play`] has networks learn a game from each other.
//! - An evolution is a [`Run`], which gives the same to a genome, a strategy or an evaluator of your own.
//! - [`Settings`] holds everything that decides a run's result, and reads and writes TOML.
//! - The [`Outcome`] has the champion, a [`Network`](net::Network) that can be saved and shipped.
//!
//! One seed gives the same bits on any number of threads, at any vector width, and across any
//! checkpoints. A first generation may hold up to [`MAX_GENES`] link genes in all.
//!
//! The default features are `threads`, `clock`, `entropy`, `files` and `experiments`.
//! Without them the crate asks nothing of the operating system. With or without them, it runs in a
//! browser. The built-in [`tasks`] are compiled only on request: `all-tasks`, or the feature of one.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod engine;
mod error;
mod evaluators;
mod evolution;
#[cfg(feature = "experiments")]
pub mod experiment;
pub mod figures;
mod findings;
mod hyperneat;
mod member_id;
mod neat;
mod outcome;
mod phenotype;
mod real_time;
mod run;
pub mod self_play;
mod settings;
mod store;

pub use engine::Engine;
pub use error::Error;
pub use evaluators::{Closure, InArena, LocalClosure};
pub use evolution::Evolution;
pub use findings::{EliteMap, Findings, Found};
pub use hyperneat::{OnSubstrate, Patterned};
pub use member_id::MemberId;
pub use neat::Neat;
pub use neatwork_arena as arena;
pub use neatwork_core as core;
pub use neatwork_evolve::{Purpose, Ticket, Trial};
pub use neatwork_genome as genome;
pub use neatwork_math as math;
pub use neatwork_net as net;
pub use neatwork_novelty as novelty;
pub use neatwork_substrate as substrate;
pub use neatwork_substrate::{Layer, Pattern};
pub use neatwork_tasks as tasks;
pub use outcome::{FrontMember, Outcome};
pub use phenotype::Phenotype;
pub use real_time::{Member, RealTime};
pub use run::{Candidate, Generation, Run, SerdeStrategy};
pub use settings::{
    Ablation, Baseline, Breeder, Contestant, DiversitySettings, Preset, Reward, RunSettings,
    Settings, SettingsFile, TaskName, TaskSettings,
};
pub use store::Checkpoint;
#[cfg(feature = "files")]
pub use store::{RunFolder, load_genomes, save_genomes};

/// The most link genes in a first generation, over all its members.
pub const MAX_GENES: usize = 200_000_000;

/// The search over any genome, from `neatwork-evolve`, and real time.
pub mod evolve {
    pub use neatwork_evolve::*;

    pub use crate::{Member, MemberId, RealTime};
}

/// What most programs need.
pub mod prelude {
    pub use neatwork_arena::{Arena, Episodes};
    pub use neatwork_core::{Controller, Evaluation, Seed, Spec, Step, Task};
    pub use neatwork_evolve::{Flow, Record, StopReason};
    pub use neatwork_net::Network;

    pub use crate::{
        Candidate, Checkpoint, Evolution, Generation, Layer, Neat, Outcome, Preset, Purpose,
        Reward, Run, Settings, Ticket, Trial,
    };
}
