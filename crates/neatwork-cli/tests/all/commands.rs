//! The commands, as a user types them.

mod overwriting;

use crate::common::*;

#[test]
fn a_run_saves_a_champion_that_eval_confirms_and_settings_that_repeat_it() {
    let sandbox = Sandbox::new();
    for task in ["xor", "single-pole", "double-pole", "double-pole-hidden"] {
        let run = sandbox.json(&format!("run {task}")).remove(0);
        let folder = format!("runs/{task}-{}", run["seed"]);
        assert!(run["solved"] == true && run["task"] == task, "{run}");
        for key in [
            "evaluations",
            "generations",
            "hidden_nodes",
            "connections",
            "mean_connections",
            "steps",
            "tests",
            "seconds",
        ] {
            assert!(run[key].is_number(), "{key}");
        }
        let score =
            sandbox.json(&format!("eval {task} {folder}/champion.json --trials 3")).remove(0);
        assert!(
            score["fitness"] == run["fitness"] && score["solved"] == true && score["sd"] == 0.0,
            "{run} {score}"
        );

        sandbox.ok(&format!("run {task} --config {folder}/config.toml --threads 5 --simd off"));
        for file in ["champion.json", "history.csv", "config.toml"] {
            assert!(
                sandbox.read(&format!("{folder}/{file}"))
                    == sandbox.read(&format!("{folder}-2/{file}")),
                "{run}"
            );
        }
    }
}

#[test]
fn budgets_are_exact_and_runs_take_consecutive_seeds() {
    let sandbox = Sandbox::new();
    let runs = sandbox.json(
        "run xor --preset classic --seed 7 --runs 2 --keep-going --generations 80 --out many",
    );
    assert!(
        runs.iter().zip(7..).all(|(run, seed)| run["seed"] == seed && run["evaluations"] == 12_000)
    );
    assert!(sandbox.path("many/seed-8/champion.json").exists());
    sandbox.refuses("run xor --seed 6 --runs 2 --out many", "already holds a run");
    assert!(!sandbox.path("many/seed-6").exists());

    let run = sandbox
        .json("run double-pole --seed 1 --max-evaluations 777 --max-steps 3 --no-save")
        .remove(0);
    assert!(
        run["evaluations"] == 777
            && run["solved"] == false
            && run["fitness"] == 3.0
            && !sandbox.path("runs").exists()
    );
}

#[test]
fn flags_override_the_file_which_overrides_the_preset() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "[run]\npopulation = 40\nseed = 1\n[goal]\nmax_evaluations = 9");
    let config = sandbox.ok(
        "config double-pole-hidden --preset classic --config mine.toml --seed 2 --generations 5",
    );
    for line in [
        "population = 40",
        "seed = 2",
        "threshold = 4.0",
        "max_generations = 5",
        "# max_evaluations is not set.",
    ] {
        assert!(config.lines().any(|printed| printed == line), "{line}");
    }
}

#[test]
fn settings_that_the_search_ignores_are_named_once() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "threshold = 2\nadd_node = 0.1");
    for (command, count) in [
        ("run xor", 1),
        ("run xor --preset classic", 0),
        ("compare xor --arm a --arm b=--preset=classic", 1),
    ] {
        let arguments = format!("{command} --config mine.toml --runs 2 --generations 1 --no-save");
        let remarks = String::from_utf8(sandbox.feed(&arguments, "").stderr).unwrap();
        assert_eq!(remarks.matches("settings: breeding.threshold\n").count(), count, "{remarks}");
    }
}

#[test]
fn baselines_are_scored() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("eval double-pole --baseline idle"), "Fitness 22: not solved.\n");
    assert_eq!(sandbox.ok("eval double-pole --baseline lqr"), "Fitness 100000: solved.\n");
    sandbox.refuses("eval xor --baseline lqr", "single-pole or double-pole");
}

