//! Learns tic-tac-toe by self-play. The perfect player only measures it.
//!
//!     cargo run --release -p neatwork-examples --example self_play [SEED]

use neatwork::{
    prelude::*,
    tasks::{Board, Game, Rules, TicTacToe, trials},
};

/// The first player's result. Each rates the positions that it can move to.
fn game(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    let (players, mut rng) = ([first, second], seed.rng());
    // Without a few random moves, two networks would only ever repeat one game.
    let (mut board, mut moves, opening) = (Board::default(), 0, rng.index(4));
    while board.result().is_none() {
        let mut worth = |next: Board| match moves < opening {
            true => rng.unit() as f32,
            false => players[moves % 2].activate(&next.features())[0],
        };
        let rated = board.successors().map(|next| (worth(next), next));
        board = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(board, |(_, next)| next);
        moves += 1;
    }
    // The result is for whoever is to move.
    f64::from(board.result().unwrap_or(0)) * [1.0, -1.0][moves % 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |text| text.parse())?;
    let outcome = Neat::new(9, 1).seed(seed).max_evaluations(300_000).self_play(game)?;
    println!("{outcome}");
    let unbeaten =
        trials(&TicTacToe::default().arena(), &outcome.champion, 200, Seed(0), Rules::default());
    println!("It is unbeaten by perfect play in {:.1}% of games.", 100.0 * unbeaten.fitness);
    Ok(())
}
