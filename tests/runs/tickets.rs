//! Results one at a time, in any order, late or never; and real time, which rests on that.

mod real_time;

use std::collections::BTreeSet;

use crate::runs::common::*;
use neatwork::prelude::*;
use neatwork::{Breeder, Error, RunFolder, TaskName, core::Rng, evolve};

/// Every kind of search, on XOR with a behaviour.
fn searches() -> Vec<(String, Settings)> {
    let mut all = Vec::new();
    for preset in PRESETS {
        let kinds = Reward::ALL.iter().map(|&reward| (reward, Breeder::Auto, None)).chain([
            (Reward::Objective, Breeder::Auto, Some(24)),
            (Reward::Objective, Breeder::Plus, Some(24)),
            (Reward::Objective, Breeder::Steady, Some(24)),
            (Reward::Novelty, Breeder::Steady, Some(24)),
            (Reward::Elites, Breeder::Auto, Some(48)),
        ]);
        for (reward, breeder, population) in kinds {
            let mut settings = Settings::rewarding(reward, preset, None);
            (settings.run.seed, settings.run.strategy) = (Some(Seed(1)), breeder);
            settings.run.population = population.or(settings.run.population);
            settings.goal.max_evaluations = Some(1500);
            all.push((format!("{preset:?} {reward:?} {breeder:?} {population:?}"), settings));
        }
    }
    all
}

fn start(settings: &Settings) -> Evolution {
    Neat::new(2, 1).settings(settings.clone()).start().unwrap()
}

fn score(network: &mut Network, trial: Trial, noise: f32) -> Evaluation {
    let behaviour = [[0.0, 1.0], [1.0, 1.0]].map(|case| network.activate(&case)[0]);
    (xor(network) + trial.seed.rng().within(noise), behaviour).into()
}

fn tell(run: &mut Evolution, mut candidate: Candidate, noise: f32) {
    run.tell_one(candidate.ticket, score(&mut candidate.network, candidate.trial, noise)).unwrap();
}

/// Keeps `width` candidates out, tells a random one at a time, and loses a share. `step` sees the run and
/// those before each. Returns how many were told, lost and refused.
fn queue(
    run: &mut Evolution,
    (width, loss, noise): (usize, f64, f32),
    mut step: impl FnMut(&mut Evolution, &mut Vec<Candidate>, &mut Rng),
) -> [u64; 3] {
    let (mut out, mut rng, [mut told, mut lost, mut refused]) = (Vec::new(), Seed(9).rng(), [0; 3]);
    let mut refused_before = 0;
    while run.stop_reason().is_none() {
        while out.len() < width {
            let Some(candidate) = run.ask_one() else {
                refused += 1;
                break;
            };
            if rng.chance(loss) { lost += 1 } else { out.push(candidate) }
        }
        assert!(refused - refused_before < 100_000, "it stalled after {told} results");
        step(run, &mut out, &mut rng);
        if !out.is_empty() {
            tell(run, out.swap_remove(rng.index(out.len())), noise);
            (told, refused_before) = (told + 1, refused);
        }
    }
    [told, lost, refused]
}

#[test]
fn one_at_a_time_is_the_run_that_generations_give() {
    for (name, settings) in searches() {
        for noise in [0.0, 0.2] {
            let (mut run, records) = (start(&settings), std::sync::mpsc::channel());
            run.observe(move |record: &Record| records.0.send(format!("{record:?}")).unwrap());
            while let Some(candidate) = run.ask_one() {
                tell(&mut run, candidate, noise);
            }
            let mut expected = Vec::new();
            let neat = Neat::new(2, 1).settings(settings.clone());
            let neat = neat.observe(|record: &Record| expected.push(format!("{record:?}")));
            let outcome = neat.run_local(|net, trial| score(net, trial, noise)).unwrap();
            assert!(run.outcome() == Some(outcome), "{name} {noise}");
            assert!(records.1.try_iter().eq(expected), "{name} {noise}");
        }
    }
}

