//! What a task tells a search.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::InputStats;

/// Whether a candidate solved its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// It did not.
    Unsolved,
    /// It might have: the task has a longer test that decides.
    Promising,
    /// It did.
    Solved,
}

/// The result of the longer test that decides on a [promising](Verdict::Promising) candidate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TestResult {
    /// Whether the candidate solves the task.
    pub passed: bool,
    /// The episodes that the test played.
    pub episodes: u64,
}

/// The result of scoring one candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The objective. NaN ranks below every number.
    pub fitness: f64,
    /// Whether the task is solved.
    pub verdict: Verdict,
    /// What the candidate did, as a point that can be compared with others'.
    pub behaviour: Option<Vec<f32>>,
    /// Actions simulated.
    pub steps: u64,
    /// The inputs that its network saw, if the search asked for them.
    #[serde(default)]
    pub inputs: Option<Box<InputStats>>,
    #[serde(default)]
    objectives: Option<Box<Objectives>>,
}

/// Behind one thin pointer, so that an evaluation without any still fits a cache line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Objectives(Vec<f64>);

impl Evaluation {
    /// A fitness and nothing else.
    #[inline]
    pub fn new(fitness: f64) -> Self {
        let verdict = Verdict::Unsolved;
        Self { fitness, verdict, behaviour: None, steps: 0, inputs: None, objectives: None }
    }

    /// Several objectives, for a Pareto search. The fitness is the first, or NaN if any is.
    pub fn of_objectives(objectives: impl IntoIterator<Item: Into<f64>>) -> Self {
        let objectives: Vec<f64> = objectives.into_iter().map(Into::into).collect();
        let fitness = match objectives.first() {
            Some(&first) if !objectives.iter().any(|value| value.is_nan()) => first,
            _ => f64::NAN,
        };
        Self { objectives: Some(Objectives(objectives).into()), ..Self::new(fitness) }
    }

    /// Its [objectives](Evaluation::of_objectives). There are none if it has only a fitness.
    #[inline]
    pub fn objectives(&self) -> &[f64] {
        self.objectives.as_ref().map_or(&[], |objectives| &objectives.0)
    }

    /// The same, to change.
    #[inline]
    pub fn objectives_mut(&mut self) -> &mut [f64] {
        self.objectives.as_mut().map_or(&mut [], |objectives| &mut objectives.0)
    }

    /// Marks it solved if `solved` holds.
    #[inline]
    #[must_use]
    pub fn solved_if(self, solved: bool) -> Self {
        Self { verdict: if solved { Verdict::Solved } else { self.verdict }, ..self }
    }

    /// Marks it as worth the task's longer test if `promising` holds.
    #[inline]
    #[must_use]
    pub fn promising_if(self, promising: bool) -> Self {
        Self { verdict: if promising { Verdict::Promising } else { self.verdict }, ..self }
    }

    /// Adds a behaviour.
    #[must_use]
    pub fn with_behaviour(self, behaviour: impl Into<Vec<f32>>) -> Self {
        Self { behaviour: Some(behaviour.into()), ..self }
    }

    /// Adds the number of actions simulated, which a budget in steps needs.
    #[inline]
    #[must_use]
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Adds the readings of a network that was scored as a copy, where the search could not watch it.
    #[must_use]
    pub fn with_inputs(self, inputs: impl Into<Option<InputStats>>) -> Self {
        Self { inputs: inputs.into().map(Box::new), ..self }
    }

    /// Whether its [inputs](Evaluation::inputs) hold any reading.
    pub fn has_inputs(&self) -> bool {
        self.inputs.as_ref().is_some_and(|stats| stats.ranges.iter().any(Option::is_some))
    }

    /// Whether the verdict is [`Verdict::Solved`].
    #[inline]
    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Solved
    }

    /// Several episodes as one: the mean fitness and objectives, the worst verdict, all the steps
    /// and the first behaviour. An episode with only a fitness, such as an infinity for a failure,
    /// has that in every objective. The fitness of no episodes is NaN.
    pub fn mean(episodes: impl IntoIterator<Item = Self>) -> Self {
        let mut episodes = episodes.into_iter();
        let Some(mut total) = episodes.next() else { return Self::new(f64::NAN) };
        let mut count = 1.0;
        for episode in episodes {
            total.fitness += episode.fitness;
            total.verdict = total.verdict.min(episode.verdict);
            total.steps += episode.steps;
            for (index, sum) in total.objectives_mut().iter_mut().enumerate() {
                *sum += episode.objectives().get(index).unwrap_or(&episode.fitness);
            }
            count += 1.0;
        }
        total.fitness /= count;
        total.objectives_mut().iter_mut().for_each(|sum| *sum /= count);
        total
    }
}

impl From<f64> for Evaluation {
    #[inline]
    fn from(fitness: f64) -> Self {
        Self::new(fitness)
    }
}

impl From<f32> for Evaluation {
    #[inline]
    fn from(fitness: f32) -> Self {
        Self::new(fitness.into())
    }
}

/// Several objectives.
impl<F: Into<f64>, const N: usize> From<[F; N]> for Evaluation {
    fn from(objectives: [F; N]) -> Self {
        Self::of_objectives(objectives)
    }
}

/// Several objectives.
impl<F: Into<f64>> From<Vec<F>> for Evaluation {
    fn from(objectives: Vec<F>) -> Self {
        Self::of_objectives(objectives)
    }
}

/// A fitness and a behaviour.
impl<F: Into<f64>, B: Into<Vec<f32>>> From<(F, B)> for Evaluation {
    fn from((fitness, behaviour): (F, B)) -> Self {
        Self::new(fitness.into()).with_behaviour(behaviour)
    }
}
