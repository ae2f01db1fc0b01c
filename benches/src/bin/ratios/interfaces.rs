//! What each way to run a search costs, beside a closure.

use neatwork::{arena::OneLane, prelude::*, tasks::SwingUp};

use crate::compare::compare;

const VALID: &str = "the settings are valid";

/// One call of a network, so that the search's own work shows.
fn fitness(network: &mut Network, row: &[f32]) -> f64 {
    (-network.activate(row).iter().map(|output| (output - 0.25).abs()).sum::<f32>()).into()
}

fn by_generations(neat: Neat, row: &[f32]) -> u64 {
    let mut run = neat.start().expect(VALID);
    while run.stop_reason().is_none() {
        let mut generation = run.ask();
        let scores = Vec::from_iter(generation.networks.iter_mut().map(|one| fitness(one, row)));
        run.tell(&generation, scores).expect(VALID);
    }
    run.search().evaluations()
}

fn by_tickets(neat: Neat, row: &[f32]) -> u64 {
    let mut run = neat.start().expect(VALID);
    while let Some(mut candidate) = run.ask_one() {
        run.tell_one(candidate.ticket, fitness(&mut candidate.network, row)).expect(VALID);
    }
    run.search().evaluations()
}

fn games_by_tickets(neat: Neat, row: &[f32]) -> u64 {
    let mut run = neat.start_self_play().expect(VALID);
    while let Some(mut game) = run.ask_one() {
        let result = fitness(&mut game.first, row) - fitness(&mut game.second, row);
        run.tell_one(game.ticket, result).expect(VALID);
    }
    run.search().evaluations()
}

pub fn interfaces() {
    for (inputs, outputs, budget) in [(4, 2, 20_000), (300, 20, 2000)] {
        for preset in [Preset::Default, Preset::Classic] {
            let mut rng = Seed(1).rng();
            let row = &Vec::from_iter((0..inputs).map(|_| rng.within(1.0)));
            let neat = || {
                Neat::new(inputs, outputs).preset(preset).seed(1).threads(1).max_evaluations(budget)
            };
            let closure = || neat().run(|network| fitness(network, row)).expect(VALID).evaluations;
            let games = || {
                let game = |a: &mut Network, b: &mut Network, _| fitness(a, row) - fitness(b, row);
                neat().self_play(game).expect(VALID).evaluations
            };
            let title = |ways| format!("{preset:?}, {inputs} × {outputs}: {ways}");
            compare(&title("ask and tell, a closure"), || by_generations(neat(), row), closure);
            compare(&title("tickets, a closure"), || by_tickets(neat(), row), closure);
            compare(&title("a game of self-play, a closure"), games, closure);
            compare(
                &title("a game by tickets, by a closure"),
                || games_by_tickets(neat(), row),
                games,
            );
        }
    }
    let steps = |arena: Episodes| {
        let neat = Neat::fitting(&arena).seed(1).threads(1).max_evaluations(10_000);
        neat.run_in(&arena).expect(VALID).steps
    };
    compare(
        "A swing-up step: a `Task`, a `LaneTask`",
        || steps(Episodes::new(OneLane(SwingUp::Easy))),
        || steps(SwingUp::Easy.arena()),
    );
}
