//! One node's value, as a person would write it.

use neatwork::net::{Activation, Aggregation, Node, TableId};

use super::functions::activation_name;
use crate::source::name_of;

/// A weight, and the symbol or call that it multiplies.
pub type Term = (f32, String);

/// `tables` has the symbol of each table.
pub fn expression(node: Node, terms: Vec<Term>, tables: &[String]) -> String {
    let terms = match node.aggregation {
        Aggregation::Product if terms.is_empty() => vec![(1.0, "1".into())],
        aggregation if aggregates(aggregation, terms.len()) => {
            let terms = Vec::from_iter(terms.iter().map(|(weight, value)| scaled(*weight, value)));
            vec![(1.0, format!("{}({})", name_of(aggregation), terms.join(", ")))]
        }
        _ => terms,
    };
    let sum = sum(node.bias, &terms);
    let is_one_piece = match terms[..] {
        [] => node.bias >= 0.0,
        [(1.0, _)] => node.bias == 0.0,
        _ => false,
    };
    let needs_brackets = node.gain != 1.0 && !is_one_piece;
    let z = scaled(node.gain, &if needs_brackets { format!("({sum})") } else { sum });
    match node.activation {
        Activation::Identity => z,
        Activation::Table(TableId(index)) => format!("{}({z})", tables[usize::from(index)]),
        activation => format!("{}({z})", activation_name(activation)),
    }
}

/// Whether an aggregation of so many terms needs a call. Any of them leaves a lone term as it is.
pub fn aggregates(aggregation: Aggregation, terms: usize) -> bool {
    aggregation != Aggregation::Sum && terms > 1
}

/// The bias comes first, as it does when the network adds them up.
fn sum(bias: f32, terms: &[Term]) -> String {
    let mut text = if bias == 0.0 { String::new() } else { number(bias) };
    for (weight, value) in terms.iter().filter(|(weight, _)| *weight != 0.0) {
        let (sign, weight) = match *weight {
            weight if text.is_empty() => ("", weight),
            weight if weight < 0.0 => (" - ", -weight),
            weight => (" + ", weight),
        };
        text.extend([sign, &scaled(weight, value)]);
    }
    if text.is_empty() { "0".into() } else { text }
}

fn scaled(weight: f32, value: &str) -> String {
    match weight {
        0.0 => "0".into(),
        1.0 => value.into(),
        -1.0 => format!("-{value}"),
        _ => format!("{} * {value}", number(weight)),
    }
}

/// The fewest digits that read back as the same `f32`.
pub fn number(number: f32) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}
