//! Crossover.
//!
//! A child has exactly the nodes and links of its fitter parent; at equal fitness, of the one that
//! the search ranked first. So it cannot gain a cycle or outgrow a cap.

use neatwork_core::Rng;

use crate::{Genome, GenomeSettings, alignment::for_each_match};

impl Genome {
    pub(crate) fn inherit(&mut self, other: &Self, settings: &GenomeSettings, rng: &mut Rng) {
        let averages = rng.chance(settings.average_weights);
        let Self { weights, enabled, structure } = self;
        for_each_match(structure, &other.structure, |own, theirs| {
            let pair = [weights[own], other.weights[theirs]];
            weights[own] = if averages { pair[0].midpoint(pair[1]) } else { pair[rng.index(2)] };
            enabled[own] &= other.enabled[theirs];
        });
        for enabled in enabled.iter_mut().filter(|enabled| !**enabled) {
            *enabled = !rng.chance(settings.stay_disabled);
        }
        if settings.evolve_body {
            let pairs = weights[enabled.len()..].iter_mut().zip(other.body());
            pairs.for_each(|(own, &theirs)| *own = [*own, theirs][rng.index(2)]);
        }
        if settings.change_activation > 0.0 {
            self.inherit_activations(other, rng);
        }
    }

    fn inherit_activations(&mut self, other: &Self, rng: &mut Rng) {
        let mut theirs = other.nodes().to_vec();
        theirs.sort_unstable_by_key(|node| node.id);
        let mut nodes = self.nodes().to_vec();
        for node in &mut nodes {
            if let Ok(at) = theirs.binary_search_by_key(&node.id, |node| node.id)
                && self.is_hidden(node.id)
                && rng.chance(0.5)
            {
                *node = theirs[at];
            }
        }
        if nodes != self.nodes() {
            self.edit(|genes| genes.nodes = nodes);
        }
    }
}
