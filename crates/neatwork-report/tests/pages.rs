//! Reports of awkward runs. If `NEATWORK_PAGES` names a folder, the pages are kept there for the
//! browser test.

use neatwork::{
    RunFolder, TaskName,
    core::{Frame, Role, Stage},
    experiment::Experiment,
    genome::Start,
    prelude::*,
};
use neatwork_report::*;

const HOSTILE: &str = "</script></title><img src=x onerror=alert(1)>\"&\u{1}";

/// Checks what every report must hold, and returns its page.
fn checked(name: &str, report: &Report) -> String {
    for figure in report.figures() {
        let svg = figure.to_svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let mut values = document
            .descendants()
            .flat_map(|node| node.attributes())
            .map(|attribute| attribute.value());
        assert!(
            values.all(|value| !value.contains("NaN") && !value.contains("inf")),
            "{name}: {}",
            figure.title
        );
    }
    let page = report.to_html();
    assert!(page.len() < 3_000_000 && !page.contains("<img") && !page.contains("http:"), "{name}");
    if let Some(folder) = std::env::var_os("NEATWORK_PAGES") {
        report.save(std::path::Path::new(&folder).join(format!("{name}.html"))).unwrap();
    }
    page
}

fn page_of(
    name: &str,
    run: impl FnOnce(&mut History) -> Result<Outcome, neatwork::Error>,
) -> String {
    let mut history = History::default();
    let outcome = run(&mut history).unwrap();
    checked(name, &Report::of_run(&history, &outcome).unwrap())
}

#[test]
fn every_task_has_its_pictures() {
    for &task in TaskName::ALL {
        let page = page_of(&task.to_string(), |history| {
            Neat::task(task)
                .seed(1)
                .max_evaluations(if TaskName::ALL[..5].contains(&task) { 5000 } else { 400 })
                .observe(history)
                .solve()
        });
        assert!(page.contains(match task {
            TaskName::Xor => "Decision surface",
            TaskName::Boxes => "Where it sees the large square",
            _ => "class=\"actors\"",
        }));
        for title in ["The pattern network", "What one node sees"] {
            assert_eq!(page.contains(title), task == TaskName::Boxes);
        }
        assert_eq!(page.contains("625 starts"), task == TaskName::DoublePoleHidden);
    }
}

#[test]
fn a_front_has_a_dot_for_each_member_in_each_pair_of_objectives() {
    let mut members = 0;
    let page = page_of("front", |history| {
        let neat = Neat::task(TaskName::Xor).search(Reward::Pareto).seed(1).max_evaluations(5000);
        neat.observe(history).solve().inspect(|outcome| members = outcome.front.len())
    });
    assert!(page.contains("fitness against connections"));
    assert_eq!(page.matches("<title>Number ").count(), members);

    let page = page_of("front-of-three", |history| {
        let neat = Neat::new(1, 2).search(Reward::Pareto).seed(1).max_evaluations(2000);
        neat.observe(history).run(|net| {
            let &[x, y] = net.activate(&[1.0]) else { unreachable!() };
            [x, y, if x < 0.01 { f32::INFINITY } else { -x * x - y * y }]
        })
    });
    assert_eq!(page.matches("<title>Number ").count(), 3 * 100);
}

#[test]
fn ten_thousand_generations_of_many_species_stay_small() {
    let neat = Neat::task(TaskName::DoublePole)
        .preset(Preset::Classic)
        .seed(1)
        .max_generations(10_000)
        .keep_going();
    let crowded = neat.configure(|settings| {
        (settings.breeding.threshold, settings.genome.max_links, settings.task.max_steps) =
            (0.5, 12, Some(30));
    });
    assert!(
        page_of("long", |history| crowded.observe(history).solve()).contains("10,000 generations")
    );
}

#[test]
fn the_history_keeps_an_even_sample_with_both_ends() {
    let mut history = History::default();
    for generation in 1..=5000 {
        history.push(&Record { generation, ..Record::default() });
        let kept: Vec<u64> = history.records().iter().map(|record| record.generation).collect();
        assert!(
            kept.len() <= 600
                && kept.len() as u64 >= generation.min(300)
                && kept[0] == 1
                && kept.last() == Some(&generation)
        );
        assert!(kept[..kept.len() - 1].windows(2).all(|pair| pair[1] - pair[0] == kept[1] - 1));
    }
}

#[test]
fn odd_runs_and_networks_are_drawn() {
    let classic = |inputs, outputs| {
        Neat::new(inputs, outputs).preset(Preset::Classic).seed(1).max_generations(1)
    };
    let bare = classic(2, 1).configure(|settings| settings.genome.start = Start::Unconnected);
    assert!(
        page_of("no-links", |history| bare.observe(history).run(|_| 0.0))
            .contains("It has no links")
    );
    let dense = classic(20, 4).configure(|settings| settings.genome.start_hidden = 17);
    assert_eq!(
        page_of("dense", |history| dense.observe(history).run(|_| 1.0))
            .matches("class=\"link ")
            .count(),
        509
    );
    assert!(
        page_of("huge", |history| classic(960, 5).observe(history).run(|_| 1.0))
            .contains("strongest of its 4,805 links")
    );
    let tangled = classic(3, 2).recurrent(true).max_generations(20).configure(|settings| {
        (settings.genome.add_node, settings.genome.add_link, settings.genome.delayed_links) =
            (0.1, 0.4, 0.5);
    });
    page_of("tangled", |history| {
        tangled.observe(history).run(|net| net.wiring().link_count() as f32)
    });

    let fitness: [fn(f64) -> f64; 6] = [
        |x| if x > 0.7 { f64::NAN } else { x },
        |x| -1e-300 * (1.0 - x),
        |x| if x > 0.99 { f64::INFINITY } else { f64::MIN * x },
        |x| 1e12 + x,
        |x| 1.0 / (1.000_001 - x) - 30.0,
        |x| -(x - 0.3) * (x - 0.3),
    ];
    for (index, fitness) in fitness.into_iter().enumerate() {
        let neat = Neat::new(1, 1).seed(1).max_generations(60);
        let page = page_of(&format!("fitness-{index}"), |history| {
            neat.observe(history).run(|net| fitness(net.activate(&[1.0])[0].into()))
        });
        assert_eq!(page.contains("gave NaN"), index == 0);
    }
    checked("empty", &Report::new("Nothing").history(&History::default()));
}

