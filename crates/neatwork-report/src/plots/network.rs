//! A network in layers.

use std::collections::BTreeMap;

use maud::{Markup, html};
use neatwork::{
    Error,
    figures::{count, fitness},
    genome::{Genome, LinkGene, NodeId, Timing},
    net::Network,
};

use super::layout::layers;
use crate::{
    Figure,
    chart::WIDTH,
    figure::{label, px, width_of},
};

pub(crate) const MOST_LINKS: usize = 1500;
const ROW: f64 = 44.0;
const MOST_HEIGHT: f64 = 640.0;

/// The name of an input, the bias or an output.
pub(crate) fn name_of(network: &Network, id: NodeId) -> Option<String> {
    let index = id.0 as usize;
    let named = |names: &[String], index: usize, kind| {
        names.get(index).cloned().unwrap_or_else(|| format!("{kind} {index}"))
    };
    match index.checked_sub(network.inputs()) {
        None => Some(named(&network.names.inputs, index, "input")),
        Some(0) => Some("bias".into()),
        Some(after) => {
            (after <= network.outputs()).then(|| named(&network.names.outputs, after - 1, "output"))
        }
    }
}

/// Draws a network with its inputs on the left and its outputs on the right.
pub fn network_figure(network: &Network) -> Result<Figure, Error> {
    let genome = Genome::from_network(network)?;
    let mut links: Vec<LinkGene> = genome.links().collect();
    links.sort_by(|a, b| a.weight.abs().total_cmp(&b.weight.abs()));
    let total = links.len();
    let links = &links[total.saturating_sub(MOST_LINKS)..];
    let layers = layers(&genome, links);

    let text = |id| name_of(network, id).map(|name| label(&name, 18));
    let margin = |layer: Option<&Vec<NodeId>>| {
        layer
            .into_iter()
            .flatten()
            .filter_map(|&id| text(id))
            .map(|name| width_of(&name))
            .fold(0.0, f64::max)
            + 26.0
    };
    let (left, right) = (margin(layers.first()), margin(layers.last()));
    let gaps = (layers.len() - 1) as f64;
    let width = (left + right + 56.0 * gaps).clamp(WIDTH, 2.0 * WIDTH).round();
    let tallest = layers.iter().map(Vec::len).max().unwrap_or(0) as f64;
    let height = (tallest * ROW).clamp(220.0, MOST_HEIGHT);
    let pitch = (width - left - right) / gaps;

    let mut places = BTreeMap::new();
    for (column, layer) in layers.iter().enumerate() {
        let row_height = height / layer.len() as f64;
        let radius = px((row_height * 0.36)
            .min(pitch * 0.3)
            .clamp(1.0, if column == 0 { 6.0 } else { 15.0 }));
        // Hidden layers are staggered, so that links which skip one do not run through its nodes.
        let stagger =
            if column == 0 || column == layers.len() - 1 { 0.0 } else { [0.22, -0.22][column % 2] };
        for (row, &id) in layer.iter().enumerate() {
            let y = 18.0 + (row as f64 + 0.5 + stagger) * row_height;
            places.insert(
                id,
                Place {
                    x: px(left + column as f64 * pitch),
                    y: px(y),
                    radius,
                    has_room: row_height >= 11.0,
                },
            );
        }
    }

    let strongest = links.last().map_or(0.0, |link| link.weight.abs());
    let body = html! {
        g.crowded[links.len() > 80] {
            @for link in links { (draw_link(link, strongest, links.len(), places[&link.from], places[&link.to])) }
        }
        @for (&id, place) in &places {
            circle.node.source[id <= genome.bias()] cx=(place.x) cy=(place.y) r=(place.radius) {}
            @if let Some(name) = text(id).filter(|_| place.has_room) {
                @let side = if id <= genome.bias() { -1.0 } else { 1.0 };
                text.end[side < 0.0] x=(px(place.x + side * (place.radius + 6.0))) y=(px(place.y + 4.0)) { (name) }
            }
        }
        @for node in genome.nodes() {
            @if let Some(place) = places.get(&node.id).filter(|place| place.radius >= 12.0) {
                text.middle.tiny x=(place.x) y=(px(place.y + 3.0)) { (short_name(node.activation)) }
            }
        }
        @for (x, class, name) in [(60.0, "c0", "positive"), (170.0, "c1", "negative"), (280.0, "neutral dashed", "delayed")] {
            path class={ "stroke key " (class) } d={ "M" (x) " " (height + 44.0) "h22" } {}
            text x=(x + 28.0) y=(height + 48.0) { (name) }
        }
    };
    let caption = match total {
        0 => "It has no links.".into(),
        1..=MOST_LINKS => format!(
            "Width shows a link's strength, up to {}. Delayed links carry the last step's value.",
            fitness(strongest.into())
        ),
        _ => format!(
            "The {} strongest of its {} links.",
            count(MOST_LINKS as u64),
            count(total as u64)
        ),
    };
    Ok(Figure::new("The champion", [width, height + 58.0], body).captioned(caption))
}

#[derive(Clone, Copy)]
struct Place {
    x: f64,
    y: f64,
    radius: f64,
    /// Whether its name fits beside it.
    has_room: bool,
}

fn short_name(activation: neatwork::net::Activation) -> String {
    match activation {
        neatwork::net::Activation::Identity => "sum".into(),
        neatwork::net::Activation::Sigmoid => "sigm".into(),
        other => label(&format!("{other:?}").to_lowercase(), 5),
    }
}

fn draw_link(link: &LinkGene, strongest: f32, among: usize, from: Place, to: Place) -> Markup {
    let widest = if among > 80 { 1.6 } else { 4.5 };
    let width = px(0.5 + widest * f64::from(link.weight.abs() / strongest.max(f32::MIN_POSITIVE)));
    let (x1, y1, x2, y2) = (from.x, from.y, to.x, to.y);
    let is_backward = x2 <= x1;
    // A link that does not run left to right bows aside, and a dot marks the end that it feeds.
    let bend =
        [x1.midpoint(x2) + (y2 - y1) * 0.3, y1.midpoint(y2) - (x1 - x2).min(120.0) * 0.4].map(px);
    let data = match link.timing {
        _ if link.from == link.to => {
            format!("M{} {}a11 13 0 1 1 14 0", px(x1 - 7.0), px(y1 - from.radius + 3.0))
        }
        _ if is_backward => format!("M{x1} {y1}Q{} {} {x2} {y2}", bend[0], bend[1]),
        Timing::Delayed => {
            format!("M{x1} {y1}Q{} {} {x2} {y2}", px(x1.midpoint(x2)), px(y1.midpoint(y2) - 22.0))
        }
        Timing::Direct => format!("M{x1} {y1} {x2} {y2}"),
    };
    let colour = if link.weight < 0.0 { "c1" } else { "c0" };
    html! {
        path class={ "link " (colour) @if link.timing == Timing::Delayed { " dashed" } } stroke-width=(width) d=(data) {
            title { (fitness(link.weight.into())) }
        }
        @if is_backward && link.from != link.to {
            @let (dx, dy) = (bend[0] - x2, bend[1] - y2);
            @let reach = (to.radius + 3.0) / (dx * dx + dy * dy).sqrt().max(1.0);
            circle class={ "fill " (colour) } cx=(px(x2 + dx * reach)) cy=(px(y2 + dy * reach)) r=(px(1.5 + width / 2.0)) {}
        }
    }
}
