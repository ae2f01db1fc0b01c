//! Placing a network's nodes in columns, after Sugiyama, Tagawa and Toda (1981).
//!
//! A link gets a slot of its own in each column that it crosses. It runs level through that slot,
//! and rises or falls only in the gaps between columns, so it cannot meet a node on its way.

use super::graph::{Graph, Kind};
use crate::figure::WIDTH;

/// Unlinked inputs or outputs are left out of a column of more than this many.
const MOST_UNLINKED: usize = 24;
/// The room above and below a node and a passing link, and the further room for a self-loop.
const NODE_MARGIN: f64 = 5.0;
const LINK_MARGIN: f64 = 3.5;
pub(super) const LOOP_HEIGHT: f64 = 22.0;
const MARGIN: f64 = 4.0;
const LEAST_HEIGHT: f64 = 140.0;
/// The least gap between columns, and what each link adds to it.
const GAP: [f64; 2] = [38.0, 0.8];
const SWEEPS: usize = 12;

/// The room of a node, or of a link on its way through a column.
pub(super) struct Slot {
    pub column: usize,
    pub y: f64,
    /// How far it reaches above and below `y`.
    reach: [f64; 2],
    /// The slots before and after it on its links.
    neighbours: Vec<usize>,
}

pub(super) struct Layout {
    pub slots: Vec<Slot>,
    /// Each node's slot, if it is drawn.
    pub nodes: Vec<Option<usize>>,
    /// Each link's slots, from its source to its target.
    pub routes: Vec<Vec<usize>>,
    /// Each column's left and right edge.
    pub columns: Vec<[f64; 2]>,
    pub gap: f64,
    pub size: [f64; 2],
}

impl Layout {
    /// Lays out a graph whose nodes have these widths and heights.
    pub fn new(graph: &Graph, sizes: &[[f64; 2]]) -> Self {
        let depths = depths(graph);
        let mut widths = vec![0.0; depths.iter().flatten().max().map_or(2, |last| 2.max(last + 1))];
        let (mut slots, mut nodes) = (Vec::new(), vec![None; sizes.len()]);
        for (node, column) in
            depths.iter().enumerate().filter_map(|(n, depth)| Some((n, (*depth)?)))
        {
            let has_loop = graph.links.iter().any(|link| (link.from, link.to) == (node, node));
            let half = sizes[node][1] / 2.0 + NODE_MARGIN;
            let reach = [if has_loop { half + LOOP_HEIGHT } else { half }, half];
            widths[column] = sizes[node][0].max(widths[column]);
            nodes[node] = Some(slots.len());
            slots.push(Slot { column, y: 0.0, reach, neighbours: Vec::new() });
        }
        let ends = graph.links.iter().filter_map(|link| nodes[link.from].zip(nodes[link.to]));
        let routes = ends.map(|(from, to)| route(&mut slots, from, to)).collect();
        let height = arrange(&mut slots, widths.len());

        let (filled, gaps) = (widths.iter().sum::<f64>() + 2.0 * MARGIN, (widths.len() - 1) as f64);
        let gap = (GAP[0] + GAP[1] * graph.links.len() as f64).max((WIDTH - filled) / gaps);
        let mut left = MARGIN;
        let edges = |width: &f64| {
            let edges = [left, left + width];
            left += width + gap;
            edges
        };
        let columns = widths.iter().map(edges).collect();
        Self { slots, nodes, routes, columns, gap, size: [filled + gap * gaps, height] }
    }
}

