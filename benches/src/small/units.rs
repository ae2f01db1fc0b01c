//! Inputs and outputs in their own units.

use neatwork::{core::Rng, prelude::*};

/// Hold a kiln at a set temperature, through an element that is slow to heat. The inputs are three
/// temperatures in kelvin and the mains in volts. The score is minus the mean error in kelvin.
pub struct Kiln;

pub struct Firing {
    load: f32,
    element: f32,
    wanted: f32,
    volts: f32,
    rng: Rng,
}

impl Kiln {
    const ROOM: f32 = 293.0;
    const MAINS: f32 = 230.0;
    /// Kelvin a step, at full power and the nominal voltage.
    const HEATING: f32 = 40.0;
    /// The shares of a difference in temperature that pass in a step.
    const ELEMENT_COOLING: f32 = 0.2;
    const LOAD_WARMING: f32 = 0.05;
    const LOAD_COOLING: f32 = 0.01;
    const DRAUGHT: f32 = 1.0;
    const STEPS: u64 = 80;

    /// Keeps the element ahead of the load, by what makes up for the losses and the error.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let (load, element, wanted) = (inputs[0], inputs[1], inputs[2]);
        let holding = (load - Self::ROOM) * Self::LOAD_COOLING / Self::LOAD_WARMING;
        let lead = holding + 5.0 * (wanted - load);
        vec![(Self::ELEMENT_COOLING * lead + 0.5 * (load + lead - element)) / Self::HEATING]
    }
}

impl Task for Kiln {
    type State = Firing;

    fn spec(&self) -> Spec {
        Spec::new(4, 1, Self::STEPS)
    }

    fn reset(&self, seed: Seed) -> Firing {
        let mut rng = seed.rng();
        let wanted = 700.0 + rng.within(150.0);
        let (load, volts) = (wanted + rng.within(60.0), Self::MAINS + rng.within(20.0));
        Firing { load, element: load, wanted, volts, rng }
    }

    fn observe(&self, kiln: &Firing, inputs: &mut [f32]) {
        inputs.copy_from_slice(&[kiln.load, kiln.element, kiln.wanted, kiln.volts]);
    }

    fn step(&self, kiln: &mut Firing, outputs: &[f32]) -> Step {
        let (supply, lead) = (kiln.volts / Self::MAINS, kiln.element - kiln.load);
        let power = outputs[0].clamp(0.0, 1.0) * supply * supply;
        let loss = Self::LOAD_COOLING * (kiln.load - Self::ROOM);
        kiln.element += Self::HEATING * power - Self::ELEMENT_COOLING * lead;
        kiln.load += Self::LOAD_WARMING * lead - loss + Self::DRAUGHT * kiln.rng.normal();
        Step::Continue(-f64::from((kiln.load - kiln.wanted).abs()) / Self::STEPS as f64)
    }
}

/// Order up to 400 items each morning, which arrive two mornings later. The inputs are the stock,
/// yesterday's order and the mean demand. The score is the mean daily profit.
pub struct Stock;

pub struct Shop {
    stock: f32,
    on_order: f32,
    mean_demand: f32,
    rng: Rng,
}

impl Stock {
    pub const LARGEST_ORDER: f64 = 400.0;
    const PRICE: f32 = 3.0;
    const COST: f32 = 2.0;
    const STORAGE_COST: f32 = 0.2;
    /// Of a day's demand, as a share of the mean.
    const DEVIATION: f32 = 0.3;
    const DAYS: u64 = 50;

    /// Tops up to a little more than three days' demand.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        vec![3.2 * inputs[2] - inputs[0] - inputs[1]]
    }
}

impl Task for Stock {
    type State = Shop;

    fn spec(&self) -> Spec {
        Spec::new(3, 1, Self::DAYS)
    }

    fn reset(&self, seed: Seed) -> Shop {
        let mut rng = seed.rng();
        Shop { stock: 0.0, on_order: 0.0, mean_demand: 120.0 + rng.within(80.0), rng }
    }

    fn observe(&self, shop: &Shop, inputs: &mut [f32]) {
        inputs.copy_from_slice(&[shop.stock, shop.on_order, shop.mean_demand]);
    }

    fn step(&self, shop: &mut Shop, outputs: &[f32]) -> Step {
        let order = outputs[0].clamp(0.0, Self::LARGEST_ORDER as f32).round();
        let demand = shop.mean_demand * (1.0 + Self::DEVIATION * shop.rng.normal());
        let sold = demand.round().clamp(0.0, shop.stock);
        let left = shop.stock - sold;
        (shop.stock, shop.on_order) = (left + shop.on_order, order);
        let profit = Self::PRICE * sold - Self::COST * order - Self::STORAGE_COST * left;
        Step::Continue(f64::from(profit) / Self::DAYS as f64)
    }
}

/// Predict a car's stopping distance, of up to 600 m, from its speed in km/h, the road's grip, the
/// driver's delay in milliseconds and its mass in kg, which plays no part. An episode is a table of
/// 64 cases, and the score is minus the mean error in metres.
pub struct Braking;

impl Braking {
    const GRAVITY: f32 = 9.81;
    const CASES: u64 = 64;

    fn case(rng: &mut Rng) -> [f32; 4] {
        let ranges = [(130.0, 70.0), (0.6, 0.3), (1300.0, 700.0), (1700.0, 800.0)];
        ranges.map(|(middle, spread)| middle + rng.within(spread))
    }

    fn distance(case: &[f32]) -> f32 {
        let (speed, grip, delay) = (case[0] / 3.6, case[1], case[2] / 1000.0);
        speed * delay + speed * speed / (2.0 * Self::GRAVITY * grip)
    }

    /// The formula itself.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        vec![Self::distance(inputs)]
    }
}

impl Task for Braking {
    type State = ([f32; 4], Rng);

    fn spec(&self) -> Spec {
        Spec::new(4, 1, Self::CASES)
    }

    fn reset(&self, seed: Seed) -> Self::State {
        let mut rng = seed.rng();
        (Self::case(&mut rng), rng)
    }

    fn observe(&self, (case, _): &Self::State, inputs: &mut [f32]) {
        inputs.copy_from_slice(case);
    }

    fn step(&self, (case, rng): &mut Self::State, outputs: &[f32]) -> Step {
        let error = (outputs[0] - Self::distance(case)).abs();
        *case = Self::case(rng);
        Step::Continue(-f64::from(error) / Self::CASES as f64)
    }
}
