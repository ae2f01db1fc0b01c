//! Networks that learn a game from each other.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use crate::runs::common::PRESETS;
use neatwork::prelude::*;
use neatwork::{
    Breeder, Error, RunFolder,
    evolve::{BreedingSettings, Generational, GoalSettings, HallOfFame, Search, Workers},
    genome::{GenePool, Genome},
    self_play::{SelfPlay, Side},
};

/// How far a network is from the line that it should draw, at one point of it.
fn miss(network: &mut Network, seed: Seed) -> f64 {
    let x = seed.rng().within(1.0);
    (network.activate(&[x])[0] - (0.5 + 0.3 * x)).abs().into()
}

fn mean_miss(network: &Network) -> f64 {
    (0..200).map(|seed| miss(&mut network.clone(), Seed(seed))).sum::<f64>() / 200.0
}

/// The nearer wins, but the first player has a head start.
fn nearer(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    0.25 + miss(second, seed) - miss(first, seed)
}

/// The second player has two inputs, and two outputs, of which the second should be 0.2.
fn unlike(first: &mut Network, second: &mut Network, seed: Seed) -> f64 {
    let x = seed.derive(1).rng().within(1.0);
    f64::from((second.activate(&[x, -x])[1] - 0.2).abs()) - miss(first, seed)
}

fn neat<'a>(preset: Preset, games: u64) -> Neat<'a> {
    let neat = Neat::new(1, 1).preset(preset).seed(1).max_evaluations(games);
    if preset == Preset::Classic { neat.population(30) } else { neat }
}

fn refusal(ended: Result<Outcome, Error>) -> String {
    ended.unwrap_err().to_string()
}

/// Plays all the games that are out, the last first.
fn play_out(run: &mut SelfPlay, game: fn(&mut Network, &mut Network, Seed) -> f64) {
    let games = Vec::from_iter(std::iter::from_fn(|| run.ask_one()));
    for mut one in games.into_iter().rev() {
        run.tell_one(one.ticket, game(&mut one.first, &mut one.second, one.seed)).unwrap();
    }
}

#[test]
fn every_budget_is_kept_and_every_game_is_counted() {
    for preset in PRESETS {
        for budget in [1, 2, 3, 63, 64, 65, 101, 700, 5001] {
            let calls = AtomicU64::new(0);
            let game = |a: &mut Network, b: &mut Network, seed| {
                (calls.fetch_add(1, Relaxed), nearer(a, b, seed)).1
            };
            let outcome = neat(preset, budget).self_play(game).unwrap();
            assert_eq!([outcome.evaluations, calls.into_inner()], [budget; 2]);
            assert!(outcome.confirmations <= budget && outcome.fitness.is_finite());
            assert!(
                budget < 5000 || outcome.confirmations < budget / 5,
                "{}",
                outcome.confirmations
            );
        }
        for generations in [1, 2, 5, 40] {
            let outcome = neat(preset, u32::MAX.into())
                .max_generations(generations)
                .self_play(nearer)
                .unwrap();
            assert_eq!((outcome.generations, outcome.stop), (generations, StopReason::Generations));
            assert!(generations == 1 || outcome.samples > 0);
        }
        let timed = |a: &mut Network, b: &mut Network, seed: Seed| {
            Evaluation::new(nearer(a, b, seed)).with_steps(5 + seed.0 % 10)
        };
        let outcome =
            neat(preset, u32::MAX.into()).max_total_steps(60_000).self_play(timed).unwrap();
        assert!((60_000..60_015).contains(&outcome.steps) && outcome.samples > 0);
    }
}

