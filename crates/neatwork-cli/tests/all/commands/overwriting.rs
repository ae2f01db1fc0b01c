//! What each command may write over.

use crate::common::*;

const INI: &str = "[NEAT]
pop_size = 50
[DefaultGenome]
num_inputs = 2
num_outputs = 1
conn_add_prob = 0.5
";

impl Sandbox {
    /// Asserts that a command is refused, and that `file` is as it was.
    fn spares(&self, file: &str, arguments: &str, cause: &str) {
        let before = self.read(file);
        self.refuses(arguments, cause);
        assert!(self.read(file) == before, "{arguments}");
    }

    fn replaces(&self, file: &str, arguments: &str) {
        let before = self.read(file);
        self.ok(arguments);
        assert!(self.read(file) != before, "{arguments}");
    }
}

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("run xor --seed 1 --generations 2 --out a");
    sandbox.ok("steer capture --out cases --frames 20");
    sandbox.ok("steer init --out pilot.json --hidden 1");
    sandbox.write("neat.ini", INI);
    sandbox
}

#[test]
fn a_foreign_file_is_replaced_only_by_force() {
    let sandbox = with_inputs();
    for (file, command) in [
        ("mine", "eval xor a/champion.json --report mine"),
        ("mine", "export a/champion.json --to c --out mine"),
        ("mine", "import neat.ini --out mine"),
        ("mine", "steer capture --frames 1 --out mine"),
        ("mine", "steer init --out mine"),
        ("mine", "steer train cases --epochs 1 --hidden 1 --out mine"),
        ("new.html", "steer train cases --epochs 1 --hidden 1 --out new"),
        ("pilot.json.drive.html", "steer drive pilot.json --trials 1"),
        ("a/report.html", "report a"),
        ("a/report.html", "resume a"),
        ("a/config.toml", "run xor --generations 1 --out a"),
    ] {
        sandbox.write(file, "<!DOCTYPE html><title>My thesis</title>");
        sandbox.spares(file, command, "--force");
        sandbox.replaces(file, &format!("{command} --force"));
    }
    sandbox.refuses("export a/champion.json --to c --out a --force", "a is a folder");
    let lost = sandbox.feed("steer train cases --epochs 1000000 --out none/pilot.json", "");
    assert_fails(&lost, 1, "there is no folder none");
    sandbox.spares("mine", "run xor --out mine/run --force", "mine is a file");
}

#[test]
fn only_what_can_be_made_again_is_replaced_unasked() {
    let sandbox = with_inputs();
    sandbox.write("out", "");
    for format in ["onnx", "formula", "rust", "c", "dot", "svg", "onnx"] {
        sandbox.replaces("out", &format!("export a/champion.json --to {format} --out out"));
    }
    sandbox.replaces("a/report.html", "eval xor a/champion.json --report a/report.html");
    sandbox.replaces("a/report.html", "report a");
    for _ in 0..2 {
        sandbox.ok("import neat.ini --out imported.toml");
        let train = "steer train cases --epochs 1 --from pilot.json --out ./pilot.json";
        sandbox.replaces("pilot.json", train);
    }

    sandbox.write("imported.toml", [sandbox.read("imported.toml"), b"# Mine".into()].concat());
    sandbox.ok("steer init --out other.json --hidden 1");
    for (file, command) in [
        ("imported.toml", "import neat.ini --out imported.toml"),
        ("a/checkpoint", "export a/champion.json --to c --out a/checkpoint"),
        ("a/report.html", "export a/champion.json --to svg --out a/report.html"),
        ("out", "eval xor a/champion.json --report out"),
        ("pilot.json", "steer init --out pilot.json"),
        ("pilot.json", "steer train cases --out pilot.json"),
        ("pilot.json", "steer train cases --from other.json --out pilot.json"),
    ] {
        sandbox.spares(file, command, "--force");
    }
}

#[test]
fn not_even_force_replaces_an_input_with_another_kind() {
    let sandbox = with_inputs();
    sandbox.write("maze.txt", "1\n0 0\n90\n0 500\n-20 -20 20 -20");
    sandbox.ok("run maze --generations 1 --out m");
    for (file, command) in [
        ("a/champion.json", "eval xor a/champion.json --report a/../a/champion.json"),
        ("a/config.toml", "eval xor a/champion.json --config a/config.toml --report a/config.toml"),
        ("maze.txt", "eval maze m/champion.json --maze maze.txt --report maze.txt"),
        ("a/champion.json", "export a/champion.json --to c --out a/champion.json"),
        ("neat.ini", "import neat.ini --out neat.ini"),
        ("cases", "steer train cases --out cases"),
        ("a/champion.json", "run xor --from a/champion.json --out a"),
        ("a/config.toml", "compare xor --arm x=--config=a/config.toml --out a"),
    ] {
        sandbox.spares(file, &format!("{command} --force"), "is an input of this command");
    }
}

#[test]
fn a_forced_run_replaces_the_whole_of_the_old_one_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.ok("run maze --search novelty --generations 2 --max-steps 20 --out a");
    sandbox.write("a/records/notes.txt", "mine");
    for flags in ["--search novelty", "--from none.json", "--threads 0"] {
        sandbox.spares("a/checkpoint", &format!("run xor {flags} --out a --force"), "error");
    }
    let running = std::fs::File::open(sandbox.path("a/history.csv")).unwrap();
    running.lock().unwrap();
    sandbox.spares("a/checkpoint", "run xor --out a --force", "in use");
    running.unlock().unwrap();

    assert!(sandbox.path("a/records/001.json").exists());
    for out in ["a --force", "b"] {
        sandbox.ok(&format!("run xor --seed 1 --generations 3 --out {out}"));
    }
    for file in ["checkpoint", "history.csv", "report.html"] {
        assert!(sandbox.read(&format!("a/{file}")) == sandbox.read(&format!("b/{file}")));
    }
    assert!(!sandbox.path("a/records/001.json").exists());
    sandbox.spares("a/checkpoint", "compare xor --arm x --runs 1 --out a", "--force");
    sandbox.ok("compare xor --arm x --runs 1 --out a --force");
    assert!(sandbox.path("a/runs.csv").exists() && !sandbox.path("a/checkpoint").exists());
    assert_eq!(sandbox.read("a/records/notes.txt"), b"mine");
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_its_target_and_a_pipe_is_written_to() {
    let sandbox = with_inputs();
    let export = "export a/champion.json --to c --out";
    for (link, target) in [("to-input", "a/champion.json"), ("to-mine", "mine")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox.write("mine", "My thesis");
    sandbox.spares("a/champion.json", &format!("{export} to-input --force"), "is an input");
    sandbox.spares("mine", &format!("{export} to-mine"), "--force");
    sandbox.ok(&format!("{export} to-mine --force"));
    assert!(sandbox.path("to-mine").is_symlink());
    assert_eq!(sandbox.ok(&format!("{export} /dev/stdout")).as_bytes(), sandbox.read("mine"));
}
