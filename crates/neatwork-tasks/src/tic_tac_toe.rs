//! Tic-tac-toe against a perfect player.

use std::sync::OnceLock;

use neatwork_core::{
    Controller, Evaluation, Frame, Rng, Role, Seed, Setup, Spec, Stage, Step, Symbol, Tally, Task,
    scripted,
};

use crate::{Baseline, Definition, Episodes, Game, choice::best_of, minimax, robot::direction};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is the share of games not lost to a perfect player, so 1 is perfect.",
    solution: "It is solved by never losing.",
    budget: Some(200_000),
    baselines: &[(Baseline::Minimax, |_, _| {
        Ok((Box::new(minimax_player()), Box::new(TicTacToe::Cells.arena())))
    })],
    ..Definition::new(|_| Ok(Box::new(TicTacToe::default().arena())))
};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const CENTRE: u16 = 0o020;
const CORNERS: u16 = 0o505;
const FEATURES: [&str; 9] = [
    "own three",
    "own twos",
    "own ones",
    "their twos",
    "their ones",
    "centre",
    "own corners",
    "their corners",
    "marks",
];

/// A position, as a bit for each of the nine cells of each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    /// The marks of the player to move, and of the one who just did.
    mover: u16,
    other: u16,
}

impl Board {
    /// The empty cells, numbered row by row from 0.
    pub fn free_cells(self) -> impl Iterator<Item = usize> + Clone {
        (0..9).filter(move |cell| (self.mover | self.other) >> cell & 1 == 0)
    }

    /// The position after a mark in one of the [free cells](Board::free_cells).
    #[must_use]
    pub fn after(self, cell: usize) -> Self {
        Self { mover: self.other, other: self.mover | 1 << cell }
    }

    /// What a network is shown of a position that its own move would bring about: counts of the
    /// lines that only one player has marks in, and of the centre, corners and marks.
    pub fn features(self) -> [f32; FEATURES.len()] {
        let (own, theirs) = (self.other, self.mover);
        let lines = |marks: u16, blockers: u16, count| {
            LINES
                .iter()
                .filter(|&&line| line & blockers == 0 && (line & marks).count_ones() == count)
                .count() as f32
        };
        let marks = |cells: u16| cells.count_ones() as f32;
        [
            lines(own, theirs, 3),
            lines(own, theirs, 2),
            lines(own, theirs, 1) / 2.0,
            lines(theirs, own, 2),
            lines(theirs, own, 1) / 2.0,
            marks(own & CENTRE) - marks(theirs & CENTRE),
            marks(own & CORNERS) / 2.0,
            marks(theirs & CORNERS) / 2.0,
            marks(own | theirs) / 9.0,
        ]
    }

    /// Its minimax value for the player to move, which is worked out once.
    fn value(self) -> i8 {
        static VALUES: [OnceLock<i8>; 19_683] = [const { OnceLock::new() }; 19_683];
        let digits = (0..9).map(|cell| {
            usize::from(self.mover >> cell & 1) + 2 * usize::from(self.other >> cell & 1)
        });
        *VALUES[digits.fold(0, |index, digit| 3 * index + digit)]
            .get_or_init(|| minimax(&self) as i8)
    }

    /// The position after a random one of the best moves.
    fn after_best(self, rng: &mut Rng) -> Self {
        let value = self.value();
        let mut best = self.free_cells().filter(|&cell| -self.after(cell).value() == value);
        let choice = rng.index(best.clone().count());
        best.nth(choice).map_or(self, |cell| self.after(cell))
    }
}

impl Game for Board {
    fn successors(&self) -> impl Iterator<Item = Self> {
        self.free_cells().map(|cell| self.after(cell))
    }

    fn result(&self) -> Option<i32> {
        let is_lost = LINES.iter().any(|&line| line & !self.other == 0);
        if is_lost { Some(-1) } else { (self.mover | self.other == 0o777).then_some(0) }
    }
}

/// A controller scores the position after each of its moves, and the best is played. Fitness is the
/// share of games not lost, on both sides, to a minimax player that picks at random among its best moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TicTacToe {
    /// Positions are shown as their [`Board::features`].
    #[default]
    Features,
    /// Positions are shown cell by cell: 1 for the controller's mark, and −1 for the other's.
    Cells,
}

