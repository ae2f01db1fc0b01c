//! The task of getting far, for any creature.

use neatwork_arena::{Episodes, LaneState, LaneStep, LaneTask};
use neatwork_core::{Frame, Role, Seed, Spec, Stage, Symbol};
use neatwork_math::{Lanes, Mask};

use crate::{
    LimbId, MAX_LIMBS, Pose, Terrain, World,
    error::{Error, check},
    vector::held,
};

/// Each hinge starts up to this far from the picture, so that no gait leans on one start.
const START_SPREAD: f32 = 0.05;

/// A network's output from 0 to 1 as an effort from −1 to 1. NaN is no effort.
#[inline(always)]
pub fn effort_of<L: Lanes>(output: L) -> L {
    held(output * 2.0 - 1.0, 1.0)
}

/// A creature must get far to the right. Its fitness is the distance, less a cost for effort.
///
/// It starts at x = 0, standing as it was drawn. It sees the root's angle, spin and velocity, each
/// hinge's angle and speed, whether each limb that has no children touches the ground, and the
/// rangefinders. Each output, from 0 to 1, is a motor's effort from −1 to 1.
pub struct Locomotion<const LIMBS: usize = 0> {
    world: World<LIMBS>,
    feet: Vec<LimbId>,
    fragile: Vec<LimbId>,
    terrain: Box<dyn Fn(Seed) -> Terrain + Send + Sync>,
    steps: u64,
    effort_cost: f32,
}

impl<const LIMBS: usize> Locomotion<LIMBS> {
    /// Episodes of 500 steps on flat ground. The creature needs a motor.
    pub fn new(world: World<LIMBS>) -> Result<Self, Error> {
        let creature = world.creature();
        check("the number of motors", creature.motors().count() as f32, [1.0, MAX_LIMBS as f32])?;
        let is_foot = |&limb: &LimbId| creature.limbs().all(|other| creature.parent(other) != limb);
        let (feet, terrain) =
            (creature.limbs().filter(is_foot).collect(), Box::new(|_| Terrain::flat()));
        Ok(Self { world, feet, fragile: Vec::new(), terrain, steps: 500, effort_cost: 0.1 })
    }

    /// Makes each episode's ground from its seed.
    #[must_use]
    pub fn on(self, terrain: impl Fn(Seed) -> Terrain + Send + Sync + 'static) -> Self {
        Self { terrain: Box::new(terrain), ..self }
    }

    /// Ends an episode when this limb touches the ground.
    pub fn ending_on(mut self, limb: &str) -> Result<Self, Error> {
        self.fragile.push(self.world.creature().limb(limb)?);
        Ok(self)
    }

    /// The most steps in an episode.
    #[must_use]
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// The metres that a second of one motor's full effort costs: 0.1 by default.
    pub fn effort_cost(self, effort_cost: f32) -> Result<Self, Error> {
        check("effort_cost", effort_cost, [0.0, 1e6]).map(|()| Self { effort_cost, ..self })
    }

    /// Its arena, which plays in lanes and names the inputs and outputs.
    pub fn arena(self) -> Episodes {
        let creature = self.world.creature();
        let label = |limb, sense: &str| format!("{} {sense}", creature.name(limb));
        let root =
            ["angle", "spin", "x speed", "y speed"].map(|sense| label(creature.root(), sense));
        let hinges = self.hinged().flat_map(|limb| [label(limb, "angle"), label(limb, "speed")]);
        let feet = self.feet.iter().map(|&foot| label(foot, "touch"));
        let ranges = (1..=self.world.rays.len()).map(|number| format!("range {number}"));
        let inputs = Vec::from_iter(root.into_iter().chain(hinges).chain(feet).chain(ranges));
        let outputs = Vec::from_iter(creature.motors().map(|limb| creature.name(limb).to_owned()));
        let [inputs, outputs] =
            [&inputs, &outputs].map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        Episodes::in_lanes(self).named(&inputs, &outputs)
    }

    #[inline(always)]
    fn hinged(&self) -> impl Iterator<Item = LimbId> {
        self.world.creature.joints.iter().map(|joint| LimbId(joint.limb))
    }

