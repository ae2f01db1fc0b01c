//! Crossover.
//!
//! A child has exactly the nodes and links of its fitter parent; at equal fitness, of the one that
//! the search ranked first. So it cannot gain a cycle or outgrow a cap.

use neatwork_core::Rng;
use neatwork_net::{Activation, TableId};

use crate::{Genome, GenomeSettings, NodeGene, alignment::for_each_match};

impl Genome {
    pub(crate) fn inherit(&mut self, other: &Self, settings: &GenomeSettings, rng: &mut Rng) {
        let averages = rng.chance(settings.average_weights);
        let Self { weights, switches, structure } = self;
        // Local copies stay in registers.
        let (own_weights, mut stream) = (&mut weights[..], rng.clone());
        for_each_match(
            structure,
            &other.structure,
            #[inline(always)]
            |own, theirs| {
                let (a, b) = (own_weights[own], other.weights[theirs]);
                own_weights[own] = if averages { a.midpoint(b) } else { [a, b][stream.index(2)] };
                switches.disable_if(!other.switches.is_enabled(theirs), own);
            },
        );
        switches.enable_where(|| !stream.chance(settings.stay_disabled));
        *rng = stream;
        if settings.evolve_body {
            let pairs = weights[switches.len()..].iter_mut().zip(other.body());
            pairs.for_each(|(own, &theirs)| *own = [*own, theirs][rng.index(2)]);
        }
        if settings.change_activation > 0.0 {
            self.inherit_activations(other, rng);
        }
    }

    fn inherit_activations(&mut self, other: &Self, rng: &mut Rng) {
        let mut theirs = other.nodes().to_vec();
        theirs.sort_unstable_by_key(|node| node.id);
        let (mut nodes, mut tables) = (self.nodes().to_vec(), self.tables().to_vec());
        for node in &mut nodes {
            if let Ok(at) = theirs.binary_search_by_key(&node.id, |node| node.id)
                && self.is_hidden(node.id)
                && other.is_hidden(node.id)
                && rng.chance(0.5)
            {
                let activation = match theirs[at].activation.table(other.tables()) {
                    Some(table) => TableId::joining(&mut tables, table).map(Activation::Table),
                    None => Some(theirs[at].activation),
                };
                *node =
                    activation.map_or(*node, |activation| NodeGene { activation, ..theirs[at] });
            }
        }
        if nodes != self.nodes() {
            self.edit(|genes| (genes.nodes, genes.tables) = (nodes, tables));
        }
    }
}
