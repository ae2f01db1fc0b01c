//! Whole runs, through the `neatwork` crate.

mod body;
mod common;
mod default_search;
mod diversity;
mod experiment;
mod faults;
mod files;
mod fitness;
mod hyperneat;
mod noise;
mod open;
mod pareto;
mod repeat;
mod self_play;
mod settings;
mod tickets;
