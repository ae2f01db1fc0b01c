//! Snake, as tutorials teach it.

use std::collections::VecDeque;

use neatwork::{core::Rng, prelude::*};

use crate::script::{choice, one_hot};

type Cell = [i8; 2];

const SIDE: i8 = 10;
const CELLS: usize = SIDE as usize * SIDE as usize;
/// Clockwise from the right, with y downwards.
const HEADINGS: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// Ahead, right and left, in quarters clockwise.
const TURNS: [usize; 3] = [0, 1, 3];
/// The steps without food that end a game.
const PATIENCE: u64 = 100;

/// It sees danger ahead, right and left, its heading, and whether the food is to the left, to the
/// right, above and below. It goes ahead, right or left. The score is the apples.
pub struct Snake;

pub struct Board {
    /// The head is first.
    body: VecDeque<Cell>,
    /// The same cells, as bits.
    taken: u128,
    heading: usize,
    food: Cell,
    hunger: u64,
    rng: Rng,
}

fn bit([x, y]: Cell) -> u128 {
    1 << (y * SIDE + x)
}

impl Board {
    fn after(&self, turn: usize) -> Cell {
        let ([x, y], [dx, dy]) = (self.body[0], HEADINGS[(self.heading + turn) % 4]);
        [x + dx, y + dy]
    }

    /// The tail counts, though it is about to move.
    fn is_deadly(&self, cell: Cell) -> bool {
        cell.iter().any(|place| !(0..SIDE).contains(place)) || self.taken & bit(cell) != 0
    }

    fn drop_food(&mut self) {
        while self.is_deadly(self.food) {
            self.food = [(); 2].map(|()| self.rng.index(SIDE as usize) as i8);
        }
    }
}

impl Snake {
    /// Takes a safe move, and one towards the food if it can.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let heading = choice(&inputs[3..7]);
        let has_food = [inputs[8], inputs[10], inputs[7], inputs[9]];
        let worth = |(turn, danger): (usize, &f32)| has_food[(heading + turn) % 4] - 2.0 * danger;
        TURNS.into_iter().zip(inputs).map(worth).collect()
    }
}

impl Task for Snake {
    type State = Board;

    fn spec(&self) -> Spec {
        Spec::new(11, 3, PATIENCE * CELLS as u64)
    }

    fn reset(&self, seed: Seed) -> Board {
        let body = VecDeque::from([0, 1, 2].map(|back| [SIDE / 2 - back, SIDE / 2]));
        let (taken, food) = (body.iter().copied().map(bit).sum(), body[0]);
        let mut board = Board { body, taken, heading: 0, food, hunger: 0, rng: seed.rng() };
        board.drop_food();
        board
    }

    fn observe(&self, board: &Board, inputs: &mut [f32]) {
        let ([x, y], [food_x, food_y]) = (board.body[0], board.food);
        inputs[..3].copy_from_slice(&TURNS.map(|turn| board.is_deadly(board.after(turn)).into()));
        inputs[3..7].copy_from_slice(&one_hot::<4>(board.heading));
        inputs[7..]
            .copy_from_slice(&[food_x < x, food_x > x, food_y < y, food_y > y].map(f32::from));
    }

    fn step(&self, board: &mut Board, outputs: &[f32]) -> Step {
        let turn = TURNS[choice(outputs)];
        let head = board.after(turn);
        if board.is_deadly(head) {
            return Step::Done(0.0);
        }
        board.heading = (board.heading + turn) % 4;
        board.body.push_front(head);
        board.taken |= bit(head);
        if head != board.food {
            board.taken &= !board.body.pop_back().map_or(0, bit);
            board.hunger += 1;
            return if board.hunger < PATIENCE { Step::Continue(0.0) } else { Step::Done(0.0) };
        }
        if board.body.len() == CELLS {
            return Step::Done(1.0);
        }
        board.hunger = 0;
        board.drop_food();
        Step::Continue(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AHEAD: [f32; 3] = [1.0, 0.0, 0.0];
    const RIGHT: [f32; 3] = [0.0, 1.0, 0.0];

    fn with_food_at(food: Cell) -> Board {
        Board { food, ..Snake.reset(Seed(0)) }
    }

    #[test]
    fn it_sees_the_wall_and_the_food_and_dies_there() {
        let (mut board, mut inputs) = (with_food_at([2, 1]), [0.0; 11]);
        (0..4).for_each(|_| assert_eq!(Snake.step(&mut board, &AHEAD), Step::Continue(0.0)));
        Snake.observe(&board, &mut inputs);
        assert_eq!(inputs, [1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0].map(|bit: u8| f32::from(bit)));
        assert_eq!(Snake.step(&mut board, &AHEAD), Step::Done(0.0));
    }

    #[test]
    fn an_apple_makes_it_long_enough_to_bite_itself() {
        let mut board = with_food_at([6, 5]);
        assert_eq!(Snake.step(&mut board, &AHEAD), Step::Continue(1.0));
        board.food = [0, 0];
        let steps = [(); 3].map(|()| Snake.step(&mut board, &RIGHT));
        assert_eq!(steps, [Step::Continue(0.0), Step::Continue(0.0), Step::Done(0.0)]);
    }

    #[test]
    fn circling_starves_it() {
        let mut board = with_food_at([0, 0]);
        let last = (1..).find(|_| Snake.step(&mut board, &RIGHT) == Step::Done(0.0));
        assert_eq!(last, Some(PATIENCE));
    }
}