/// The column of each node that is drawn: a hidden node stands just past those that feed it directly.
fn depths(graph: &Graph) -> Vec<Option<usize>> {
    let hidden_layer =
        |node: &super::graph::Node| if node.kind == Kind::Hidden { node.layer } else { 0 };
    let depths = Vec::from_iter(graph.nodes.iter().map(hidden_layer));
    let last = 1 + depths.iter().max().unwrap_or(&0);
    let is_few =
        |kind| graph.nodes.iter().filter(|node| node.kind == kind).count() <= MOST_UNLINKED;
    let (few_inputs, few_outputs) = (is_few(Kind::Source), is_few(Kind::Output));
    let column = |(index, node): (usize, &super::graph::Node)| {
        let is_linked = graph.links.iter().any(|link| link.from == index || link.to == index);
        match node.kind {
            Kind::Source => (is_linked || few_inputs && node.position.is_some()).then_some(0),
            Kind::Hidden => Some(depths[index]),
            Kind::Output => (is_linked || few_outputs).then_some(last),
        }
    };
    graph.nodes.iter().enumerate().map(column).collect()
}

/// Adds a slot in each column between two others, and returns them all in order.
fn route(slots: &mut Vec<Slot>, from: usize, to: usize) -> Vec<usize> {
    let (first, last) = (slots[from].column, slots[to].column);
    let mut route = vec![from];
    for step in 1..first.abs_diff(last) {
        let column = if first < last { first + step } else { first - step };
        route.push(slots.len());
        slots.push(Slot { column, y: 0.0, reach: [LINK_MARGIN; 2], neighbours: Vec::new() });
    }
    route.push(to);
    for pair in route.windows(2).filter(|_| first != last) {
        slots[pair[0]].neighbours.push(pair[1]);
        slots[pair[1]].neighbours.push(pair[0]);
    }
    route
}

/// Gives every slot its height, and returns that of the whole. Inputs and outputs keep their order.
/// The other slots move level with their neighbours again and again, which untangles most links.
fn arrange(slots: &mut [Slot], count: usize) -> f64 {
    let mut columns = vec![Vec::new(); count];
    slots.iter().enumerate().for_each(|(index, slot)| columns[slot.column].push(index));
    let needs =
        |column: &Vec<usize>| column.iter().flat_map(|&slot| slots[slot].reach).sum::<f64>();
    let needs = Vec::from_iter(columns.iter().map(needs));
    let height = needs.iter().copied().fold(LEAST_HEIGHT, f64::max);
    for (column, need) in columns.iter().zip(needs) {
        let (spare, mut top) = ((height - need) / column.len() as f64, 0.0);
        for &slot in column {
            let Slot { y, reach: [above, below], .. } = &mut slots[slot];
            *y = top + spare / 2.0 + *above;
            top += spare + *above + *below;
        }
    }
    let there_and_back = (1..count - 1).chain((1..count - 1).rev());
    for column in std::iter::repeat_n(there_and_back, SWEEPS).flatten() {
        let column = &mut columns[column];
        for &slot in column.iter() {
            let neighbours = &slots[slot].neighbours;
            if !neighbours.is_empty() {
                let total: f64 = neighbours.iter().map(|&other| slots[other].y).sum();
                slots[slot].y = total / neighbours.len() as f64;
            }
        }
        column.sort_by(|&a, &b| slots[a].y.total_cmp(&slots[b].y));
        separate(slots, column, height);
    }
    height
}

/// Moves a column's slots apart until none overlap: to midway between where pushing them down and
/// pushing them up would leave them.
fn separate(slots: &mut [Slot], column: &[usize], height: f64) {
    let push_down = |mut ys: Vec<f64>| {
        let mut edge = 0.0;
        for (y, &slot) in ys.iter_mut().zip(column) {
            *y = y.max(edge + slots[slot].reach[0]);
            edge = *y + slots[slot].reach[1];
        }
        ys
    };
    let push_up = |mut ys: Vec<f64>| {
        let mut edge = height;
        for (y, &slot) in ys.iter_mut().zip(column).rev() {
            *y = y.min(edge - slots[slot].reach[1]);
            edge = *y - slots[slot].reach[0];
        }
        ys
    };
    let wanted = Vec::from_iter(column.iter().map(|&slot| slots[slot].y));
    // The second push brings back what the first moved off the figure.
    let (low, high) = (push_up(push_down(wanted.clone())), push_down(push_up(wanted)));
    for (index, &slot) in column.iter().enumerate() {
        slots[slot].y = low[index].midpoint(high[index]);
    }
}
