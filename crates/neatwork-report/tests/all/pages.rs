//! Reports of awkward runs. If `NEATWORK_PAGES` names a folder, the pages are kept there for the
//! browser test.

use neatwork::{
    RunFolder, TaskName,
    core::{Counts, Exhibit, Frame, Picture, Role, Stage, Symbol},
    evolve::Objective,
    experiment::Experiment,
    figures::count,
    genome::Start,
    net::Names,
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

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_moment_of_solving_is_apart_from_the_totals_even_in_a_sampled_history() {
    let (mut history, mut ends) = (History::default(), Vec::new());
    let neat = Neat::task(TaskName::Xor).seed(1).keep_going().max_generations(2000);
    let mut outcome = neat
        .observe(|record: &Record| {
            history.push(record);
            ends.push(record.evaluations);
        })
        .solve()
        .unwrap();
    let [first, all] = [outcome.solved_at.unwrap(), outcome.evaluations].map(count);
    let page = checked("kept-going", &Report::of_run(&history, &outcome).unwrap());
    assert!(page.contains(">solved</text>"));
    assert!(page.contains(&format!(
        "Solved after {first} evaluations, and the whole run took {all} evaluations in 2,000 generations"
    )));
    for (&end, generation) in ends.iter().zip(1..).step_by(97) {
        for (evaluation, generation) in [(end, generation), (end + 1, generation + 1)] {
            outcome.solved_at = Some(evaluation);
            let page = Report::new("XOR").outcome(&outcome).history(&history).to_html();
            assert_eq!(between(&page, ", in generation ", "."), count(generation));
        }
    }
}

#[test]
fn lucky_scores_leave_the_champions_line_most_of_the_plot() {
    let mut history = History::default();
    // Even the first champion is lucky.
    for (best, generation) in [-0.5, -1400.0, -900.0, -400.0, -150.0].into_iter().zip(1..) {
        let (evaluations, generation_best, mean) = (10 * generation, -0.04, best - 1.0);
        history.push(&Record {
            generation,
            evaluations,
            best,
            generation_best,
            mean,
            ..Record::default()
        });
    }
    let svg = Report::new("Luck").history(&history).figures().next().unwrap().to_svg();
    let points = between(&svg, "class=\"stroke c0\" d=\"M", "\"").split(' ');
    let heights = Vec::from_iter(points.skip(1).step_by(2).map(|y| y.parse::<f64>().unwrap()));
    assert!(heights[1] - heights[4] > 0.7 * 190.0, "{heights:?}");
}

#[test]
fn a_front_draws_its_smallest_solver_and_no_member_looks_dominated() {
    let neat = Neat::task(TaskName::Xor).search(Reward::Pareto).seed(1).max_evaluations(20_000);
    let mut outcome = neat.solve().unwrap();
    let mut larger = outcome.smallest_solver().unwrap().clone();
    let links = larger.size.connections;
    outcome.front.retain(|member| member.size.connections <= links);
    outcome.front[0].objectives[0] = 15.999_999_046;
    (larger.objectives, larger.size.connections) = (vec![16.0, -(links as f64) - 1.0], links + 1);
    outcome.front.insert(0, larger);
    let report = Report::new("XOR").outcome(&outcome);
    let page = checked("front-close", &report);
    assert!(
        page.contains("<td>1</td><td>16</td>") && page.contains("<td>2</td><td>15.999999</td>")
    );
    let solver = report.figures().find(|figure| figure.title == "The smallest solver").unwrap();
    let alone = network_figure(&outcome.front[1].network).unwrap().to_svg();
    assert!(solver.to_svg() == alone.replace("The champion", &solver.title));
    assert!(solver.caption.starts_with("It is number 2 "));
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
        let meaning = between(&page, "<p class=\"meaning\">", "</p>");
        assert!(meaning.starts_with("Fitness is ") && meaning.contains(" solved"), "{meaning}");
        assert!(task != TaskName::Boxes || meaning.contains("so 0 is perfect"));
        assert!(task != TaskName::CartPole || meaning.contains("at least 475"));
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
    let page = page_of("dense", |history| dense.observe(history).run(|_| 1.0));
    assert_eq!(page.matches("<tr data-ends").count(), 509);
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
        Some(
            Stage::new([-1.2, -1.2], [1.2, 1.2])
                .explained(HOSTILE, &[(Role::Agent, Symbol::Disc, HOSTILE)]),
        )
    }
    fn draw(&self, angle: &f32, frame: &mut Frame) {
        let position = [neatwork::math::cos(*angle), neatwork::math::sin(*angle)];
        frame.canvas.disc(Role::Agent, position, 0.1);
        frame.position = Some(position);
        frame.status = HOSTILE.into();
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
        page.contains("&lt;img src=x") && page.contains("fill agent") && page.contains("[20000,")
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
    assert!(page.contains("<p>“default” won in evaluations to a solution: it solved 12 of 12"));
    assert!(page.contains("ahead in 100% of pairs") && page.contains("(p &lt; 0.001)"));
}

#[test]
fn a_verdict_follows_the_objective_and_names_no_winner_among_equals() {
    let mut same = Settings::new(Preset::Classic, Some(TaskName::Xor));
    same.goal.max_evaluations = Some(10);
    let experiment =
        Experiment::new(8).arm("a", same.clone()).arm("b", same.clone()).arm("c", same);
    let mut comparison = experiment.solve().unwrap();
    let page = |comparison: &_| checked("verdict", &Report::new("XOR").comparison(comparison));
    assert!(page(&comparison).contains("<p>No arm clearly won in fitness"));

    for (arm, shift) in comparison.arms.iter_mut().zip([10.0, 20.0, 0.0]) {
        arm.runs
            .iter_mut()
            .zip(0..)
            .for_each(|(run, rank)| run.fitness = Some(shift + f64::from(rank)));
    }
    // SciPy's mannwhitneyu(method="asymptotic") gives 0.00093911 for eight runs clear of eight, and
    // there are three pairs of arms.
    let maximised = page(&comparison);
    assert!(maximised.contains("<p>“b” won in fitness: it had a median fitness of 23.5"));
    assert!(maximised.contains("(p = 0.003, allowing for 3 arms)"));
    comparison.arms.iter_mut().for_each(|arm| arm.settings.goal.objective = Objective::Minimize);
    assert!(page(&comparison).contains("<p>“c” won in fitness"));
}

#[test]
fn a_noisy_headline_has_its_interval_and_ends_the_champions_line() {
    let mut history = History::default();
    let neat = Neat::task(TaskName::Pendulum).seed(1).max_evaluations(1000);
    let outcome = neat.observe(&mut history).solve().unwrap();
    assert_eq!(history.records().last().unwrap().best, outcome.fitness);
    let page = checked("noisy", &Report::new("Pendulum").history(&history).outcome(&outcome));
    let words =
        Vec::from_iter(page.split_once("(95% interval ").unwrap().1.split([' ', ',']).take(3));
    let [low, high] = [words[0], words[2]].map(|end| end.parse::<f64>().unwrap());
    // Student's quantile from 30 samples up.
    let errors = (high - low) / 2.0 / outcome.standard_error.unwrap();
    assert!((low.midpoint(high) - outcome.fitness).abs() < 0.1 && (1.95..2.05).contains(&errors));
    assert!(page.contains("The dot and bar are the headline"));
}

#[test]
fn a_table_prints_its_counts_and_shades_a_rare_row_like_a_common_one() {
    let rows = vec![("rare".into(), vec![3, 1]), ("common".into(), vec![3000, 1000])];
    let table = Counts {
        axes: [HOSTILE.into(), "truth".into()],
        columns: vec!["a".into(), HOSTILE.into()],
        rows,
    };
    let exhibit = Exhibit {
        title: "Confusion".into(),
        caption: String::new(),
        picture: Picture::Counts(table),
    };
    let page = checked("counts", &Report::new("Counts").exhibits(&[exhibit], &Names::default()));
    assert!([">3<", ">1<", ">3,000<", ">1,000<"].iter().all(|count| page.contains(count)));
    let shades = Vec::from_iter(page.split("fill-opacity=\"").skip(1).map(|rest| &rest[..4]));
    assert!(shades[..2] == shades[2..] && shades[0] > shades[1] && shades[1] > "0.00");
}

#[test]
fn a_minimised_map_is_strongest_where_it_is_least() {
    let page = page_of("map-minimised", |history| {
        let neat = Neat::new(1, 3).seed(1).search(Reward::Elites).minimize().max_evaluations(2000);
        neat.grid(&[[0.0, 1.0]; 3], 2).observe(history).run(|net| {
            let outputs = net.activate(&[1.0]);
            (
                if outputs[2] < 0.5 { 3.0 + (outputs[0] < 0.5) as u8 as f32 } else { 77.0 },
                outputs.to_vec(),
            )
        })
    });
    // Each column of cells has an elite of 77 too, behind its best.
    let bar = page.split_once("<h2>The elites").unwrap().1;
    assert!(bar.find(">4<").unwrap() < bar.find(">3<").unwrap() && !bar.contains(">77<"));
}

#[test]
fn a_maze_of_the_most_walls_stays_small() {
    let (mut rng, mut text) = (Seed(1).rng(), String::from("100000 20 20 0 3000 3000\n"));
    for _ in 0..100_000 {
        let [x, y] = [(); 2].map(|()| 1550.0 + rng.within(1400.0));
        text += &format!("{x} {y} {} {}\n", x + rng.within(4.0), y + rng.within(4.0));
    }
    let arena = neatwork::tasks::Maze::parse(&text).unwrap().arena();
    let neat = Neat::fitting(&arena).search(Reward::Novelty).seed(1).max_evaluations(400);
    let outcome =
        neat.configure(|settings| settings.task.max_steps = Some(3)).run_in(&arena).unwrap();
    let page =
        checked("walls", &Report::new("Walls").outcome(&outcome).played_in(&arena, &outcome));
    assert!(page.matches("raster solid").count() > 2);
}

#[test]
fn self_play_shows_ratings_and_who_beats_whom_in_place_of_fitness() {
    let nearer = |first: &mut Network, second: &mut Network, seed: Seed| {
        let x = seed.rng().within(1.0);
        let miss = |network: &mut Network| (network.activate(&[x])[0] - x * x).abs();
        (miss(second) - miss(first)).signum()
    };
    let cycling = |first: &mut Network, second: &mut Network, _| {
        let [a, b] = [first, second].map(|network| network.activate(&[1.0]).to_vec());
        (a[0] - 0.7) * (b[1] - 0.4) - (a[1] - 0.4) * (b[0] - 0.7)
    };
    let neat = |outputs, games| Neat::new(1, outputs).seed(1).max_evaluations(games);
    let page = page_of("self-play", |history| neat(1, 20_000).observe(history).self_play(nearer));
    assert!(page.contains("against 23 other champions of the run") && !page.contains(">Fitness<"));
    assert!(
        page.contains(">Rating<")
            && page.contains(">Who beats whom<")
            && !page.contains("fixed opponent")
    );
    page_of("self-play-cycles", |history| neat(2, 20_000).observe(history).self_play(cycling));
    page_of("self-play-one-game", |history| neat(1, 1).observe(history).self_play(nearer));

    let folder = tempfile::tempdir().unwrap();
    let unlike = neat(1, 20_000)
        .second_player(1, 2)
        .scripted_opponent(|network, _| network.activate(&[0.9])[0]);
    unlike.save_to(folder.path()).self_play(nearer).unwrap();
    let page =
        checked("self-play-unlike", &Report::of_folder(&RunFolder::new(folder.path())).unwrap());
    assert!(
        page.contains(">Against the fixed opponent<") && page.contains("second player's champion")
    );
}
