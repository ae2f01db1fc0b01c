//! Motion against what mechanics says.

use std::f32::consts::TAU;

use super::*;

const GRAVITY: f32 = 9.81;

/// A heavy stand on the ground, with a rod of 1 m and 1 kg that hangs at a height of 2 m.
fn pendulum(hinge: impl Fn(Hinge) -> Hinge, angle: f32, step: f32) -> Scene {
    let limbs = vec![
        block().mass(10_000.0),
        Limb::rod("rod", [0.0, 2.0], [0.0, 1.0], 0.01)
            .mass(1.0)
            .hinged(hinge(Hinge::new("block", [0.0, 2.0]))),
    ];
    let pose = Pose { angles: vec![0.0, angle], ..at(0.0, 0.115) };
    Scene::new(limbs, WorldSettings { step, ..Default::default() }, Terrain::flat(), pose)
}

#[test]
fn a_pendulum_has_its_period() {
    // The second is for a wide swing, by the elliptic integral.
    for (angle, lengthening) in [(0.05, 1.000_16), (1.0, 1.066_33)] {
        let mut scene = pendulum(|hinge| hinge, angle, 0.001);
        let (rod, mut crossings, mut last) = (scene.limb("rod"), Vec::new(), angle);
        for step in 0..4000 {
            scene.run(0.001, &[]);
            let angle = scene.world.hinge_angle(&scene.state, rod);
            crossings.extend((last > 0.0 && angle <= 0.0).then_some(step as f32 * 0.001));
            last = angle;
        }
        assert_near(
            crossings[1] - crossings[0],
            TAU * (2.0 / (3.0 * GRAVITY)).sqrt() * lengthening,
            0.003,
        );
    }
}

#[test]
fn a_motor_has_its_torque_and_its_speed_and_stops_at_a_limit() {
    let motor = |hinge: Hinge| hinge.limits(-1.0, 2.5).motor(10.0, 1.0);
    // Held level, the rod needs half its weight in torque.
    for (effort, way) in [(0.47, -1.0), (0.51, 1.0)] {
        let mut scene = pendulum(motor, TAU / 4.0, 0.02);
        scene.run(0.2, &[effort]);
        let speed = scene.world.hinge_speed(&scene.state, scene.limb("rod"));
        assert_near(speed, way * (10.0 * effort - GRAVITY / 2.0).abs() * 3.0 * 0.2, 0.003);
    }
    let mut scene = pendulum(motor, 0.0, 0.02);
    let rod = scene.limb("rod");
    scene.run(1.0, &[1.0]);
    assert_near(scene.world.hinge_speed(&scene.state, rod), 1.0, 1e-3);
    for (effort, limit) in [(1.0, 2.5), (-1.0, -1.0)] {
        scene.run(5.0, &[effort]);
        assert_near(scene.world.hinge_angle(&scene.state, rod), limit, 0.011);
    }
}

/// The momentum, the angular momentum about the origin and the energy, summed over the limbs.
fn totals(Scene { world, state, .. }: &Scene) -> [f32; 4] {
    world.creature().limbs().fold([0.0; 4], |[px, py, angular, energy], limb| {
        let (mass, inertia) = world.creature().mass_and_inertia(limb);
        let ([x, y], [vx, vy]) = (world.centre(state, limb), world.velocity(state, limb));
        let spin = world.spin(state, limb);
        let own = (mass * (vx * vx + vy * vy) + inertia * spin * spin) / 2.0;
        [
            px + mass * vx,
            py + mass * vy,
            angular + mass * (x * vy - y * vx) + inertia * spin,
            energy + own,
        ]
    })
}

/// A branched creature that tumbles, far above the ground and without gravity.
fn tumbling(substeps: usize) -> Scene {
    let hinge = |parent, at| Hinge::new(parent, at).motor(0.3, 3.0);
    let limbs = vec![
        Limb::rod("hand", [1.0, 0.5], [1.2, 1.1], 0.1).hinged(hinge("arm", [1.0, 0.5])),
        block(),
        Limb::rod("arm", [0.5, 0.0], [1.0, 0.5], 0.1).hinged(hinge("block", [0.5, 0.0])),
        Limb::polygon("tail", [[-0.4, 0.0], [-1.0, 0.3], [-1.0, -0.4]])
            .hinged(hinge("block", [-0.5, 0.1])),
    ];
    let pose = Pose { velocity: [0.1, 0.2], spins: vec![2.0, 1.0, -1.5, 1.0], ..Pose::default() };
    let ground = Terrain::from_heights(&[-100.0]).unwrap();
    Scene::new(limbs, WorldSettings { gravity: 0.0, substeps, ..Default::default() }, ground, pose)
}