#[test]
fn eval_holds_the_mean_to_the_target_of_the_task_or_the_file() {
    let sandbox = Sandbox::new();
    for (task, target) in [("cart-pole", 475.0), ("acrobot", -100.0), ("mountain-car", 90.0)] {
        assert_eq!(sandbox.json(&format!("run {task} --seed 1 --out {task}"))[0]["solved"], true);
        let eval = |who: &str| sandbox.json(&format!("eval {task} {who} --trials 100")).remove(0);
        let champion = eval(&format!("{task}/champion.json"));
        assert!(champion["solved"] == true && champion["fitness"].as_f64() >= Some(target));
        assert_eq!(eval("--baseline idle")["solved"], false);
    }
    assert_eq!(
        sandbox.ok("eval acrobot --baseline idle --max-steps 50"),
        "Fitness -50: not solved. The target is a mean of -100 in whole episodes.\n"
    );
    let said = sandbox.ok("run acrobot --max-steps 50 --max-evaluations 50 --seed 1 --json");
    assert!(said.contains(r#""solved":false"#), "{said}");
    for (goal, baseline, verdict) in [
        ("target = 22", "idle", "Fitness 22: solved. The target is a mean of 22.\n"),
        ("target = 22.0001", "idle", "Fitness 22: not solved. The target is a mean of 22.0001.\n"),
        ("target = 30\nobjective = 'minimize'", "idle", "Fitness 22: solved."),
        ("target = 200000", "lqr", "Fitness 100000: not solved."),
    ] {
        sandbox.write("goal.toml", format!("[goal]\n{goal}"));
        let said =
            sandbox.ok(&format!("eval double-pole --baseline {baseline} --config goal.toml"));
        assert!(said.starts_with(verdict), "{said}");
    }
}

const ADDER: &str = r#"{"format": "neatwork-network", "version": 1, "inputs": 2, "input_names": ["a", "b"], "outputs": [2, 0],
  "nodes": [{"id": 2, "activation": "identity", "gain": 1, "bias": 0, "links": [
    {"from": 1, "weight": 1, "delayed": false}, {"from": 2, "weight": 1, "delayed": true}]}]}"#;

#[test]
fn activate_keeps_state_and_reads_rows_as_people_save_them() {
    let sandbox = Sandbox::new();
    sandbox.write("net.json", ADDER);
    for rows in [
        "1,0.5\n2,3\n",
        "\u{feff}1, 0.5\r\n\r\n,\r\n\"2\",3,",
        "My data\nA;B\n1;0,5\n2;3\n",
        "1\t.5\n2e0\t+3\n",
        " 1 0.5\n2  3\n",
        "a,b\r1,0.5\r\r2,3\r",
        "1,000\t0,500\r\n2,000\t3,000\r\n",
        "1|0,5\n2|3",
        "\"1,0\",\"0,5\"\n2,3",
        "b,a\n0.5,1\n3,2",
        "a\nB (m);A [s]\nm;s\n0,5;1\n3;2",
        ",note,b,a\n0,\"1,250\",0.5,1\n1,,3,2",
        "b\ta\tnote\n0.5\t1\t\n3\t2\tlate",
        "# a b\n1 0.5\n2 3",
        "first,second\n1,0.5\n2,3",
    ] {
        assert_eq!(
            String::from_utf8(sandbox.feed("activate net.json", rows).stdout).unwrap(),
            "0.5,1.0\n3.5,2.0\n",
            "{rows}"
        );
    }
    for (rows, cause) in [
        ("1,2\n1,2,3\n", "line 2: the network takes 2 inputs but was given 3"),
        ("1,2\nx,y\n", "line 2: \"x\" is not a finite number"),
        ("1,2\r\n\r3,4\nx,y\r", "line 4: \"x\""),
        ("1,250\t2\n", "line 1: the comma in \"1,250\" could mark decimals or thousands"),
        ("1,250.5\t2\n", "line 1: \"1,250.5\" is not a finite number"),
        ("1,nan\n", "line 1: \"nan\" is not a finite number"),
        ("x,y\n", "line 1: this is not a row of numbers"),
        (
            "b,c\n\n1,2\n",
            "line 1: the header names only some of the network's inputs, and lacks \"a\"",
        ),
        ("b,a,b\n1,2,3\n", "line 1: the header does not tell which one column is \"b\""),
        ("b,a\n7,1,2\n", "line 2: this row has 3 columns but the header on line 1 has 2"),
        ("# b a c\n1 2 3\n", "line 2: this row has 3 columns but the header on line 1 has 4"),
    ] {
        assert_fails(&sandbox.feed("activate net.json", rows), 2, cause);
    }
}

#[test]
fn a_formula_is_printed_unless_a_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("net.json", ADDER);
    let printed = sandbox.ok("export net.json --to formula");
    assert!(printed.ends_with("\n\ny0 = b + previous(y0)\ny1 = a\n"), "{printed}");
    sandbox.ok("export net.json --to formula --out net.txt");
    assert_eq!(sandbox.read("net.txt"), printed.as_bytes());
    sandbox.refuses("export net.json --to onnx", "give --out");
}

