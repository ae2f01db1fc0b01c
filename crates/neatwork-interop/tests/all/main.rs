//! The crate's tests are one program, since each program takes long to compile and link.

mod formula;
mod names;
mod neat_python;
mod reader;
mod source;
