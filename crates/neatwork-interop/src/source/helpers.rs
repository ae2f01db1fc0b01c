//! The functions that an exported network calls.
//!
//! Each language has a library of them, a paragraph each, in which a function follows those that it
//! calls. `@` marks their names. The seven usual activations repeat `neatwork-math` operation for
//! operation, and so give its bits.

/// The paragraphs of `library` that `code` needs, with `prefix` before each name.
pub fn needed(library: &str, code: &str, prefix: &str) -> String {
    let (library, mut chosen) = (library.replace('\r', ""), String::new());
    for paragraph in library.trim_end().rsplit("\n\n") {
        let name =
            paragraph.split('@').nth(1).and_then(|rest| rest.split('(').next()).unwrap_or_default();
        if code.contains(&format!(" {prefix}{name}(")) || chosen.contains(&format!("@{name}(")) {
            chosen = format!("\n{paragraph}\n{chosen}");
        }
    }
    chosen.replace('@', prefix)
}