#[test]
fn every_search_learns_and_the_head_start_cancels() {
    let searches = [Breeder::Auto, Breeder::Species, Breeder::Plus];
    for (preset, strategy) in PRESETS.into_iter().flat_map(|one| searches.map(|other| (one, other)))
    {
        let neat = neat(preset, 30_000)
            .population(20)
            .configure(|settings| settings.run.strategy = strategy);
        let outcome = neat.self_play(nearer).unwrap();
        // A network that has learnt nothing misses by 0.15 or more. Classic mutations are coarse.
        assert!(
            mean_miss(&outcome.champion) < if preset == Preset::Classic { 0.08 } else { 0.05 },
            "{preset:?} {strategy:?} {}",
            mean_miss(&outcome.champion)
        );

        // Its fitness is its lead over the others, which can be worked out without playing.
        let players = &outcome.self_play.as_ref().unwrap().players;
        let rivals = Vec::from_iter(players.iter().filter(|one| !one.is_champion));
        let lead = rivals.iter().map(|one| mean_miss(&one.network)).sum::<f64>()
            / rivals.len() as f64
            - mean_miss(&outcome.champion);
        assert!((outcome.fitness - lead).abs() < 0.005 + 4.0 * outcome.standard_error.unwrap());
        assert!(players.len() <= 24 && rivals.len() + 1 == players.len());
        assert!(players.iter().any(|one| one.is_champion && one.network == outcome.champion));
        let against = format!(
            "against {} other champions of the run (standard error of {} fresh games)",
            rivals.len(),
            outcome.samples
        );
        assert!(outcome.to_string().ends_with(&against), "{outcome}");
        for one in players {
            let truth = mean_miss(&players[0].network) - mean_miss(&one.network);
            assert!((one.rating.unwrap() - truth).abs() < 0.08, "{:?}, not {truth}", one.rating);
        }
    }
}

#[test]
fn less_can_be_better() {
    let reversed = |a: &mut Network, b: &mut Network, seed| -nearer(a, b, seed);
    let (less, more) = (
        neat(Preset::Default, 4000).minimize().self_play(reversed).unwrap(),
        neat(Preset::Default, 4000).self_play(nearer).unwrap(),
    );
    assert_eq!((less.champion, less.fitness), (more.champion, -more.fitness));
}

#[test]
fn a_game_that_cycles_ends_near_its_best_mixture() {
    const RESULTS: [[f32; 3]; 3] = [[0.0, -1.0, 0.5], [1.0, 0.0, -1.0], [-0.5, 1.0, 0.0]];
    let against = |network: &mut Network| {
        let odds = network.activate(&[1.0]);
        let mixture = [0, 1, 2].map(|at| odds[at] / odds.iter().sum::<f32>());
        (
            mixture,
            [0, 1, 2]
                .map(|reply| (0..3).map(|own| mixture[own] * RESULTS[own][reply]).sum::<f32>()),
        )
    };
    let game = |a: &mut Network, b: &mut Network, _| {
        against(a).1.iter().zip(against(b).0).map(|(result, share)| result * share).sum::<f32>()
    };
    for seed in 1..=5 {
        let mut outcome =
            Neat::new(1, 3).seed(seed).max_evaluations(50_000).self_play(game).unwrap();
        let (mixture, results) = against(&mut outcome.champion);
        assert!(results.iter().all(|&result| result > -0.1), "{mixture:?}, not 0.4, 0.2 and 0.4");
    }
}

#[test]
fn both_sides_are_played_from_one_seed_with_fresh_memories() {
    let mut leads: Mutex<BTreeMap<u64, f64>> = Mutex::default();
    let game = |first: &mut Network, second: &mut Network, seed: Seed| {
        assert!(first.values().iter().chain(second.values()).all(|&value| value == 0.0));
        let result = nearer(first, second, seed);
        *leads.lock().unwrap().entry(seed.0).or_default() += result - 0.25;
        result
    };
    neat(Preset::Default, 3000).recurrent(true).self_play(game).unwrap();
    let leads = leads.get_mut().unwrap();
    // A round of choosing may end on half a meeting.
    assert!(leads.len() > 500 && leads.values().filter(|lead| lead.abs() > 1e-9).count() <= 5);
}

#[test]
fn threads_tickets_swaps_and_resumes_change_nothing() {
    let games = [(None, nearer as fn(&mut _, &mut _, _) -> _), (Some([2, 2]), unlike)];
    for (preset, (second, game)) in
        PRESETS.into_iter().flat_map(|one| games.map(|other| (one, other)))
    {
        let neat = || {
            neat(preset, 4000).configure(move |settings| settings.self_play.second_player = second)
        };
        let whole = neat().threads(1).self_play(game).unwrap();
        let swapping = |a: &mut Network, b: &mut Network, seed| {
            std::mem::swap(a, b);
            std::thread::sleep(std::time::Duration::from_micros(1));
            game(b, a, seed)
        };
        assert_eq!(neat().threads(3).self_play(swapping).unwrap(), whole);

        let mut run = neat().start_self_play().unwrap();
        while run.stop_reason().is_none() {
            // This one is out when the run is saved.
            run.ask_one().unwrap();
            run = Neat::from(Evolution::from_bytes(&run.to_bytes()).unwrap())
                .start_self_play()
                .unwrap();
            play_out(&mut run, game);
        }
        assert_eq!(run.outcome().unwrap(), whole);

        for last in [1, 1000, 3700, 3990] {
            let (folder, flag, calls) =
                (tempfile::tempdir().unwrap(), Arc::new(AtomicBool::new(false)), AtomicU64::new(1));
            let stopping = |a: &mut Network, b: &mut Network, seed| {
                flag.fetch_or(calls.fetch_add(1, Relaxed) >= last, Relaxed);
                game(a, b, seed)
            };
            let part = neat()
                .threads(1)
                .save_to(folder.path())
                .interrupt_on(flag.clone())
                .self_play(stopping)
                .unwrap();
            assert_eq!((part.evaluations, part.stop), (last, StopReason::Requested));
            assert_eq!(Neat::resume(folder.path()).unwrap().self_play(game).unwrap(), whole);
        }
    }
}

