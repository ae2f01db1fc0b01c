//! Random creatures under wild efforts, alone and in lanes.

use neatwork_math::{Kernel, Lanes, Rng, Simd};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const WILD: [f32; 6] = [f32::NAN, f32::INFINITY, -1e30, 1.0, -1.0, 0.0];

/// Its masses differ by up to a factor of 10,000, and its motors may be far too strong for them.
fn random_world(limbs: usize, rng: &mut Rng) -> World {
    let mut ends = vec![[0.0, 0.0]];
    let limb = |index: usize| {
        let parent = rng.index(index.max(1));
        let from = ends[parent + usize::from(index > 0)];
        let to = [from[0] + 0.1 + rng.unit() as f32 * 0.5, from[1] + rng.within(0.5)];
        ends.push(to);
        let limb = Limb::rod(index.to_string(), from, to, 0.1).mass(libm::exp10f(rng.within(2.0)));
        let hinge =
            Hinge::new(parent.to_string(), from).motor(libm::exp10f(1.0 + rng.within(3.0)), 20.0);
        let hinge = if rng.chance(0.7) { hinge.limits(rng.within(0.5) - 0.5, 0.0) } else { hinge };
        if index == 0 { limb } else { limb.hinged(hinge) }
    };
    let creature = Creature::new((0..limbs).map(limb)).unwrap();
    let rangefinders = [-1.0, 0.0, 1.4].map(|angle| Rangefinder { angle, range: 5.0 }).into();
    World::new(creature, WorldSettings { rangefinders, ..Default::default() }).unwrap()
}

fn random_terrain(rng: &mut Rng) -> Terrain {
    match rng.index(3) {
        0 => Terrain::flat(),
        1 => Terrain::hills(Seed(rng.bits()), 0.2),
        _ => Terrain::from_cells((0..100).map(|_| [rng.within(0.5), rng.within(0.5)])).unwrap(),
    }
}

/// Plays 16 creatures, in as many vectors as that takes, and gives the bits of all that they sense.
struct Play<'a, const LIMBS: usize>(&'a World<LIMBS>, u64);

impl<const LIMBS: usize> Kernel for Play<'_, LIMBS> {
    type Output = Vec<Vec<u32>>;

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) -> Self::Output {
        let (world, mut sensed) = (self.0, vec![Vec::new(); 16]);
        for (block, sensed) in sensed.chunks_mut(L::WIDTH).enumerate() {
            let (mut state, mut own) =
                (vec![zero; world.variables()], vec![0.0; world.variables()]);
            let mut lanes = Vec::new();
            for lane in 0..L::WIDTH {
                let mut rng = Seed(self.1).derive((block * L::WIDTH + lane) as u64).rng();
                let terrain = random_terrain(&mut rng);
                world.stand(&mut own, &terrain, &at(20.0, 0.0));
                state.iter_mut().zip(&own).for_each(|(all, &one)| all.lanes_mut()[lane] = one);
                lanes.push((terrain, rng));
            }
            for _ in 0..100 {
                let mut efforts = vec![zero; world.creature().motors().count()];
                for (lane, (_, rng)) in lanes.iter_mut().enumerate() {
                    for effort in &mut efforts {
                        effort.lanes_mut()[lane] =
                            WILD.get(rng.index(12)).map_or(rng.within(1.0), |&x| x);
                    }
                }
                world.step(&mut state, &efforts);
                for (lane, (terrain, _)) in lanes.iter().enumerate() {
                    world.follow(LaneState::of(&mut state, lane), terrain);
                }
                let mut senses = vec![zero; 3];
                world.ranges(&state, &mut senses);
                for limb in world.creature().limbs() {
                    senses.extend(
                        [world.centre(&state, limb), world.velocity(&state, limb)].concat(),
                    );
                    senses.push(world.depth(&state, limb));
                }
                for (lane, sensed) in sensed.iter_mut().enumerate() {
                    sensed.extend(senses.iter().map(|sense| sense.lanes()[lane].to_bits()));
                }
            }
        }
        sensed
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_effort_blows_a_state_up_or_touches_another_lane(
        limbs in prop_oneof![9 => 1..8usize, 1 => Just(MAX_LIMBS)],
        seed: u64,
    ) {
        let world = random_world(limbs, &mut Seed(seed).rng());
        let alone = Simd::Off.run(Play(&world, seed));
        let greatest = alone.iter().flatten().map(|&bits| f32::from_bits(bits).abs()).max_by(f32::total_cmp);
        prop_assert!(greatest.unwrap() < 300.0, "{greatest:?}");
        for simd in [Simd::Auto, Simd::Baseline] {
            prop_assert!(simd.run(Play(&world, seed)) == alone);
        }
    }
}

#[test]
fn unrolling_changes_no_bit() {
    let world = random_world(3, &mut Seed(1).rng());
    let unrolled = world.clone().unrolled::<3>().unwrap();
    assert!(Play(&unrolled, 1).run(0.0) == Play(&world, 1).run(0.0));
}

#[test]
fn a_limp_creature_comes_to_rest_on_any_ground() {
    let mut rng = Seed(2).rng();
    for _ in 0..200 {
        let arm = |name, way: f32| {
            let hinge = Hinge::new("block", [0.5 * way, 0.0]).limits(-1.0, 1.0);
            Limb::rod(name, [0.5 * way, 0.0], [1.2 * way, 0.0], 0.1).hinged(hinge)
        };
        let limbs = vec![block(), arm("left", -1.0), arm("right", 1.0)];
        let mut scene =
            Scene::new(limbs, Default::default(), random_terrain(&mut rng), at(20.0, 4.0));
        scene.run(15.0, &[]);
        let [x, y] = scene.position();
        scene.run(1.0, &[]);
        assert_near(scene.position()[0], x, 0.03);
        assert_near(scene.position()[1], y, 0.03);
        let depths =
            scene.world.creature().limbs().map(|limb| scene.world.depth(&scene.state, limb));
        assert_near(depths.fold(0.0, f32::max), 0.0, 0.05);
    }
}
