//! Finding where limbs touch the ground.

use neatwork_math::{Lanes, Mask};

use crate::{
    World,
    creature::Part,
    layout::{EDGE, HAS_LEDGES, HAS_WALLS, LEDGES, Layout, TOP, cell, heading, limb, point, write},
    vector::{Vector, any},
};

/// A limb that lies along a slope is a little outside the normals of the crest at its end.
const CONE_SLACK: f32 = 0.05;

/// How deep a point is in the ground's skin, and the way out.
#[derive(Clone, Copy)]
struct Overlap<L> {
    depth: L,
    normal: Vector<L>,
}

impl<L: Lanes> Overlap<L> {
    #[inline(always)]
    fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        let normal = Vector::select(mask, yes.normal, no.normal);
        Self { depth: mask.select(yes.depth, no.depth), normal }
    }

    #[inline(always)]
    fn keep(self, offset: Vector<L>, point: &mut [L]) {
        point[point::DEPTH] = self.depth;
        write(point, point::NORMAL, self.normal);
        write(point, point::OFFSET, offset);
    }
}

/// A ledge in a limb, with its offset from the limb's origin.
#[derive(Clone, Copy)]
struct Ledge<L> {
    overlap: Overlap<L>,
    offset: Vector<L>,
}

impl<L: Lanes> Ledge<L> {
    #[inline(always)]
    fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        let overlap = Overlap::select(mask, yes.overlap, no.overlap);
        Self { overlap, offset: Vector::select(mask, yes.offset, no.offset) }
    }
}

/// The cells that the creature can reach.
struct Ground<'a, L> {
    cells: &'a [L],
    /// The first one's left edge.
    start: L,
    width: f32,
    skin: f32,
    has_walls: bool,
}

impl<const LIMBS: usize> World<LIMBS> {
    /// Finds the depth of each limb's corners in the ground, and of the ground's ledges in each limb.
    #[inline(always)]
    pub(crate) fn collide<L: Lanes>(&self, state: &mut [L]) {
        let (zero, width) = (state[0].splat(0.0), self.settings.cell_width);
        let (state, window) = state.split_at_mut(self.layout.window());
        let first = (self.layout.behind - self.reach) * cell::SIZE;
        let ground = Ground {
            cells: &window[first..][..(2 * self.reach + 1) * cell::SIZE],
            start: state[EDGE] - self.reach as f32 * width,
            width,
            skin: self.settings.skin,
            has_walls: any::<L>(zero.below(state[HAS_WALLS])),
        };
        let (top, has_ledges) = (state[TOP], zero.below(state[HAS_LEDGES]));
        for (limb, part) in self.creature.parts.iter().enumerate() {
            let (origin, heading) = (self.origin(state, limb), heading(state, limb));
            let points = &mut state[self.layout.points(limb)];
            let (corners, ledges) = points.split_at_mut(points.len() - LEDGES * point::SIZE);
            let (mut deepest, mut is_low) = (zero, zero.mask(0));
            for (&corner, own) in
                part.shape.corners.iter().zip(corners.chunks_exact_mut(point::SIZE))
            {
                let offset = heading.turn(corner);
                let (at, is_near) = (origin + offset, (origin.y + offset.y).below(top));
                own[point::DEPTH] = zero;
                if any::<L>(is_near) {
                    let overlap = ground.overlap(at);
                    let depth = is_near.select(zero.greater(overlap.depth), zero);
                    Overlap { depth, ..overlap }.keep(offset, own);
                    (deepest, is_low) = (deepest.greater(depth), is_low | is_near);
                }
            }
            ledges.chunks_exact_mut(point::SIZE).for_each(|own| own[point::DEPTH] = zero);
            if any::<L>(is_low & has_ledges) {
                let found = ground.ledges(part, origin, heading, is_low);
                for (ledge, own) in found.into_iter().zip(ledges.chunks_exact_mut(point::SIZE)) {
                    ledge.overlap.keep(ledge.offset, own);
                    deepest = deepest.greater(ledge.overlap.depth);
                }
            }
            state[Layout::limb(limb) + limb::DEPTH] = deepest;
        }
    }
}

