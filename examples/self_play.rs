//! Learns tic-tac-toe by self-play, with a hall of fame. The perfect player only measures it.
//!
//!     cargo run --release -p neatwork-examples --example self_play [SEED]

use neatwork::{
    Settings,
    evolve::{BreedingSettings, Generational, GoalSettings, HallOfFame, Noise, Search, Workers},
    genome::{Activation, GenePool, Genome},
    prelude::*,
    tasks::{Board, Game, Rules, TicTacToe, trials},
};

/// An opponent's first moves are random. Networks alone would repeat a few games, and never set
/// the traps that they do not know of.
const RANDOM_MOVES: usize = 2;
/// What a win adds to a draw's 1. More would breed gamblers that beat the weak and lose to the
/// strong, and nothing would leave opponents that never punish a mistake.
const WIN_BONUS: f64 = 0.05;

/// The member's points from a game on each side.
fn meet(member: &Genome, opponent: &Genome, seed: Seed) -> f64 {
    let (mut players, mut rng) = ([member.network(), opponent.network()], seed.rng());
    let game = |opener: usize| {
        let (mut board, mut moves) = (Board::default(), 0);
        while board.result().is_none() {
            let turn = (opener + moves) % 2;
            let is_random = turn == 1 && moves / 2 < RANDOM_MOVES;
            let mut worth = |next: Board| match is_random {
                true => rng.unit() as f32,
                false => players[turn].activate(&next.features())[0],
            };
            let scored = board.successors().map(|next| (worth(next), next));
            board = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(board, |(_, next)| next);
            moves += 1;
        }
        match (board.result(), (opener + moves) % 2) {
            (Some(0), _) => 1.0,
            // Whoever is to move has lost.
            (_, 0) => 0.0,
            _ => 1.0 + WIN_BONUS,
        }
    };
    [0, 1].map(game).iter().sum()
}

/// A generation's best is partly lucky, so these meet each other in many more games.
fn play_off(finalists: &[Genome], seed: Seed) -> &Genome {
    let points = |member| {
        let meetings = finalists.iter().cycle().zip(0..4000);
        meetings.map(|(opponent, game)| meet(member, opponent, seed.derive(game))).sum::<f64>()
    };
    let scored = finalists.iter().map(|member| (points(member), member));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&finalists[0], |(_, member)| member)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |text| text.parse())?;
    let mut settings = Settings::default().genome;
    // Only the order of the outputs matters, and a saturated one would tie them.
    (settings.weight_step, settings.output_activation) = (0.5, Activation::Identity);
    let strategy = Generational::<Genome>::new(
        GenePool::new(9, 1, settings)?,
        50,
        BreedingSettings::default(),
    )?;
    let mut search = Search::new(
        strategy,
        GoalSettings { noise: Noise::Present, ..GoalSettings::default() },
        Seed(seed),
        Workers::all(),
    )?;
    let (mut hall, judge) = (HallOfFame::new(30, 60), TicTacToe::default().arena());
    let report = |name: &str, player: &Genome| {
        let unbeaten = trials(&judge, &player.network(), 200, Seed(0), Rules::default()).fitness;
        println!("{name}: unbeaten by perfect play in {:.1}% of games", 100.0 * unbeaten);
    };
    for _ in 0..40 {
        hall.compete(&mut search, meet)?;
    }
    report("the first generation's best", &hall.champions()[0]);
    report("the play-off's winner", play_off(&hall.champions()[20..], Seed(seed)));
    Ok(())
}
