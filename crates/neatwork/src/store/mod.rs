//! What a run keeps: checkpoints, genome files and the run folder.

mod checkpoint;
#[cfg(feature = "files")]
mod folder;
#[cfg(feature = "files")]
mod genomes;
#[cfg(feature = "files")]
mod history;
#[cfg(feature = "files")]
mod keeper;

pub use checkpoint::Checkpoint;
#[cfg(feature = "files")]
pub(crate) use keeper::Keeper;
#[cfg(feature = "files")]
pub use {
    folder::RunFolder,
    genomes::{load_genomes, save_genomes},
};