#[test]
#[cfg(unix)]
fn an_exported_header_is_included_twice_and_by_two_files() {
    let sandbox = Sandbox::new();
    sandbox.write("net.json", ADDER.replace("\"nodes\"", "\"body\": [0.25], \"nodes\""));
    sandbox.write("other.json", ADDER);
    sandbox.ok("export net.json --to c --out net.h");
    sandbox.ok("export other.json --to c --out other.h");
    sandbox.write("idle.c", "#include \"net.h\"\n");
    sandbox.write(
        "step.c",
        r#"#include "net.h"
        float step(net_state *s) { float x[] = {1, 3}, y[2]; net_step(s, x, y); return y[0]; }"#,
    );
    sandbox.write(
        "main.c",
        r#"#include <stdio.h>
        #include "net.h"
        #include "net.h"
        float step(net_state *s);
        int main(void) {
            net_state s = {{0}};
            float x[] = {1, 0.5f}, y[2];
            net_step(&s, x, y);
            printf("%g %g %g", y[0], step(&s), net_body[0]);
        }"#,
    );
    let shell = |script: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]).current_dir(sandbox.path("")).output().unwrap()
    };
    let built =
        shell("cc -std=c99 -pedantic -Wall -Wextra -Werror idle.c step.c main.c && ./a.out");
    assert_eq!(built.stdout, b"0.5 3.5 0.25", "{}", String::from_utf8_lossy(&built.stderr));

    sandbox.write("clash.c", "#include \"net.h\"\n#include \"other.h\"\n");
    assert_fails(&shell("cc -c clash.c"), 1, "net_state");
}

#[test]
fn bad_input_is_named_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("net.json", ADDER);
    sandbox.write("cut.json", &ADDER[..120]);
    sandbox.write("typo.toml", "[genome]\nadd_nod = 0.1");
    for (arguments, cause) in [
        ("run pole", "double-pole"),
        ("run xor --population 1", "run.population = 1"),
        ("run xor --threads 0", "threads = 0"),
        ("run xor --checkpoint-every 0", "'0' for '--checkpoint-every"),
        ("run xor --seed 18446744073709551615 --runs 2", "largest seed"),
        (
            "run xor --config typo.toml",
            "typo.toml: there is no setting genome.add_nod; the nearest is genome.add_node",
        ),
        ("run xor --config none.toml", "cannot read none.toml"),
        ("run xor --from net.json", "2 inputs and 2 outputs"),
        ("eval double-pole net.json", "net.json: the task has 6 inputs"),
        ("eval xor cut.json", "cut.json: not a neatwork network"),
        ("resume nowhere", "cannot read nowhere"),
    ] {
        sandbox.refuses(arguments, cause);
    }
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn compare_runs_each_arm_on_the_same_seeds() {
    let sandbox = Sandbox::new();
    let common = "xor --seed 3 --runs 6 --max-evaluations 50000";
    let arms = sandbox.json(&format!("compare {common} --arm new --arm old=--preset=classic --arm cut=--ablate=crossover --out study"));
    let runs = sandbox.json(&format!("run {common} --preset classic --no-save"));
    let mean = runs.iter().map(|run| run["evaluations"].as_f64().unwrap()).sum::<f64>() / 6.0;
    assert!(
        arms[1]["arm"] == "old" && arms[1]["solved"] == 6 && arms[1]["mean_evaluations"] == mean,
        "{}",
        arms[1]
    );
    assert!(
        arms[0]["p"].is_null()
            && arms[1]["p"].as_f64().unwrap() < 0.05
            && arms[2]["mean_evaluations"] != mean
    );
    assert_eq!(String::from_utf8(sandbox.read("study/runs.csv")).unwrap().lines().count(), 19);

    sandbox.refuses("compare xor --arm a --out study", "already holds a run");
    sandbox.refuses("compare xor --arm a=--speed", "in --arm a: unexpected argument '--speed'");
    sandbox.refuses("compare xor --arm a=--seed=1", "same seeds");
    sandbox.refuses("run xor --preset default --ablate growth", "classic for an ablation");
}

