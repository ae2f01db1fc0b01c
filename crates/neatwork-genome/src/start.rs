//! The first generation.

use neatwork_core::Rng;

use crate::{GenePool, Genes, Genome, NodeId, Start, gene::Ends};

pub(crate) fn founder(pool: &mut GenePool, rng: &mut Rng) -> Genome {
    if let Some((mut genome, repeated)) = pool.next_ancestor() {
        if repeated {
            genome.mutate_weights(pool, rng);
        }
        return genome;
    }
    let mut genome = match (&pool.template, pool.settings().start) {
        (_, Start::Random) => {
            let most = pool.settings().start_hidden;
            wired(pool, most.min(1 + rng.index(most)), || rng.chance(0.5))
        }
        (Some(template), _) => template.clone(),
        (None, _) => {
            let template = wired(pool, pool.settings().start_hidden, || true);
            pool.template.insert(template).clone()
        }
    };
    let bound = pool.settings().new_weight.min(pool.settings().weight_cap) as f32;
    genome.weights.fill_with(|| rng.within(bound));
    genome
}

/// A genome with those links of a fully connected one that `keeps` picks, all of weight 0.
fn wired(pool: &mut GenePool, hidden: usize, mut keeps: impl FnMut() -> bool) -> Genome {
    let (inputs, outputs) = pool.shape();
    let settings = pool.settings();
    let ids = |start: usize, count: usize| (start as u64..(start + count) as u64).map(NodeId);
    let sources = ids(0, inputs + usize::from(settings.start != Start::NoBias));
    let (output_ids, hidden_ids) = (ids(inputs + 1, outputs), ids(inputs + 1 + outputs, hidden));

    let hidden_nodes = hidden_ids.clone().map(|id| pool.node(id, settings.hidden_activation));
    let output_nodes = output_ids.clone().map(|id| pool.node(id, settings.output_activation));
    let nodes = hidden_nodes.chain(output_nodes).collect();
    let mut genes = Genes {
        inputs,
        outputs,
        bias_input: settings.bias_input as f32,
        readout: settings.readout,
        nodes,
        links: Vec::new(),
    };
    if settings.start != Start::Unconnected {
        let into_outputs = output_ids.flat_map(|to| {
            sources.clone().chain(hidden_ids.clone()).map(move |from| Ends::direct(from, to))
        });
        let into_hidden = hidden_ids
            .clone()
            .flat_map(|to| sources.clone().map(move |from| Ends::direct(from, to)));
        let kept = into_outputs.chain(into_hidden).filter(|_| keeps());
        genes.links.extend(kept.map(|ends| ends.gene(pool.innovation(ends, &[]), 0.0)));
    }
    genes.try_into().expect("the pool checked the starting shape")
}
