//! Brings work in from neat-python, and ships a network anywhere.
//!
//! ```
//! use neatwork::prelude::*;
//! use neatwork_interop::{Identifier, neat_python, to_c, to_onnx};
//!
//! let converted = neat_python::settings("[NEAT]\npop_size = 50\n[DefaultGenome]\nnode_add_prob = .2")?;
//! assert_eq!(converted.settings.run.population, Some(50));
//!
//! let neat = Neat::new(2, 1).settings(converted.settings).seed(1).max_generations(5);
//! let champion = neat.run(|net| net.activate(&[1.0, 0.0])[0])?.champion;
//!
//! assert!(to_c(&champion, &Identifier::new("pilot")?).contains("void pilot_step("));
//! assert!(!to_onnx(&champion).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
pub mod neat_python;
mod onnx;
mod source;
mod state;

pub use error::Error;
pub use onnx::to_onnx;
pub use source::{Identifier, to_c, to_rust};
