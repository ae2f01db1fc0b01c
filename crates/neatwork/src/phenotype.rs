//! What a run makes of its genomes.

use neatwork_core::{Genome, Size};
use neatwork_net::{Express, InputWatch, Names, Network};
use neatwork_substrate::Substrate;

use crate::hyperneat::network_on;

/// What a [`Run`](crate::Run) turns genomes into: a [`Network`] if they [encode](Express) one, and
/// otherwise `()`.
pub trait Phenotype<G>: Sized {
    /// A member of a generation, with the record of its inputs if one is wanted.
    fn member(genome: &G, is_watched: bool) -> (Self, Option<InputWatch>);

    /// A result to keep, and its size.
    fn finished(genome: &G, names: &Names) -> (Self, Size);

    /// What it makes on the substrate, if there is one and it is a network.
    #[must_use]
    fn on(self, _substrate: Option<&Substrate>) -> Self {
        self
    }

    /// The network that it is, if it is one.
    fn as_network(&self) -> Option<&Network>;
}

impl<G: Genome + Express> Phenotype<G> for Network {
    fn member(genome: &G, is_watched: bool) -> (Self, Option<InputWatch>) {
        let mut network = genome.network();
        let watch = is_watched.then(|| network.watch());
        (network, watch)
    }

    fn finished(genome: &G, names: &Names) -> (Self, Size) {
        let pruned = genome.pruned();
        let mut network = pruned.network();
        network.names = names.clone();
        (network, pruned.size())
    }

    fn on(self, substrate: Option<&Substrate>) -> Self {
        network_on(self, substrate)
    }

    fn as_network(&self) -> Option<&Network> {
        Some(self)
    }
}

impl<G: Genome> Phenotype<G> for () {
    fn member(_: &G, _: bool) -> (Self, Option<InputWatch>) {
        ((), None)
    }

    fn finished(genome: &G, _: &Names) -> (Self, Size) {
        ((), genome.size())
    }

    fn as_network(&self) -> Option<&Network> {
        None
    }
}
