#![doc = include_str!("../README.md")]

mod error;
pub mod neat_python;
mod onnx;
mod source;
mod state;

pub use error::Error;
pub use onnx::to_onnx;
pub use source::{Identifier, to_c, to_c_header, to_formula, to_rust};
