//! Growth that leaves a network's outputs as they were, for searches that tune the weights.

use neatwork_core::{Conversion, Grow, Rng, Unit, Units, Weights};
use neatwork_net::Timing;

use crate::{GenePool, Genome, NodeId, gene::Ends};

/// The most inputs that a new node reads, and the most outputs that it feeds.
const MAX_FAN: usize = 32;

impl Grow for Genome {
    /// Adds a node or links, at the odds of `add_node` to `add_link`.
    fn grow(&mut self, pool: &mut GenePool, rng: &mut Rng) {
        self.fit_body(pool);
        let settings = pool.settings();
        let (node, link) = (settings.add_node, settings.add_link);
        let delayed = settings.recurrent && rng.chance(settings.delayed_links);
        if link > 0.0 && rng.chance(0.7) {
            self.grow_biases(pool);
        }
        if rng.chance(link / (node + link)) && self.grow_links(pool, delayed, rng) {
            return;
        }
        if node > 0.0 {
            self.grow_node(pool, rng);
        }
    }

    fn conversion(&self, units: &Units, pool: &mut GenePool) -> Option<Conversion<Self>> {
        crate::units::conversion(self, units, pool)
    }

    fn input_count(&self) -> usize {
        self.inputs()
    }

    fn fan_ins(&self) -> Vec<usize> {
        let mut fan_ins = vec![1; self.weights().len()];
        for node in 0..self.nodes().len() {
            let links = self.structure.links_into(node);
            links.iter().for_each(|link| fan_ins[link.gene as usize] = links.len());
        }
        fan_ins
    }

    fn output_units(&self) -> Vec<Unit> {
        crate::units::of_outputs(self)
    }
}

impl Genome {
    fn grow_biases(&mut self, pool: &mut GenePool) {
        let biases = self.nodes().iter().map(|node| Ends::direct(self.bias(), node.id));
        self.add_silent_links(pool, biases.collect());
    }

    fn grow_links(&mut self, pool: &mut GenePool, delayed: bool, rng: &mut Rng) -> bool {
        // Delayed inputs beside the present ones give a node their rates of change.
        if delayed && rng.chance(0.4) {
            let to = self.nodes()[rng.index(self.nodes().len())].id;
            let inputs = some_of(self.inputs(), rng).map(|input| Ends {
                from: NodeId(input),
                to,
                timing: Timing::Delayed,
            });
            return self.add_silent_links(pool, inputs.collect());
        }
        let ends = self.free_ends(if delayed { Timing::Delayed } else { Timing::Direct }, rng);
        self.add_silent_links(
            pool,
            ends.into_iter().filter(|ends| ends.from != self.bias()).collect(),
        )
    }

    /// Adds those of the links that it lacks and has room for, with weight 0. Says if it did.
    fn add_silent_links(&mut self, pool: &mut GenePool, mut wanted: Vec<Ends>) -> bool {
        let mut present = Vec::from_iter(self.links().map(|link| link.ends()));
        present.sort_unstable();
        wanted.retain(|ends| present.binary_search(ends).is_err());
        wanted.truncate(pool.settings().max_links.saturating_sub(present.len()));
        let links: Vec<_> =
            wanted.iter().map(|&ends| ends.gene(pool.fresh_innovation(), 0.0)).collect();
        if !links.is_empty() {
            self.edit(|genes| genes.links.extend(&links));
        }
        !links.is_empty()
    }

    /// Adds a node that reads the inputs with random weights, and feeds the outputs with weight 0.
    fn grow_node(&mut self, pool: &mut GenePool, rng: &mut Rng) {
        let room = pool.settings().max_links.saturating_sub(self.switches.len());
        if !self.has_room(pool, 1, 2) {
            return;
        }
        let id = pool.fresh_node();
        let settings = pool.settings();
        let node = pool.hidden_node(id, rng);

        let mut sources: Vec<_> =
            some_of(self.inputs(), rng).map(|input| Ends::direct(NodeId(input), id)).collect();
        if self.links().any(|link| link.from == self.bias()) {
            sources.push(Ends::direct(self.bias(), id));
        }
        let hidden = &self.nodes()[..self.place_before(id)];
        if let Some(earlier) = rng.pick(hidden).filter(|_| rng.chance(0.3)) {
            sources.push(Ends::direct(earlier.id, id));
        }
        if settings.recurrent && rng.chance(settings.delayed_links) {
            sources.push(Ends { from: id, to: id, timing: Timing::Delayed });
        }
        let first_output = self.bias().0 + 1;
        let targets = some_of(self.outputs(), rng)
            .map(|output| (Ends::direct(id, NodeId(first_output + output)), 0.0));
        let mut links: Vec<_> = targets.take(room / 2).collect();
        let bound = (2.5 * settings.new_weight) as f32;
        links.extend(
            sources.into_iter().take(room - links.len()).map(|ends| (ends, rng.within(bound))),
        );

        let place = hidden.len();
        self.edit(|genes| {
            genes.links.extend(
                links.into_iter().map(|(ends, weight)| ends.gene(pool.fresh_innovation(), weight)),
            );
            genes.nodes.insert(place, node);
        });
    }
}

/// All of `0..count`, or a random [`MAX_FAN`] of them.
fn some_of(count: usize, rng: &mut Rng) -> impl Iterator<Item = u64> + use<> {
    let mut chosen = std::collections::BTreeSet::new();
    while chosen.len() < count.min(MAX_FAN) {
        chosen.insert(if count <= MAX_FAN { chosen.len() } else { rng.index(count) } as u64);
    }
    chosen.into_iter()
}
