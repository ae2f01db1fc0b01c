//! C99 source.

use neatwork::net::Network;

use super::{Dialect, Identifier, helpers, legend};
use crate::state::State;

/// A C99 file that needs no library: zero a `net_state`, and then call `net_step`.
pub fn to_c(network: &Network, Identifier(name): &Identifier) -> String {
    let (prefix, upper) = (&format!("{name}_"), name.to_uppercase());
    let list = |terms: &[String]| format!("(float[]){{{}}}, {}", terms.join(", "), terms.len());
    let dialect =
        Dialect { prefix, number_suffix: "f", memory: "state->memory", indent: "    ", list };
    let (state, wiring) = (State::of(network.wiring()), network.wiring());
    let (inputs, outputs) = (network.inputs(), network.outputs());
    // C has no empty arrays.
    let (nodes, slots) = (wiring.nodes().len().max(1), state.0.len().max(1));
    let (legend, statements) = (legend(network), dialect.statements(network, &state));
    let helpers = helpers::needed(include_str!("helpers.c.txt"), &statements, prefix);
    let body = match wiring.body() {
        [] => String::new(),
        body => format!(
            "\n// The numbers that were evolved beside it.\nconst float {name}_body[] = {{{}}};\n",
            dialect.numbers(body)
        ),
    };
    format!(
        "// A neural network, exported by neatwork as C99. It needs no library.
// Do not compile it with -ffast-math. For neatwork's very bits, use -ffp-contract=off.
{legend}
#define {upper}_INPUTS {inputs}
#define {upper}_OUTPUTS {outputs}

// Its memory. Zero it for a fresh start.
typedef struct {name}_state {{
    float memory[{slots}];
}} {name}_state;

void {name}_step({name}_state *state, const float *inputs, float *outputs);
{body}{helpers}
void {name}_step({name}_state *state, const float *inputs, float *outputs) {{
    float nodes[{nodes}];
    (void)state, (void)inputs, (void)nodes;

{statements}}}
"
    )
}