#[test]
fn momentum_and_energy_are_conserved_ever_better_with_shorter_steps() {
    let losses = [1, 10, 100].map(|substeps| {
        let mut scene = tumbling(substeps);
        let [px, py, angular, energy] = totals(&scene);
        scene.run(2.0, &[]);
        let after = totals(&scene);
        assert_near(after[0], px, 1e-3);
        assert_near(after[1], py, 1e-3);
        [(1.0 - after[2] / angular).abs(), (1.0 - after[3] / energy).abs()]
    });
    assert!(losses[0].iter().all(|&loss| loss < 0.1), "{losses:?}");
    assert!(losses[1].iter().all(|&loss| loss < 0.01), "{losses:?}");
    assert!(losses[2].iter().all(|&loss| loss < 0.002), "{losses:?}");
}

#[test]
fn limbs_that_whirl_fast_do_not_gain_energy() {
    for spin in [5.0, 15.0, 30.0] {
        let mut scene = tumbling(1);
        let pose = Pose { spins: vec![spin, spin, -spin, -spin], ..Pose::default() };
        scene.world.place(&mut scene.state, &scene.terrain, &pose);
        let energy = totals(&scene)[3];
        for _ in 0..20 {
            scene.run(0.5, &[]);
            assert!(totals(&scene)[3] < energy, "{spin}");
        }
    }
}

#[test]
fn motors_change_neither_momentum_nor_angular_momentum() {
    let mut scene = tumbling(20);
    let before = totals(&scene);
    scene.run(1.0, &[1.0, -1.0, 0.5]);
    let after = totals(&scene);
    (0..3).for_each(|index| assert_near(after[index], before[index], 0.01 * before[index].abs()));
    assert!((after[3] / before[3] - 1.0).abs() > 0.1, "the motors have done no work");
}

#[test]
fn mass_and_inertia_are_a_rectangles_and_a_triangles() {
    let triangle = Limb::polygon("triangle", [[5.0, 5.0], [5.0, 8.0], [9.0, 5.0]]).density(2.0);
    for (limb, mass, inertia) in
        [(block(), 2.0, 2.0 * 1.04 / 12.0), (triangle, 12.0, 12.0 * 25.0 / 18.0)]
    {
        let creature = Creature::new([limb]).unwrap();
        let actual = creature.mass_and_inertia(creature.root());
        assert_near(actual.0, mass, 1e-5);
        assert_near(actual.1, inertia, 1e-5);
    }
}

#[test]
fn a_block_slides_beyond_the_angle_of_friction_and_as_fast_as_it_should() {
    for slope in [0.3f32, 0.48, 0.52, 0.9, -0.9] {
        let heights = Vec::from_iter((0..200).map(|edge| slope * 0.5 * (edge - 100) as f32));
        let angle = libm::atanf(slope);
        let pose = Pose { angles: vec![angle], ..at(50.0, 0.115 / libm::cosf(angle)) };
        let terrain = Terrain::from_heights(&heights).unwrap();
        let mut scene = Scene::new(vec![block().friction(0.5)], Default::default(), terrain, pose);
        scene.run(2.0, &[]);
        let [vx, vy] = scene.world.velocity(&scene.state, scene.limb("block"));
        let acceleration = GRAVITY * (libm::sinf(angle.abs()) - 0.5 * libm::cosf(angle)).max(0.0);
        assert_near((vx * vx + vy * vy).sqrt(), 2.0 * acceleration, 0.01);
    }
}

#[test]
fn a_block_falls_freely_comes_to_rest_and_skids_to_a_stop() {
    let mut scene =
        Scene::new(vec![block().friction(0.5)], Default::default(), Terrain::flat(), at(0.0, 10.0));
    let limb = scene.limb("block");
    scene.run(1.0, &[]);
    assert_near(scene.world.velocity(&scene.state, limb)[1], -GRAVITY, 1e-3);
    assert!(!scene.world.touches(&scene.state, limb));
    scene.run(2.0, &[]);
    assert_near(scene.position()[1], 0.115, 0.005);
    assert!(scene.world.touches(&scene.state, limb));

    let thrown = Pose { velocity: [-5.0, 0.0], ..at(0.0, 0.115) };
    scene.world.place(&mut scene.state, &scene.terrain, &thrown);
    scene.run(2.0, &[]);
    assert_near(scene.position()[0], -25.0 / GRAVITY, 0.06);
}

