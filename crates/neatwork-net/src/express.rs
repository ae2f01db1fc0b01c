//! The way from a genome to its network.

use crate::{Network, Wiring};

/// A genome that encodes a network, directly or not. It can then be scored by closures, in lanes
/// and on other machines, and its champion saved as an ordinary network file.
pub trait Express: Clone {
    /// Writes its network over `wiring`, starting with [`Wiring::rebuild`].
    fn wire(&self, wiring: &mut Wiring);

    /// Its network.
    fn network(&self) -> Network {
        let mut network = Network::default();
        network.rewire(|wiring| self.wire(wiring));
        network
    }

    /// The same, without structure that has no effect. A champion is pruned before it is saved.
    #[must_use]
    fn pruned(&self) -> Self {
        self.clone()
    }
}