#[test]
fn a_raised_budget_goes_back_to_learning() {
    let folder = tempfile::tempdir().unwrap();
    let run = |games| {
        neat(Preset::Default, games).resume_or_save_to(folder.path()).self_play(nearer).unwrap()
    };
    let (short, long) = (run(301), run(10_000));
    assert_eq!(long.evaluations, 10_000);
    assert!(long.samples >= 64 && mean_miss(&long.champion) < mean_miss(&short.champion) / 2.0);
}

#[test]
fn so_does_one_that_is_raised_a_little_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let run = |games| {
        neat(Preset::Default, games).resume_or_save_to(folder.path()).self_play(nearer).unwrap()
    };
    let first = run(10_000);
    (1..10).for_each(|step| drop(run(10_000 + 400 * step)));
    let last = run(14_000);
    assert!(last.confirmations - first.confirmations < 1500 && last.samples > 0);
}

#[test]
fn a_run_says_what_it_does_not_know() {
    let short = neat(Preset::Default, 1000).population(600).self_play(nearer).unwrap();
    assert!(short.to_string().contains("Nothing is learnt yet"), "{short}");
    let unmeasured =
        neat(Preset::Default, 5000).scripted_opponent(|_, _| f64::NAN).self_play(nearer).unwrap();
    assert!(unmeasured.fitness.is_nan() && mean_miss(&unmeasured.champion) < 0.05);

    let mut run = neat(Preset::Default, 3000).opponent(&short.champion).start_self_play().unwrap();
    while run.stop_reason().is_none() {
        // The first game is the slowest, and is waited for.
        let mut games = Vec::from_iter(std::iter::from_fn(|| run.ask_one()));
        while let Some(mut game) = games.pop() {
            assert!(run.ask_one().is_none());
            run.tell_one(game.ticket, nearer(&mut game.first, &mut game.second, game.seed))
                .unwrap();
            let outcome = run.outcome().unwrap();
            let players = outcome.self_play.unwrap().players;
            assert!(players.iter().any(|one| one.is_champion && one.network == outcome.champion));
            assert_eq!(outcome.failed_samples, 0);
        }
    }
}

#[test]
fn names_and_ranges_are_the_first_players_alone() {
    let named = |a: &mut Network, b: &mut Network, seed| {
        assert!(a.names.inputs == ["x"] && b.names.inputs.is_empty());
        nearer(a, b, seed)
    };
    neat(Preset::Default, 2000).second_player(1, 1).named(&["x"], &["y"]).self_play(named).unwrap();

    let neat = neat(Preset::Default, 10_000).second_player(1, 1).input_ranges(&[[4999.0, 5001.0]]);
    let mut run = neat.start_self_play().unwrap();
    while let Some(game) = run.ask_one() {
        let mut copy = Network::from_json(&game.second.to_json()).unwrap();
        run.tell_one(game.ticket, miss(&mut copy, game.seed)).unwrap();
    }
    assert!(mean_miss(&run.outcome().unwrap().self_play.unwrap().second_champion.unwrap()) < 0.05);
}

#[test]
fn unlike_sides_each_get_a_champion() {
    for preset in PRESETS {
        let folder = tempfile::tempdir().unwrap();
        let outcome = neat(preset, 40_000)
            .second_player(2, 2)
            .save_to(folder.path())
            .self_play(unlike)
            .unwrap();
        let standings = outcome.self_play.as_ref().unwrap();
        let mut second = Network::load(RunFolder::new(folder.path()).second_champion()).unwrap();
        assert_eq!(Some(&second), standings.second_champion.as_ref());
        assert!(
            mean_miss(&outcome.champion) < 0.06
                && (second.activate(&[0.5, -0.5])[1] - 0.2).abs() < 0.06,
            "{preset:?} {} {:?}",
            mean_miss(&outcome.champion),
            second.activate(&[0.5, -0.5])
        );
        let champions = standings.players.iter().filter(|one| one.is_champion);
        assert_eq!(champions.map(|one| usize::from(one.side == Side::Second)).sum::<usize>(), 1);
        assert!(outcome.to_string().contains("champions of the second player"));
    }
}