#[test]
fn the_report_can_be_written_again_and_its_command_repeats_the_run() {
    let sandbox = Sandbox::new();
    let command_in = |folder: &str| {
        let page = String::from_utf8(sandbox.read(&format!("{folder}/report.html"))).unwrap();
        std::fs::remove_file(sandbox.path(&format!("{folder}/report.html"))).unwrap();
        assert_eq!(sandbox.ok(&format!("report {folder}")).trim(), format!("{folder}/report.html"));
        assert!(sandbox.read(&format!("{folder}/report.html")) == page.as_bytes());
        page.split("<pre>neatwork ").nth(1).unwrap().split('<').next().unwrap().to_string()
    };
    assert!(
        sandbox
            .ok("run double-pole --preset classic --population 60 --generations 4 --out a")
            .contains("a/report.html")
    );
    sandbox.ok(&format!("{} --out b", command_in("a")));
    assert!(sandbox.read("a/report.html") == sandbox.read("b/report.html"));

    sandbox.ok("run xor --ablate crossover --generations 2 --out c");
    assert_eq!(command_in("c"), "run xor --config config.toml");
    sandbox.ok("compare xor --arm only --runs 2 --out d");
    assert!(command_in("d").starts_with("compare xor --arm only --runs 2 --seed "));
}

#[test]
fn a_history_that_a_spreadsheet_saved_is_reported_and_resumed_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    let run = "run xor --preset classic --seed 1 --population 20";
    sandbox.ok(&format!("{run} --generations 9 --out whole"));
    fn lines(text: &str, edit: impl Fn(&str) -> String) -> String {
        text.lines().map(|line| edit(line) + "\n").collect()
    }
    let edits: [fn(&str) -> String; 8] = [
        |text| text.replace(',', ";"),
        |text| {
            format!("\u{feff}{}", text.replace(',', ";").replace('.', ",").replace('\n', "\r\n"))
        },
        |text| lines(text, |line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        |text| lines(text, |line| format!("\"{line}\"")),
        |text| {
            format!(
                "My run\n\n{}",
                lines(text, |line| format!("note\t{}", line.replace(',', "\t")))
            )
        },
        |text| text.trim_end().into(),
        |text| {
            let (header, rows) = text.split_once('\n').unwrap();
            format!("{header}\n{}\n", Vec::from_iter(rows.lines().rev()).join("\n"))
        },
        // An earlier release added its own rows to such a file.
        |text| text.replace(',', ";") + text.lines().last().unwrap() + "\n",
    ];
    for (edit, folder) in edits.iter().zip(0..) {
        let file = |name: &str| format!("{folder}/{name}");
        sandbox.ok(&format!("{run} --generations 5 --out {folder}"));
        let page = sandbox.read(&file("report.html"));
        let edited = edit(&String::from_utf8(sandbox.read(&file("history.csv"))).unwrap());
        sandbox.write(&file("history.csv"), &edited);
        sandbox.ok(&format!("report {folder}"));
        assert!(sandbox.read(&file("report.html")) == page, "{edited}");
        sandbox.ok(&format!("resume {folder} --generations 9"));
        assert!(
            sandbox.read(&file("history.csv")) == sandbox.read("whole/history.csv"),
            "{edited}"
        );
        // A last row that lacks only its line end is simply written again.
        let copy = std::fs::read_to_string(sandbox.path(&file("history-edited-1.csv")));
        assert_eq!(copy.ok(), edited.ends_with('\n').then_some(edited));
    }

    let history = String::from_utf8(sandbox.read("whole/history.csv")).unwrap().replace(',', ";");
    for (edited, cause) in [
        (history.replace(";60;", ";1.000;"), "line 4: evaluations is \"1.000\""),
        (history.replace(";mean;", ";average;"), "line 1: the column mean is missing"),
    ] {
        sandbox.write("whole/history.csv", &edited);
        sandbox.refuses("report whole", cause);
        sandbox.refuses("resume whole --generations 12", cause);
        assert!(sandbox.read("whole/history.csv") == edited.as_bytes());
    }
    // The cure that the message gives.
    std::fs::remove_file(sandbox.path("whole/history.csv")).unwrap();
    assert_eq!(sandbox.json("resume whole --generations 12")[0]["generations"], 12);
}

