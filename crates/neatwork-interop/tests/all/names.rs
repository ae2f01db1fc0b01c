//! Names that users might give, and that no language takes as they are.

use neatwork::net::Names;

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "*/ oops /*", "line\nbreak\\", "??/", "a\r\nh1 = 7", "a\u{2028}\u{202e}\0", "\"", "speed (m/s)",
    "a b", "a_b", "a", "a", "a_2", "A", "", "", " ", "_", "__", "2fast", "x_2fast", "0", "x0", "y1",
    "h1", "h2", "größe", "温度", "m²", "🙂", "fn", "self", "float", "int", "if", "else", "NULL", "EOF",
    "stdout", "linux", "nodes", "inputs", "outputs", "state", "INPUTS", "tanh", "exp", "ln", "max",
    "relu", "previous", "remembered", "z", "inf", "1e5", "@abs(", "{}",
    "a_name_that_goes_on_for_longer_than_a_compiler_needs_to_read_it_1",
    "a_name_that_goes_on_for_longer_than_a_compiler_needs_to_read_it_2",
];

/// Other names for each turn. Every seventh has none.
pub fn awkward(turn: usize, inputs: usize, outputs: usize) -> Names {
    if turn % 7 == 6 {
        return Names::default();
    }
    let mut names = AWKWARD.iter().cycle().skip(2 * turn).map(|&name| name.to_owned());
    Names { inputs: names.by_ref().take(inputs).collect(), outputs: names.take(outputs).collect() }
}