#[test]
fn raw_units_and_a_starting_network_need_no_setting() {
    let far = |network: &mut Network, seed: Seed| {
        let x = seed.rng().within(1.0);
        f64::from((network.activate(&[5000.0 + 40.0 * x])[0] - (0.5 + 0.3 * x)).abs())
    };
    let mean = |network: &Network| {
        (0..100).map(|seed| far(&mut network.clone(), Seed(seed))).sum::<f64>() / 100.0
    };
    let game = |a: &mut Network, b: &mut Network, seed| far(b, seed) - far(a, seed);
    let first = neat(Preset::Default, 8000).self_play(game).unwrap().champion;
    let again =
        neat(Preset::Default, 500).start_from_network(&first).self_play(game).unwrap().champion;
    assert!(mean(&first) < 0.04 && mean(&again) < 0.03, "{} {}", mean(&first), mean(&again));
}

#[test]
fn a_substrate_plays_its_own_networks() {
    let layers = [Layer::Grid([1, 1]), Layer::Grid([3, 1]), Layer::Grid([1, 1])];
    let outcome = neat(Preset::Default, 10_000).substrate(layers).self_play(nearer).unwrap();
    assert!(outcome.pattern.is_some() && mean_miss(&outcome.champion) < 0.1);
}

#[test]
fn a_target_needs_a_fixed_opponent_and_is_truly_reached() {
    assert!(
        refusal(neat(Preset::Default, 100).target(0.1).self_play(nearer))
            .contains("fixed `opponent`")
    );
    let weak = neat(Preset::Default, 1).self_play(nearer).unwrap().champion;
    let (level, best) = (mean_miss(&weak), mean_miss(&weak) - 0.04);
    let script = |network: &mut Network, seed| level - miss(network, seed);
    for preset in PRESETS {
        for neat in
            [neat(preset, 40_000).opponent(&weak), neat(preset, 40_000).scripted_opponent(script)]
        {
            let outcome = neat.target(best).self_play(nearer).unwrap();
            assert!(
                outcome.solved
                    && outcome.solved_at == Some(outcome.evaluations)
                    && outcome.evaluations < 40_000
            );
            assert!(mean_miss(&outcome.champion) < 0.045 && outcome.fitness >= best);
            assert!(outcome.to_string().contains("against the fixed opponent"));
        }
        let outcome = neat(preset, 5000)
            .scripted_opponent(script)
            .target(level + 0.001)
            .self_play(nearer)
            .unwrap();
        assert!(
            !outcome.solved
                && (outcome.fitness - (level - mean_miss(&outcome.champion))).abs() < 0.01
        );
    }
}

#[test]
fn what_cannot_work_is_refused_and_harms_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    let saved = || neat(Preset::Default, 300).resume_or_save_to(folder.path());
    let outcome = saved().scripted_opponent(miss).self_play(nearer).unwrap();
    let before = std::fs::read(RunFolder::new(folder.path()).checkpoint()).unwrap();
    let new = || neat(Preset::Default, 300);
    for (ended, cause) in [
        (saved().self_play(nearer), "the script that the run began with"),
        (saved().opponent(&outcome.champion).self_play(nearer), "what the run began with"),
        (saved().scripted_opponent(miss).second_player(1, 1).self_play(nearer), "second_player"),
        (saved().scripted_opponent(miss).run(|_| 1.0), "run by `self_play`"),
        (new().search(Reward::Novelty).self_play(nearer), "novelty"),
        (new().search(Reward::SelfPlay).run(|_| 1.0), "run by `self_play`"),
        (new().opponent(&outcome.champion).run(|_| 1.0), "only for `self_play`"),
        (new().second_player(2, 2).opponent(&outcome.champion).self_play(unlike), "2 inputs"),
        (new().second_player(0, 1).self_play(nearer), "at least 1 input"),
        (new().configure(|all| all.run.strategy = Breeder::Steady).self_play(nearer), "steady"),
        (new().curriculum(2, 1.0).self_play(nearer), "next_stage_at"),
        (new().self_play(|_, _, _| f64::NAN), "every fitness was NaN"),
    ] {
        let message = refusal(ended);
        assert!(message.contains(cause), "{message}");
    }
    assert!(new().search(Reward::SelfPlay).start().is_err());
    let mut loaded = Evolution::from_bytes(&before).unwrap();
    let generation = loaded.ask();
    assert!(loaded.tell(&generation, vec![1.0; generation.networks.len()]).is_err());
    assert_eq!(std::fs::read(RunFolder::new(folder.path()).checkpoint()).unwrap(), before);
}

