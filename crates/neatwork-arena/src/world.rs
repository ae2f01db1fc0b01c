//! One episode in each lane, whether the physics runs in lanes or one episode at a time.

use neatwork_core::{Evaluation, Seed, Setup, Tally, Task};
use neatwork_math::{Lanes, Mask, lanes_of};
use neatwork_net::{Memory, Wiring};

use crate::{LaneState, LaneTask};

pub(crate) trait World<L> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>);
    fn observe(&mut self, active: u32, inputs: &mut [L]);
    /// Returns the active lanes whose episode has ended.
    fn step(&mut self, active: u32, outputs: &[L]) -> u32;
    /// Plays one lane's episode to its end, or for `most` actions, and returns how many it took.
    fn play_alone(&mut self, lane: usize, network: (Wiring, Memory), most: u64) -> u64;
    fn score(&mut self, lane: usize, steps: u64) -> Evaluation;
}

pub(crate) struct ScalarWorld<'a, T: Task> {
    task: &'a T,
    episodes: Vec<Option<(T::State, Tally)>>,
    inputs: Vec<f32>,
    outputs: Vec<f32>,
}

impl<'a, T: Task> ScalarWorld<'a, T> {
    pub fn new(task: &'a T, width: usize) -> Self {
        let (spec, episodes) = (task.spec(), (0..width).map(|_| None).collect());
        Self { task, episodes, inputs: vec![0.0; spec.inputs], outputs: vec![0.0; spec.outputs] }
    }
}

impl<T: Task, L: Lanes> World<L> for ScalarWorld<'_, T> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>) {
        let (state, _) = self.episodes[lane].insert((self.task.reset(seed), Tally::default()));
        self.task.prepare(state, setup);
    }

    #[inline(always)]
    fn observe(&mut self, active: u32, inputs: &mut [L]) {
        for lane in lanes_of(active) {
            if let Some((state, _)) = &self.episodes[lane] {
                // An input that the task skips must not show another lane's value.
                self.inputs.fill(0.0);
                self.task.observe(state, &mut self.inputs);
                inputs
                    .iter_mut()
                    .zip(&self.inputs)
                    .for_each(|(all, &own)| all.lanes_mut()[lane] = own);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, active: u32, outputs: &[L]) -> u32 {
        let mut ended = 0;
        for lane in lanes_of(active) {
            if let Some((state, tally)) = &mut self.episodes[lane] {
                self.outputs
                    .iter_mut()
                    .zip(outputs)
                    .for_each(|(own, all)| *own = all.lanes()[lane]);
                ended |= u32::from(!tally.count(self.task.step(state, &self.outputs))) << lane;
            }
        }
        ended
    }

    fn play_alone(
        &mut self,
        lane: usize,
        (wiring, mut memory): (Wiring, Memory),
        most: u64,
    ) -> u64 {
        let Some((state, tally)) = &mut self.episodes[lane] else { return 0 };
        let ends = |_: &u64| {
            self.inputs.fill(0.0);
            self.task.observe(state, &mut self.inputs);
            !tally.count(self.task.step(state, wiring.activate(&mut memory, &self.inputs)))
        };
        (1..=most).find(ends).unwrap_or(most)
    }

    fn score(&mut self, lane: usize, _steps: u64) -> Evaluation {
        let (state, tally) = self.episodes[lane].take().expect("only a lane that began is scored");
        self.task.score(&state, tally)
    }
}

pub(crate) struct LaneWorld<'a, T: LaneTask, L> {
    task: &'a T,
    state: Vec<L>,
    /// Where idle lanes go back to when they end, so that the task only sees states it can reach.
    parked: Vec<L>,
    rewards: L,
    notes: Vec<Option<T::Notes>>,
    row: Vec<f32>,
}

impl<'a, T: LaneTask, L: Lanes> LaneWorld<'a, T, L> {
    #[inline(always)]
    pub fn new(task: &'a T, zero: L) -> Self {
        let mut row = vec![0.0; T::VARIABLES];
        let mut notes = task.reset(Seed(0), &mut row);
        task.prepare(&mut row, &mut notes, Setup::new(0, &[]));
        let mut parked = vec![zero; T::VARIABLES];
        parked.iter_mut().zip(&row).for_each(|(all, &own)| all.lanes_mut().fill(own));
        let notes = (0..L::WIDTH).map(|_| None).collect();
        Self { task, state: parked.clone(), parked, rewards: zero, notes, row }
    }
}

impl<T: LaneTask, L: Lanes> World<L> for LaneWorld<'_, T, L> {
    #[inline(always)]
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>) {
        self.row.fill(0.0);
        let notes = self.notes[lane].insert(self.task.reset(seed, &mut self.row));
        self.task.prepare(&mut self.row, notes, setup);
        self.state.iter_mut().zip(&self.row).for_each(|(all, &own)| all.lanes_mut()[lane] = own);
        self.rewards.lanes_mut()[lane] = 0.0;
    }

    #[inline(always)]
    fn observe(&mut self, _active: u32, inputs: &mut [L]) {
        self.task.observe(&self.state[..T::VARIABLES], inputs);
    }

    #[inline(always)]
    fn step(&mut self, active: u32, outputs: &[L]) -> u32 {
        let state = &mut self.state[..T::VARIABLES];
        let step = self.task.step(state, outputs);
        self.rewards = self.rewards + step.reward;
        let ended = step.done.bits();
        // A fixed count of lanes lets the loop vanish for a task that follows nothing.
        for (lane, notes) in self.notes[..L::WIDTH].iter_mut().enumerate() {
            if let Some(notes) = notes.as_mut().filter(|_| active >> lane & 1 == 1) {
                self.task.follow(LaneState { state, lane }, notes);
            }
        }
        if ended & !active != 0 {
            let idle = self.rewards.mask(ended & !active);
            for (variable, &start) in state.iter_mut().zip(&self.parked) {
                *variable = idle.select(start, *variable);
            }
        }
        ended & active
    }

    #[inline(never)]
    fn play_alone(
        &mut self,
        lane: usize,
        (wiring, mut memory): (Wiring, Memory),
        most: u64,
    ) -> u64 {
        let Some(notes) = &mut self.notes[lane] else { return 0 };
        let (state, mut inputs) = (&mut self.row[..T::VARIABLES], vec![0.0; wiring.inputs()]);
        state.iter_mut().zip(&self.state).for_each(|(own, all)| *own = all.lanes()[lane]);
        let ends = |_: &u64| {
            self.task.observe(state, &mut inputs);
            let step = self.task.step(state, wiring.activate(&mut memory, &inputs));
            self.rewards.lanes_mut()[lane] += step.reward;
            self.task.follow(LaneState::single(state), notes);
            step.done
        };
        let steps = (1..=most).find(ends).unwrap_or(most);
        self.state.iter_mut().zip(state).for_each(|(all, own)| all.lanes_mut()[lane] = *own);
        steps
    }

    #[inline(always)]
    fn score(&mut self, lane: usize, steps: u64) -> Evaluation {
        for ((own, all), start) in self.row.iter_mut().zip(&mut self.state).zip(&self.parked) {
            *own = std::mem::replace(&mut all.lanes_mut()[lane], start.lanes()[lane]);
        }
        let notes = self.notes[lane].as_ref().expect("only a lane that began is scored");
        self.task.score(
            &self.row,
            notes,
            Tally { reward: self.rewards.lanes()[lane].into(), steps },
        )
    }
}
