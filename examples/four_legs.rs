//! Describes a creature with four legs, evolves its gait on hills, and writes a page with a replay.

use neatwork::prelude::*;
use neatwork_physics::{
    Creature, Error, Hinge, Limb, Locomotion, Rangefinder, Terrain, World, WorldSettings,
};
use neatwork_report::Report;

/// One picture of the creature, seen from the side.
pub(crate) fn world() -> Result<World, Error> {
    let mut limbs = vec![Limb::rod("body", [-0.7, 0.0], [0.7, 0.0], 0.3).mass(8.0)];
    for (leg, x) in
        [("left hind", -0.55), ("right hind", -0.55), ("left fore", 0.55), ("right fore", 0.55)]
    {
        let (hip, knee, foot) = ([x, -0.1], [x + 0.15, -0.55], [x, -1.0]);
        let thigh = format!("{leg} thigh");
        limbs.push(
            Limb::rod(&thigh, hip, knee, 0.12)
                .hinged(Hinge::new("body", hip).limits(-0.9, 0.7).motor(30.0, 6.0)),
        );
        limbs.push(
            Limb::rod(format!("{leg} shin"), knee, foot, 0.08)
                .hinged(Hinge::new(thigh, knee).limits(-1.2, 0.5).motor(20.0, 8.0)),
        );
    }
    let rangefinders = [0.0, 0.6, 1.0].map(|angle| Rangefinder { angle, range: 3.0 }).into();
    World::new(Creature::new(limbs)?, WorldSettings { rangefinders, ..Default::default() })
}

pub(crate) fn task() -> Result<Locomotion, Error> {
    Locomotion::new(world()?)?.on(|seed| Terrain::hills(seed, 0.05)).ending_on("body")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arena = task()?.arena();
    let outcome = Neat::fitting(&arena).seed(1).max_evaluations(30_000).run_in(&arena)?;
    println!("{:.1} m in ten seconds, less its effort; see four_legs.html", outcome.fitness);
    Ok(Report::new("Four legs")
        .outcome(&outcome)
        .played_in(&arena, &outcome)
        .save("four_legs.html")?)
}
