//! The mass matrix of the limbs' angles.
//!
//! With its Cholesky factor F, the solver works on Fᵀ × spins. There the mass matrix is the identity,
//! so one vector both reads a constraint's speed and applies its impulse.

use neatwork_math::Lanes;

use crate::{
    Creature,
    layout::{Layout, heading, limb, read, write},
    vector::Vector,
};

pub(crate) struct Factor<'a, L> {
    /// A square with F below its diagonal, the reciprocals of F's on it, and the centrifugal
    /// couplings above it.
    entries: &'a [L],
    /// Room for two numbers a limb.
    spare: &'a mut [L],
    size: usize,
}

impl<'a, L: Lanes> Factor<'a, L> {
    /// Factors the matrix in `entries`, and adds each angle's momentum to `momenta`.
    ///
    /// Each limb keeps the velocity that it had over the last step, as far as the hinges now allow.
    /// That gives the centrifugal forces, and errs towards losing energy where an explicit term would gain it.
    #[inline(always)]
    pub fn new(
        creature: &Creature,
        state: &[L],
        seconds: f32,
        entries: &'a mut [L],
        momenta: &mut [L],
    ) -> Self {
        let size = momenta.len();
        let (entries, motions) = entries.split_at_mut(size * size);
        for (i, part) in creature.parts[..size].iter().enumerate() {
            let spin = state[Layout::limb(i) + limb::SPIN];
            let (own, couplings) = (motion(spin, seconds), &creature.couplings[i * size..][..=i]);
            write(motions, 2 * i, own);
            momenta[i] = momenta[i] + spin * part.inertia + own.x * couplings[i].x;
            let mut pivot = spin.splat(part.inertia + couplings[i].x);
            for j in 0..i {
                let coupling = heading(state, j).seen_from(heading(state, i)).turn(couplings[j]);
                let other = read(motions, 2 * j);
                momenta[i] = momenta[i] + coupling.x * other.x - coupling.y * other.y;
                momenta[j] = momenta[j] + coupling.dot(own);
                entries[j * size + i] = coupling.y;
                let mut entry = coupling.x;
                for k in 0..j {
                    entry = entry - entries[i * size + k] * entries[j * size + k];
                }
                entry = entry * entries[j * size + j];
                (entries[i * size + j], pivot) = (entry, pivot - entry * entry);
            }
            // Only rounding could make the pivot less than the limb's own inertia.
            entries[i * size + i] = spin.splat(1.0) / pivot.at_least(part.inertia).sqrt();
        }
        Self { entries, spare: motions, size }
    }

    /// The entries that [`Factor::new`] needs: the square, and then two for each limb's motion.
    pub fn room(limbs: usize) -> usize {
        limbs * (limbs + 2)
    }

    /// Adds to a step's `shift` the turns that bring each limb nearest to where it would fly by itself.
    #[inline(always)]
    pub fn add_drift(&mut self, spins: &[L], seconds: f32, shift: &mut [L]) {
        let (squares, drift) = self.spare.split_at_mut(self.size);
        for i in 0..self.size {
            (squares[i], drift[i]) =
                (spins[i] * spins[i] * (0.5 * seconds * seconds), spins[i].splat(0.0));
            for j in 0..i {
                let coupling = self.entries[j * self.size + i];
                (drift[i], drift[j]) =
                    (drift[i] + coupling * squares[j], drift[j] - coupling * squares[i]);
            }
        }
        Factor { entries: self.entries, spare: &mut [], size: self.size }.solve(drift);
        for (shift, &drift) in shift.iter_mut().zip(&*drift) {
            *shift = *shift + drift;
        }
    }

    /// Multiplies by F⁻¹, which takes momenta or a constraint's levers to the solver's coordinates.
    #[inline(always)]
    pub fn solve(&self, values: &mut [L]) {
        for (i, row) in self.entries.chunks_exact(self.size).enumerate() {
            let mut value = values[i];
            for (&entry, &earlier) in row.iter().zip(&values[..i]) {
                value = value - entry * earlier;
            }
            values[i] = value * row[i];
        }
    }

    /// Multiplies by F⁻ᵀ, which takes the solver's velocities back to spins.
    #[inline(always)]
    pub fn solve_transposed(&self, values: &mut [L]) {
        for (i, row) in self.entries.chunks_exact(self.size).enumerate().rev() {
            let value = values[i] * row[i];
            values[i] = value;
            for (&entry, earlier) in row.iter().zip(&mut values[..i]) {
                *earlier = *earlier - entry * value;
            }
        }
    }
}

/// A limb's spin, times its last heading as seen from its present one.
#[inline(always)]
fn motion<L: Lanes>(spin: L, seconds: f32) -> Vector<L> {
    let half_turn = spin * (0.5 * seconds);
    let squared = half_turn * half_turn;
    Vector { x: -squared + 1.0, y: half_turn * -2.0 } * (spin / (squared + 1.0))
}
