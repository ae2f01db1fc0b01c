//! A user's activation, as a look-up among its samples.

use neatwork::net::Table;

use super::proto::{Attribute, Graph};

/// A table whose values are in the graph.
pub struct Samples {
    values: String,
    slopes: [f32; 2],
}

impl Samples {
    pub fn new(graph: &mut Graph, table: &Table) -> Self {
        Self { values: graph.floats(table.values().into()), slopes: table.slopes() }
    }

    pub fn apply(&self, graph: &mut Graph, z: &str) -> String {
        let (side, held) = (Table::SIDE as f32, graph.clip(z, Table::RANGE));
        let (size, stretched) = (graph.op("Abs", &[&held]), graph.by("Mul", &held, Table::STEPS));
        let divisor = graph.by("Add", &size, Table::KNEE);
        let place = graph.op("Div", &[&stretched, &divisor]);
        let (floor, is_nan) = (graph.op("Floor", &[&place]), graph.op("IsNaN", &[z]));
        // An index made from NaN would be out of range.
        let known = graph.zero_where(&is_nan, &floor);
        let whole = graph.by("Min", &known, side - 1.0);
        let [low, high] = [side, side + 1.0].map(|offset| {
            let index = graph.by("Add", &whole, offset);
            let index = graph.op_with("Cast", &[&index], Some(Attribute::to_integer()));
            graph.op("Gather", &[&self.values, &index])
        });
        let (share, rise) = (graph.op("Sub", &[&place, &whole]), graph.op("Sub", &[&high, &low]));
        let part = graph.op("Mul", &[&share, &rise]);
        let (mut value, beyond) = (graph.op("Add", &[&low, &part]), graph.op("Sub", &[z, &held]));
        for (kind, slope) in
            ["Min", "Max"].into_iter().zip(self.slopes).filter(|&(_, slope)| slope != 0.0)
        {
            let distance = graph.by(kind, &beyond, 0.0);
            let line = graph.by("Mul", &distance, slope);
            value = graph.op("Add", &[&value, &line]);
        }
        value
    }
}