#[test]
fn every_kind_of_map_is_drawn_and_says_what_fell_outside() {
    let page = |name: &str, axes: usize, setup: fn(Neat<'_>) -> Neat<'_>| {
        page_of(name, |history| {
            let neat = Neat::new(1, axes).seed(1).search(Reward::Elites).max_evaluations(2000);
            setup(neat).observe(history).run(|net| {
                let outputs = net.activate(&[1.0]);
                (outputs.iter().sum::<f32>(), outputs.to_vec())
            })
        })
    };
    assert!(page("map-learnt", 2, |neat| neat).contains(" of 400 cells"));
    assert!(page("map-fine", 2, |neat| neat.grid(&[], 5000)).contains(" of 25,000,000 cells"));
    assert!(page("map-line", 1, |neat| neat.centroids(9)).contains("hold 9 of 9 cells"));
    assert!(page("map-centroids", 2, |neat| neat.centroids(60)).contains(" of 60 cells"));
    assert!(page("map-long", 8, |neat| neat).contains("over the first two axes"));
    let narrow = page("map-narrow", 2, |neat| neat.grid(&[[0.4, 0.6]; 2], 10));
    assert!(narrow.contains("behaviours fell outside diversity.bounds"));
}

#[test]
fn a_resumed_run_has_the_page_of_an_unbroken_one() {
    let scratch = tempfile::tempdir().unwrap();
    let [whole, broken] = [("whole", 3000), ("broken", 1000)].map(|(name, budget)| {
        let folder = RunFolder::new(scratch.path().join(name));
        let neat = Neat::task(TaskName::DoublePole)
            .preset(Preset::Classic)
            .seed(1)
            .max_evaluations(budget);
        neat.save_to(folder.path()).solve().unwrap();
        Neat::resume(folder.path()).unwrap().max_evaluations(3000).solve().unwrap();
        checked("resumed", &Report::of_folder(&folder).unwrap())
    });
    assert!(whole == broken);
}

/// A dot that circles for ever.
struct Orbit;

impl Task for Orbit {
    type State = f32;

    fn spec(&self) -> Spec {
        Spec::new(1, 1, 20_000)
    }
    fn reset(&self, _: Seed) -> f32 {
        0.0
    }
    fn observe(&self, angle: &f32, inputs: &mut [f32]) {
        inputs[0] = neatwork::math::sin(*angle);
    }
    fn step(&self, angle: &mut f32, outputs: &[f32]) -> Step {
        *angle += 0.001 * outputs[0];
        Step::Continue(outputs[0].into())
    }
    fn stage(&self, _: usize) -> Option<Stage> {
        Some(Stage::new([-1.2, -1.2], [1.2, 1.2]))
    }
    fn draw(&self, angle: &f32, frame: &mut Frame) {
        let position = [neatwork::math::cos(*angle), neatwork::math::sin(*angle)];
        frame.canvas.disc(Role::Agent, position, 0.1);
        frame.position = Some(position);
    }
}

#[test]
fn a_users_task_gets_a_replay_and_names_stay_text() {
    let (arena, mut history) =
        (Episodes::new(Orbit).named(&[HOSTILE], &[HOSTILE]), History::default());
    let outcome = Neat::fitting(&arena)
        .seed(1)
        .max_generations(2)
        .observe(&mut history)
        .run_in(&arena)
        .unwrap();
    let report = Report::new(HOSTILE)
        .command(HOSTILE)
        .history(&history)
        .outcome(&outcome)
        .played_in(&arena, &outcome);
    let page = checked("hostile", &report);
    assert!(
        page.contains("&lt;img src=x") && page.contains("fill agent") && page.contains(",20000]")
    );
    assert!(to_dot(&outcome.champion).unwrap().contains(r#"alert(1)>\"&amp; "];"#));
}

#[test]
fn an_experiment_shows_every_arm_even_one_that_never_solves() {
    let mut starved = Settings::new(Preset::Classic, Some(TaskName::Xor));
    starved.goal.max_evaluations = Some(10);
    let experiment = Experiment::new(12)
        .arm("default", Settings::new(Preset::Default, Some(TaskName::Xor)))
        .arm(HOSTILE, starved);
    let page = checked("experiment", &Report::new("XOR").comparison(&experiment.solve().unwrap()));
    assert!(
        page.contains("12 of 12")
            && page.contains("0 of 12")
            && page.contains("<td>goal.max_evaluations</td><td>not set</td><td>10</td>")
    );
}