#[test]
fn the_steering_stages_chain() {
    let sandbox = Sandbox::new();
    sandbox.ok("steer capture --out cases --frames 1200");
    assert_eq!(sandbox.json("steer capture --out cases --frames 1200")[0]["cases"], 2400);
    sandbox.ok("steer init --out blank.json --hidden 16");
    let trained =
        sandbox.json("steer train cases --from blank.json --out pilot.json --epochs 30").remove(0);
    assert!(
        trained["accuracy"].as_f64() > trained["straight_accuracy"].as_f64()
            && sandbox.path("pilot.json.html").exists()
    );
    let page = String::from_utf8(sandbox.read("pilot.json.html")).unwrap();
    assert!(page.contains("it completed 4 of 4 laps.") && page.contains("light: 4 of 4."));
    assert!(sandbox.json("steer train cases --model bayes")[0]["within_one"].as_f64() > Some(0.8));
    assert_eq!(
        ["blank", "pilot"].map(|name| sandbox.json(&format!("steer drive {name}.json --trials 2"))
            [0]["completed"]
            .clone()),
        [0, 2]
    );

    sandbox.refuses("steer capture --out cases --frames 1000001", "1000000");
    sandbox.refuses("steer train cases --holdout 1", "holdout = 1");
}

#[test]
fn every_search_runs_under_both_presets_and_what_it_keeps_can_be_replayed() {
    let sandbox = Sandbox::new();
    for (search, preset) in ["objective", "novelty", "blend", "local", "elites", "random"]
        .iter()
        .flat_map(|search| [(search, "default"), (search, "classic")])
    {
        for task in ["maze", "vacuum"] {
            let (flags, folder) = (
                format!("{task} --search {search} --preset {preset} --seed 1 --max-steps 200"),
                format!("{task}-{search}-{preset}"),
            );
            sandbox.ok(&format!("run {flags} --max-evaluations 777 --out {folder}"));
            let run = sandbox
                .json(&format!("resume {folder} --max-evaluations 1500 --threads 3"))
                .remove(0);
            sandbox
                .ok(&format!("run {flags} --max-evaluations 1500 --out {folder}-whole --simd off"));
            assert!(
                sandbox.read(&format!("{folder}/checkpoint"))
                    == sandbox.read(&format!("{folder}-whole/checkpoint"))
            );

            let eval = |file: &str| {
                sandbox.json(&format!("eval {task} {folder}/{file}.json --max-steps 200")).remove(0)
            };
            assert!(
                eval("champion")["fitness"] == run["fitness"]
                    && eval("records/001")["fitness"].as_f64() < run["fitness"].as_f64()
            );
            assert_eq!(
                sandbox.path(&format!("{folder}/archive/003.json")).exists(),
                !["objective", "random"].contains(search),
                "{flags}"
            );
        }
    }
    sandbox.refuses("run xor --search novelty", "the task has no behaviour");
    sandbox.ok("run flock --search elites --max-evaluations 40 --max-steps 5 --no-save");
}

#[test]
fn a_map_says_how_many_behaviours_fell_outside_its_bounds() {
    let sandbox = Sandbox::new();
    let run = "run maze --search elites --seed 1 --max-steps 50 --max-evaluations 300";
    assert_eq!(sandbox.json(run).remove(0)["map"]["outside"], 0);
    sandbox.write("narrow.toml", "bounds = [[0, 1], [0, 1]]");
    let map = sandbox.json(&format!("{run} --config narrow.toml")).remove(0)["map"].take();
    assert!(map["outside"] == 300 && map["elites"] == 1 && map["cells"] == 400, "{map}");
    let text = sandbox.ok(&format!("{run} --config narrow.toml"));
    assert!(text.contains("300 behaviours fell outside diversity.bounds"), "{text}");
}

