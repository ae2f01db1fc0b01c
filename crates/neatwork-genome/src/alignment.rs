//! Pairing two genomes' genes by innovation number.

use std::{cmp::Ordering, sync::Arc};

use crate::{Genome, LinkGene, structure::Structure};

/// Which of two aligned genomes has a gene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The one that [`Genome::align`] was called on.
    Left,
    /// Its argument.
    Right,
}

/// One innovation number in an alignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pairing {
    /// Both genomes have it: the left one's gene, then the right one's.
    Matching(LinkGene, LinkGene),
    /// One has it, and the other has a later one.
    Disjoint(Side, LinkGene),
    /// One has it, and the other has none as late.
    Excess(Side, LinkGene),
}

impl Genome {
    /// The genes of both genomes by rising innovation number, as crossover and distance see them.
    pub fn align(&self, other: &Self) -> impl Iterator<Item = Pairing> {
        let (mut left, mut right) = (self.links().peekable(), other.links().peekable());
        std::iter::from_fn(move || {
            Some(match (left.peek(), right.peek()) {
                (Some(a), Some(b)) => match a.innovation.cmp(&b.innovation) {
                    Ordering::Equal => Pairing::Matching(left.next()?, right.next()?),
                    Ordering::Less => Pairing::Disjoint(Side::Left, left.next()?),
                    Ordering::Greater => Pairing::Disjoint(Side::Right, right.next()?),
                },
                (Some(_), None) => Pairing::Excess(Side::Left, left.next()?),
                (None, _) => Pairing::Excess(Side::Right, right.next()?),
            })
        })
    }
}

/// The fast form of [`Genome::align`]: visits the indices of each matching pair, and returns the
/// number of excess genes.
#[inline(always)]
pub(crate) fn for_each_match(
    left: &Arc<Structure>,
    right: &Arc<Structure>,
    mut visit: impl FnMut(usize, usize),
) -> usize {
    let (a, b) = (&left.innovations[..], &right.innovations[..]);
    if Arc::ptr_eq(left, right) {
        (0..a.len()).for_each(|index| visit(index, index));
        return 0;
    }
    let (mut i, mut j) = (0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        if x == y {
            visit(i, j);
            (i, j) = (i + 1, j + 1);
        } else {
            (i, j) = (i + usize::from(x < y), j + usize::from(y < x));
        }
    }
    (a.len() - i) + (b.len() - j)
}
