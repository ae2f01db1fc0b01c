//! Compiles and runs the samples in the README and the docs.
#![cfg_attr(doctest, doc = include_str!("../../README.md"))]
#![cfg_attr(doctest, doc = include_str!("../../docs/your-own-task.md"))]
#![cfg_attr(doctest, doc = include_str!("../../docs/searches.md"))]
#![cfg_attr(doctest, doc = include_str!("../../docs/interop.md"))]
