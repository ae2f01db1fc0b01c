//! Champions lose what they do as well without.

use neatwork::{genome::Genome, prelude::*};

use super::games::*;

/// Two inputs of six matter, in kelvin.
fn regression(net: &mut Network, seed: Seed) -> f64 {
    let mut rng = seed.rng();
    let miss = |_| {
        let row = [(); 6].map(|()| rng.within(1.0));
        let wanted = 0.5 + 0.3 * row[0] - 0.1 * row[1] + rng.within(0.05);
        f64::from(net.activate(&row.map(|x| 295.0 + 5.0 * x))[0] - wanted).abs()
    };
    -(0..20).map(miss).sum::<f64>() / 20.0
}

fn worth(net: &Network) -> f64 {
    (0..200).map(|world| regression(&mut net.clone(), Seed(world))).sum::<f64>() / 200.0
}

fn idle_links(genome: &Genome) -> usize {
    genome.pruned().links().filter(|link| (2..6).contains(&link.from.0)).count()
}

#[test]
fn idle_inputs_end_up_unconnected_and_nothing_is_lost() {
    for population in [None, Some(50)] {
        let (mut clean, mut loss) = (0, 0.0);
        for seed in 0..10 {
            let [pruned, whole] = [true, false].map(|prune| {
                let neat = Neat::new(6, 1).seed(seed).threads(1).max_evaluations(6000);
                let neat = neat.configure(move |all| {
                    (all.goal.prune, all.run.population) = (prune, population)
                });
                neat.run_seeded(|net, trial| regression(net, trial.episode_seed())).unwrap()
            });
            assert!(idle_links(&whole.genome) >= 4 && pruned.samples >= 30);
            clean += u32::from(idle_links(&pruned.genome) == 0);
            loss += (worth(&whole.champion) - worth(&pruned.champion)) / 10.0;
        }
        // The noise alone costs 0.025.
        assert!(clean >= 8 && loss < 0.001, "{population:?}: {clean}, {loss}");
    }
}

#[test]
fn a_plain_loss_is_not_hidden_by_worlds_that_differ_far_more() {
    for population in [None, Some(50)] {
        let run = |seed| {
            let neat = Neat::new(6, 1).seed(seed).threads(1).max_evaluations(5000);
            let neat = neat.configure(move |all| all.run.population = population);
            let luck = |trial: Trial| 5.0 * f64::from(trial.episode_seed().rng().normal());
            let outcome = neat.run_seeded(|net, trial| regression(net, Seed(0)) + luck(trial));
            regression(&mut outcome.unwrap().champion, Seed(0))
        };
        // A constant answer misses by 0.15.
        assert!((0..10).map(run).sum::<f64>() / 10.0 > -0.07, "{population:?}");
    }
}

#[test]
fn a_solver_is_pruned_only_if_it_still_passes() {
    let mut pruned = 0;
    for seed in 0..10 {
        let neat = Neat::new(6, 1).seed(seed).threads(1).target(-0.029).max_evaluations(100_000);
        let outcome = neat.run_seeded(|net, trial| regression(net, trial.episode_seed())).unwrap();
        let solved_at = outcome.solved_at.unwrap();
        assert!(
            outcome.stop == StopReason::Solved && outcome.evaluations <= solved_at + solved_at / 10
        );
        assert!(outcome.fitness >= -0.029 && worth(&outcome.champion) > -0.0295);
        pruned += u32::from(idle_links(&outcome.genome) == 0);
    }
    assert!(pruned >= 3, "{pruned}");
}

#[test]
fn without_noise_a_smaller_champion_must_score_as_well() {
    let right = |net: &mut Network| {
        let mut is_right = |&x: &f32| (net.activate(&[x, 0.0, 1.0 - x * x])[0] > 0.5) == (x > 0.1);
        [-1.0, -0.6, -0.3, 0.4, 0.7, 1.0].iter().filter(|x| is_right(x)).count() as f64
    };
    for seed in 0..10 {
        let neat = || Game::Bird.neat(Preset::Default, seed).max_evaluations(1000);
        let mut outcome = neat().run(right).unwrap();
        assert_eq!((outcome.fitness, right(&mut outcome.champion)), (6.0, 6.0));
        assert!(outcome.genome.pruned().links().all(|link| link.from.0 != 1), "{seed}");

        let mut best = f64::MIN;
        let outcome = neat().run_local(|net, _| {
            best = best.max(super::closeness(net));
            super::closeness(net)
        });
        assert_eq!(outcome.unwrap().fitness, best);
    }
}

#[test]
fn weights_that_a_mutation_keeps_whole_stay_whole() {
    use neatwork::core::Weights;
    let neat = Neat::new(6, 1).preset(Preset::Classic).population(50).seed(1).max_evaluations(6000);
    let neat = neat.mutation(|genome, _, _| {
        let whole = Vec::from_iter(genome.weights().iter().map(|weight| weight.round()));
        genome.set_weights(&whole);
    });
    let watched = |net: &mut Network, trial: Trial| {
        assert!(!trial.is_watched, "nothing is to be fitted");
        regression(net, trial.seed)
    };
    assert!(neat.run_local(watched).unwrap().samples >= 30);
}