impl<L: Lanes> Ground<'_, L> {
    /// A point leaves by the top of its cell or by any wall, whichever is nearer.
    #[inline(always)]
    fn overlap(&self, at: Vector<L>) -> Overlap<L> {
        let (zero, x) = (at.x.splat(0.0), at.x - self.start);
        let (mut edge, mut left, mut right) =
            (zero, self.cells[cell::LEFT], self.cells[cell::RIGHT]);
        for (index, own) in (1u16..).zip(self.cells[cell::SIZE..].chunks_exact(cell::SIZE)) {
            let next = zero.splat(f32::from(index) * self.width);
            let is_past = next.below(x);
            edge = is_past.select(next, edge);
            left = is_past.select(own[cell::LEFT], left);
            right = is_past.select(own[cell::RIGHT], right);
        }
        let (along, slope) = (x - edge, (right - left) * (1.0 / self.width));
        let up = (zero + 1.0) / (slope * slope + 1.0).sqrt();
        let depth = (left + slope * along - at.y) * up + self.skin;
        let mut overlap = Overlap { depth, normal: Vector { x: -slope * up, y: up } };
        if !self.has_walls || !any::<L>(zero.below(depth)) {
            return overlap;
        }
        let cells = self.cells.chunks_exact(cell::SIZE);
        for (index, (before, own)) in (1u16..).zip(cells.clone().zip(cells.skip(1))) {
            let across = -x + f32::from(index) * self.width;
            let is_behind =
                zero.below(across * own[cell::FACING]) & across.abs().below(overlap.depth);
            if !any::<L>(is_behind) {
                continue;
            }
            // From below the wall's foot, the nearest way out is by that corner.
            let foot = before[cell::RIGHT].lesser(own[cell::LEFT]) + self.skin;
            let way = Vector { x: across, y: (foot - at.y).at_least(0.0) };
            let depth = way.dot(way).sqrt();
            let wall = Overlap { depth, normal: way * ((zero + 1.0) / depth.at_least(1e-20)) };
            overlap = Overlap::select(is_behind & depth.below(overlap.depth), wall, overlap);
        }
        overlap
    }

    /// Of the ledges in a limb, the first and the last, which keep it level, and the deepest between.
    #[inline(always)]
    fn ledges(
        &self,
        part: &Part,
        origin: Vector<L>,
        heading: Vector<L>,
        lanes: L::Mask,
    ) -> [Ledge<L>; LEDGES] {
        let zero = origin.x.splat(0.0);
        let none = Overlap { depth: zero, normal: Vector { x: zero, y: zero } };
        let [mut first, mut middle, mut last] =
            [Ledge { overlap: none, offset: none.normal }; LEDGES];
        let radius = part.radius + self.skin;
        for (index, own) in self.cells.chunks_exact(cell::SIZE).enumerate() {
            let offset =
                Vector { x: self.start + index as f32 * self.width, y: own[cell::LEDGE] } - origin;
            let is_near = lanes & offset.x.within(radius) & offset.y.within(radius);
            if !any::<L>(is_near) {
                continue;
            }
            let before = &self.cells[index.saturating_sub(1) * cell::SIZE..];
            let rises =
                [before[cell::RIGHT] - before[cell::LEFT], own[cell::RIGHT] - own[cell::LEFT]];
            let (local, is_wall) = (offset.seen_from(heading), !own[cell::FACING].equals(zero));
            let (mut overlap, mut is_inside) =
                (Overlap { depth: zero + f32::MAX, ..none }, is_near);
            for (corner, normal) in part.shape.corners.iter().zip(&part.shape.normals) {
                let depth =
                    -(local.x * normal.x + local.y * normal.y) + (normal.dot(*corner) + self.skin);
                let side = Overlap { depth, normal: heading.turn(*normal * -1.0) };
                // A ledge that has passed the middle of a thin limb must still push it outwards. A crest
                // pushes only between its slopes' normals, or it would catch a sliding corner.
                let [one, other] = [side.normal.y * rises[0], side.normal.y * rises[1]];
                let (across, slack) =
                    (side.normal.x * self.width, zero.splat(CONE_SLACK * self.width));
                let is_between = (-slack).below(across + one) & (across + other).below(slack);
                let is_outwards = zero.below(side.normal.x * own[cell::FACING] + side.normal.y)
                    & (is_wall | is_between);
                is_inside = is_inside & zero.below(depth);
                overlap = Overlap::select(is_outwards & depth.below(overlap.depth), side, overlap);
            }
            let (ledge, is_inside) =
                (Ledge { overlap, offset }, is_inside & overlap.depth.within(2.0 * radius));
            let is_later = is_inside & zero.below(first.overlap.depth);
            first = Ledge::select(is_inside & !is_later, ledge, first);
            middle = Ledge::select(
                is_later & middle.overlap.depth.below(last.overlap.depth),
                last,
                middle,
            );
            last = Ledge::select(is_later, ledge, last);
        }
        [first, middle, last]
    }
}