#[test]
fn every_search_learns_from_results_in_any_order_and_spends_its_budget_exactly() {
    for (name, settings) in searches() {
        for noise in [0.0, 0.2] {
            let (mut run, mut tickets) = (start(&settings), BTreeSet::new());
            let [told, _, refused] = queue(&mut run, (8, 0.0, noise), |_, out, _| {
                tickets.extend(out.iter().map(|candidate| candidate.ticket));
            });
            let mut outcome = run.outcome().unwrap();
            assert_eq!((told, outcome.evaluations, tickets.len()), (1500, 1500, 1500), "{name}");
            assert!(refused < 40 && outcome.failures == 0, "{name}: refused {refused}");
            // A result that went to another genome would show here.
            let error = (f64::from(xor(&mut outcome.champion)) - outcome.fitness).abs();
            assert!(error <= f64::from(noise) / 2.0 + 1e-5, "{name}: {error}");
            let kept = outcome.findings.archive.iter().map(|one| (one.network(), one.fitness));
            let front = outcome.front.iter().map(|one| (one.network.clone(), one.objectives[0]));
            for (mut network, fitness) in kept.chain(front) {
                let error = (f64::from(xor(&mut network)) - fitness).abs();
                assert!(error <= f64::from(noise) + 1e-5, "{name}: {error}");
            }
            // No network without hidden nodes scores over 3, and one that ignores its inputs scores 2.
            let is_guided = settings.run.search == Reward::Objective;
            assert!(!is_guided || outcome.fitness > 2.75, "{name}: {}", outcome.fitness);
        }
    }
}

#[test]
fn tickets_that_never_come_back_stall_nothing() {
    for (name, settings) in searches() {
        for (width, noise) in [(1, 0.0), (8, 0.2)] {
            let mut run = start(&settings);
            let [told, lost, _] = queue(&mut run, (width, 0.1, noise), |_, _, _| ());
            let outcome = run.outcome().unwrap();
            assert_eq!((told + lost, outcome.evaluations), (1500, told), "{name}");
            assert_eq!((outcome.stop, outcome.failures), (StopReason::Evaluations, 0), "{name}");
        }
    }
}

#[test]
fn lost_tickets_take_bounded_memory() {
    let size = |budget| {
        let settings = Settings::new(Preset::Classic, None);
        let neat = Neat::new(2, 1).settings(settings).seed(1).population(20);
        let neat = neat.configure(|all| (all.genome.add_node, all.genome.add_link) = (0.0, 0.0));
        let mut run = neat.max_evaluations(budget).start().unwrap();
        queue(&mut run, (1, 0.5, 0.0), |_, _, _| ());
        run.to_bytes().len()
    };
    assert!(size(60_000) < size(20_000) * 5 / 4);
}

#[test]
fn a_wrong_ticket_or_result_changes_nothing() {
    let mut run = neat(Preset::Default).start().unwrap();
    let [told, out] = [(); 2].map(|()| run.ask_one().unwrap().ticket);
    run.tell_one(told, 1.0).unwrap();
    let before = run.to_bytes();
    let mut refusal = |ticket, result: Result<Vec<f64>, &str>| match run.tell_one(ticket, result) {
        Err(Error::Search(error)) if run.to_bytes() == before => error,
        other => panic!("{other:?}"),
    };
    assert!(matches!(refusal(told, Ok(vec![2.0])), evolve::Error::StaleTicket(_)));
    let unknown = format!("{out}00").parse().unwrap();
    assert!(matches!(refusal(unknown, Ok(vec![2.0])), evolve::Error::StaleTicket(_)));
    for other in [neat(Preset::Default).seed(2), neat(Preset::Classic)] {
        let mut other = other.start().unwrap();
        let [_, ticket] = [(); 2].map(|()| other.ask_one().unwrap().ticket);
        assert!(matches!(refusal(ticket, Ok(vec![2.0])), evolve::Error::ForeignTicket(_)));
    }
    assert!(matches!(refusal(out, Err("no power")), evolve::Error::Fitness(_)));
    assert!(matches!(refusal(out, Ok(vec![1.0, 2.0])), evolve::Error::UnwantedObjectives(2)));
    let sent: Ticket = serde_json::from_str(&serde_json::to_string(&out).unwrap()).unwrap();
    run.tell_one(sent, 2.0).unwrap();
}

