//! One step of motion: impulses by projected Gauss-Seidel, and then new positions.
//!
//! A limit or a contact holds from the step after the one that passed it. The overlap is then taken
//! out of the positions alone, so that it adds no energy.

use std::f32::consts::FRAC_PI_2;

use neatwork_math::{Lanes, Mask};

use crate::{
    World,
    inertia::Factor,
    layout::{CENTRE, Layout, VELOCITY, heading, joint_angle, limb, point, read, write},
    vector::{Vector, any, held},
};

/// A creature moves and turns no farther than these in a step.
const MAX_TRAVEL: f32 = 2.0;
const MAX_TURN: f32 = FRAC_PI_2;
/// The most overlap that is taken out in a step, in metres or radians.
const MAX_CORRECTION: f32 = 0.35;
/// The share of the skin that a contact is left in, so that it goes on touching.
const SLOP: f32 = 0.25;
/// Each pass overshoots by this factor, with which six passes do the work of eight. The rows' masses include it.
const RELAXATION: f32 = 1.3;
/// Enough numbers for five limbs with five contacts.
const STACK_ROOM: usize = 198;
/// Beyond any impulse, and finite so that it multiplies 0 safely.
const UNBOUNDED: f32 = 1e30;

/// A hinge's numbers, after its direction in the solver's coordinates.
mod hinge {
    pub const MASS: usize = 0;
    pub const IMPULSE: usize = 1;
    /// The impulse that would bring it from rest to its motor's speed, and the most that the motor has.
    pub const DRIVE: usize = 2;
    pub const STRENGTH: usize = 3;
    /// How far the impulse may be from the one that would stop it: 0 at a limit, and else unbounded.
    pub const BELOW: usize = 4;
    pub const ABOVE: usize = 5;
    pub const SIZE: usize = 6;
}

/// A contact's numbers, after its two directions: along the normal, and across it.
mod contact {
    pub const MASSES: usize = 0;
    pub const IMPULSES: usize = 2;
    /// The speed along the normal that an impulse across it gives.
    pub const COUPLING: usize = 4;
    pub const FRICTION: usize = 5;
    pub const DEPTH: usize = 6;
    pub const SIZE: usize = 7;
}

impl<const LIMBS: usize> World<LIMBS> {
    /// Moves the centre and the angles on by one substep.
    #[inline(always)]
    pub(crate) fn advance<L: Lanes>(&self, state: &mut [L], efforts: &[L]) {
        let (limbs, seconds) = (self.limb_count(), self.substep());
        let (zero, root_mass) = (state[0].splat(0.0), self.creature.mass.sqrt());
        let (size, slots) = (2 + limbs, self.most_contacts(state));
        let sizes = [
            Factor::<L>::room(limbs),
            (limbs - 1) * (limbs + hinge::SIZE),
            slots * (2 * size + contact::SIZE),
            2 * size,
        ];
        // Aligned memory is slow to get from the heap, so small creatures do without.
        let (mut stack, mut heap) = ([zero; STACK_ROOM], Vec::new());
        let room = match sizes.iter().sum() {
            ..=STACK_ROOM => &mut stack[..],
            total => {
                heap.resize(total, zero);
                &mut heap[..]
            }
        };
        let (entries, room) = room.split_at_mut(sizes[0]);
        let (hinges, room) = room.split_at_mut(sizes[1]);
        let (contacts, room) = room.split_at_mut(sizes[2]);
        let (velocity, shift) = room[..sizes[3]].split_at_mut(size);

        velocity[0] = state[VELOCITY] * root_mass;
        velocity[1] = (state[VELOCITY + 1] - self.settings.gravity * seconds) * root_mass;
        let mut factor = Factor::new(&self.creature, state, seconds, entries, &mut velocity[2..]);
        factor.solve(&mut velocity[2..]);
        self.prepare_hinges(state, efforts, &factor, hinges, &mut velocity[2..]);
        self.gather_contacts(state, contacts);
        prepare_contacts(&factor, contacts, velocity);
        for _ in 0..self.settings.passes {
            solve_hinges(hinges, &mut velocity[2..]);
            solve_contacts(contacts, velocity);
        }
        self.keep_impulses(state, hinges, contacts);
        shift.iter_mut().zip(&*velocity).for_each(|(shift, &speed)| *shift = speed * seconds);
        factor.solve_transposed(&mut velocity[2..]);
        factor.add_drift(&velocity[2..], seconds, &mut shift[2..]);
        self.remove_overlaps(state, hinges, contacts, shift);
        factor.solve_transposed(&mut shift[2..]);
        // The correction is linear, and so holds only for small turns. Later steps do the rest.
        let mut most = zero + MAX_CORRECTION;
        for (shift, &speed) in shift.iter_mut().zip(&*velocity) {
            *shift = *shift - speed * seconds;
        }
        for &turn in &shift[2..] {
            most = most.greater(turn.abs());
        }
        let share = (zero + MAX_CORRECTION) / most;
        for (shift, &speed) in shift.iter_mut().zip(&*velocity) {
            *shift = *shift * share + speed * seconds;
        }
        for axis in 0..2 {
            state[VELOCITY + axis] = held(velocity[axis] / root_mass, MAX_TRAVEL / seconds);
            state[CENTRE + axis] = state[CENTRE + axis] + held(shift[axis] / root_mass, MAX_TRAVEL);
        }
        for limb in 0..limbs {
            let own = &mut state[Layout::limb(limb)..][..limb::SIZE];
            own[limb::SPIN] = held(velocity[2 + limb], MAX_TURN / seconds);
            own[limb::ANGLE] = own[limb::ANGLE] + held(shift[2 + limb], MAX_TURN);
        }
    }

