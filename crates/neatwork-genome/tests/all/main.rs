//! The crate's tests are one program, since each program takes long to compile and link.

mod common;
mod crossover;
mod distance;
mod mutation;
mod network;
mod pruning;
