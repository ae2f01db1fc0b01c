//! What cannot work is refused by name.

use super::*;

fn leg(name: &str, parent: &str) -> Limb {
    Limb::rod(name, [0.0, 0.0], [0.0, -1.0], 0.1).hinged(Hinge::new(parent, [0.0, 0.0]))
}

#[test]
fn a_creature_that_cannot_work_is_refused_by_name() {
    let hinged = |hinge: Hinge| vec![block(), leg("leg", "block").hinged(hinge)];
    let hinge = || Hinge::new("block", [0.0, 0.0]);
    let shaped = |corners: &[Point]| vec![Limb::polygon("odd", corners.to_vec())];
    let many = (0..MAX_LIMBS).map(|number| leg(&number.to_string(), "block")).chain([block()]);
    let star = [[0.0, 1.0], [0.6, -0.8], [-1.0, 0.3], [1.0, 0.3], [-0.6, -0.8]];
    for (limbs, words) in [
        (vec![], "has 0 limbs"),
        (many.collect(), "has 33 limbs, but must have from 1 to 32"),
        (vec![block().mass(0.0)], r#""block" has a mass of 0.0"#),
        (vec![block().density(f32::NAN)], "a mass of NaN"),
        (vec![block().friction(-1.0)], "a friction of -1.0"),
        (vec![block(), leg("a", "b"), leg("b", "c"), leg("c", "b")], r#"["b", "c"] form a loop"#),
        (vec![leg("a", "a")], r#"["a"] form a loop"#),
        (vec![block(), leg("leg", "blok")], r#"no limb called "blok""#),
        (vec![block(), leg("block", "block")], r#"two limbs are called "block""#),
        ([vec![block()], shaped(&star[..3])].concat(), r#"neither "block" nor "odd" has a hinge"#),
        (hinged(hinge().limits(1.0, -1.0)), r#""leg" has the limits [1.0, -1.0]"#),
        (hinged(hinge().limits(f32::NAN, 1.0)), "the limits [NaN, 1.0]"),
        (hinged(hinge().motor(-1.0, 1.0)), "torque of -1.0"),
        (hinged(hinge().motor(1.0, f32::INFINITY)), "speed of inf"),
        (hinged(Hinge::new("block", [1e9, 0.0])), "a coordinate of"),
        (vec![Limb::rod("rod", [1.0, 1.0], [1.0, 1.0], 0.1)], r#""rod" has the corners"#),
        (shaped(&star[..2]), "a corner count of 2"),
        (shaped(&star), "convex"),
        (shaped(&[[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]), "convex"),
    ] {
        let error = Creature::new(limbs).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn so_is_a_world_a_terrain_or_a_task() {
    let world = |change: fn(&mut WorldSettings)| {
        let mut settings = WorldSettings::default();
        change(&mut settings);
        World::new(Creature::new([block()]).unwrap(), settings)
    };
    let far =
        |all: &mut WorldSettings| all.rangefinders = vec![Rangefinder { angle: 1.5, range: 900.0 }];
    for (error, words) in [
        (world(|all| all.step = 0.0).err(), "step = 0"),
        (world(|all| all.gravity = f32::NAN).err(), "gravity = NaN"),
        (world(|all| all.passes = 0).err(), "passes = 0"),
        (world(far).err(), "the limit is 1024"),
        (world(|_| {}).unwrap().unrolled::<2>().err(), "LIMBS = 2"),
        (Locomotion::new(world(|_| {}).unwrap()).err(), "motors = 0"),
        (Terrain::from_heights(&[0.0, f32::NAN]).err(), "height = NaN"),
    ] {
        let error = error.unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