#[test]
fn a_ticket_that_was_given_up_on_is_counted_once() {
    let mut run = neat(Preset::Default).start().unwrap();
    let slow = run.ask_one().unwrap().ticket;
    for _ in 0..2000 {
        let candidate = run.ask_one().unwrap();
        tell(&mut run, candidate, 0.0);
    }
    assert_eq!(run.search().tickets_out(), 0);
    assert!(run.tell_one(slow, 0.0).is_ok() && run.tell_one(slow, 0.0).is_err());
    assert_eq!(run.search().evaluations(), 2001);
}

#[test]
fn a_run_that_is_saved_with_tickets_out_asks_for_them_again_and_ends_the_same() {
    for (name, settings) in searches() {
        let [mut whole, mut broken] = [(); 2].map(|()| start(&settings));
        queue(&mut whole, (8, 0.0, 0.2), |_, _, rng| _ = rng.chance(0.01));
        queue(&mut broken, (8, 0.0, 0.2), |run, out, rng| {
            if !rng.chance(0.01) {
                return;
            }
            *run = Evolution::from_bytes(&run.to_bytes()).unwrap();
            for _ in 0..out.len() {
                let again = run.ask_one().unwrap();
                let old = out.iter_mut().find(|old| old.ticket == again.ticket).unwrap();
                assert!(old.network.wiring() == again.network.wiring() && old.trial == again.trial);
                *old = again;
            }
        });
        assert!(whole.to_bytes() == broken.to_bytes(), "{name}");
    }
}

#[test]
fn a_folder_gets_every_generation_and_run_finishes_what_tickets_began() {
    for (name, settings) in searches() {
        let folder = tempfile::tempdir().unwrap();
        let mut run = start(&settings);
        run.save_to(folder.path()).unwrap();
        let mut out = Vec::from_iter((0..6).map_while(|_| run.ask_one()));
        for turn in 0..400 {
            out.extend(run.ask_one());
            tell(&mut run, out.remove(turn % out.len()), 0.2);
        }
        drop(run);
        let mut calls = 400;
        let resumed = Neat::resume(folder.path()).unwrap().run_local(|net, trial| {
            calls += 1;
            score(net, trial, 0.2)
        });
        let (outcome, mut rows) = (resumed.unwrap(), Vec::new());
        // Resuming may score the champion once more, to see that the task is the same.
        assert!(outcome.evaluations == 1500 && (1500..=1501).contains(&calls), "{name}");
        RunFolder::new(folder.path()).read_history(u64::MAX, |row| rows.push(row)).unwrap();
        assert!(rows.iter().map(|row| row.generation).eq(1..=outcome.generations), "{name}");
        assert!(rows.iter().all(|row| row.nans == 0), "{name}");
    }
}

#[test]
fn a_loop_that_takes_all_that_it_can_get_still_solves() {
    for (preset, is_reversed) in PRESETS.into_iter().flat_map(|one| [(one, false), (one, true)]) {
        let mut run = neat(preset).target(3.8).start().unwrap();
        let first = run.ask_one().unwrap();
        tell(&mut run, first, 0.0);
        while run.stop_reason().is_none() {
            let mut all = Vec::from_iter(std::iter::from_fn(|| run.ask_one()));
            assert!((1..=1100).contains(&all.len()));
            if is_reversed {
                all.reverse();
            }
            all.into_iter().for_each(|candidate| tell(&mut run, candidate, 0.0));
        }
        let outcome = run.outcome().unwrap();
        assert!(outcome.solved && outcome.evaluations < 30_000 && run.ask_one().is_none());
    }
}

