//! From weights in standard units to genomes that take raw inputs, many times over.

use neatwork_core::{Conversion, Grow, Term};

use crate::vectors::LONG;

/// Keeps any weight finite, and leaves a node's sum room to be.
const MAX_WEIGHT: f64 = 1e30;

pub(crate) struct Expresser<'a, G> {
    base: &'a G,
    terms: Terms<'a>,
    sums: Vec<f32>,
}

enum Terms<'a> {
    /// The units are the raw ones.
    None,
    Few(&'a [Term]),
    /// In runs, which are added in vectors.
    Many(Vec<Run>),
}

/// Terms that read neighbouring weights.
struct Run {
    from: usize,
    to: usize,
    /// 1 if they add to neighbours too, and 0 if all add to one weight, such as a bias.
    stride: usize,
    factors: Vec<f32>,
}

impl<'a, G: Grow> Expresser<'a, G> {
    pub fn new(genome: &'a G, conversion: Option<&'a Conversion<G>>) -> Self {
        let (base, terms) = match conversion {
            None => (genome, Terms::None),
            Some(Conversion { base, terms }) if genome.weights().len() < LONG => {
                (base, Terms::Few(terms))
            }
            Some(Conversion { base, terms }) => (base, Terms::Many(runs(terms))),
        };
        Self { base, terms, sums: Vec::new() }
    }

    /// The genome that has these standard weights.
    pub fn express(&mut self, weights: &[f32]) -> G {
        let (mut genome, sums) = (self.base.clone(), &mut self.sums);
        match &self.terms {
            Terms::None => weights.clone_into(sums),
            Terms::Few(terms) => {
                self.base.weights().clone_into(sums);
                for &Term { from, to, factor } in *terms {
                    let sum = f64::from(sums[to]) + f64::from(weights[from]) * factor;
                    sums[to] = sum.clamp(-MAX_WEIGHT, MAX_WEIGHT) as f32;
                }
            }
            Terms::Many(runs) => {
                self.base.weights().clone_into(sums);
                runs.iter().for_each(|run| run.add(weights, sums));
                // Unlike `clamp`, this also rids it of the NaN of an overflow.
                let most = MAX_WEIGHT as f32;
                for sum in &mut *sums {
                    let low = if *sum > -most { *sum } else { -most };
                    *sum = if low < most { low } else { most };
                }
            }
        }
        genome.set_weights(sums);
        genome
    }
}

/// A link's own term and the one for its node's bias take turns, so two runs are open at a time.
fn runs(terms: &[Term]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for &Term { from, to, factor } in terms {
        let factor = factor.clamp(-MAX_WEIGHT, MAX_WEIGHT) as f32;
        let continues = |run: &&mut Run| match run.factors.len() {
            1 => from == run.from + 1 && (run.to..=run.to + 1).contains(&to),
            count => (from, to) == (run.from + count, run.to + count * run.stride),
        };
        match runs.iter_mut().rev().take(2).find(continues) {
            Some(run) => {
                run.stride = usize::from(to > run.to);
                run.factors.push(factor);
            }
            None => runs.push(Run { from, to, stride: 1, factors: vec![factor] }),
        }
    }
    runs
}

impl Run {
    fn add(&self, weights: &[f32], sums: &mut [f32]) {
        let weights = &weights[self.from..][..self.factors.len()];
        if self.stride == 1 {
            let products =
                weights.iter().zip(&self.factors).map(|(weight, factor)| weight * factor);
            return sums[self.to..].iter_mut().zip(products).for_each(|(sum, term)| *sum += term);
        }
        let ((weights, last_weights), (factors, last_factors)) =
            (weights.as_chunks::<16>(), self.factors.as_chunks::<16>());
        let mut parts = [0.0; 16];
        for (weights, factors) in weights.iter().zip(factors) {
            parts = std::array::from_fn(|lane| parts[lane] + weights[lane] * factors[lane]);
        }
        let last = last_weights.iter().zip(last_factors).map(|(weight, factor)| weight * factor);
        sums[self.to] += parts.into_iter().chain(last).map(f64::from).sum::<f64>() as f32;
    }
}

#[cfg(test)]
mod tests {
    use neatwork_core::Seed;

    use super::*;

    #[test]
    fn runs_add_what_their_terms_do() {
        let mut rng = Seed(1).rng();
        let weights = Vec::from_iter((0..200).map(|_| rng.within(1.0)));
        let mut terms = Vec::new();
        for from in 0..200 {
            let mut term = |to| terms.push(Term { from, to, factor: (to % 7) as f64 - 2.5 });
            term(from);
            // Biases after every 50 links, with a gap, and a few terms that fit no run.
            (from % 90 != 70).then(|| term(from / 50 * 50 + 49));
            (from % 83 == 5).then(|| term(from / 2));
        }
        let (mut expected, mut sums, runs) = ([0.0; 200], [0.0; 200], runs(&terms));
        terms
            .iter()
            .for_each(|term| expected[term.to] += f64::from(weights[term.from]) * term.factor);
        runs.iter().for_each(|run| run.add(&weights, &mut sums));
        assert!(runs.len() < 30, "{}", runs.len());
        assert!(
            sums.iter().zip(expected).all(|(&sum, exact)| (f64::from(sum) - exact).abs() < 1e-4)
        );
    }
}
