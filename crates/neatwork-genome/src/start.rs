//! The first generation.

use neatwork_core::Rng;

use crate::{GenePool, Genes, Genome, NodeId, Start, Timing, gene::Ends};

pub(crate) fn founder(pool: &mut GenePool, rng: &mut Rng) -> Genome {
    let (earlier, ancestors) = (pool.count_founder(), pool.ancestors());
    if let Some(turn) = earlier.checked_rem(ancestors.len()) {
        let mut genome = ancestors[turn].clone();
        genome.fit_body(pool);
        if earlier >= ancestors.len() {
            genome.mutate_weights(pool, rng);
        }
        return genome;
    }
    let mut genome = match (&pool.template, pool.settings().start) {
        (_, Start::Random) => {
            let most = pool.settings().start_hidden;
            wired(pool, most.min(1 + rng.index(most)), |_| rng.chance(0.5))
        }
        (_, Start::Lean) => {
            // Without biases a network of odd functions is symmetric, as many control tasks are,
            // and has far less to learn. Other tasks cannot do without them.
            let bias = NodeId(pool.shape().0 as u64);
            wired(pool, pool.settings().start_hidden, |ends| ends.from != bias || earlier % 2 == 1)
        }
        (Some(template), _) => template.clone(),
        (None, _) => {
            let template = wired(pool, pool.settings().start_hidden, |_| true);
            pool.template.insert(template).clone()
        }
    };
    let bound = pool.settings().new_weight.min(pool.settings().weight_cap) as f32;
    genome.weights.fill_with(|| rng.within(bound));
    genome.fit_body(pool);
    genome
}

/// A genome with those links of a fully connected one that `keeps` picks, all of weight 0.
fn wired(pool: &mut GenePool, hidden: usize, keeps: impl FnMut(&Ends) -> bool) -> Genome {
    let (inputs, outputs) = pool.shape();
    let settings = pool.settings();
    let ids = |start: usize, count: usize| (start as u64..(start + count) as u64).map(NodeId);
    let sources = ids(0, inputs + 1);
    let (output_ids, hidden_ids) = (ids(inputs + 1, outputs), ids(inputs + 1 + outputs, hidden));

    let hidden_nodes = hidden_ids.clone().map(|id| pool.node(id, settings.hidden_activations[0]));
    let output_nodes = output_ids.clone().map(|id| pool.node(id, settings.output_activation));
    let nodes = hidden_nodes.chain(output_nodes).collect();
    let mut genes = Genes {
        inputs,
        outputs,
        bias_input: settings.bias_input as f32,
        readout: settings.readout,
        nodes,
        links: Vec::new(),
        body: Vec::new(),
        body_is_free: false,
    };
    if settings.start != Start::Unconnected {
        let direct = if settings.start == Start::Layered && hidden > 0 {
            ids(inputs, 1)
        } else {
            sources.clone()
        };
        let into_outputs = output_ids.flat_map(|to| {
            direct.clone().chain(hidden_ids.clone()).map(move |from| Ends::direct(from, to))
        });
        let into_hidden = hidden_ids
            .clone()
            .flat_map(|to| sources.clone().map(move |from| Ends::direct(from, to)));
        let looped =
            ids(inputs + 1, if settings.starts_with_loops() { outputs + hidden } else { 0 });
        let loops = looped.map(|id| Ends { from: id, to: id, timing: Timing::Delayed });
        let kept = into_outputs.chain(into_hidden).chain(loops).filter(keeps);
        genes.links.extend(kept.map(|ends| ends.gene(pool.innovation(ends, &[]), 0.0)));
    }
    genes.try_into().expect("the pool checked the starting shape")
}
