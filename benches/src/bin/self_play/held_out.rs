//! Games that had no part in tuning.

use neatwork::{core::Rng, prelude::*};

const COLUMNS: usize = 5;
const ROWS: usize = 4;
pub const CELLS: usize = COLUMNS * ROWS;

/// Four in a row on a small board. Each player has a bit for each cell, with a gap above each column.
#[derive(Clone, Copy, Default)]
struct Board {
    mover: u32,
    other: u32,
}

impl Board {
    fn bit(cell: usize) -> u32 {
        1 << (cell + cell / ROWS)
    }

    fn successors(self) -> impl Iterator<Item = Self> {
        (0..COLUMNS).filter_map(move |column| {
            let mut cells = (0..ROWS).map(|row| Self::bit(column * ROWS + row));
            let free = cells.find(|bit| (self.mover | self.other) & bit == 0)?;
            Some(Self { mover: self.other, other: self.mover | free })
        })
    }

    fn is_lost(self) -> bool {
        let has_four = |step| (0..4).fold(u32::MAX, |all, at| all & self.other >> (at * step)) != 0;
        [1, ROWS, ROWS + 1, ROWS + 2].into_iter().any(has_four)
    }

    fn worth(self, network: &mut Network) -> f32 {
        let mark = |cell| {
            f32::from(self.other & Self::bit(cell) != 0)
                - f32::from(self.mover & Self::bit(cell) != 0)
        };
        network.activate(&std::array::from_fn::<_, CELLS, _>(mark))[0]
    }
}

/// The opener's result, where `worth` rates a position for the player whose turn it is. Up to three
/// opening moves are random.
fn play(mut worth: impl FnMut(usize, Board, &mut Rng) -> f32, seed: Seed) -> f64 {
    let (mut board, mut rng) = (Board::default(), seed.rng());
    let opening = rng.index(4);
    for moves in 0..CELLS {
        let rate = |next| {
            (if moves < opening { rng.within(1.0) } else { worth(moves % 2, next, &mut rng) }, next)
        };
        board = board
            .successors()
            .map(rate)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(board, |best| best.1);
        if board.is_lost() {
            return [1.0, -1.0][moves % 2];
        }
    }
    0.0
}

pub fn four_in_a_row(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    let players = [first, second];
    play(|turn, next, _| next.worth(players[turn]), seed)
}

/// A network's mean result in 2,000 games against random moves.
pub fn against_chance(network: &mut Network) -> f64 {
    let game = |game: u64| {
        let own = game as usize % 2;
        let worth = |turn, next: Board, rng: &mut Rng| {
            if turn == own { next.worth(network) } else { rng.within(1.0) }
        };
        play(worth, Seed(u64::MAX).derive(game)) * [1.0, -1.0][own] / 2000.0
    };
    (0..2000).map(game).sum()
}

/// A hunter that is a little faster chases its prey in a square for 60 steps, and gets the share of them
/// that is left when it catches it. The hunter is given the way to its prey, and the prey its own place too.
fn chase(
    mut hunter: impl FnMut([f32; 2]) -> [f32; 2],
    mut prey: impl FnMut([f32; 4]) -> [f32; 2],
    seed: Seed,
) -> f64 {
    let mut rng = seed.rng();
    let mut places = [[0; 2]; 2].map(|place| place.map(|_| rng.within(1.0)));
    for step in 0..60 {
        let [[hx, hy], [x, y]] = places;
        if libm::hypotf(x - hx, y - hy) < 0.1 {
            return 1.0 - f64::from(step) / 60.0;
        }
        let moves = [(hunter([x - hx, y - hy]), 0.055), (prey([x - hx, y - hy, x, y]), 0.05)];
        for (place, ([dx, dy], speed)) in places.iter_mut().zip(moves) {
            let speed = speed / libm::hypotf(dx, dy).max(1.0);
            *place = [place[0] + speed * dx, place[1] + speed * dy].map(|x| x.clamp(-1.0, 1.0));
        }
    }
    0.0
}

fn steering(network: &mut Network, inputs: &[f32]) -> [f32; 2] {
    let outputs = network.activate(inputs);
    [0, 1].map(|axis| 2.0 * outputs[axis] - 1.0)
}

pub fn pursuit(hunter: &mut Network, prey: &mut Network, seed: Seed) -> f64 {
    chase(|seen| steering(hunter, &seen), |seen| steering(prey, &seen), seed)
}

/// How much more the hunter gets than a script that runs straight at the prey, against one that runs
/// straight away; and how much less the prey concedes than the second script, against the first.
pub fn leads_over_scripts(hunter: &mut Network, prey: &mut Network) -> [f64; 2] {
    let (towards, away) =
        (|way: [f32; 2]| way.map(|x| 100.0 * x), |[x, y, ..]: [f32; 4]| [100.0 * x, 100.0 * y]);
    (0..1000).map(|game| Seed(u64::MAX).derive(game)).fold([0.0; 2], |[first, second], seed| {
        let scripted = chase(towards, away, seed);
        let hunted = chase(|seen| steering(hunter, &seen), away, seed);
        let fled = chase(towards, |seen| steering(prey, &seen), seed);
        [first + (hunted - scripted) / 1000.0, second + (scripted - fled) / 1000.0]
    })
}
