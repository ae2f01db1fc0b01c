//! Filling a wiring in place.

use crate::{
    Node, Source, Table, Timing, Wiring,
    wiring::{Kind, Step},
};

/// Fills a [`Wiring`] a node at a time, in evaluation order: first its links, then the node.
///
/// This is the fast way in, for compilers of genomes, and it panics when misused. Files go through
/// [`Network::from_json`](crate::Network::from_json), which returns errors.
#[derive(Debug)]
pub struct Builder<'a> {
    wiring: &'a mut Wiring,
    positions: usize,
    /// The next node's.
    position: usize,
    first_link: usize,
    /// One more than the index that the next node's last link reads, or 0 if it has none.
    least_index: usize,
    tables: &'a [Table],
}

impl Wiring {
    /// Empties it and starts a network of `inputs` inputs and `nodes` nodes, keeping its buffers.
    #[inline]
    pub fn rebuild(&mut self, inputs: usize, nodes: usize) -> Builder<'_> {
        self.inputs = inputs;
        self.outputs.clear();
        self.steps.clear();
        self.links.clear();
        self.body.clear();
        self.watcher.0 = None;
        (self.recurrent, self.kind) = (false, Kind::default());
        Builder {
            wiring: self,
            positions: inputs + nodes,
            position: inputs,
            first_link: 0,
            least_index: 0,
            tables: &[],
        }
    }
}

impl<'a> Builder<'a> {
    /// Adds a link into the next node.
    ///
    /// # Panics
    /// Unless the weight is finite, a node's sources rise strictly, and a direct one comes before
    /// the node.
    #[inline]
    pub fn link(&mut self, source: Source, weight: f32) {
        self.link_if(true, source, weight);
    }

    /// [`Builder::link`] if `enabled` holds, without a branch for the CPU to guess.
    #[inline]
    pub fn link_if(&mut self, enabled: bool, Source { timing, from }: Source, weight: f32) {
        let (index, end) = match timing {
            Timing::Direct => (from, self.position),
            Timing::Delayed => (self.positions + from, self.positions),
        };
        assert!(from < end && index >= self.least_index, "a link's source is out of order");
        assert!(weight.is_finite(), "a link's weight is not finite");
        self.least_index = core::hint::select_unpredictable(enabled, index + 1, self.least_index);
        let links = &mut self.wiring.links;
        let count = links.len() + usize::from(enabled);
        links.push((index as u32, weight));
        links.truncate(count);
    }

    /// [`Builder::link`] for many direct links, each a position and a weight. It checks them
    /// afterwards, in vectors.
    #[inline]
    pub fn direct_links(&mut self, links: impl Iterator<Item = (u32, f32)>) {
        let start = self.wiring.links.len();
        self.wiring.links.extend(links);
        let new = &self.wiring.links[start..];
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return };
        let are_sound = new
            .iter()
            .zip(&new[1..])
            .fold(first.1.is_finite(), |all, (a, b)| all & (a.0 < b.0) & b.1.is_finite());
        let (first, last) = (first.0 as usize, last.0 as usize);
        assert!(
            are_sound && first >= self.least_index && last < self.position,
            "a link's source is out of order, or its weight is not finite"
        );
        self.least_index = last + 1;
    }

    /// Adds a node, which takes the links added since the last one.
    #[inline]
    pub fn node(&mut self, node: Node) {
        let wiring = &mut *self.wiring;
        let is_chained = self.least_index == self.position && self.position > wiring.inputs;
        wiring.kind = wiring.kind.max(Kind::of(node));
        wiring.recurrent |= self.least_index > self.positions;
        wiring.steps.push(Step {
            // Adding 0 turns −0 into 0. Then no sum is ever −0, and a pack may add zeros to it freely.
            node: Node { bias: node.bias + 0.0, ..node },
            links: (wiring.links.len() - self.first_link) as u32,
            is_chained,
        });
        (self.position, self.first_link, self.least_index) =
            (self.position + 1, wiring.links.len(), 0);
    }

    /// Adds to its [body](Wiring::body).
    #[inline]
    pub fn body(&mut self, numbers: &[f32]) {
        if !numbers.is_empty() {
            self.wiring.body.extend(numbers);
        }
    }

    /// Gives it the [tables](Wiring::tables) that its nodes name.
    #[inline]
    pub fn tables(&mut self, tables: &'a [Table]) {
        self.tables = tables;
    }

    /// Names the outputs by position.
    ///
    /// # Panics
    /// If an output does not exist, or the nodes are not as many as announced.
    #[inline]
    pub fn finish(self, outputs: impl IntoIterator<Item = usize>) {
        let Self { wiring, positions, position, tables, .. } = self;
        wiring.set_tables(tables);
        assert_eq!(position, positions, "the node count is not as announced");
        for output in outputs {
            assert!(output < positions, "an output is missing");
            wiring.outputs.push(output);
        }
        let mut from_last = wiring.outputs.iter().rev().zip(1..);
        wiring.ends_in_outputs =
            positions > 0 && from_last.all(|(output, back)| output + back == positions);
    }
}