    #[inline(always)]
    fn prepare_hinges<L: Lanes>(
        &self,
        state: &[L],
        efforts: &[L],
        factor: &Factor<'_, L>,
        hinges: &mut [L],
        velocity: &mut [L],
    ) {
        let (zero, mut efforts) = (state[0].splat(0.0), efforts.iter());
        let rows = hinges.chunks_exact_mut(velocity.len() + hinge::SIZE);
        for (joint, row) in self.creature.joints[..self.limb_count() - 1].iter().zip(rows) {
            let (direction, own) = row.split_at_mut(velocity.len());
            (direction[joint.limb], direction[joint.parent]) = (zero + 1.0, zero - 1.0);
            factor.solve(direction);
            let mass = (zero + RELAXATION) / dot(direction, direction);
            if let Some(motor) = joint.motor {
                let effort = held(efforts.next().map_or(zero, |&effort| effort), 1.0);
                own[hinge::DRIVE] = effort.below(zero).select(-mass, mass) * motor.speed;
                own[hinge::STRENGTH] = effort.abs() * (motor.torque * self.substep());
            }
            let (angle, [low, high]) = (joint_angle(state, joint.limb, joint.parent), joint.limits);
            own[hinge::BELOW] = zero.splat(low).below(angle).select(zero - UNBOUNDED, zero);
            own[hinge::ABOVE] = angle.below(zero.splat(high)).select(zero + UNBOUNDED, zero);
            // Last step's impulse is a good start, as far as the motor or a limit can still give it.
            let (last, strength) =
                (state[Layout::limb(joint.limb) + limb::IMPULSE], own[hinge::STRENGTH]);
            let impulse = last
                .greater((-strength).lesser(own[hinge::ABOVE] - UNBOUNDED))
                .lesser(strength.greater(own[hinge::BELOW] + UNBOUNDED));
            (own[hinge::MASS], own[hinge::IMPULSE]) = (mass, impulse);
            push(velocity, direction, impulse);
        }
    }

    /// The most points that touch in any one lane.
    #[inline(always)]
    fn most_contacts<L: Lanes>(&self, state: &[L]) -> usize {
        let zero = state[0].splat(0.0);
        let mut count = zero;
        for limb in 0..self.limb_count() {
            if any::<L>(zero.below(state[Layout::limb(limb) + limb::DEPTH])) {
                for own in state[self.layout.points(limb)].chunks_exact(point::SIZE) {
                    count = zero.below(own[point::DEPTH]).select(count + 1.0, count);
                }
            }
        }
        count.greatest() as usize
    }

