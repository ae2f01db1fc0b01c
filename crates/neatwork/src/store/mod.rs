//! What a run keeps: checkpoints, genome files and the run folder.
//!
//! A whole file is replaced by one rename, and synced. Windows cannot sync a folder, and macOS uses
//! `F_FULLFSYNC` except on a share that refuses it. On Unix a run's folder is locked with `flock`,
//! and not at all on a file system that has none.

mod checkpoint;
#[cfg(feature = "files")]
mod folder;
#[cfg(feature = "files")]
mod genomes;
#[cfg(feature = "files")]
mod history;
#[cfg_attr(not(feature = "files"), path = "no_keeper.rs")]
mod keeper;
#[cfg(feature = "files")]
mod resume;
mod saved_run;
mod v1;

pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::{decode, encode};
pub(crate) use keeper::Keeper;
#[cfg(feature = "files")]
pub use {
    folder::RunFolder,
    genomes::{load_genomes, save_genomes},
};
