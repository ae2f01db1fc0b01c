//! [proptest] strategies for pools, genomes and related parents, with the feature `proptest`.
//!
//! A genome is made by a random list of [`Operation`]s, so a failing case shrinks to a short history.
//! This tests a mutation of your own:
//!
//! ```
//! use neatwork_genome::{Genome, strategies::{Family, family}};
//! use proptest::prelude::*;
//!
//! fn negated(genome: &Genome) -> Genome {
//!     let mut genes = genome.genes();
//!     genes.links.iter_mut().for_each(|link| link.weight = -link.weight);
//!     genes.try_into().expect("it stays valid")
//! }
//!
//! proptest!(|(Family { pool, genomes: [a, b], .. } in family())| {
//!     prop_assert_eq!(negated(&a).distance(&negated(&b), &pool), a.distance(&b, &pool));
//! });
//! ```

use neatwork_core::{Genome as _, Grow, Rng, Seed};
use proptest::{
    collection::vec,
    prelude::{Strategy, any},
    sample::select,
};

use crate::{Activation, GenePool, Genome, GenomeSettings, Readout, Start, Table};

/// The most operations in a family's history.
const HISTORY: usize = 120;

/// A step in a [`Family`]'s history. Those that change a genome change the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// [`Genome::mutate_weights`].
    MutateWeights,
    /// [`Genome::toggle_link`].
    ToggleLink,
    /// [`Genome::enable_link`].
    EnableLink,
    /// [`Genome::delete_link`].
    DeleteLink,
    /// [`Genome::delete_node`].
    DeleteNode,
    /// [`Genome::change_activation`].
    ChangeActivation,
    /// [`Genome::crossed`] with the second.
    Cross,
    /// [`Grow::grow`].
    Grow,
    /// The pool forgets its latest innovations.
    EndGeneration,
    /// [`Genome::add_node`].
    AddNode,
    /// [`Genome::add_link`].
    AddLink,
    /// The two change places.
    Swap,
}

impl Operation {
    /// Every operation. Some are listed several times, so that genomes tend to grow.
    pub const MIX: &[Self] = {
        use Operation::*;
        &[
            MutateWeights,
            ToggleLink,
            EnableLink,
            DeleteLink,
            DeleteNode,
            ChangeActivation,
            Cross,
            Grow,
            EndGeneration,
            AddNode,
            AddNode,
            AddNode,
            AddLink,
            AddLink,
            AddLink,
            AddLink,
            Swap,
            Swap,
            Swap,
        ]
    };
}

/// Two lineages of one population.
#[derive(Clone, Debug)]
pub struct Family {
    /// What they share.
    pub pool: GenePool,
    /// The latest of each.
    pub genomes: [Genome; 2],
    /// The source of whatever happens to them next.
    pub rng: Rng,
}

impl Family {
    /// Two members of a first generation.
    pub fn new(mut pool: GenePool, seed: Seed) -> Self {
        let mut rng = seed.rng();
        Self { genomes: [(); 2].map(|()| Genome::random(&mut pool, &mut rng)), pool, rng }
    }

    /// Adds a step to its history.
    pub fn apply(&mut self, operation: Operation) {
        let Self { pool, genomes: [genome, other], rng } = self;
        match operation {
            Operation::MutateWeights => genome.mutate_weights(pool, rng),
            Operation::ToggleLink => genome.toggle_link(rng),
            Operation::EnableLink => genome.enable_link(rng),
            Operation::DeleteLink => genome.delete_link(rng),
            Operation::DeleteNode => genome.delete_node(rng),
            Operation::ChangeActivation => genome.change_activation(pool, rng),
            Operation::Cross => *genome = genome.crossed(other, pool, rng),
            Operation::Grow => genome.grow(pool, rng),
            Operation::EndGeneration => Genome::end_generation(pool),
            Operation::AddNode => genome.add_node(pool, rng),
            Operation::AddLink => genome.add_link(pool, rng),
            Operation::Swap => std::mem::swap(genome, other),
        }
    }
}

/// Settings of many kinds, for genomes of up to 8 hidden nodes and 48 links.
pub fn settings() -> impl Strategy<Value = GenomeSettings> {
    use Start::{Full, Lean, OneInputToAll, Random, Unconnected};
    let starts = select(&[Full, Lean, Random, Unconnected, OneInputToAll][..]);
    let memory = select(
        &[(Some(0.0), Some(0.0), None), (Some(0.3), Some(0.4), None), (None, None, Some(3.0))][..],
    );
    (any::<[bool; 5]>(), starts, 0..3usize, memory).prop_map(
        |(flags, start, start_hidden, memory)| {
            let [recurrent, tanh, evolves, synchronous, partial] = flags;
            let (leaky_nodes, gated_nodes, time_constant) = memory;
            GenomeSettings {
                recurrent,
                synchronous,
                start,
                start_hidden,
                start_share: if partial { 0.5 } else { 1.0 },
                start_bias: partial.then_some(1.0),
                output_activation: if tanh { Activation::Tanh } else { Activation::Sigmoid },
                readout: Readout::Unit,
                change_activation: if evolves { 0.1 } else { 0.0 },
                hidden_activations: if evolves {
                    Activation::ALL[..7].into()
                } else {
                    vec![Activation::Sigmoid]
                },
                leaky_nodes,
                gated_nodes,
                time_constant,
                max_hidden_nodes: 8,
                max_links: 48,
                ..Default::default()
            }
        },
    )
}

/// Unused pools with such [`settings`], 1 to 4 inputs and 1 to 3 outputs. Some have [`Table`]s.
pub fn pool() -> impl Strategy<Value = GenePool> {
    let tables = [
        Table::sample("softsign", |z| z / (1.0 + z.abs())),
        Table::sample("ramp", |z| z.clamp(0.0, 1.0)),
    ];
    let tables = tables.map(|table| table.expect("they are finite"));
    (settings(), 1..5usize, 1..4usize, select(&[0, 0, 0, 1, 2][..])).prop_map(
        move |(settings, inputs, outputs, count)| {
            let mut pool =
                GenePool::new(inputs, outputs, settings).expect("the caps hold any start");
            pool.set_activations(tables[..count].into()).expect("they are few");
            pool
        },
    )
}

/// Related parents from any [`pool`].
pub fn family() -> impl Strategy<Value = Family> {
    family_in(pool())
}

/// Related parents from these pools. For one of your own, pass `Just(pool)`.
pub fn family_in(pools: impl Strategy<Value = GenePool>) -> impl Strategy<Value = Family> {
    (pools, any::<u64>(), vec(select(Operation::MIX), 0..HISTORY)).prop_map(
        |(pool, seed, history)| {
            let mut family = Family::new(pool, Seed(seed));
            history.into_iter().for_each(|operation| family.apply(operation));
            family
        },
    )
}

/// Any genome. Each is from a pool of its own.
pub fn genome() -> impl Strategy<Value = Genome> {
    family().prop_map(|Family { genomes: [genome, _], .. }| genome)
}
