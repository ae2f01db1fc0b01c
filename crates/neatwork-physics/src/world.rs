//! A creature under gravity, and what can be read of it.

use neatwork_arena::LaneState;
use neatwork_core::Point;
use neatwork_math::{Lanes, sin_cos};

use crate::{
    Creature, LimbId, MAX_CELLS, Rangefinder, Terrain,
    error::{Error, check},
    layout::{
        BOTTOM, CENTRE, EDGE, HAS_LEDGES, HAS_WALLS, Layout, ROOT, TOP, VELOCITY, cell, heading,
        joint_angle, limb, point, read, write,
    },
    rangefinder::Ray,
    vector::{Vector, held},
};

const NO_LEDGE: f32 = -1e9;
/// The most of any number in a pose.
const MAX_POSE: f32 = 1e5;

/// How a world moves its creature.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldSettings {
    /// The downward acceleration.
    pub gravity: f32,
    /// The seconds in a step.
    pub step: f32,
    /// The parts that a step is taken in. More are more accurate, for hard impacts and fast spins.
    pub substeps: usize,
    /// The solver's passes in each part. With too few, heavy limbs sag on light ones.
    pub passes: usize,
    /// The width of the terrain's cells.
    pub cell_width: f32,
    /// A crest can touch a limb's side, as well as its corners, if the slope falls there by more than
    /// this. Raising it saves time on gentle ground.
    pub ledge_slope: f32,
    /// How near to the ground a limb touches it. It rests at three quarters of this.
    pub skin: f32,
    /// How far beyond its limits a hinge may rest.
    pub play: f32,
    /// The rays that [`World::ranges`] measures.
    pub rangefinders: Vec<Rangefinder>,
}

impl Default for WorldSettings {
    /// For creatures of about a metre, at 50 steps a second.
    fn default() -> Self {
        Self {
            gravity: 9.81,
            step: 0.02,
            substeps: 1,
            passes: 6,
            cell_width: 0.5,
            ledge_slope: 0.0,
            skin: 0.02,
            play: 0.01,
            rangefinders: Vec::new(),
        }
    }
}

/// Where a creature is, and how it moves. The default is as it was drawn, at the origin and at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// See [`World::position`].
    pub position: Point,
    /// The velocity of the root's centre of mass.
    pub velocity: Point,
    /// For each limb in order, its hinge's angle or, for the root, its own. Any left out are 0.
    pub angles: Vec<f32>,
    /// How fast those change.
    pub spins: Vec<f32>,
}

/// A point at which a limb may touch the ground.
#[derive(Clone, Copy, Debug)]
pub struct Contact<L> {
    /// How far it is inside the ground's [skin](WorldSettings::skin). Where this is 0 it does not
    /// touch, and the other fields mean nothing.
    pub depth: L,
    /// From the limb's centre of mass to the point.
    pub offset: [L; 2],
    /// The way out of the ground.
    pub normal: [L; 2],
}

/// A creature and the laws that move it.
///
/// Its methods take a state of at least [`World::variables`] numbers, and panic on a shorter one.
/// Any numbers after those are yours. `LIMBS` is 0 unless the world is [unrolled](World::unrolled).
#[derive(Clone, Debug)]
pub struct World<const LIMBS: usize = 0> {
    pub(crate) creature: Creature,
    pub(crate) settings: WorldSettings,
    pub(crate) layout: Layout,
    pub(crate) rays: Vec<Ray>,
    /// The cells on each side of the root's that a limb can get to.
    pub(crate) reach: usize,
}

