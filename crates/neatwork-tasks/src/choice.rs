//! Picking the move that a controller scored highest.

/// The first of the `choices` whose score is highest. NaN is lowest.
pub(crate) fn best_of(choices: impl Iterator<Item = usize>, scores: &[f32]) -> Option<usize> {
    choices.reduce(
        |best, other| {
            if scores[other] > scores[best] || scores[best].is_nan() { other } else { best }
        },
    )
}
