//! The crate's tests are one program, since each program takes long to compile and link.

mod boxes;
mod lanes;
mod pole;
mod race;
mod racing_line;
mod replays;
mod robots;
mod teams;
