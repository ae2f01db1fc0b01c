//! The mutations. Each leaves a genome alone if it cannot apply, or would pass a cap.

use neatwork_core::{Draws, rand::Rng};
use neatwork_math::{Chance, Lanes, exp};
use neatwork_net::Timing;

use crate::{
    GenePool, Genome, LinkGene, NodeId, Nudge, Port,
    cells::fits_with_gates,
    extension::{Extension, Split},
    gates::{GATE_GAIN, Shares},
    gene::Ends,
    structure::{BIAS, Planned},
};

/// How many random pairs of nodes are tried for a new link.
const LINK_TRIES: usize = 20;
/// The logarithm of the ratio of [`Nudge::Multiscale`]'s largest deviation to its least.
const MULTISCALE_SPAN: f32 = 2.0 * std::f32::consts::LN_10;

impl Genome {
    /// The mutations that need no new innovation numbers, each at its rate.
    #[inline]
    pub(crate) fn mutate_in_place(&mut self, pool: &GenePool, rng: &mut impl Rng) {
        let settings = pool.settings();
        let happens = |rate: f64, rng: &mut _| rate > 0.0 && Draws::chance(rng, rate);
        if happens(settings.mutate_weights, rng) {
            self.mutate_weights(pool, rng);
        }
        if happens(settings.toggle_link, rng) {
            self.toggle_link(rng);
        }
        if happens(settings.enable_link, rng) {
            self.enable_link(rng);
        }
        if happens(settings.delete_link, rng) {
            self.delete_link(rng);
        }
        if happens(settings.delete_node, rng) {
            self.delete_node(rng);
        }
        if happens(settings.change_activation, rng) {
            self.change_activation(pool, rng);
        }
    }

    /// Nudges or redraws every weight. One that was loaded beyond the cap can only move inwards.
    ///
    /// If the body evolves, half of the time it changes in their place. Changing both at once would
    /// all but never better a network that is tuned to its body.
    pub fn mutate_weights(&mut self, pool: &GenePool, rng: &mut impl Rng) {
        let before = self.structure.has_gates.then(|| self.weights.clone());
        self.nudge_weights(pool, rng);
        let Some(before) = before else { return };
        // A gate's gain would magnify the steps, until no time constant was inherited.
        for link in self.structure.plan.iter().filter(|link| link.port == Port::Gate) {
            let (old, new) = (before[link.gene as usize], &mut self.weights[link.gene as usize]);
            *new = old + (*new / GATE_GAIN - old / GATE_GAIN);
        }
    }

    #[inline]
    fn nudge_weights(&mut self, pool: &GenePool, rng: &mut impl Rng) {
        let settings = pool.settings();
        let (step, cap) = (settings.weight_step as f32, settings.weight_cap as f32);
        let (links, body) = self.weights.split_at_mut(self.switches.len());
        let moves_body = settings.evolve_body && !body.is_empty() && rng.chance(0.5);
        let weights = if moves_body { body } else { links };
        let mutate = |weight: &mut f32, kept: bool, nudge: f32| {
            let cap = weight.abs().at_least(cap);
            *weight = (*weight * f32::from(u8::from(kept)) + nudge).at_least(-cap).at_most(cap);
        };
        // The paper's way has a loop of its own, in which the generator stays in registers.
        if settings.mutated_share == 1.0 && settings.nudge == Nudge::Uniform {
            let redraws = Chance::new(settings.redraw_weight);
            return weights
                .iter_mut()
                .for_each(|weight| mutate(weight, !redraws.occurs(rng), rng.within(step)));
        }
        let deviation = match settings.nudge {
            Nudge::Multiscale => step * exp(-MULTISCALE_SPAN * rng.unit() as f32),
            Nudge::Uniform | Nudge::Gaussian => step,
        };
        for weight in weights {
            if settings.mutated_share == 1.0 || rng.chance(settings.mutated_share) {
                let kept = !rng.chance(settings.redraw_weight);
                let nudge = match settings.nudge {
                    Nudge::Uniform => rng.within(step),
                    _ if kept => deviation * rng.normal(),
                    _ => step * rng.normal(),
                };
                mutate(weight, kept, nudge);
            }
        }
    }

    /// Gives it all the body genes that the settings ask for, free or frozen as they say.
    pub(crate) fn fit_body(&mut self, pool: &GenePool) {
        let (count, is_free) =
            (pool.settings().body_genes.max(self.body().len()), pool.settings().evolve_body);
        if (count, is_free) != (self.body().len(), self.structure.body_is_free) {
            self.edit(|genes| {
                genes.body.resize(count, 0.0);
                genes.body_is_free = is_free;
            });
        }
    }

