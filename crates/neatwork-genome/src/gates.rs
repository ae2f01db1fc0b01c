//! The gates that new nodes get.

use neatwork_core::{Draws, rand::Rng};

use crate::{GenomeSettings, NodeId, draw::some_of, gene::Ends};

/// What a gate's sum is multiplied by. Weights of ordinary size then shut it.
pub(crate) const GATE_GAIN: f32 = 4.0;
/// The middle and the reach of a new gate's bias. Leaky nodes start with time constants of 2 to 90 calls.
const LEAKY_BIAS: [f32; 2] = [-0.625, 0.5];
const CELL_BIAS: [f32; 2] = [-0.25, 1.25];
/// The reach of its other weights.
const GATE_WEIGHT: f32 = 2.5;

/// The shares of new nodes that are leaky, and that are gated cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shares {
    pub leaky: f64,
    pub gated: f64,
}

/// What a new node remembers with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    Leaky,
    Cell,
}

impl GenomeSettings {
    /// The bias at which a gate has the time constant, if every node starts with that.
    pub(crate) fn leak_bias(&self) -> Option<f32> {
        let calls = self.time_constant.filter(|_| self.recurrent)?;
        // The gate's share is then 1 − exp(−1 / calls).
        Some(libm::log(libm::expm1(1.0 / calls)) as f32 / GATE_GAIN)
    }

    /// `usual` stands in for the shares that are not set, as far as the other leaves room.
    pub(crate) fn draw_kind(&self, usual: Shares, rng: &mut impl Rng) -> Kind {
        let usual = self.time_constant.map_or(usual, |_| Shares::default());
        let gated =
            self.gated_nodes.unwrap_or(usual.gated.min(1.0 - self.leaky_nodes.unwrap_or(0.0)));
        let either = gated + self.leaky_nodes.unwrap_or(usual.leaky);
        match if self.recurrent && either > 0.0 { rng.unit() } else { f64::INFINITY } {
            draw if draw < gated => Kind::Cell,
            draw if draw < either => Kind::Leaky,
            _ => self.leak_bias().map_or(Kind::Plain, |_| Kind::Leaky),
        }
    }

    /// The links into the gate of a new node, with their weights.
    pub(crate) fn draw_gate(
        &self,
        kind: Kind,
        node: NodeId,
        inputs: usize,
        rng: &mut impl Rng,
    ) -> Vec<(Ends, f32)> {
        let (cap, bias) = (self.weight_cap as f32, Ends::gate(NodeId(inputs as u64), node));
        let draw = |[middle, reach]: [f32; 2], rng: &mut _| {
            (middle + Draws::within(rng, reach)).clamp(-cap, cap)
        };
        match kind {
            Kind::Plain => Vec::new(),
            Kind::Leaky => vec![(bias, self.leak_bias().unwrap_or_else(|| draw(LEAKY_BIAS, rng)))],
            Kind::Cell => {
                let mut links = vec![(bias, draw(CELL_BIAS, rng))];
                let inputs = some_of(inputs, rng).map(|input| Ends::gate(NodeId(input), node));
                links.extend(inputs.map(|ends| (ends, draw([0.0, GATE_WEIGHT], rng))));
                links
            }
        }
    }
}
