//! A gene pool with just the fields of version 1, in their order, for formats that do not name them.

use neatwork_genome::{
    Activation, CompatibilitySettings, Gains, GenePool, Genome, GenomeSettings, Innovation, NodeId,
    Nudge, OutputRange, Readout, Start, Timing,
};
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    store::{decode, encode},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pool {
    inputs: usize,
    outputs: usize,
    settings: Settings,
    compatibility: CompatibilitySettings,
    next_node: u64,
    next_innovation: u64,
    new_links: Vec<(Ends, Innovation)>,
    new_nodes: Vec<(Ends, NodeId)>,
    ancestors: Vec<Genome>,
    founders: usize,
    #[serde(default)]
    has_mutation: bool,
}

#[derive(Serialize, Deserialize)]
struct Ends {
    from: NodeId,
    to: NodeId,
    timing: Timing,
}

/// Declares the fields, each with today's default, since the first release lacked some.
macro_rules! settings {
    ($($key:ident: $type:ty,)+) => {
        #[derive(Serialize, Deserialize)]
        #[serde(default)]
        struct Settings {
            $($key: $type,)+
        }

        impl Default for Settings {
            fn default() -> Self {
                let today = GenomeSettings::default();
                Self { $($key: today.$key,)+ }
            }
        }
    };
}

settings! {
    recurrent: bool,
    synchronous: bool,
    start: Start,
    start_share: f64,
    start_bias: Option<f64>,
    start_bias_mean: f64,
    start_hidden: usize,
    hidden_activations: Vec<Activation>,
    output_activation: Activation,
    draw_activations: bool,
    readout: Readout,
    output_range: Option<OutputRange>,
    bias_input: f64,
    sigmoid_gain: f64,
    gains: Gains,
    change_activation: f64,
    changed_activations: Vec<Activation>,
    new_weight: f64,
    new_weight_mean: f64,
    weight_cap: f64,
    mutate_weights: f64,
    weight_step: f64,
    nudge: Nudge,
    mutated_share: f64,
    redraw_weight: f64,
    add_link: f64,
    delayed_links: f64,
    add_node: f64,
    toggle_link: f64,
    enable_link: f64,
    delete_link: f64,
    delete_node: f64,
    average_weights: f64,
    stay_disabled: f64,
    body_genes: usize,
    evolve_body: bool,
    max_hidden_nodes: usize,
    max_links: usize,
}

impl Pool {
    /// Today's pool has the same names, and defaults for the rest.
    pub fn migrated(&self) -> Result<GenePool, Error> {
        let mut cbor = Vec::new();
        encode(self, &mut cbor).expect("writing to memory succeeds");
        decode(&mut &cbor[..])
    }
}