    /// Links two nodes that were not linked. A direct link never closes a cycle, and half of the
    /// tries for a delayed one are a node's loop to itself, as in Stanley's C++.
    pub fn add_link(&mut self, pool: &mut GenePool, rng: &mut impl Rng) {
        pool.admit(self);
        self.draw_link(pool, rng).into_iter().for_each(|link| self.extend(link));
    }

    pub(crate) fn draw_link(&self, pool: &mut GenePool, rng: &mut impl Rng) -> Option<Extension> {
        let settings = pool.settings();
        let delayed = settings.recurrent && rng.chance(settings.delayed_links);
        let timing = if delayed { Timing::Delayed } else { Timing::Direct };
        let weight = settings.draw_weight(rng);
        if !self.has_room(pool, 0, 1) {
            return None;
        }
        let ends = if settings.is_synchronous() {
            self.free_synchronous_ends(rng)?
        } else {
            self.free_ends(timing, rng)?
        };
        Some(Extension::Link(self.new_link(pool, ends, weight)))
    }

    /// Splits an enabled link: it is disabled, and a new node takes its source with weight 1 and
    /// feeds its target with the old weight.
    pub fn add_node(&mut self, pool: &mut GenePool, rng: &mut impl Rng) {
        pool.admit(self);
        self.draw_split(pool, rng).into_iter().for_each(|split| self.extend(split));
    }

    pub(crate) fn draw_split(&self, pool: &mut GenePool, rng: &mut impl Rng) -> Option<Extension> {
        let splittable =
            |index| self.switches.is_enabled(index) & (self.structure.planned(index).from != BIAS);
        let index = self.pick_link(rng, splittable).filter(|_| self.has_room(pool, 1, 2))?;
        let old = self.link(index);
        let id = pool.splitter(old.ends(), self);
        let mut tables = self.tables().to_vec();
        let node = pool.hidden_node(id, &mut tables, rng);
        let into = self.new_link(pool, Ends { to: id, port: Port::Sum, ..old.ends() }, 1.0);
        let timing = pool.settings().timing_between_nodes();
        let out_of = self.new_link(pool, Ends { from: id, timing, ..old.ends() }, old.weight);
        let kind = pool.settings().draw_kind(Shares::default(), rng);
        let mut gate = pool.settings().draw_gate(kind, id, self.inputs(), rng);
        gate.truncate(pool.settings().max_links - self.switches.len() - 2);
        let gate =
            gate.into_iter().map(|(ends, weight)| self.new_link(pool, ends, weight)).collect();
        Some(Extension::Split(Split { replaced: index, node, tables, links: [into, out_of], gate }))
    }

    /// Switches one link on or off, but never a node's last way out, as in Stanley's C++.
    pub fn toggle_link(&mut self, rng: &mut impl Rng) {
        if let Some(index) = self.pick_link(rng, |index| !self.is_gates_bias(index)) {
            let from = self.link(index).from;
            let ways_out = self.links().filter(|link| link.enabled && link.from == from).count();
            if self.switches.is_enabled(index) {
                self.switches.disable_if(ways_out > 1, index);
            } else {
                self.switches.enable(index);
            }
        }
    }

    /// Switches one disabled link on.
    pub fn enable_link(&mut self, rng: &mut impl Rng) {
        if let Some(index) = self.pick_link(rng, |index| !self.switches.is_enabled(index)) {
            self.switches.enable(index);
        }
    }

    /// Removes one link, and whatever then leads to no output.
    pub fn delete_link(&mut self, rng: &mut impl Rng) {
        if let Some(deleted) = self.pick_link(rng, |index| !self.is_gates_bias(index)) {
            self.keep_links(|index| index != deleted);
        }
    }

    /// Removes one hidden node, and whatever then leads to no output.
    pub fn delete_node(&mut self, rng: &mut impl Rng) {
        if let Some(index) = self.pick_hidden(rng) {
            let (id, structure) = (self.nodes()[index].id, self.structure.clone());
            self.keep_links(|index| structure.ends(structure.planned(index)).from != id);
        }
    }

    /// Gives one hidden node an activation from the settings' choices.
    pub fn change_activation(&mut self, pool: &GenePool, rng: &mut impl Rng) {
        if let Some(index) = self.pick_hidden(rng) {
            let id = self.nodes()[index].id;
            self.edit(|genes| {
                genes.nodes[index] = match &pool.settings().changed_activations[..] {
                    choices @ [_, ..] if pool.activations().is_empty() => {
                        pool.node(id, choices[rng.index(choices.len())])
                    }
                    _ => pool.hidden_node(id, &mut genes.tables, rng),
                };
            });
        }
    }

