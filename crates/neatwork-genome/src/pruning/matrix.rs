//! Small symmetric matrices. Plain loops give the same bits on every machine.

use std::ops::{Index, IndexMut};

/// A square matrix, indexed by row.
#[derive(Clone)]
pub(super) struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

impl Matrix {
    pub fn zeros(size: usize) -> Self {
        Self { size, entries: vec![0.0; size * size] }
    }

    /// The rows and columns at these indices.
    pub fn part(&self, indices: &[usize]) -> Self {
        let row = |&row: &usize| indices.iter().map(move |&column| self[row][column]);
        Self { size: indices.len(), entries: indices.iter().flat_map(row).collect() }
    }

    /// Adds `scale` times the outer product of `vector` with itself.
    pub fn add_outer(&mut self, vector: &[f64], scale: f64) {
        for (row, &value) in self.entries.chunks_mut(self.size).zip(vector) {
            add_scaled(row, vector, scale * value);
        }
    }

    /// Its Cholesky factor in the upper triangle, unless it is not positive definite.
    pub fn factor(mut self) -> Option<Factor> {
        for pivot in 0..self.size {
            let (above, below) = self.entries.split_at_mut((pivot + 1) * self.size);
            let own = &mut above[pivot * self.size..];
            let root = Some(own[pivot]).filter(|&x| x > 0.0 && x.is_finite())?.sqrt();
            own[pivot..].iter_mut().for_each(|entry| *entry /= root);
            for (row, index) in below.chunks_mut(self.size).zip(pivot + 1..) {
                add_scaled(&mut row[index..], &own[index..], -own[index]);
            }
        }
        Some(Factor(self))
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.size..][..self.size]
    }
}

/// A matrix, in the form that solves equations.
pub(super) struct Factor(Matrix);

impl Factor {
    /// The vector that the matrix maps to `vector`.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let Self(upper) = self;
        for index in 0..upper.size {
            vector[index] /= upper[index][index];
            let solved = vector[index];
            add_scaled(&mut vector[index + 1..], &upper[index][index + 1..], -solved);
        }
        for index in (0..upper.size).rev() {
            let known = dot(&upper[index][index + 1..], &vector[index + 1..]);
            vector[index] = (vector[index] - known) / upper[index][index];
        }
        vector
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.0.size;
        let row = |row| self.solve((0..size).map(|column| f64::from(column == row)).collect());
        Matrix { size, entries: (0..size).flat_map(row).collect() }
    }
}

pub(super) fn add_scaled(sums: &mut [f64], values: &[f64], scale: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Eight sums in a fixed order run in vectors of any width.
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    let ((whole, rest), (other, other_rest)) = (first.as_chunks::<8>(), second.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in whole.iter().zip(other) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(rest.iter().zip(other_rest).map(|(a, b)| a * b)).sum()
}
