//! The crate's tests are one program, since each program takes long to compile and link.

mod learners;
mod terrain;
