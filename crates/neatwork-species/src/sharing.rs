//! Fitness sharing and offspring quotas.

use neatwork_core::{Rng, rank_key};

/// The sum of each species' shared scores, which is its mean score, up to a common factor.
///
/// `species_of` gives each score's species, below `species`; a [`SpeciesSet`](crate::SpeciesSet::shared_fitness)
/// knows its own. If any score is negative, all are
/// measured from the lowest. NaN counts as the lowest. The results are finite and not negative.
pub fn shared_fitness(scores: &[f64], species_of: &[u32], species: usize) -> Vec<f64> {
    let (mut floor, mut scale) = (0.0, f64::MIN_POSITIVE);
    for &score in scores.iter().filter(|&&score| score > f64::NEG_INFINITY) {
        floor = if score < floor { score } else { floor };
        scale = if score.abs() > scale { score.abs() } else { scale };
    }
    let scale = scale.min(f64::MAX);
    let mut totals = vec![(0.0, 0u32); species];
    for (&score, &species) in scores.iter().zip(species_of) {
        let (sum, members) = &mut totals[species as usize];
        *members += 1;
        if score > floor {
            *sum += score.min(f64::MAX) / scale - floor / scale;
        }
    }
    totals.into_iter().map(|(sum, members)| sum / f64::from(members.max(1))).collect()
}

/// Splits `total` exactly, in proportion to `shares`, by largest remainder. Ties go to the earlier
/// share, and shares that are all zero split it evenly.
///
/// ```
/// assert_eq!(neatwork_species::quotas(&[1.0, 1.0, 1.0], 200), [67, 67, 66]);
/// ```
pub fn quotas(shares: &[f64], total: usize) -> Vec<usize> {
    // Whole numbers make the division exact.
    let largest = shares.iter().copied().fold(0.0, f64::max);
    let units = |&share: &f64| {
        if share >= largest { 1 << 32 } else { (share / largest * (1u64 << 32) as f64) as u128 }
    };
    let sum: u128 = shares.iter().map(units).sum::<u128>().max(1);
    let exact: Vec<u128> = shares.iter().map(|share| units(share) * total as u128).collect();
    let mut quotas: Vec<usize> = exact.iter().map(|exact| (exact / sum) as usize).collect();
    let mut by_remainder: Vec<usize> = (0..shares.len()).collect();
    by_remainder.sort_by_cached_key(|&index| std::cmp::Reverse(exact[index] % sum));
    let left_over = total - quotas.iter().sum::<usize>();
    by_remainder.into_iter().take(left_over).for_each(|index| quotas[index] += 1);
    quotas
}

/// An index that is drawn in proportion to its share, unless all are zero.
pub(crate) fn draw_share(shares: &[f64], rng: &mut Rng) -> Option<usize> {
    let mut left = rng.unit() * shares.iter().sum::<f64>();
    shares.iter().position(|share| {
        left -= share;
        left < 0.0
    })
}

/// The member of least shared score, other than `spared`. Each is an index, a score and the size of
/// its species. The first of equals goes, so that a plateau keeps turning over if that is the oldest.
pub(crate) fn weakest(
    members: impl Iterator<Item = (usize, f64, usize)> + Clone,
    spared: usize,
) -> Option<usize> {
    let half_floor = half_floor(members.clone().map(|(_, score, _)| score));
    let rivals = members.filter(|&(index, ..)| index != spared);
    // Quarters cannot overflow when subtracted.
    let weakest = rivals.min_by_key(|&(_, score, size)| {
        std::cmp::Reverse(rank_key((score / 4.0 - half_floor / 2.0) / size as f64))
    });
    weakest.map(|(index, ..)| index)
}

/// Half of what scores are measured from. That is 0 or, if any is negative, a typical score's size below
/// the lowest. From the lowest itself the worst member would have nothing to share, and no species could
/// protect a new structure. The median sets that margin, so that a crash's penalty is not protected too.
fn half_floor(scores: impl Iterator<Item = f64> + Clone) -> f64 {
    let numbers = scores.filter(|score| score.is_finite());
    let lowest = numbers.clone().fold(0.0, f64::min);
    if lowest == 0.0 {
        return 0.0;
    }
    let mut numbers = Vec::from_iter(numbers);
    let middle = numbers.len() / 2;
    let median = *numbers.select_nth_unstable_by(middle, f64::total_cmp).1;
    lowest / 2.0 - median.abs().min(-lowest) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_drawn_in_proportion() {
        let (mut rng, mut counts) = (neatwork_core::Seed(1).rng(), [0usize; 3]);
        (0..4000).for_each(|_| counts[draw_share(&[1.0, 0.0, 3.0], &mut rng).unwrap()] += 1);
        assert!(counts[0].abs_diff(1000) < 100 && counts[1] == 0, "{counts:?}");
        assert_eq!(draw_share(&[0.0; 2], &mut rng), None);
    }

    #[test]
    fn the_weakest_has_the_least_score_for_the_size_of_its_species() {
        let members = [(0, 2.0, 1), (1, 9.0, 5), (2, 8.0, 4), (3, 0.0, 1)];
        assert_eq!([3, 1].map(|spared| weakest(members.into_iter(), spared)), [Some(1), Some(3)]);
    }

    #[test]
    fn a_small_species_protects_a_low_negative_score_but_not_a_penalty() {
        let members = |lone| [(0, lone, 1), (1, -10.0, 5), (2, -11.0, 5)].into_iter();
        // From a floor of −23, the shares are 11, 2.6 and 2.4.
        assert_eq!(weakest(members(-12.0), 1), Some(2));
        for penalty in [-1000.0, -1e30, f64::MIN, f64::NEG_INFINITY, f64::NAN] {
            assert_eq!(weakest(members(penalty), 1), Some(0), "{penalty}");
        }
    }
}
