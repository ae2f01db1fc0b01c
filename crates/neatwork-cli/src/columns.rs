//! Which column of a table holds each of a network's inputs.

use std::collections::{BTreeMap, BTreeSet};

/// What a line of text above the numbers says about that.
pub enum Header {
    /// It names no input, so it may be a title.
    Unrelated,
    /// It could be read in more than one way, for this reason.
    Ambiguous(String),
    /// It lists the inputs, in their order.
    InOrder,
    /// It has each input in one of its `width` columns.
    Named { columns: Vec<usize>, width: usize },
}

impl Header {
    pub fn read(fields: &[String], names: &[String]) -> Self {
        if words(fields).eq(words(names)) {
            return Self::InOrder;
        }
        let (exact, loose) = (index(fields, |field| field), index(fields, key));
        let unitless = index(fields, |field| key(without_unit(field)));
        let found = Vec::from_iter(names.iter().map(|name| {
            let key = key(name);
            let columns = exact.get(name.as_str()).or(loose.get(&key)).or(unitless.get(&key));
            (name, columns.map_or(&[][..], Vec::as_slice))
        }));
        let missing = Vec::from_iter(found.iter().filter(|one| one.1.is_empty()).map(|one| one.0));
        if missing.len() == names.len() {
            return Self::Unrelated;
        }
        if !missing.is_empty() {
            return Self::Ambiguous(format!(
                "the header names only some of the network's inputs, and lacks {}; \
                 name them all, or remove the header and keep to the order {}",
                list(&missing),
                list(names)
            ));
        }
        let mut taken = BTreeSet::new();
        match found.iter().find(|(_, columns)| columns.len() > 1 || !taken.insert(columns[0])) {
            Some((name, _)) => Self::Ambiguous(format!(
                "the header does not tell which one column is {name:?}; \
                 give each input a name and a column of its own"
            )),
            None => Self::Named {
                columns: found.iter().map(|(_, columns)| columns[0]).collect(),
                width: fields.len(),
            },
        }
    }

    /// Of several lines, the one that says most is the header.
    pub fn weight(&self) -> u8 {
        match self {
            Self::Unrelated => 0,
            Self::Ambiguous(_) => 1,
            Self::InOrder | Self::Named { .. } => 2,
        }
    }
}

/// The first few names, for a message.
pub fn list(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 12;
    let shown = Vec::from_iter(names.iter().take(MOST).map(|name| format!("{:?}", name.as_ref())));
    shown.join(", ") + if names.len() > MOST { " and so on" } else { "" }
}

/// Spaces may both part the columns and lie within a name. NumPy starts a header with `#`.
fn words(fields: &[String]) -> impl Iterator<Item = &str> {
    let words = fields
        .iter()
        .flat_map(|field| field.split_whitespace().chain(field.is_empty().then_some("")));
    words.skip_while(|word| *word == "#")
}

fn index<'a, K: Ord>(fields: &'a [String], key: impl Fn(&'a str) -> K) -> BTreeMap<K, Vec<usize>> {
    let mut columns = BTreeMap::<K, Vec<usize>>::new();
    for (column, field) in fields.iter().enumerate() {
        columns.entry(key(field)).or_default().push(column);
    }
    columns
}

/// A name without what people vary in typing it.
fn key(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| letter.is_whitespace() || "_#".contains(letter), "")
}

fn without_unit(field: &str) -> &str {
    field.rsplit_once(['(', '[']).map_or(field, |(name, _)| name)
}
