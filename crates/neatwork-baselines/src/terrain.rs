//! Path search on a grid of terrain.

use std::collections::{BTreeMap, VecDeque};

use petgraph::{algo, graphmap::DiGraphMap};

/// A place on a grid, as x and y.
pub type Cell = (i32, i32);

/// The steps that a path may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steps {
    /// Along rows and columns.
    Four,
    /// Also diagonally, for √2 times the cost.
    Eight,
}

/// The cells that can be entered, each with the cost of entering it.
#[derive(Clone, Debug)]
pub struct Terrain(DiGraphMap<Cell, f64>);

/// A way from one cell to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Its cells, from the start to the goal.
    pub cells: Vec<Cell>,
    /// The cost of entering all but the first.
    pub cost: f64,
}

impl Terrain {
    /// A terrain of the given cells. One whose cost is negative or not finite cannot be entered.
    pub fn new(costs: impl IntoIterator<Item = (Cell, f64)>, steps: Steps) -> Self {
        let costs: BTreeMap<Cell, f64> =
            costs.into_iter().filter(|(_, cost)| (0.0..f64::INFINITY).contains(cost)).collect();
        let mut graph = DiGraphMap::new();
        for &from @ (x, y) in costs.keys() {
            graph.add_node(from);
            for (dx, dy) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
                let (to, is_straight) = ((x.wrapping_add(dx), y.wrapping_add(dy)), dx * dy == 0);
                if let Some(cost) = costs.get(&to).filter(|_| is_straight || steps == Steps::Eight)
                {
                    graph.add_edge(
                        from,
                        to,
                        cost * if is_straight { 1.0 } else { std::f64::consts::SQRT_2 },
                    );
                }
            }
        }
        Self(graph)
    }

    /// The cost of one step, if it can be taken.
    pub fn step_cost(&self, from: Cell, to: Cell) -> Option<f64> {
        self.0.edge_weight(from, to).copied()
    }

    /// The cells that breadth-first search visits, and its path of fewest steps. Ties go to the
    /// smaller x and then y, and it stops when the goal enters the frontier.
    pub fn breadth_first(&self, start: Cell, goal: Cell) -> (Vec<Cell>, Option<Path>) {
        let (mut frontier, mut parents, mut visited) =
            (VecDeque::from([start]), BTreeMap::from([(start, None)]), Vec::new());
        while let Some(cell) = frontier.pop_front().filter(|_| !parents.contains_key(&goal)) {
            visited.push(cell);
            for next in self.0.neighbors(cell) {
                parents.entry(next).or_insert_with(|| {
                    frontier.push_back(next);
                    Some(cell)
                });
            }
        }
        let path = parents.contains_key(&goal).then(|| {
            let mut cells: Vec<Cell> =
                std::iter::successors(Some(goal), |cell| parents[cell]).collect();
            cells.reverse();
            Path {
                cost: cells.windows(2).filter_map(|step| self.step_cost(step[0], step[1])).sum(),
                cells,
            }
        });
        (visited, path)
    }

    /// The path of least cost.
    pub fn cheapest(&self, start: Cell, goal: Cell) -> Option<Path> {
        let (cost, cells) =
            algo::astar(&self.0, start, |cell| cell == goal, |(.., cost)| *cost, |_| 0.0)?;
        Some(Path { cells, cost })
    }

    /// The least cost from `start` to every cell that it can reach.
    pub fn costs_from(&self, start: Cell) -> BTreeMap<Cell, f64> {
        algo::dijkstra(&self.0, start, None, |(.., cost)| *cost).into_iter().collect()
    }
}
