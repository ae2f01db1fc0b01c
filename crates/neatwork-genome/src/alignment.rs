//! Pairing two genomes' genes by innovation number.

use std::sync::Arc;

use crate::{Genome, LinkGene, gene::Mark, structure::Structure};

/// Which of two aligned genomes has a gene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The one that [`Genome::align`] was called on.
    Left,
    /// Its argument.
    Right,
}

/// One link in an alignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pairing {
    /// Both genomes have the link: the left one's gene, then the right one's.
    Matching(LinkGene, LinkGene),
    /// One has it, and the other has one at least as late.
    Disjoint(Side, LinkGene),
    /// One has it, and the other has none as late.
    Excess(Side, LinkGene),
}

impl Genome {
    /// The genes of both genomes by rising innovation number, as crossover and distance see them.
    ///
    /// Genomes from different pools may give one number to different links. Their histories have parted
    /// by then, so neither those links nor any later ones are paired.
    pub fn align(&self, other: &Self) -> impl Iterator<Item = Pairing> {
        let mut pairs = Vec::new();
        for_each_match(&self.structure, &other.structure, |left, right| pairs.push((left, right)));
        let mut all = Vec::new();
        for (side, own, theirs) in [(Side::Left, self, other), (Side::Right, other, self)] {
            let last = theirs.links().next_back().map(|link| link.innovation);
            for (index, link) in own.links().enumerate() {
                let at = |&(left, right): &_| if side == Side::Left { left } else { right };
                let pairing = match pairs.binary_search_by_key(&index, at) {
                    Ok(_) if side == Side::Right => continue,
                    Ok(pair) => Pairing::Matching(link, theirs.link(pairs[pair].1)),
                    Err(_) if Some(link.innovation) > last => Pairing::Excess(side, link),
                    Err(_) => Pairing::Disjoint(side, link),
                };
                all.push((link.innovation, pairing));
            }
        }
        all.sort_by_key(|&(innovation, _)| innovation);
        all.into_iter().map(|(_, pairing)| pairing)
    }
}

/// Visits the indices of each matching pair, and returns the number of excess genes.
#[inline(always)]
pub(crate) fn for_each_match(
    left: &Arc<Structure>,
    right: &Arc<Structure>,
    mut visit: impl FnMut(usize, usize),
) -> usize {
    let (a, b) = (&left.marks[..], &right.marks[..]);
    if Arc::ptr_eq(left, right) {
        (0..a.len()).for_each(|index| visit(index, index));
        return 0;
    }
    let (mut i, mut j) = (0, 0);
    while let (Some(x), Some(y)) = (a.get(i), b.get(j)) {
        if x.innovation != y.innovation {
            let is_earlier = x.innovation < y.innovation;
            (i, j) = (i + usize::from(is_earlier), j + usize::from(!is_earlier));
        } else if x.ends == y.ends {
            visit(i, j);
            (i, j) = (i + 1, j + 1);
        } else {
            return excess(a, b) + excess(b, a);
        }
    }
    (a.len() - i) + (b.len() - j)
}

/// How many of `own` are later than all of `theirs`.
#[cold]
fn excess(own: &[Mark], theirs: &[Mark]) -> usize {
    let last = theirs.last().map(|mark| mark.innovation);
    own.len() - own.partition_point(|mark| Some(mark.innovation) <= last)
}