    /// Puts each lane's touching points into its first slots, in order. So a vector solves as many
    /// contacts as its busiest lane has, and not all those of all its lanes.
    #[inline(always)]
    fn gather_contacts<L: Lanes>(&self, state: &[L], contacts: &mut [L]) {
        let (zero, limbs) = (state[0].splat(0.0), self.limb_count());
        let (size, mut count) = (2 + limbs, zero);
        for (limb, part) in self.creature.parts.iter().enumerate() {
            if !any::<L>(zero.below(state[Layout::limb(limb) + limb::DEPTH])) {
                continue;
            }
            let before = count;
            for own in state[self.layout.points(limb)].chunks_exact(point::SIZE) {
                let touches = zero.below(own[point::DEPTH]);
                if !any::<L>(touches) {
                    continue;
                }
                for (slot, row) in contacts.chunks_exact_mut(2 * size + contact::SIZE).enumerate() {
                    let is_here = touches & count.equals(zero + slot as f32);
                    for (from, to) in [
                        (point::NORMAL, 0),
                        (point::NORMAL + 1, 1),
                        (point::OFFSET, 2 + limb),
                        (point::OFFSET + 1, size + 2 + limb),
                        (point::IMPULSES, 2 * size + contact::IMPULSES),
                        (point::IMPULSES + 1, 2 * size + contact::IMPULSES + 1),
                        (point::DEPTH, 2 * size + contact::DEPTH),
                    ] {
                        row[to] = is_here.select(own[from], row[to]);
                    }
                }
                count = touches.select(count + 1.0, count);
            }
            // For now the two directions hold the x and the y of the levers.
            for (slot, row) in contacts.chunks_exact_mut(2 * size + contact::SIZE).enumerate() {
                let slot = zero + slot as f32;
                let is_here = !slot.below(before) & slot.below(count);
                if !any::<L>(is_here) {
                    continue;
                }
                for (other, &lever) in part.levers[..limbs].iter().enumerate() {
                    let (lever, [x, y]) =
                        (heading(state, other).turn(lever), [2 + other, size + 2 + other]);
                    (row[x], row[y]) = (
                        is_here.select(row[x] + lever.x, row[x]),
                        is_here.select(row[y] + lever.y, row[y]),
                    );
                }
                let friction = &mut row[2 * size + contact::FRICTION];
                *friction = is_here.select(zero + part.friction, *friction);
            }
        }
        let lightness = 1.0 / self.creature.mass.sqrt();
        for row in contacts.chunks_exact_mut(2 * size + contact::SIZE) {
            let normal = read(row, 0);
            write(row, 0, normal * zero.splat(lightness));
            write(row, size, Vector { x: normal.y, y: -normal.x } * zero.splat(lightness));
            for at in 2..size {
                let lever = Vector { x: row[at], y: row[size + at] };
                (row[at], row[size + at]) = (lever.cross(normal), -lever.dot(normal));
            }
        }
    }

    #[inline(always)]
    fn keep_impulses<L: Lanes>(&self, state: &mut [L], hinges: &[L], contacts: &[L]) {
        let (zero, limbs) = (state[0].splat(0.0), self.limb_count());
        for (joint, row) in self.creature.joints[..self.limb_count() - 1]
            .iter()
            .zip(hinges.chunks_exact(limbs + hinge::SIZE))
        {
            state[Layout::limb(joint.limb) + limb::IMPULSE] =
                held(row[limbs + hinge::IMPULSE], UNBOUNDED);
        }
        let (directions, mut count) = (2 * (2 + limbs), zero);
        for own in
            state[self.layout.points(0).start..self.layout.window()].chunks_exact_mut(point::SIZE)
        {
            let (touches, mut impulses) =
                (zero.below(own[point::DEPTH]), Vector { x: zero, y: zero });
            if any::<L>(touches) {
                for (slot, row) in contacts.chunks_exact(directions + contact::SIZE).enumerate() {
                    let is_here = touches & count.equals(zero + slot as f32);
                    impulses = Vector::select(
                        is_here,
                        read(row, directions + contact::IMPULSES),
                        impulses,
                    );
                }
                count = touches.select(count + 1.0, count);
                impulses =
                    Vector { x: held(impulses.x, UNBOUNDED), y: held(impulses.y, UNBOUNDED) };
            }
            write(own, point::IMPULSES, impulses);
        }
    }