    #[inline(always)]
    fn has_fallen<L: Lanes>(&self, state: &[L]) -> L::Mask {
        let mut has_fallen = state[0].mask(0);
        for &limb in &self.fragile {
            has_fallen = has_fallen | self.world.touches(state, limb);
        }
        has_fallen
    }
}

impl<const LIMBS: usize> std::fmt::Debug for Locomotion<LIMBS> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Locomotion").field("world", &self.world).finish_non_exhaustive()
    }
}

impl<const LIMBS: usize> LaneTask for Locomotion<LIMBS> {
    type Notes = Terrain;

    #[inline(always)]
    fn variables(&self) -> usize {
        self.world.variables()
    }

    fn spec(&self) -> Spec {
        let inputs = 4 + 2 * self.hinged().count() + self.feet.len() + self.world.rays.len();
        Spec::new(inputs, self.world.creature().motors().count(), self.steps)
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) -> Terrain {
        let (terrain, mut rng) = ((self.terrain)(seed.derive(0)), seed.derive(1).rng());
        let mut pose =
            Pose { angles: vec![0.0; self.world.creature.parts.len()], ..Pose::default() };
        for joint in &self.world.creature.joints {
            pose.angles[joint.limb] =
                rng.within(START_SPREAD).clamp(joint.limits[0], joint.limits[1]);
        }
        self.world.stand(state, &terrain, &pose);
        terrain
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        let (world, zero) = (&self.world, state[0].splat(0.0));
        let (root, (own, rest)) = (world.creature.root, inputs.split_at_mut(4));
        let [x, y] = world.velocity(state, root);
        own.copy_from_slice(&[world.angle(state, root), world.spin(state, root), x, y]);
        let (hinges, rest) = rest.split_at_mut(2 * world.creature.joints.len());
        for (limb, pair) in self.hinged().zip(hinges.chunks_exact_mut(2)) {
            (pair[0], pair[1]) = (world.hinge_angle(state, limb), world.hinge_speed(state, limb));
        }
        let (touches, ranges) = rest.split_at_mut(self.feet.len());
        for (&foot, touch) in self.feet.iter().zip(touches) {
            *touch = world.touches(state, foot).select(zero + 1.0, zero);
        }
        world.ranges(state, ranges);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let ([before, _], zero) = (self.world.position(state), state[0].splat(0.0));
        let (mut efforts, mut total) = ([zero; MAX_LIMBS], zero);
        for (effort, &output) in efforts.iter_mut().zip(outputs) {
            *effort = effort_of(output);
            total = total + effort.abs();
        }
        self.world.step(state, &efforts);
        let cost = total * (self.effort_cost * self.world.settings.step);
        LaneStep {
            reward: self.world.position(state)[0] - before - cost,
            done: self.has_fallen(state),
        }
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, state: LaneState<'_, L>, terrain: &mut Terrain) {
        self.world.follow(state, terrain);
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let about = "The champion drives the creature's motors, to get far to the right with little effort.";
        let key = [
            (Role::Agent, Symbol::Block, "Limb"),
            (Role::Accent, Symbol::Block, "Limb on the ground"),
        ];
        Some(Stage::new([0.0; 2], [1.0; 2]).explained(about, &key))
    }

    fn scenery(&self, frames: &[Frame], terrain: &Terrain, stage: &mut Stage) {
        let places = || frames.iter().filter_map(|frame| Some(frame.position?[0]));
        let ends = [places().fold(0.0, f32::min), places().fold(0.0, f32::max)];
        self.world.draw_ground(terrain, ends, stage);
    }

    fn draw(&self, state: &[f32], _: &Terrain, frame: &mut Frame) {
        let role = |limb| if self.world.touches(state, limb) { Role::Accent } else { Role::Agent };
        self.world.draw(state, frame, role);
        let fate = if self.has_fallen(state) { "has fallen" } else { "is" };
        // Adding 0 turns −0 into 0.
        let metres = (self.world.position(state)[0] * 10.0).round() / 10.0 + 0.0;
        frame.status = format!("It {fate} at {metres:.1} m.");
    }
}
