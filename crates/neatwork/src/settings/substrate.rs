//! What settings mean for a run that has a substrate.

use neatwork_genome::{
    Activation::{Abs, Gauss, Sigmoid, Sin, Tanh},
    GenomeSettings, Readout,
};
use neatwork_substrate::{Outputs, Substrate};

use super::Settings;
use crate::Error;

impl Settings {
    /// The substrate that they describe, unless genomes encode their networks directly.
    pub fn hyperneat_substrate(&self) -> Result<Option<Substrate>, Error> {
        if self.is_direct() {
            return Ok(None);
        }
        let range = self.genome.output_range.map(|range| range.nodes(Sigmoid)).transpose()?;
        let outputs = range.map_or_else(Outputs::default, |(activation, offset, scale)| Outputs {
            activation,
            offset,
            scale,
        });
        Ok(Some(Substrate::with_outputs(self.substrate.clone(), outputs)?))
    }

    pub(crate) fn is_direct(&self) -> bool {
        self.substrate.layers.is_empty()
    }

    /// The settings of what evolves: under HyperNEAT, a pattern network with outputs from −1 to 1.
    pub(crate) fn evolved_genome(&self) -> Result<GenomeSettings, Error> {
        let mut genome = self.genome.clone();
        if self.is_direct() {
            return Ok(genome);
        }
        if genome.recurrent {
            let allowed = "false with a substrate, whose networks have no memory";
            return Err(Error::setting("genome.recurrent", true, allowed));
        }
        (genome.output_activation, genome.readout, genome.output_range) =
            (Tanh, Readout::Plain, None);
        if matches!(genome.hidden_activations[..], [Sigmoid | Sin]) {
            // Either preset's one kind is too little: patterns need symmetry and repetition both.
            genome.hidden_activations = vec![Tanh, Sin, Gauss, Abs];
        }
        Ok(genome)
    }
}