#[test]
fn a_maze_file_is_used_and_watched() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", "2\n0 0\n90\n0 500\n-20 -20 20 -20\n-20 50 20 50");
    let path = sandbox.json("eval maze --maze mine.txt --baseline idle").remove(0)["path"].clone();
    assert!(path.as_array().unwrap().len() == 401 && path[400] == serde_json::json!([0.0, 0.0]));
    sandbox.ok("run maze --maze mine.txt --generations 1 --out run");
    sandbox.write("mine.txt", "2\n0 0\n90\n0 500\n-20 -20 20 -20\n-20 60 20 60");
    sandbox.refuses("resume run --generations 2", "has changed");
    sandbox.write("mine.txt", "2\n0 0\n90");
    sandbox.refuses("run maze --maze mine.txt", "mine.txt: line 3: the file ends here");
}

#[test]
fn express_makes_the_champion_again_or_a_larger_network() {
    let sandbox = Sandbox::new();
    sandbox.ok("run boxes --seed 1 --max-evaluations 40 --out a");
    sandbox.ok("express a/pattern.json --resolution 11 --out same.json");
    assert!(sandbox.read("same.json") == sandbox.read("a/champion.json"));
    sandbox.ok("express a/pattern.json --out same.json");
    sandbox.refuses("express a/pattern.json --resolution 22 --out same.json", "--force");
    sandbox.ok("express a/pattern.json --resolution 22 --out same.json --force");
    sandbox.ok("eval boxes same.json --resolution 22");

    sandbox.refuses("express a/pattern.json --out a/pattern.json --force", "is an input");
    sandbox.refuses("express a/pattern.json --resolution 1000 --out b", "resolution of 1000");
    sandbox.refuses("express a/champion.json --out b", "not a neatwork pattern");
    sandbox.ok("run boxes --direct --seed 1 --max-evaluations 4 --out a --force");
    assert!(!sandbox.path("a/pattern.json").exists());
}

#[test]
fn a_pareto_run_saves_the_front_that_it_prints() {
    let sandbox = Sandbox::new();
    let json = |arguments: &str| -> serde_json::Value {
        serde_json::from_str(&sandbox.ok(&format!("{arguments} --json"))).unwrap()
    };
    let run = json("run xor --search pareto --seed 1 --max-evaluations 5000 --out a");
    let front = run["front"].as_array().unwrap();
    assert!(front.len() > 2);
    for (member, number) in front.iter().zip(1..) {
        let scored = json(&format!("eval xor a/front/{number:03}.json"));
        assert_eq!(
            [&scored["fitness"], &scored["solved"]],
            [&member["fitness"], &member["solved"]]
        );
    }
}

#[test]
fn eval_animates_an_episode_and_replaces_only_what_can_be_made_again() {
    let sandbox = Sandbox::new();
    sandbox.ok("run single-pole --seed 1 --out pole");
    let eval = "eval single-pole pole/champion.json";
    sandbox.ok(&format!("{eval} --animation pole.svg"));
    let first = String::from_utf8(sandbox.read("pole.svg")).unwrap();
    assert!(first.starts_with("<svg ") && first.contains(r#"<animate attributeName="d""#));
    sandbox.ok(&format!("{eval} --animation pole.svg --max-steps 5 --report page.html"));
    assert!(sandbox.read("pole.svg").len() < first.len() && sandbox.path("page.html").exists());

    sandbox.refuses(&format!("{eval} --animation pole/champion.json --force"), "is an input");
    sandbox.refuses(&format!("{eval} --animation new.svg --report pole.svg"), "--force");
    sandbox.ok("run xor --seed 1 --out xor");
    sandbox.refuses("eval xor xor/champion.json --animation new.svg", "no episode to animate");
    assert!(!sandbox.path("new.svg").exists());
}
