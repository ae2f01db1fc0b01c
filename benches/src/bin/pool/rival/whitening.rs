//! The inputs that networks have met of late, and the change of basis that makes them white.

/// Added to each eigenvalue of the correlations, so that no direction is stretched without bound.
const FLOOR: f64 = 0.02;
const MAX_SWEEPS: usize = 30;
/// Correlations that differ by less are the same.
const TOLERANCE: f64 = 1e-9;

type Matrix = Vec<Vec<f64>>;

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn square(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()).collect()
}

pub struct Moments {
    count: f64,
    sums: Vec<f64>,
    /// Only the lower triangle.
    products: Matrix,
}

impl Moments {
    pub fn new(size: usize) -> Self {
        let products = (1..=size).map(|length| vec![0.0; length]).collect();
        Self { count: 0.0, sums: vec![0.0; size], products }
    }

    pub fn add(&mut self, row: &[f64]) {
        self.count += 1.0;
        for ((sum, products), x) in self.sums.iter_mut().zip(&mut self.products).zip(row) {
            *sum += x;
            products.iter_mut().zip(row).for_each(|(product, y)| *product += x * y);
        }
    }

    pub fn fade(&mut self, kept: f64) {
        self.count *= kept;
        let totals = self.sums.iter_mut().chain(self.products.iter_mut().flatten());
        totals.for_each(|total| *total *= kept);
    }
}

#[derive(Default)]
pub struct Whitening {
    centre: Vec<f64>,
    /// One over each deviation, and 0 for a constant input.
    scales: Vec<f64>,
    correlations: Matrix,
    decorrelation: Matrix,
}

impl Whitening {
    pub fn follow(&mut self, Moments { count, sums, products }: &Moments) {
        self.centre = sums.iter().map(|sum| sum / count).collect();
        let centre = &self.centre;
        let covariance =
            |i: usize, j: usize| products[i.max(j)][i.min(j)] / count - centre[i] * centre[j];
        let scale = |i: usize| {
            let varies = covariance(i, i) > 1e-10 * centre[i] * centre[i] + 1e-30;
            if varies { 1.0 / covariance(i, i).sqrt() } else { 0.0 }
        };
        self.scales = (0..sums.len()).map(scale).collect();
        let fresh = square(sums.len(), |i, j| covariance(i, j) * self.scales[i] * self.scales[j]);
        // On a fixed table they never change, and a wide one takes long to decompose.
        let mut pairs = fresh.iter().flatten().zip(self.correlations.iter().flatten());
        if self.correlations.is_empty() || pairs.any(|(a, b)| (a - b).abs() > TOLERANCE) {
            (self.decorrelation, self.correlations) = (inverse_root(fresh.clone()), fresh);
        }
    }

    /// Turns a node's weights and last its bias, on white inputs, into those on raw ones.
    pub fn make_raw(&self, node: &mut [f64]) {
        let (bias, weights) = node.split_last_mut().expect("a node has a bias");
        let white = weights.to_vec();
        for ((weight, row), scale) in weights.iter_mut().zip(&self.decorrelation).zip(&self.scales)
        {
            *weight = scale * dot(row, &white);
        }
        *bias -= dot(weights, &self.centre);
    }
}

/// The inverse square root of a symmetric matrix, with the floor, by Jacobi's rotations.
fn inverse_root(mut matrix: Matrix) -> Matrix {
    let size = matrix.len();
    let mut vectors = square(size, |i, j| f64::from(i == j));
    for _ in 0..MAX_SWEEPS {
        let mut is_diagonal = true;
        for (p, q) in (0..size).flat_map(|q| (0..q).map(move |p| (p, q))) {
            if matrix[p][q].abs() < TOLERANCE {
                continue;
            }
            is_diagonal = false;
            let angle = libm::atan(2.0 * matrix[p][q] / (matrix[q][q] - matrix[p][p])) / 2.0;
            let (sin, cos) = libm::sincos(angle);
            let turn = |a: f64, b: f64| (cos * a - sin * b, sin * a + cos * b);
            for row in matrix.iter_mut().chain(&mut vectors) {
                (row[p], row[q]) = turn(row[p], row[q]);
            }
            let (above, below) = matrix.split_at_mut(q);
            above[p].iter_mut().zip(&mut below[0]).for_each(|(a, b)| (*a, *b) = turn(*a, *b));
        }
        if is_diagonal {
            break;
        }
    }
    let stretch = |k: usize| ((1.0 + FLOOR) / (matrix[k][k].max(0.0) + FLOOR)).sqrt();
    let stretches = Vec::from_iter((0..size).map(stretch));
    square(size, |i, j| (0..size).map(|k| vectors[i][k] * stretches[k] * vectors[j][k]).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_and_a_difference_of_correlated_inputs_get_their_own_stretches() {
        // Means of 100 and 0, deviations of 2 and 1, a correlation of 0.6, and a constant.
        let mut moments = Moments::new(3);
        for [a, b] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
            moments.add(&[100.0 + 2.0 * a, 0.6 * a + 0.8 * b, 7.0]);
        }
        let mut whitening = Whitening::default();
        whitening.follow(&moments);
        for sign in [1.0f64, -1.0] {
            let mut node = [1.0, sign, 1.0, 0.0];
            whitening.make_raw(&mut node);
            let stretch = (1.02 / (1.02 + 0.6 * sign)).sqrt();
            let wanted = [stretch / 2.0, sign * stretch, 0.0, -50.0 * stretch];
            assert!(node.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-6), "{node:?}");
        }
    }
}
