//! Arithmetic on vectors. Every sum has a fixed order, so the bits do not depend on the CPU.

use std::sync::LazyLock;

use neatwork_math::{Draws, Kernel, Lanes, Simd, rand::Rng};

/// From this length up, a vector's own draws and sums take most of a search's time.
pub(crate) const LONG: usize = 1024;

/// `target += source × factor`
#[inline]
pub(crate) fn add_scaled(target: &mut [f64], source: &[f64], factor: f64) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += source * factor);
}

/// `targets += factors × sources`, for matrices that lie row after row. Rows of `targets` and
/// `sources` have `size` numbers. Each target gains its sources in order, as by [`add_scaled`].
pub(crate) fn add_product(targets: &mut [f64], factors: &[f64], sources: &[f64], size: usize) {
    if !targets.is_empty() && !sources.is_empty() {
        Simd::Auto.run(Product { targets, factors, sources, size });
    }
}

/// Plain loops, which are a kernel only so that the compiler may use the CPU's widest vectors.
struct Product<'a> {
    targets: &'a mut [f64],
    factors: &'a [f64],
    sources: &'a [f64],
    size: usize,
}

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        const ROWS: usize = 4;
        let Self { mut targets, mut factors, sources, size } = self;
        let depth = sources.len() / size;
        if const { L::WIDTH > 1 } && size >= 8 {
            while let Some(rows) = targets.split_off_mut(..ROWS * size) {
                let own;
                (own, factors) = factors.split_at(ROWS * depth);
                add_to_rows::<ROWS, 8>(rows, own, sources);
            }
        }
        for (target, factors) in targets.chunks_mut(size).zip(factors.chunks(depth)) {
            for (source, &factor) in sources.chunks(size).zip(factors) {
                add_scaled(target, source, factor);
            }
        }
    }
}

/// The sums of `R` rows and `N` columns at a time stay in registers.
#[inline(always)]
fn add_to_rows<const R: usize, const N: usize>(rows: &mut [f64], factors: &[f64], sources: &[f64]) {
    let (size, depth) = (rows.len() / R, factors.len() / R);
    let factors: [&[f64]; R] = std::array::from_fn(|row| &factors[row * depth..][..depth]);
    for fresh in (0..size).step_by(N) {
        // The last block overlaps the one before it, and keeps only its new columns.
        let start = fresh.min(size - N);
        let mut sums = [[0.0; N]; R];
        for row in 0..R {
            sums[row].copy_from_slice(&rows[row * size + start..][..N]);
        }
        for index in 0..depth {
            let source = &sources[index * size + start..][..N];
            for row in 0..R {
                let factor = factors[row][index];
                for column in 0..N {
                    sums[row][column] += source[column] * factor;
                }
            }
        }
        for (row, sums) in rows.chunks_exact_mut(size).zip(sums) {
            if start == fresh {
                row[start..start + N].copy_from_slice(&sums);
            } else {
                row[fresh..].copy_from_slice(&sums[fresh - start..]);
            }
        }
    }
}

pub(crate) fn squared_length(vector: &[f64]) -> f64 {
    if vector.len() < LONG { vector.iter().map(|x| x * x).sum() } else { dot(vector, vector) }
}

/// In four running sums, which the compiler can keep in vectors.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// Turns up to `size` vectors of that size, which lie end to end, to right angles. They keep their lengths.
pub(crate) fn orthogonalise(vectors: &mut [f64], size: usize) {
    for index in 1..vectors.len() / size {
        let (earlier, rest) = vectors.split_at_mut(index * size);
        let own = &mut rest[..size];
        let squares = dot(own, own);
        for other in earlier.chunks(size) {
            add_scaled(own, other, -dot(own, other) / dot(other, other));
        }
        let factor = (squares / dot(own, own)).sqrt();
        own.iter_mut().for_each(|x| *x *= factor);
    }
}

/// The root mean square.
pub(crate) fn typical(vector: &[f64]) -> f64 {
    (squared_length(vector) / vector.len().max(1) as f64).sqrt()
}

/// The middles of 256 equally likely slices of the normal distribution, scaled to a variance of 1.
static QUANTILES: LazyLock<[f64; 256]> = LazyLock::new(|| {
    let quantiles: [f64; 256] = std::array::from_fn(|slice| {
        let (below, mut low, mut high) = ((slice as f64 + 0.5) / 256.0, -4.0, 4.0);
        for _ in 0..32 {
            let x = f64::midpoint(low, high);
            let is_low = libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0 < below;
            (low, high) = if is_low { (x, high) } else { (low, x) };
        }
        f64::midpoint(low, high)
    });
    let deviation = (squared_length(&quantiles) / 256.0).sqrt();
    // As short as the other draws, so that a checkpoint holds them in half the bytes.
    quantiles.map(|x| f64::from((x / deviation) as f32))
});

/// Appends a standard normal vector. A long one takes each number from a table, by one random byte:
/// whatever a search sees of it is a sum of many, and so as good as normal.
pub(crate) fn draw(draws: &mut Vec<f64>, size: usize, rng: &mut impl Rng) {
    if size < LONG {
        return draws.extend((0..size).map(|_| f64::from(rng.normal())));
    }
    let (start, quantiles) = (draws.len(), &*QUANTILES);
    draws.resize(start + size.next_multiple_of(8), 0.0);
    for eight in draws[start..].as_chunks_mut().0 {
        *eight = rng.next_u64().to_le_bytes().map(|byte| quantiles[usize::from(byte)]);
    }
    draws.truncate(start + size);
}

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;

    #[test]
    fn a_product_has_the_bits_of_its_terms_added_in_turn() {
        let mut rng = Seed(1).rng();
        for size in 1..40 {
            let [mut targets, factors, sources] = [9 * size, 9 * 5, 5 * size]
                .map(|count| Vec::from_iter((0..count).map(|_| rng.unit() - 0.5)));
            let expected = Vec::from_iter((0..9 * size).map(|at| {
                let term = |k: usize| sources[k * size + at % size] * factors[at / size * 5 + k];
                (0..5).fold(targets[at], |sum, k| sum + term(k))
            }));
            add_product(&mut targets, &factors, &sources, size);
            assert_eq!(targets, expected);
        }
    }

    #[test]
    fn a_long_draw_has_the_moments_of_a_normal_one() {
        let mut draws = Vec::new();
        draw(&mut draws, 200_001, &mut Seed(1).rng());
        assert_eq!(draws.len(), 200_001);
        let mean = |term: fn(&[f64]) -> f64| draws.windows(2).map(term).sum::<f64>() / 200_000.0;
        assert!(mean(|x| x[0]).abs() < 0.01 && mean(|x| x[0] * x[1]).abs() < 0.01);
        assert!((mean(|x| x[0] * x[0]) - 1.0).abs() < 0.01);
        assert!((mean(|x| x[0] * x[0] * x[0] * x[0]) - 3.0).abs() < 0.15);
        assert!((mean(|x| f64::from(x[0] < 1.0)) - 0.8413).abs() < 0.005);
    }
}
