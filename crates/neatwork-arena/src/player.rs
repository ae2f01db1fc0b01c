//! Playing one episode in each lane, and refilling a lane as soon as its episode ends.

use neatwork_core::Spec;
use neatwork_math::Lanes;
use neatwork_net::Pack;

use crate::{
    schedule::{Job, Schedule},
    world::{LANES, LaneSet, World, locate},
};

/// The most actions between two reviews. Moving an episode costs about as much as a few.
const REVIEW_PERIOD: u64 = 16;

/// It knows no task, so that it is compiled once for each instruction set.
struct Player<'a, 'b, L> {
    zero: L,
    world: &'a mut dyn World<L>,
    schedule: Schedule<'b>,
    spec: Spec,
    /// One for each block that has been used, with its inputs and outputs.
    packs: Vec<Pack<L>>,
    inputs: Vec<L>,
    outputs: Vec<L>,
    jobs: [Job; LANES],
    /// When each lane's episode began.
    began: [u64; LANES],
    active: LaneSet,
    /// The lanes that hold a network.
    loaded: LaneSet,
    clock: u64,
}

/// Plays every episode of the schedule. `spec.max_steps` must be at least 1.
#[inline(never)]
pub(crate) fn play_all<L: Lanes>(
    zero: L,
    world: &mut dyn World<L>,
    schedule: Schedule<'_>,
    spec: Spec,
) {
    let mut player = Player {
        zero,
        world,
        schedule,
        spec,
        packs: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        jobs: [Job::default(); LANES],
        began: [0; LANES],
        active: LaneSet::EMPTY,
        loaded: LaneSet::EMPTY,
        clock: 0,
    };
    let mut next_review = REVIEW_PERIOD.min(spec.max_steps);
    player.refill();
    while player.active != LaneSet::EMPTY {
        player.play_until(next_review).iter().for_each(|lane| player.finish(lane));
        if player.clock >= next_review {
            next_review = player.review();
        }
        player.refill();
    }
}

impl<L: Lanes> Player<'_, '_, L> {
    fn refill(&mut self) {
        while let Some(lane) = self.active.first_gap() {
            let (block, place) = locate::<L>(lane);
            let (zero, Spec { inputs, outputs, .. }) = (self.zero, self.spec);
            let begun = self.schedule.next(&self.spec, |job, wiring, seed, setup| {
                if block == self.packs.len() {
                    self.packs.push(Pack::new(zero, inputs, outputs));
                    self.inputs.resize((block + 1) * inputs, zero);
                    self.outputs.resize((block + 1) * outputs, zero);
                }
                if self.loaded.contains(lane) && self.jobs[lane].candidate == job.candidate {
                    self.packs[block].reset(place);
                } else {
                    self.packs[block].load(place, wiring);
                }
                self.world.begin(lane, seed, setup);
            });
            let Some(job) = begun else { break };
            (self.jobs[lane], self.began[lane]) = (job, self.clock);
            self.active.insert(lane);
        }
        // Idle lanes' links would slow the others, if there are any.
        if self.active != LaneSet::EMPTY {
            for (block, place) in self.loaded.without(self.active).iter().map(locate::<L>) {
                self.packs[block].unload(place);
            }
            self.loaded = self.active;
        }
    }

    /// Stops sooner if episodes end, and gives their lanes.
    fn play_until(&mut self, time: u64) -> LaneSet {
        let (active, blocks) = (self.active, self.active.blocks::<L>());
        let inputs = &mut self.inputs[..blocks * self.spec.inputs];
        let outputs = &mut self.outputs[..blocks * self.spec.outputs];
        let mut ended = LaneSet::EMPTY;
        while ended == LaneSet::EMPTY && self.clock < time {
            self.world.observe(active, inputs);
            Pack::activate_all(&mut self.packs[..blocks], inputs, outputs);
            ended = self.world.step(active, outputs);
            self.clock += 1;
        }
        ended
    }

    fn finish(&mut self, lane: usize) {
        let steps = self.clock - self.began[lane];
        let evaluation = self.world.score(lane, steps).with_steps(steps);
        self.schedule.finish(self.jobs[lane], evaluation);
        self.active.remove(lane);
    }

    /// Ends the episodes that are out of time or unwanted, and gathers the rest if no more are
    /// coming. Gives the time for the next review.
    fn review(&mut self) -> u64 {
        let (mut wait, max_steps) = (REVIEW_PERIOD, self.spec.max_steps);
        for lane in self.active.iter() {
            match max_steps - (self.clock - self.began[lane]) {
                0 => self.finish(lane),
                left => wait = wait.min(left),
            }
        }
        self.refill();
        if self.active.first_gap().is_some() {
            // The queue may be empty because the task is solved.
            for lane in self.active.iter().filter(|&lane| !self.schedule.wants(self.jobs[lane])) {
                self.active.remove(lane);
            }
            self.gather();
        }
        self.clock + wait.min(max_steps)
    }

    /// A batch's last episodes can be very long, so they move into as few blocks as will hold them.
    /// The very last is faster without lanes.
    fn gather(&mut self) {
        let room = self.active.len().next_multiple_of(L::WIDTH);
        while let Some(from) = self.active.last() {
            let ((block, place), age) = (locate::<L>(from), self.clock - self.began[from]);
            if self.active.len() == 1 && age >= REVIEW_PERIOD {
                let network = self.packs[block].extract(place);
                self.clock += self.world.play_alone(from, network, self.spec.max_steps - age);
                return self.finish(from);
            }
            let Some(to) = self.active.first_gap().filter(|_| from >= room) else { return };
            let (wiring, memory) = self.packs[block].extract(place);
            let (block, place) = locate::<L>(to);
            self.packs[block].resume(place, &wiring, &memory);
            self.world.shift(from, to);
            (self.jobs[to], self.began[to]) = (self.jobs[from], self.began[from]);
            self.active.remove(from);
            self.active.insert(to);
            self.loaded.insert(to);
        }
    }
}
