//! Playing one episode in each lane, and refilling a lane as soon as its episode ends.

use std::collections::VecDeque;

use neatwork_core::{Evaluation, Seed, Setup, Spec};
use neatwork_math::{Lanes, MAX_WIDTH, lanes_of};
use neatwork_net::{Pack, Wiring};

use crate::{Entrant, Entrants, world::World};

/// The actions that a batch's last episode takes before it is worth moving out of its lane.
const PATIENCE: u64 = 16;

/// One episode of one entrant.
#[derive(Clone, Copy, Default)]
struct Job {
    entrant: usize,
    episode: usize,
}

/// Turns entrants into episodes, and episodes' results back into entrants'.
pub(crate) struct Schedule<'a> {
    entrants: &'a mut dyn Entrants,
    episodes: usize,
    variants: usize,
    /// Scores a network that cannot be packed.
    alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    /// The entrant whose episodes are being handed out, with the next of them.
    current: Option<(Job, Seed)>,
    wiring: Wiring,
    /// The results so far of entrants that have more to come.
    open: VecDeque<(usize, Vec<(usize, Evaluation)>)>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        entrants: &'a mut dyn Entrants,
        (episodes, variants): (usize, usize),
        alone: &'a dyn Fn(&Wiring, Seed) -> Evaluation,
    ) -> Self {
        Self {
            entrants,
            episodes,
            variants,
            alone,
            current: None,
            wiring: Wiring::default(),
            open: VecDeque::new(),
        }
    }

    /// The next episode and its seed. Its network is then `self.wiring`.
    fn next(&mut self) -> Option<(Job, Seed)> {
        while self.current.is_none() {
            let Entrant { index, wiring, seed } = self.entrants.next()?;
            if wiring.only_sums() {
                self.wiring.clone_from(wiring);
                self.open.extend(
                    (self.episodes > 1).then(|| (index, Vec::with_capacity(self.episodes))),
                );
                self.current = Some((Job { entrant: index, episode: 0 }, seed));
            } else {
                let evaluation = (self.alone)(wiring, seed);
                self.entrants.finish(index, evaluation);
            }
        }
        let (job, seed) = self.current.take()?;
        self.current = (job.episode + 1 < self.episodes)
            .then_some((Job { episode: job.episode + 1, ..job }, seed));
        Some((job, episode_seed(seed, job.episode)))
    }

    fn finish(&mut self, job: Job, evaluation: Evaluation) {
        let Some(at) = self.open.iter().position(|(entrant, _)| *entrant == job.entrant) else {
            return self.entrants.finish(job.entrant, evaluation);
        };
        let results = &mut self.open[at].1;
        results.push((job.episode, evaluation));
        if results.len() == self.episodes {
            results.sort_unstable_by_key(|(episode, _)| *episode);
            self.entrants
                .finish(job.entrant, Evaluation::mean(results.drain(..).map(|(_, result)| result)));
            self.open.remove(at);
        }
    }
}

/// The first episode has the entrant's own seed, so a caller can choose it.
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
            let Some((job, seed)) = schedule.next() else {
                // The batch is running out, perhaps because it is solved.
                for lane in
                    lanes_of(active).filter(|&lane| !schedule.entrants.wants(jobs[lane].entrant))
                {
                    active &= !(1 << lane);
                }
                break;
            };
            if loaded >> lane & 1 == 1 && jobs[lane].entrant == job.entrant {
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
        let most =
            if is_last { spec.max_steps.min(clock - earliest + PATIENCE) } else { spec.max_steps };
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
