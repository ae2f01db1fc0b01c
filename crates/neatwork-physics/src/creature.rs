//! A checked tree of limbs, with the constants of its motion.
//!
//! Its coordinates are the centre of mass and each limb's angle. So its hinges cannot come apart,
//! and turning limbs cannot change its momentum.

use std::fmt::Debug;

use crate::{
    Error, Limb, MAX_CORNERS, MAX_LIMBS,
    limb::{Motor, Weight},
    polygon::Polygon,
    vector::Vector,
};

const MAX_COORDINATE: f32 = 1000.0;
const MIN_AREA: f32 = 1e-6;

/// A limb's place in the list that its creature was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LimbId(pub(crate) usize);

/// A tree of limbs that can be simulated.
#[derive(Clone, Debug)]
pub struct Creature {
    pub(crate) parts: Vec<Part>,
    /// In the order of their limbs.
    pub(crate) joints: Vec<Joint>,
    pub(crate) root: LimbId,
    pub(crate) mass: f32,
    /// Row after row: for limbs i and j, the sum over all limbs of mass × lever j seen from lever i.
    pub(crate) couplings: Vec<Vector>,
}

/// A limb, around its origin: its hinge or, for the root, the creature's position.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub shape: Polygon,
    pub mass: f32,
    /// About its own centre of mass.
    pub inertia: f32,
    pub friction: f32,
    /// One for each limb. Turned by those limbs' angles, they lead from the creature's centre of
    /// mass to this origin.
    pub levers: Vec<Vector>,
    /// The farthest that it gets from its own origin, and that it can get from the root's.
    pub radius: f32,
    pub reach: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub limb: usize,
    pub parent: usize,
    pub limits: [f32; 2],
    pub motor: Option<Motor>,
}

impl Creature {
    /// Checks the limbs, which may come in any order. Their motors take efforts in that order.
    pub fn new(limbs: impl IntoIterator<Item = Limb>) -> Result<Self, Error> {
        let limbs = Vec::from_iter(limbs);
        let count = limbs.len();
        if !(1..=MAX_LIMBS).contains(&count) {
            return Err(Error::LimbCount(count));
        }
        limbs.iter().try_for_each(check_values)?;
        let joints = joints(&limbs)?;
        let lineages: Vec<Vec<usize>> =
            (0..count).map(|limb| lineage(limb, &limbs, &joints)).collect::<Result<_, _>>()?;
        let root = lineages[0][lineages[0].len() - 1];
        if let Some(other) = lineages.iter().find_map(|all| all.last().filter(|&&own| own != root))
        {
            return Err(Error::TwoRoots(limbs[root].name.clone(), limbs[*other].name.clone()));
        }

        let root_origin = root_origin(&limbs[root]);
        let origin =
            |limb: usize| limbs[limb].hinge.as_ref().map_or(root_origin, |hinge| hinge.at.into());
        let mut parts: Vec<Part> =
            (0..count).map(|limb| part(&limbs[limb], origin(limb))).collect::<Result<_, _>>()?;
        for (part, lineage) in parts.iter_mut().zip(&lineages) {
            part.levers = vec![Vector::default(); count];
            for pair in lineage.windows(2) {
                part.levers[pair[1]] = origin(pair[0]) - origin(pair[1]);
            }
            part.reach = part.radius + part.levers.iter().map(|one| one.length()).sum::<f32>();
        }

        // So far the levers start at the root's origin.
        let mass: f32 = parts.iter().map(|part| part.mass).sum();
        let weighted = |limb| {
            let terms = parts.iter().enumerate();
            sum(terms.map(|(own, part)| part.centre_lever(own, limb) * (part.mass / mass)))
        };
        let centre = Vec::from_iter((0..count).map(weighted));
        for part in &mut parts {
            part.levers.iter_mut().zip(&centre).for_each(|(lever, &to)| *lever = *lever - to);
        }
        let coupling = |pair: usize| {
            sum(parts.iter().enumerate().map(|(own, part)| {
                let [i, j] = [pair / count, pair % count].map(|limb| part.centre_lever(own, limb));
                j.seen_from(i) * part.mass
            }))
        };
        let couplings = (0..count * count).map(coupling).collect();
        Ok(Self { parts, joints, root: LimbId(root), mass, couplings })
    }

    /// The limb of that name.
    pub fn limb(&self, name: &str) -> Result<LimbId, Error> {
        let found = self.parts.iter().position(|part| part.name == name);
        found.map(LimbId).ok_or_else(|| Error::UnknownLimb(name.into()))
    }

    /// Its limbs, in the order that they were given.
    #[inline(always)]
    pub fn limbs(&self) -> impl ExactSizeIterator<Item = LimbId> + use<> {
        (0..self.parts.len()).map(LimbId)
    }

    /// The limb that has no hinge.
    #[inline]
    pub fn root(&self) -> LimbId {
        self.root
    }

    /// The limbs whose hinges have motors, in the order of their efforts.
    pub fn motors(&self) -> impl Iterator<Item = LimbId> {
        self.joints.iter().filter(|joint| joint.motor.is_some()).map(|joint| LimbId(joint.limb))
    }

    /// A limb's name.
    pub fn name(&self, limb: LimbId) -> &str {
        &self.parts[limb.0].name
    }

    /// A limb's mass, and its moment of inertia about its own centre of mass.
    #[inline]
    pub fn mass_and_inertia(&self, limb: LimbId) -> (f32, f32) {
        (self.parts[limb.0].mass, self.parts[limb.0].inertia)
    }

