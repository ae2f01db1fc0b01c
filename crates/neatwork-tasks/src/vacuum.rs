//! The vacuum robot of Lisa Meeden's novelty search lab (Swarthmore College, CS81).

use neatwork_core::{Evaluation, Frame, Point, Role, Seed, Spec, Stage, Symbol, Tally};
use neatwork_math::{Lanes, Mask};

use crate::{
    Allen, Baseline, Chassis, Definition, Episodes, Error, Flag, LaneState, LaneStep, LaneTask,
    Ranging, robot,
};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is the share of the room's reachable cells that the robot visits, so 1 is \
        perfect.",
    solution: "It is solved by visiting them all.",
    budget: Some(200_000),
    settings: "diversity.metric = 'point_wise'",
    // Meeden's. The greatest distance is that of her 15 by 15 grid.
    classic_settings: "
        run.population = 100
        [novelty]
        among = 'archive'
        max_distance = 4454.77
        capacity = 100
        admission = 'fixed'
        admission_threshold = 0.25",
    flags: &[Flag {
        name: "grid",
        key: "grid",
        value_name: "N",
        help: "cells along each side of the room",
        set: |task, given| {
            task.grid = given.parse().map_err(|_| grid_error(given))?;
            Ok(())
        },
        get: |task| task.grid.to_string(),
    }],
    baselines: &[(Baseline::Allen, |task, seed| {
        let room = Vacuum::new(task.grid, &task.furniture)?;
        Ok((Box::new(Allen::complete(Chassis::Direct, seed)), Box::new(room.with_ring())))
    })],
    ..Definition::new(|task| Ok(Box::new(Vacuum::new(task.grid, &task.furniture)?.arena())))
};

fn grid_error(grid: impl std::fmt::Display) -> Error {
    Error::setting("task.grid", grid, format!("a whole number from 1 to {MAX_GRID}"))
}

const ROOM: f32 = 600.0;
const RADIUS: f32 = 15.0;
const STEPS: u64 = 1500;
const MAX_MOVE: f32 = 6.0;
/// In degrees.
const MAX_TURN: f32 = 30.0;
const MAX_GRID: usize = 100;
const MAX_FURNITURE: usize = 1000;

/// A robot that senses only the wall ahead, a stall and a timer must cover a room.
///
/// Fitness is the share of the grid's reachable cells that its centre has been in. The behaviour
/// is those cells in the order of first visit, padded with (0, 0).
#[derive(Clone, Debug, PartialEq)]
pub struct Vacuum {
    grid: usize,
    /// Each as its lower and upper corner.
    furniture: Vec<[Point; 2]>,
    reachable: usize,
}

/// The cells that have been visited.
#[derive(Clone, Debug)]
pub struct Visits {
    seen: Vec<bool>,
    /// Column and row, end to end.
    order: Vec<f32>,
}

impl Default for Vacuum {
    /// The lab's empty room, under a 15 × 15 grid.
    fn default() -> Self {
        Self { grid: 15, furniture: Vec::new(), reachable: 15 * 15 }
    }
}

impl Vacuum {
    /// A 600 × 600 room under `grid` × `grid` cells, with rectangles of furniture, each given as
    /// x and y of two opposite corners.
    pub fn new(grid: usize, furniture: &[[f32; 4]]) -> Result<Self, Error> {
        if !(1..=MAX_GRID).contains(&grid) {
            return Err(grid_error(grid));
        }
        let mut vacuum = Self { grid, furniture: Vec::new(), reachable: 0 };
        for &piece @ [x1, y1, x2, y2] in furniture {
            vacuum.furniture.push([[x1.min(x2), y1.min(y2)], [x1.max(x2), y1.max(y2)]]);
            let is_inside = piece.iter().all(|value| (0.0..=ROOM).contains(value));
            if !is_inside
                || furniture.len() > MAX_FURNITURE
                || vacuum.touches_furniture(ROOM / 2.0, ROOM / 2.0)
            {
                let allowed = format!(
                    "up to {MAX_FURNITURE} rectangles within 0 to {ROOM}, at least {RADIUS} from the start in the centre"
                );
                return Err(Error::setting("task.furniture", format!("{piece:?}"), allowed));
            }
        }
        vacuum.reachable = vacuum.count_reachable();
        Ok(vacuum)
    }

