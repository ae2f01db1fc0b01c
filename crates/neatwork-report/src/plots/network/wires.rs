//! The curves of a laid out network's links.

use std::collections::BTreeMap;

use super::layout::{LOOP_HEIGHT, Layout};
use crate::figure::px;

type Point = [f64; 2];

/// The length and half the width of an arrowhead.
const ARROW: [f64; 2] = [7.0, 4.0];
/// The most room between two links on one side of a node.
const PORT_PITCH: f64 = 9.0;
/// Half the distance between the ends of a self-loop.
const LOOP_REACH: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Left,
    Right,
}

impl Side {
    /// Which way along x leads away from a column.
    fn sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// A link's path data, and that of the arrowhead on any that does not run from left to right.
pub(super) struct Wire {
    pub curve: String,
    pub arrow: Option<String>,
}

/// A wire for each route. `heights` has the height of the node in each slot that holds one.
pub(super) fn wires(layout: &Layout, heights: &[f64]) -> Vec<Wire> {
    let ports = ports(layout, heights);
    let wire = |(route, ports): (&Vec<usize>, [f64; 2])| match route[..] {
        [from, to] if from == to => self_loop(layout, from, heights[from]),
        _ => between(layout, route, ports),
    };
    layout.routes.iter().zip(ports).map(wire).collect()
}

/// The sides by which a link leaves its source and enters its target.
fn sides(layout: &Layout, route: &[usize]) -> [Side; 2] {
    let [from, to] = [route[0], route[route.len() - 1]].map(|slot| layout.slots[slot].column);
    match from.cmp(&to) {
        std::cmp::Ordering::Less => [Side::Right, Side::Left],
        std::cmp::Ordering::Greater => [Side::Left, Side::Right],
        _ if to + 1 == layout.columns.len() => [Side::Left; 2],
        _ => [Side::Right; 2],
    }
}

/// The heights of each link's two ends. Those on one side of a node fan out, so none hides another.
fn ports(layout: &Layout, heights: &[f64]) -> Vec<[f64; 2]> {
    let mut fans: BTreeMap<(usize, Side), Vec<_>> = BTreeMap::new();
    for (link, route) in layout.routes.iter().enumerate().filter(|(_, route)| route[0] != route[1])
    {
        let last = route.len() - 1;
        for (end, (own, next)) in [(0, 1), (last, last - 1)].into_iter().enumerate() {
            let fan = fans.entry((route[own], sides(layout, route)[end])).or_default();
            fan.push((layout.slots[route[next]].y, link, end));
        }
    }
    let mut ports = vec![[0.0; 2]; layout.routes.len()];
    for ((slot, _), mut fan) in fans {
        fan.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gaps = (fan.len() - 1) as f64;
        let pitch = PORT_PITCH.min((heights[slot] - 10.0) / gaps.max(1.0));
        for (rank, (_, link, end)) in fan.into_iter().enumerate() {
            ports[link][end] = layout.slots[slot].y + pitch * (rank as f64 - gaps / 2.0);
        }
    }
    ports
}

fn between(layout: &Layout, route: &[usize], [first, last]: [f64; 2]) -> Wire {
    let [out, into] = sides(layout, route);
    let edge = |slot: usize, side: Side| layout.columns[layout.slots[slot].column][side as usize];
    let tip = [edge(route[route.len() - 1], into), last];
    let has_arrow = [out, into] != [Side::Right, Side::Left];
    let end = [tip[0] + if has_arrow { into.sign() * ARROW[0] } else { 0.0 }, last];

    let mut pen = [edge(route[0], out), first];
    let mut curve = command('M', &[pen]);
    let bend = |[x1, y1]: Point, to @ [x2, y2]: Point| {
        // Within one column it bows out into the gap, and further the longer it is.
        let bow = (20.0 + (y2 - y1).abs() / 5.0).min(0.8 * layout.gap);
        let x = if out == into { x1 + out.sign() * bow } else { x1.midpoint(x2) };
        command('C', &[[x, y1], [x, y2], to])
    };
    for &slot in &route[1..route.len() - 1] {
        let y = layout.slots[slot].y;
        curve += &bend(pen, [edge(slot, into), y]);
        pen = [edge(slot, out), y];
        curve += &command('L', &[pen]);
    }
    curve += &bend(pen, end);
    Wire { curve, arrow: has_arrow.then(|| arrow(end, tip)) }
}

/// A loop over a node, in the room that the layout left for it.
fn self_loop(layout: &Layout, slot: usize, height: f64) -> Wire {
    let ([left, right], top) =
        (layout.columns[layout.slots[slot].column], layout.slots[slot].y - height / 2.0);
    let [from, to] = [-LOOP_REACH, LOOP_REACH].map(|reach| left.midpoint(right) + reach);
    let (peak, end) = (top - LOOP_HEIGHT - 3.0, [to, top - ARROW[0]]);
    let curve =
        command('M', &[[from, top]]) + &command('C', &[[from - 8.0, peak], [to, peak], end]);
    Wire { curve, arrow: Some(arrow(end, [to, top])) }
}

fn arrow([x, y]: Point, tip: Point) -> String {
    let [dx, dy] = [y - tip[1], tip[0] - x].map(|across| across * ARROW[1] / ARROW[0]);
    command('M', &[tip, [x + dx, y + dy], [x - dx, y - dy]])
}

fn command(letter: char, points: &[Point]) -> String {
    let numbers = Vec::from_iter(points.as_flattened().iter().map(|&value| px(value).to_string()));
    format!("{letter}{}", numbers.join(" "))
}
