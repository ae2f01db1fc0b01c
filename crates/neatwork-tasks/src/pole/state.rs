//! What the pole tasks share: the start, the inputs and the length of a solution.

/// The actions that a solution must survive.
pub(super) const ENDURANCE: u64 = 100_000;
/// The names of the state's variables.
pub(super) const VARIABLES: [&str; 6] =
    ["x", "x speed", "long angle", "long spin", "short angle", "short spin"];
/// What each variable is multiplied by to make an input.
pub(super) const INPUT_SCALE: [f32; 6] = [1.0 / 4.8, 0.5, 1.0 / 0.52, 0.5, 1.0 / 0.52, 0.5];
/// The long pole leans by 0.07 rad.
pub(super) const START: [f32; 6] = [0.0, 0.0, 0.07, 0.0, 0.0, 0.0];