impl World {
    /// Checks the settings.
    pub fn new(creature: Creature, settings: WorldSettings) -> Result<Self, Error> {
        check("gravity", settings.gravity, [-1000.0, 1000.0])?;
        check("step", settings.step, [1e-5, 1.0])?;
        check("substeps", settings.substeps as f32, [1.0, 1000.0])?;
        check("passes", settings.passes as f32, [1.0, 1000.0])?;
        check("cell_width", settings.cell_width, [1e-3, 1000.0])?;
        check("ledge_slope", settings.ledge_slope, [0.0, 1000.0])?;
        check("skin", settings.skin, [1e-5, 1.0])?;
        check("play", settings.play, [0.0, 1.0])?;
        check("the number of rangefinders", settings.rangefinders.len() as f32, [0.0, 1000.0])?;
        for rangefinder in &settings.rangefinders {
            check("a rangefinder's angle", rangefinder.angle, [-10.0, 10.0])?;
            check("a rangefinder's range", rangefinder.range, [1e-3, 10_000.0])?;
        }
        let rays = Vec::from_iter(
            settings.rangefinders.iter().map(|&one| Ray::new(one, settings.cell_width)),
        );
        let reach = (creature.reach() / settings.cell_width) as usize + 1;
        let sight = [true, false].map(|is_left| {
            let rays = rays.iter().filter(|ray| (ray.way.x < 0.0) == is_left);
            rays.map(|ray| ray.cells).fold(reach, usize::max)
        });
        let layout = Layout::new(&creature, sight);
        if layout.cells() > MAX_CELLS {
            return Err(Error::TooManyCells(layout.cells()));
        }
        Ok(Self { creature, settings, layout, rays, reach })
    }

    /// The same world with its number of limbs known to the compiler, which then unrolls the solver.
    /// That gives the same bits a little sooner.
    pub fn unrolled<const LIMBS: usize>(self) -> Result<World<LIMBS>, Error> {
        let Self { creature, settings, layout, rays, reach } = self;
        check("LIMBS", LIMBS as f32, [creature.parts.len() as f32; 2])?;
        Ok(World { creature, settings, layout, rays, reach })
    }
}

impl<const LIMBS: usize> World<LIMBS> {
    /// Its creature.
    #[inline]
    pub fn creature(&self) -> &Creature {
        &self.creature
    }

    /// Its settings.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// How many numbers make up a state.
    #[inline]
    pub fn variables(&self) -> usize {
        self.layout.variables()
    }

    /// Starts a state. NaN in the pose counts as 0.
    pub fn place(&self, state: &mut [f32], terrain: &Terrain, pose: &Pose) {
        let (state, root) = (&mut state[..self.variables()], self.creature.root);
        state.fill(0.0);
        for own in self.creature.limbs() {
            let parent = |&limb: &LimbId| (limb != root).then(|| self.creature.parent(limb));
            let total = |values: &[f32]| {
                let lineage = std::iter::successors(Some(own), parent);
                lineage.filter_map(|limb| values.get(limb.0)).map(|&one| held(one, MAX_POSE)).sum()
            };
            let own = &mut state[Layout::limb(own.0)..];
            (own[limb::ANGLE], own[limb::SPIN]) = (total(&pose.angles), total(&pose.spins));
        }
        self.orient(state);
        let given = |point: Point| Vector::from(point.map(|value| held(value, MAX_POSE)));
        let centre = given(pose.position) - read(state, ROOT);
        let velocity = given(pose.velocity) - self.velocity(state, root).into();
        write(state, CENTRE, centre);
        write(state, VELOCITY, velocity);
        self.orient(state);
        self.move_window(LaneState::single(state), terrain);
        self.collide(state);
    }

    /// [`World::place`], but at the height where each limb clears all the ground under it.
    pub fn stand(&self, state: &mut [f32], terrain: &Terrain, pose: &Pose) {
        self.place(state, terrain, pose);
        let clearance = |limb| {
            let corners = || self.corners(state, limb);
            let cells = || corners().map(|[x, _]| (x / self.settings.cell_width).floor() as i64);
            let under = (cells().fold(i64::MAX, i64::min)..=cells().fold(i64::MIN, i64::max))
                .flat_map(|cell| terrain.cell(cell));
            corners().map(|[_, y]| y).fold(f32::MAX, f32::min) - under.fold(f32::MIN, f32::max)
        };
        let lowest =
            self.creature.limbs().map(clearance).fold(f32::MAX, f32::min) - self.settings.skin;
        let [x, y] = self.position(state);
        self.place(state, terrain, &Pose { position: [x, y - lowest], ..pose.clone() });
    }

