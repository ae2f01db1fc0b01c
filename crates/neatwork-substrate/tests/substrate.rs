//! Expression against a plain loop, the pattern file, and the limits.

use neatwork_math::Simd;
use neatwork_net::{Activation, Network, Node, Source, Timing, Wiring};
use neatwork_substrate::{Layer, Outputs, Pattern, Substrate, SubstrateSettings};

/// The champion of a run on the boxes.
const FIXTURE: &str = include_str!("fixtures/pattern-v1.json");

fn substrate(layers: Vec<Layer>) -> Result<Substrate, neatwork_substrate::Error> {
    Substrate::new(SubstrateSettings { layers, ..SubstrateSettings::default() })
}

/// A pattern network without hidden nodes, from each output's bias and six weights.
fn linear(activation: Activation, outputs: &[(f32, [f32; 6])]) -> Network {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(6, outputs.len());
    for &(bias, weights) in outputs {
        for (from, weight) in weights.into_iter().enumerate() {
            builder.link(Source { timing: Timing::Direct, from }, weight);
        }
        builder.node(Node::new(activation, 1.0, bias));
    }
    builder.finish(6..6 + outputs.len());
    wiring.into()
}

fn weights(network: &Network) -> Vec<f32> {
    network.wiring().nodes().flat_map(|(_, links)| links).map(|link| link.weight).collect()
}

#[test]
fn every_width_makes_the_network_that_a_plain_loop_describes() {
    let mut rng = neatwork_core::Seed(1).rng();
    // Sixteen sources fill the lanes exactly, so the bias needs a block of its own.
    for count in [1, 15, 16, 17, 40] {
        let points = Vec::from_iter((0..count).map(|_| [(); 2].map(|()| rng.within(1.0))));
        let cells = [-0.5, 0.5].map(|y| [-2.0 / 3.0, 0.0, 2.0 / 3.0].map(|x| [x, y])).concat();
        let places = [points.clone(), cells, vec![[0.0, -0.5], [0.0, 0.5]]];
        let layers = vec![Layer::Points(points), Layer::grid(3, 2), Layer::grid(1, 2)];
        let outputs = Outputs { activation: Activation::Tanh, offset: 5.0, scale: 2.0 };
        let settings = SubstrateSettings { layers, ..SubstrateSettings::default() };
        let substrate = Substrate::with_outputs(settings, outputs).unwrap();
        let genes = [(); 4].map(|()| (rng.within(0.5), [(); 6].map(|()| rng.within(1.0))));
        let mut pattern = linear(Activation::Sin, &genes);

        let inputs = Vec::from_iter((0..count).map(|_| rng.within(0.2)));
        let (mut values, mut connections) =
            (Vec::from_iter(inputs.iter().map(|&x| f64::from(x))), 0);
        for (layer, pair) in places.windows(2).enumerate() {
            let mut ask = |[x, y]: [f32; 2], [u, v]: [f32; 2], output: usize| {
                let answer = f64::from(pattern.activate(&[x, y, u, v, u - x, v - y])[output]);
                connections += usize::from(answer.abs() > 0.2);
                answer.signum() * (answer.abs() - 0.2).max(0.0) / 0.8 * 3.0
            };
            let node = |&target: &[f32; 2]| {
                let terms = pair[0].iter().zip(&values);
                let sum: f64 =
                    terms.map(|(&from, value)| value * ask(from, target, 2 * layer)).sum();
                let z = sum + ask([0.0; 2], target, 2 * layer + 1);
                f64::from(Activation::Tanh.apply(z as f32))
            };
            values = pair[1].iter().map(node).collect();
        }

        let [mut auto, baseline, off] = [Simd::Auto, Simd::Baseline, Simd::Off].map(|simd| {
            let mut network = Network::default();
            network.rewire(|wiring| substrate.wire(pattern.wiring(), simd, wiring));
            network
        });
        assert!(auto == baseline && auto == off);
        let size = substrate.size(auto.wiring());
        assert_eq!((size.hidden_nodes, size.connections), (6, connections));
        for (&output, value) in auto.activate(&inputs).iter().zip(values) {
            assert!((f64::from(output) - (5.0 + 2.0 * value)).abs() < 1e-4);
        }
    }
}

