//! What Rust and C share: a statement for each link.

use neatwork::net::{Activation, Aggregation, Link, Network, Table, TableId, Timing};

use super::{
    helpers, name_of,
    symbols::{Reader, Symbols, quoted},
};
use crate::state::State;

/// How a language spells what differs.
pub struct Dialect<'a> {
    /// Its [helper functions](helpers), and what their names start with.
    pub library: &'a str,
    pub prefix: &'a str,
    pub number_suffix: &'a str,
    pub memory: &'a str,
    pub indent: &'a str,
    /// The declaration of a number that never changes, and of one that does.
    pub constant: fn(&str) -> String,
    pub variable: fn(&str) -> String,
    /// A list of terms, as the arguments of an aggregation.
    pub list: fn(&[String]) -> String,
    /// A constant array of this name and these numbers, and how it is passed.
    pub array: fn(&str, &str) -> String,
    pub borrow: &'a str,
}

/// The code of one step of a network.
pub struct Step {
    /// They fill `nodes`, the memory and `outputs`.
    pub statements: String,
    /// The functions that they call.
    pub helpers: String,
    /// The length of `nodes`.
    pub hidden_nodes: usize,
}

impl Dialect<'_> {
    pub fn numbers(&self, numbers: &[f32]) -> String {
        Vec::from_iter(numbers.iter().map(|number| format!("{number:?}{}", self.number_suffix)))
            .join(", ")
    }

    pub fn step(&self, network: &Network, state: &State) -> Step {
        let Self { library, prefix, memory, indent, constant, variable, .. } = *self;
        let symbols = Symbols::new(network, Reader::Compiler, helpers::names(library, prefix));
        let (named, mut hidden_nodes) = (symbols.by_position(network), 0);
        let values = Vec::from_iter(named.iter().map(|symbol| {
            symbol.clone().unwrap_or_else(|| {
                hidden_nodes += 1;
                format!("nodes[{}]", hidden_nodes - 1)
            })
        }));
        let number = |number: f32| self.numbers(&[number]);
        let term = |Link { source, weight }| match source.timing {
            Timing::Direct => format!("{} * {}", number(weight), values[source.from]),
            Timing::Delayed => {
                format!("{} * {memory}[{}]", number(weight), state.slot(source.from))
            }
        };
        // Inputs are copied first, in case a caller's outputs overlap them.
        let mut lines = Vec::from_iter(
            read_inputs(network).map(|at| format!("{} = inputs[{at}];", constant(&values[at]))),
        );
        if let Some(last) = lines.last_mut() {
            last.push('\n');
        }
        for (position, (node, links)) in (network.inputs()..).zip(network.wiring().nodes()) {
            let (own, terms) = (&values[position], Vec::from_iter(links.map(term)));
            let declared = named[position].as_deref().map_or_else(|| own.clone(), variable);
            lines.push(format!("{declared} = {};", number(node.bias)));
            match node.aggregation {
                Aggregation::Sum => {
                    lines.extend(terms.iter().map(|term| format!("{own} += {term};")))
                }
                other if terms.is_empty() => {
                    lines.push(format!("{own} += {};", number(other.apply(&mut []))))
                }
                other => lines.push(format!(
                    "{own} += {prefix}{}({});",
                    name_of(other),
                    (self.list)(&terms)
                )),
            }
            lines.push(match node.activation {
                Activation::Identity => format!("{own} *= {};\n", number(node.gain)),
                Activation::Table(id) => {
                    let table = format!("{}{}", self.borrow, self.table_name(id));
                    format!("{own} = {prefix}table({table}, {} * {own});\n", number(node.gain))
                }
                other => {
                    format!("{own} = {prefix}{}({} * {own});\n", name_of(other), number(node.gain))
                }
            });
        }
        for (slot, &at) in state.0.iter().enumerate() {
            lines.push(format!("{memory}[{slot}] = {prefix}remembered({});", values[at]));
        }
        let outputs = symbols.outputs.iter().zip(network.wiring().outputs());
        for (index, (symbol, &at)) in outputs.enumerate() {
            if *symbol != values[at] {
                lines.push(format!("{} = {};", constant(symbol), values[at]));
            }
            lines.push(format!("outputs[{index}] = {symbol};"));
        }
        let statements = String::from_iter(lines.iter().map(|line| format!("{indent}{line}\n")));
        let helpers = self.tables(network) + &helpers::needed(library, &statements, prefix);
        Step { helpers, statements, hidden_nodes }
    }

    fn table_name(&self, TableId(index): TableId) -> String {
        format!("{}TABLE_{index}", self.prefix)
    }

    /// An array for each table that a node uses: its two slopes, and then its samples.
    fn tables(&self, network: &Network) -> String {
        let wiring = network.wiring();
        let is_used = |&(_, id): &(&Table, _)| {
            wiring.nodes().any(|(node, _)| node.activation == Activation::Table(id))
        };
        let tables = wiring.tables().iter().zip((0..=u8::MAX).map(TableId)).filter(is_used);
        String::from_iter(tables.map(|(table, id)| {
            let numbers = [&table.slopes(), table.values()].concat();
            let rows = String::from_iter(
                numbers.chunks(8).map(|row| format!("    {},\n", self.numbers(row))),
            );
            let array = (self.array)(&self.table_name(id), &rows);
            format!(
                "\n// The activation {}: two slopes, and then its samples.\n{array}\n",
                quoted(table.name())
            )
        }))
    }
}

/// The inputs that a link or an output reads. A C compiler would warn of a copy of any other.
fn read_inputs(network: &Network) -> impl Iterator<Item = usize> {
    let (wiring, mut are_read) = (network.wiring(), vec![false; network.inputs()]);
    let sources = wiring.nodes().flat_map(|(_, links)| links).map(|link| link.source.from);
    for position in sources.chain(wiring.outputs().iter().copied()) {
        if let Some(is_read) = are_read.get_mut(position) {
            *is_read = true;
        }
    }
    (0..network.inputs()).filter(move |&input| are_read[input])
}

/// Line comments that list the names.
pub fn legend(network: &Network) -> String {
    let mut text = String::new();
    for (array, names) in [("inputs", &network.names.inputs), ("outputs", &network.names.outputs)] {
        for (index, name) in names.iter().enumerate() {
            text += &format!("//   {array}[{index}]: {}\n", quoted(name));
        }
    }
    text
}
