//! Imports, against worked examples and neat-python's own files.

use std::{collections::BTreeSet, f64::consts::LN_2, fs, path::PathBuf};

use neatwork::{
    SettingsFile, TaskName,
    evolve::Objective,
    genome::{Activation, GenePool, Genome, LinkGene, Timing},
    prelude::*,
};
use neatwork_interop::{
    Error,
    neat_python::{self, Converted, Fate, Options},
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
        assert_eq!(neat_python::settings(&typed).unwrap().settings, clean.settings);
    }
}

#[test]
fn bad_settings_name_their_line() {
    for (from, to, message) in [
        ("0.1", "0,1", "line 6: conn_add_prob = 0,1"),
        ("0.1", "7", "line 6: conn_add_prob = 7"),
        ("conn_add_prob = 0.1", "initial_connection = partial", "line 6: initial_connection"),
        ("False", "maybe", "line 5: feed_forward"),
        ("pop = 3", "pop = 3\nPop = 4", "line 11: pop was already set on line 10"),
        ("pop = 3", "pop", "line 10: write `key = value`"),
    ] {
        let error = neat_python::settings(&CLEAN.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(matches!(neat_python::settings("[NEAT]\npop_size = 9"), Err(Error::NoGenome)));
}

fn convert(genome: &str) -> Converted {
    neat_python::settings(&format!("[DefaultGenome]\n{}", genome.replace(", ", "\n"))).unwrap()
}

fn fate(converted: &Converted, key: &str) -> Fate {
    converted.notes.iter().find(|note| note.key == key).unwrap().fate
}

/// A first generation with three inputs, which are 0 to 2, and the outputs 4 and 5. The bias is 3.
fn founders(genome: &str) -> (Vec<Genome>, GenePool) {
    let mut pool = GenePool::new(3, 2, convert(genome).settings.genome).unwrap();
    let mut rng = Seed(1).rng();
    (Vec::from_iter((0..200).map(|_| Genome::random(&mut pool, &mut rng))), pool)
}

fn connections(genome: &Genome) -> impl Iterator<Item = LinkGene> {
    genome.links().filter(|link| link.from != genome.bias())
}

/// In neat-python, a recurrent network delays just the links that leave a node.
fn is_synchronous(genome: &Genome) -> bool {
    genome.links().all(|link| (link.timing == Timing::Delayed) == (link.from > genome.bias()))
}

#[test]
fn starts_have_neat_pythons_links_and_a_bias_for_every_node() {
    // neat-python 2.0's counts: feed-forward with no hidden nodes and with two, then recurrent.
    for (start, counts, shapes_differ) in [
        ("", [0, 0, 0, 0], false),
        ("initial_connection = unconnected", [0, 0, 0, 0], false),
        ("initial_connection = full", [6, 10, 8, 14], false),
        ("initial_connection = full_direct", [6, 16, 8, 20], false),
        ("initial_connection = partial 0.25", [2, 2, 2, 4], true),
        ("initial_connection = partial_direct 0.75", [4, 12, 6, 15], true),
        ("initial_connection = fs_neat", [2, 2, 2, 2], true),
        ("initial_connection = fs_neat_hidden", [2, 4, 2, 4], true),
    ] {
        for ((forward, hidden), count) in
            [(true, 0), (true, 2), (false, 0), (false, 2)].into_iter().zip(counts)
        {
            let file = format!("feed_forward = {forward}, num_hidden = {hidden}, {start}");
            let (genomes, _) = founders(&file);
            for genome in &genomes {
                assert_eq!(connections(genome).count(), count, "{file}");
                assert_eq!(genome.links().len(), count + 2 + hidden, "{file}");
                assert!(forward || is_synchronous(genome), "{file}");
            }
            let ends =
                |genome| BTreeSet::from_iter(connections(genome).map(|link| (link.from, link.to)));
            let shapes = BTreeSet::from_iter(genomes.iter().map(ends));
            assert_eq!(shapes.len() > 1, shapes_differ, "{file}");
        }
    }
}

#[test]
fn a_recurrent_genome_stays_synchronous_as_it_grows() {
    let (mut genomes, mut pool) = founders("feed_forward = False, initial_connection = fs_neat");
    let (genome, mut rng) = (&mut genomes[0], Seed(2).rng());
    for _ in 0..20 {
        genome.add_node(&mut pool, &mut rng);
        genome.add_link(&mut pool, &mut rng);
    }
    assert_eq!(genome.links().len(), 4 + 20 * 3);
    assert!(is_synchronous(genome));
}

#[test]
fn new_nodes_take_the_default_activation_and_only_mutation_draws_from_the_options() {
    use Activation::{Abs, Relu, Tanh};
    let seen = |genomes: &[Genome], index: usize| {
        let found = |activation: &&Activation| {
            genomes.iter().any(|genome| genome.nodes()[index].activation == **activation)
        };
        Vec::from_iter(Activation::ALL.iter().filter(found).copied())
    };
    let file = "num_hidden = 1, initial_connection = full, activation_options = abs relu tanh, activation_mutate_rate = 0.1";
    for default in ["", "activation_default = random"] {
        let (genomes, _) = founders(&format!("{file}, {default}"));
        assert_eq!([0, 2].map(|index| seen(&genomes, index)), [[Tanh, Relu, Abs]; 2]);
    }
    let (mut genomes, mut pool) = founders(&format!("{file}, activation_default = tanh"));
    let mut rng = Seed(2).rng();
    genomes.iter_mut().for_each(|genome| genome.add_node(&mut pool, &mut rng));
    let mut nodes = genomes.iter().flat_map(Genome::nodes);
    assert!(nodes.all(|node| (node.activation, node.gain) == (Tanh, 2.5)));
    genomes.iter_mut().for_each(|genome| genome.change_activation(&pool, &mut rng));
    assert_eq!(seen(&genomes, 0), [Tanh, Relu, Abs]);
}

#[test]
fn starting_weights_and_biases_keep_their_means_and_spreads() {
    let (genomes, _) = founders(
        "initial_connection = full, weight_init_mean = 0.5, weight_init_stdev = 0, bias_init_mean = 3, bias_init_stdev = 0.5, bias_init_type = uniform",
    );
    assert!(genomes.iter().flat_map(connections).all(|link| link.weight == 0.5));
    let biases = genomes.iter().flat_map(Genome::links).filter(|link| link.from.0 == 3);
    let tenths = BTreeSet::from_iter(biases.map(|link| (link.weight * 10.0) as i32));
    assert_eq!(tenths, (20..40).collect());

    let (unbiased, _) = founders("bias_init_mean = 0, bias_init_stdev = 0, bias_mutate_rate = 0");
    assert_eq!(unbiased[0].network().activate(&[1.0; 3]), [0.5; 2]);
}

#[test]
fn rates_are_those_that_neat_python_applies() {
    let genome = convert(
        "weight_mutate_rate = 0.8, weight_replace_rate = 0.5, single_structural_mutation = True, conn_add_prob = 0.9, node_add_prob = 0.6",
    )
    .settings
    .genome;
    assert_eq!((genome.mutated_share, genome.redraw_weight), (1.0, 0.2));
    assert_eq!((genome.add_link, genome.add_node), (0.6, 0.4));
}

#[test]
fn the_keys_of_2_1_have_counterparts() {
    let file = |excess, target| {
        convert(&format!(
            "feed_forward = True, compatibility_excess_coefficient = {excess}, compatibility_disjoint_coefficient = 2, [DefaultSpeciesSet], target_num_species = {target}, compatibility_threshold = 3, [DefaultReproduction], interspecies_crossover_prob = 0.05"
        ))
    };
    for (converted, excess, target) in [(file("3", "70"), 3.0, 70), (file("auto", "none"), 2.0, 10)]
    {
        let Settings { compatibility, breeding, .. } = &converted.settings;
        assert_eq!((compatibility.excess, compatibility.disjoint), (excess, 2.0));
        assert_eq!((breeding.target_species, breeding.interspecies), (Some(target), 0.05));
        assert!(breeding.max_species > target);
        assert!(converted.notes.iter().all(|note| note.fate != Fate::Unused));
    }
}

#[test]
fn only_what_means_the_same_is_called_carried() {
    for (file, key, expected) in [
        (
            "response_init_mean = 1, response_init_stdev = 0, response_mutate_rate = 0",
            "response_init_mean",
            Fate::Carried,
        ),
        (
            "response_init_mean = 5, response_init_stdev = 0, response_mutate_rate = 0",
            "response_init_mean",
            Fate::Approximated,
        ),
        (
            "aggregation_default = sum, aggregation_options = sum max",
            "aggregation_default",
            Fate::Carried,
        ),
        (
            "aggregation_default = random, aggregation_options = sum max",
            "aggregation_default",
            Fate::Approximated,
        ),
        ("activation_default = sinc", "activation_default", Fate::Approximated),
        ("enabled_default = random", "enabled_default", Fate::Approximated),
        (
            "feed_forward = 1, [DefaultStagnation], max_stagnation = 9",
            "max_stagnation",
            Fate::Approximated,
        ),
    ] {
        assert_eq!(fate(&convert(file), key), expected, "{file}");
    }
}

#[test]
fn a_criterion_of_min_is_never_guessed() {
    use Objective::{Maximize, Minimize};
    let file = "[NEAT]\nfitness_criterion = min\n[DefaultGenome]\nfeed_forward = True\n";
    let objective = |objective, more: &str| {
        let converted = Options { objective, dt: None }.settings(&format!("{file}{more}"));
        converted.map(|converted| converted.settings.goal.objective)
    };
    // Every version ignores a genome's unknown keys.
    for more in ["", "compatibility_excess_coefficient = 1"] {
        assert!(matches!(objective(None, more), Err(Error::NoObjective { line: 2 })));
    }
    for given in [Minimize, Maximize] {
        assert_eq!(objective(Some(given), "").unwrap(), given);
    }
    assert_eq!(
        objective(None, "[DefaultReproduction]\nspawn_method = smoothed").unwrap(),
        Minimize
    );
}

#[test]
fn no_task_changes_an_imported_search() {
    let converted = convert("conn_add_prob = 0.5");
    let file = SettingsFile::parse(&converted.toml).unwrap();
    let search = |settings: Settings| {
        (settings.run, settings.genome, settings.compatibility, settings.breeding)
    };
    for &task in TaskName::ALL {
        assert_eq!(
            search(file.settings(None, Some(task))),
            search(converted.settings.clone()),
            "{task}"
        );
    }
}

#[test]
fn a_file_for_another_kind_of_search_is_told_what_it_became() {
    for (file, told) in [
        ("[IZGenome], feed_forward = False, a_init_mean = 0.02", "do not spike"),
        ("feed_forward = True, [Novelty], k = 10", "reward fitness alone"),
        ("feed_forward = True, [Substrate], function = tanh", "evolve a network directly"),
        ("feed_forward = False, time_constant_init_mean = 0.1", "start at one call"),
        ("feed_forward = True, [Pareto], elitism = 1", "[Pareto] is read as [DefaultReproduction]"),
        ("activation_options = sinc tanh", "left out: \"sinc\""),
    ] {
        let Converted { warnings, toml, .. } = convert(file);
        assert!(warnings.len() == 1 && warnings[0].contains(told), "{warnings:?}");
        assert!(toml.contains(told));
    }
    assert!(convert("feed_forward = True").warnings.is_empty());
    let saved = "feed_forward = False, time_constant_init_mean = 1.0, time_constant_init_stdev = 0.0, time_constant_mutate_rate = 0.0";
    assert_eq!(convert(saved).settings.genome.time_constant, None);
}

#[test]
fn a_ctrnns_settings_evolve_its_time_constants() {
    let text = "[NEAT]\npop_size = 100\n[DefaultGenome]\nfeed_forward = False\ninitial_connection = full\n\
        activation_default = identity\nconn_add_prob = 0\nnode_add_prob = 0\nweight_mutate_power = 0.2\n\
        time_constant_init_mean = 0.04";
    let converted = Options { dt: Some(0.02), ..Options::default() }.settings(text).unwrap();
    assert!(converted.warnings.is_empty() && converted.settings.genome.time_constant == Some(2.0));
    // A node's last link reads its own last value, and its weight is the share that a call keeps.
    let kept = |net: &Network| net.wiring().nodes().last().unwrap().1.last().unwrap().weight;
    let neat = || Neat::new(1, 1).settings(converted.settings.clone()).seed(1);
    let first = neat().start().unwrap().ask().networks;
    assert!(first.iter().all(|net| (kept(net) - libm::expf(-0.5)).abs() < 1e-6));
    let miss = |net: &mut Network| (kept(net) - libm::expf(-0.02)).abs();
    assert!(neat().minimize().max_generations(30).run(miss).unwrap().fitness < 1e-3);

    let forward =
        Options { dt: Some(0.02), ..Options::default() }.settings(&text.replace("False", "True"));
    assert!(forward.unwrap_err().to_string().contains("only for CTRNN"));
}

#[test]
fn maxabs_takes_the_first_of_equals_in_the_file() {
    let link = |from, weight| json!({"from": from, "to": 0, "weight": weight, "enabled": true});
    for (connections, expected) in
        [([link(-1, 1), link(-2, -1)], [1.0, -2.0]), ([link(-2, -1), link(-1, 1)], [-1.0, -2.0])]
    {
        let file = json!({"format_version": "1.0", "network_type": "feedforward",
            "topology": {"input_keys": [-1, -2], "output_keys": [0]}, "connections": connections,
            "nodes": [{"id": 0, "activation": {"name": "identity"}, "aggregation": {"name": "maxabs"}, "bias": 0, "response": 1}]});
        let mut network = neat_python::network(&file.to_string()).unwrap();
        assert_eq!([[1.0, 1.0], [1.0, 2.0]].map(|row| network.activate(&row)[0]), expected);
    }
}

/// An input feeds node 1, with a time constant of 2, which feeds the output, with one of 4.
fn ctrnn(version: &str) -> Value {
    let node = |id, time_constant| json!({"id": id, "activation": {"name": "identity"}, "aggregation": {"name": "sum"}, "bias": 0, "response": 1, "time_constant": time_constant});
    let link = |from, to| json!({"from": from, "to": to, "weight": 1, "enabled": true});
    json!({"format_version": "1.0", "network_type": "ctrnn", "metadata": {"neat_python_version": version},
        "topology": {"input_keys": [-1], "output_keys": [1, 0]},
        "nodes": [node(0, 4), node(1, 2)], "connections": [link(-1, 1), link(1, 0)]})
}

#[test]
fn a_ctrnn_steps_as_its_version_does() {
    let run = |version, dt| {
        let options = Options { dt: Some(dt), objective: None };
        let mut network = options.network(&ctrnn(version).to_string()).unwrap();
        [(); 5].map(|()| <[f32; 2]>::try_from(network.activate(&[8.0])).unwrap())
    };
    // What neat-python 2.0 returns.
    let lagged = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [6.0, 1.0], [6.0, 2.25]];
    assert_eq!([run("2.0.0", 1.0), run("1.1.0", 1.0)], [lagged; 2]);
    // By hand: in this time, node 1 closes three quarters of its gap, and the output half.
    let exact = [[6.0, 0.0], [7.5, 3.0], [7.875, 5.25], [7.96875, 6.5625], [7.9921875, 7.265625]];
    assert_eq!([run("2.1.0", 4.0 * LN_2), run("2.10rc1", 4.0 * LN_2)], [exact; 2]);
}

#[test]
fn a_ctrnn_that_cannot_be_stepped_is_refused_by_name() {
    let mut timeless = ctrnn("2.1.0");
    timeless["nodes"][0]["time_constant"] = json!(0);
    for (file, dt, named) in [
        (ctrnn("2.1.0"), 0.0, "dt = 0"),
        (ctrnn("2.1.0"), f64::NAN, "dt = NaN"),
        (ctrnn("2.1.0"), 1e-9, "longer dt"),
        (ctrnn("2.0.0"), 1e300, "shorter dt"),
        (ctrnn(""), 0.1, "neat_python_version"),
        (timeless, 0.1, "node 0 needs a time_constant"),
        (example("recurrent"), 0.1, "only for CTRNN"),
    ] {
        let error =
            Options { dt: Some(dt), objective: None }.network(&file.to_string()).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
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
        ("/network_type", json!("ctrnn"), "--dt"),
        ("/network_type", json!("iznn"), "spiking"),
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
