//! The picture of a network, and the table of its links.

mod diagram;
mod graph;
mod layout;
mod matrix;
mod wires;

use graph::{Graph, Node};
pub(crate) use graph::{function_of, name_of, named};
use maud::{Markup, html};
use neatwork::{
    Error,
    figures::{count, counted, fitness},
    net::Network,
};

use crate::{Figure, figure::label};

pub(crate) const CHAMPION: &str = "The champion";
/// A table has this many of the strongest links.
const MOST_ROWS: usize = 1500;
const PICKING: &str = " Choose a node to pick out its links.";
const NAME_WIDTH: f64 = 400.0;

/// Whether nodes have a place for their values, which a replay fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    Hidden,
    Shown,
}

impl Values {
    fn position(self, node: &Node) -> Option<usize> {
        node.position.filter(|_| self == Self::Shown)
    }
}

/// Draws a network with its inputs on the left and its outputs on the right, or as a matrix of
/// weights if it has too many links for lines to be followed.
pub fn network_figure(network: &Network) -> Result<Figure, Error> {
    draw(CHAMPION, network, Values::Hidden)
}

pub(crate) fn draw(title: &str, network: &Network, values: Values) -> Result<Figure, Error> {
    let graph = Graph::of(network)?;
    let mut figure = diagram::diagram(title, &graph, values)
        .unwrap_or_else(|| matrix::matrix(title, &graph, values));
    if graph.has_delays() {
        figure.caption += " A delayed link carries the last step's value.";
    }
    if network.wiring().unit_maps().is_some() {
        figure.caption += " An output node's value is a tanh, and any link from it carries that. \
            The network's answer is (tanh + 1) / 2, which runs from 0 to 1.";
    }
    if values == Values::Shown {
        figure.caption += " Nodes show their values at the replay's step.";
    }
    Ok(Figure { is_network: true, table: table(&graph), ..figure })
}

fn table(graph: &Graph) -> Markup {
    let total = graph.links.len();
    let has_gains = graph.nodes.iter().any(|node| node.gain != 1.0);
    let name = |node: usize| label(&graph.nodes[node].name, NAME_WIDTH);
    let all = match total {
        ..=MOST_ROWS => format!("its {}", counted(total as u64, "link")),
        _ => format!(
            "the {} strongest of its {} links",
            count(MOST_ROWS as u64),
            count(total as u64)
        ),
    };
    html! {
        @if total > 0 {
            details {
                summary data-of=(all) { "The weights of " (all) }
                .scrolls { table {
                    thead { tr { th { "From" } th { "To" } th { "Weight" } @if has_gains { th { "× gain" } } } }
                    tbody { @for link in graph.links.iter().rev().take(MOST_ROWS) {
                        tr data-ends={ (link.from) " " (link.to) } {
                            td { (name(link.from)) @if link.is_delayed() { ", delayed" } }
                            td { (name(link.to)) }
                            td { (fitness(link.weight.into())) }
                            @if has_gains { td { (fitness(graph.nodes[link.to].gain.into())) } }
                        }
                    } }
                } }
            }
        }
    }
}
