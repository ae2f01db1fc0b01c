//! A network as one file of source, with a statement for each link.

mod c;
mod helpers;
mod rust;

pub use c::{to_c, to_c_header};
use neatwork::net::{Activation, Aggregation, Link, Network, Timing};
pub use rust::to_rust;
use serde::Serialize;

use crate::{Error, state::State};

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

/// How a language spells what differs.
struct Dialect<'a> {
    /// What the names of helper functions start with.
    prefix: &'a str,
    number_suffix: &'a str,
    memory: &'a str,
    indent: &'a str,
    /// A list of terms, as the arguments of an aggregation.
    list: fn(&[String]) -> String,
}

impl Dialect<'_> {
    fn numbers(&self, numbers: &[f32]) -> String {
        Vec::from_iter(numbers.iter().map(|number| format!("{number:?}{}", self.number_suffix)))
            .join(", ")
    }

    /// The statements that fill `nodes` and `outputs`, and then the memory.
    fn statements(&self, network: &Network, state: &State) -> String {
        let Self { prefix, memory, indent, .. } = self;
        let number = |number: f32| self.numbers(&[number]);
        let value = |position: usize| match position.checked_sub(network.inputs()) {
            Some(node) => format!("nodes[{node}]"),
            None => format!("inputs[{position}]"),
        };
        let term = |Link { source, weight }| match source.timing {
            Timing::Direct => format!("{} * {}", number(weight), value(source.from)),
            Timing::Delayed => {
                format!("{} * {memory}[{}]", number(weight), state.slot(source.from))
            }
        };
        let mut lines = Vec::new();
        for (index, (node, links)) in network.wiring().nodes().enumerate() {
            let (own, terms) = (format!("nodes[{index}]"), Vec::from_iter(links.map(term)));
            lines.push(format!("{own} = {};", number(node.bias)));
            match node.aggregation {
                Aggregation::Sum => {
                    lines.extend(terms.iter().map(|term| format!("{own} += {term};")))
                }
                other if terms.is_empty() => {
                    lines.push(format!("{own} += {};", number(other.apply(&mut []))))
                }
                other => lines.push(format!(
                    "{own} += {prefix}{}({});",
                    name_of(other),
                    (self.list)(&terms)
                )),
            }
            lines.push(match node.activation {
                Activation::Identity => format!("{own} *= {};\n", number(node.gain)),
                other => {
                    format!("{own} = {prefix}{}({} * {own});\n", name_of(other), number(node.gain))
                }
            });
        }
        // Memory is written first, in case a caller's outputs overlap its inputs.
        let remembered = state.0.iter().enumerate();
        lines.extend(
            remembered.map(|(slot, &at)| {
                format!("{memory}[{slot}] = {prefix}remembered({});", value(at))
            }),
        );
        let outputs = network.wiring().outputs().iter().enumerate();
        lines.extend(outputs.map(|(output, &at)| format!("outputs[{output}] = {};", value(at))));
        lines.iter().map(|line| format!("{indent}{line}\n")).collect()
    }
}

/// A function's name in network files, which is also its helper's.
fn name_of(function: impl Serialize) -> String {
    serde_json::json!(function).as_str().unwrap_or_default().into()
}

/// Line comments that list the names, less any character that could mean something to a compiler.
fn legend(network: &Network) -> String {
    let plain = |letter: char| {
        if letter.is_alphanumeric() || " _-+.,()".contains(letter) { letter } else { '_' }
    };
    let mut text = String::new();
    for (array, names) in [("inputs", &network.names.inputs), ("outputs", &network.names.outputs)] {
        for (index, name) in names.iter().enumerate() {
            text +=
                &format!("//   {array}[{index}]: {}\n", String::from_iter(name.chars().map(plain)));
        }
    }
    text
}
