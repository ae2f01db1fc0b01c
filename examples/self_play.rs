//! Learns tic-tac-toe by self-play, with a hall of fame. The perfect player only measures it.

use neatwork::{
    Settings,
    evolve::{BreedingSettings, Generational, GoalSettings, HallOfFame, Noise, Search, Workers},
    genome::{GenePool, Genome},
    prelude::*,
    tasks::{Board, Game, Rules, TicTacToe, trials},
};

/// The first player's result from a game on each side. The opening move is random, for variety.
fn meet(first: &Genome, second: &Genome, seed: Seed) -> f64 {
    let mut players = [first.network(), second.network()];
    let game = |opener: usize| {
        let (mut board, mut turn) = (Board::default().after(seed.rng().index(9)), 1 - opener);
        while board.result().is_none() {
            let scored =
                board.successors().map(|next| (players[turn].activate(&next.features())[0], next));
            (board, turn) = (
                scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(board, |(_, next)| next),
                1 - turn,
            );
        }
        f64::from(board.result().unwrap_or(0)) * if turn == 0 { 1.0 } else { -1.0 }
    };
    2.0 + [0, 1].map(game).iter().sum::<f64>()
}

fn main() -> Result<(), neatwork::Error> {
    let mut settings = Settings::default().genome;
    settings.weight_step = 0.5;
    let strategy = Generational::<Genome>::new(
        GenePool::new(9, 1, settings)?,
        100,
        BreedingSettings::default(),
    )?;
    let mut search = Search::new(
        strategy,
        GoalSettings { noise: Noise::Present, ..GoalSettings::default() },
        Seed(1),
        Workers::all(),
    )?;
    let (mut hall, judge) = (HallOfFame::new(10, 20), TicTacToe::default().arena());
    for generation in 1..=60 {
        hall.compete(&mut search, meet)?;
        if let Some(champion) =
            hall.champions().last().filter(|_| generation == 1 || generation % 15 == 0)
        {
            let unbeaten =
                trials(&judge, &champion.network(), 20, Seed(0), Rules::default()).fitness;
            println!(
                "generation {generation}: unbeaten by perfect play in {:.0}% of games",
                100.0 * unbeaten
            );
        }
    }
    Ok(())
}
