//! The equations of motion, after Wieland (1991), without cart friction as in Stanley's C++.

use neatwork_math::{Lanes, Mask, sin_cos_small};

use crate::LaneStep;

const GRAVITY: f32 = -9.8;
const CART_MASS: f32 = 1.0;
const POLE_MASS: [f32; 2] = [0.1, 0.01];
pub(super) const HALF_LENGTH: [f32; 2] = [0.5, 0.05];
const HINGE_FRICTION: f32 = 0.000_002;
const MAX_FORCE: f32 = 10.0;
pub(super) const TRACK_LIMIT: f32 = 2.4;
/// The angle at which an episode fails, for one pole and for two.
pub(super) const ANGLE_LIMIT: [f32; 2] = [12f32.to_radians(), 36f32.to_radians()];
/// An action lasts two steps of this many seconds.
const TIME_STEP: f32 = 0.01;

/// The physics of a cart with `N` poles, for `N` of 1 or 2.
#[derive(Clone, Copy, Debug)]
pub struct Cart<const N: usize>;

/// One number for the cart and one for each pole: positions, speeds or accelerations.
#[derive(Clone, Copy)]
struct Parts<L, const N: usize> {
    cart: L,
    poles: [L; N],
}

impl<L: Lanes, const N: usize> Parts<L, N> {
    /// Reads every other variable of a state, from `first`.
    #[inline(always)]
    fn read(state: &[L], first: usize) -> Self {
        let mut poles = [state[first]; N];
        for (pole, value) in poles.iter_mut().enumerate() {
            *value = state[first + 2 + 2 * pole];
        }
        Self { cart: state[first], poles }
    }

    #[inline(always)]
    fn write(self, state: &mut [L], first: usize) {
        state[first] = self.cart;
        for (pole, value) in self.poles.into_iter().enumerate() {
            state[first + 2 + 2 * pole] = value;
        }
    }

    /// `self + other × factor`
    #[inline(always)]
    fn plus(mut self, other: Self, factor: f32) -> Self {
        self.cart = self.cart + other.cart * factor;
        for pole in 0..N {
            self.poles[pole] = self.poles[pole] + other.poles[pole] * factor;
        }
        self
    }
}

impl<const N: usize> Cart<N> {
    /// Pushes the cart for one action, from −10 N at an output of 0 to 10 N at 1. The state is x,
    /// ẋ, and then θ and θ̇ for each pole. The reward is 1 while everything is within bounds.
    #[inline(always)]
    pub fn act<L: Lanes>(state: &mut [L], output: L) -> LaneStep<L> {
        let force = (output.at_least(0.0).at_most(1.0) - 0.5) * (2.0 * MAX_FORCE);
        let (mut position, mut speed) = (Parts::read(state, 0), Parts::read(state, 1));
        for _ in 0..2 {
            (position, speed) = Self::runge_kutta(force, position, speed);
        }
        position.write(state, 0);
        speed.write(state, 1);

        let mut upright = position.cart.within(TRACK_LIMIT);
        for angle in position.poles {
            upright = upright & angle.within(ANGLE_LIMIT[N - 1]);
        }
        LaneStep { reward: upright.select(force.splat(1.0), force.splat(0.0)), done: !upright }
    }

    /// The classic fourth-order step. Since position changes at the rate of speed, its four
    /// slopes fold into sums of accelerations.
    #[inline(always)]
    fn runge_kutta<L: Lanes>(
        force: L,
        position: Parts<L, N>,
        speed: Parts<L, N>,
    ) -> (Parts<L, N>, Parts<L, N>) {
        const H: f32 = TIME_STEP;
        let (midway, coasted) = (position.plus(speed, H / 2.0), position.plus(speed, H));
        let a1 = Self::acceleration(force, position, speed);
        let a2 = Self::acceleration(force, midway, speed.plus(a1, H / 2.0));
        let a3 = Self::acceleration(force, midway.plus(a1, H * H / 4.0), speed.plus(a2, H / 2.0));
        let a4 = Self::acceleration(force, coasted.plus(a2, H * H / 2.0), speed.plus(a3, H));
        let middle = a2.plus(a3, 1.0);
        let early = a1.plus(middle, 1.0);
        (
            coasted.plus(early, H * H / 6.0),
            speed.plus(early.plus(middle, 1.0).plus(a4, 1.0), H / 6.0),
        )
    }

    #[inline(always)]
    fn acceleration<L: Lanes>(force: L, position: Parts<L, N>, speed: Parts<L, N>) -> Parts<L, N> {
        let total_mass = CART_MASS + POLE_MASS[..N].iter().sum::<f32>();
        let (mut push, mut mass) = (force, force.splat(total_mass));
        let (mut cosines, mut pulls) = (position.poles, position.poles);
        for pole in 0..N {
            let (m, l, spin) = (POLE_MASS[pole], HALF_LENGTH[pole], speed.poles[pole]);
            // An angle beyond this function's range has already lost the episode.
            let (sin, cos) = sin_cos_small(position.poles[pole]);
            let pull = spin * (HINGE_FRICTION / (m * l)) + sin * GRAVITY;
            let leverage = cos * (0.75 * m);
            push = push + (spin * spin * (sin * (m * l)) + leverage * pull);
            mass = mass - leverage * cos;
            (cosines[pole], pulls[pole]) = (cos, pull);
        }
        let cart = push / mass;
        let mut poles = pulls;
        for pole in 0..N {
            poles[pole] = (cart * cosines[pole] + pulls[pole]) * (-0.75 / HALF_LENGTH[pole]);
        }
        Parts { cart, poles }
    }
}
