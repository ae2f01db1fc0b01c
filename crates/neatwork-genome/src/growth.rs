//! Growth that leaves a network's outputs as they were, for searches that tune the weights.

use neatwork_core::{Conversion, Grow, Rng, Unit, Units, Weights};
use neatwork_net::{Activation, Timing};

use crate::{
    GenePool, Genome, NodeId, Port,
    draw::some_of,
    gates::{Kind, Shares},
    gene::Ends,
};

/// A new cell's weights for its inputs and for its own last value, as multiples of the usual. So when its
/// gate opens it holds its sign or, with this chance, flips it.
const CELL_INPUTS: f32 = 0.5;
const CELL_LOOP: f32 = 1.1;
const FLIPS: f64 = 0.7;
/// From the ablation of the `memory` benchmark.
const SHARES: Shares = Shares { leaky: 0.1, gated: 0.9 };

impl Grow for Genome {
    /// Adds a node or links, at the odds of `add_node` to `add_link`.
    fn grow(&mut self, pool: &mut GenePool, rng: &mut Rng) {
        pool.admit(self);
        self.fit_body(pool);
        let shares = if self.takes_gates(pool) { SHARES } else { Shares::default() };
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
            self.grow_node(pool, shares, rng);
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
        for links in self.structure.plan.chunk_by(|a, b| (a.to, a.port) == (b.to, b.port)) {
            links.iter().for_each(|link| fan_ins[link.gene as usize] = links.len());
        }
        fan_ins
    }

    fn output_units(&self) -> Vec<Unit> {
        crate::units::of_outputs(self)
    }
}

impl Genome {
    fn has_biases(&self) -> bool {
        self.links().any(|link| (link.from, link.port) == (self.bias(), Port::Sum))
    }

    /// A lineage keeps to the kind of its first new node, so that a search tries both. One that has no
    /// biases by then is symmetric, as balancing is, and gates would undo that.
    fn takes_gates(&self, pool: &GenePool) -> bool {
        self.structure.has_gates
            || self.hidden_count() <= pool.settings().start_hidden && self.has_biases()
    }

    fn grow_biases(&mut self, pool: &mut GenePool) {
        let biases = self.nodes().iter().map(|node| Ends::direct(self.bias(), node.id));
        self.add_silent_links(pool, biases.collect());
    }

    fn grow_links(&mut self, pool: &mut GenePool, delayed: bool, rng: &mut Rng) -> bool {
        // Delayed inputs beside the present ones give a node their rates of change.
        if delayed && rng.chance(0.4) {
            let to = self.nodes()[rng.index(self.nodes().len())].id;
            let inputs = some_of(self.inputs(), rng).map(|input| Ends::delayed(NodeId(input), to));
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
    fn grow_node(&mut self, pool: &mut GenePool, shares: Shares, rng: &mut Rng) {
        let room = pool.settings().max_links.saturating_sub(self.switches.len());
        if !self.has_room(pool, 1, 2) {
            return;
        }
        let (id, mut tables) = (pool.fresh_node(), self.tables().to_vec());
        let (mut node, settings) = (pool.hidden_node(id, &mut tables, rng), pool.settings());
        let (kind, first_output) = (settings.draw_kind(shares, rng), self.bias().0 + 1);
        // A sine counts and flips well, but only a function that levels off holds a sign firmly.
        if kind == Kind::Cell && node.activation == Activation::Sin && rng.chance(0.5) {
            node = pool.node(id, Activation::Tanh);
        }

        let mut sources: Vec<_> =
            some_of(self.inputs(), rng).map(|input| Ends::direct(NodeId(input), id)).collect();
        if self.has_biases() {
            sources.push(Ends::direct(self.bias(), id));
        }
        let hidden = &self.nodes()[..self.place_before(id)];
        if let Some(earlier) = rng.pick(hidden).filter(|_| rng.chance(0.3)) {
            sources.push(Ends::direct(earlier.id, id));
        }
        if kind == Kind::Plain && settings.recurrent && rng.chance(settings.delayed_links) {
            sources.push(Ends::delayed(id, id));
        }
        let targets = some_of(self.outputs(), rng)
            .map(|output| (Ends::direct(id, NodeId(first_output + output)), 0.0));
        let mut links: Vec<_> = targets.take(room / 2).collect();
        let bound = (2.5 * settings.new_weight) as f32;
        let share = if kind == Kind::Cell { CELL_INPUTS } else { 1.0 };
        links.extend(
            sources
                .into_iter()
                .take(room - links.len())
                .map(|ends| (ends, rng.within(share * bound))),
        );
        links.extend(settings.draw_gate(kind, id, self.inputs(), rng));
        if kind == Kind::Cell && settings.delayed_links > 0.0 {
            let sign = if rng.chance(FLIPS) { -1.0 } else { 1.0 };
            links.push((Ends::delayed(id, id), sign * CELL_LOOP * bound));
            // To learn from a reward, it must know what was done.
            let output = NodeId(first_output + rng.index(self.outputs()) as u64);
            links.push((Ends::delayed(output, id), rng.within(bound)));
        }
        links.truncate(room);

        let place = hidden.len();
        self.edit(|genes| {
            genes.links.extend(
                links.into_iter().map(|(ends, weight)| ends.gene(pool.fresh_innovation(), weight)),
            );
            genes.nodes.insert(place, node);
            genes.tables = tables;
        });
    }
}
