//! One node of each network in a pack.

use alloc::vec::Vec;

use neatwork_math::{Lanes, Mask};

use crate::{Activation, Aggregation, Node, Table, TableId};

#[derive(Debug)]
pub struct Slot<L> {
    pub links: Union<L>,
    bias: L,
    gain: L,
    /// A bit for every lane that multiplies its links.
    products: u32,
    /// The built-in activations. A lane that has a table counts as [`Activation::Identity`] here.
    activations: InUse<Activation>,
    tables: InUse<Table>,
}

/// Things that lanes share, each with a bit for every lane that uses it.
#[derive(Debug)]
struct InUse<T>(Vec<(T, u32)>);

impl<T: Clone + PartialEq> InUse<T> {
    #[inline]
    fn assign(&mut self, lane: usize, item: Option<&T>) {
        match (&mut self.0[..], item) {
            ([], None) => return,
            ([(only, lanes)], Some(item)) if only == item => return *lanes |= 1 << lane,
            _ => {}
        }
        self.0.iter_mut().for_each(|(_, lanes)| *lanes &= !(1 << lane));
        if let Some(item) = item {
            match self.0.iter_mut().find(|(used, _)| used == item) {
                Some((_, lanes)) => *lanes |= 1 << lane,
                None => self.0.push((item.clone(), 1 << lane)),
            }
        }
        self.0.retain(|&(_, lanes)| lanes != 0);
    }

    fn of(&self, lane: usize) -> Option<&T> {
        self.0.iter().find(|(_, lanes)| lanes >> lane & 1 == 1).map(|(item, _)| item)
    }
}

/// The links that any lane has into one slot, in summing order.
#[derive(Debug)]
pub struct Union<L> {
    pub entries: Vec<Entry>,
    pub weights: Vec<L>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub order: u32,
    /// An index into the flattened values.
    pub index: u32,
    /// A bit for every lane that has the link.
    pub lanes: u32,
}

impl<L: Lanes> Union<L> {
    pub const EMPTY: Self = Self { entries: Vec::new(), weights: Vec::new() };

    /// Gives `lane` exactly these links, which come in summing order.
    #[inline]
    pub fn assign(&mut self, lane: usize, zero: L, links: impl Iterator<Item = (Entry, f32)>) {
        let (bit, mut at, mut has_unused) = (1 << lane, 0, false);
        let mut leave = |entry: &mut Entry, weights: &mut L| {
            entry.lanes &= !bit;
            weights.lanes_mut()[lane] = 0.0;
            has_unused |= entry.lanes == 0;
        };
        for (new, weight) in links {
            loop {
                match self.entries.get_mut(at) {
                    Some(entry) if entry.order == new.order => break entry.lanes |= bit,
                    Some(entry) if entry.order < new.order => leave(entry, &mut self.weights[at]),
                    _ => break self.insert(at, Entry { lanes: bit, ..new }, zero),
                }
                at += 1;
            }
            self.weights[at].lanes_mut()[lane] = weight;
            at += 1;
        }
        for (entry, weights) in self.entries[at..].iter_mut().zip(&mut self.weights[at..]) {
            leave(entry, weights);
        }
        if has_unused {
            self.drop_unused();
        }
    }

    #[inline(never)]
    fn insert(&mut self, at: usize, entry: Entry, zero: L) {
        self.entries.insert(at, entry);
        self.weights.insert(at, zero);
    }

    #[inline(never)]
    fn drop_unused(&mut self) {
        let mut entries = self.entries.iter();
        self.weights.retain(|_| entries.next().is_some_and(|entry| entry.lanes != 0));
        self.entries.retain(|entry| entry.lanes != 0);
    }
}

impl<L: Lanes> Slot<L> {
    pub fn new(zero: L) -> Self {
        let (activations, tables) = (InUse(Vec::new()), InUse(Vec::new()));
        Self { links: Union::EMPTY, bias: zero, gain: zero, products: 0, activations, tables }
    }

    pub fn is_empty(&self) -> bool {
        self.activations.0.is_empty()
    }

    #[inline(always)]
    pub fn value(&self, values: &[L], zero: L) -> L {
        let links = self.links.entries.iter().zip(&self.links.weights);
        let mut sum = self.bias;
        for (entry, &weight) in links.clone() {
            sum = sum + values[entry.index as usize] * weight;
        }
        // A lane that lacks a link has a weight of 0, which turns an infinite value into NaN.
        if (!sum.equals(sum)).bits() != 0 {
            sum = self.bias;
            for (entry, &weight) in links.clone() {
                let term = values[entry.index as usize] * weight;
                sum = sum + zero.mask(entry.lanes).select(term, zero);
            }
        }
        if self.products != 0 {
            let (one, mut product) = (zero + 1.0, zero + 1.0);
            for (entry, &weight) in links {
                let term = values[entry.index as usize] * weight;
                product = product * zero.mask(entry.lanes).select(term, one);
            }
            sum = zero.mask(self.products).select(self.bias + product, sum);
        }
        // In place, or the compiler would begin every activation ahead of the loop, needed or not.
        let mut value = sum * self.gain;
        for (table, lanes) in &self.tables.0 {
            value = zero.mask(*lanes).select(table.apply(value), value);
        }
        for &(activation, lanes) in &self.activations.0 {
            let applied = activation.apply(value);
            if self.activations.0.len() == 1 {
                return applied;
            }
            value = zero.mask(lanes).select(applied, value);
        }
        value
    }

    #[inline]
    pub fn assign(&mut self, lane: usize, node: Node, tables: &[Table]) {
        (self.bias.lanes_mut()[lane], self.gain.lanes_mut()[lane]) = (node.bias, node.gain);
        self.products = self.products & !(1 << lane) | u32::from(!node.sums()) << lane;
        let table = node.activation.table(tables);
        self.tables.assign(lane, table);
        self.activations
            .assign(lane, Some(table.map_or(&node.activation, |_| &Activation::Identity)));
    }

    #[inline]
    pub fn clear(&mut self, lane: usize, zero: L) {
        self.products &= !(1 << lane);
        self.tables.assign(lane, None);
        self.activations.assign(lane, None);
        self.links.assign(lane, zero, core::iter::empty());
    }

    /// The node in `lane`. Its table joins `tables`, if it is not there yet.
    pub fn node(&self, lane: usize, tables: &mut Vec<Table>) -> Option<Node> {
        let activation = match self.tables.of(lane) {
            Some(table) => Activation::Table(TableId::joining(tables, table)?),
            None => *self.activations.of(lane)?,
        };
        let multiplies = self.products >> lane & 1 == 1;
        let aggregation = if multiplies { Aggregation::Product } else { Aggregation::Sum };
        Some(Node {
            activation,
            gain: self.gain.lanes()[lane],
            bias: self.bias.lanes()[lane],
            aggregation,
        })
    }
}
