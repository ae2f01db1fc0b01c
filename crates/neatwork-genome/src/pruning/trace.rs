//! What a genome does on some rows of inputs, one after another.

use neatwork_math::sigmoid;
use neatwork_net::{Activation, Table, Timing};

use super::matrix::add_scaled;
use crate::{
    Genome, Port,
    gates::GATE_GAIN,
    structure::{BIAS, Planned},
};

/// An activation's slope is measured over this distance.
const SLOPE_STEP: f32 = 1.0 / 512.0;

/// Each list has a value for each row.
pub(super) struct Trace<'a> {
    genome: &'a Genome,
    /// Of the inputs, the nodes, and then the bias for each port. A first 0 is what a delayed link reads at first.
    pub values: Vec<Vec<f64>>,
    /// Each node's weighted sum for each port, after its gain. It is empty for a gate that the node lacks.
    pub sums: Vec<[Vec<f64>; 2]>,
}

/// How a node's value follows its sums and, if it has a gate, its own last value.
pub(super) struct Slopes {
    pub ports: [Vec<f64>; 2],
    pub kept: Vec<f64>,
}

impl<'a> Trace<'a> {
    pub fn of(genome: &'a Genome, inputs: &[Vec<f64>], rows: usize) -> Self {
        let (structure, nodes) = (&genome.structure, genome.nodes());
        let mut values = inputs.to_vec();
        values.resize(inputs.len() + nodes.len(), vec![0.0; rows + 1]);
        values.extend([structure.bias_input, 1.0].map(|bias| vec![f64::from(bias); rows + 1]));
        let links = Vec::from_iter((0..nodes.len()).map(|index| structure.links_into(index)));
        let has_gate = |links: &[Planned]| links.last().is_some_and(|link| link.port == Port::Gate);
        let sums = links
            .iter()
            .map(|links| [vec![0.0; rows], vec![0.0; rows * usize::from(has_gate(links))]]);
        let mut trace = Self { genome, values, sums: sums.collect() };
        // Without memory, all rows go through a node at once.
        let remembers = structure.has_gates || !structure.plan.iter().all(Planned::is_direct);
        let stride = if remembers { 1 } else { rows };
        for span in (0..rows).step_by(stride).map(|first| first..first + stride) {
            for (index, node) in nodes.iter().enumerate() {
                let mut sums = std::mem::take(&mut trace.sums[index]);
                for link in links[index] {
                    let weight = f64::from(trace.gain(link) * genome.weights[link.gene as usize]);
                    add_scaled(
                        &mut sums[link.port as usize][span.clone()],
                        &trace.source(link)[span.clone()],
                        weight,
                    );
                }
                let values = &mut trace.values[inputs.len() + index];
                for row in span.clone() {
                    let target =
                        f64::from(node.activation.apply_with(genome.tables(), sums[0][row] as f32));
                    let gated = |&gate| values[row] + rate(gate) * (target - values[row]);
                    values[row + 1] = sums[1].get(row).map_or(target, gated);
                }
                trace.sums[index] = sums;
            }
        }
        trace
    }

    /// What a link reads.
    pub fn source(&self, link: &Planned) -> &[f64] {
        let bias = self.values.len() - 2 + link.port as usize;
        let values = &self.values[if link.from == BIAS { bias } else { link.from as usize }];
        if link.timing == Timing::Delayed { &values[..values.len() - 1] } else { &values[1..] }
    }

    /// That of the sum which a link feeds.
    pub fn gain(&self, link: &Planned) -> f32 {
        match link.port {
            Port::Sum => self.genome.nodes()[link.to as usize].gain,
            Port::Gate => GATE_GAIN,
        }
    }

    pub fn slopes(&self, node: usize) -> Slopes {
        let (activation, tables) = (self.genome.nodes()[node].activation, self.genome.tables());
        let ([sums, gates], before) = (&self.sums[node], &self.values[self.genome.inputs() + node]);
        let mut of_sum = Vec::from_iter(sums.iter().map(|&sum| slope(activation, tables, sum)));
        let (mut of_gate, mut kept) = (Vec::new(), Vec::new());
        for (row, rate) in gates.iter().copied().map(rate).enumerate() {
            of_sum[row] *= rate;
            // The change in its value is the rate times the gap to its target.
            of_gate.push((1.0 - rate) * (before[row + 1] - before[row]));
            kept.push(1.0 - rate);
        }
        Slopes { ports: [of_sum, of_gate], kept }
    }
}

fn rate(gate: f64) -> f64 {
    sigmoid(gate as f32).into()
}

fn slope(activation: Activation, tables: &[Table], sum: f64) -> f64 {
    let [low, high] = [sum as f32 - SLOPE_STEP, sum as f32 + SLOPE_STEP];
    if activation == Activation::Identity || low == high {
        return 1.0;
    }
    f64::from(
        (activation.apply_with(tables, high) - activation.apply_with(tables, low)) / (high - low),
    )
}
