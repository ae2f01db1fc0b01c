//! The three parts of a robot, and the loops that join them.

use crate::{Error, Frame, Retina};

/// A steering command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// −2
    HardLeft,
    /// −1
    Left,
    /// 0
    Straight,
    /// 1
    Right,
    /// 2
    HardRight,
}

impl Move {
    /// Every move, from left to right. `move as usize` is its index.
    pub const ALL: [Self; 5] =
        [Self::HardLeft, Self::Left, Self::Straight, Self::Right, Self::HardRight];

    /// The move for a steering value, of which −1 to 1 is cut into five equal parts.
    pub fn from_steering(steering: f64) -> Self {
        Self::ALL[[-0.6, -0.2, 0.2, 0.6].into_iter().filter(|&edge| steering >= edge).count()]
    }

    /// From −2 to 2.
    pub fn value(self) -> i8 {
        self as i8 - 2
    }
}

/// What the camera saw, and what the supervisor did about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The reduced frame.
    pub retina: Retina,
    /// The move.
    pub label: Move,
}

/// A source of frames.
pub trait Camera {
    /// The next frame, or `None` when there are no more.
    fn frame(&mut self) -> Result<Option<Frame>, Error>;
}

/// Whoever decides how to steer: a person, a script, or a trained [`Pilot`](crate::Pilot).
pub trait Supervisor {
    /// The move for a frame.
    fn advise(&mut self, frame: &Frame) -> Result<Move, Error>;
}

/// What carries a move out.
pub trait Motors {
    /// Steers until the next frame.
    fn steer(&mut self, command: Move) -> Result<(), Error>;
}

/// A camera and motors make a robot.
impl<C: Camera, M> Camera for (C, M) {
    fn frame(&mut self) -> Result<Option<Frame>, Error> {
        self.0.frame()
    }
}

impl<C, M: Motors> Motors for (C, M) {
    fn steer(&mut self, command: Move) -> Result<(), Error> {
        self.1.steer(command)
    }
}

/// Lets `supervisor` drive for up to `frames` frames, and hands each case to `record`. Returns how
/// many there were.
pub fn capture(
    robot: &mut (impl Camera + Motors),
    supervisor: &mut impl Supervisor,
    frames: usize,
    mut record: impl FnMut(Case) -> Result<(), Error>,
) -> Result<usize, Error> {
    for done in 0..frames {
        let Some(frame) = robot.frame()? else { return Ok(done) };
        let label = supervisor.advise(&frame)?;
        record(Case { retina: frame.retina(), label })?;
        robot.steer(label)?;
    }
    Ok(frames)
}

/// Lets `pilot` drive for up to `frames` frames, and returns how many there were.
pub fn drive(
    robot: &mut (impl Camera + Motors),
    pilot: &mut impl Supervisor,
    frames: usize,
) -> Result<usize, Error> {
    capture(robot, pilot, frames, |_| Ok(()))
}

/// Cases in the order recorded, and what was left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Loaded {
    /// The cases.
    pub cases: Vec<Case>,
    /// Sentences for the user, such as that a file was cut short.
    pub remarks: Vec<String>,
    /// Each record of a Donkey Car folder that could not be used: where it is, and why. The
    /// remarks name only the first of them.
    pub skipped: Vec<String>,
}
