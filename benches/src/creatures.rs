//! Large, noisy tasks for tuning the search: creatures that must get far over random hills.

use neatwork::prelude::Episodes;
use neatwork_physics::{Creature, Error, Hinge, Limb, Locomotion, Terrain, World, WorldSettings};

/// A body on one leg, with a hip, a knee and an ankle. Only the foot and the shin may touch the ground.
pub fn hopper() -> Result<Episodes, Error> {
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
    arena(limbs, 0.02, &["body", "thigh"])
}

/// A long body, which must not touch the ground, on a hind and a fore leg of three parts each.
pub fn runner() -> Result<Episodes, Error> {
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
    arena(limbs, 0.03, &["body"])
}

fn arena(
    limbs: impl IntoIterator<Item = Limb>,
    roughness: f32,
    fragile: &[&str],
) -> Result<Episodes, Error> {
    // These motors are strong for their limbs. With fewer substeps, gaits lean on the solver's errors.
    let settings = WorldSettings { substeps: 4, ..Default::default() };
    let task = Locomotion::new(World::new(Creature::new(limbs)?, settings)?)?;
    let task = task.on(move |seed| Terrain::hills(seed, roughness));
    Ok(fragile.iter().try_fold(task, |task, limb| task.ending_on(limb))?.arena())
}
