//! Small games whose best play is known.

use neatwork::{
    prelude::*,
    tasks::{Board, Game, Rules, TicTacToe, trials},
};

/// Which moves are random. Without any, two networks would only ever repeat one game.
#[derive(Clone, Copy)]
pub enum Luck {
    /// Up to three, at the start.
    Opening,
    /// Any, with a chance of 15%.
    Slips,
    /// The first two of one player.
    Handicap,
}

/// Each player rates the positions that it can move to.
pub fn tic_tac_toe(first: &mut Network, second: &mut Network, seed: Seed, luck: Luck) -> f64 {
    let (players, mut rng) = ([first, second], seed.rng());
    let (mut board, mut moves, drawn) = (Board::default(), 0, rng.index(4));
    while board.result().is_none() {
        let is_random = match luck {
            Luck::Opening => moves < drawn,
            Luck::Slips => rng.chance(0.15),
            Luck::Handicap => moves < 4 && moves % 2 == drawn % 2,
        };
        let mut worth = |next: Board| match is_random {
            true => rng.unit() as f32,
            false => players[moves % 2].activate(&next.features())[0],
        };
        let rated = board.successors().map(|next| (worth(next), next));
        board = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(board, |(_, next)| next);
        moves += 1;
    }
    f64::from(board.result().unwrap_or(0)) * [1.0, -1.0][moves % 2]
}

/// The share of 10,000 games that a network does not lose to minimax.
pub fn unbeaten(network: &mut Network) -> f64 {
    trials(&TicTacToe::default().arena(), network, 200, Seed(0), Rules::default()).fitness
}

/// How far a network is from a parabola, at one point of it.
fn miss(network: &mut Network, seed: Seed) -> f64 {
    let x = seed.rng().within(1.0);
    (network.activate(&[x])[0] - x * x).abs().into()
}

/// The nearer to the parabola wins.
pub fn darts(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    (miss(second, seed) - miss(first, seed)).signum()
}

pub fn mean_miss(network: &mut Network) -> f64 {
    (0..1000).map(|seed| miss(network, Seed(seed)) / 1000.0).sum()
}

/// A game of one move each, whose best play is a mixture. A network's outputs are its odds.
#[derive(Clone, Copy)]
pub struct Matrix<const N: usize>(pub [[f64; N]; N]);

pub const ROCK_PAPER_SCISSORS: Matrix<3> = Matrix([[0., -1., 1.], [1., 0., -1.], [-1., 1., 0.]]);
/// Its best play is 1/6, 1/2 and 1/3.
pub const WEIGHTED: Matrix<3> = Matrix([[0., -2., 3.], [2., 0., -1.], [-3., 1., 0.]]);
/// Rock, paper, scissors and a well, which swallows the first and last. Rock should never be played.
pub const WITH_WELL: Matrix<4> =
    Matrix([[0., -1., 1., -1.], [1., 0., -1., 1.], [-1., 1., 0., -1.], [1., -1., 1., 0.]]);

impl<const N: usize> Matrix<N> {
    fn mixture(network: &mut Network) -> [f64; N] {
        let odds = network.activate(&[1.0]);
        let odds = std::array::from_fn(|at| f64::from(odds[at]) + 1e-9);
        odds.map(|one| one / odds.iter().sum::<f64>())
    }

    fn against(self, mixture: [f64; N], reply: usize) -> f64 {
        (0..N).map(|own| mixture[own] * self.0[own][reply]).sum()
    }

    /// The first player's mean result.
    pub fn expected(self, first: &mut Network, second: &mut Network) -> f64 {
        let [own, other] = [first, second].map(Self::mixture);
        (0..N).map(|reply| other[reply] * self.against(own, reply)).sum()
    }

    /// Its result in one round.
    pub fn sampled(self, first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
        let mut rng = seed.rng();
        let [own, other] = [first, second].map(Self::mixture).map(|mixture| {
            let mut left = rng.unit();
            let is_drawn = |share: &f64| (left -= share, left < 0.0).1;
            mixture.iter().position(is_drawn).unwrap_or(0)
        });
        self.0[own][other]
    }

    /// What a network loses to its best reply. The best play loses 0.
    pub fn exploitability(self, network: &mut Network) -> f64 {
        let mixture = Self::mixture(network);
        (0..N).map(|reply| -self.against(mixture, reply)).fold(0.0, f64::max)
    }
}

/// Kuhn's poker: three cards, and one bet. The chance of betting with `card`, at each of the four turns:
/// opening, after a check, after a bet, and after a check and a bet.
fn bet(network: &mut Network, card: usize, turn: usize) -> f64 {
    network.activate(&[0, 1, 2].map(|held| f32::from(held == card)))[turn].into()
}

/// The opener's mean result from a deal, given the chance of a bet at each turn.
fn poker_result([open, raise, call, answer]: [f64; 4], [own, other]: [usize; 2]) -> f64 {
    let (win, mix) = (if own > other { 1.0 } else { -1.0 }, |p, yes, no| p * yes + (1.0 - p) * no);
    mix(open, mix(call, 2.0 * win, 1.0), mix(raise, mix(answer, 2.0 * win, -1.0), win))
}

const DEALS: [[usize; 2]; 6] = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]];
/// Who acts at each turn.
const SEATS: [usize; 4] = [0, 1, 1, 0];

/// One hand.
pub fn poker(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    let (players, mut rng) = ([first, second], seed.rng());
    let deal = DEALS[rng.index(6)];
    let act =
        |turn: usize| f64::from(rng.chance(bet(players[SEATS[turn]], deal[SEATS[turn]], turn)));
    poker_result([0, 1, 2, 3].map(act), deal)
}

/// What a network loses in a hand to its best reply, on average over the two seats.
pub fn poker_exploitability(network: &mut Network) -> f64 {
    let mut gain = |seat: usize, plan: usize| {
        let result = |deal: [usize; 2]| {
            let act = |turn: usize| match SEATS[turn] == seat {
                true => (plan >> (2 * deal[seat] + turn / 2) & 1) as f64,
                false => bet(network, deal[1 - seat], turn),
            };
            poker_result([0, 1, 2, 3].map(act), deal) * [1.0, -1.0][seat] / 12.0
        };
        DEALS.map(result).iter().sum::<f64>()
    };
    (0..2).map(|seat| (0..64).map(|plan| gain(seat, plan)).fold(f64::MIN, f64::max)).sum()
}
