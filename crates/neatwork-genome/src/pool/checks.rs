//! What a pool refuses, in its settings and in a file.

use neatwork_core::Error as SettingError;
use neatwork_net::Activation;

use super::GenePool;
use crate::{
    Error, GenomeSettings, NodeId, OutputRange, Readout, cells::fits_with_gates,
    structure::check_shape,
};

impl GenePool {
    pub(super) fn check_start(&self, settings: &GenomeSettings) -> Result<(), Error> {
        if settings.hidden_activations.is_empty() {
            return Err(SettingError::setting(
                "genome.hidden_activations",
                "[]",
                "one or more names",
            )
            .into());
        }
        let named = [
            ("genome.hidden_activations", &settings.hidden_activations[..]),
            ("genome.changed_activations", &settings.changed_activations),
            ("genome.output_activation", &[settings.output_activation]),
        ];
        if let Some((key, _)) =
            named.iter().find(|(_, all)| !all.iter().all(|one| Activation::ALL.contains(one)))
        {
            return Err(SettingError::setting(
                key,
                "a table",
                "built-in activations; give your own to `Neat::activation`",
            )
            .into());
        }
        if let (Some(leaky), Some(gated)) = (settings.leaky_nodes, settings.gated_nodes)
            && leaky + gated > 1.0
        {
            let allowed = format!("at most 1 less genome.gated_nodes, which is {gated}");
            return Err(SettingError::setting("genome.leaky_nodes", leaky, allowed).into());
        }
        if settings.leak_bias().is_some()
            && !fits_with_gates(settings.start_hidden + self.outputs, self.outputs)
        {
            return Err(SettingError::setting(
                "genome.time_constant",
                "(set)",
                "unset for a network of over 300,000 nodes",
            )
            .into());
        }
        if let Readout::Scaled { .. } = settings.readout {
            let allowed = "plain or unit; set genome.output_range for another range";
            return Err(SettingError::setting("genome.readout", "scaled", allowed).into());
        }
        settings.output_range.map(OutputRange::check).transpose()?;
        fits(settings, settings.start_hidden, self.founder_links(settings))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_shape(self.inputs, self.outputs)?;
        self.check_start(&self.settings)?;
        let hidden = NodeId((self.inputs + 1 + self.outputs) as u64)..self.next_node;
        let sound = hidden.start.0 + self.settings.start_hidden as u64 <= hidden.end.0
            && self.has_ids_left()
            && self.new_nodes.values().all(|id| hidden.contains(id))
            && self.new_links.values().collect::<std::collections::BTreeSet<_>>().len()
                == self.new_links.len()
            && self.new_links.values().all(|innovation| *innovation < self.next_innovation)
            && self.ancestors.iter().all(|genome| self.knows(genome));
        if sound {
            Ok(())
        } else {
            Err(Error::Node(self.next_node, "cannot be the pool's next id"))
        }
    }
}

pub(super) fn fits(settings: &GenomeSettings, hidden: usize, links: usize) -> Result<(), Error> {
    let caps = [
        ("genome.max_hidden_nodes", settings.max_hidden_nodes, hidden),
        ("genome.max_links", settings.max_links, links),
    ];
    match caps.into_iter().find(|(_, cap, needed)| needed > cap) {
        Some((key, cap, needed)) => Err(SettingError::setting(
            key,
            cap,
            format!("at least {needed}, to hold a starting genome"),
        )
        .into()),
        None => Ok(()),
    }
}
