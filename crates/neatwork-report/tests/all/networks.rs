//! A network's picture, read back from its SVG, shows that network and nothing else.

use neatwork::{
    core::{Picture, Seed},
    net::{Activation, Link, Network, Node, Source, Timing, Wiring},
    tasks::{Arena, Rules, double_pole},
};
use neatwork_report::{Report, network_figure};
use proptest::{prelude::*, test_runner::RngSeed};
use roxmltree::Document;

type Point = [f64; 2];

/// A network whose outputs are any of its nodes, and whose weights all differ.
fn generated(inputs: usize, nodes: usize, outputs: usize, density: f64, seed: u64) -> Network {
    let (mut wiring, mut rng, mut weight) = (Wiring::default(), Seed(seed).rng(), 0.25);
    let mut builder = wiring.rebuild(inputs, nodes);
    for position in inputs..inputs + nodes {
        let direct = (0..position).map(|from| (Timing::Direct, from, density));
        let delayed = (inputs..inputs + nodes).map(|from| (Timing::Delayed, from, density / 3.0));
        for (timing, from, chance) in direct.chain(delayed) {
            if rng.chance(chance) {
                weight = -(weight + 0.0625f32.copysign(weight));
                builder.link(Source { timing, from }, weight);
            }
        }
        builder.node(Node::new(Activation::Sin, 1.0, 0.0));
    }
    let mut positions = Vec::from_iter(inputs..inputs + nodes);
    let chosen = (0..outputs.min(nodes)).map(|_| positions.swap_remove(rng.index(positions.len())));
    builder.finish(chosen);
    wiring.into()
}

/// What the picture should call the node at a position.
fn name(network: &Network, position: usize) -> String {
    let outputs = network.wiring().outputs();
    let hidden = (network.inputs()..=position).filter(|earlier| !outputs.contains(earlier));
    match outputs.iter().position(|&output| output == position) {
        Some(output) => format!("output {output}"),
        None if position < network.inputs() => format!("input {position}"),
        None => format!("h{}", hidden.count()),
    }
}

/// Each link with the names of its ends, as a table or a matrix gives them.
fn links_of(network: &Network) -> impl Iterator<Item = (String, String, Link)> {
    (network.inputs()..).zip(network.wiring().nodes()).flat_map(move |(position, (_, links))| {
        links.map(move |link| {
            let delay = if link.source.timing == Timing::Delayed { ", delayed" } else { "" };
            (name(network, link.source.from) + delay, name(network, position), link)
        })
    })
}

/// Closely spaced points along path data of absolute moves, lines and cubic curves.
fn points_along(data: &str) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    for command in data.split(['M', 'L', 'C']).skip(1) {
        let numbers = Vec::from_iter(command.split(' ').map(|x| x.parse::<f64>().unwrap()));
        let controls = [&points[points.len().saturating_sub(1)..], numbers.as_chunks().0].concat();
        points.extend((0..=100).map(|step| {
            // De Casteljau's construction.
            let (share, mut layer) = (f64::from(step) / 100.0, controls.clone());
            while layer.len() > 1 {
                let between =
                    |ends: &[Point]| [0, 1].map(|i| ends[0][i] + share * (ends[1][i] - ends[0][i]));
                layer = layer.windows(2).map(between).collect();
            }
            layer[0]
        }));
    }
    points
}

/// How far a point is outside a box; negative inside it.
fn clearance([x, y]: Point, [left, top, width, height]: [f64; 4]) -> f64 {
    (left - x).max(x - left - width).max(top - y).max(y - top - height)
}

fn with_class<'a>(
    document: &'a Document,
    class: &'a str,
) -> impl Iterator<Item = roxmltree::Node<'a, 'a>> {
    let has_class = move |classes: &str| classes.split(' ').any(|own| own == class);
    document.descendants().filter(move |node| node.attribute("class").is_some_and(has_class))
}

fn child<'a>(node: roxmltree::Node<'a, 'a>, tag: &str) -> roxmltree::Node<'a, 'a> {
    node.children().find(|child| child.has_tag_name(tag)).unwrap()
}