#[test]
fn weights_rise_from_zero_at_the_threshold_and_stop_at_the_scale() {
    let substrate = substrate(vec![Layer::grid(1, 1); 2]).unwrap();
    let weight_for = |answer: f32| {
        let constant = linear(Activation::Identity, &[(answer, [0.0; 6]), (0.0, [0.0; 6])]);
        weights(&Pattern::new(substrate.clone(), constant).unwrap().express())
    };
    assert!([0.0, 0.2, -0.2, f32::NAN].into_iter().all(|answer| weight_for(answer).is_empty()));
    assert!((1e-9..1e-7).contains(&weight_for(0.2f32.next_up())[0]));
    assert!((weight_for(-0.6)[0] + 1.5).abs() < 1e-6);
    assert_eq!([weight_for(1.0), weight_for(f32::NEG_INFINITY)], [[3.0], [-3.0]]);
}

#[test]
fn another_resolution_changes_the_layers_like_the_inputs_and_keeps_their_sums() {
    let layers = vec![Layer::grid(4, 2), Layer::grid(4, 2), Layer::grid(3, 1)];
    let constant = linear(Activation::Identity, &[(0.21, [0.0; 6]); 4]);
    let pattern = Pattern::new(substrate(layers).unwrap(), constant).unwrap();
    let (mut small, mut large) = (pattern.express(), pattern.express_at(12).unwrap());
    assert_eq!(pattern.express_at(4).unwrap(), small);
    assert_eq!((large.inputs(), large.wiring().nodes().len(), large.outputs()), (72, 75, 3));
    assert!((small.activate(&[1.0; 8])[0] - large.activate(&[1.0; 72])[0]).abs() < 1e-5);
    for resolution in [0, 100, usize::MAX] {
        assert!(pattern.express_at(resolution).unwrap_err().to_string().contains("resolution"));
    }
}

#[test]
fn a_substrate_past_a_limit_is_refused_by_name() {
    let one = || Layer::grid(1, 1);
    for (layers, cause) in [
        (vec![one()], "from 2 to 32"),
        (vec![one(); 33], "from 2 to 32"),
        (vec![one(), Layer::grid(0, 3)], "layer 1 is empty"),
        (vec![Layer::Points(vec![[0.0, f32::NAN]]), one()], "layer 0 has a node at NaN"),
        (vec![Layer::grid(usize::MAX, usize::MAX), one()], "at most 1000000 nodes"),
        (vec![Layer::grid(57, 57); 2], "at most 10000000 possible links"),
    ] {
        let error = substrate(layers).unwrap_err().to_string();
        assert!(error.contains("substrate.layers") && error.contains(cause), "{error}");
    }
}

#[test]
fn version_1_opens_and_saves_as_it_was() {
    let pattern = Pattern::from_json(FIXTURE).unwrap();
    assert_eq!(pattern.to_json(), FIXTURE);
    // A large square about row 5 and column 5, and a small one in the corner.
    let is_on =
        |cell: usize| cell == 0 || [cell / 11, cell % 11].iter().all(|at| (4..7).contains(at));
    let field = Vec::from_iter((0..121).map(|cell| f32::from(u8::from(is_on(cell)))));
    let outputs = pattern.express().activate(&field).to_vec();
    assert!((0..121).all(|cell| cell == 60 || outputs[cell] < outputs[60]));
}

#[test]
fn a_wrong_file_is_refused_with_its_fault() {
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 2", "version 2"),
        ("neatwork-pattern", "neatwork-network", "not a neatwork pattern"),
        ("11,", "11000,", "use smaller layers"),
        ("11,", "-11,", "[columns, rows]"),
        ("\"layers\": [", "\"layers\": [[2, 2],", "needs 6 and 4"),
        ("\"expression_threshold\": 0.2", "\"expression_threshold\": 1", "from 0 to 0.99"),
    ] {
        let error = Pattern::from_json(&FIXTURE.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn layers_survive_a_format_without_names() {
    let substrate = substrate(vec![Layer::grid(2, 3), Layer::Points(vec![[0.5, -1.0]])]).unwrap();
    let bytes = postcard::to_stdvec(&substrate).unwrap();
    assert_eq!(postcard::from_bytes::<Substrate>(&bytes).unwrap(), substrate);
}
