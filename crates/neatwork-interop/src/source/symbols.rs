//! Users' names as symbols that are valid, distinct and nothing but symbols.

use std::collections::BTreeMap;

use neatwork::net::Network;

/// The most letters that are taken from a name. C99 need not tell symbols apart after 63.
const MOST_LETTERS: usize = 48;

/// Who reads the symbols.
#[derive(Clone, Copy)]
pub enum Reader {
    /// Names stay as they are where they can, in any alphabet.
    Person,
    /// Names are ASCII, behind a prefix that keeps them from every keyword and from the macros of
    /// whatever includes the code.
    Compiler,
}

#[derive(Clone, Copy)]
enum Side {
    Input,
    Output,
    Function,
}

impl Reader {
    /// The symbol that a name would like, which another may have taken.
    fn symbol(self, side: Side, index: usize, name: &str) -> String {
        let is_letter = |letter: char| match self {
            _ if letter.is_ascii_alphanumeric() || letter == '_' => true,
            Self::Person => letter.is_alphabetic(),
            Self::Compiler => false,
        };
        let words = name.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty());
        let word = String::from_iter(Vec::from_iter(words).join("_").chars().take(MOST_LETTERS));
        let (letter, prefix) = match side {
            Side::Input => ('x', "in"),
            Side::Output => ('y', "out"),
            Side::Function => ('f', "function"),
        };
        match (self, word.chars().next()) {
            (Self::Person, None) => format!("{letter}{index}"),
            (Self::Person, Some('0'..='9')) => format!("{letter}_{word}"),
            (Self::Person, Some(_)) => word,
            (Self::Compiler, None) => format!("{prefix}_{index}"),
            (Self::Compiler, Some(_)) => format!("{prefix}_{word}"),
        }
    }

    /// Whether a name needed no change to become its symbol.
    fn keeps(self, name: &str, symbol: &str) -> bool {
        match self {
            Self::Person => symbol == name,
            Self::Compiler => symbol.split_once('_').is_some_and(|(_, word)| word == name),
        }
    }
}

/// A symbol for each input and each output of a network.
pub struct Symbols {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// Each symbol that is in use, with the last number that was put after it.
    taken: BTreeMap<String, usize>,
}

impl Symbols {
    pub fn new(
        network: &Network,
        reader: Reader,
        reserved: impl IntoIterator<Item = String>,
    ) -> Self {
        let taken = reserved.into_iter().map(|word| (word, 1)).collect();
        let mut symbols = Self { inputs: Vec::new(), outputs: Vec::new(), taken };
        let mut wishes = Vec::new();
        for (side, count, names) in [
            (Side::Input, network.inputs(), &network.names.inputs),
            (Side::Output, network.outputs(), &network.names.outputs),
        ] {
            wishes.extend((0..count).map(|index| {
                let name = names.get(index).map_or("", String::as_str);
                let symbol = reader.symbol(side, index, name);
                (reader.keeps(name, &symbol), symbol)
            }));
        }
        // Names that needed no change choose first, so that no other poses as one of them.
        for (is_whole, symbol) in &mut wishes {
            *is_whole = *is_whole && symbols.claim(symbol);
        }
        let all = wishes.into_iter().map(
            |(is_claimed, symbol)| {
                if is_claimed { symbol } else { symbols.fresh(symbol) }
            },
        );
        symbols.inputs = all.collect();
        symbols.outputs = symbols.inputs.split_off(network.inputs());
        symbols
    }

    /// Takes a symbol if it is free, and says whether it was.
    fn claim(&mut self, symbol: &str) -> bool {
        !self.taken.contains_key(symbol) && self.taken.insert(symbol.into(), 1).is_none()
    }

    /// Takes the symbol that is wished for, or else that with a number after it.
    pub fn fresh(&mut self, wish: String) -> String {
        let mut symbol = wish.clone();
        while !self.claim(&symbol) {
            let number = self.taken.entry(wish.clone()).or_insert(1);
            *number += 1;
            symbol = format!("{wish}_{number}");
        }
        symbol
    }

    /// Takes a symbol by which a person would know a function of this name.
    pub fn function(&mut self, name: &str) -> String {
        self.fresh(Reader::Person.symbol(Side::Function, 0, name))
    }

    /// The symbol of each position, or none for a hidden node. A node has its first output's.
    pub fn by_position(&self, network: &Network) -> Vec<Option<String>> {
        let mut symbols = Vec::from_iter(self.inputs.iter().cloned().map(Some));
        symbols.resize(network.inputs() + network.wiring().nodes().len(), None);
        for (&position, symbol) in network.wiring().outputs().iter().zip(&self.outputs) {
            symbols[position].get_or_insert_with(|| symbol.clone());
        }
        symbols
    }
}

/// A name for a line comment. Escapes keep it on its line, and the closing quote keeps a last
/// backslash from joining the next line to it.
pub fn quoted(name: &str) -> String {
    // `Debug` would escape the combining marks that many scripts are written with.
    format!("\"{}\"", name.escape_debug()).replace("\\'", "'")
}
