//! Flocking: one controller is copied to every bird, and each sees only its near neighbours.

use neatwork_core::{
    Controller, Evaluation, Frame, Point, Role, Seed, Spec, Stage, Step, Symbol, Tally, Task,
    scripted,
};

use crate::{Baseline, Definition, Episodes, Error, geometry::distance, robot};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is alignment + cohesion − 10 × collisions, each a mean from 0 to 1, so 2 \
        is perfect.",
    is_open_ended: true,
    budget: Some(50_000),
    baselines: &[(Baseline::Reynolds, |task, _| Ok((Box::new(reynolds()), task.arena()?)))],
    ..Definition::new(|_| Ok(Box::new(Flock::default().arena())))
};

const STEPS: u64 = 200;
/// The steps that are left unscored, since birds may start on top of each other.
const UNSCORED_STEPS: u64 = 10;
/// How far a bird sees, and the side of the sky that each bird adds.
const SIGHT: f32 = 15.0;
const ROOM_EACH: f32 = 12.5;
const COLLISION: f32 = 2.0;
const SPEEDS: [f32; 2] = [0.5, 1.5];
const MAX_ACCELERATION: f32 = 0.15;
/// This many neighbours are full cohesion.
const FULL_COHESION: f32 = 10.0;
const INPUTS: [&str; 8] = [
    "match ahead",
    "match left",
    "centre ahead",
    "centre left",
    "crowding ahead",
    "crowding left",
    "speed",
    "neighbours",
];

/// Birds in a square sky whose edges wrap round.
///
/// Fitness is alignment + cohesion − 10 × collisions, each a mean from 0 to 1 over all but the start
/// of an episode; those three are also the behaviour.
#[derive(Clone, Copy, Debug)]
pub struct Flock {
    birds: usize,
    side: f32,
}

/// A flock in flight.
#[derive(Clone, Debug)]
pub struct Sky {
    birds: Vec<Bird>,
    steps: u64,
    /// Alignment, cohesion and collisions, summed over the scored steps.
    totals: [f64; 3],
}

#[derive(Clone, Copy, Debug, Default)]
struct Bird {
    position: Point,
    velocity: Point,
    sees: Neighbourhood,
}

/// Sums over a bird's neighbours.
#[derive(Clone, Copy, Debug, Default)]
struct Neighbourhood {
    count: f32,
    velocity: Point,
    offset: Point,
    /// Offsets over the fourth powers of their lengths.
    crowding: Point,
    collides: bool,
}

impl Default for Flock {
    fn default() -> Self {
        Self::of(24)
    }
}

impl Flock {
    /// A flock of from 16 to 1,000,000 birds. The sky grows with it.
    pub fn new(birds: usize) -> Result<Self, Error> {
        let refusal = || neatwork_core::Error::setting("birds", birds, "from 16 to 1000000").into();
        (16..=1_000_000).contains(&birds).then(|| Self::of(birds)).ok_or_else(refusal)
    }

    fn of(birds: usize) -> Self {
        Self { birds, side: ROOM_EACH * (birds as f32).sqrt() }
    }

    /// The flock as an arena, with two episodes to a score.
    pub fn arena(self) -> Episodes {
        Episodes::new(self)
            .rows(self.birds)
            .count(2)
            .named(&INPUTS, &["push ahead", "push left"])
            .with_behaviour_names(&["alignment", "cohesion", "collisions"])
    }

    /// Finds neighbours through a grid of cells as wide as a bird sees, so the time is linear.
    fn look_around(&self, birds: &mut [Bird]) {
        let cells = (self.side / SIGHT) as usize;
        let cell = |bird: &Bird| {
            bird.position.map(|value| ((value / self.side * cells as f32) as usize).min(cells - 1))
        };
        // Each cell's birds form a chain, from its latest back.
        let (mut latest, mut earlier) = (vec![None; cells * cells], vec![None; birds.len()]);
        for own in 0..birds.len() {
            let [column, row] = cell(&birds[own]);
            let around = |line: usize| {
                [
                    if line == 0 { cells - 1 } else { line - 1 },
                    line,
                    if line + 1 == cells { 0 } else { line + 1 },
                ]
            };
            birds[own].sees = Neighbourhood::default();
            for (row, column) in
                around(row).into_iter().flat_map(|row| around(column).map(|column| (row, column)))
            {
                for other in
                    std::iter::successors(latest[row * cells + column], |&other: &usize| {
                        earlier[other]
                    })
                {
                    self.meet(birds, own, other);
                }
            }
            earlier[own] = latest[row * cells + column].replace(own);
        }
    }

    #[inline]
    fn meet(&self, birds: &mut [Bird], a: usize, b: usize) {
        let wrapped = |gap: f32| {
            if gap.abs() > self.side / 2.0 { gap - self.side.copysign(gap) } else { gap }
        };
        let offset @ [dx, dy] =
            [0, 1].map(|axis| wrapped(birds[b].position[axis] - birds[a].position[axis]));
        let squared = dx * dx + dy * dy;
        if squared < SIGHT * SIGHT {
            let weight = 1.0 / (squared * squared).max(1.0);
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                let (velocity, sees) = (birds[other].velocity, &mut birds[own].sees);
                sees.count += 1.0;
                sees.collides |= squared < COLLISION * COLLISION;
                for axis in 0..2 {
                    sees.velocity[axis] += velocity[axis];
                    sees.offset[axis] += sign * offset[axis];
                    sees.crowding[axis] += sign * offset[axis] * weight;
                }
            }
        }
    }
}

impl Bird {
    fn speed_and_heading(&self) -> (f32, Point) {
        let speed = distance([0.0; 2], self.velocity).max(1e-6);
        (speed, self.velocity.map(|value| value / speed))
    }
}

