//! The network file, as written and as people mangle it.

use neatwork_net::Network;

const V1: &str = include_str!("fixtures/network-v1.json");

#[test]
fn version_1_computes_what_the_format_says() {
    let mut network = Network::from_json(V1).unwrap();
    for _ in 0..2 {
        let mut hidden = 0.0;
        for [a, b] in [[1.0, -0.5], [-0.25, 0.0], [0.0, 0.125]] {
            hidden = libm::tanh(0.5 * a - 0.3 * hidden);
            let expected = 1.0 / (1.0 + libm::exp(-4.9 * (0.1 + b + 2.0 * hidden)));
            assert!(
                (f64::from(network.activate(&[a as f32, b as f32])[0]) - expected).abs() < 1e-6
            );
        }
        network.reset();
    }
}

#[test]
fn saving_keeps_names_and_other_programs_keys() {
    let saved = Network::from_json(V1).unwrap().to_json();
    let value = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(value(&saved), value(V1));
}

#[test]
fn editors_habits_change_nothing() {
    let edited = format!("\u{feff}\r\n{}", V1.replace('\n', "\r\n").replace(".0,", ","));
    assert_eq!(Network::from_json(&edited).unwrap(), Network::from_json(V1).unwrap());
}

#[test]
fn each_fault_is_named() {
    for (old, new, message) in [
        ("\"version\": 1", "\"version\": 2", "format version 2"),
        ("neatwork-network", "onnx", "unknown variant `onnx`"),
        ("\"inputs\": 2", "\"inputs\": 99999999999", "the limit is 1000000"),
        ("\"outputs\": [3]", "\"outputs\": [9]", "\"outputs\" lists 9"),
        ("\"outputs\": [3]", "\"outputs\": []", "\"outputs\" is empty"),
        ("\"id\": 2", "\"id\": 1", "node 1 has an input's id"),
        ("\"id\": 2", "\"id\": 3", "two nodes have the id 3"),
        ("\"from\": 0", "\"from\": 7", "node 2 has a link from 7"),
        ("\"from\": 1", "\"from\": 2", "two links from 2"),
        ("\"delayed\": true", "\"delayed\": false", "not listed before it"),
        ("\"weight\": 0.5", "\"wieght\": 0.5", "missing field `weight` at line 5"),
        ("\"weight\": 0.5", "\"weight\": 1e39", "out of range"),
        ("tanh", "swish", "expected one of `identity`"),
    ] {
        let error = Network::from_json(&V1.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_wrong_input_length_is_an_error() {
    let error = Network::from_json(V1).unwrap().try_activate(&[1.0]).unwrap_err();
    assert_eq!(error.to_string(), "the network takes 2 inputs but was given 1");
}
