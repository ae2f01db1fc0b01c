//! Random choices that the kinds of growth share.

use std::collections::{BTreeSet, btree_set};

use neatwork_core::{Draws, rand::Rng};

/// The most inputs that a new node reads, and the most outputs that it feeds.
const MAX_FAN: usize = 32;

/// One of some choices. A lone one takes no draw.
pub(crate) fn choose<'a, T>(choices: &'a [T], rng: &mut impl Rng) -> &'a T {
    &choices[if choices.len() > 1 { rng.index(choices.len()) } else { 0 }]
}

/// All of `0..count`, or a random [`MAX_FAN`] of them.
pub(crate) fn some_of(count: usize, rng: &mut impl Rng) -> btree_set::IntoIter<u64> {
    let mut chosen = BTreeSet::new();
    while chosen.len() < count.min(MAX_FAN) {
        chosen.insert(if count <= MAX_FAN { chosen.len() } else { rng.index(count) } as u64);
    }
    chosen.into_iter()
}
