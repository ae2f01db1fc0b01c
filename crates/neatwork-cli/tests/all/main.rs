//! The crate's tests are one program, since each program takes long to compile and link.

#[cfg(feature = "mpi")]
mod cluster;
mod commands;
mod common;
#[cfg(unix)]
mod crashes;
