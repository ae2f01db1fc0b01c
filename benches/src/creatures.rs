//! Large, noisy tasks for tuning the search: creatures that must get far over random hills.

use neatwork::{
    TaskName,
    arena::{LaneState, LaneStep, LaneTask},
    math::Lanes,
    prelude::*,
};
use neatwork_physics::{Creature, Error, Hinge, Limb, Locomotion, Terrain, World, WorldSettings};

use crate::{Problem, built_in};

const HOPPER_INPUTS: usize = 11;
/// In radians.
const MOST_TILT: f32 = 0.2;

pub fn problems() -> Vec<Problem> {
    let sound = |task: Result<Locomotion, Error>| task.expect("the creatures' measures are sound");
    let hopping = |name, budget| {
        Problem::in_arena(name, budget, Box::new(sound(hopper()).arena())).scored(0.9, 18.0)
    };
    let running = |name, budget| {
        Problem::in_arena(name, budget, Box::new(sound(runner()).arena())).scored(0.1, 21.0)
    };
    let walking = |name, budget| {
        let task = TaskName::Walker;
        built_in::problem(name, budget, task).set_up_as(task).scored(-98.0, 310.0)
    };
    let paid = Episodes::in_lanes(PaidToLive(sound(hopper())));
    let problems = [
        hopping("hopper-2k", 2_000),
        hopping("hopper-10k", 10_000),
        running("runner-2k", 2_000),
        running("runner-10k", 10_000),
        Problem::in_arena("hopper-alive", 5_000, Box::new(paid)).scored(0.4, 29.0),
        walking("walker-4k", 4_000),
        walking("walker", 20_000),
    ];
    problems.map(Problem::slow).into()
}

/// A body on one leg, with a hip, a knee and an ankle. Only the foot and the shin may touch the ground.
fn hopper() -> Result<Locomotion, Error> {
    let (hip, knee, ankle) = ([0.0, -0.2], [0.12, -0.62], [0.0, -1.05]);
    let limbs = [
        Limb::rod("body", [0.0, 0.25], hip, 0.2).mass(5.0),
        Limb::rod("thigh", hip, knee, 0.11)
            .mass(2.5)
            .hinged(Hinge::new("body", hip).limits(-0.5, 1.0).motor(45.0, 6.0)),
        Limb::rod("shin", knee, ankle, 0.09)
            .mass(1.5)
            .hinged(Hinge::new("thigh", knee).limits(-1.3, 0.4).motor(65.0, 8.0)),
        Limb::rod("foot", [-0.13, -1.08], [0.27, -1.08], 0.08)
            .mass(1.0)
            .hinged(Hinge::new("shin", ankle).limits(-0.7, 0.7).motor(45.0, 8.0)),
    ];
    on_hills(limbs, 0.02, &["body", "thigh"])
}

/// A long body, which must not touch the ground, on a hind and a fore leg of three parts each.
fn runner() -> Result<Locomotion, Error> {
    let mut limbs = vec![
        Limb::polygon(
            "body",
            [[-0.6, -0.08], [0.55, -0.1], [0.8, 0.12], [0.75, 0.22], [-0.6, 0.08]],
        )
        .mass(8.0),
    ];
    let hind = [[-0.5, 0.0], [-0.36, -0.27], [-0.58, -0.48], [-0.5, -0.7]];
    let fore = [[0.45, 0.0], [0.34, -0.27], [0.45, -0.5], [0.52, -0.7]];
    for (leg, points, strength) in [("hind", hind, 1.0), ("fore", fore, 0.7)] {
        let mut parent = "body".to_owned();
        let parts = [("thigh", 1.4, 60.0), ("shin", 1.0, 45.0), ("foot", 0.7, 30.0)];
        for ((part, mass, torque), ends) in parts.into_iter().zip(points.windows(2)) {
            let name = format!("{leg} {part}");
            let hinge = Hinge::new(parent, ends[0]).limits(-0.7, 0.7).motor(strength * torque, 8.0);
            limbs.push(Limb::rod(&name, ends[0], ends[1], 0.08).mass(mass).hinged(hinge));
            parent = name;
        }
    }
    on_hills(limbs, 0.03, &["body"])
}

fn on_hills(
    limbs: impl IntoIterator<Item = Limb>,
    roughness: f32,
    fragile: &[&str],
) -> Result<Locomotion, Error> {
    // These motors are strong for their limbs. With fewer substeps, gaits lean on the solver's errors.
    let settings = WorldSettings { substeps: 4, ..Default::default() };
    let task = Locomotion::new(World::new(Creature::new(limbs)?, settings)?)?;
    let task = task.on(move |seed| Terrain::hills(seed, roughness));
    fragile.iter().try_fold(task, |task, limb| task.ending_on(limb))
}

/// Each step earns as much as moving at 1 m/s, and a slight tilt ends the episode. So standing still
/// is a trap.
struct PaidToLive(Locomotion);

impl LaneTask for PaidToLive {
    type Notes = Terrain;

    #[inline(always)]
    fn variables(&self) -> usize {
        self.0.variables()
    }

    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn reset(&self, seed: Seed, state: &mut [f32]) -> Terrain {
        self.0.reset(seed, state)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        self.0.observe(state, inputs);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        let step = self.0.step(state, outputs);
        let mut inputs = [step.reward; HOPPER_INPUTS];
        self.0.observe(state, &mut inputs);
        let has_tilted = inputs[0].splat(MOST_TILT).below(inputs[0].abs());
        LaneStep {
            reward: step.reward + WorldSettings::default().step,
            done: step.done | has_tilted,
        }
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, state: LaneState<'_, L>, terrain: &mut Terrain) {
        self.0.follow(state, terrain);
    }
}
