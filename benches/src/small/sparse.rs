//! Inputs that are nearly all 0, and a reward that nearly always is.

use neatwork::prelude::*;

use crate::{
    Problem, Seeding,
    script::{choice, command, one_hot},
};

pub fn problems() -> Vec<Problem> {
    vec![
        Problem::closure("warehouse", 3_000, [CELLS, 4], warehouse)
            .with_script(warehouse_script)
            .scored(0.2, 29.0),
        Problem::closure("sorter", 1_000, [KINDS, BINS], sorter)
            .with_script(sorter_script)
            .with_seeding(Seeding::Own)
            .scored(32.1, 139.0),
        Problem::closure("lift", 1_000, [3, 1], lift).with_script(lift_script).scored(0.0, 100.0),
    ]
}

const SIDE: usize = 5;
const CELLS: usize = SIDE * SIDE;
/// Shelves, the door, and on each free cell a shortest way to the door.
const FLOOR: &[u8; CELLS] = b"\
    >>v<<\
    ^#v#^\
    v#D<<\
    v#^#^\
    >>^<<";
const MOVES: &[u8; 4] = b">v<^";

/// Carry crates to the door over a slippery floor, seeing only the cell, one-hot. After a delivery
/// or ten moves it starts again somewhere else. The score is the deliveries in 100 moves.
fn warehouse(net: &mut dyn Controller, seed: Seed) -> f32 {
    let (mut starts, mut slips) = (seed.derive(0).rng(), seed.derive(1).rng());
    let mut start = || loop {
        let cell = starts.index(CELLS);
        if MOVES.contains(&FLOOR[cell]) {
            break cell;
        }
    };
    let (mut cell, mut moves, mut deliveries) = (start(), 0, 0.0);
    for _ in 0..100 {
        let chosen = choice(net.activate(&one_hot::<CELLS>(cell)));
        let next = match if slips.chance(0.1) { slips.index(4) } else { chosen } {
            0 if cell % SIDE < SIDE - 1 => cell + 1,
            1 if cell + SIDE < CELLS => cell + SIDE,
            2 if cell % SIDE > 0 => cell - 1,
            3 if cell >= SIDE => cell - SIDE,
            _ => cell,
        };
        (cell, moves) = (if FLOOR[next] == b'#' { cell } else { next }, moves + 1);
        deliveries += f32::from(FLOOR[cell] == b'D');
        if FLOOR[cell] == b'D' || moves == 10 {
            (cell, moves) = (start(), 0);
        }
    }
    deliveries
}

fn warehouse_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    MOVES.iter().map(|&way| f32::from(way == FLOOR[choice(inputs)])).collect()
}

const KINDS: usize = 12;
const BINS: usize = 3;
const RIGHT_BIN: [usize; KINDS] = [1, 0, 2, 2, 1, 0, 1, 2, 0, 2, 1, 1];

/// Send scrap on a belt to the right bin. Half of the slots are empty, the others show their kind
/// one-hot, and rarer kinds are worth more. The score is the worth of what is rightly sorted.
fn sorter(net: &mut dyn Controller, seed: Seed) -> f32 {
    let mut rng = seed.rng();
    let slot = |_| {
        let rarity = rng.unit();
        let kind = if rng.chance(0.5) { (rarity * rarity * KINDS as f64) as usize } else { KINDS };
        let bin = choice(net.activate(&one_hot::<KINDS>(kind)));
        if RIGHT_BIN.get(kind) == Some(&bin) { 1.0 + kind as f32 / 2.0 } else { 0.0 }
    };
    (0..100).map(slot).sum()
}

fn sorter_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    one_hot::<BINS>(RIGHT_BIN[choice(inputs)]).into()
}

/// The load in kg that the counterweight balances.
const BALANCED_LOAD: f32 = 300.0;
/// In mm/s², of the motor's full pull and of each kg out of balance.
const PULL: f32 = 1_200.0;
const SAG: f32 = 1.0;

/// Stop a lift level with a floor. The inputs are its height above that in mm, its speed in mm/s
/// and its load in kg. Stopping there within 15 seconds earns 100, and nothing else earns anything.
fn lift(net: &mut dyn Controller, seed: Seed) -> f32 {
    const TIME_STEP: f32 = 0.2;
    let mut rng = seed.rng();
    let mut height = 3_000.0 * [-2.0, -1.0, 1.0, 2.0][rng.index(4)];
    let (mut speed, load) = (0.0, BALANCED_LOAD + rng.within(BALANCED_LOAD));
    for _ in 0..75 {
        let pull = PULL * command(net.activate(&[height, speed, load])[0]);
        speed += (pull - SAG * (load - BALANCED_LOAD) - 0.3 * speed + rng.within(50.0)) * TIME_STEP;
        height += speed * TIME_STEP;
        if height.abs() < 100.0 && speed.abs() < 100.0 {
            return 100.0;
        }
    }
    0.0
}

fn lift_script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
    let pull = SAG * (inputs[2] - BALANCED_LOAD) - inputs[0] - 2.0 * inputs[1];
    vec![0.5 + 0.5 * pull / PULL]
}