/// Good episodes come back first, so a target that only those meet must not be taken for met.
#[test]
fn quick_episodes_do_not_flatter_the_champion() {
    for seed in 1..=5 {
        let neat = Neat::new(1, 1).seed(seed).target(0.7).max_evaluations(3000);
        let (mut run, mut out) = (neat.start().unwrap(), Vec::new());
        for time in 0.. {
            while out.len() < 32
                && let Some(Candidate { ticket, trial, .. }) = run.ask_one()
            {
                let luck = trial.seed.rng().unit();
                out.push((time + if luck > 0.5 { 0 } else { 200 }, ticket, luck));
            }
            let Some(first) = (0..out.len()).min_by_key(|&at| out[at].0) else { break };
            let (_, ticket, luck) = out.swap_remove(first);
            run.tell_one(ticket, luck).unwrap();
        }
        let outcome = run.outcome().unwrap();
        assert!(!outcome.solved && (outcome.fitness - 0.5).abs() < 0.15, "{outcome}");
    }
}

/// A game asks in every frame. A tenth of its creatures die at once, and the rest live long.
#[test]
fn asking_in_every_frame_loses_no_result() {
    for preset in PRESETS {
        let mut run = neat(preset).max_evaluations(3000).start().unwrap();
        let (mut living, mut rng) = (Vec::new(), Seed(1).rng());
        for frame in 0.. {
            while let Some(candidate) = run.ask_one() {
                living.push((frame + if rng.chance(0.1) { 0 } else { rng.index(600) }, candidate));
            }
            assert_eq!(run.search().tickets_out(), living.len());
            let dead = Vec::from_iter(living.extract_if(.., |(death, _)| *death == frame));
            dead.into_iter().for_each(|(_, candidate)| tell(&mut run, candidate, 0.0));
            if run.stop_reason().is_some() {
                break;
            }
        }
        assert_eq!(run.search().evaluations(), 3000);
    }
}

#[test]
fn a_tight_loop_of_asks_cannot_spend_the_budget() {
    let (mut run, mut rng) = (neat(Preset::Classic).start().unwrap(), Seed(1).rng());
    let mut given = 0;
    for _ in 0..500_000 {
        let Some(candidate) = run.ask_one() else { continue };
        given += 1;
        if rng.chance(0.1) {
            tell(&mut run, candidate, 0.0);
        }
    }
    assert!(given < 1000, "{given}");
}

#[test]
fn observers_see_the_generation_that_solves() {
    for seed in 1..=5 {
        let mut run = neat(Preset::Classic).seed(seed).target(3.2).start().unwrap();
        let (sender, seen) = std::sync::mpsc::channel();
        run.observe(move |record: &Record| sender.send(record.generation).unwrap());
        queue(&mut run, (8, 0.0, 0.0), |_, _, _| ());
        assert!(seen.try_iter().eq(1..=run.outcome().unwrap().generations));
    }
}

#[test]
fn a_tasks_longer_test_comes_when_tickets_go_out_in_bursts() {
    let mut run = Neat::task(TaskName::DoublePoleHidden).seed(1).start().unwrap();
    let arena = run.settings().task.arena().unwrap();
    while run.stop_reason().is_none() {
        for mut one in Vec::from_iter((0..50).map_while(|_| run.ask_one())) {
            let result =
                arena.score(&mut one.network, one.trial.episode_seed(), Default::default());
            run.tell_one(one.ticket, result).unwrap();
        }
    }
    let outcome = run.outcome().unwrap();
    assert!(outcome.solved && outcome.evaluations < 8000, "{outcome}");
}

#[test]
fn a_generation_of_tickets_is_stale_once_one_of_them_is_told() {
    let mut run = neat(Preset::Default).start().unwrap();
    let [_, second] = [(); 2].map(|()| run.ask_one().unwrap().ticket);
    let old = run.ask();
    run.tell_one(second, 1.0).unwrap();
    run.ask_one();
    let new = run.ask();
    assert!(run.tell(&old, [1.0, 99.0]).is_err() && run.tell(&new, [1.0, 2.0]).is_ok());
}

#[test]
fn a_crash_that_comes_back_first_needs_no_steps() {
    let mut run = neat(Preset::Classic).max_total_steps(1000).start().unwrap();
    let all = Vec::from_iter(std::iter::from_fn(|| run.ask_one()));
    run.tell_one(all[7].ticket, -100.0).unwrap();
    assert!(all.iter().skip(8).chain(&all[..7]).any(|one| run.tell_one(one.ticket, 0.0).is_err()));
}
