//! The searches of `neatwork-evolve`, on vectors.

mod pareto;
mod strategies;