#[test]
fn failed_and_wild_games_are_survived() {
    for preset in PRESETS {
        let wild = |a: &mut Network, b: &mut Network, seed: Seed| match seed.0 % 40 {
            0..4 => f64::NAN,
            _ => nearer(a, b, seed),
        };
        let outcome = neat(preset, 15_000).self_play(wild).unwrap();
        assert!(outcome.failures > 500 && mean_miss(&outcome.champion) < 0.06);
        let huge =
            |a: &mut Network, b: &mut Network, seed| (nearer(a, b, seed) - 0.25) * f64::INFINITY;
        let mut run = neat(preset, 3000).start_self_play().unwrap();
        while run.stop_reason().is_none() {
            play_out(&mut run, huge);
        }
        assert!(
            Evolution::from_bytes(&run.to_bytes()).unwrap().outcome().unwrap().fitness.is_finite()
        );

        let calls = AtomicU64::new(0);
        let failing = |a: &mut Network, b: &mut Network, seed| match calls.fetch_add(1, Relaxed) {
            500 => Err("the court is closed"),
            _ => Ok(nearer(a, b, seed)),
        };
        let error = neat(preset, 3000).threads(1).self_play(failing).unwrap_err();
        assert!(error.to_string().contains("closed") && error.best().unwrap().evaluations == 500);
    }
}

#[test]
fn a_league_of_ones_own_has_a_champion_that_keeps_up() {
    let miss = |network: &mut Network, seed: Seed| {
        let mut rng = seed.rng();
        let inputs: [f32; 12] = std::array::from_fn(|_| rng.within(1.0));
        (network.activate(&inputs)[0] - (0.5 + 0.1 * inputs.iter().sum::<f32>())).abs()
    };
    let ahead = (1..=12).filter(|&seed| {
        let mut run = Neat::new(12, 1).seed(seed).population(24).start().unwrap();
        for _ in 0..30 {
            let mut generation = run.ask();
            let mut scores = [0.0; 24];
            for (a, b) in (0..24).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let seed = generation.seed.derive((24 * a + b) as u64);
                let [own, other] = [a, b].map(|at| miss(&mut generation.networks[at], seed));
                scores[if own < other { a } else { b }] += 1.0;
            }
            run.tell(&generation, scores).unwrap();
        }
        run.outcome().unwrap().found_in >= 24
    });
    let ahead = ahead.count();
    assert!(ahead >= 5, "{ahead}");
}

#[test]
fn a_hall_of_fame_serves_a_game_that_is_not_zero_sum() {
    let pool = GenePool::new(1, 1, Settings::default().genome).unwrap();
    let strategy = Generational::<Genome>::new(pool, 30, BreedingSettings::default()).unwrap();
    let mut search =
        Search::new(strategy, GoalSettings::default(), Seed(1), Workers::one()).unwrap();
    let mut hall = HallOfFame::new(4, 4);
    let both_near =
        |a: &Genome, b: &Genome, seed| -miss(&mut a.network(), seed) - miss(&mut b.network(), seed);
    (0..30).for_each(|_| _ = hall.compete(&mut search, both_near).unwrap());
    assert!(hall.champions().len() == 30 && mean_miss(&hall.champions()[29].network()) < 0.06);
}

/// It was saved after 1,000 games, with three more out.
#[test]
fn a_stored_run_opens_with_its_games_out_and_carries_on() {
    use neatwork::Checkpoint;
    let stored =
        Evolution::from_bytes(include_bytes!("../../crates/neatwork/tests/fixtures/self-play-v3"))
            .unwrap();
    let before = stored.outcome().unwrap();
    assert_eq!((before.evaluations, before.fitness), (1000, 0.033675432205200195));
    let after = Neat::from(stored).self_play(nearer).unwrap();
    assert!(after.evaluations == 4000 && mean_miss(&after.champion) < 0.05);
}