    /// Moves every lane on by one step. Call [`World::follow`] for each afterwards.
    ///
    /// There is an effort for each [motor](Creature::motors), which is held within ±1. One that is
    /// NaN or missing counts as 0.
    ///
    /// This is much code and is always inlined, so call it from one place in a task.
    #[inline(always)]
    pub fn step<L: Lanes>(&self, state: &mut [L], efforts: &[L]) {
        for _ in 0..self.settings.substeps {
            self.advance(state, efforts);
            self.orient(state);
            self.collide(state);
        }
    }

    /// Keeps one lane's state supplied with the terrain around its creature.
    #[inline(always)]
    pub fn follow<L: Lanes>(&self, state: LaneState<'_, L>, terrain: &Terrain) {
        if !(0.0..self.settings.cell_width).contains(&(state[ROOT] - state[EDGE])) {
            self.move_window(state, terrain);
        }
    }

    /// [`World::step`] and [`World::follow`], for a single creature.
    pub fn step_one(&self, state: &mut [f32], efforts: &[f32], terrain: &Terrain) {
        self.step(state, efforts);
        self.follow(LaneState::single(state), terrain);
    }

    /// Where the root is: its point that was drawn at the origin or, if it has none, its centre of mass.
    #[inline(always)]
    pub fn position<L: Lanes>(&self, state: &[L]) -> [L; 2] {
        read(state, ROOT).array()
    }

    /// A limb's centre of mass.
    #[inline(always)]
    pub fn centre<L: Lanes>(&self, state: &[L], LimbId(limb): LimbId) -> [L; 2] {
        let centroid = self.creature.parts[limb].shape.centroid;
        (self.origin(state, limb) + heading(state, limb).turn(centroid)).array()
    }

    /// A limb's corners, anticlockwise.
    pub fn corners(&self, state: &[f32], LimbId(limb): LimbId) -> impl Iterator<Item = Point> {
        let (origin, heading) = (self.origin(state, limb), heading(state, limb));
        let corners = self.creature.parts[limb].shape.corners.iter();
        corners.map(move |&corner| (origin + heading.turn(corner)).array())
    }

    /// The velocity of a limb's centre of mass.
    #[inline(always)]
    pub fn velocity<L: Lanes>(&self, state: &[L], LimbId(own): LimbId) -> [L; 2] {
        let mut velocity = read(state, VELOCITY);
        for limb in (0..self.limb_count()).map(LimbId) {
            let lever =
                heading(state, limb.0).turn(self.creature.parts[own].centre_lever(own, limb.0));
            velocity = velocity + Vector { x: -lever.y, y: lever.x } * self.spin(state, limb);
        }
        velocity.array()
    }

    /// How far a limb has turned from the picture.
    #[inline(always)]
    pub fn angle<L: Lanes>(&self, state: &[L], limb: LimbId) -> L {
        state[Layout::limb(limb.0) + limb::ANGLE]
    }

    /// How fast a limb turns.
    #[inline(always)]
    pub fn spin<L: Lanes>(&self, state: &[L], limb: LimbId) -> L {
        state[Layout::limb(limb.0) + limb::SPIN]
    }

    /// The angle of a limb's hinge; 0 for the root.
    #[inline(always)]
    pub fn hinge_angle<L: Lanes>(&self, state: &[L], limb: LimbId) -> L {
        joint_angle(state, limb.0, self.creature.parent(limb).0)
    }

    /// How fast that changes.
    #[inline(always)]
    pub fn hinge_speed<L: Lanes>(&self, state: &[L], limb: LimbId) -> L {
        self.spin(state, limb) - self.spin(state, self.creature.parent(limb))
    }

    /// Where a limb touches the ground.
    #[inline(always)]
    pub fn touches<L: Lanes>(&self, state: &[L], limb: LimbId) -> L::Mask {
        state[0].splat(0.0).below(self.depth(state, limb))
    }

    /// How far a limb's deepest point is inside the ground's [skin](WorldSettings::skin), or 0.
    #[inline(always)]
    pub fn depth<L: Lanes>(&self, state: &[L], limb: LimbId) -> L {
        state[Layout::limb(limb.0) + limb::DEPTH]
    }

