//! Exported Rust and C are compiled and run beside the network.

use std::{fs, path::Path, process::Command};

use neatwork::{net::*, prelude::*};
use neatwork_interop::{Identifier, to_c, to_rust};

const ROWS: usize = 40;

/// A tanh and seven nodes of one activation, which take the aggregations in turn. Odd seeds are recurrent.
fn generated(activation: Activation, seed: usize) -> Network {
    let (mut rng, mut wiring) = (Seed(seed as u64).rng(), Wiring::default());
    let mut builder = wiring.rebuild(3, 8);
    for node in 0..8 {
        // The rare activations are unbounded, so only the first node, a tanh, is read again.
        for from in (0..3 + node.min(1)).filter(|_| node != 7) {
            builder.link(Source { timing: Timing::Direct, from }, rng.within(2.0));
        }
        for from in (2..4).filter(|_| seed % 2 == 1 && node != 7) {
            builder.link(Source { timing: Timing::Delayed, from }, rng.within(1.0));
        }
        let (activation, aggregation) = (
            if node == 0 { Activation::Tanh } else { activation },
            Aggregation::ALL[(node + seed) % 7],
        );
        builder.node(Node {
            activation,
            aggregation,
            gain: rng.within(3.0),
            bias: rng.within(1.0),
        });
    }
    let tables = [
        Table::sample("*/ \"\n", |z| z.max(0.1 * z) + 1.0 / (1.0 + z * z)).unwrap(),
        Table::sample("tanh", |z| z / (1.0 + z.abs())).unwrap(),
    ];
    if let Activation::Table(_) = activation {
        builder.tables(&tables);
    }
    builder.body(&[0.25; 2][..seed % 3]);
    // Every third has a hidden node, an input among its outputs, and one output twice.
    builder.finish(if seed % 3 == 2 {
        [1, 4, 4, 6, 7, 8, 9, 10]
    } else {
        [3, 4, 5, 6, 7, 8, 9, 10]
    });
    let mut network = Network::from(wiring);
    network.names = crate::names::awkward(seed, 3, 8);
    network
}

fn run(folder: &Path, command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(unix)]
fn both_languages_compile_cleanly_and_agree_with_the_network() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Seed(1).rng());
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let rows: [[f32; 3]; ROWS] = std::array::from_fn(|row| {
        [0; 3].map(|_| rng.within(row as f32 / if row % 8 == 7 { 0.5 } else { 8.0 }))
    });
    let (mut library, mut rust, mut includes, mut c) =
        ("#![no_std]\n".to_owned(), String::new(), String::new(), String::new());
    let (mut expected, tables) = (Vec::new(), [0, 1].map(|id| Activation::Table(TableId(id))));
    for (seed, activation) in
        Activation::ALL.iter().chain(&tables).flat_map(|&activation| [activation; 2]).enumerate()
    {
        let mut network = generated(activation, seed);
        write(&format!("n{seed}.rs"), &to_rust(&network, &Identifier::default()));
        write(
            &format!("n{seed}.c"),
            &to_c(&network, &Identifier::new(&format!("n{seed}")).unwrap()),
        );
        library += &format!("pub mod n{seed};\n");
        rust += &format!(
            "let mut net = nets::n{seed}::Net::default(); for row in &rows {{ for y in net.step(row) {{ println!(\"{{}}\", y); }} }}\n"
        );
        includes += &format!("#include \"n{seed}.c\"\n");
        c += &format!(
            "{{ n{seed}_state s = {{{{0}}}}; for (int r = 0; r < {ROWS}; r++) {{ n{seed}_step(&s, rows[r], y); for (int i = 0; i < 8; i++) printf(\"%.9g\\n\", y[i]); }} }}\n"
        );
        rows.iter().for_each(|row| {
            expected.extend(network.activate(row).iter().map(|&y| (activation, y)))
        });
    }
    write("nets.rs", &library);
    write("main.rs", &format!("fn main() {{ let rows = {rows:?}; {rust} }}"));
    let table = format!("{rows:?}").replace('[', "{").replace(']', "}");
    write(
        "main.c",
        &format!(
            "#include <stdio.h>\n{includes}int main(void) {{ float y[8], rows[][3] = {table};\n{c} }}\n"
        ),
    );
    for command in [
        "rustc --edition 2021 -D warnings --crate-type lib nets.rs && rustc --edition 2021 --extern nets=libnets.rlib main.rs && ./main",
        "cc -std=c99 -pedantic -Wall -Wextra -Werror -ffp-contract=off main.c -o c && ./c",
    ] {
        let printed = run(folder.path(), command);
        assert_eq!(printed.lines().count(), expected.len());
        for (line, &(activation, wanted)) in printed.lines().zip(&expected) {
            let tolerance = if !Activation::ALL[7..].contains(&activation) {
                0.0
            } else {
                1e-6 * wanted.abs().max(1.0)
            };
            let found: f32 = line.parse().unwrap();
            assert!(
                found == wanted || (found - wanted).abs() <= tolerance,
                "{command}: {activation:?} gave {found}, not {wanted}"
            );
        }
    }
}

#[test]
fn code_reads_in_the_names_and_no_name_hides_a_function() {
    let mut network = generated(Activation::Relu, 0);
    network.names = Names::new(&["speed (m/s)", "tanh"], &["push"]);
    let rust = to_rust(&network, &Identifier::default());
    for code in ["let in_speed_m_s = inputs[0];", " * in_2;", "outputs[0] = out_push;"] {
        assert!(rust.contains(code), "{rust}");
    }
    let c = to_c(&network, &Identifier::new("in").unwrap());
    assert!(c.contains("float in_tanh_2 = inputs[1];") && c.contains("out_push = in_tanh("), "{c}");
}

#[test]
fn a_formula_calls_a_table_by_a_name_of_its_own() {
    let formula = neatwork_interop::to_formula(&generated(Activation::Table(TableId(1)), 0));
    assert!(formula.contains("# tanh_2(z) is your own activation \"tanh\""), "{formula}");
    assert!(formula.contains(" = tanh_2(") && formula.contains("# f0(z) is"), "{formula}");
}

#[test]
fn a_name_is_a_plain_identifier() {
    for name in ["", "2fast", "a b", "x;}", "é", "self", "Self_", &"n".repeat(41)] {
        assert!(Identifier::new(name).is_err(), "{name}");
    }
    let source = to_rust(&generated(Activation::Relu, 0), &Identifier::new("pole_pilot").unwrap());
    assert!(source.contains("pub struct PolePilot") && !source.contains("fn sigmoid"));
}
