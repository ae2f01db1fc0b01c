//! C99 source.

use neatwork::net::Network;

use super::{
    Identifier,
    dialect::{Dialect, Step, legend},
};
use crate::state::State;

/// Who sees the network's function and its body.
#[derive(Clone, Copy)]
enum Linkage {
    /// The whole program.
    External,
    /// Each file that includes them has its own.
    Internal,
}

/// A C99 file that needs no library: zero a `net_state`, and then call `net_step`.
pub fn to_c(network: &Network, name: &Identifier) -> String {
    file(network, name, Linkage::External)
}

/// The same as a header, which any number of a program's files may include.
pub fn to_c_header(network: &Network, name: &Identifier) -> String {
    file(network, name, Linkage::Internal)
}

fn file(network: &Network, name: &Identifier, linkage: Linkage) -> String {
    let (legend, code) = (legend(network), code(network, name, linkage));
    // With the checksum, two networks of one name clash, where the second would silently vanish.
    let guard =
        format!("NEATWORK_{}_{:08X}", name.0.to_uppercase(), crc32fast::hash(code.as_bytes()));
    format!(
        "// A neural network, exported by neatwork as C99. It needs no library.
// Do not compile it with -ffast-math. For neatwork's very bits, use -ffp-contract=off.
{legend}
#ifndef {guard}
#define {guard}

{code}
#endif
"
    )
}

fn code(network: &Network, Identifier(name): &Identifier, linkage: Linkage) -> String {
    let (function, constant) = match linkage {
        Linkage::External => ("void", "const"),
        Linkage::Internal => ("static inline void", "static const"),
    };
    let (prefix, upper) = (&format!("{name}_"), name.to_uppercase());
    let dialect = Dialect {
        library: include_str!("helpers.c.txt"),
        prefix,
        number_suffix: "f",
        memory: "state->memory",
        indent: "    ",
        constant: |symbol| format!("const float {symbol}"),
        variable: |symbol| format!("float {symbol}"),
        list: |terms| format!("(float[]){{{}}}, {}", terms.join(", "), terms.len()),
        array: |name, rows| format!("static const float {name}[] = {{\n{rows}}};"),
        borrow: "",
    };
    let (state, wiring) = (State::of(network.wiring()), network.wiring());
    let (inputs, outputs) = (network.inputs(), network.outputs());
    let Step { statements, helpers, hidden_nodes } = dialect.step(network, &state);
    // C has no empty arrays.
    let (nodes, slots) = (hidden_nodes.max(1), state.0.len().max(1));
    let body = match wiring.body() {
        [] => String::new(),
        body => format!(
            "\n// The numbers that were evolved beside it.\n{constant} float {name}_body[] = {{{}}};\n",
            dialect.numbers(body)
        ),
    };
    format!(
        "#define {upper}_INPUTS {inputs}
#define {upper}_OUTPUTS {outputs}

// Its memory. Zero it for a fresh start.
typedef struct {name}_state {{
    float memory[{slots}];
}} {name}_state;

{function} {name}_step({name}_state *state, const float *inputs, float *outputs);
{body}{helpers}
{function} {name}_step({name}_state *state, const float *inputs, float *outputs) {{
    float nodes[{nodes}];
    (void)state, (void)inputs, (void)nodes;

{statements}}}
"
    )
}