    /// The limb that this one is hinged to. For the root, it is the root.
    #[inline]
    pub fn parent(&self, limb: LimbId) -> LimbId {
        let before = usize::from(limb > self.root);
        if limb == self.root { limb } else { LimbId(self.joints[limb.0 - before].parent) }
    }

    /// The reach of the limb that reaches furthest.
    pub(crate) fn reach(&self) -> f32 {
        self.parts.iter().map(|part| part.reach).fold(0.0, f32::max)
    }
}

impl Part {
    /// What `limb` adds to the way to the centre of this part, which is limb `own`.
    #[inline]
    pub fn centre_lever(&self, own: usize, limb: usize) -> Vector {
        if limb == own { self.levers[limb] + self.shape.centroid } else { self.levers[limb] }
    }
}

fn sum(vectors: impl Iterator<Item = Vector>) -> Vector {
    vectors.fold(Vector::default(), |sum, vector| sum + vector)
}

fn fault(limb: &Limb, what: &'static str, value: impl Debug, allowed: impl Into<String>) -> Error {
    Error::Limb {
        limb: limb.name.clone(),
        what,
        value: format!("{value:?}"),
        allowed: allowed.into(),
    }
}

fn check(limb: &Limb, what: &'static str, value: f32, [low, high]: [f32; 2]) -> Result<(), Error> {
    let fault = || fault(limb, what, value, format!("from {low} to {high}"));
    (low..=high).contains(&value).then_some(()).ok_or_else(fault)
}

fn check_values(limb: &Limb) -> Result<(), Error> {
    if !(3..=MAX_CORNERS).contains(&limb.corners.len()) {
        let allowed = format!("from 3 to {MAX_CORNERS}");
        return Err(fault(limb, "a corner count of", limb.corners.len(), allowed));
    }
    for &value in limb.corners.iter().chain(limb.hinge.iter().map(|hinge| &hinge.at)).flatten() {
        check(limb, "a coordinate of", value, [-MAX_COORDINATE, MAX_COORDINATE])?;
    }
    check(limb, "a friction of", limb.friction, [0.0, 100.0])?;
    let Some(hinge) = &limb.hinge else { return Ok(()) };
    let [low, high] = hinge.limits;
    if !(low <= high && low <= 1000.0 && high >= -1000.0) {
        return Err(fault(limb, "the limits", hinge.limits, "two angles, the lower first"));
    }
    let Some(Motor { torque, speed }) = hinge.motor else { return Ok(()) };
    check(limb, "a motor's torque of", torque, [0.0, 1e9])?;
    check(limb, "a motor's speed of", speed, [0.0, 1e6])
}

fn joints(limbs: &[Limb]) -> Result<Vec<Joint>, Error> {
    let place = |name: &String| limbs.iter().position(|limb| limb.name == *name);
    let mut joints = Vec::new();
    for (limb, Limb { name, hinge, .. }) in limbs.iter().enumerate() {
        if place(name) != Some(limb) {
            return Err(Error::SameName(name.clone()));
        }
        let Some(hinge) = hinge else { continue };
        let parent =
            place(&hinge.parent).ok_or_else(|| Error::UnknownLimb(hinge.parent.clone()))?;
        joints.push(Joint { limb, parent, limits: hinge.limits, motor: hinge.motor });
    }
    Ok(joints)
}

/// A limb and its ancestors, up to one that has no hinge.
fn lineage(limb: usize, limbs: &[Limb], joints: &[Joint]) -> Result<Vec<usize>, Error> {
    let mut lineage = vec![limb];
    while let Some(joint) = joints.iter().find(|joint| Some(&joint.limb) == lineage.last()) {
        if let Some(start) = lineage.iter().position(|&limb| limb == joint.parent) {
            let names = lineage[start..].iter().map(|&limb| limbs[limb].name.clone());
            return Err(Error::Loop(names.collect()));
        }
        lineage.push(joint.parent);
    }
    Ok(lineage)
}

/// The picture's origin if that is in the root, since the creature is measured and sees from there.
fn root_origin(root: &Limb) -> Vector {
    let shape = Polygon::new(root.corners.iter().map(|&corner| corner.into()).collect());
    let is_beside = |shape: &Polygon| {
        shape.corners.iter().zip(&shape.normals).any(|(&corner, normal)| normal.dot(corner) <= 0.0)
    };
    shape.filter(is_beside).map_or(Vector::default(), |shape| shape.centroid)
}

fn part(limb: &Limb, origin: Vector) -> Result<Part, Error> {
    let corners = limb.corners.iter().map(|&corner| Vector::from(corner) - origin).collect();
    let shape = Polygon::new(corners).filter(|shape| shape.area >= MIN_AREA).ok_or_else(|| {
        let allowed = format!("in order round a convex area of at least {MIN_AREA}");
        fault(limb, "the corners", &limb.corners, allowed)
    })?;
    let mass = match limb.weight {
        Weight::Density(density) => density * shape.area,
        Weight::Mass(mass) => mass,
    };
    check(limb, "a mass of", mass, [1e-6, 1e6])?;
    let (name, inertia, friction) = (limb.name.clone(), mass * shape.inertia, limb.friction);
    Ok(Part {
        name,
        radius: shape.radius(),
        shape,
        mass,
        inertia,
        friction,
        levers: Vec::new(),
        reach: 0.0,
    })
}