    /// The room as an arena.
    pub fn arena(self) -> Episodes {
        let cells = [0.0, self.grid as f32];
        Episodes::in_lanes(self)
            .named(&["stalled", "range ahead", "timer"], &["move", "turn"])
            .with_behaviour_bounds(vec![cells; 2])
            .with_behaviour_names(&["mean column, unvisited as 0", "mean row, unvisited as 0"])
    }

    /// Floods the floor from the start, in steps smaller than any cell.
    fn count_reachable(&self) -> usize {
        const STRIDE: f32 = 3.0;
        const SIDE: usize = ((ROOM - 2.0 * RADIUS) / STRIDE) as usize + 1;
        let (mut flooded, mut pending, mut visits) =
            (vec![false; SIDE * SIDE], vec![[SIDE / 2; 2]], self.no_visits());
        while let Some([i, j]) = pending.pop() {
            let [x, y] = [i, j].map(|index| RADIUS + STRIDE * index as f32);
            if i < SIDE
                && j < SIDE
                && !std::mem::replace(&mut flooded[j * SIDE + i], true)
                && !self.touches_furniture(x, y)
            {
                self.visit(x, y, &mut visits);
                pending.extend([
                    [i + 1, j],
                    [i.wrapping_sub(1), j],
                    [i, j + 1],
                    [i, j.wrapping_sub(1)],
                ]);
            }
        }
        visits.order.len() / 2
    }

    fn no_visits(&self) -> Visits {
        Visits {
            seen: vec![false; self.grid * self.grid],
            order: Vec::with_capacity(2 * self.grid * self.grid),
        }
    }

    #[inline(always)]
    fn visit(&self, x: f32, y: f32, visits: &mut Visits) {
        let [column, row] = [x, y].map(|value| (value * self.grid as f32 / ROOM) as i32 as usize);
        if !std::mem::replace(&mut visits.seen[row * self.grid + column], true) {
            visits.order.extend([column as f32, row as f32]);
        }
    }

    #[inline(always)]
    fn touches_furniture<L: Lanes>(&self, x: L, y: L) -> L::Mask {
        let mut touches = x.mask(0);
        for &[low, high] in &self.furniture {
            let (dx, dy) =
                (x - x.at_least(low[0]).at_most(high[0]), y - y.at_least(low[1]).at_most(high[1]));
            touches = touches | (dx * dx + dy * dy).below(x.splat(RADIUS * RADIUS));
        }
        touches
    }

    /// The distance from a point to the first wall or furniture along a unit vector.
    #[inline(always)]
    fn range<L: Lanes>(&self, point: [L; 2], direction: [L; 2]) -> L {
        let (_, mut range) = pass_through([[0.0; 2], [ROOM; 2]], point, direction);
        for &piece in &self.furniture {
            let (enter, leave) = pass_through(piece, point, direction);
            range = (!leave.below(enter) & range.splat(0.0).below(enter) & enter.below(range))
                .select(enter, range);
        }
        range
    }
}

/// How far along a ray it enters a box, and how far it leaves it.
#[inline(always)]
fn pass_through<L: Lanes>([low, high]: [Point; 2], point: [L; 2], direction: [L; 2]) -> (L, L) {
    let (mut enter, mut leave) = (point[0].splat(f32::NEG_INFINITY), point[0].splat(f32::INFINITY));
    for axis in 0..2 {
        let pace = point[0].splat(1.0) / direction[axis];
        let (a, b) = ((-point[axis] + low[axis]) * pace, (-point[axis] + high[axis]) * pace);
        let (near, far) = (a.below(b).select(a, b), a.below(b).select(b, a));
        (enter, leave) =
            (enter.below(near).select(near, enter), far.below(leave).select(far, leave));
    }
    (enter, leave)
}

impl LaneTask for Vacuum {
    /// x, y, heading, whether stalled, the actions left, and the heading's cosine and sine.
    const VARIABLES: usize = 7;
    type Notes = Visits;

    fn spec(&self) -> Spec {
        Spec::new(3, 2, STEPS).deterministic()
    }

