//! How genomes start, mutate and cross.

use neatwork_core::{Draws, rand::Rng, settings};
use neatwork_net::{Activation, Timing};
use serde::{Deserialize, Serialize};

use crate::{MAX_LINKS, OutputRange, Readout};

/// The links of the first generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Start {
    /// Every input and the bias feed every output, and every hidden node if there are any.
    Full,
    /// The same, but every other genome has no biases. In a recurrent run, each node also reads its
    /// own last value.
    Lean,
    /// The same as `Full`, but inputs reach outputs only through the hidden nodes.
    Layered,
    /// From one to `start_hidden` hidden nodes, wired at random.
    Random,
    /// No links at all.
    Unconnected,
    /// One input, drawn for each genome, feeds every output, as in Whiteson's FS-NEAT.
    OneInput,
    /// The same, but it also feeds every hidden node.
    OneInputToAll,
    /// The same as `Layered`, but the bias too reaches outputs only through the hidden nodes.
    Funnel,
}

/// What nodes multiply their sums by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gains {
    /// 1.
    Unit,
    /// What neat-python builds into its functions.
    NeatPython,
}

impl Gains {
    /// The gain of a node with this activation.
    pub fn of(self, activation: Activation) -> f32 {
        use Activation::{Gauss, HeldSin, Sigmoid, Sin, Softplus, Tanh};
        match (self, activation) {
            (Self::NeatPython, Sigmoid | Sin | HeldSin | Softplus) => 5.0,
            (Self::NeatPython, Tanh) => 2.5,
            (Self::NeatPython, Gauss) => 5f32.sqrt(),
            _ => 1.0,
        }
    }
}

/// The distribution of a weight's mutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Nudge {
    /// Uniform within plus or minus the step.
    Uniform,
    /// Normal, with the step as its standard deviation.
    Gaussian,
    /// Normal, with a deviation that each child draws from a hundredth of the step up to all of it,
    /// evenly on a logarithmic scale. One population then both explores and tunes.
    Multiscale,
}

