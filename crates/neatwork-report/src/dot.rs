//! A network in Graphviz's language.

use neatwork::{
    Error,
    genome::{Genome, NodeId, Timing},
    net::Network,
};

use crate::plots::network::{function_of, name_of};

/// A DOT graph of a network. Negative links are orange, and delayed ones dashed.
pub fn to_dot(network: &Network) -> Result<String, Error> {
    let genome = Genome::from_network(network)?;
    let name = |id| escaped(&name_of(network, id).unwrap_or_default());
    let mut lines = vec!["digraph network {".to_string(), "  rankdir=LR;".into()];
    let has_bias = genome.links().any(|link| link.from == genome.bias());
    for id in (0..genome.bias().0 + u64::from(has_bias)).map(NodeId) {
        lines.push(format!("  {{ rank=source; n{id} [shape=box, label=\"{}\"]; }}", name(id)));
    }
    let map = if network.wiring().unit_maps().is_some() { "\\nanswers (tanh + 1) / 2" } else { "" };
    for node in genome.nodes() {
        let (id, function) = (node.id, escaped(&function_of(node, &genome)));
        let function =
            if node.gain == 1.0 { function } else { format!("{function}({} z)", node.gain) };
        lines.push(match genome.is_hidden(id) {
            true => format!("  n{id} [label=\"{function}\"];"),
            false => format!(
                "  {{ rank=sink; n{id} [peripheries=2, label=\"{}\\n{function}{map}\"]; }}",
                name(id)
            ),
        });
    }
    for link in genome.links() {
        let colour = if link.weight < 0.0 { "#d55e00" } else { "#0072b2" };
        let style =
            if link.timing == Timing::Delayed { ", style=dashed, constraint=false" } else { "" };
        lines.push(format!(
            "  n{} -> n{} [label=\"{:.3}\", color=\"{colour}\"{style}];",
            link.from, link.to, link.weight
        ));
    }
    Ok(lines.join("\n") + "\n}\n")
}

fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
