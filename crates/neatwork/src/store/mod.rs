//! What a run keeps: checkpoints, genome files and the run folder.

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
pub(crate) use checkpoint::decode;
pub(crate) use keeper::Keeper;
#[cfg(feature = "files")]
pub use {
    folder::RunFolder,
    genomes::{load_genomes, save_genomes},
};