fn number(node: roxmltree::Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_link_touches_its_own_two_nodes_and_no_other(
        inputs in 1..9usize, nodes in 1..10usize, outputs in 1..4usize, density in 0.05..0.6, seed: u64,
    ) {
        let network = generated(inputs, nodes, outputs, density, seed);
        let svg = network_figure(&network).unwrap().to_svg();
        let document = Document::parse(&svg).unwrap();
        prop_assume!(!svg.contains(">weight<"), "it is a matrix");
        let page = [0.0, 0.0, number(document.root_element(), "width"), number(document.root_element(), "height")];
        let boxes = Vec::from_iter(with_class(&document, "node").map(|node| {
            let edges = ["x", "y", "width", "height"].map(|side| number(child(node, "rect"), side));
            (child(node, "text").text().unwrap().to_string(), edges)
        }));
        for (index, (_, [x, y, width, height])) in boxes.iter().enumerate() {
            for corner in [[*x, *y], [x + width, y + height]] {
                prop_assert!(clearance(corner, page) < 0.0);
                prop_assert!(boxes.iter().enumerate().all(|(other, (_, edges))| other == index || clearance(corner, *edges) > 0.0));
            }
        }

        let mut drawn = Vec::new();
        for link in with_class(&document, "link") {
            let mut paths = link.children().filter(|child| child.has_tag_name("path"));
            let (wire, arrow) = (paths.next().unwrap(), paths.next());
            let points = points_along(wire.attribute("d").unwrap());
            let tip = arrow.map(|arrow| {
                let mut numbers = arrow.attribute("d").unwrap()[1..].split(' ');
                [(); 2].map(|()| numbers.next().unwrap().parse().unwrap())
            });
            let ends = [points[0], tip.unwrap_or(points[points.len() - 1])];
            prop_assert!(arrow.is_some() || ends[0][0] < ends[1][0], "nothing shows its direction");
            let [from, to] = ends.map(|end| &boxes.iter().find(|(_, edges)| clearance(end, *edges).abs() < 0.2).unwrap().0);
            let half_width = number(wire, "stroke-width") / 2.0;
            for point in points {
                prop_assert!(clearance(point, page) < -half_width, "{from} to {to} is cut off");
                for (name, edges) in &boxes {
                    let least = if name == from || name == to { -0.2 } else { half_width + 1.0 };
                    prop_assert!(clearance(point, *edges) > least, "{from} to {to} runs through {name}");
                }
            }
            let [is_negative, is_delayed] = ["c1", "dashed"].map(|class| link.attribute("class").unwrap().contains(class));
            drawn.push((from.clone() + if is_delayed { ", delayed" } else { "" }, to.clone(), is_negative));
        }

        let mut real = Vec::from_iter(links_of(&network).map(|(from, to, link)| (from, to, link.weight < 0.0)));
        drawn.sort();
        real.sort();
        prop_assert_eq!(svg.contains(", delayed<"), network.wiring().is_recurrent());
        prop_assert_eq!(drawn, real);
    }
}

#[test]
fn the_table_names_every_link_of_a_matrix_with_its_weight() {
    let network = generated(20, 14, 3, 0.5, 1);
    let page = Report::new("Dense").network(&network).to_html();
    assert!(network.wiring().link_count() > 200 && !page.contains("class=\"link "));
    assert_eq!(page.matches("<tr data-ends").count(), network.wiring().link_count());
    for (from, to, link) in links_of(&network) {
        let weight = neatwork::figures::fitness(link.weight.into());
        assert!(page.contains(&format!("<td>{from}</td><td>{to}</td><td>{weight}</td>")));
    }
}

