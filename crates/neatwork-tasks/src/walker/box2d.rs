//! What a controller can feel of Box2D's own ways, which Gymnasium's walker has as well as its physics.

use neatwork_math::{Lanes, Mask, Rng, round};
use neatwork_physics::{LimbId, Pose, World};

use super::{
    body::{LEG_FRICTION, LIMBS, SECONDS, SKIN},
    course::CELL,
};

/// The numbers that each shin's senses keep in the state.
pub(super) mod shin {
    /// The contact flag, as it is observed and as it will be after the next step without an impact.
    pub const FLAG: usize = 0;
    pub const NEXT_FLAG: usize = 1;
    /// The first and last cell that it touches.
    pub const FIRST: usize = 2;
    pub const LAST: usize = 3;
    /// What an impact adds to the knee's observed angle and speed.
    pub const TURN: usize = 4;
    pub const SPIN: usize = 5;
    /// The knee's last effort.
    pub const EFFORT: usize = 6;
    pub const SIZE: usize = 7;
}

/// Box2D's continuous collision stops a limb that would end a step deeper than this in the skin.
const IMPACT_DEPTH: f32 = 0.75 * SKIN;
const NO_CELL: f32 = 1e9;
/// What the first step adds to a hip's and a knee's angle, give or take the spread, and to the
/// hull's height. They are measured in Gymnasium.
const BUCKLE: [f32; 2] = [0.28, -0.65];
const BUCKLE_SPREAD: f32 = 0.06;
const LIFT: f32 = 0.045;
/// On straight legs, the solver finds the joints' first speeds only to within about this.
const SPEED_SPREAD: f32 = 2.0;

/// Brings a shin's senses up to date after a step.
///
/// Each cell of ground is a body of its own to Box2D. Gymnasium clears the flag when the shin leaves
/// any of them, even if it stands on the next. It learns of that a step late, and of impacts at once.
#[inline(always)]
pub(super) fn sense<L: Lanes>(world: &World<LIMBS>, state: &[L], limb: LimbId, own: &mut [L]) {
    let (zero, [x, _]) = (state[0].splat(0.0), world.centre(state, limb));
    let (mut left, mut right) = (zero + NO_CELL, zero - NO_CELL);
    let (mut depth, mut offset, mut normal) = (zero + IMPACT_DEPTH, [zero; 2], [zero; 2]);
    for contact in world.contacts(state, limb) {
        let (touches, across) = (zero.below(contact.depth), contact.offset[0]);
        if touches.bits() == 0 {
            continue;
        }
        left = (touches & across.below(left)).select(across, left);
        right = (touches & right.below(across)).select(across, right);
        let is_deeper = depth.below(contact.depth);
        depth = is_deeper.select(contact.depth, depth);
        for axis in 0..2 {
            offset[axis] = is_deeper.select(contact.offset[axis], offset[axis]);
            normal[axis] = is_deeper.select(contact.normal[axis], normal[axis]);
        }
    }
    let touches = !right.below(left);
    let first = touches.select(cell(x + left - SKIN), zero + NO_CELL);
    let last = touches.select(cell(x + right + SKIN), zero - NO_CELL);
    let has_begun = first.below(own[shin::FIRST]) | own[shin::LAST].below(last);
    let has_ended = own[shin::FIRST].below(first) | last.below(own[shin::LAST]);
    let is_impact = zero.splat(IMPACT_DEPTH).below(depth);
    own[shin::FLAG] = (has_begun & is_impact).select(zero + 1.0, own[shin::NEXT_FLAG]);
    own[shin::NEXT_FLAG] = has_ended.select(zero, has_begun.select(zero + 1.0, own[shin::FLAG]));
    (own[shin::FIRST], own[shin::LAST]) = (first, last);

    // Box2D stops the shin as if it had no knee, and joins it on again only in the next step.
    let ((mass, inertia), spin) =
        (world.creature().mass_and_inertia(limb), world.spin(state, limb));
    let [vx, vy] = world.velocity(state, limb);
    let arms = [
        offset[0] * normal[1] - offset[1] * normal[0],
        -(offset[0] * normal[0] + offset[1] * normal[1]),
    ];
    let rising = vx * normal[0] + vy * normal[1] + spin * arms[0];
    let sliding = vx * normal[1] - vy * normal[0] + spin * arms[1];
    let (give, coupling) = (1.0 / inertia, arms[0] * arms[1] * (1.0 / inertia));
    let [soft, slack] =
        [arms[0] * arms[0] * give + 1.0 / mass, arms[1] * arms[1] * give + 1.0 / mass];
    // The ratio of friction to pressure that would stop it dead, as far as the ground has that.
    let (press, drag) = (sliding * coupling - rising * slack, rising * coupling - sliding * soft);
    let ratio = (drag / press.at_least(1e-9)).at_least(-LEG_FRICTION).at_most(LEG_FRICTION);
    let impulse = -rising / (soft + ratio * coupling).at_least(1.0 / mass);
    let is_stopped = is_impact & rising.below(zero);
    let kick = is_stopped.select(impulse * (arms[0] + ratio * arms[1]) * give, zero);
    let remaining = ((depth - IMPACT_DEPTH) / (-rising).at_least(1e-3)).at_most(SECONDS);
    (own[shin::SPIN], own[shin::TURN]) = (kick, is_stopped.select(kick * remaining, zero));
}

/// The senses of a shin that has just been placed.
pub(super) fn start(world: &World<LIMBS>, state: &[f32], limb: LimbId, own: &mut [f32]) {
    own.fill(0.0);
    (own[shin::FIRST], own[shin::LAST]) = (NO_CELL, -NO_CELL);
    sense(world, state, limb, own);
    (own[shin::FLAG], own[shin::TURN], own[shin::SPIN]) = (own[shin::NEXT_FLAG], 0.0, 0.0);
}

/// The pose after the first step, given the one before it and the speeds that it ended with.
///
/// The walker starts with its shins pushed a fifth of a metre up into its thighs. Box2D joins them by
/// buckling each leg, the wrong way if the first action straightens the knee in time. Whether it does
/// hangs on small things, so here it is a matter of chance, and a champion must cope with both.
pub(super) fn buckled(start: &Pose, mut pose: Pose, knee_efforts: [f32; 2], rng: &mut Rng) -> Pose {
    let moved = |from: f32, speed: f32| from + speed * SECONDS;
    pose.position = [0, 1].map(|axis| moved(start.position[axis], pose.velocity[axis]));
    pose.position[1] += LIFT;
    pose.angles =
        start.angles.iter().zip(&pose.spins).map(|(&from, &speed)| moved(from, speed)).collect();
    pose.spins[1..].iter_mut().for_each(|speed| *speed += rng.within(SPEED_SPREAD));
    for (leg, effort) in pose.angles[1..].chunks_exact_mut(2).zip(knee_efforts) {
        let is_wrong_way = rng.chance(((effort - 0.1) / 0.6).clamp(0.0, 0.8).into());
        let way = if is_wrong_way { -1.0 } else { 1.0 };
        leg.iter_mut()
            .zip(BUCKLE)
            .for_each(|(angle, buckle)| *angle += way * buckle + rng.within(BUCKLE_SPREAD));
    }
    pose
}

#[inline(always)]
fn cell<L: Lanes>(x: L) -> L {
    round(x * (1.0 / CELL) - 0.5)
}
