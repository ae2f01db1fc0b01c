//! The physics against closed forms and brute force.

mod laws;
mod refusals;
mod robustness;
mod senses;

use neatwork_physics::*;

/// One creature, and its state.
struct Scene {
    world: World,
    terrain: Terrain,
    state: Vec<f32>,
}

impl Scene {
    fn new(limbs: Vec<Limb>, settings: WorldSettings, terrain: Terrain, pose: Pose) -> Self {
        let world = World::new(Creature::new(limbs).unwrap(), settings).unwrap();
        let mut state = vec![0.0; world.variables()];
        world.place(&mut state, &terrain, &pose);
        Self { world, terrain, state }
    }

    fn run(&mut self, seconds: f32, efforts: &[f32]) {
        for _ in 0..(seconds / self.world.settings().step).round() as usize {
            self.world.step_one(&mut self.state, efforts, &self.terrain);
        }
    }

    fn limb(&self, name: &str) -> LimbId {
        self.world.creature().limb(name).unwrap()
    }

    fn position(&self) -> Point {
        self.world.position(&self.state)
    }
}

fn at(x: f32, y: f32) -> Pose {
    Pose { position: [x, y], ..Pose::default() }
}

fn block() -> Limb {
    Limb::rod("block", [-0.5, 0.0], [0.5, 0.0], 0.2)
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, error: f32) {
    assert!((actual - expected).abs() <= error, "{actual} is not within {error} of {expected}");
}
