//! The robot in its maze: sensors, motion and fitness.

use neatwork_core::{Evaluation, Frame, Point, Role, Seed, Spec, Stage, Symbol, Tally};
use neatwork_math::{Lanes, Mask};

use crate::{
    Episodes, LaneStep, LaneTask, Wall,
    geometry::{bounding_box, crossing, distance},
    robot,
};

pub(super) const RADIUS: f32 = 8.0;
const SENSOR_RANGE: f32 = 100.0;
const GOAL_RADIUS: f32 = 5.0;
/// The greatest speed, and the greatest turn in degrees.
const MAX_RATE: f32 = 3.0;
const INPUTS: [&str; 10] = [
    "range −90°",
    "range −45°",
    "range ahead",
    "range 45°",
    "range 90°",
    "range behind",
    "goal ahead",
    "goal 90°",
    "goal behind",
    "goal −90°",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Collision {
    /// The move is dropped.
    Blocks,
    /// The episode ends.
    Stops,
}

/// A robot with six rangefinders and four goal sensors must reach a goal.
///
/// Fitness is 300 less the final distance to it, and the behaviour is the final position.
#[derive(Clone, Debug, PartialEq)]
pub struct Maze {
    pub(super) walls: Vec<Wall>,
    pub(super) start: Point,
    pub(super) heading: f32,
    pub(super) goal: Point,
    pub(super) steps: u64,
    pub(super) collision: Collision,
}

impl Maze {
    /// Its walls.
    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    /// Every number that defines it, for telling whether two mazes are the same.
    pub fn numbers(&self) -> Vec<f32> {
        let head = [
            self.start,
            self.goal,
            [self.heading, self.steps as f32],
            [f32::from(self.collision as u8); 2],
        ];
        head.into_iter()
            .chain(self.walls.iter().flat_map(|wall| [wall.0, wall.1]))
            .flatten()
            .collect()
    }

    /// The maze as an arena.
    pub fn arena(self) -> Episodes {
        let [[left, top], [right, bottom]] = self.bounds();
        Episodes::in_lanes(self)
            .named(&INPUTS, &["turn", "accelerate"])
            .with_behaviour_bounds(vec![[left, right], [top, bottom]])
            .with_behaviour_names(&["x where the robot ends", "y where the robot ends"])
    }

    /// Its start and its goal.
    pub fn ends(&self) -> [Point; 2] {
        [self.start, self.goal]
    }

    /// Whether the robot fits at a point.
    pub fn has_room(&self, [x, y]: Point) -> bool {
        self.walls.iter().all(|wall| wall.squared_distance(x, y) >= RADIUS * RADIUS)
    }

    /// The lower and upper corner of the box around it.
    pub fn bounds(&self) -> [Point; 2] {
        let around = |[x, y]: Point| [[x - RADIUS, y - RADIUS], [x + RADIUS, y + RADIUS]];
        let ends = self.walls.iter().map(|wall| [wall.0, wall.1]);
        bounding_box(ends.chain([self.start, self.goal].map(around)).flatten())
    }

    /// The six rangefinders, as the nearness (1 / distance) of what each one sees.
    #[inline(always)]
    fn nearness<L: Lanes>(&self, x: L, y: L, cos: L, sin: L) -> [L; 6] {
        let (zero, mut nearness) = (x.splat(0.0), [x.splat(1.0 / SENSOR_RANGE); 6]);
        for &Wall([x1, y1], [x2, y2]) in &self.walls {
            // The wall's ends as the robot sees them: so far ahead, and so far aside.
            let (ax, ay, bx, by) = (-x + x1, -y + y1, -x + x2, -y + y2);
            let (a_ahead, a_aside) = (ax * cos + ay * sin, ay * cos - ax * sin);
            let (b_ahead, b_aside) = (bx * cos + by * sin, by * cos - bx * sin);
            let per_area = zero.splat(1.0) / (ax * by - ay * bx);
            let diagonal = per_area * std::f32::consts::FRAC_1_SQRT_2;
            let ahead = crossing(a_aside, b_aside, per_area);
            let aside = crossing(-a_ahead, -b_ahead, per_area);
            let plus = crossing(a_aside - a_ahead, b_aside - b_ahead, diagonal);
            let minus = crossing(a_aside + a_ahead, b_aside + b_ahead, diagonal);
            for (nearest, seen) in
                nearness.iter_mut().zip([-aside, minus, ahead, plus, aside, -ahead])
            {
                *nearest = nearest.below(seen).select(seen, *nearest);
            }
        }
        nearness
    }
}

impl LaneTask for Maze {
    /// x, y, heading, speed, turn rate, and the heading's cosine and sine.
    const VARIABLES: usize = 7;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(INPUTS.len(), 2, self.steps).deterministic()
    }

    fn reset(&self, _: Seed, state: &mut [f32]) {
        let ([x, y], [cos, sin]) = (self.start, robot::direction(self.heading));
        state.copy_from_slice(&[x, y, self.heading, 0.0, 0.0, cos, sin]);
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        let &[x, y, .., cos, sin] = state else { return };
        for (input, nearness) in inputs.iter_mut().zip(self.nearness(x, y, cos, sin)) {
            *input = x.splat(1.0 / SENSOR_RANGE) / nearness;
        }
        let (east, south) = (-x + self.goal[0], -y + self.goal[1]);
        let (ahead, aside) = (east * cos + south * sin, south * cos - east * sin);
        // Which side of each diagonal the goal is on.
        let (first, second) = (aside.below(ahead), (-aside).below(ahead));
        for (input, quarter) in inputs[6..].iter_mut().zip([
            first & second,
            !first & second,
            !first & !second,
            first & !second,
        ]) {
            *input = quarter.select(x.splat(1.0), x.splat(0.0));
        }
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let [x, y, heading, speed, turn, cos, sin] = state else {
            unreachable!("the state has seven variables")
        };
        *turn = (*turn + robot::command(outputs[0])).at_least(-MAX_RATE).at_most(MAX_RATE);
        *speed = (*speed + robot::command(outputs[1])).at_least(-MAX_RATE).at_most(MAX_RATE);
        let (new_x, new_y) = (*x + *speed * *cos, *y + *speed * *sin);
        let mut blocked = x.mask(0);
        for wall in &self.walls {
            blocked = blocked | wall.squared_distance(new_x, new_y).below(x.splat(RADIUS * RADIUS));
        }
        (*x, *y) = (blocked.select(*x, new_x), blocked.select(*y, new_y));
        *heading = robot::turned(*heading, *turn);
        [*cos, *sin] = robot::direction(*heading);

        let arrived = Wall(self.goal, self.goal)
            .squared_distance(*x, *y)
            .below(x.splat(GOAL_RADIUS * GOAL_RADIUS));
        LaneStep {
            reward: x.splat(0.0),
            done: if self.collision == Collision::Stops { arrived | blocked } else { arrived },
        }
    }

    fn score(&self, state: &[f32], (): &(), _: Tally) -> Evaluation {
        let squared = Wall(self.goal, self.goal).squared_distance(state[0], state[1]);
        let fitness = (300.0 - f64::from(squared).sqrt()).max(0.1);
        Evaluation::new(fitness)
            .solved_if(squared < GOAL_RADIUS * GOAL_RADIUS)
            .with_behaviour(&state[..2])
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        // Maze files count y downwards.
        let [[left, top], [right, bottom]] = self.bounds();
        let mut stage = Stage::new([left - 3.0, bottom + 3.0], [right + 3.0, top - 3.0]);
        self.walls.iter().for_each(|wall| stage.scenery.line(Role::Solid, [wall.0, wall.1]));
        stage.scenery.disc(Role::Accent, self.start, GOAL_RADIUS);
        stage.scenery.disc(Role::Goal, self.goal, GOAL_RADIUS);
        let about = "The champion drives the robot from the start to the goal. It senses the nearest walls, and which way the goal lies.";
        let key = [
            (Role::Agent, Symbol::Disc, "robot"),
            (Role::Accent, Symbol::Disc, "start"),
            (Role::Goal, Symbol::Disc, "goal"),
            (Role::Trail, Symbol::Line, "path"),
            (Role::Faint, Symbol::Line, "rangefinders"),
        ];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, state: &[f32], (): &(), frame: &mut Frame) {
        let &[x, y, heading, .., cos, sin] = state else { return };
        for (angle, nearness) in
            [-90.0, -45.0, 0.0, 45.0, 90.0, 180.0].into_iter().zip(self.nearness(x, y, cos, sin))
        {
            let [cos, sin] = robot::direction(heading + angle);
            frame.canvas.line(Role::Faint, [[x, y], [x + cos / nearness, y + sin / nearness]]);
        }
        robot::draw([x, y], [cos, sin], RADIUS, frame);
        frame.status = match distance([x, y], self.goal) {
            ..GOAL_RADIUS => "The robot has reached the goal.".into(),
            gap => format!("The robot is {gap:.0} from the goal, in a straight line."),
        };
    }
}

impl crate::Ranging for Maze {
    fn clearance(&self, [x, y]: Point, [cos, sin]: Point) -> f32 {
        let [_, _, ahead, ..] = self.nearness(x, y, cos, sin);
        1.0 / (ahead * RADIUS)
    }
}
