//! A network as equations, for a person to read.
//!
//! Each number reads back as the network's own `f32`. A name keeps up to 48 letters, digits and
//! underscores. One that is taken, by another name, a function or a keyword of Python, gets a
//! number, as in `max_2`. Without names, inputs count from `x0` and outputs from `y0`. Python is
//! sure to read only names in ASCII as they are written.

mod expression;
mod functions;
mod plan;

use expression::{aggregates, expression, number};
use functions::{PREVIOUS, define_activation, define_aggregation};
use neatwork::net::{Activation, Aggregation, Link, Network, Timing};
use plan::{Part, Plan};

use super::symbols::{Reader, Symbols, quoted};

/// Equations in the names of the inputs and outputs, one for each node, in evaluation order.
///
/// Comments at the top define the functions, and list any inputs that are not used. Nodes that no
/// output depends on are left out.
///
/// ```
/// use neatwork::net::Network;
///
/// let network = Network::from_json(
///     r#"{"format": "neatwork-network", "version": 1, "inputs": 2, "outputs": [2],
///         "input_names": ["a", "b"], "output_names": ["push (N)"],
///         "nodes": [{"id": 2, "activation": "tanh", "gain": 1, "bias": 0, "links": [
///             {"from": 0, "weight": 1, "delayed": false},
///             {"from": 1, "weight": -0.5, "delayed": true}]}]}"#,
/// )?;
/// let formula = neatwork_interop::to_formula(&network);
/// assert!(formula.ends_with("\npush_N = tanh(a - 0.5 * previous(b))\n"));
/// # Ok::<(), neatwork::net::Error>(())
/// ```
pub fn to_formula(network: &Network) -> String {
    let plan = Plan::of(network.wiring());
    let mut symbols = Symbols::new(network, Reader::Person, functions::reserved());
    let tables = network.wiring().tables();
    let own = Vec::from_iter(tables.iter().map(|table| symbols.function(table.name())));
    let sampled = own.iter().zip(tables).map(|(symbol, table)| {
        format!(
            "{symbol}(z) is your own activation {}; the network's file has its samples",
            quoted(table.name())
        )
    });
    let notes =
        names(network, &plan, &symbols).into_iter().chain(definitions(&plan)).chain(sampled);
    format!(
        "# A neural network, exported by neatwork as equations. Work them out from the top.\n{}\n{}",
        String::from_iter(notes.map(|note| format!("# {note}\n"))),
        equations(network, &plan, &mut symbols, &own)
    )
}

fn equations(network: &Network, plan: &Plan, symbols: &mut Symbols, tables: &[String]) -> String {
    let (mut values, mut hidden) = (Vec::new(), 0);
    for (symbol, part) in symbols.by_position(network).into_iter().zip(&plan.parts) {
        values.push(match (symbol, part) {
            (Some(symbol), _) => symbol,
            (None, Part::Unused | Part::Folded) => String::new(),
            (None, Part::Named) => {
                hidden += 1;
                symbols.fresh(format!("h{hidden}"))
            }
        });
    }
    let mut text = String::new();
    for (position, node, links) in plan.used_nodes() {
        let term = |&Link { source, weight }| match source.timing {
            // Its source may have no symbol.
            _ if weight == 0.0 => (weight, String::new()),
            Timing::Direct => (weight, values[source.from].clone()),
            Timing::Delayed => (weight, format!("{PREVIOUS}({})", values[source.from])),
        };
        let expression = expression(node, links.iter().map(term).collect(), tables);
        match plan.parts[position] {
            Part::Folded => values[position] = expression,
            _ => text += &format!("{} = {expression}\n", values[position]),
        }
    }
    for (symbol, &position) in symbols.outputs.iter().zip(network.wiring().outputs()) {
        if *symbol != values[position] {
            text += &format!("{symbol} = {}\n", values[position]);
        }
    }
    text
}

/// Notes on the inputs, the outputs and the body.
fn names(network: &Network, plan: &Plan, Symbols { inputs, outputs, .. }: &Symbols) -> Vec<String> {
    let unused = inputs.iter().zip(&plan.parts).filter(|&(_, &part)| part == Part::Unused);
    let lists: [(&str, &[String]); 4] = [
        ("Inputs", inputs),
        ("Inputs that are not used", &Vec::from_iter(unused.map(|(symbol, _)| symbol.clone()))),
        ("Outputs", outputs),
        (
            "Body genes, for the task to read",
            &Vec::from_iter(network.wiring().body().iter().copied().map(number)),
        ),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let pairs =
        inputs.iter().zip(&network.names.inputs).chain(outputs.iter().zip(&network.names.outputs));
    let renamed = pairs.filter(|(symbol, name)| symbol != name && !name.is_empty());
    lists
        .map(|(title, list)| format!("{title}: {}", list.join(", ")))
        .chain(renamed.map(|(symbol, name)| format!("{symbol} stands for {}", quoted(name))))
        .collect()
}

/// Notes on the functions that the equations call.
fn definitions(plan: &Plan) -> impl Iterator<Item = String> {
    let mut links = plan.used_nodes().flat_map(|(_, _, links)| links);
    let previous =
        links.any(|link| link.source.timing == Timing::Delayed && link.weight != 0.0).then(|| {
            format!("{PREVIOUS}(v) is the value of v at the previous step, and 0 at the first")
        });
    let activations = Activation::ALL
        .iter()
        .filter(|&&activation| plan.used_nodes().any(|(_, node, _)| node.activation == activation));
    let aggregations = Aggregation::ALL.iter().filter(|&&aggregation| {
        plan.used_nodes().any(|(_, node, links)| {
            node.aggregation == aggregation && aggregates(aggregation, links.len())
        })
    });
    previous
        .into_iter()
        .chain(activations.copied().filter_map(define_activation))
        .chain(aggregations.copied().filter_map(define_aggregation))
}
