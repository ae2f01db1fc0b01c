//! Training with `neatwork-mlp`.

mod training;
mod units;
