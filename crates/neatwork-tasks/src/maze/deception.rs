//! Where a maze deceives: the true way to its goal against the straight line that fitness measures.

use neatwork_core::{Axis, Curves, Exhibit, HeatMap, Picture, Point};
use petgraph::{algo, graphmap::UnGraphMap};

use super::task::Maze;

/// A column and a row of the grid that is laid over the maze.
type Cell = (i32, i32);

/// The cells along the maze's longer side.
const CELLS: f32 = 100.0;

/// A map of the detour from each place, and the two distances along the shortest route. There are
/// none if no route is found.
pub(super) fn exhibits(maze: &Maze) -> Vec<Exhibit> {
    let ([low, high], [start, goal]) = (maze.bounds(), maze.ends());
    let size = (high[0] - low[0]).max(high[1] - low[1]) / CELLS;
    let cell_of = |[x, y]: Point| (((x - low[0]) / size) as i32, ((y - low[1]) / size) as i32);
    let middle =
        |(x, y): Cell| [low[0] + size * (x as f32 + 0.5), low[1] + size * (y as f32 + 0.5)];
    let straight = |cell| {
        (0..2)
            .map(|axis| f64::from(middle(cell)[axis] - goal[axis]))
            .map(|gap| gap * gap)
            .sum::<f64>()
            .sqrt()
    };

    let (columns, rows) = cell_of(high);
    let cells = (0..=columns).flat_map(|x| (0..=rows).map(move |y| (x, y)));
    let is_free =
        |&cell: &Cell| maze.has_room(middle(cell)) || [start, goal].map(cell_of).contains(&cell);
    let mut graph = UnGraphMap::<Cell, f64>::new();
    for cell @ (x, y) in cells.filter(is_free) {
        graph.add_node(cell);
        // The four neighbours that come earlier in the grid's order.
        for (dx, dy) in [(-1, -1), (-1, 0), (-1, 1), (0, -1)] {
            if graph.contains_node((x + dx, y + dy)) {
                let length = f64::from(size) * f64::from(dx * dx + dy * dy).sqrt();
                graph.add_edge(cell, (x + dx, y + dy), length);
            }
        }
    }
    let is_goal = |cell| cell == cell_of(goal);
    let Some((length, route)) =
        algo::astar(&graph, cell_of(start), is_goal, |edge| *edge.2, |_| 0.0)
    else {
        return Vec::new();
    };
    let true_distance = algo::dijkstra(&graph, cell_of(goal), None, |edge| *edge.2);

    let detour = |cell| {
        true_distance.get(&cell).map_or(f32::NAN, |distance| (distance - straight(cell)) as f32)
    };
    let rows: Vec<Vec<f32>> =
        (0..=rows).rev().map(|y| (0..=columns).map(|x| detour((x, y))).collect()).collect();
    let range = [0.0, rows.iter().flatten().copied().fold(1.0, f32::max).round()];
    let axis = |label: &str, ends: [f32; 2]| Axis {
        label: label.into(),
        ticks: vec![(0.0, format!("{:.0}", ends[0])), (1.0, format!("{:.0}", ends[1]))],
    };
    let axes = [axis("x", [low[0], high[0]]), axis("y", [high[1], low[1]])];

    let along = |distance: &dyn Fn(Cell) -> f64| {
        route
            .iter()
            .map(|&cell| [(length - true_distance[&cell]).max(0.0), distance(cell)])
            .collect()
    };
    let series = vec![
        ("true".into(), along(&|cell| true_distance[&cell])),
        ("straight line".into(), along(&straight)),
    ];
    vec![
        Exhibit {
            title: "Where the maze deceives".into(),
            caption: "How much further the goal really is than it looks. Where the colour is strong, fitness flatters.".into(),
            picture: Picture::HeatMap(HeatMap { rows, axes, measure: "true less straight distance".into(), range }),
        },
        Exhibit {
            title: "Along the shortest route".into(),
            caption: "Wherever the straight line rises, a robot must lose fitness to make progress.".into(),
            picture: Picture::Curves(Curves { axes: ["distance travelled".into(), "distance to the goal".into()], series }),
        },
    ]
}