    /// The points at which a limb may touch the ground: each corner, and then three for ledges in its sides.
    #[inline(always)]
    pub fn contacts<L: Lanes>(
        &self,
        state: &[L],
        limb: LimbId,
    ) -> impl Iterator<Item = Contact<L>> {
        let centroid = self.creature.parts[limb.0].shape.centroid;
        let centre = heading(state, limb.0).turn(centroid);
        state[self.layout.points(limb.0)].chunks_exact(point::SIZE).map(
            #[inline(always)]
            move |own| Contact {
                depth: own[point::DEPTH],
                offset: (read(own, point::OFFSET) - centre).array(),
                normal: read(own, point::NORMAL).array(),
            },
        )
    }

    /// The pose that [`World::place`] would turn into this state.
    pub fn pose(&self, state: &[f32]) -> Pose {
        let root = self.creature.root;
        let read = |of_root: f32, of_hinge: fn(&Self, &[f32], LimbId) -> f32| {
            let one = |limb| if limb == root { of_root } else { of_hinge(self, state, limb) };
            self.creature.limbs().map(one).collect()
        };
        Pose {
            position: self.position(state),
            velocity: self.velocity(state, root),
            angles: read(self.angle(state, root), Self::hinge_angle),
            spins: read(self.spin(state, root), Self::hinge_speed),
        }
    }

    #[inline(always)]
    pub(crate) fn limb_count(&self) -> usize {
        if LIMBS == 0 { self.creature.parts.len() } else { LIMBS }
    }

    /// The seconds in a part of a step.
    #[inline(always)]
    pub(crate) fn substep(&self) -> f32 {
        self.settings.step / self.settings.substeps as f32
    }

    #[inline(always)]
    pub(crate) fn origin<L: Lanes>(&self, state: &[L], own: usize) -> Vector<L> {
        let mut origin = read(state, CENTRE);
        let levers = &self.creature.parts[own].levers[..self.limb_count()];
        for (limb, &lever) in levers.iter().enumerate() {
            origin = origin + heading(state, limb).turn(lever);
        }
        origin
    }

    /// Brings the headings and the root's position up to date with the angles.
    #[inline(always)]
    fn orient<L: Lanes>(&self, state: &mut [L]) {
        for limb in 0..self.limb_count() {
            let own = &mut state[Layout::limb(limb)..];
            let (sin, cos) = sin_cos(own[limb::ANGLE]);
            write(own, limb::HEADING, Vector { x: cos, y: sin });
        }
        write(state, ROOT, self.origin(state, self.creature.root.0));
    }

    #[inline(never)]
    fn move_window<L: Lanes>(&self, mut state: LaneState<'_, L>, terrain: &Terrain) {
        let (layout, width) = (&self.layout, self.settings.cell_width);
        let middle = (state[ROOT] / width).floor();
        let first = middle as i64 - layout.behind as i64;
        let (mut before, mut top) = (terrain.cell(first - 1), f32::MIN);
        let (mut has_walls, mut has_ledges) = (false, false);
        let (window, mut bottom) = (layout.window(), f32::MAX);
        for index in 0..layout.cells() {
            let [left, right] = terrain.cell(first + index as i64);
            let is_wall = (left - before[1]).abs() > self.settings.skin;
            let is_ledge = is_wall
                || (before[1] - before[0]) - (right - left) > self.settings.ledge_slope * width;
            let at = window + index * cell::SIZE;
            (state[at + cell::LEFT], state[at + cell::RIGHT]) = (left, right);
            state[at + cell::LEDGE] = if is_ledge { left.greater(before[1]) } else { NO_LEDGE };
            state[at + cell::FACING] = if is_wall { (before[1] - left).signum() } else { 0.0 };
            if index.abs_diff(layout.behind) <= self.reach {
                top = top.greater(left.greater(right));
            }
            bottom = bottom.lesser(left.lesser(right));
            (has_walls, has_ledges) = (has_walls || left != before[1], has_ledges || is_ledge);
            before = [left, right];
        }
        (state[EDGE], state[BOTTOM]) = (middle * width, bottom);
        // On a slope, the skin reaches higher than it is thick.
        state[TOP] = top + 2.0 * self.settings.skin;
        [state[HAS_WALLS], state[HAS_LEDGES]] = [has_walls, has_ledges].map(f32::from);
    }
}
