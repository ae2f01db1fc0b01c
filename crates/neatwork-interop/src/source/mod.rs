//! A network as one file of text: source code, or a formula.
//!
//! In Rust and C, inputs and outputs are variables in their own names, cut down to ASCII: `speed
//! (m/s)` is `in_speed_m_s`, and an output with no name is `out_0`.

mod c;
mod dialect;
mod formula;
mod helpers;
mod rust;
mod symbols;

pub use c::{to_c, to_c_header};
pub use formula::to_formula;
pub use rust::to_rust;
use serde::Serialize;

use crate::Error;

/// The name of an exported network: `net`, unless another is chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identifier(String);

impl Identifier {
    /// Up to 40 ASCII letters, digits and underscores, of which the first is a letter.
    pub fn new(name: &str) -> Result<Self, Error> {
        let identifier = Self(name.into());
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_plain
            || name.len() > 40
            || ["Self", "INPUTS", "OUTPUTS", "BODY"].contains(&&*identifier.camel_case())
        {
            let allowed = "a letter and up to 39 more letters, digits and underscores, other than self, INPUTS, OUTPUTS and BODY";
            return Err(
                neatwork::core::Error::setting("name", format_args!("{name:?}"), allowed).into()
            );
        }
        Ok(identifier)
    }

    fn camel_case(&self) -> String {
        let capitalised = |word: &str| {
            let mut letters = word.chars();
            String::from_iter(
                letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters),
            )
        };
        self.0.split('_').map(capitalised).collect()
    }
}

impl Default for Identifier {
    fn default() -> Self {
        Self("net".into())
    }
}

/// A function's name in network files, which is also its helper's.
fn name_of(function: impl Serialize) -> String {
    serde_json::json!(function).as_str().unwrap_or_default().into()
}
