//! A square root of a distribution's covariance.

use serde::{Deserialize, Serialize};

use crate::vectors::add_product;

/// A diagonal entry keeps at least this share of itself in one update.
const MOST_SHRINKING: f64 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// A square matrix, column after column.
    Full(Vec<f64>),
    /// Its diagonal alone, at a cost that is linear in the size.
    Diagonal(Vec<f64>),
}

/// Where a coordinate of an extended distribution comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// It was at this index.
    Old(usize),
    /// It is new, and its standard deviation is this many steps.
    New(f64),
}

impl Shape {
    pub fn entries(&self) -> &[f64] {
        let (Self::Full(entries) | Self::Diagonal(entries)) = self;
        entries
    }

    /// A shape of `size` with coordinates of these origins, which is full if it was and `may_be_full`.
    pub fn extended(&self, size: usize, origins: &[Origin], may_be_full: bool) -> Self {
        let new = origins.len();
        match self {
            Self::Full(columns) if may_be_full => {
                let entry = |index: usize| match (origins[index / new], origins[index % new]) {
                    (Origin::Old(column), Origin::Old(row)) => columns[column * size + row],
                    (Origin::New(deviation), _) if index / new == index % new => deviation,
                    _ => 0.0,
                };
                Self::Full((0..new * new).map(entry).collect())
            }
            _ => {
                let deviation = |origin: &Origin| match (self, *origin) {
                    (_, Origin::New(deviation)) => deviation,
                    (Self::Diagonal(diagonal), Origin::Old(index)) => diagonal[index],
                    (Self::Full(columns), Origin::Old(row)) => {
                        columns[row..].iter().step_by(size).map(|x| x * x).sum::<f64>().sqrt()
                    }
                };
                Self::Diagonal(origins.iter().map(deviation).collect())
            }
        }
    }

    /// Multiplies each vector of `size` by it. They lie end to end.
    pub fn apply(&self, vectors: &mut Vec<f64>, size: usize) {
        match self {
            Self::Full(columns) => {
                let factors = std::mem::replace(vectors, vec![0.0; vectors.len()]);
                add_product(vectors, &factors, columns, size);
            }
            Self::Diagonal(diagonal) => {
                for vector in vectors.chunks_mut(size.max(1)) {
                    vector.iter_mut().zip(diagonal).for_each(|(x, scale)| *x *= scale);
                }
            }
        }
    }

    /// Multiplies it by `kept × I + Σ rate × z zᵀ`, over the given z and rates.
    pub fn adapt(&mut self, kept: f64, terms: &[(&[f64], f64)]) {
        let size = terms.first().map_or(0, |(z, _)| z.len());
        if let Self::Diagonal(diagonal) = self {
            let mut factors = vec![kept; size];
            for &(z, rate) in terms {
                factors.iter_mut().zip(z).for_each(|(factor, z)| *factor += rate * z * z);
            }
            let scaled = diagonal.iter_mut().zip(factors);
            return scaled.for_each(|(scale, factor)| *scale *= factor.max(MOST_SHRINKING));
        }
        let mut offsets = Vec::with_capacity(terms.len() * size);
        terms.iter().for_each(|(z, _)| offsets.extend_from_slice(z));
        self.apply(&mut offsets, size);
        let mut factors = Vec::with_capacity(offsets.len());
        for column in 0..size {
            factors.extend(terms.iter().map(|&(z, rate)| rate * z[column]));
        }
        let (Self::Full(columns) | Self::Diagonal(columns)) = self;
        columns.iter_mut().for_each(|x| *x *= kept);
        add_product(columns, &factors, &offsets, size);
    }
}
