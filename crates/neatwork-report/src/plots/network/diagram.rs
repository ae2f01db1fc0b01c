//! A network as boxes in columns, joined by lines.

use maud::{Markup, html};
use neatwork::figures::{counted, fitness};

use super::{
    PICKING, Values,
    graph::{Graph, Kind, Link, Node},
    layout::Layout,
    wires::{Wire, wires},
};
use crate::{
    Figure,
    figure::{BRIEF_WIDTH, label, px, widest, width_of},
    key::{Entry, key},
};

/// Beyond these limits, lines cannot be followed.
const MOST_LINKS: usize = 100;
const MOST_NODES: usize = 5000;
const MOST_WIDTH: f64 = 1360.0;
const MOST_AREA: f64 = 480_000.0;
/// What stands between an output's tanh and the value that the task is given.
const MAPS_TO: &str = "→ ";
const NAME_WIDTH: f64 = 170.0;
const LINE_HEIGHT: f64 = 16.0;
const PADDING: f64 = 5.0;
/// The widths of the weakest and the strongest link.
const STROKES: [f64; 2] = [1.2, 4.5];

/// The diagram, unless the network is too large for one.
pub(super) fn diagram(title: &str, graph: &Graph, values: Values) -> Option<Figure> {
    if graph.links.len() > MOST_LINKS || graph.nodes.len() > MOST_NODES {
        return None;
    }
    let sizes = Vec::from_iter(graph.nodes.iter().map(|node| size(node, values)));
    let layout = Layout::new(graph, &sizes);
    let [width, height] = layout.size;
    if width > MOST_WIDTH || width * height > MOST_AREA {
        return None;
    }
    let drawn =
        Vec::from_iter(layout.nodes.iter().enumerate().filter_map(|(n, slot)| Some((n, (*slot)?))));
    let heights = Vec::from_iter(drawn.iter().map(|&(node, _)| sizes[node][1]));
    let (key, bottom) = key(&entries(graph), height + 4.0, width);
    let wires = wires(&layout, &heights);
    let has_arrows = wires.iter().any(|wire| wire.arrow.is_some());
    let body = html! {
        @for (link, wire) in graph.links.iter().zip(wires) { (draw_link(graph, link, wire)) }
        @for &(node, slot) in &drawn {
            @let (slot, half) = (&layout.slots[slot], sizes[node][1] / 2.0);
            (draw_node(node, &graph.nodes[node], layout.columns[slot.column], [slot.y - half, slot.y + half], values))
        }
        (key)
    };

    let mut caption = match graph.links.len() {
        0 => "It has no links.".into(),
        _ => format!(
            "Signals flow from left to right{}. Width shows a link's strength, up to {}.{PICKING}",
            if has_arrows { ", or as an arrow shows" } else { "" },
            fitness(graph.strongest().into())
        ),
    };
    let is_left_out =
        |(node, slot): &(&Node, &Option<usize>)| slot.is_none() && node.position.is_some();
    let left_out = graph.nodes.iter().zip(&layout.nodes).filter(is_left_out).count();
    if left_out > 0 {
        caption += &format!(" It leaves out {}.", counted(left_out as u64, "unlinked node"));
    }
    Some(Figure::new(title, [width, bottom + 4.0], body).captioned(caption))
}

/// The key names only the kinds of link that there are, each in its own colour.
fn entries(graph: &Graph) -> Vec<Entry> {
    let kinds = [
        ("c0", "positive"),
        ("c1", "negative"),
        ("c0 dashed", "positive, delayed"),
        ("c1 dashed", "negative, delayed"),
    ];
    let is_used = |(kind, _): &(&str, &str)| graph.links.iter().any(|link| class(link) == *kind);
    kinds.into_iter().filter(is_used).map(|(class, name)| Entry::line(class, name)).collect()
}

fn class(link: &Link) -> String {
    let colour = if link.weight < 0.0 { "c1" } else { "c0" };
    if link.is_delayed() { format!("{colour} dashed") } else { colour.into() }
}

fn lines(node: &Node) -> Vec<String> {
    let function = (node.kind != Kind::Source).then_some(&node.function);
    [&node.name].into_iter().chain(function).map(|text| label(text, NAME_WIDTH)).collect()
}

fn size(node: &Node, values: Values) -> [f64; 2] {
    let (lines, has_value) = (lines(node), values.position(node).is_some());
    let is_mapped = has_value && node.mapped.is_some();
    let arrow = if is_mapped { width_of(MAPS_TO) } else { 0.0 };
    let width = widest(&lines).max(if has_value { arrow + BRIEF_WIDTH } else { 30.0 });
    let height =
        LINE_HEIGHT * (lines.len() + usize::from(has_value) + usize::from(is_mapped)) as f64;
    [width.ceil() + 2.0 * PADDING, height + 2.0 * PADDING]
}

fn draw_node(
    index: usize,
    node: &Node,
    [left, right]: [f64; 2],
    [top, bottom]: [f64; 2],
    values: Values,
) -> Markup {
    let (lines, position, x) = (lines(node), values.position(node), px(left.midpoint(right)));
    let y = |line: usize| px(top + PADDING + LINE_HEIGHT * (line as f64 + 0.8));
    html! {
        g.node data-node=(index) tabindex="0" {
            title { (label(&node.name, f64::INFINITY)) }
            rect.output[node.kind == Kind::Output] data-level=[position] x=(px(left)) y=(px(top))
                width=(px(right - left)) height=(px(bottom - top)) rx="6" {}
            @for (line, text) in lines.iter().enumerate() {
                text.middle.italic[line > 0] x=(x) y=(y(line)) { (text) }
            }
            @if let Some(position) = position {
                text.middle.unmapped[node.mapped.is_some()] data-value=(position) x=(x) y=(y(lines.len())) {}
                @if let Some(mapped) = node.mapped {
                    text.middle x=(x) y=(y(lines.len() + 1)) { (MAPS_TO) tspan data-value=(mapped) {} }
                }
            }
        }
    }
}

fn draw_link(graph: &Graph, link: &Link, Wire { curve, arrow }: Wire) -> Markup {
    let strength = f64::from(link.weight.abs() / graph.strongest().max(f32::MIN_POSITIVE));
    let width = px(STROKES[0] + (STROKES[1] - STROKES[0]) * strength);
    let [from, to] = [link.from, link.to].map(|node| label(&graph.nodes[node].name, NAME_WIDTH));
    html! {
        g class={ "link " (class(link)) } data-ends={ (link.from) " " (link.to) } {
            title { (from) " → " (to) ": " (fitness(link.weight.into())) }
            path.wire stroke-width=(width) d=(curve) {}
            @if let Some(arrow) = arrow { path.fill d=(arrow) {} }
        }
    }
}
