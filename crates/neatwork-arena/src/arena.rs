//! Scoring controllers, alone and in bulk.

use neatwork_core::{Controller, Evaluation, Exhibit, Point, Seed, Spec, TestResult};
use neatwork_math::Simd;
use neatwork_net::{Names, Network, Wiring};

use crate::Error;

/// What a caller may vary about any arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Ends episodes after this many actions, if the task's own limit is not sooner.
    pub max_steps: u64,
    /// The latest stage to play, from 0, if the arena has stages.
    pub stage: usize,
    /// The vector instructions to use.
    pub simd: Simd,
}

impl Default for Rules {
    fn default() -> Self {
        Self { max_steps: u64::MAX, stage: usize::MAX, simd: Simd::Auto }
    }
}

/// A network that is waiting to be scored.
#[derive(Debug)]
pub struct Candidate<'a> {
    /// What its result is filed under.
    pub index: usize,
    /// The network.
    pub wiring: &'a Wiring,
    /// The seed of its episodes.
    pub seed: Seed,
}

impl Candidate<'_> {
    /// Whether the network has a task's inputs and outputs.
    #[inline]
    pub fn fits(&self, spec: &Spec) -> bool {
        (self.wiring.inputs(), self.wiring.outputs().len()) == (spec.inputs, spec.outputs)
    }
}

/// Hands networks to an arena one at a time, and takes their results in any order.
pub trait Candidates {
    /// Another network. After `None`, an arena asks again each time it finishes one.
    fn next(&mut self) -> Option<Candidate<'_>>;

    /// Takes a result.
    fn finish(&mut self, index: usize, evaluation: Evaluation);

    /// Whether a result is still needed. If not, the arena may drop the candidate.
    fn wants(&self, _index: usize) -> bool {
        true
    }

    /// The most that it hands out before one is finished, so that an arena can choose its vectors.
    fn most_at_once(&self) -> usize {
        usize::MAX
    }
}

/// Somewhere that controllers are scored.
///
/// A controller that does not [fit](Controller::fits) its [`Spec`] plays nothing and scores NaN,
/// which ranks last. [`Arena::check`] gives the reason as an error, and a run calls it at the start.
pub trait Arena: Send + Sync {
    /// Its shape.
    fn spec(&self) -> Spec;

    /// Refuses networks of these inputs and outputs if it cannot score them.
    fn check(&self, network: (usize, usize)) -> Result<(), Error> {
        check_shape(&self.spec(), network)
    }

    /// How many stages a curriculum can take it in.
    fn stages(&self) -> usize {
        1
    }

    /// Scores one controller of any kind.
    fn score(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation;

    /// Scores networks until there are no more, with the results of [`Arena::score`].
    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        score_one_by_one(self, candidates, rules);
    }

    /// Whether [`Arena::score_all`] records the inputs of a [watched](Wiring::watch) network. If not, a
    /// search gives those to [`Arena::score`].
    fn records_inputs(&self) -> bool {
        false
    }

    /// The longer test that decides whether a [promising](neatwork_core::Verdict::Promising)
    /// network solves the task.
    fn test(&self, _network: &Network, _simd: Simd) -> TestResult {
        TestResult { passed: false, episodes: 0 }
    }

    /// Pictures of what a network does here, such as a replay.
    fn exhibits(&self, _network: &Network, _seed: Seed, _rules: Rules) -> Vec<Exhibit> {
        Vec::new()
    }

    /// The agent's position at the start of an episode and after each action, if it has one.
    fn path(&self, _controller: &mut dyn Controller, _seed: Seed, _rules: Rules) -> Vec<Point> {
        Vec::new()
    }

    /// The least and greatest value along each axis of its behaviours, if it says.
    fn behaviour_bounds(&self) -> Vec<[f32; 2]> {
        Vec::new()
    }

    /// What each axis of its behaviours measures, if it says.
    fn behaviour_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Labels for the inputs and outputs.
    fn names(&self) -> Names {
        Names::default()
    }
}

pub(crate) fn check_shape(spec: &Spec, network: (usize, usize)) -> Result<(), Error> {
    let task = (spec.inputs, spec.outputs);
    if task == network { Ok(()) } else { Err(Error::Shape { task, network }) }
}

/// Scores each candidate with [`Arena::score`], without lanes.
pub fn score_one_by_one(
    arena: &(impl Arena + ?Sized),
    candidates: &mut dyn Candidates,
    rules: Rules,
) {
    let mut network = Network::default();
    while let Some(Candidate { index, wiring, seed }) = candidates.next() {
        network.rewire(|own| own.clone_from(wiring));
        candidates.finish(index, arena.score(&mut network, seed, rules));
    }
}

/// Scores each network under its seed, on the calling thread.
pub fn score_networks<'a>(
    arena: &dyn Arena,
    entries: impl IntoIterator<Item = (&'a Network, Seed)>,
    rules: Rules,
) -> Vec<Evaluation> {
    struct List<'a, 'b>(&'b mut dyn Iterator<Item = (&'a Network, Seed)>, Vec<Evaluation>);

    impl Candidates for List<'_, '_> {
        fn next(&mut self) -> Option<Candidate<'_>> {
            let (network, seed) = self.0.next()?;
            self.1.push(Evaluation::new(f64::NAN));
            Some(Candidate { index: self.1.len() - 1, wiring: network.wiring(), seed })
        }

        fn finish(&mut self, index: usize, evaluation: Evaluation) {
            self.1[index] = evaluation;
        }
    }

    let mut entries = entries.into_iter().fuse();
    let mut list = List(&mut entries, Vec::new());
    arena.score_all(&mut list, rules);
    list.1
}

/// How a controller did over fresh trials.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trials {
    /// The mean fitness.
    pub fitness: f64,
    /// The sample standard deviation of the fitness; 0 for one trial.
    pub sd: f64,
    /// Whether every trial solved the task, or was promising and the longer test was passed.
    pub solved: bool,
}

impl Trials {
    /// Sums up trials. `passes_test` is called only if all are at least promising.
    pub fn of(results: Vec<Evaluation>, passes_test: impl FnOnce() -> bool) -> Self {
        let values: Vec<f64> = results.iter().map(|result| result.fitness).collect();
        let mean = Evaluation::mean(results);
        // Equal trials report that exact value, which rounding in the mean could change.
        let fitness = values
            .first()
            .filter(|first| values.iter().all(|x| x == *first))
            .map_or(mean.fitness, |x| *x);
        let squares: f64 = values.iter().map(|x| (x - fitness) * (x - fitness)).sum();
        let solved =
            mean.is_solved() || mean.verdict == neatwork_core::Verdict::Promising && passes_test();
        Self {
            fitness,
            sd: (squares / values.len().saturating_sub(1).max(1) as f64).sqrt(),
            solved,
        }
    }
}

/// Scores a network on `count` trials, with seeds derived from `seed`.
pub fn trials(
    arena: &dyn Arena,
    network: &Network,
    count: usize,
    seed: Seed,
    rules: Rules,
) -> Trials {
    let entries = (0..count as u64).map(|trial| (network, seed.derive(trial)));
    Trials::of(score_networks(arena, entries, rules), || arena.test(network, rules.simd).passed)
}