#[test]
fn walls_stop_a_block_and_a_ledge_holds_it_up() {
    let cells = |wall: usize| (0..20).map(move |cell| [if cell == wall { 1.0 } else { 0.0 }; 2]);
    for (start, speed, stop) in [(2.0, 3.0, 4.5), (8.0, -3.0, 6.0)] {
        let (terrain, pose) = (Terrain::from_cells(cells(10)).unwrap(), at(start, 0.115));
        let pose = Pose { velocity: [speed, 0.0], ..pose };
        let mut scene = Scene::new(vec![block().friction(0.05)], Default::default(), terrain, pose);
        scene.run(2.0, &[]);
        assert_near(scene.position()[0], stop, 0.02);
        assert_near(scene.position()[1], 0.115, 0.01);
    }
    // The block is wider than the post, so none of its own corners touches.
    let post = Terrain::from_cells(cells(10)).unwrap();
    let mut scene = Scene::new(vec![block()], Default::default(), post, at(5.25, 1.3));
    scene.run(3.0, &[]);
    assert_near(scene.position()[1], 1.115, 0.01);
    assert_near(scene.world.angle(&scene.state, scene.limb("block")), 0.0, 0.02);
}

#[test]
fn a_plank_rests_on_a_round_hill_and_across_two_posts() {
    let plank = || vec![Limb::rod("plank", [-1.0, 0.0], [1.0, 0.0], 0.2)];
    let fine = || WorldSettings { cell_width: 0.1, ..Default::default() };
    let dome = |edge| (0.5 - (edge as f32 * 0.1 - 5.0).powi(2)).max(0.0);
    let hill = Terrain::from_heights(&Vec::from_iter((0..100).map(dome))).unwrap();
    let posts = (0..100).map(|cell| [if [44, 55].contains(&cell) { 0.5 } else { 0.0 }; 2]);
    for terrain in [hill, Terrain::from_cells(posts).unwrap()] {
        let mut scene = Scene::new(plank(), fine(), terrain, Pose::default());
        scene.world.stand(&mut scene.state, &scene.terrain, &at(5.0, 0.0));
        assert_near(scene.position()[1], 0.62, 1e-4);
        scene.run(5.0, &[]);
        assert_near(scene.position()[0], 5.0, 0.02);
        assert_near(scene.position()[1], 0.615, 0.01);
        assert_near(scene.world.spin(&scene.state, scene.limb("plank")), 0.0, 0.02);
    }
}

#[test]
fn a_wall_of_narrow_cells_stops_a_fast_block() {
    for start in 0..20 {
        let wall =
            Terrain::from_cells((0..400).map(|cell| [if cell < 200 { 0.0 } else { 3.0 }; 2]));
        let settings = WorldSettings { cell_width: 0.05, ..Default::default() };
        let pose = Pose { velocity: [8.0, 0.0], ..at(8.0 + 0.01 * start as f32, 0.115) };
        let mut scene = Scene::new(vec![block().friction(0.1)], settings, wall.unwrap(), pose);
        scene.run(2.0, &[]);
        assert!(scene.position()[0] < 9.52 && scene.position()[1] < 0.13, "{:?}", scene.position());
    }
}

#[test]
fn a_block_without_friction_keeps_its_energy_over_gentle_hills() {
    let heights = Vec::from_iter((0..200).map(|edge| 0.1 * libm::cosf(edge as f32 * 0.15) - 0.1));
    let (terrain, pose) = (Terrain::from_heights(&heights).unwrap(), at(0.0, 0.115));
    let pose = Pose { velocity: [1.0, 0.0], ..pose };
    let mut scene = Scene::new(vec![block().friction(0.0)], Default::default(), terrain, pose);
    let energy = |scene: &Scene| totals(scene)[3] / 2.0 + GRAVITY * scene.position()[1];
    let before = energy(&scene);
    scene.run(25.0, &[]);
    assert!(scene.position()[0] > 30.0, "{:?}", scene.position());
    assert_near(energy(&scene), before, 0.1);
}
