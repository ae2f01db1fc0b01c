//! A different network in each lane.
//!
//! Each network's nodes take slots in its own evaluation order, counted back from its last node so
//! that relatives' outputs line up. A slot runs the union of its lanes' links, in the order that
//! each network sums them alone, and a lane that lacks a link adds exactly 0.

use alloc::{vec, vec::Vec};

use neatwork_math::{Lanes, Mask};

use crate::{
    InputWatch, Memory, Source, Timing, Wiring,
    memory::remembered,
    slot::{Entry, Slot, Union},
    wiring::Step,
};

/// Networks of any shapes, one in each lane, with the same numbers of inputs and outputs.
#[derive(Debug)]
pub struct Pack<L> {
    zero: L,
    inputs: usize,
    /// Slot 0 holds each network's last node.
    slots: Vec<Slot<L>>,
    /// For each output, where its lanes find it.
    taps: Vec<Union<L>>,
    /// This call's value and the previous one's, for each input and then each slot.
    values: Vec<[L; 2]>,
    outputs: Vec<L>,
    recurrent_lanes: u32,
    /// The lanes whose networks are [watched](Wiring::watch).
    watches: Vec<(usize, InputWatch)>,
}

impl<L: Lanes> Pack<L> {
    /// A pack whose lanes are all empty. `zero` is 0 in every lane.
    pub fn new(zero: L, inputs: usize, outputs: usize) -> Self {
        Self {
            zero,
            inputs,
            slots: Vec::new(),
            taps: (0..outputs).map(|_| Union::EMPTY).collect(),
            values: vec![[zero; 2]; inputs],
            outputs: vec![zero; outputs],
            recurrent_lanes: 0,
            watches: Vec::new(),
        }
    }

    /// Puts a network with a fresh memory in `lane`. The other lanes carry on undisturbed.
    ///
    /// # Panics
    /// If its inputs and outputs are not the pack's, it [cannot be packed](Wiring::can_be_packed), or there is no such lane.
    pub fn load(&mut self, lane: usize, wiring: &Wiring) {
        let (zero, inputs, nodes) = (self.zero, self.inputs, wiring.nodes().len());
        assert!(
            (wiring.inputs(), wiring.outputs().len()) == (inputs, self.outputs.len()),
            "a network's inputs and outputs must be those of its pack"
        );
        assert!(wiring.can_be_packed(), "only networks whose nodes sum or multiply can be packed");
        while self.slots.len() < nodes {
            self.slots.push(Slot::new(zero));
            self.values.push([zero; 2]);
        }
        self.clear_from(lane, nodes);

        let positions = wiring.positions();
        let entry = |index: usize| {
            let delayed = index >= positions;
            let position = if delayed { index - positions } else { index };
            let (order, cell) = match position.checked_sub(inputs) {
                Some(node) => (i32::MAX as usize - (nodes - node), inputs + nodes - 1 - node),
                None => (position, position),
            };
            let delayed = u32::from(delayed);
            Entry {
                order: delayed << 31 | order as u32,
                index: 2 * cell as u32 + delayed,
                lanes: 0,
            }
        };
        for (slot, (Step { node, .. }, links)) in
            self.slots[..nodes].iter_mut().rev().zip(wiring.runs())
        {
            slot.assign(lane, *node, &wiring.tables);
            let links = links.iter().map(|&(index, weight)| (entry(index as usize), weight));
            slot.links.assign(lane, zero, links);
        }
        for (tap, &position) in self.taps.iter_mut().zip(wiring.outputs()) {
            tap.assign(lane, zero, [(entry(position), 1.0)].into_iter());
        }
        self.recurrent_lanes |= u32::from(wiring.is_recurrent()) << lane;
        self.watches.extend(wiring.watcher.0.iter().map(|watch| (lane, watch.clone())));
        self.reset(lane);
    }

    /// Empties `lane`, so that its links cost nothing. Its outputs become 0.
    pub fn unload(&mut self, lane: usize) {
        self.clear_from(lane, 0);
        for tap in &mut self.taps {
            tap.assign(lane, self.zero, core::iter::empty());
        }
    }

    /// Clears the memory of the network in `lane`.
    pub fn reset(&mut self, lane: usize) {
        for [now, _] in &mut self.values {
            now.lanes_mut()[lane] = 0.0;
        }
    }

