//! The first generation.

use neatwork_core::{Draws, rand::Rng};

use crate::{GenePool, Genes, Genome, GenomeSettings, Port, Start, draw::choose, layout::Layout};

pub(crate) fn founder(pool: &mut GenePool, rng: &mut impl Rng) -> Genome {
    let (earlier, ancestors) = (pool.count_founder(), pool.ancestors());
    if let Some(turn) = earlier.checked_rem(ancestors.len()) {
        let mut genome = ancestors[turn].clone();
        genome.fit_body(pool);
        if earlier >= ancestors.len() {
            genome.mutate_weights(pool, rng);
        }
        return genome;
    }
    let mut genome = pool.template.clone().unwrap_or_else(|| draw_structure(pool, earlier, rng));
    if pool.template.is_none()
        && founders_are_alike(pool.settings())
        && pool.activations().len() < 2
    {
        pool.template = Some(genome.clone());
    }
    let settings = pool.settings();
    genome.weights.fill_with(|| settings.draw_weight(rng));
    if let Some(spread) = settings.start_bias {
        for index in 0..genome.weights.len() {
            if genome.link(index).from == genome.bias() {
                genome.weights[index] = settings.draw_around(settings.start_bias_mean, spread, rng);
            }
        }
    }
    if let Some(bias) = settings.leak_bias() {
        for link in genome.structure.plan.iter().filter(|link| link.port == Port::Gate) {
            genome.weights[link.gene as usize] = bias;
        }
    }
    genome.fit_body(pool);
    genome
}

/// Whether they differ only in their weights.
fn founders_are_alike(settings: &GenomeSettings) -> bool {
    matches!(settings.start, Start::Full | Start::Layered | Start::Funnel | Start::Unconnected)
        && settings.start_share == 1.0
        && !settings.draw_activations
}

/// The nodes and links of the founder that has `earlier` before it, with weights of 0.
fn draw_structure(pool: &mut GenePool, earlier: usize, rng: &mut impl Rng) -> Genome {
    let ((inputs, outputs), settings) = (pool.shape(), pool.settings());
    let hidden = match settings.start {
        Start::Random => settings.start_hidden.min(1 + rng.index(settings.start_hidden)),
        _ => settings.start_hidden,
    };
    let layout = Layout { inputs, outputs, hidden };
    let links = layout.draw_links(settings, earlier, rng);

    let (mut nodes, mut tables) = (Vec::new(), Vec::new());
    for id in layout.hidden() {
        nodes.push(if settings.draw_activations || !pool.activations().is_empty() {
            pool.hidden_node(id, &mut tables, rng)
        } else {
            pool.node(id, settings.hidden_activations[0])
        });
    }
    for id in layout.outputs() {
        let drawn = settings.draw_activations.then(|| *choose(&settings.hidden_activations, rng));
        nodes.push(pool.node(id, drawn.unwrap_or(settings.output_activation)));
    }
    let mut genes = Genes {
        inputs,
        outputs,
        bias_input: settings.bias_input as f32,
        readout: settings.readout,
        nodes,
        links: links.into_iter().map(|ends| ends.gene(pool.innovation(ends, &[]), 0.0)).collect(),
        body: Vec::new(),
        body_is_free: false,
        tables,
    };
    pool.impose_range(&mut genes);
    genes.try_into().expect("the pool checked the starting shape")
}
