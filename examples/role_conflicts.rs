//! Soccer players pick their own roles. That works while they perceive the game alike, and breaks
//! down as their perceptions become private and noisy.

use neatwork::{
    prelude::*,
    tasks::{Rules, Soccer, scripted_holder},
};

fn main() {
    println!("| Noise | Ticks with a role conflict | Goal difference |\n|---|---|---|");
    for perception_noise in [0.0, 1.0, 3.0, 10.0, 30.0] {
        let arena = Soccer { perception_noise }.arena().count(1);
        let matches: Vec<_> = (0..400)
            .map(|seed| arena.score(&mut scripted_holder(), Seed(seed), Rules::default()))
            .collect();
        let conflicts =
            matches.iter().flat_map(|result| result.behaviour.iter().flatten()).sum::<f32>()
                / 400.0;
        println!(
            "| {perception_noise} | {:.0}% | {:+.2} |",
            100.0 * conflicts,
            Evaluation::mean(matches).fitness
        );
    }
}
