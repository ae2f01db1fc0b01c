//! Settings files.

use crate::runs::common::*;
use neatwork::{SettingsFile, TaskName, prelude::*};

fn read(text: &str) -> Result<Settings, String> {
    SettingsFile::parse(text)
        .map(|file| file.settings(None, None))
        .map_err(|error| error.to_string())
}

#[test]
fn written_settings_read_back_equal() {
    for (preset, &task) in
        PRESETS.into_iter().flat_map(|preset| TaskName::ALL.iter().map(move |task| (preset, task)))
    {
        let mut settings = Settings::new(preset, Some(task));
        assert_eq!(read(&settings.to_toml()), Ok(settings.clone()));
        settings.run.seed = Some(Seed(u64::MAX));
        settings.run.start_from = vec!["C:\\My \"Runs\"\\é\n\x7f.json".into()];
        (settings.goal.target, settings.genome.add_link) = (Some(-1e300), 0.1 + 0.2);
        assert_eq!(read(&settings.to_toml()), Ok(settings));
    }
}

#[test]
fn a_value_that_the_preset_sets_stays_unset_in_a_saved_file() {
    let mut settings = Settings::new(Preset::Classic, None);
    settings.run.population = None;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    settings.save(&path).unwrap();

    let mut oversized = settings.clone();
    oversized.run.start_from = vec!["x".repeat(SettingsFile::MAX_BYTES as usize)];
    assert!(oversized.save(&path).unwrap_err().to_string().contains("limit of 1 MiB"));
    assert_eq!(SettingsFile::load(&path).unwrap().settings(None, None), settings);
    assert!(read("add_link = 'unset'").unwrap_err().contains("it must be a number"));
}

#[test]
fn a_partial_file_is_laid_over_its_preset_however_it_was_typed() {
    let mut expected = Settings::new(Preset::Classic, None);
    (expected.run.population, expected.breeding.threshold) = (Some(40), 2.0);
    for text in [
        "[run]\npreset = \"classic\"\npopulation = 40\n[breeding]\nthreshold = 2.0\n",
        "\u{feff}[run]\r\npreset = \"classic\"\r\npopulation = 40.0\r\n\r\n[breeding]\r\nthreshold = 2",
        "Version = 1\n[RUN]\nPreset = 'Classic'\nPOPULATION = 4e1\n[Breeding]\nThreshold = 2",
        "preset = 'classic'\npopulation = 40\nbreeding.threshold = 2",
    ] {
        assert_eq!(read(text), Ok(expected.clone()));
    }
}

