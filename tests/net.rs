//! The files and lanes of `neatwork-net`.

mod file;
mod lanes;
