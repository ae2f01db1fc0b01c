//! Measuring distances to the ground.

use neatwork_math::{Lanes, Mask};

use crate::{
    World,
    layout::{BOTTOM, EDGE, HAS_WALLS, ROOT, cell, read},
    vector::{Vector, any, held},
};

impl<const LIMBS: usize> World<LIMBS> {
    /// Each rangefinder's distance to the ground as a share of its range, or 1 if it sees none.
    #[inline(always)]
    pub fn ranges<L: Lanes>(&self, state: &[L], shares: &mut [L]) {
        let (zero, width) = (state[0].splat(0.0), self.settings.cell_width);
        let (eye, window) = (read(state, ROOT), &state[self.layout.window()..]);
        let (edge, has_walls) = (state[EDGE] - eye.x, any::<L>(zero.below(state[HAS_WALLS])));
        // Once a ray has fallen this far it has hit the ground in every lane.
        let drop = (eye.y - state[BOTTOM]).at_least(0.0).greatest() + width * 0.01;
        for (ray, share) in self.rays.iter().zip(shares) {
            // A ray to the left is a ray to the right over the mirrored ground.
            let (sense, start, [near, far]) = if ray.way.x < 0.0 {
                (-1, -edge - width, [cell::RIGHT, cell::LEFT])
            } else {
                (1, edge, [cell::LEFT, cell::RIGHT])
            };
            let origin = Vector { x: -start, y: eye.y };
            let mut cast = Cast::new(origin, Vector { x: ray.way.x.abs(), y: ray.way.y });
            let last = (ray.cells as f32 - 1.0).lesser(drop * ray.cells_per_drop) as u16 + 1;
            for step in (0..last + 1).rev() {
                let index = self.layout.behind.wrapping_add_signed(sense * step as isize);
                let own = &window[index * cell::SIZE..][..cell::SIZE];
                if step == last || has_walls {
                    cast.go_back_to(f32::from(step + 1) * width, own[far]);
                }
                cast.go_back_to(f32::from(step) * width, own[near]);
            }
            *share = cast.share();
        }
    }
}

/// A ray to the right, against the ground's corners from right to left. So its nearest crossing
/// comes last.
struct Cast<L: Lanes> {
    origin: Vector<L>,
    way: Vector,
    /// A corner is above the ray's line if `way` × the corner is above this.
    line: L,
    last: Vector<L>,
    is_last_above: L::Mask,
    /// The ends of the piece of ground that the ray hits, where it hits any.
    hit: [Vector<L>; 2],
    has_hit: L::Mask,
}

impl<L: Lanes> Cast<L> {
    #[inline(always)]
    fn new(origin: Vector<L>, way: Vector) -> Self {
        let (line, nowhere) = (origin.y * way.x - origin.x * way.y, origin.x.mask(0));
        Self {
            origin,
            way,
            line,
            last: origin,
            is_last_above: nowhere,
            hit: [origin; 2],
            has_hit: nowhere,
        }
    }

    #[inline(always)]
    fn go_back_to(&mut self, x: f32, y: L) {
        let (corner, is_hit) = (Vector { x: y.splat(x), y }, self.is_last_above);
        self.hit = [
            Vector::select(is_hit, corner, self.hit[0]),
            Vector::select(is_hit, self.last, self.hit[1]),
        ];
        self.has_hit = self.has_hit | is_hit;
        (self.last, self.is_last_above) =
            (corner, (self.line + x * self.way.y).below(y * self.way.x));
    }

    #[inline(always)]
    fn share(&self) -> L {
        let (near, along) = (self.hit[0] - self.origin, self.hit[1] - self.hit[0]);
        let share = near.cross(along) / (along.y * self.way.x - along.x * self.way.y);
        self.has_hit.select(held(share, 1.0).at_least(0.0), share.splat(1.0))
    }
}
