//! Playing one episode in each lane, and refilling a lane as soon as its episode ends.

use std::collections::VecDeque;

use neatwork_core::{Evaluation, Seed, Setup, Spec};
use neatwork_math::{Lanes, MAX_WIDTH, lanes_of};
use neatwork_net::{Pack, Wiring};

use crate::{Candidate, Candidates, world::World};

/// The actions that a batch's last episode takes before it is worth moving out of its lane.
const STEPS_BEFORE_SCALAR: u64 = 16;

/// One episode of one candidate.
#[derive(Clone, Copy, Default)]
struct Job {
    candidate: usize,
    episode: usize,
}

/// Turns candidates into episodes, and episodes' results back into candidates'.
pub(crate) struct Schedule<'a> {
    candidates: &'a mut dyn Candidates,
    episodes: usize,
    variants: usize,
    /// Scores a network that cannot be packed.
    alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    /// The candidate whose episodes are being handed out, with the next of them.
    current: Option<(Job, Seed)>,
    wiring: Wiring,
    /// The results so far of candidates that have more to come.
    open: VecDeque<(usize, Vec<(usize, Evaluation)>)>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        candidates: &'a mut dyn Candidates,
        (episodes, variants): (usize, usize),
        alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    ) -> Self {
        Self {
            candidates,
            episodes,
            variants,
            alone,
            current: None,
            wiring: Wiring::default(),
            open: VecDeque::new(),
        }
    }

    /// The next episode and its seed. Its network is then `self.wiring`.
    fn next(&mut self, spec: &Spec) -> Option<(Job, Seed)> {
        while self.current.is_none() {
            let candidate @ Candidate { index, wiring, seed } = self.candidates.next()?;
            if wiring.only_sums() && candidate.fits(spec) {
                self.wiring.clone_from(wiring);
                if self.episodes > 1 {
                    self.open.push_back((index, Vec::with_capacity(self.episodes)));
                }
                self.current = Some((Job { candidate: index, episode: 0 }, seed));
            } else {
                let evaluation = (self.alone)(wiring, seed);
                self.candidates.finish(index, evaluation);
            }
        }
        let (job, seed) = self.current.take()?;
        self.current = (job.episode + 1 < self.episodes)
            .then_some((Job { episode: job.episode + 1, ..job }, seed));
        Some((job, episode_seed(seed, job.episode)))
    }

    fn finish(&mut self, job: Job, evaluation: Evaluation) {
        let Some(at) = self.open.iter().position(|(candidate, _)| *candidate == job.candidate)
        else {
            return self.candidates.finish(job.candidate, evaluation);
        };
        let results = &mut self.open[at].1;
        results.push((job.episode, evaluation));
        if results.len() == self.episodes {
            results.sort_unstable_by_key(|(episode, _)| *episode);
            self.candidates.finish(
                job.candidate,
                Evaluation::mean(results.drain(..).map(|(_, result)| result)),
            );
            self.open.remove(at);
        }
    }
}

/// The first episode has the candidate's own seed, so a caller can choose it.
pub(crate) fn episode_seed(seed: Seed, episode: usize) -> Seed {
    if episode == 0 { seed } else { seed.derive(episode as u64) }
}

/// Plays every episode of the schedule. `spec.max_steps` must be at least 1.
#[inline(always)]
pub(crate) fn play_all<L: Lanes>(
    zero: L,
    mut world: impl World<L>,
    mut schedule: Schedule<'_>,
    spec: Spec,
) {
    let mut pack = Pack::new(zero, spec.inputs, spec.outputs);
    let mut inputs = vec![zero; spec.inputs];
    let mut jobs = [Job::default(); MAX_WIDTH];
    let mut began = [0u64; MAX_WIDTH];
    let (mut active, mut loaded, mut clock) = (0u32, 0u32, 0u64);
    loop {
        for lane in lanes_of(!active & ((1 << L::WIDTH) - 1)) {
            let Some((job, seed)) = schedule.next(&spec) else {
                // The queue may be empty because the task is solved, so drop unwanted episodes.
                for lane in lanes_of(active)
                    .filter(|&lane| !schedule.candidates.wants(jobs[lane].candidate))
                {
                    active &= !(1 << lane);
                }
                break;
            };
            if loaded >> lane & 1 == 1 && jobs[lane].candidate == job.candidate {
                pack.reset(lane);
            } else {
                pack.load(lane, &schedule.wiring);
            }
            world.begin(
                lane,
                seed,
                Setup::new(job.episode % schedule.variants, schedule.wiring.body()),
            );
            (jobs[lane], began[lane]) = (job, clock);
            active |= 1 << lane;
        }
        let Some(earliest) = lanes_of(active).map(|lane| began[lane]).min() else { return };
        for lane in lanes_of(loaded & !active) {
            pack.unload(lane);
        }
        loaded = active;

        let mut ended = 0;
        // The last episode of a batch can be very long, and one lane is faster without the others.
        let is_last = active.is_power_of_two();
        let most = if is_last {
            spec.max_steps.min(clock - earliest + STEPS_BEFORE_SCALAR)
        } else {
            spec.max_steps
        };
        while ended == 0 && clock - earliest < most {
            world.observe(active, &mut inputs);
            ended = world.step(active, pack.activate(&inputs));
            clock += 1;
        }
        if ended == 0 && clock - earliest < spec.max_steps {
            let lane = active.trailing_zeros() as usize;
            clock +=
                world.play_alone(lane, pack.extract(lane), spec.max_steps - (clock - earliest));
            ended = active;
        }
        for lane in lanes_of(active) {
            let steps = clock - began[lane];
            if ended >> lane & 1 == 1 || steps == spec.max_steps {
                let mut evaluation = world.score(lane, steps);
                evaluation.steps = steps;
                schedule.finish(jobs[lane], evaluation);
                active &= !(1 << lane);
            }
        }
    }
}