    pub(crate) fn has_room(&self, pool: &GenePool, nodes: usize, links: usize) -> bool {
        let settings = pool.settings();
        (nodes == 0 || self.hidden_count() + nodes <= settings.max_hidden_nodes)
            && self.switches.len() + links <= settings.max_links
            && pool.has_ids_left()
            && (!settings.recurrent || fits_with_gates(self.nodes().len() + nodes, self.outputs()))
    }

    pub(crate) fn new_link(&self, pool: &mut GenePool, ends: Ends, weight: f32) -> LinkGene {
        ends.gene(pool.innovation(ends, &self.structure.marks), weight)
    }

    /// Where to list a node that feeds `target`. Outputs stay last, which lines them up in a pack.
    pub(crate) fn place_before(&self, target: NodeId) -> usize {
        self.nodes()
            .iter()
            .position(|node| node.id == target || !self.is_hidden(node.id))
            .unwrap_or(0)
    }

    /// The ends of a link that could be added, if a few random tries find one.
    pub(crate) fn free_ends(&self, timing: Timing, rng: &mut impl Rng) -> Option<Ends> {
        let (structure, inputs) = (&self.structure, self.inputs());
        (0..LINK_TRIES).find_map(|_| {
            let target = rng.index(structure.nodes.len());
            let source = match timing {
                Timing::Direct => rng.index(inputs + 1 + structure.nodes.len()),
                Timing::Delayed if rng.chance(0.5) => inputs + 1 + target,
                Timing::Delayed => inputs + 1 + rng.index(structure.nodes.len()),
            };
            let source_node = source.checked_sub(inputs + 1);
            let from = source_node.map_or(NodeId(source as u64), |index| structure.nodes[index].id);
            // A leaky node stays one.
            let opens = |link: &Planned| {
                link.port == Port::Gate
                    && link.from != BIAS
                    && self.switches.is_enabled(link.gene as usize)
            };
            let is_cell = structure.has_gates && structure.links_into(target).iter().any(opens);
            let port = if is_cell && rng.chance(0.5) { Port::Gate } else { Port::Sum };
            let ends = Ends { from, to: structure.nodes[target].id, timing, port };
            let exists =
                || structure.links_into(target).iter().any(|link| structure.ends(link) == ends);
            let allowed = || match (timing, source_node) {
                (Timing::Delayed, _) | (Timing::Direct, None) => true,
                (Timing::Direct, Some(index)) => self.is_hidden(from) && !self.feeds(target, index),
            };
            (!exists() && allowed()).then_some(ends)
        })
    }

    /// The same where a link is delayed just if it reads a node. As in neat-python, every source
    /// is equally likely, and no link joins two outputs.
    fn free_synchronous_ends(&self, rng: &mut impl Rng) -> Option<Ends> {
        let (structure, first_node) = (&self.structure, self.inputs() + 1);
        (0..LINK_TRIES).find_map(|_| {
            let target = rng.index(structure.nodes.len());
            let source = rng.index(first_node + structure.nodes.len());
            let to = structure.nodes[target].id;
            let ends = match source.checked_sub(first_node) {
                Some(node) => Ends::delayed(structure.nodes[node].id, to),
                None => Ends::direct(NodeId(source as u64), to),
            };
            let exists =
                structure.links_into(target).iter().any(|link| structure.ends(link) == ends);
            let allowed = source < first_node || self.is_hidden(ends.from) || self.is_hidden(to);
            (!exists && allowed).then_some(ends)
        })
    }

    /// Whether the node at index `early` is, or leads by direct links to, the one at `late`.
    fn feeds(&self, early: usize, late: usize) -> bool {
        // Most answers need no search, since direct links only lead to later nodes.
        let mut links = self.structure.links_into(late).iter().filter(|link| link.is_direct());
        let may_be_reached = |link| self.structure.source_node(link) >= Some(early);
        early == late
            || links.any(may_be_reached)
                && self.structure.upstream(&[late as u32], Planned::is_direct)[early]
    }

    /// Such a link makes its node what it is, and no mutation could bring it back.
    fn is_gates_bias(&self, index: usize) -> bool {
        let link = self.structure.planned(index);
        (link.port, link.from) == (Port::Gate, BIAS)
    }

    fn pick_link(&self, rng: &mut impl Rng, eligible: impl Fn(usize) -> bool) -> Option<usize> {
        pick(rng, self.switches.len(), eligible)
    }

    fn pick_hidden(&self, rng: &mut impl Rng) -> Option<usize> {
        pick(rng, self.nodes().len(), |index| self.is_hidden(self.nodes()[index].id))
    }
}

/// One of the eligible indices below `count`, all equally likely.
fn pick(rng: &mut impl Rng, count: usize, eligible: impl Fn(usize) -> bool) -> Option<usize> {
    let mut indices = (0..count).filter(|&index| eligible(index));
    let choice = rng.index(indices.clone().count());
    indices.nth(choice)
}