/// Reynolds's three rules: match velocity, stay close, and avoid crowding. Their weights were tuned
/// on this task's own fitness; `cargo run -r -p neatwork-benches --bin reynolds` finds them again.
pub fn reynolds() -> impl Controller {
    reynolds_with([4.96, 3.81, 3.30])
}

/// [`reynolds`] with other weights.
pub fn reynolds_with([matching, centring, avoiding]: [f32; 3]) -> impl Controller {
    scripted(2, move |inputs, outputs| {
        for (axis, output) in outputs.iter_mut().enumerate() {
            *output = 0.5 + matching * inputs[axis] + centring * inputs[2 + axis]
                - avoiding * inputs[4 + axis];
        }
    })
}

impl Task for Flock {
    type State = Sky;

    fn spec(&self) -> Spec {
        Spec::new(self.birds * INPUTS.len(), self.birds * 2, STEPS)
    }

    fn reset(&self, seed: Seed) -> Sky {
        let mut rng = seed.rng();
        let bird = |_| Bird {
            position: [0; 2].map(|_| self.side * rng.unit() as f32),
            velocity: robot::direction(rng.within(180.0)),
            ..Bird::default()
        };
        let mut birds: Vec<Bird> = (0..self.birds).map(bird).collect();
        self.look_around(&mut birds);
        Sky { birds, steps: 0, totals: [0.0; 3] }
    }

    fn observe(&self, sky: &Sky, inputs: &mut [f32]) {
        for (bird, row) in sky.birds.iter().zip(inputs.as_chunks_mut::<8>().0) {
            let ((speed, [cos, sin]), sees) = (bird.speed_and_heading(), bird.sees);
            let own_frame = |[x, y]: Point, scale: f32| {
                [scale * (x * cos + y * sin), scale * (y * cos - x * sin)]
            };
            let each = 1.0 / sees.count.max(1.0);
            let [a, b] = own_frame(
                [0, 1].map(|axis| sees.velocity[axis] - sees.count * bird.velocity[axis]),
                each,
            );
            let ([c, d], [e, f]) =
                (own_frame(sees.offset, each / SIGHT), own_frame(sees.crowding, 16.0));
            *row = [a, b, c, d, e, f, speed - 1.0, sees.count / FULL_COHESION];
        }
    }

    fn step(&self, sky: &mut Sky, outputs: &[f32]) -> Step {
        let mut headings = [0.0; 2];
        for (bird, push) in sky.birds.iter_mut().zip(outputs.as_chunks::<2>().0) {
            let ([ahead, left], (_, [cos, sin])) = (
                push.map(|output| robot::command(output) * 2.0 * MAX_ACCELERATION),
                bird.speed_and_heading(),
            );
            bird.velocity = [
                bird.velocity[0] + ahead * cos - left * sin,
                bird.velocity[1] + ahead * sin + left * cos,
            ];
            let (speed, heading) = bird.speed_and_heading();
            for axis in 0..2 {
                bird.velocity[axis] = heading[axis] * speed.clamp(SPEEDS[0], SPEEDS[1]);
                let moved = bird.position[axis] + bird.velocity[axis];
                bird.position[axis] = if (0.0..self.side).contains(&moved) {
                    moved
                } else {
                    moved - self.side.copysign(moved)
                };
                headings[axis] += heading[axis];
            }
        }
        self.look_around(&mut sky.birds);
        sky.steps += 1;
        if sky.steps > UNSCORED_STEPS {
            let sum = |term: fn(&Neighbourhood) -> f32| {
                sky.birds.iter().map(|bird| term(&bird.sees)).sum::<f32>()
            };
            let sums = [
                distance([0.0; 2], headings),
                sum(|sees| (sees.count / FULL_COHESION).min(1.0)),
                sum(|sees| sees.collides.into()),
            ];
            sky.totals
                .iter_mut()
                .zip(sums)
                .for_each(|(total, sum)| *total += f64::from(sum) / self.birds as f64);
        }
        Step::Continue(0.0)
    }

    fn score(&self, sky: &Sky, _: Tally) -> Evaluation {
        let means @ [alignment, cohesion, collisions] =
            sky.totals.map(|total| total / sky.steps.saturating_sub(UNSCORED_STEPS).max(1) as f64);
        Evaluation::new(alignment + cohesion - 10.0 * collisions)
            .with_behaviour(means.map(|mean| mean as f32))
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let (mut stage, side) = (Stage::new([-1.0; 2], [self.side + 1.0; 2]), self.side);
        stage
            .scenery
            .line(Role::Faint, [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side], [0.0, 0.0]]);
        let about = "Each bird is flown by a copy of the champion. They should fly the same way and stay close, without colliding. \
            The edges wrap round. The network and the plots follow one bird.";
        let key = [
            (Role::Goal, Symbol::Disc, "bird that is followed"),
            (Role::Agent, Symbol::Block, "others"),
            (Role::Accent, Symbol::Block, "colliding"),
        ];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, sky: &Sky, frame: &mut Frame) {
        let colliding = sky.birds.iter().filter(|bird| bird.sees.collides).count();
        frame.status = format!("{colliding} of {} birds are colliding.", self.birds);
        frame.canvas.disc(Role::Goal, sky.birds[0].position, COLLISION);
        for bird in &sky.birds {
            let ([x, y], (_, [cos, sin])) = (bird.position, bird.speed_and_heading());
            let outline = [(1.3, 0.0), (-0.8, 0.7), (-0.8, -0.7)]
                .map(|(ahead, left)| [x + ahead * cos - left * sin, y + ahead * sin + left * cos]);
            frame
                .canvas
                .polygon(if bird.sees.collides { Role::Accent } else { Role::Agent }, outline);
        }
    }
}
