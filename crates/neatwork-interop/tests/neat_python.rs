//! Imports, against worked examples and neat-python's own files.

use std::{fs, path::PathBuf};

use neatwork::{TaskName, prelude::*};
use neatwork_interop::{
    Error,
    neat_python::{self, Fate},
};
use serde_json::{Value, json};

const CLEAN: &str = "[NEAT]\npop_size = 40\nfitness_threshold = 3.9\n[MyGenome]\nfeed_forward = False\nconn_add_prob = 0.1\nactivation_default = random\nactivation_options = tanh relu\n[Game]\npop = 3\n";

#[test]
fn settings_convert_alike_however_they_were_typed_and_no_key_is_lost() {
    let clean = neat_python::settings(CLEAN).unwrap();
    let Settings { run, genome, goal, .. } = &clean.settings;
    assert_eq!(
        (
            run.population,
            genome.recurrent,
            genome.add_link,
            genome.hidden_activations.len(),
            goal.target
        ),
        (Some(40), true, 0.1, 2, None)
    );
    assert_eq!(clean.notes.len(), CLEAN.matches('=').count());
    assert_eq!(clean.notes.last().unwrap().fate, Fate::Unused);
    for typed in [
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.to_uppercase().replace(" =", ":"),
        format!(
            "My settings\n; old\n{}",
            CLEAN
                .replace("0.1", ".1  # was .2")
                .replace(" relu", "\n   relu")
                .replace("conn_", "  conn_")
        ),
    ] {
        assert_eq!(neat_python::settings(&typed).unwrap().toml, clean.toml);
    }
}

#[test]
fn bad_settings_name_their_line() {
    for (from, to, message) in [
        ("0.1", "0,1", "line 6: conn_add_prob = 0,1"),
        ("0.1", "7", "line 6: conn_add_prob = 7"),
        ("False", "maybe", "line 5: feed_forward"),
        ("pop = 3", "pop = 3\nPop = 4", "line 11: pop was already set on line 10"),
        ("pop = 3", "pop", "line 10: write `key = value`"),
    ] {
        let error = neat_python::settings(&CLEAN.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(matches!(neat_python::settings("[NEAT]\npop_size = 9"), Err(Error::NoGenome)));
}

/// Node 0 is 1 − 2 × max(3x, node 5, node 9). Node 5 is x², and node 9 is left out, and so 0.
fn example(kind: &str) -> Value {
    let node = |id, activation, aggregation, bias, response| json!({"id": id, "activation": {"name": activation}, "aggregation": {"name": aggregation}, "bias": bias, "response": response});
    let link =
        |from, to, weight| json!({"from": from, "to": to, "weight": weight, "enabled": true});
    json!({"format_version": "1.0", "network_type": kind, "topology": {"input_keys": [-1], "output_keys": [0]},
        "nodes": [node(0, "identity", "max", 1, -2), node(5, "square", "sum", 0, 1)],
        "connections": [link(-1, 0, 3), link(5, 0, 1), link(9, 0, 1), link(-1, 5, 1)]})
}

#[test]
fn a_worked_example_runs_and_seeds_a_population() {
    for (kind, expected) in [("feedforward", [-31.0, -1.0]), ("recurrent", [-23.0, -31.0])] {
        let mut network = neat_python::network(&example(kind).to_string()).unwrap();
        assert_eq!([4.0, -1.0].map(|x| network.activate(&[x])[0]), expected);
        let fitness = |net: &mut Network| -(net.activate(&[4.0])[0] - expected[0]).abs();
        let seeded = Neat::new(1, 1)
            .recurrent(kind == "recurrent")
            .seed(1)
            .start_from_network(&network)
            .max_generations(1);
        assert_eq!(seeded.run(fitness).unwrap().fitness, 0.0);
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    for (place, value, named) in [
        ("/network_type", json!("ctrnn"), "ctrnn"),
        ("/format_version", json!("2.0"), "2.0"),
        (
            "/nodes/1/activation",
            json!({"name": "relu", "custom": true}),
            "node 5 uses the custom function \"relu\"",
        ),
        ("/nodes/1/id", json!(0), "node 0 is listed twice"),
        ("/connections/3/from", json!(0), "cycle"),
        ("/connections/3/to", json!(77), "77"),
        ("/connections/0/weight", json!(1e300), "node 0"),
        ("/topology/input_keys", json!([-1, -1]), "input_keys"),
    ] {
        let mut file = example("feedforward");
        *file.pointer_mut(place).unwrap() = value;
        let error = neat_python::network(&file.to_string()).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
#[ignore = "needs NEATWORK_TEST_DATA"]
fn public_settings_convert_and_run() {
    let folder =
        PathBuf::from(std::env::var("NEATWORK_TEST_DATA").unwrap()).join("neat-python/settings");
    let results = Vec::from_iter(
        fs::read_dir(folder)
            .unwrap()
            .map(|file| neat_python::settings(&fs::read_to_string(file.unwrap().path()).unwrap())),
    );
    assert_eq!(results.len(), 6);
    for file in results.into_iter().map(Result::unwrap) {
        let settings =
            neatwork::SettingsFile::parse(&file.toml).unwrap().settings(None, Some(TaskName::Xor));
        assert!(
            Neat::task(TaskName::Xor)
                .settings(settings)
                .seed(1)
                .max_generations(5)
                .solve()
                .unwrap()
                .fitness
                > 3.0
        );
    }
}

#[test]
#[ignore = "needs NEATWORK_TEST_DATA"]
fn public_networks_give_neat_pythons_outputs() {
    let folder =
        PathBuf::from(std::env::var("NEATWORK_TEST_DATA").unwrap()).join("neat-python/networks");
    // The recurrent one is chaotic: later on, even neat-python drifts by 0.2 if its weights are
    // rounded to single precision.
    for (name, rows) in
        [("xor", usize::MAX), ("feedforward-mixed", usize::MAX), ("recurrent-mixed", 20)]
    {
        let read = |ending| fs::read_to_string(folder.join(format!("{name}.{ending}"))).unwrap();
        let mut network = neat_python::network(&read("json")).unwrap();
        let vectors: Value = serde_json::from_str(&read("vectors.json")).unwrap();
        let [inputs, outputs] = ["inputs", "outputs"]
            .map(|key| serde_json::from_value::<Vec<Vec<f32>>>(vectors[key].clone()).unwrap());
        for (row, wanted) in inputs.iter().zip(outputs).take(rows) {
            assert!(
                network
                    .activate(row)
                    .iter()
                    .zip(wanted)
                    .all(|(found, wanted)| (found - wanted).abs() < 1e-4),
                "{name}"
            );
        }
    }
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let network = r#"{"format_version": "1.0", "network_type": "feedforward", "nodes": [],
        "topology": {"input_keys": [-1], "output_keys": [0]}, "connections": []}"#;
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in [network, "[NEAT]\npop_size = 5\n[DefaultGenome]\nconn_add_prob = 0.1"] {
        let [plain, marked] = ["", "\u{feff}"].map(|mark| {
            std::fs::write(&file, format!("{mark}{text}")).unwrap();
            format!("{:?}", neatwork_interop::neat_python::load(&file).unwrap())
        });
        assert_eq!(plain, marked);
    }
}
