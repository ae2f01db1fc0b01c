//! Smaller genomes that answer nearly alike, after Hassibi and Stork's Optimal Brain Surgeon (1993).
//!
//! It removes whatever the other weights can best make up for, and then fits those to the outputs
//! that the whole genome gave.

mod fit;
mod matrix;
mod trace;

use fit::Fit;
use matrix::{Matrix, add_scaled, dot};
use neatwork_core::Pruned;
use neatwork_net::Aggregation;

use crate::Genome;

/// The time grows with the cube of the links, so a genome with more is left whole.
const MOST_LINKS: usize = 512;
/// Each genome keeps at most this share of the links of the one before.
const KEPT: f64 = 0.8;
/// The cost of moving the nodes' sums, beyond which the quadratic says little.
const DAMPING: f64 = 0.03;

pub(crate) fn prunings(genome: &Genome, rows: &[Vec<f32>]) -> Vec<Pruned<Genome>> {
    let mut genome = genome.pruned();
    let is_usable = |row: &&[f32]| {
        row.len() == genome.inputs() && row.iter().all(|value| value.abs() < f32::MAX)
    };
    let rows = Vec::from_iter(rows.iter().map(Vec::as_slice).filter(is_usable));
    let only_sums = genome.nodes().iter().all(|node| node.aggregation == Aggregation::Sum);
    if rows.is_empty() || genome.links().len() > MOST_LINKS || !only_sums {
        return Vec::new();
    }
    let (fit, mut all) = (Fit::to(&genome, &rows), Vec::new());
    while let Some(smaller) = shrunk(&genome, &fit) {
        genome = smaller;
        let error = fit.improve(&mut genome);
        all.push(Pruned { genome: genome.clone(), error });
    }
    all
}

/// Links that go together: those whose weights become 0, and those that then lead nowhere.
struct Removal {
    zeroed: Vec<usize>,
    orphaned: Vec<usize>,
}

impl Removal {
    /// Each link that is not the last out of a hidden node, and each hidden node.
    fn all(genome: &Genome, is_kept: &[bool]) -> Vec<Self> {
        let structure = &genome.structure;
        let kept = || structure.plan.iter().filter(|link| is_kept[link.gene as usize]);
        let mut nodes = Vec::from_iter(genome.nodes().iter().map(|node| {
            genome.is_hidden(node.id).then(|| Self { zeroed: Vec::new(), orphaned: Vec::new() })
        }));
        let source = |link| structure.source_node(link).filter(|&node| node != link.to as usize);
        for link in kept() {
            if let Some(node) = &mut nodes[link.to as usize] {
                node.orphaned.push(link.gene as usize);
            }
            if let Some(node) = source(link).and_then(|source| nodes[source].as_mut()) {
                node.zeroed.push(link.gene as usize);
            }
        }
        let is_last =
            |source: usize| nodes[source].as_ref().is_some_and(|one| one.zeroed.len() == 1);
        let links = kept().filter(|link| !source(link).is_some_and(is_last));
        let alone =
            links.map(|link| Self { zeroed: vec![link.gene as usize], orphaned: Vec::new() });
        let mut all = Vec::from_iter(alone);
        all.extend(
            nodes.into_iter().flatten().filter(|node| node.zeroed.len() + node.orphaned.len() > 0),
        );
        all
    }

    /// Each link with the change of its weight. An orphan's must stay, since it can make up for nothing.
    fn changes(&self, weights: &[f64]) -> Vec<(usize, f64)> {
        let zeroed = self.zeroed.iter().map(|&link| (link, -weights[link]));
        zeroed.chain(self.orphaned.iter().map(|&link| (link, 0.0))).collect()
    }

    /// The error that it adds for each link that it saves, once the other weights have moved.
    fn cost(&self, weights: &[f64], inverse: &Matrix) -> f64 {
        let (links, changes): (Vec<_>, Vec<_>) = self.changes(weights).into_iter().unzip();
        let Some(factor) = inverse.part(&links).factor() else { return f64::INFINITY };
        dot(&factor.solve(changes.clone()), &changes) / links.len() as f64
    }
}

/// The genome without its cheapest links and nodes, unless it has none left.
fn shrunk(genome: &Genome, fit: &Fit) -> Option<Genome> {
    let count = genome.links().len();
    let mut inverse =
        fit.quadratic(genome).damped(DAMPING).factor().filter(|_| count > 0)?.inverse();
    let old = Vec::from_iter(genome.weights[..count].iter().map(|&weight| f64::from(weight)));
    let (mut weights, mut is_kept) = (old.clone(), vec![true; count]);
    while is_kept.iter().filter(|&&is_kept| is_kept).count() as f64 > KEPT * count as f64 {
        let costs = Removal::all(genome, &is_kept).into_iter();
        let costs = costs.map(|removal| (removal.cost(&weights, &inverse), removal));
        let (_, cheapest) = costs.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let ends = cheapest.changes(&weights).into_iter();
        for (link, end) in Vec::from_iter(ends.map(|(link, change)| (link, weights[link] + change)))
        {
            let column = inverse[link].to_vec();
            let change = end - weights[link];
            add_scaled(&mut weights, &column, change / column[link]);
            inverse.add_outer(&column, -1.0 / column[link]);
            is_kept[link] = false;
        }
    }
    add_scaled(&mut weights, &old, -1.0);
    // Far from the old weights the quadratic can mislead, and leaving the rest alone does better.
    let [mut moved, mut alone] = [fit::moved(genome, &weights)?, genome.clone()];
    moved.keep_links(|link| is_kept[link]);
    alone.keep_links(|link| is_kept[link]);
    Some(if fit.error(&moved) <= fit.error(&alone) { moved } else { alone })
}
