//! Times a fast path against a plain one, or a large job against a small one, on one thread.
//!
//!     cargo run --release -p neatwork-benches --bin ratios [PART...]

mod compare;
mod default_search;
mod interfaces;
mod networks;
mod plain_maze;

use std::hint::black_box;

use compare::compare;
use neatwork::{
    TaskName,
    novelty::{Archive, Metric, NoveltySettings},
    prelude::*,
    tasks::{Flock, Maze, Race, Rules, Track, reynolds, score_networks},
};
use neatwork_report::History;

fn first_generation(arena: &Episodes) -> Vec<Network> {
    let neat = Neat::fitting(arena).preset(Preset::Classic).seed(1).population(500);
    neat.start().expect("the settings are valid").ask().networks
}

fn steps_in_lanes(arena: &Episodes, networks: &[Network]) -> u64 {
    let entries = networks.iter().map(|network| (network, Seed(0)));
    score_networks(arena, entries, Rules::default()).iter().map(|score| score.steps).sum()
}

fn maze() {
    let (maze, arena) = (Maze::hard(), Maze::hard().arena());
    let networks = first_generation(&arena);
    compare(
        "Hard maze step: plain scalar code, lanes",
        || networks.iter().map(|network| plain_maze::episode(&maze, &mut network.clone())).sum(),
        || steps_in_lanes(&arena, &networks),
    );
}

fn novelty() {
    let mut rng = Seed(1).rng();
    let points = Vec::from_iter((0..100_250).map(|_| [rng.within(100.0), rng.within(100.0)]));
    let (batch, archived) = points.split_at(250);
    let settings = NoveltySettings { admission_rate: 1.0, capacity: 100_000, ..Default::default() };
    let mut archive = Archive::new(settings, Metric::Euclidean).expect("the settings are valid");
    archive.offer(archived, &vec![1.0; archived.len()], |_| (), &mut rng).expect("they are points");
    assert_eq!(archive.entries().len(), archived.len());
    let scan = |[x, y]: &[f32; 2]| {
        let mut nearest = [f32::MAX; 15];
        for squared in points.iter().map(|[a, b]| (a - x) * (a - x) + (b - y) * (b - y)) {
            if squared < nearest[14] {
                nearest[14] = squared;
                nearest.sort_by(f32::total_cmp);
            }
        }
        nearest.map(f32::sqrt).iter().sum::<f32>()
    };
    compare(
        "Novelty of a point among 100,000: scalar scan, archive",
        || black_box(Vec::from_iter(batch.iter().map(scan))).len() as u64,
        || archive.score(batch).expect("they are points").len() as u64,
    );
}

/// A round track with walls about 20 long.
fn ring(walls: u16) -> Episodes {
    let radius = f32::from(walls) * 1.6 + 40.0;
    let point = |radius: f32, share: f32| {
        let angle = share * std::f32::consts::TAU;
        format!(" {} {}", radius * neatwork::math::sin(angle), -radius * neatwork::math::cos(angle))
    };
    let side = |radius| {
        String::from_iter(
            (0..=walls / 2).map(|corner| point(radius, f32::from(corner) / f32::from(walls / 2))),
        )
    };
    let waypoints = (1..=walls / 10)
        .map(|at| format!("waypoint{}\n", point(radius, f32::from(at) / f32::from(walls / 10))));
    let text = format!(
        "neatwork-track 1\nstart 0 {} 0\n{}wall{}\nwall{}",
        -radius,
        String::from_iter(waypoints),
        side(radius - 30.0),
        side(radius + 30.0)
    );
    let track = Track::parse(&text).expect("it is a track");
    Race::new(vec![track]).expect("there is a track").arena()
}

fn race() {
    let (large, small) = (ring(2000), ring(50));
    let networks = first_generation(&small);
    compare(
        "Race step: 2,000 walls, 50 walls",
        || steps_in_lanes(&large, &networks),
        || steps_in_lanes(&small, &networks),
    );
}

fn flock() {
    let fly = |birds: usize| {
        let flock = Flock::new(birds).expect("the size is allowed").arena().count(1);
        flock.score(&mut reynolds(), Seed(1), Rules { max_steps: 60, ..Rules::default() }).steps
            * birds as u64
    };
    compare("A bird's step: 10,000 birds, 1,000 birds", || fly(10_000), || fly(1000));
}

fn runs() {
    let pole = |seed| Neat::task(TaskName::DoublePole).seed(seed).threads(1);
    let evaluations = |neat: Neat| neat.solve().expect("the settings are valid").evaluations;
    compare(
        "Double-pole evaluation: recorded for a report, not recorded",
        || {
            (1..=10)
                .map(|seed| {
                    pole(seed)
                        .observe(&mut History::default())
                        .solve()
                        .map_or(0, |outcome| outcome.evaluations)
                })
                .sum()
        },
        || (1..=10).map(|seed| evaluations(pole(seed))).sum(),
    );
    let xor = |population| {
        let neat = Neat::task(TaskName::Xor).preset(Preset::Classic).seed(1).threads(1);
        evaluations(neat.population(population).max_generations(15).keep_going())
    };
    compare("Classic XOR genome: population 100,000, 10,000", || xor(100_000), || xor(10_000));
}

fn main() {
    let parts: [(&str, fn()); _] = [
        ("dense", networks::dense),
        ("rows", networks::rows),
        ("swing-up", default_search::swing_up),
        ("wide", default_search::many_weights),
        ("interfaces", interfaces::interfaces),
        ("maze", maze),
        ("novelty", novelty),
        ("race", race),
        ("flock", flock),
        ("runs", runs),
    ];
    let named = Vec::from_iter(std::env::args().skip(1));
    println!("| Work | First | Second | Ratio |\n|---|---|---|---|");
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|word| word == name) {
            part();
        }
    }
}
