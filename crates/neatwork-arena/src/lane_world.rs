//! Episodes whose physics runs in lanes too.

use neatwork_core::{Evaluation, Seed, Setup, Spec, Tally};
use neatwork_math::{Lanes, Mask};
use neatwork_net::{Memory, Wiring};

use crate::{
    LaneState, LaneTask,
    world::{LANES, LaneSet, World, locate},
};

pub(crate) struct LaneWorld<'a, T: LaneTask, L> {
    task: &'a T,
    inputs: usize,
    outputs: usize,
    states: States<L>,
    notes: Vec<Option<T::Notes>>,
}

/// Every lane's variables and the sum of its rewards. It knows no task, so all tasks share its code.
struct States<L> {
    /// Block after block.
    variables: Vec<L>,
    /// Where idle lanes go back to when they end, so that the task only sees states it can reach.
    parked: Vec<L>,
    rewards: Vec<L>,
    /// One lane's variables, on their way in or out.
    row: Vec<f32>,
}

impl<L: Lanes> States<L> {
    #[inline(never)]
    fn new(row: Vec<f32>, zero: L) -> Self {
        let mut parked = vec![zero; row.len()];
        parked.iter_mut().zip(&row).for_each(|(all, &own)| all.lanes_mut().fill(own));
        let blocks = LANES / L::WIDTH;
        Self { variables: parked.repeat(blocks), parked, rewards: vec![zero; blocks], row }
    }

    /// Puts `self.row` in a lane.
    #[inline(never)]
    fn put(&mut self, lane: usize, reward: f32) {
        let (block, place) = locate::<L>(lane);
        for (all, &own) in self.variables[block * self.row.len()..].iter_mut().zip(&self.row) {
            all.lanes_mut()[place] = own;
        }
        self.rewards[block].lanes_mut()[place] = reward;
    }

    /// Takes a lane out into `self.row`, parks it, and gives its reward.
    #[inline(never)]
    fn take(&mut self, lane: usize) -> f32 {
        let (block, place) = locate::<L>(lane);
        let variables = &mut self.variables[block * self.row.len()..];
        for ((own, all), start) in self.row.iter_mut().zip(variables).zip(&self.parked) {
            *own = std::mem::replace(&mut all.lanes_mut()[place], start.lanes()[place]);
        }
        self.rewards[block].lanes()[place]
    }
}

impl<'a, T: LaneTask, L: Lanes> LaneWorld<'a, T, L> {
    pub fn new(task: &'a T, &Spec { inputs, outputs, .. }: &Spec, zero: L) -> Self {
        let mut row = vec![0.0; task.variables()];
        start(task, Seed(0), Setup::new(0, &[]), &mut row);
        let notes = (0..LANES).map(|_| None).collect();
        Self { task, inputs, outputs, states: States::new(row, zero), notes }
    }
}

impl<T: LaneTask, L: Lanes> World<L> for LaneWorld<'_, T, L> {
    fn begin(&mut self, lane: usize, seed: Seed, setup: Setup<'_>) {
        self.notes[lane] = Some(start(self.task, seed, setup, &mut self.states.row));
        self.states.put(lane, 0.0);
    }

    fn observe(&mut self, active: LaneSet, inputs: &mut [L]) {
        self.states.rewards[0].vectorize(
            #[inline(always)]
            || {
                let size = self.task.variables();
                for block in 0..active.blocks::<L>() {
                    let state = &self.states.variables[block * size..][..size];
                    self.task.observe(state, &mut inputs[block * self.inputs..][..self.inputs]);
                }
            },
        );
    }

    fn step(&mut self, active: LaneSet, outputs: &[L]) -> LaneSet {
        self.states.rewards[0].vectorize(
            #[inline(always)]
            || {
                let mut ended = LaneSet::EMPTY;
                for block in 0..active.blocks::<L>() {
                    let outputs = &outputs[block * self.outputs..][..self.outputs];
                    ended.insert_bits::<L>(
                        block,
                        self.step_block(block, active.bits_in::<L>(block), outputs),
                    );
                }
                ended
            },
        )
    }

    fn shift(&mut self, from: usize, to: usize) {
        let reward = self.states.take(from);
        self.states.put(to, reward);
        self.notes.swap(from, to);
    }

    fn play_alone(&mut self, lane: usize, network: (Wiring, Memory), most: u64) -> u64 {
        let Some(notes) = &mut self.notes[lane] else { return 0 };
        let mut reward = self.states.take(lane);
        let steps = play_on(self.task, (&mut self.states.row, notes, &mut reward), network, most);
        self.states.put(lane, reward);
        steps
    }

    fn score(&mut self, lane: usize, steps: u64) -> Evaluation {
        let reward = self.states.take(lane).into();
        let notes = self.notes[lane].as_ref().expect("only a lane that began is scored");
        score(self.task, &self.states.row, notes, Tally { reward, steps })
    }
}

impl<T: LaneTask, L: Lanes> LaneWorld<'_, T, L> {
    /// Returns the bits of the `active` lanes whose episode has ended.
    #[inline(always)]
    fn step_block(&mut self, block: usize, active: u32, outputs: &[L]) -> u32 {
        let States { variables, parked, rewards, .. } = &mut self.states;
        let size = self.task.variables();
        let state = &mut variables[block * size..][..size];
        let step = self.task.step(state, outputs);
        rewards[block] = rewards[block] + step.reward;
        let ended = step.done.bits();
        // A fixed count of lanes lets the loop vanish for a task that follows nothing.
        for (lane, notes) in self.notes[block * L::WIDTH..][..L::WIDTH].iter_mut().enumerate() {
            if let Some(notes) = notes.as_mut().filter(|_| active >> lane & 1 == 1) {
                self.task.follow(LaneState { state, lane }, notes);
            }
        }
        if ended & !active != 0 {
            let idle = step.reward.mask(ended & !active);
            for (variable, &start) in state.iter_mut().zip(&*parked) {
                *variable = idle.select(start, *variable);
            }
        }
        ended & active
    }
}

// These three are the same for every instruction set, so each is compiled once for a task.

#[inline(never)]
fn start<T: LaneTask>(task: &T, seed: Seed, setup: Setup<'_>, state: &mut [f32]) -> T::Notes {
    let state = &mut state[..task.variables()];
    state.fill(0.0);
    let mut notes = task.reset(seed, state);
    task.prepare(state, &mut notes, setup);
    notes
}

#[inline(never)]
fn score<T: LaneTask>(task: &T, state: &[f32], notes: &T::Notes, tally: Tally) -> Evaluation {
    task.score(state, notes, tally)
}

#[inline(never)]
fn play_on<T: LaneTask>(
    task: &T,
    (state, notes, reward): (&mut [f32], &mut T::Notes, &mut f32),
    (wiring, mut memory): (Wiring, Memory),
    most: u64,
) -> u64 {
    let (state, mut inputs) = (&mut state[..task.variables()], vec![0.0; wiring.inputs()]);
    let ends = |_: &u64| {
        task.observe(state, &mut inputs);
        let step = task.step(state, wiring.activate_one(&mut memory, &inputs));
        *reward += step.reward;
        task.follow(LaneState::single(state), notes);
        step.done
    };
    (1..=most).find(ends).unwrap_or(most)
}
