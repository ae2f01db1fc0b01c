//! Formulas are worked out from their text, beside the network.

use crate::reader::Reader;
use neatwork::{core::Rng, net::*, prelude::*};
use neatwork_interop::{Identifier, to_c, to_formula, to_rust};

fn direct(from: usize) -> Source {
    Source { timing: Timing::Direct, from }
}

fn delayed(from: usize) -> Source {
    Source { timing: Timing::Delayed, from }
}

fn network(inputs: usize, nodes: &[(Node, Vec<(Source, f32)>)], outputs: &[usize]) -> Network {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(inputs, nodes.len());
    for (node, links) in nodes {
        links.iter().for_each(|&(source, weight)| builder.link(source, weight));
        builder.node(*node);
    }
    builder.finish(outputs.iter().copied());
    wiring.into()
}

/// Often one of the numbers that are written in a way of their own.
fn number(rng: &mut Rng) -> f32 {
    [1.0, 1.0, -1.0, 0.0].get(rng.index(10)).copied().unwrap_or(rng.within(1.5))
}

/// Three inputs, six nodes of any kind, and one that rescales one of them.
fn random(rng: &mut Rng) -> Network {
    let mut nodes = Vec::from_iter((3..9).map(|position| {
        let node = Node {
            activation: Activation::ALL[rng.index(Activation::ALL.len())],
            aggregation: Aggregation::ALL.get(rng.index(12)).copied().unwrap_or_default(),
            gain: number(rng),
            bias: number(rng),
        };
        let sources = (0..position).map(direct).chain((0..10).map(delayed));
        let link = |source| (rng.index(6) == 0).then(|| (source, number(rng)));
        (node, sources.filter_map(link).collect())
    }));
    nodes.push((Node::UNIT_MAP.0, vec![(direct(3 + rng.index(6)), number(rng))]));
    network(3, &nodes, &[9, rng.index(10), rng.index(10)])
}

fn is_near(found: f64, wanted: f32, tolerance: f64) -> bool {
    (found - f64::from(wanted)).abs() <= tolerance * found.abs().max(1.0)
}

#[test]
fn random_networks_with_awkward_names_agree_with_their_formulas() {
    let mut compared = 0;
    for seed in 0..1000 {
        let mut rng = Seed(seed as u64).rng();
        let mut network = random(&mut rng);
        network.names = crate::names::awkward(seed, 3, 3);
        let text = to_formula(&network);
        let equations = text.split_once("\n\n").unwrap().1;
        for clutter in [" 1 * ", "(1 * ", "-1 * ", " 0 * ", "+ 0 ", "+ 0)", "+ -", "- -", ".0 "] {
            assert!(!equations.contains(clutter), "{clutter} in {text}");
        }
        let mut reader = Reader::new(&text);
        for _ in 0..4 {
            let row = [0; 3].map(|_| rng.within(2.0));
            let (found, wanted) = (reader.step(&row), network.activate(&row).to_vec());
            // Large values magnify the network's rounding.
            if network.values().iter().any(|value| value.abs() > 30.0) {
                break;
            }
            let agree = found.iter().zip(&wanted).filter(|(a, b)| is_near(**a, **b, 1e-3));
            assert_eq!(agree.count(), 3, "{found:?} for {wanted:?} in {text}");
            compared += 1;
        }
    }
    assert!(compared > 3000, "{compared}");
}

#[test]
fn each_activation_is_defined_over_its_whole_range() {
    for &activation in Activation::ALL {
        let node = (Node::new(activation, 1.0, 0.0), vec![(direct(0), 1.0)]);
        let text = to_formula(&network(1, &[node], &[1]));
        for z in [-100.0, -3.0, -0.5, 0.0, 1e-9, 0.5, 3.0, 100.0] {
            let found = Reader::new(&text).step(&[z])[0];
            assert!(is_near(found, activation.apply(z), 1e-5), "{found} at {z} in {text}");
        }
    }
}

#[test]
fn weights_read_back_to_the_bit() {
    let mut rng = Seed(1).rng();
    let drawn = (0..2000).map(|_| f32::from_bits(rng.index(0x7f80_0000) as u32));
    for weight in drawn.chain([f32::MAX, 1e-45, 100.0, 1e20]).flat_map(|size| [size, -size]) {
        let node = (Node::new(Activation::Identity, 1.0, 0.0), vec![(direct(0), weight)]);
        let text = to_formula(&network(1, &[node], &[1]));
        assert_eq!(Reader::new(&text).step(&[1.0]), [f64::from(weight)]);
    }
}

#[test]
fn a_worked_example() {
    let nodes = [
        (Node::new(Activation::Relu, 1.0, -0.25), vec![(direct(0), 1.0), (direct(1), -0.5)]),
        (Node::new(Activation::Gauss, 1.0, 0.0), vec![(direct(2), 1.0)]),
        (Node::new(Activation::Tanh, 1.0, 0.0), vec![(direct(3), 2.0), (delayed(3), -1.0)]),
        (Node::UNIT_MAP.0, vec![(direct(5), Node::UNIT_MAP.1)]),
    ];
    let mut network = network(3, &nodes, &[6]);
    network.names = Names::new(&["angle", "speed (m/s)", "wind"], &["push"]);
    let wanted = r#"# A neural network, exported by neatwork as equations. Work them out from the top.
# Inputs: angle, speed_m_s, wind
# Inputs that are not used: wind
# Outputs: push
# speed_m_s stands for "speed (m/s)"
# previous(v) is the value of v at the previous step, and 0 at the first
# relu(z) = max(z, 0)

h1 = relu(-0.25 + angle - 0.5 * speed_m_s)
push = 0.5 + 0.5 * tanh(2 * h1 - previous(h1))
"#;
    assert_eq!(to_formula(&network), wanted);
}

#[test]
fn a_plain_name_keeps_its_symbol_and_the_others_make_way() {
    let mut network = network(9, &[], &[0]);
    network.names = Names::new(&["a b", "a_b", "", "x2", "c", "c", "c_2", "max", "2π"], &["c"]);
    let text = to_formula(&network);
    let symbols = ["a_b_2", "a_b", "x2_2", "x2", "c", "c_3", "c_2", "max_2", "x_2π"];
    assert_eq!(Reader::new(&text).list("Inputs"), symbols);
    assert!(text.contains("# c_4 stands for \"c\"\n") && text.ends_with("\nc_4 = a_b_2\n"));
}

#[test]
fn a_network_with_nothing_in_it_has_no_equations() {
    assert!(to_formula(&Network::default()).ends_with("top.\n\n"));
}

/// Work that grew with the square of its size would not end.
#[test]
fn a_wide_and_deep_network_with_one_long_name_for_everything_gives_text_in_proportion() {
    const SIZE: usize = 50_000;
    let nodes = Vec::from_iter((0..SIZE).map(|node| {
        let links = vec![(direct(node), 0.5), (delayed(SIZE + node.saturating_sub(1)), 0.5)];
        (Node::new(Activation::Tanh, 1.0, 0.0), links)
    }));
    let mut network = network(SIZE, &nodes, &[2 * SIZE - 1]);
    network.names.inputs = vec!["n".repeat(60); SIZE];
    let name = Identifier::default();
    for text in [to_formula(&network), to_rust(&network, &name), to_c(&network, &name)] {
        assert!((100 * SIZE..600 * SIZE).contains(&text.len()), "{}", text.len());
    }
}