    /// Changes the step's `shift`, so that it ends with the limits and contacts barely overlapping.
    #[inline(always)]
    fn remove_overlaps<L: Lanes>(
        &self,
        state: &[L],
        hinges: &[L],
        contacts: &[L],
        shift: &mut [L],
    ) {
        let (zero, size) = (state[0].splat(0.0), shift.len());
        for (joint, row) in self.creature.joints[..self.limb_count() - 1]
            .iter()
            .zip(hinges.chunks_exact(size - 2 + hinge::SIZE))
        {
            let (direction, own) = row.split_at(size - 2);
            let (is_low, is_high) =
                (own[hinge::BELOW].equals(zero), own[hinge::ABOVE].equals(zero));
            if !any::<L>(is_low | is_high) {
                continue;
            }
            let angle = joint_angle(state, joint.limb, joint.parent) + dot(direction, &shift[2..]);
            let ([low, high], play) = (joint.limits, self.settings.play);
            let error = angle.at_least(low - play).at_most(high + play) - angle;
            let error = (is_low | is_high).select(held(error, MAX_CORRECTION), zero);
            push(&mut shift[2..], direction, error * own[hinge::MASS] * (1.0 / RELAXATION));
        }
        for row in contacts.chunks_exact(2 * size + contact::SIZE) {
            let (normal, own) = (&row[..size], &row[2 * size..]);
            let error = own[contact::DEPTH] - SLOP * self.settings.skin - dot(normal, shift);
            push(
                shift,
                normal,
                error.at_least(0.0).at_most(MAX_CORRECTION)
                    * own[contact::MASSES]
                    * (1.0 / RELAXATION),
            );
        }
    }
}

/// An empty slot has no mass, and so never gives an impulse.
#[inline(always)]
fn prepare_contacts<L: Lanes>(factor: &Factor<'_, L>, contacts: &mut [L], velocity: &mut [L]) {
    let (zero, size) = (velocity[0].splat(0.0), velocity.len());
    for row in contacts.chunks_exact_mut(2 * size + contact::SIZE) {
        let (directions, own) = row.split_at_mut(2 * size);
        let touches = zero.below(own[contact::DEPTH]);
        for (axis, direction) in directions.chunks_exact_mut(size).enumerate() {
            factor.solve(&mut direction[2..]);
            own[contact::MASSES + axis] =
                touches.select((zero + RELAXATION) / dot(direction, direction), zero);
            push(velocity, direction, own[contact::IMPULSES + axis]);
        }
        own[contact::COUPLING] = dot(&directions[..size], &directions[size..]);
    }
}

/// A hinge's motor and limits act along one direction, so one impulse stands for both.
#[inline(always)]
fn solve_hinges<L: Lanes>(hinges: &mut [L], velocity: &mut [L]) {
    for row in hinges.chunks_exact_mut(velocity.len() + hinge::SIZE) {
        let (direction, own) = row.split_at_mut(velocity.len());
        let (last, strength) = (own[hinge::IMPULSE], own[hinge::STRENGTH]);
        let stopping = last - dot(direction, velocity) * own[hinge::MASS];
        let driving = (stopping + own[hinge::DRIVE]).greater(-strength).lesser(strength);
        let impulse =
            driving.greater(stopping + own[hinge::BELOW]).lesser(stopping + own[hinge::ABOVE]);
        own[hinge::IMPULSE] = impulse;
        push(velocity, direction, impulse - last);
    }
}

/// Friction goes first, since not sinking matters more.
#[inline(always)]
fn solve_contacts<L: Lanes>(contacts: &mut [L], velocity: &mut [L]) {
    let size = velocity.len();
    for row in contacts.chunks_exact_mut(2 * size + contact::SIZE) {
        let (directions, own) = row.split_at_mut(2 * size);
        let (normal, tangent) = directions.split_at(size);
        let (rising, sliding) = (dot(normal, velocity), dot(tangent, velocity));
        let (last, masses) = (read(own, contact::IMPULSES), read(own, contact::MASSES));
        let grip = last.x * own[contact::FRICTION];
        let across = (last.y - sliding * masses.y).greater(-grip).lesser(grip);
        let rising = rising + (across - last.y) * own[contact::COUPLING];
        let impulses = Vector { x: (last.x - rising * masses.x).at_least(0.0), y: across };
        write(own, contact::IMPULSES, impulses);
        let change = impulses - last;
        for ((speed, &normal), &tangent) in velocity.iter_mut().zip(normal).zip(tangent) {
            *speed = *speed + (normal * change.x + tangent * change.y);
        }
    }
}

#[inline(always)]
fn dot<L: Lanes>(a: &[L], b: &[L]) -> L {
    let mut sum = a[0] * b[0];
    for (&a, &b) in a[1..].iter().zip(&b[1..]) {
        sum = sum + a * b;
    }
    sum
}

#[inline(always)]
fn push<L: Lanes>(velocity: &mut [L], direction: &[L], impulse: L) {
    for (speed, &part) in velocity.iter_mut().zip(direction) {
        *speed = *speed + part * impulse;
    }
}
