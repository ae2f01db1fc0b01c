//! A reconstruction of Gymnasium's BipedalWalker, by Oleg Klimov.

mod body;
mod box2d;
mod course;
#[cfg(test)]
mod tests;

use body::{LIMBS, RANGEFINDERS, SPEEDS};
use box2d::shin;
pub use course::Course;
use course::{CELL, LEVEL};
use neatwork_core::{Frame, Rng, Role, Seed, Spec, Stage, Symbol};
use neatwork_math::{Lanes, Mask};
use neatwork_physics::{LimbId, Pose, Terrain, World, effort_of};

use crate::{Definition, Episodes, LaneState, LaneStep, LaneTask};

const START: f32 = 4.664;
const FINISH: f32 = 190.0 * CELL;
const REWARD_PER_METRE: f32 = 130.0 / 30.0;
const COST_PER_RADIAN: f32 = 5.0;
const COST_PER_EFFORT: f32 = 0.028;
const FALL: f32 = -100.0;

pub(crate) const NORMAL: Definition = Definition {
    fitness: "Fitness is 364 for reaching the far end, less a cost for the motors' effort. A fall \
        costs 100.",
    settings: "goal.target = 300.0",
    budget: Some(100_000),
    ..Definition::new(|_| Ok(Box::new(Walker::new(Course::Normal).arena())))
};

pub(crate) const HARDCORE: Definition =
    Definition { arena: |_| Ok(Box::new(Walker::new(Course::Hardcore).arena())), ..NORMAL };

/// A biped must walk to the far end of a course. It sees what Gymnasium's does, in that order, and
/// an output y is the action 2y − 1.
#[derive(Clone, Debug)]
pub struct Walker {
    world: World<LIMBS>,
    course: Course,
    hull: LimbId,
    /// Each leg's thigh and shin.
    legs: [[LimbId; 2]; 2],
}

/// An episode's ground.
#[derive(Clone, Debug)]
pub struct WalkerNotes {
    terrain: Terrain,
    /// Where it began and the randomness of its first step, until that is taken.
    start: Option<(Pose, Rng)>,
}

impl Walker {
    /// The task on this kind of ground.
    pub fn new(course: Course) -> Self {
        let world = body::world().expect("the walker's measures are sound");
        let limbs = Vec::from_iter(world.creature().limbs());
        Self { world, course, hull: limbs[0], legs: [[limbs[1], limbs[2]], [limbs[3], limbs[4]]] }
    }

    /// Its arena.
    pub fn arena(self) -> Episodes {
        let hull = ["angle", "spin", "x speed", "y speed"].map(|sense| format!("hull {sense}"));
        let senses = ["hip angle", "hip speed", "knee angle", "knee speed", "touch"];
        let legs = [1, 2].map(|leg| senses.map(|sense| format!("{sense} {leg}")));
        let ranges = (1..=RANGEFINDERS).map(|number| format!("range {number}"));
        let inputs =
            Vec::from_iter(hull.into_iter().chain(legs.into_iter().flatten()).chain(ranges));
        let inputs = Vec::from_iter(inputs.iter().map(String::as_str));
        Episodes::in_lanes(self).named(&inputs, &["hip 1", "knee 1", "hip 2", "knee 2"])
    }

    /// Its body and physics.
    pub fn world(&self) -> &World<LIMBS> {
        &self.world
    }

    /// Starts an episode on this ground and in this pose, whose angles are the hull's and then each
    /// leg's hip and knee.
    pub fn place(&self, state: &mut [f32], terrain: Terrain, pose: &Pose) -> WalkerNotes {
        let (state, shins) = state.split_at_mut(self.world.variables());
        self.world.place(state, &terrain, pose);
        for ([_, shin], own) in self.legs.into_iter().zip(shins.chunks_exact_mut(shin::SIZE)) {
            box2d::start(&self.world, state, shin, own);
        }
        WalkerNotes { terrain, start: None }
    }

    #[inline(never)]
    fn end_first_step<L: Lanes>(&self, state: &mut LaneState<'_, L>, notes: &mut WalkerNotes) {
        let Some((start, mut rng)) = notes.start.take() else { return };
        let mut own = Vec::from_iter((0..self.world.variables()).map(|at| state[at]));
        let shins = [0, shin::SIZE].map(|leg| self.world.variables() + leg);
        let efforts = shins.map(|at| state[at + shin::EFFORT]);
        let pose = box2d::buckled(&start, self.world.pose(&own), efforts, &mut rng);
        self.world.place(&mut own, &notes.terrain, &pose);
        own.into_iter().enumerate().for_each(|(at, value)| state[at] = value);
        for at in shins {
            (state[at + shin::TURN], state[at + shin::SPIN]) = (0.0, 0.0);
        }
    }

    /// Backing off the start counts as a fall.
    #[inline(always)]
    fn has_fallen<L: Lanes>(&self, state: &[L]) -> L::Mask {
        let [x, _] = self.world.position(state);
        self.world.touches(state, self.hull) | x.below(x.splat(0.0))
    }

