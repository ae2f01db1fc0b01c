//! The archives and maps of `neatwork-novelty`.

mod archives;
mod bounds;
mod maps;
