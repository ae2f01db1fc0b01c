//! A network as an ONNX model, in which each node is a column.

mod graph;
mod proto;
mod table;

use neatwork::net::{Activation, Aggregation, Link, Network, Node, TableId, Timing};
use prost::Message;
use proto::{Attribute, Graph, Model, OperatorSet, Port, Property};
use serde_json::json;
use table::Samples;

use crate::state::{FORGOTTEN, State};

/// An ONNX model, of operator set 13, from `inputs` to `outputs`, with a row for each of a batch.
///
/// A recurrent network also takes `state`, which starts as zeros, and gives `next_state`.
/// Names and body genes are JSON in the model's metadata.
pub fn to_onnx(network: &Network) -> Vec<u8> {
    let (wiring, state) = (network.wiring(), State::of(network.wiring()));
    let mut graph = Graph { name: "neatwork".into(), ..Graph::default() };
    let mut values =
        Vec::from_iter((0..wiring.inputs()).map(|input| graph.columns("inputs", &[input])));
    let slots = Vec::from_iter((0..state.0.len()).map(|slot| graph.columns("state", &[slot])));
    let tables =
        Vec::from_iter(wiring.tables().iter().map(|table| Samples::new(&mut graph, table)));
    let zeros = graph.zero_column("inputs");
    for (node, links) in wiring.nodes() {
        let read = |Link { source, weight }| match source.timing {
            Timing::Direct => (values[source.from].clone(), weight),
            Timing::Delayed => (slots[state.slot(source.from)].clone(), weight),
        };
        let (sources, weights): (Vec<_>, Vec<_>) = links.map(read).unzip();
        let bias = graph.by("Add", &zeros, node.bias);
        let total = total(&mut graph, node, bias, &sources, weights);
        let z = graph.by("Mul", &total, node.gain);
        values.push(activate(&mut graph, node.activation, &tables, &z));
    }
    let at = |positions: &[usize]| Vec::from_iter(positions.iter().map(|&at| values[at].clone()));
    graph.join(&at(wiring.outputs()));
    graph.name_last(&["outputs"]);
    graph.input.push(Port::rows("inputs", network.inputs()));
    graph.output.push(Port::rows("outputs", network.outputs()));
    if wiring.is_recurrent() {
        let next = graph.join(&at(&state.0));
        let size = graph.op("Abs", &[&next]);
        let is_faint = graph.by("LessOrEqual", &size, FORGOTTEN);
        graph.zero_where(&is_faint, &next);
        graph.name_last(&["next_state"]);
        graph.input.push(Port::rows("state", slots.len()));
        graph.output.push(Port::rows("next_state", slots.len()));
    }
    let metadata = [
        ("input_names", json!(network.names.inputs)),
        ("output_names", json!(network.names.outputs)),
        ("body", json!(wiring.body())),
    ];
    Model {
        ir_version: 7,
        producer_name: "neatwork".into(),
        graph,
        opset_import: vec![OperatorSet { version: 13 }],
        metadata_props: metadata
            .map(|(key, value)| Property { key: key.into(), value: value.to_string() })
            .into(),
    }
    .encode_to_vec()
}

/// A node's bias plus its weighted sources combined.
fn total(
    graph: &mut Graph,
    node: Node,
    bias: String,
    sources: &[String],
    weights: Vec<f32>,
) -> String {
    let count = sources.len();
    if count == 0 {
        return graph.by("Add", &bias, node.aggregation.apply(&mut []));
    }
    let (sources, weights) = (graph.join(sources), graph.floats(weights));
    let terms = graph.op("Mul", &[&sources, &weights]);
    let mut reduce = |kind| graph.op_with(kind, &[&terms], Some(Attribute::axes()));
    let combined = match node.aggregation {
        Aggregation::Sum => {
            let all = graph.join(&[bias, terms]);
            return graph.sum_in_order(&all, count + 1);
        }
        Aggregation::Product => reduce("ReduceProd"),
        Aggregation::Max => reduce("ReduceMax"),
        Aggregation::Min => reduce("ReduceMin"),
        Aggregation::Mean => {
            let sum = graph.sum_in_order(&terms, count);
            graph.by("Div", &sum, count as f32)
        }
        Aggregation::MaxAbs => {
            let sizes = graph.op("Abs", &[&terms]);
            let largest = graph.op_with("ArgMax", &[&sizes], Some(Attribute::axis()));
            graph.op_with("GatherElements", &[&terms, &largest], Some(Attribute::axis()))
        }
        Aggregation::Median => {
            let all = graph.integers(&[count]);
            let sorted = graph.op("TopK", &[&terms, &all]);
            graph.name_last(&[&sorted, &format!("{sorted}_order")]);
            let middle = graph.columns(&sorted, &[(count - 1) / 2, count / 2]);
            graph.op_with("ReduceMean", &[&middle], Some(Attribute::axes()))
        }
    };
    graph.op("Add", &[&bias, &combined])
}

fn activate(graph: &mut Graph, activation: Activation, tables: &[Samples], z: &str) -> String {
    let held = |graph: &mut Graph, kind| {
        let held = graph.clip(z, 60.0);
        graph.op(kind, &[&held])
    };
    match activation {
        Activation::Identity => z.into(),
        Activation::Table(TableId(index)) => tables[usize::from(index)].apply(graph, z),
        Activation::Tanh => graph.op("Tanh", &[z]),
        Activation::Relu => graph.op("Relu", &[z]),
        Activation::Sin => graph.op("Sin", &[z]),
        Activation::Abs => graph.op("Abs", &[z]),
        Activation::Elu => graph.op("Elu", &[z]),
        Activation::Selu => graph.op("Selu", &[z]),
        Activation::Lelu => graph.op_with("LeakyRelu", &[z], Some(Attribute::alpha(0.005))),
        Activation::Clamped => graph.clip(z, 1.0),
        Activation::Square => graph.op("Mul", &[z, z]),
        Activation::Exp => held(graph, "Exp"),
        Activation::HeldSin => held(graph, "Sin"),
        // Runtimes round the tail of their own Sigmoid to 0, which a later log or inverse would show.
        Activation::Sigmoid => {
            let held = graph.clip(z, 40.0);
            let grown = graph.op("Exp", &[&held]);
            let whole = graph.by("Add", &grown, 1.0);
            graph.op("Div", &[&grown, &whole])
        }
        Activation::Softplus => {
            let soft = held(graph, "Softplus");
            graph.by("Mul", &soft, 0.2)
        }
        Activation::Cube => {
            let square = graph.op("Mul", &[z, z]);
            graph.op("Mul", &[&square, z])
        }
        Activation::Gauss => {
            let square = graph.op("Mul", &[z, z]);
            let held = graph.clip(&square, 40.0);
            let negated = graph.op("Neg", &[&held]);
            graph.op("Exp", &[&negated])
        }
        Activation::Inv => {
            let (is_zero, inverse) = (graph.by("Equal", z, 0.0), graph.op("Reciprocal", &[z]));
            graph.zero_where(&is_zero, &inverse)
        }
        Activation::Log => {
            let positive = graph.by("Max", z, 1e-7);
            graph.op("Log", &[&positive])
        }
        Activation::Hat => {
            let (one, size) = (graph.float(1.0), graph.op("Abs", &[z]));
            let height = graph.op("Sub", &[&one, &size]);
            graph.op("Relu", &[&height])
        }
    }
}