    fn reset(&self, _: Seed, state: &mut [f32]) -> Visits {
        state.copy_from_slice(&[ROOM / 2.0, ROOM / 2.0, 0.0, 0.0, STEPS as f32, 1.0, 0.0]);
        let mut visits = self.no_visits();
        self.visit(state[0], state[1], &mut visits);
        visits
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        let &[x, y, _, stalled, left, cos, sin] = state else { return };
        let range = self.range([x, y], [cos, sin]) * (std::f32::consts::FRAC_1_SQRT_2 / ROOM);
        inputs.copy_from_slice(&[stalled, range, left * (1.0 / STEPS as f32)]);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let [x, y, heading, stalled, left, cos, sin] = state else {
            unreachable!("the state has seven variables")
        };
        *heading = robot::turned(*heading, robot::command(outputs[1]) * (2.0 * MAX_TURN));
        [*cos, *sin] = robot::direction(*heading);
        let distance = robot::command(outputs[0]) * (2.0 * MAX_MOVE);
        let (free_x, free_y) = (*x + *cos * distance, *y + *sin * distance);
        let (held_x, held_y) = (
            free_x.at_least(RADIUS).at_most(ROOM - RADIUS),
            free_y.at_least(RADIUS).at_most(ROOM - RADIUS),
        );
        let bumps = self.touches_furniture(held_x, held_y);
        (*x, *y) = (bumps.select(*x, held_x), bumps.select(*y, held_y));
        *stalled = (held_x.equals(free_x) & held_y.equals(free_y) & !bumps)
            .select(x.splat(0.0), x.splat(1.0));
        *left = *left - 1.0;
        LaneStep { reward: x.splat(0.0), done: x.mask(0) }
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, state: LaneState<'_, L>, visits: &mut Visits) {
        self.visit(state[0], state[1], visits);
    }

    fn score(&self, _: &[f32], visits: &Visits, _: Tally) -> Evaluation {
        let (cells, mut behaviour) = (visits.order.len() / 2, visits.order.clone());
        behaviour.resize(2 * visits.seen.len(), 0.0);
        let coverage = (cells as f64 / self.reachable as f64).min(1.0);
        Evaluation::new(coverage).solved_if(cells >= self.reachable).with_behaviour(behaviour)
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let mut stage = Stage::new([-4.0; 2], [ROOM + 4.0; 2]);
        for line in (1..self.grid).map(|line| line as f32 * ROOM / self.grid as f32) {
            stage.scenery.line(Role::Faint, [[line, 0.0], [line, ROOM]]);
            stage.scenery.line(Role::Faint, [[0.0, line], [ROOM, line]]);
        }
        stage
            .scenery
            .line(Role::Solid, [[0.0, 0.0], [ROOM, 0.0], [ROOM, ROOM], [0.0, ROOM], [0.0, 0.0]]);
        self.furniture
            .iter()
            .for_each(|&[low, high]| stage.scenery.rectangle(Role::Solid, low, high));
        let about = "The champion must drive the robot through every cell. It senses only the wall ahead, a stall and a timer.";
        let key = [
            (Role::Agent, Symbol::Disc, "robot"),
            (Role::Trail, Symbol::Line, "path"),
            (Role::Shade, Symbol::Block, "cells visited"),
        ];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, state: &[f32], visits: &Visits, frame: &mut Frame) {
        let corner = |column: usize, row: usize| {
            [column, row].map(|index| index as f32 * ROOM / self.grid as f32)
        };
        for (row, cells) in visits.seen.chunks(self.grid).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|a, b| a == b) {
                if run[0] {
                    frame.canvas.rectangle(
                        Role::Shade,
                        corner(column, row),
                        corner(column + run.len(), row + 1),
                    );
                }
                column += run.len();
            }
        }
        robot::draw([state[0], state[1]], [state[5], state[6]], RADIUS, frame);
        let visited = (visits.order.len() / 2).min(self.reachable);
        frame.status = format!("The robot has visited {visited} of {} cells.", self.reachable);
    }
}

impl Ranging for Vacuum {
    fn clearance(&self, point: Point, direction: Point) -> f32 {
        self.range(point, direction) / RADIUS
    }
}
