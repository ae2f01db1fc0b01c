//! What a formula calls each function, and how it defines those that are not obvious.

use neatwork::net::{Activation, Aggregation};

use crate::source::name_of;

pub const PREVIOUS: &str = "previous";
/// Words of the definitions and of numbers, and Python's keywords, since people paste formulas there.
const WORDS: &str = "exp ln inf NaN False None True and as assert async await break class continue \
    def del elif else except finally for from global if import in is lambda nonlocal not or pass \
    raise return try while with yield";

/// Every word that means something in a formula.
pub fn reserved() -> impl Iterator<Item = String> {
    let activations = Activation::ALL.iter().map(|&activation| activation_name(activation));
    let aggregations = Aggregation::ALL.iter().map(name_of);
    activations.chain(aggregations).chain(WORDS.split(' ').chain([PREVIOUS]).map(String::from))
}

pub fn activation_name(activation: Activation) -> String {
    match activation {
        // These are not quite the functions that their usual names promise.
        Activation::Exp | Activation::Log => format!("held_{}", name_of(activation)),
        _ => name_of(activation),
    }
}

pub fn define_activation(activation: Activation) -> Option<String> {
    let value = match activation {
        Activation::Identity
        | Activation::Tanh
        | Activation::Sin
        | Activation::Abs
        | Activation::Table(_) => return None,
        Activation::Sigmoid => "1 / (1 + exp(-z))",
        Activation::Relu => "max(z, 0)",
        Activation::Gauss => "exp(-z * z)",
        Activation::Exp => "exp(min(max(z, -60), 60))",
        Activation::Inv => "1 / z if z != 0 else 0",
        Activation::Log => "ln(max(z, 1e-7))",
        Activation::Square => "z * z",
        Activation::Cube => "z * z * z",
        Activation::Clamped => "min(max(z, -1), 1)",
        Activation::Hat => "max(1 - abs(z), 0)",
        Activation::HeldSin => "sin(min(max(z, -60), 60))",
        Activation::Softplus => "ln(1 + exp(min(max(z, -60), 60))) / 5",
        Activation::Elu => "z if z > 0 else exp(z) - 1",
        Activation::Lelu => "z if z > 0 else 0.005 * z",
        Activation::Selu => "1.050701 * (z if z > 0 else 1.6732632 * (exp(z) - 1))",
    };
    Some(format!("{}(z) = {value}", activation_name(activation)))
}

pub fn define_aggregation(aggregation: Aggregation) -> Option<String> {
    let meaning = match aggregation {
        Aggregation::Sum | Aggregation::Max | Aggregation::Min | Aggregation::Mean => return None,
        Aggregation::Product => "its terms multiplied together",
        Aggregation::MaxAbs => "the first of its terms of greatest size, with its sign",
        Aggregation::Median => "its middle term, or the mean of the middle two",
    };
    Some(format!("{}(...) is {meaning}", name_of(aggregation)))
}