impl TicTacToe {
    /// The game as an arena, with 25 games on each side to a score.
    pub fn arena(self) -> Episodes {
        let arena = Episodes::new(self).rows(9).variants(2).count(25);
        if self == Self::Features { arena.named(&FEATURES, &["worth"]) } else { arena }
    }
}

/// The perfect player, for [`TicTacToe::Cells`].
pub fn minimax_player() -> impl Controller {
    scripted(1, |cells, outputs| {
        let marks = |sign: f32| {
            cells.iter().take(9).rev().fold(0, |marks, &cell| marks << 1 | u16::from(cell == sign))
        };
        outputs[0] = -f32::from(Board { mover: marks(-1.0), other: marks(1.0) }.value());
    })
}

/// A game in progress. The board is as the controller is about to move, or would be.
#[derive(Clone, Debug)]
pub struct Round {
    board: Board,
    rng: Rng,
}

impl Task for TicTacToe {
    type State = Round;

    fn spec(&self) -> Spec {
        Spec::new(9 * FEATURES.len(), 9, 5)
    }

    fn reset(&self, seed: Seed) -> Round {
        Round { board: Board::default(), rng: seed.rng() }
    }

    fn prepare(&self, round: &mut Round, setup: Setup<'_>) {
        if setup.variant % 2 == 1 {
            round.board = round.board.after_best(&mut round.rng);
        }
    }

    fn observe(&self, round: &Round, inputs: &mut [f32]) {
        for (cell, next) in round.board.free_cells().map(|cell| (cell, round.board.after(cell))) {
            inputs.as_chunks_mut().0[cell] = match self {
                Self::Features => next.features(),
                Self::Cells => std::array::from_fn(|cell| {
                    f32::from(next.other >> cell & 1) - f32::from(next.mover >> cell & 1)
                }),
            };
        }
    }

    fn step(&self, Round { board, rng }: &mut Round, outputs: &[f32]) -> Step {
        *board = best_of(board.free_cells(), outputs).map_or(*board, |cell| board.after(cell));
        if board.result().is_some() {
            *board = Board { mover: board.other, other: board.mover };
            return Step::Done(1.0);
        }
        *board = board.after_best(rng);
        board.result().map_or(Step::Continue(0.0), |result| Step::Done(f64::from(result >= 0)))
    }

    fn score(&self, _: &Round, tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward).solved_if(tally.reward > 0.0)
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let mut stage = Stage::new([-1.0, -0.1], [4.0, 3.1]);
        for line in [1.0, 2.0] {
            stage.scenery.line(Role::Solid, [[line, 0.0], [line, 3.0]]);
            stage.scenery.line(Role::Solid, [[0.0, line], [3.0, line]]);
        }
        let about = "The champion plays the crosses against a perfect player, so a draw is the best that it can do. \
            It rates each free square, and the network and the plots show the one that it plays.";
        let key = [
            (Role::Agent, Symbol::Line, "X, the champion"),
            (Role::Accent, Symbol::Line, "O, the perfect player"),
            (Role::Shade, Symbol::Block, "the champion's next move"),
        ];
        Some(stage.explained(about, &key))
    }

    /// The controller's marks are the crosses.
    fn draw(&self, round: &Round, frame: &mut Frame) {
        let choices = round.board.free_cells().filter(|&cell| cell < frame.outputs.len());
        frame.row = best_of(choices, &frame.outputs);
        if let Some(cell) = frame.row {
            let [x, y] = [cell % 3, cell / 3].map(|line| line as f32);
            frame.canvas.rectangle(Role::Shade, [x + 0.1, y + 0.1], [x + 0.9, y + 0.9]);
        }
        frame.status = match round.board.result() {
            None => "The champion is to move.",
            Some(0) => "The game is drawn.",
            Some(_) => "The champion has lost.",
        }
        .into();
        for cell in 0..9u8 {
            let at = |degrees: f32| {
                [
                    f32::from(cell % 3) + 0.5 + 0.33 * direction(degrees)[0],
                    f32::from(cell / 3) + 0.5 + 0.33 * direction(degrees)[1],
                ]
            };
            if round.board.mover >> cell & 1 == 1 {
                for angle in [45.0, 135.0] {
                    frame.canvas.line(Role::Agent, [at(angle), at(angle + 180.0)]);
                }
            } else if round.board.other >> cell & 1 == 1 {
                frame.canvas.line(Role::Accent, (0..=24u8).map(|step| at(15.0 * f32::from(step))));
            }
        }
    }
}
