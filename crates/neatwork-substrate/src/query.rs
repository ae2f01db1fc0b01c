//! Asking a pattern network for every weight, with one source node in each lane.

use neatwork_math::{Kernel, Lanes, Mask, Simd};
use neatwork_net::{Activation, Node, Source, Timing, Wiring};

use crate::{Outputs, Substrate};

pub(crate) struct Query<'a> {
    pub substrate: &'a Substrate,
    /// Weights shrink as a layer outgrows this one's, so that the sums keep their size.
    pub evolved_on: &'a Substrate,
    pub pattern: &'a Wiring,
    pub wiring: &'a mut Wiring,
}

impl Substrate {
    /// Writes the network that `pattern` encodes over `wiring`. It takes the pattern's body genes.
    ///
    /// # Panics
    /// If the pattern does not have [its shape](Substrate::pattern_shape).
    pub fn wire(&self, pattern: &Wiring, simd: Simd, wiring: &mut Wiring) {
        simd.run(Query { substrate: self, evolved_on: self, pattern, wiring });
    }
}

/// The weight for a pattern's answer: 0 up to the threshold and for NaN, and from there rising
/// evenly to `largest`.
#[inline(always)]
fn weight<L: Lanes>(answer: L, threshold: f32, largest: f32) -> L {
    let (zero, excess) = (answer.splat(0.0), answer.abs().at_most(1.0) - threshold);
    let size = zero.below(excess).select(excess * (largest / (1.0 - threshold)), zero);
    answer.below(zero).select(-size, size)
}

fn direct(from: usize) -> Source {
    Source { timing: Timing::Direct, from }
}

impl Kernel for Query<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self { substrate, evolved_on, pattern, wiring } = self;
        let Substrate { settings, outputs: Outputs { activation, offset, scale } } = substrate;
        let (threshold, largest) =
            (settings.expression_threshold as f32, settings.weight_scale as f32);
        let (layers, (inputs, outputs)) = (substrate.layers(), substrate.shape());
        let maps = if (*offset, *scale) == (0.0, 1.0) { 0 } else { outputs };
        let mut builder = wiring.rebuild(inputs, substrate.nodes() + maps);
        let mut memory = pattern.memory(zero);
        let mut first_source = 0;

        for (index, pair) in layers.windows(2).enumerate() {
            let sources = pair[0].nodes();
            let thinning = evolved_on.layers()[index].nodes() as f32 / sources as f32;
            let is_last = index + 2 == layers.len();
            let activation = if is_last { *activation } else { settings.layer_activation };
            // The lane after the last source stays at the origin, and asks for the bias.
            let mut blocks = vec![[zero; 2]; sources / L::WIDTH + 1];
            for (source, [x, y]) in pair[0].points().into_iter().enumerate() {
                let [xs, ys] = &mut blocks[source / L::WIDTH];
                (xs.lanes_mut()[source % L::WIDTH], ys.lanes_mut()[source % L::WIDTH]) = (x, y);
            }
            for [target_x, target_y] in pair[1].points() {
                let (to_x, to_y, mut bias) = (zero.splat(target_x), zero.splat(target_y), 0.0);
                for (block, &[x, y]) in blocks.iter().enumerate() {
                    if pattern.is_recurrent() {
                        memory.reset();
                    }
                    let row = [x, y, to_x, to_y, to_x - x, to_y - y];
                    let answers = pattern.activate(&mut memory, &row);
                    let weights = weight(answers[2 * index], threshold, largest * thinning);
                    let first = block * L::WIDTH;
                    for (source, &weight) in (first..sources).zip(weights.lanes()) {
                        builder.link_if(weight != 0.0, direct(first_source + source), weight);
                    }
                    if let Some(&answer) = answers[2 * index + 1].lanes().get(sources - first) {
                        bias = weight(answer, threshold, largest);
                    }
                }
                builder.node(Node::new(activation, 1.0, bias));
            }
            first_source += sources;
        }
        for output in first_source..first_source + maps {
            builder.link(direct(output), *scale);
            builder.node(Node::new(Activation::Identity, 1.0, *offset));
        }
        builder.body(pattern.body());
        builder.finish((first_source + maps..).take(outputs));
    }
}
