//! The four-legged example in rapier2d, with the solver's default settings.
//!
//! Impulse joints, a height field and cuboids are its fastest way. Multibody joints, or more
//! iterations, carry a champion farther, but take about three times as long.

use neatwork::{
    arena::{LaneTask, Rules},
    prelude::*,
};
use neatwork_physics::{LimbId, Pose, Terrain, World, effort_of};
use rapier2d::prelude::*;

use crate::{four_legs, neatwork_runs::evolve_four_legs, workload::*};

const EPISODES: u64 = 100;
/// Each leg's hip and knee, as the example has them: the limits, the torque and the speed.
const HINGES: [([f32; 2], f32, f32); 2] = [([-0.9, 0.7], 30.0, 6.0), ([-1.2, 0.5], 20.0, 8.0)];
const FRICTION: f32 = 1.0;
/// The places of the body and the shins among the limbs.
const BODY: usize = 0;
const FEET: [usize; 4] = [2, 4, 6, 8];
/// So high that only its torque keeps a motor from its speed.
const MOTOR_GAIN: f32 = 1e6;
/// The level cells before the start.
const CELLS_BEHIND: usize = 40;
/// In metres: less than the body's thickness, and farther than a creature gets by falling over.
const MAX_GAP: f32 = 0.25;
const MIN_DISTANCE: f32 = 2.0;

/// It plays the network that neatwork evolves from the same seed.
pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let Workload::FourLegs = workload else { return None };
    let outcome = evolve_four_legs(seed);
    let (mut network, links) = (outcome.champion, outcome.last.mean_connections);
    let task = || four_legs::task().expect("the creature is sound");
    let (task, arena) = (task(), task().arena());
    let (world, max_steps) = (four_legs::world().expect("it is sound"), task.spec().max_steps);

    let (mut total, mut distances) = (Work { links, ..Work::default() }, [0.0; 2]);
    for episode in (0..EPISODES).map(|episode| Seed(seed).derive(episode)) {
        let mut state = vec![0.0; task.variables()];
        let terrain = task.reset(episode, &mut state);
        let mut replica = Replica::new(&world, &state, &terrain);
        let (mut seen, mut expected) = (Vec::new(), vec![0.0; network.inputs()]);
        replica.observe(&mut seen);
        task.observe(&state, &mut expected);
        // A foot starts at the very edge of the ground's skin, so its touch is a matter of rounding.
        let touches = 4 + 2 * replica.hinges.len();
        expected[touches..][..FEET.len()].fill(0.0);
        let is_same = seen.iter().zip(&expected).all(|(one, other)| (one - other).abs() < 1e-3);
        assert!(is_same && seen.len() == expected.len(), "it sees {seen:?}, not {expected:?}");

        // The first step finishes building the world, so it does not count.
        network.reset();
        replica.step(network.activate(&seen));
        let work = timed(|| {
            let mut steps = 0;
            while 1 + steps < max_steps && !replica.touches(BODY) {
                replica.observe(&mut seen);
                replica.step(network.activate(&seen));
                steps += 1;
            }
            (steps, links)
        });
        (total.seconds, total.units) = (total.seconds + work.seconds, total.units + work.units);
        assert!(replica.is_whole(), "the creature has come apart");

        network.reset();
        let path = arena.path(&mut network, episode, Rules::default());
        distances[0] += replica.body(BODY).translation().x;
        distances[1] += path.last().expect("it has a position")[0];
    }
    let [there, here] = distances.map(|sum| sum / EPISODES as f32);
    eprintln!("Seed {seed}'s champion gets {there:.1} m in rapier2d, and {here:.1} m in neatwork.");
    assert!(there > MIN_DISTANCE, "the champion does not walk");
    Some(total)
}

/// A copy of the creature and its ground.
struct Replica {
    physics: PhysicsWorld,
    ground: ColliderHandle,
    limbs: Vec<(RigidBodyHandle, ColliderHandle)>,
    hinges: Vec<ImpulseJointHandle>,
    rays: Vec<Vector>,
}

impl Replica {
    fn new(world: &World, state: &[f32], terrain: &Terrain) -> Self {
        let (creature, settings) = (world.creature(), world.settings());
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vector::new(0.0, -settings.gravity);
        physics.integration_parameters.dt = settings.step;
        physics.integration_parameters.max_ccd_substeps = 0;
        let ground = physics.insert_collider(ground(world, terrain), None);

        let mut picture = vec![0.0; world.variables()];
        world.place(&mut picture, &Terrain::flat(), &Pose::default());
        let (mut limbs, mut hinges) = (Vec::new(), Vec::new());
        for limb in creature.limbs() {
            let body = RigidBodyBuilder::dynamic().translation(origin(world, state, limb));
            let body = body.rotation(world.angle(state, limb)).can_sleep(false);
            limbs.push(physics.insert(body, rod(world, &picture, limb)));
        }
        let children = creature.limbs().zip(&limbs).skip(1);
        for ((limb, &(body, _)), &(limits, ..)) in children.zip(HINGES.iter().cycle()) {
            let parent = creature.parent(limb);
            let anchor = origin(world, &picture, limb) - origin(world, &picture, parent);
            let joint = RevoluteJointBuilder::new().local_anchor1(anchor).limits(limits);
            let place = creature.limbs().position(|other| other == parent).expect("it is a limb");
            hinges.push(physics.insert_impulse_joint(limbs[place].0, body, joint));
        }
        let rays = settings.rangefinders.iter();
        let rays = rays.map(|ray| Vector::new(ray.angle.sin(), -ray.angle.cos()) * ray.range);
        Self { physics, ground, limbs, hinges, rays: rays.collect() }
    }

