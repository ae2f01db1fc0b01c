#![doc = include_str!("../README.md")]
//!
//! - [`History`] is the observer. It keeps a bounded, evenly spaced sample of a run's records.
//! - [`Report`] is the page, built from whatever parts you have. Each [`Figure`] is also an SVG.
//! - [`Report::of_folder`] makes the page of a saved run or experiment.
//! - [`network_figure`] and [`to_dot`] draw a network alone.
//! - [`replay_animation`] draws an episode as an SVG that plays by itself.
//!
//! The page opens offline, follows the system's light or dark mode, and fits a phone. A task of
//! your own gets a replay from [`Task::stage`](neatwork::core::Task::stage) and
//! [`Task::draw`](neatwork::core::Task::draw). [`Stage::explained`](neatwork::core::Stage::explained)
//! says what it is and who is who.

mod chart;
mod dot;
mod elites;
mod figure;
mod findings;
mod history;
mod key;
mod meaning;
mod page;
mod plots;
mod replay;
mod report;
mod scale;
mod verdict;

pub use dot::to_dot;
pub use figure::Figure;
pub use history::History;
pub use plots::network::network_figure;
pub use replay::replay_animation;
pub use report::Report;
