//! The functions that an exported network calls.
//!
//! Each language has a library of them, a paragraph each, in which a function follows those that it
//! calls. `@` marks their names. The seven usual activations repeat `neatwork-math` operation for
//! operation, and so give its bits.

/// The paragraphs of `library` that `code` needs, with `prefix` before each name.
pub fn needed(library: &str, code: &str, prefix: &str) -> String {
    let (library, mut chosen) = (library.replace('\r', ""), String::new());
    for paragraph in library.trim_end().rsplit("\n\n") {
        let name = marked(paragraph).next().unwrap_or_default();
        if code.contains(&format!(" {prefix}{name}(")) || chosen.contains(&format!("@{name}(")) {
            chosen = format!("\n{paragraph}\n{chosen}");
        }
    }
    chosen.replace('@', prefix)
}

/// The names of the functions of `library`, with `prefix` before each. Some come more than once.
pub fn names(library: &str, prefix: &str) -> impl Iterator<Item = String> {
    marked(library).map(move |name| format!("{prefix}{name}"))
}

fn marked(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1).filter_map(|rest| rest.split('(').next())
}
