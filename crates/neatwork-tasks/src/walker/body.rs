//! The walker's body and senses, with the measures of Gymnasium's.

use neatwork_core::Point;
use neatwork_math::{cos, sin};
use neatwork_physics::{Creature, Error, Hinge, Limb, Rangefinder, World, WorldSettings};

use super::course::CELL;

/// Gymnasium gives its lengths in pixels.
const PIXEL: f32 = 1.0 / 30.0;
const HULL: [Point; 5] = [[-30.0, 9.0], [6.0, 9.0], [34.0, 1.0], [34.0, -8.0], [-30.0, -8.0]];
const HIP: Point = [0.0, -8.0 * PIXEL];
const SEGMENT: f32 = 34.0 * PIXEL;
const THIGH_WIDTH: f32 = 8.0 * PIXEL;
const TORQUE: f32 = 80.0;
/// The hips' and the knees' speeds.
pub(super) const SPEEDS: [f32; 2] = [4.0, 6.0];
pub(super) const LIMBS: usize = 5;
pub(super) const RANGEFINDERS: usize = 10;
pub(super) const SECONDS: f32 = 0.02;
/// Box2D takes the geometric mean of the ground's 2.5 and a leg's 0.2, or the hull's 0.1.
pub(super) const LEG_FRICTION: f32 = std::f32::consts::FRAC_1_SQRT_2;
const HULL_FRICTION: f32 = 0.5;
pub(super) const SKIN: f32 = 0.02;

/// The hull, and then each leg's thigh and shin.
pub(super) fn world() -> Result<World<LIMBS>, Error> {
    let hull = Limb::polygon("hull", HULL.map(|corner| corner.map(|pixels| pixels * PIXEL)));
    let mut limbs = vec![hull.density(5.0).friction(HULL_FRICTION)];
    // A hip's angle is counted from a slight tilt of its leg.
    for (side, tilt) in [("first", -0.05), ("second", 0.05)] {
        let down = |length: f32| [HIP[0] + length * sin(tilt), HIP[1] - length * cos(tilt)];
        let (thigh, knee, foot) = (format!("{side} thigh"), down(SEGMENT), down(2.0 * SEGMENT));
        let leg = [
            Limb::rod(&thigh, HIP, knee, THIGH_WIDTH)
                .hinged(Hinge::new("hull", HIP).limits(-0.8, 1.1).motor(TORQUE, SPEEDS[0])),
            Limb::rod(format!("{side} shin"), knee, foot, 0.8 * THIGH_WIDTH)
                .hinged(Hinge::new(&thigh, knee).limits(-1.6, -0.1).motor(TORQUE, SPEEDS[1])),
        ];
        limbs.extend(leg.map(|limb| limb.density(1.0).friction(LEG_FRICTION)));
    }
    let rangefinder = |index| Rangefinder { angle: 0.15 * index as f32, range: 160.0 * PIXEL };
    let settings = WorldSettings {
        gravity: 10.0,
        step: SECONDS,
        substeps: 1,
        passes: 6,
        cell_width: CELL,
        // The grass is too gentle to reach far into a limb.
        ledge_slope: 0.5,
        skin: SKIN,
        play: 2f32.to_radians(),
        rangefinders: (0..RANGEFINDERS).map(rangefinder).collect(),
    };
    World::new(Creature::new(limbs)?, settings)?.unrolled()
}