#[test]
fn errors_give_the_key_the_value_and_the_cure() {
    for (text, message) in [
        (
            "[genome]\nadd_link = 1.5",
            "genome.add_link = 1.5 is not allowed: it must be from 0 to 1",
        ),
        (
            "[genome]\nadd_link = nan",
            "genome.add_link = inf or nan is not allowed: it must be from 0 to 1",
        ),
        (
            "[genome]\nadd_link = 'often'",
            "genome.add_link = \"often\" is not allowed: it must be a number, from 0 to 1",
        ),
        (
            "[run]\npopulation = -3",
            "run.population = -3 is not allowed: it must be a whole number, from 2 to 10000000",
        ),
        (
            "[run]\npreset = 'neat'",
            "run.preset = \"neat\" is not allowed: it must be `default` or `classic`",
        ),
        (
            "[run]\npopulaton = 3",
            "there is no setting run.populaton; the nearest is run.population",
        ),
        (
            "[genom]\nadd_link = 0",
            "there is no setting genom.add_link; the nearest is genome.add_link",
        ),
        ("[goal]\nseed = 3", "the nearest is run.seed"),
        ("seed = 1\n[run]\nseed = 2", "run.seed is set twice"),
        ("version = 2", "version = 2 is not allowed"),
        ("\n[run", "line 2"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert!(serde_json::from_str::<Settings>(r#"{"genome": {"add_link": 2}}"#).is_err());
}

/// Tries both ends of each range and each name that the file's comments offer.
#[test]
fn every_documented_value_runs() {
    let (mut section, mut values, mut tried) = (String::new(), Vec::<String>::new(), 0);
    for line in Settings::default().to_toml().lines().skip(2).filter(|line| !line.is_empty()) {
        let unset = line.strip_prefix("# ").and_then(|line| line.strip_suffix(" is not set."));
        if let Some(name) = line.strip_prefix('[') {
            section = name.replace(']', "");
        } else if let Some(range) = line.strip_prefix("# It must be from ") {
            values = range.trim_end_matches('.').split(" to ").map(String::from).collect();
        } else if line.starts_with('#') && unset.is_none() {
            values.extend(line.split('"').skip(1).step_by(2).map(|name| format!("'{name}'")));
        } else {
            let key = unset.or(line.split(' ').next()).unwrap();
            // The largest population and starting network are too slow here.
            values.truncate(if ["population", "start_hidden", "body_genes"].contains(&key) {
                1
            } else {
                usize::MAX
            });
            for (value, preset) in
                values.drain(..).flat_map(|value| PRESETS.map(|preset| (value.clone(), preset)))
            {
                let settings = SettingsFile::parse(&format!("{section}.{key} = {value}"))
                    .unwrap()
                    .settings(Some(preset), None);
                match Neat::new(2, 1).settings(settings).seed(1).max_evaluations(1500).run(xor) {
                    Ok(outcome) => assert!(outcome.fitness.is_finite()),
                    Err(error) => {
                        let is_refused = key == "max_links" && value == "0"
                            || value == "'boxes'" && error.to_string().contains("substrate.layers")
                            || value == "'self_play'" && error.to_string().contains("run by")
                            || key == "search" && error.to_string().contains("behaviour");
                        assert!(is_refused, "{key} = {value}: {error}")
                    }
                }
                tried += 1;
            }
        }
    }
    assert!(tried > 180, "{tried}");
}

#[test]
fn a_tasks_options_are_saved_with_that_task_or_when_changed() {
    let options = |settings: &Settings| -> Vec<String> {
        settings
            .entries()
            .into_iter()
            .map(|(key, _)| key)
            .filter(|key| key.starts_with("task."))
            .collect()
    };
    let mut settings = Settings::new(Preset::Default, Some(TaskName::Vacuum));
    assert_eq!(options(&settings), ["task.name", "task.grid", "task.furniture"]);
    assert!(!settings.to_toml().contains("tracks"));

    settings.task.maze = "hard".into();
    assert_eq!(options(&settings), ["task.name", "task.maze", "task.grid", "task.furniture"]);
    assert_eq!(read(&settings.to_toml()), Ok(settings));
    assert!(serde_json::from_str::<Settings>(r#"{"task": {"mase": "hard"}}"#).is_err());
    assert!(read("task.grid = 101").unwrap_err().contains("from 1 to 100"));
}

/// A digest of what every network in a short run computes, and of any QD score.
fn trace(settings: &Settings) -> u64 {
    let mut digest = 0u64;
    let fitness = |net: &mut Network, _| {
        let point = [[1.0, 0.0], [0.3, 1.0], [1.0, 1.0], [0.0, 0.2]].map(|x| net.activate(&x)[0]);
        digest = point.iter().fold(digest, |sum, x| sum.wrapping_mul(31) ^ u64::from(x.to_bits()));
        Evaluation::new(xor(net).into()).with_behaviour(point)
    };
    let neat = Neat::new(2, 1).settings(settings.clone()).seed(1).max_evaluations(1500);
    let map = neat.run_local(fitness).unwrap().findings.map;
    digest ^ map.map_or(0, |map| map.qd_score.to_bits())
}

#[test]
fn a_setting_is_called_ignored_exactly_if_changing_it_changes_nothing() {
    let common = "population = 40\nstart_hidden = 1\nhidden_activations = ['tanh', 'sin']
        add_node = 0.3\nbounds = [[0, 1], [0, 1]]\nnoise = 'absent'";
    let changes = "adaptation.step = 0.1; breeding.survival = 0.9; compatibility.weight = 30; \
        average_weights = 1; stay_disabled = 0; change_activation = 1; mutate_weights = 0.2; \
        weight_step = 0.1; nudge = 'gaussian'; mutated_share = 0.4; redraw_weight = 0.9; \
        toggle_link = 1; enable_link = 1; delete_link = 0.5; delete_node = 0.5; add_link = 0.9; \
        new_weight = 0.1; neighbours = 1; metric = 'point_wise'; blend = 0.9; \
        births = 3; mating = 0.1; cells = 2; frontier = 1; centroids = 7; newcomers = 0.9";
    let searches = ["objective", "novelty", "blend", "local", "elites", "random", "pareto"]
        .map(|search| format!("search = '{search}'"));
    let strategies =
        ["preset = 'classic'", "strategy = 'plus'", "strategy = 'species'", "strategy = 'steady'"];
    // Beside mutants, no Gaussian emitter starts in so short a run.
    let gaussians = "gaussians = 1; batch_size = 40; initial_step = 3; growth = 1; \
        learning_rate = 1; floor = 3; newcomers = 0.9; weight_step = 0.1";
    let cases = searches.iter().map(String::as_str).chain(strategies).map(|one| (one, changes));
    let emitters = ["search = 'elites'\nmutants = 0", "search = 'elites'\npreset = 'classic'"];
    for (search, changes) in cases.chain(emitters.map(|one| (one, gaussians))) {
        let unchanged = read(&format!("{common}\n{search}")).unwrap();
        assert_eq!(unchanged.ignored(), [""; 0]);
        let expected = trace(&unchanged);
        for change in changes.split("; ") {
            let changed = read(&format!("{common}\n{search}\n{change}")).unwrap();
            let is_ignored = changed != unchanged && trace(&changed) == expected;
            assert_eq!(changed.ignored().len(), usize::from(is_ignored), "{search}, {change}");
        }
    }
}

#[test]
fn a_choice_holds_even_if_it_is_a_default() {
    let add_link =
        |neat: Neat| neat.search(Reward::Novelty).start().unwrap().settings().genome.add_link;
    let from = |settings| Neat::new(2, 1).settings(settings);
    assert_eq!(add_link(from(Settings::default())), 0.1);
    assert_eq!(
        add_link(from(Settings::default()).configure(|all| all.genome.add_link = 0.02)),
        0.02
    );
    assert_eq!(add_link(from(read("add_link = 0.02").unwrap())), 0.02);
    assert_eq!(add_link(from(read(&Settings::default().to_toml()).unwrap())), 0.1);

    let novelty = Neat::new(2, 1).configure(|all| all.run.search = Reward::Novelty);
    let run = novelty.configure(|all| all.genome.add_link = 0.02).start().unwrap();
    assert_eq!(run.settings().genome.add_link, 0.02);

    let wide = || Neat::new(300, 200).seed(1).preset(Preset::Classic).population(2);
    let max_links = |neat: Neat| neat.start().unwrap().settings().genome.max_links;
    let written = read(&Settings::new(Preset::Classic, None).to_toml()).unwrap();
    assert_eq!([wide(), wide().settings(written)].map(max_links), [120_400; 2]);
    let typed = read("preset = 'classic'\nmax_links = 100000").unwrap();
    let chosen = [wide().configure(|all| all.genome.max_links = 100_000), wide().settings(typed)];
    assert_eq!(chosen.map(max_links), [100_000; 2]);
}
