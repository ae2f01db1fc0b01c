//! Rust source.

use neatwork::net::Network;

use super::{
    Identifier,
    dialect::{Dialect, Step, legend},
};
use crate::state::State;

const RUST: Dialect = Dialect {
    library: include_str!("helpers.rs.txt"),
    prefix: "",
    number_suffix: "",
    memory: "self.memory",
    indent: "        ",
    constant: |symbol| format!("let {symbol}"),
    variable: |symbol| format!("let mut {symbol}: f32"),
    list: |terms| format!("&mut [{}]", terms.join(", ")),
    array: |name, rows| {
        format!("#[allow(clippy::approx_constant)]\nstatic {name}: [f32; 2051] = [\n{rows}];")
    },
    borrow: "&",
};

/// A Rust module that needs only `core`: `Net::default()`, and then `step(&inputs)`.
pub fn to_rust(network: &Network, name: &Identifier) -> String {
    let (name, state, wiring) = (name.camel_case(), State::of(network.wiring()), network.wiring());
    let (inputs, outputs, slots) = (network.inputs(), network.outputs(), state.0.len());
    let Step { statements, helpers, hidden_nodes } = RUST.step(network, &state);
    let legend = legend(network);
    let body = match wiring.body() {
        [] => String::new(),
        body => format!(
            "/// The numbers that were evolved beside it.\npub const BODY: [f32; {}] = [{}];\n",
            body.len(),
            RUST.numbers(body)
        ),
    };
    format!(
        "// A neural network, exported by neatwork. It needs no std, no allocator and no dependency.
{legend}
/// The number of inputs.
pub const INPUTS: usize = {inputs};
/// The number of outputs.
pub const OUTPUTS: usize = {outputs};
{body}
/// The network and its memory. The default is a fresh start.
#[derive(Clone, Debug)]
pub struct {name} {{
    #[allow(dead_code)]
    memory: [f32; {slots}],
}}

impl core::default::Default for {name} {{
    fn default() -> Self {{
        Self {{ memory: [0.0; {slots}] }}
    }}
}}

impl {name} {{
    /// The outputs for one row of inputs.
    #[allow(unused, non_snake_case, clippy::approx_constant)]
    pub fn step(&mut self, inputs: &[f32; INPUTS]) -> [f32; OUTPUTS] {{
        let (mut nodes, mut outputs) = ([0.0f32; {hidden_nodes}], [0.0; OUTPUTS]);

{statements}        outputs
    }}
}}
{helpers}"
    )
}