    /// The network in `lane` with its memory, to carry on alone from where it is.
    pub fn extract(&self, lane: usize) -> (Wiring, Memory) {
        let has_lane = |lanes: u32| lanes >> lane & 1 == 1;
        let mut tables = Vec::new();
        let nodes =
            Vec::from_iter(self.slots.iter().map_while(|slot| slot.node(lane, &mut tables)));
        let depth = nodes.len();
        // Positions and cells run opposite ways through the nodes, so this maps either to the other.
        let flip = |at: usize| if at < self.inputs { at } else { 2 * self.inputs + depth - 1 - at };
        let mut wiring = Wiring::default();
        let mut builder = wiring.rebuild(self.inputs, depth);
        builder.tables(&tables);
        for (slot, node) in self.slots.iter().zip(nodes).rev() {
            for (entry, weights) in slot
                .links
                .entries
                .iter()
                .zip(&slot.links.weights)
                .filter(|(entry, _)| has_lane(entry.lanes))
            {
                let timing = if entry.index % 2 == 1 { Timing::Delayed } else { Timing::Direct };
                builder.link(
                    Source { timing, from: flip(entry.index as usize / 2) },
                    weights.lanes()[lane],
                );
            }
            builder.node(node);
        }
        let taps =
            self.taps.iter().flat_map(|tap| &tap.entries).filter(|entry| has_lane(entry.lanes));
        builder.finish(taps.map(|entry| flip(entry.index as usize / 2)));
        wiring.watcher.0 = self.watches.iter().find(|own| own.0 == lane).map(|own| own.1.clone());

        let mut memory = wiring.memory(0.0);
        for (position, value) in memory.values[..self.inputs + depth].iter_mut().enumerate() {
            *value = self.values[flip(position)][0].lanes()[lane];
        }
        (wiring, memory)
    }

    /// Puts a network in `lane` with the memory that it has, to carry on from where it is.
    ///
    /// # Panics
    /// As [`Pack::load`] does, or if `memory` was made for a smaller network.
    pub fn resume(&mut self, lane: usize, wiring: &Wiring, memory: &Memory) {
        self.load(lane, wiring);
        let (inputs, nodes) = memory.values[..wiring.positions()].split_at(self.inputs);
        for ([now, _], &value) in
            self.values.iter_mut().zip(inputs.iter().chain(nodes.iter().rev()))
        {
            now.lanes_mut()[lane] = value;
        }
    }

    /// Every lane's outputs for its inputs.
    ///
    /// # Panics
    /// If `inputs` has the wrong length.
    pub fn activate(&mut self, inputs: &[L]) -> &[L] {
        let mut outputs = core::mem::take(&mut self.outputs);
        Self::activate_all(core::slice::from_mut(self), inputs, &mut outputs);
        self.outputs = outputs;
        &self.outputs
    }

    /// [`Pack::activate`] for several packs, whose inputs and outputs lie end to end. They take
    /// turns a node at a time, so that the CPU works on one while another waits for a result.
    ///
    /// # Panics
    /// If `inputs` or `outputs` has the wrong length.
    #[inline(never)]
    pub fn activate_all(packs: &mut [Self], mut inputs: &[L], mut outputs: &mut [L]) {
        let Some(zero) = packs.first().map(|pack| pack.zero) else { return };
        zero.vectorize(
            #[inline(always)]
            move || {
                let (zero, mut deepest) = (zero.splat(0.0), 0);
                for pack in &mut *packs {
                    pack.take(inputs.split_off(..pack.inputs).expect("the inputs are too few"));
                    deepest = deepest.max(pack.slots.len());
                }
                for depth in (0..deepest).rev() {
                    for pack in &mut *packs {
                        if let Some(slot) = pack.slots.get(depth) {
                            let value = slot.value(pack.values.as_flattened(), zero);
                            pack.values[pack.inputs + depth][0] = value;
                        }
                    }
                }
                for pack in packs {
                    let own = outputs.split_off_mut(..pack.taps.len());
                    pack.give(own.expect("the outputs are too few"), zero);
                }
                assert!(inputs.is_empty() && outputs.is_empty(), "a row is too long for its packs");
            },
        );
    }

    #[inline(always)]
    fn take(&mut self, inputs: &[L]) {
        for (lane, watch) in &self.watches {
            watch.record(inputs.iter().map(|input| input.lanes()[*lane]));
        }
        if self.recurrent_lanes != 0 {
            for [now, before] in &mut self.values {
                *before = remembered(*now);
            }
        }
        for ([now, _], &input) in self.values.iter_mut().zip(inputs) {
            *now = input;
        }
    }

    #[inline(always)]
    fn give(&self, outputs: &mut [L], zero: L) {
        let values = self.values.as_flattened();
        for (output, tap) in outputs.iter_mut().zip(&self.taps) {
            let mut value = zero;
            for (entry, &weight) in tap.entries.iter().zip(&tap.weights) {
                value = zero.below(weight).select(values[entry.index as usize], value);
            }
            *output = value;
        }
    }

    /// Takes `lane` out of the slots from `first` on, and drops those that no lane uses.
    fn clear_from(&mut self, lane: usize, first: usize) {
        self.recurrent_lanes &= !(1 << lane);
        self.watches.retain(|own| own.0 != lane);
        for slot in &mut self.slots[first..] {
            slot.clear(lane, self.zero);
        }
        while self.slots.len() > first && self.slots.last().is_some_and(Slot::is_empty) {
            self.slots.pop();
            self.values.pop();
        }
    }
}