    #[inline(always)]
    fn has_finished<L: Lanes>(&self, state: &[L]) -> L::Mask {
        let [x, _] = self.world.position(state);
        x.splat(FINISH).below(x)
    }

    /// A step earns the change in this, less the cost of its efforts.
    #[inline(always)]
    fn progress<L: Lanes>(&self, state: &[L]) -> L {
        self.world.position(state)[0] * REWARD_PER_METRE
            - self.world.angle(state, self.hull).abs() * COST_PER_RADIAN
    }
}

impl LaneTask for Walker {
    type Notes = WalkerNotes;

    #[inline(always)]
    fn variables(&self) -> usize {
        self.world.variables() + 2 * shin::SIZE
    }

    fn spec(&self) -> Spec {
        Spec::new(14 + RANGEFINDERS, 4, if self.course == Course::Normal { 1600 } else { 2000 })
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) -> WalkerNotes {
        let mut rng = seed.rng();
        // This is where Gymnasium's reset leaves it, with a slight push either way.
        let pose = Pose {
            position: [START, LEVEL + 2.351],
            velocity: [rng.within(0.018), -0.2],
            angles: vec![0.0027, 0.0922, -0.14, 0.0325, -0.146],
            spins: Vec::new(),
        };
        let notes = self.place(state, self.course.terrain(&mut rng), &pose);
        WalkerNotes { start: Some((pose, rng)), ..notes }
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        let (world, (own, ranges)) = (&self.world, inputs.split_at_mut(14));
        let [x, y] = world.velocity(state, self.hull);
        // The scales are Gymnasium's.
        own[..4].copy_from_slice(&[
            world.angle(state, self.hull),
            world.spin(state, self.hull) * 0.04,
            x * 0.12,
            y * 0.08,
        ]);
        for (leg, [thigh, shin]) in self.legs.into_iter().enumerate() {
            let senses = &state[world.variables() + leg * shin::SIZE..];
            own[4 + 5 * leg..][..5].copy_from_slice(&[
                world.hinge_angle(state, thigh),
                world.hinge_speed(state, thigh) / SPEEDS[0],
                world.hinge_angle(state, shin) + senses[shin::TURN] + 1.0,
                (world.hinge_speed(state, shin) + senses[shin::SPIN]) / SPEEDS[1],
                senses[shin::FLAG],
            ]);
        }
        world.ranges(state, ranges);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let (world, zero) = (&self.world, state[0].splat(0.0));
        let (mut efforts, mut reward) = ([zero; 4], -self.progress(state));
        for (effort, &output) in efforts.iter_mut().zip(outputs) {
            *effort = effort_of(output);
            reward = reward - effort.abs() * COST_PER_EFFORT;
        }
        let (state, shins) = state.split_at_mut(world.variables());
        world.step(state, &efforts);
        (shins[shin::EFFORT], shins[shin::SIZE + shin::EFFORT]) = (efforts[1], efforts[3]);
        for ([_, shin], own) in self.legs.into_iter().zip(shins.chunks_exact_mut(shin::SIZE)) {
            box2d::sense(world, state, shin, own);
        }
        let has_fallen = self.has_fallen(state);
        let reward = has_fallen.select(zero + FALL, reward + self.progress(state));
        LaneStep { reward, done: has_fallen | self.has_finished(state) }
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, mut state: LaneState<'_, L>, notes: &mut WalkerNotes) {
        if notes.start.is_some() {
            self.end_first_step(&mut state, notes);
        }
        self.world.follow(state, &notes.terrain);
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let about = "The champion drives two hips and two knees, to reach the far end without letting the hull touch the ground.";
        let key = [
            (Role::Accent, Symbol::Block, "Leg 1"),
            (Role::Agent, Symbol::Block, "Hull and leg 2"),
            (Role::Faint, Symbol::Line, "Rangefinders"),
            (Role::Goal, Symbol::Line, "The far end"),
        ];
        Some(Stage::new([0.0; 2], [1.0; 2]).explained(about, &key))
    }

    fn scenery(&self, _: &[Frame], notes: &WalkerNotes, stage: &mut Stage) {
        self.world.draw_ground(&notes.terrain, [0.0, FINISH], stage);
        let [[_, low], [_, high]] = stage.view;
        stage.scenery.line(Role::Goal, [[FINISH, low], [FINISH, high]]);
    }

    fn draw(&self, state: &[f32], _: &WalkerNotes, frame: &mut Frame) {
        let role = |limb| if self.legs[0].contains(&limb) { Role::Accent } else { Role::Agent };
        self.world.draw(state, frame, role);
        let metres = self.world.position(state)[0] - START;
        frame.status = if self.has_fallen(state) {
            format!("It has fallen after {metres:.1} m.")
        } else if self.has_finished(state) {
            "It has reached the far end.".into()
        } else {
            format!("It has walked {metres:.1} of {:.0} m.", FINISH - START)
        };
    }
}
