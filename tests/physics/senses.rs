//! Rangefinders against a march along each ray, and poses against themselves.

use super::*;

#[test]
fn rangefinders_agree_with_a_march_along_the_ray() {
    let (mut rng, mut hits) = (Seed(1).rng(), 0);
    for case in 0..300 {
        let heights = Vec::from_iter((0..60).map(|_| rng.within(0.7)));
        let terrain = match case % 2 {
            0 => Terrain::from_heights(&heights),
            _ => Terrain::from_cells(heights.chunks(2).map(|pair| [pair[0], pair[1]])),
        };
        let (terrain, [x, y]) = (terrain.unwrap(), [7.5 + rng.within(3.0), 1.2 + rng.within(0.49)]);
        let angles = [0.0, std::f32::consts::FRAC_PI_2, rng.within(1.6), rng.within(3.2)];
        let rangefinders = angles.map(|angle| Rangefinder { angle, range: 4.0 }).into();
        let settings = WorldSettings { rangefinders, ..Default::default() };
        let (scene, mut shares) =
            (Scene::new(vec![block()], settings, terrain, at(x, y)), [0.0; 4]);
        scene.world.ranges(&scene.state, &mut shares);
        for (angle, share) in angles.into_iter().zip(shares) {
            let is_under = |share: &f32| {
                let (x, y) =
                    (x + 4.0 * share * libm::sinf(angle), y - 4.0 * share * libm::cosf(angle));
                let [left, right] = scene.terrain.cells()[(x / 0.5) as usize];
                y < left + (right - left) * (x / 0.5).fract()
            };
            let expected = (0..10_000).map(|step| step as f32 / 10_000.0).find(is_under);
            assert_near(share, expected.unwrap_or(1.0), 1e-3);
            hits += usize::from(expected.is_some());
        }
    }
    assert!((500..900).contains(&hits), "{hits}");
}

#[test]
fn a_pose_reads_back_and_puts_limbs_where_geometry_says() {
    let arm = Limb::rod("arm", [0.5, 0.0], [1.5, 0.0], 0.1).hinged(Hinge::new("block", [0.5, 0.0]));
    let quarter = std::f32::consts::FRAC_PI_2;
    let pose = Pose {
        velocity: [1.0, 2.0],
        angles: vec![quarter; 2],
        spins: vec![2.0, 1.0],
        ..at(3.0, 4.0)
    };
    let scene = Scene::new(vec![block(), arm], Default::default(), Terrain::flat(), pose.clone());
    let numbers =
        |pose: Pose| [&pose.position[..], &pose.velocity, &pose.angles, &pose.spins].concat();
    let (world, state, arm) = (&scene.world, &scene.state, scene.limb("arm"));
    let actual = [
        numbers(world.pose(state)),
        [world.centre(state, arm), world.velocity(state, arm)].concat(),
    ];
    let expected = [numbers(pose), vec![2.5, 4.5, 0.0, 0.5]];
    actual.concat().into_iter().zip(expected.concat()).for_each(|(a, b)| assert_near(a, b, 1e-5));
}

#[test]
fn a_creature_that_is_drawn_on_the_ground_sees_from_its_root() {
    let body = Limb::rod("body", [2.0, 1.0], [3.0, 1.0], 0.2);
    let leg = Limb::rod("leg", [2.5, 1.0], [2.5, 0.0], 0.1).hinged(Hinge::new("body", [2.5, 1.0]));
    let rangefinders = vec![Rangefinder { angle: 0.0, range: 2.0 }];
    let settings = WorldSettings { rangefinders, ..Default::default() };
    let (mut scene, mut shares) =
        (Scene::new(vec![body, leg], settings, Terrain::flat(), at(0.0, 0.0)), [0.0]);
    scene.world.stand(&mut scene.state, &scene.terrain, &Pose::default());
    scene.world.ranges(&scene.state, &mut shares);
    assert_near(shares[0], 0.51, 1e-4);
}