settings! {
    /// How genomes start, mutate and cross. The defaults are the NEAT paper's.
    pub struct GenomeSettings in "genome" {
        /// Whether networks may have delayed links, and so a memory.
        recurrent: bool = false;
        /// Whether a recurrent network's nodes all step at once, as in neat-python. Starts and
        /// mutations then delay just the links between nodes, and a dense start has self-loops.
        synchronous: bool = false;
        /// The first generation's links: "full" (every input and a bias to every node),
        /// "lean" (half have no biases; self-loops if recurrent), "layered", "funnel" (layered, with
        /// no biases on outputs), "random", "unconnected", "one_input" (a random one to every output)
        /// or "one_input_to_all" (to every node).
        start: Start = Start::Full;
        /// The share of those links that each genome keeps, at random. Biases all stay.
        start_share: f64 = 1.0, from 0, to 1;
        /// If set, every node of the first generation has a bias, uniform within plus or minus
        /// this of `start_bias_mean`. Otherwise biases start as other links do.
        start_bias: Option<f64> = None, from 0, to 1e6;
        /// The middle of that range.
        start_bias_mean: f64 = 0.0, from -1e6, to 1e6;
        /// Hidden nodes in the first generation; with a "random" start, the most.
        start_hidden: usize = 0, from 0, to 100_000;
        /// The activations that hidden nodes draw from: "identity", "sigmoid", "tanh", "relu", "sin",
        /// "gauss" or "abs".
        hidden_activations: Vec<Activation> = vec![Activation::Sigmoid];
        /// The activation of output nodes.
        output_activation: Activation = Activation::Sigmoid;
        /// Whether every node of the first generation, outputs too, draws from `hidden_activations`.
        /// Otherwise its hidden nodes take the first of them.
        draw_activations: bool = false;
        /// "unit" maps tanh outputs to between 0 and 1; "plain" leaves outputs as they are.
        readout: Readout = Readout::Plain;
        /// If set, outputs lie in this [low, high], whatever the two settings above say. An end of
        /// 1e30 or more in size is open.
        output_range: Option<OutputRange> = None;
        /// The constant that bias links carry.
        bias_input: f64 = 1.0, from 0, to 1;
        /// The gain of sigmoid nodes.
        sigmoid_gain: f64 = 4.9, from 0.001, to 1000;
        /// The gains of other nodes: "unit", or "neat_python" for its steeper tanh, sin, gauss and softplus.
        gains: Gains = Gains::Unit;
        /// The chance that a child draws one hidden node's activation anew.
        change_activation: f64 = 0.0, from 0, to 1;
        /// What it draws from. If this is empty, `hidden_activations`.
        changed_activations: Vec<Activation> = Vec::new();
        /// New weights are uniform within plus or minus this of `new_weight_mean`.
        new_weight: f64 = 1.0, from 0, to 1e6;
        /// The middle of that range.
        new_weight_mean: f64 = 0.0, from -1e6, to 1e6;
        /// Mutation keeps weights within plus or minus this.
        weight_cap: f64 = 8.0, from 0.001, to 1e6;
        /// The chance that a child's weights are mutated.
        mutate_weights: f64 = 0.8, from 0, to 1;
        /// A mutated weight is nudged, or redrawn, by about this much.
        weight_step: f64 = 2.5, from 0, to 1e6;
        /// Whether that is the bound of a "uniform" draw, the deviation of a "gaussian" one, or the
        /// largest deviation of a "multiscale" one, which goes down to a hundredth of it.
        nudge: Nudge = Nudge::Uniform;
        /// The share of a mutated child's weights that change.
        mutated_share: f64 = 1.0, from 0, to 1;
        /// The chance that a mutated weight is redrawn and not nudged.
        redraw_weight: f64 = 0.1, from 0, to 1;
        /// The chance that a child gains a link. The default search grows links and nodes at the
        /// odds of this to `add_node`.
        add_link: f64 = 0.05, from 0, to 1;
        /// The share of new links that are delayed, in a recurrent run that is not synchronous.
        delayed_links: f64 = 0.2, from 0, to 1;
        /// The chance that a child gains a node, by splitting a link.
        add_node: f64 = 0.03, from 0, to 1;
        /// The share of new nodes that are leaky, in a recurrent run. Such a node follows its
        /// activation with a time constant, which evolves. If it is not set, some starts of the default
        /// search grow 0.1, and mutation none.
        leaky_nodes: Option<f64> = None, from 0, to 1;
        /// The share that are gated cells, whose inputs decide at each call how much they keep.
        /// If it is not set, those starts grow 0.9, and mutation none.
        gated_nodes: Option<f64> = None, from 0, to 1;
        /// If set, every node of a recurrent run is leaky, as in a CTRNN, and its time constant starts
        /// at this many calls.
        time_constant: Option<f64> = None, from 0.05, to 1e5;
        /// The chance that a child switches one link on or off.
        toggle_link: f64 = 0.0, from 0, to 1;
        /// The chance that a child switches one disabled link on.
        enable_link: f64 = 0.0, from 0, to 1;
        /// The chance that a child loses a link, with whatever then leads nowhere.
        delete_link: f64 = 0.0, from 0, to 1;
        /// The chance that a child loses a hidden node, likewise.
        delete_node: f64 = 0.0, from 0, to 1;
        /// The share of matings that average matching weights; the rest pick each from one parent.
        average_weights: f64 = 0.4, from 0, to 1;
        /// The chance that a link which is disabled in either parent is disabled in the child.
        stay_disabled: f64 = 0.75, from 0, to 1;
        /// Numbers that each genome carries beside its network, starting at 0. A task sets this.
        body_genes: usize = 0, from 0, to 100_000;
        /// Whether they evolve like weights, or are frozen.
        evolve_body: bool = false;
        /// No genome grows beyond this many hidden nodes.
        max_hidden_nodes: usize = 1000, from 0, to 1_000_000;
        /// No genome grows beyond this many link genes, counting biases and disabled links.
        max_links: usize = 100_000, from 0, to MAX_LINKS;
    }
}

impl GenomeSettings {
    pub(crate) fn starts_with_loops(&self) -> bool {
        self.is_synchronous()
            || self.start == Start::Lean && self.recurrent && self.delayed_links > 0.0
    }

    #[inline]
    pub(crate) fn is_synchronous(&self) -> bool {
        self.recurrent && self.synchronous
    }

    /// The timing of a link from one node to the next.
    #[inline]
    pub(crate) fn timing_between_nodes(&self) -> Timing {
        if self.is_synchronous() { Timing::Delayed } else { Timing::Direct }
    }

    /// The weight of a new link.
    #[inline]
    pub(crate) fn draw_weight(&self, rng: &mut impl Rng) -> f32 {
        self.draw_around(self.new_weight_mean, self.new_weight, rng)
    }

    #[inline]
    pub(crate) fn draw_around(&self, mean: f64, spread: f64, rng: &mut impl Rng) -> f32 {
        let cap = self.weight_cap as f32;
        (mean as f32 + rng.within(cap.min(spread as f32))).clamp(-cap, cap)
    }
}
