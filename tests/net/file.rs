//! The network file, as written and as people mangle it.

use neatwork_net::{Activation, Network, Node, Source, Timing, Wiring};

const V1: &str = include_str!("../../crates/neatwork-net/tests/fixtures/network-v1.json");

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
fn version_2_runs_its_table() {
    let mut network = Network::from_json(include_str!(
        "../../crates/neatwork-net/tests/fixtures/network-v2.json"
    ))
    .unwrap();
    for (input, wanted) in [(-3.0, 0.0), (0.7, 1.4), (500.0, 1000.0)] {
        assert!((network.activate(&[input])[0] - wanted).abs() < 1e-3);
    }
    assert!(network.to_json().contains("\"version\": 2"));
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
        ("\"version\": 1", "\"version\": 3", "format version 3"),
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
        ("\"inputs\": 2", "\"inputs\": 2, \"inputs\": 3", "duplicate field `inputs`"),
        ("\"nodes\"", "\"nodez\"", "missing field `nodes`"),
        ("\"tanh\"", "{\"table\": 0}", "node 2 has table 0, but \"neatwork-tables\" lists 0"),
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

/// Every optional key, with another program's keys of each JSON type.
const FULL: &str = r#"{
  "format": "neatwork-network",
  "version": 1,
  "inputs": 1,
  "outputs": [
    2
  ],
  "input_names": [
    "x"
  ],
  "output_names": [
    "y"
  ],
  "body": [
    0.1
  ],
  "nodes": [
    {
      "id": 1,
      "activation": "tanh",
      "gain": 1.0,
      "bias": 1e-45,
      "links": []
    },
    {
      "id": 2,
      "activation": "abs",
      "gain": 3.4028235e+38,
      "bias": 0.0,
      "aggregation": "max",
      "links": [
        {
          "from": 0,
          "weight": -0.3,
          "delayed": true
        }
      ]
    }
  ],
  "level editor": {
    "tags": [
      null,
      true,
      -7,
      0.1,
      "boss"
    ]
  }
}
"#;

#[test]
fn a_network_round_trips_inside_a_games_own_save() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Game {
        brains: Vec<Network>,
        level: u32,
    }
    let [full, plain] = [FULL, V1].map(|text| Network::from_json(text).unwrap());
    assert_eq!(full.to_json(), FULL);
    let game = Game { brains: vec![full, plain, Network::default()], level: 7 };

    assert_eq!(game, postcard::from_bytes(&postcard::to_stdvec(&game).unwrap()).unwrap());
    assert_eq!(game, bincode::deserialize(&bincode::serialize(&game).unwrap()).unwrap());
    assert_eq!(game, ron::from_str(&ron::to_string(&game).unwrap()).unwrap());
    let pretty = ron::ser::PrettyConfig::new().struct_names(true);
    assert_eq!(game, ron::from_str(&ron::ser::to_string_pretty(&game, pretty).unwrap()).unwrap());
    assert_eq!(game, serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap());
    let mut cbor = Vec::new();
    ciborium::into_writer(&game, &mut cbor).unwrap();
    assert_eq!(game, ciborium::from_reader(&cbor[..]).unwrap());
}

#[test]
fn cbor_with_the_keys_of_the_json_opens() {
    let (value, mut cbor) = (serde_json::from_str::<serde_json::Value>(V1).unwrap(), Vec::new());
    ciborium::into_writer(&value, &mut cbor).unwrap();
    assert_eq!(Network::from_json(V1).unwrap(), ciborium::from_reader(&cbor[..]).unwrap());
}

/// One layer in which each of `outputs` nodes reads the first `links` inputs.
fn layer(inputs: usize, links: usize, outputs: usize, bias: f32) -> Network {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(inputs, outputs);
    for _ in 0..outputs {
        for from in 0..links {
            builder.link(Source { timing: Timing::Direct, from }, -1e-5 / (from + 7) as f32);
        }
        builder.node(Node::new(Activation::Tanh, 1.0, bias));
    }
    builder.finish(inputs..inputs + outputs);
    wiring.into()
}

#[test]
fn what_would_not_load_is_not_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sound) = (folder.path().join("net.json"), layer(2, 2, 1, 0.5));
    sound.save(&path).unwrap();
    for (network, cause) in [
        (Network::default(), "\"outputs\" is empty"),
        (layer(2, 2, 1, f32::NAN), "node 2 has a number"),
        (layer(neatwork_net::MAX_INPUTS + 1, 1, 1, 0.0), "the limit is 1000000"),
    ] {
        let error = network.save(&path).unwrap_err().to_string();
        assert!(error.contains("net.json") && error.contains(cause), "{error}");
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap(), sound.to_json());
}

#[test]
fn a_layer_of_2000_by_2000_saves_and_loads() {
    let folder = tempfile::tempdir().unwrap();
    let (path, network) = (folder.path().join("net.json"), layer(2000, 2000, 2000, 0.5));
    network.save(&path).unwrap();
    assert!(Network::load(&path).unwrap() == network);
}