    fn body(&self, limb: usize) -> &RigidBody {
        &self.physics.bodies[self.limbs[limb].0]
    }

    /// Each hinge, with its parent and its child.
    fn hinges(&self) -> impl Iterator<Item = (&GenericJoint, &RigidBody, &RigidBody)> {
        self.hinges.iter().map(|&handle| {
            let joint = self.physics.impulse_joints.get(handle).expect("none is removed");
            (&joint.data, &self.physics.bodies[joint.body1()], &self.physics.bodies[joint.body2()])
        })
    }

    fn touches(&self, limb: usize) -> bool {
        self.physics.contact_pairs_with(self.limbs[limb].1).any(ContactPair::has_any_active_contact)
    }

    fn is_whole(&self) -> bool {
        self.hinges().all(|(joint, parent, child)| {
            (parent.position() * joint.local_anchor1()).distance(child.translation()) < MAX_GAP
        })
    }

    fn observe(&self, inputs: &mut Vec<f32>) {
        let (root, ground) = (self.body(BODY), &self.physics.colliders[self.ground]);
        inputs.clear();
        inputs.extend([root.rotation().angle(), root.angvel(), root.linvel().x, root.linvel().y]);
        for (_, parent, child) in self.hinges() {
            let turn = parent.rotation().inverse() * *child.rotation();
            inputs.extend([turn.angle(), child.angvel() - parent.angvel()]);
        }
        inputs.extend(FEET.map(|foot| f32::from(self.touches(foot))));
        for &way in &self.rays {
            let ray = Ray::new(root.translation(), way);
            // A height field can report a hit beyond the ray's end.
            let hit = ground.shape().cast_ray(ground.position(), &ray, 1.0, true);
            inputs.push(hit.map_or(1.0, |share| share.min(1.0)));
        }
    }

    fn step(&mut self, outputs: &[f32]) {
        let motors = self.hinges.iter().zip(HINGES.iter().cycle());
        for ((&handle, (_, torque, speed)), &output) in motors.zip(outputs) {
            let (joint, effort) =
                (self.physics.impulse_joints.get_mut(handle, false), effort_of(output));
            let joint = &mut joint.expect("none is removed").data;
            joint.set_motor_velocity(JointAxis::AngX, speed.copysign(effort), MOTOR_GAIN);
            joint.set_motor_max_force(JointAxis::AngX, torque * effort.abs());
        }
        self.physics.step();
    }
}

fn ground(world: &World, terrain: &Terrain) -> ColliderBuilder {
    let mut heights = vec![0.0; CELLS_BEHIND];
    heights.extend(terrain.cells().iter().map(|&[left, _]| left));
    let settings = world.settings();
    let width = (heights.len() - 1) as f32 * settings.cell_width;
    let middle = width / 2.0 - CELLS_BEHIND as f32 * settings.cell_width;
    ColliderBuilder::heightfield(heights, Vector::new(width, 1.0))
        .translation(Vector::new(middle, 0.0))
        .friction(FRICTION)
        // Limbs then rest at the same height in both.
        .contact_skin(0.75 * settings.skin)
}

/// A rod's first and last corners are at the end that it starts from.
fn corners(world: &World, state: &[f32], limb: LimbId) -> [Vector; 4] {
    Vec::from_iter(world.corners(state, limb).map(Vector::from)).try_into().expect("it is a rod")
}

/// The creature's position for the root. Every other limb is hinged where it starts.
fn origin(world: &World, state: &[f32], limb: LimbId) -> Vector {
    let [first, .., last] = corners(world, state, limb);
    if limb == world.creature().root() {
        world.position(state).into()
    } else {
        first.midpoint(last)
    }
}

/// A limb around its origin. It collides with the ground alone.
fn rod(world: &World, picture: &[f32], limb: LimbId) -> ColliderBuilder {
    let [a, b, c, _] = corners(world, picture, limb);
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_2);
    ColliderBuilder::cuboid(a.distance(b) / 2.0, b.distance(c) / 2.0)
        .translation(a.midpoint(c) - origin(world, picture, limb))
        .rotation((b - a).to_angle())
        .mass(world.creature().mass_and_inertia(limb).0)
        .friction(FRICTION)
        .collision_groups(groups.with_filter(Group::GROUP_1))
}