#[test]
fn a_matrix_has_each_link_where_its_two_names_meet() {
    let network = generated(20, 14, 3, 0.5, 1);
    let svg = network_figure(&network).unwrap().to_svg();
    let document = Document::parse(&svg).unwrap();
    let numbers = |text: &str| -> Vec<f64> {
        text.split(|c: char| c.is_alphabetic() || " ()".contains(c))
            .filter_map(|x| x.parse().ok())
            .collect()
    };
    // The names are placed from the matrix's corner, and those of columns are turned on their side.
    let lines = Vec::from_iter(with_class(&document, "line-of-cells"));
    let corner = numbers(lines[0].parent().unwrap().attribute("transform").unwrap());
    let name_at = |axis: usize, place: f64| {
        let is_there = |line: &&roxmltree::Node| {
            let is_column = line.parent().unwrap().attribute("transform") == Some("rotate(-90)");
            let start = corner[axis] + numbers(child(**line, "path").attribute("d").unwrap())[1];
            is_column == (axis == 0) && (start - place).abs() < 0.5
        };
        Some(
            child(*lines.iter().find(is_there)?, "text")
                .text()?
                .trim_end_matches(" (sin)")
                .to_string(),
        )
    };
    let mut drawn = Vec::new();
    for shade in with_class(&document, "band") {
        for cell in shade.attribute("d").unwrap().split_terminator('z').map(numbers) {
            let ends = name_at(1, cell[1]).zip(name_at(0, cell[0]));
            drawn.extend(
                ends.map(|(from, to)| (from, to, shade.attribute("class").unwrap().contains("c1"))),
            );
        }
    }
    let mut real =
        Vec::from_iter(links_of(&network).map(|(from, to, link)| (from, to, link.weight < 0.0)));
    drawn.sort();
    real.sort();
    assert_eq!(drawn, real);
}

#[test]
fn in_a_replay_each_node_shows_its_own_value() {
    let network = generated(6, 5, 1, 0.6, 3);
    let exhibits = double_pole().exhibits(&network, Seed(0), Rules::default());
    let Picture::Replay(replay) = &exhibits[0].picture else { panic!("no replay") };
    let actions = &replay.frames[..replay.frames.len() - 1];
    assert!(network.wiring().is_recurrent() && actions.len() > 3);
    for pair in actions.windows(2) {
        for (position, (_, links)) in (6..).zip(network.wiring().nodes()) {
            let value =
                |Source { timing, from }| pair[usize::from(timing == Timing::Direct)].nodes[from];
            let sum: f32 = links.map(|link| link.weight * value(link.source)).sum();
            assert!((pair[1].nodes[position] - neatwork::math::sin(sum)).abs() < 1e-4);
        }
    }

    let report = Report::new("Poles").network(&network).exhibits_of(&network, &exhibits);
    let [figure] =
        Vec::from_iter(report.figures().filter(|figure| figure.title == "The champion"))[..]
    else {
        panic!("the champion is not drawn once")
    };
    let svg = figure.to_svg();
    let document = Document::parse(&svg).unwrap();
    assert_eq!(with_class(&document, "node").count(), 11);
    for node in with_class(&document, "node") {
        let position = node.children().find_map(|text| text.attribute("data-value")).unwrap();
        assert_eq!(child(node, "text").text().unwrap(), name(&network, position.parse().unwrap()));
    }
}

#[test]
fn a_mapped_output_shows_the_value_that_its_links_carry_and_then_the_answer() {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(6, 2);
    builder.link(Source { timing: Timing::Direct, from: 2 }, 3.0);
    builder.link(Source { timing: Timing::Delayed, from: 6 }, -0.5);
    builder.node(Node::new(Activation::Tanh, 1.0, 0.0));
    builder.link(Source { timing: Timing::Direct, from: 6 }, Node::UNIT_MAP.1);
    builder.node(Node::UNIT_MAP.0);
    builder.finish([7]);
    let network = Network::from(wiring);
    let exhibits = double_pole().exhibits(&network, Seed(0), Rules::default());
    let Picture::Replay(replay) = &exhibits[0].picture else { panic!("no replay") };
    let report = Report::new("Poles").exhibits_of(&network, &exhibits);
    let svg = report.figures().find(|figure| figure.title == "The champion").unwrap().to_svg();
    let document = Document::parse(&svg).unwrap();
    let output = with_class(&document, "output").next().unwrap().parent().unwrap();
    let places = output.descendants().filter_map(|text| text.attribute("data-value")?.parse().ok());
    let [own, answer]: [usize; 2] = Vec::from_iter(places).try_into().unwrap();

    let (before, now) = (&replay.frames[1], &replay.frames[2]);
    let sum = 3.0 * now.inputs[2] - 0.5 * before.nodes[own];
    assert!((now.nodes[own] - neatwork::math::tanh(sum)).abs() < 1e-6);
    assert_eq!(now.nodes[answer], now.outputs[0]);
}
