//! Faults that other NEAT libraries' users have met, under both presets.

use crate::runs::common::*;
use neatwork::{Breeder, Error, evolve, genome::Activation, math::sin, prelude::*};
use proptest::{prelude::*, test_runner::RngSeed};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_population_is_exact_species_are_bounded_and_the_best_is_kept(
        preset in prop::sample::select(&PRESETS[..]),
        population in prop_oneof![2..4usize, 4..300usize, Just(150)],
        threshold in prop_oneof![Just(0.01), 0.0..6.0],
        (weight_step, structural, stagnation, seed) in (0.0..50.0, 0.0..1.0, 1..20u64, any::<u64>()),
    ) {
        let mut evolution = neat(preset).seed(seed).population(population).configure(|settings| {
            (settings.breeding.threshold, settings.breeding.stagnation) = (threshold, stagnation);
            let genome = &mut settings.genome;
            (genome.weight_step, genome.add_node, genome.add_link, genome.delete_link) = (weight_step, structural, structural, structural / 2.0);
        }).start().unwrap();
        let mut best = f64::MIN;
        for generation in 1..=30 {
            let champion = evolution.outcome().map(|outcome| outcome.genome);
            let record = advance(&mut evolution, 1, xor).remove(0);
            prop_assert_eq!(record.evaluations, generation * population as u64);
            prop_assert_eq!(record.species.iter().map(|species| species.members).sum::<usize>(), population);
            prop_assert!(record.species.len() <= 64 && record.species.iter().all(|species| species.members > 0));
            best = best.max(record.generation_best);
            prop_assert_eq!(record.best, best);
            if let Some(champion) = champion.filter(|_| preset == Preset::Classic) {
                prop_assert!(evolution.genomes().contains(&champion) && record.generation_best == best);
            }
        }
    }
}

#[test]
fn a_population_cannot_be_raised_far_beyond_the_budget() {
    for preset in PRESETS {
        let mut evolution = neat(preset).population(20).max_evaluations(100).start().unwrap();
        let error = evolution.configure(|settings| settings.run.population = Some(10_000_000));
        assert!(error.unwrap_err().to_string().contains("budget of 100 evaluations"));
        assert_eq!(evolution.settings().run.population, Some(20));
    }
}

#[test]
fn a_population_can_be_lowered_under_any_budget() {
    let neat = neat(Preset::Classic).population(100_200).max_evaluations(1000);
    let mut evolution = neat.start().unwrap();
    let lower = |settings: &mut Settings| {
        (settings.run.population, settings.goal.max_evaluations) = (Some(100_150), Some(100));
    };
    evolution.configure(lower).unwrap();
    assert_eq!(evolution.settings().run.population, Some(100_150));
}

#[test]
fn sizes_that_cannot_work_are_refused_at_the_start() {
    for preset in PRESETS {
        for (neat, message) in [
            (
                neat(preset).population(1),
                "run.population = 1 is not allowed: it must be from 2 to 10000000",
            ),
            (neat(preset).population(usize::MAX), "from 2 to 10000000"),
            (neat(preset).population(10_000_000).max_evaluations(100), "budget of 100 evaluations"),
            (neat(preset).population(10_000_000).max_total_steps(100), "budget of 100 steps"),
            (Neat::new(5000, 10).preset(preset).population(1_000_000), "200000000 in all"),
            (Neat::new(usize::MAX, 1).preset(preset), "the range is 0 to 1000000"),
            (Neat::new(1_000_000, 1_000_000).preset(preset), "use fewer inputs or outputs"),
            (Neat::new(0, 1).preset(preset), "inputs = 0"),
            (Neat::new(1, 0).preset(preset), "0 outputs"),
            (neat(preset).threads(0), "threads = 0"),
            (neat(preset).target(f64::NAN), "goal.target = NaN"),
            (neat(preset).max_evaluations(0), "goal.max_evaluations = 0"),
        ] {
            let error = neat.run(xor).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}

#[test]
fn any_constant_fitness_keeps_running() {
    for (preset, fitness) in PRESETS.into_iter().flat_map(|preset| {
        [0.0, -5.0, f64::MAX, f64::INFINITY, f64::NEG_INFINITY].map(|x| (preset, x))
    }) {
        let impatient = |settings: &mut Settings| {
            (settings.breeding.stagnation, settings.breeding.population_stagnation) = (1, 1)
        };
        let outcome =
            neat(preset).configure(impatient).max_generations(200).run(|_| fitness).unwrap();
        assert_eq!(
            (outcome.generations, outcome.fitness, outcome.stop),
            (200, fitness, StopReason::Generations)
        );
    }
}

#[test]
fn every_way_of_stopping_returns_the_best_so_far() {
    for preset in PRESETS {
        let stop_at_five =
            |record: &Record| if record.generation == 5 { Flow::Stop } else { Flow::Continue };
        for (neat, stop) in [
            (neat(preset).target(2.9), StopReason::Solved),
            (neat(preset).max_evaluations(7), StopReason::Evaluations),
            (neat(preset).max_generations(3), StopReason::Generations),
            (neat(preset).observe(stop_at_five), StopReason::Requested),
            (neat(preset).interrupt_on(std::sync::Arc::new(true.into())), StopReason::Requested),
            (neat(preset), StopReason::Failed),
        ] {
            let mut seen = Vec::new();
            let result = neat.run_local(|net, _| {
                if stop == StopReason::Failed && seen.len() == 333 {
                    return Err("the robot fell over");
                }
                seen.push(f64::from(xor(net)));
                Ok(seen[seen.len() - 1])
            });
            let mut outcome = result.unwrap_or_else(|error| {
                assert_eq!(error.to_string(), "the fitness function failed: the robot fell over");
                error.best().unwrap().clone()
            });
            assert_eq!(seen.len() as u64, outcome.evaluations);
            let considered = outcome.solved_at.unwrap_or(outcome.evaluations);
            let best = seen[..considered as usize].iter().copied().fold(0.0, f64::max);
            assert_eq!(
                (outcome.stop, outcome.fitness, xor(&mut outcome.champion).into()),
                (stop, best, best)
            );
        }
    }
}

#[test]
fn the_users_own_error_is_among_the_sources() {
    for good_calls in [0, 200] {
        let mut calls = 0..good_calls;
        let fitness = |net: &mut Network, _| calls.next().map(|_| xor(net)).ok_or(std::fmt::Error);
        let error = neat(Preset::Classic).run_local(fitness).unwrap_err();
        assert_eq!(error.best().is_some(), good_calls > 0);
        let first: &dyn std::error::Error = &error;
        let mut chain = std::iter::successors(Some(first), |error| error.source());
        assert!(chain.any(|error| error.is::<std::fmt::Error>()), "after {good_calls} calls");
    }
}

#[test]
fn minimising_f_and_maximising_minus_f_are_the_same_run() {
    for preset in PRESETS {
        let low = neat(preset).minimize().target(0.1).run(|net| 4.0 - xor(net)).unwrap();
        let high = neat(preset).target(-0.1).run(|net| xor(net) - 4.0).unwrap();
        assert!(low.solved);
        assert_eq!(
            (low.champion, low.evaluations, low.fitness),
            (high.champion, high.evaluations, -high.fitness)
        );
    }
}

#[test]
fn nan_never_wins_and_is_counted() {
    for preset in PRESETS {
        let fitness = |net: &mut Network| {
            if net.activate(&[1.0, 1.0])[0] > 0.5 { f32::NAN } else { xor(net) }
        };
        let mut nans = 0;
        let neat = neat(preset).max_generations(100).observe(|record: &Record| {
            nans += record.nans;
            assert!(record.best.is_finite());
        });
        let mut outcome = neat.run(fitness).unwrap();
        assert!(nans > 0 && outcome.fitness == f64::from(fitness(&mut outcome.champion)));
    }
}

#[test]
fn nothing_but_nan_is_an_error_that_says_so() {
    for preset in PRESETS {
        let error = neat(preset).run(|_| f64::NAN).unwrap_err();
        let Error::Search(evolve::Error::AllNan { evaluations }) = error.cause() else {
            panic!("{error}")
        };
        assert!((10_000..11_000).contains(evaluations), "{evaluations}");

        let short = || neat(preset).population(20).max_evaluations(40);
        let message = "every fitness was NaN, in 40 evaluations";
        assert!(short().run(|_| f64::NAN).unwrap_err().to_string().starts_with(message));
        let mut evolution = short().start().unwrap();
        advance(&mut evolution, 1, |_| f32::NAN);
        let last = evolution.ask();
        assert!(
            evolution.tell(&last, [f64::NAN; 20]).unwrap_err().to_string().starts_with(message)
        );
    }
}

#[test]
fn nan_never_ends_a_run_that_has_seen_a_number() {
    for preset in PRESETS {
        let mut calls = 0;
        let late = neat(preset).max_evaluations(12_000).run_local(|net, _| {
            calls += 1;
            if calls > 400 { f32::NAN } else { xor(net) }
        });
        let outcome = late.unwrap();
        assert_eq!((outcome.evaluations, outcome.failures), (12_000, 11_600));
        assert!(outcome.fitness > 2.0);
    }
}

#[test]
fn nan_outside_a_small_feasible_region_does_as_well_as_infinity() {
    let fitness = |outside: f32| {
        move |net: &mut Network| {
            let miss =
                net.activate(&[1.0, 0.5]).iter().map(|y| (y - 0.7).abs()).fold(0.0, f32::max);
            if miss < 0.1 { -miss } else { outside }
        }
    };
    for preset in PRESETS {
        let lead = |seed| {
            let neat = || Neat::new(2, 2).preset(preset).seed(seed).max_evaluations(4000);
            let [nan, infinite] =
                [f32::NAN, f32::NEG_INFINITY].map(|x| neat().run(fitness(x)).unwrap());
            assert!(nan.evaluations == 4000 && nan.failures > 0);

            let mut evolution = neat().start().unwrap();
            while evolution.stop_reason().is_none() {
                advance(&mut evolution, 1, fitness(f32::NAN));
            }
            assert_eq!(evolution.outcome().unwrap().champion, nan.champion);
            nan.fitness - infinite.fitness
        };
        let mean_lead = (1..=20).map(lead).sum::<f64>() / 20.0;
        assert!(mean_lead > -0.01, "{preset:?}: {mean_lead}");
    }
}

#[test]
fn runaway_values_do_not_spoil_selection() {
    for preset in PRESETS {
        let unbounded = |settings: &mut Settings| {
            (settings.genome.hidden_activations, settings.genome.output_activation) =
                (vec![Activation::Identity], Activation::Identity);
            (settings.genome.add_link, settings.genome.delayed_links) = (0.5, 1.0);
        };
        let miss = |net: &mut Network| {
            (0..2000).map(|_| net.activate(&[1.0, 0.0])[0] - 3.0).last().unwrap().abs()
        };
        let mut spoilt = 0;
        let neat =
            neat(preset).recurrent(true).configure(unbounded).minimize().max_evaluations(1500);
        let outcome = neat
            .observe(|record: &Record| spoilt += u32::from(!record.mean.is_finite()))
            .run(miss)
            .unwrap();
        assert!(spoilt > 0 && outcome.fitness < 0.1, "{spoilt} {}", outcome.fitness);
    }
}

#[test]
fn caps_hold_through_a_long_run_that_rewards_growth() {
    for preset in PRESETS {
        let capped = |settings: &mut Settings| {
            (settings.genome.max_hidden_nodes, settings.genome.max_links) = (3, 14)
        };
        let mut evolution =
            neat(preset).population(20).recurrent(true).configure(capped).start().unwrap();
        for _ in 0..100 {
            advance(&mut evolution, 100, |net| net.wiring().link_count() as f32);
            assert!(
                evolution
                    .genomes()
                    .iter()
                    .all(|genome| genome.nodes().len() <= 4 && genome.links().len() <= 14)
            );
        }
        assert!(evolution.outcome().unwrap().size.connections >= 12);
    }
}

#[test]
fn a_bad_tell_changes_nothing() {
    for preset in PRESETS {
        let [mut clean, mut abused] =
            [(); 2].map(|()| neat(preset).population(20).start().unwrap());
        let old = abused.ask();
        assert_eq!(advance(&mut clean, 2, xor), advance(&mut abused, 2, xor));
        let (current, foreign) =
            (abused.ask(), neat(preset).seed(2).population(20).start().unwrap().ask());
        for (batch, results, message) in [
            (&current, vec![1.0; 19], "has 20 members but 19 results"),
            (&current, vec![1.0; 21], "has 20 members but 21 results"),
            (&old, vec![1.0; 20], "told already"),
            (&foreign, vec![1.0; 20], "another search"),
        ] {
            assert!(abused.tell(batch, results).unwrap_err().to_string().contains(message));
        }
        assert_eq!(advance(&mut clean, 5, xor), advance(&mut abused, 5, xor));
        assert_eq!(clean.to_bytes(), abused.to_bytes());
    }
}

#[test]
fn a_steady_state_grows_whatever_the_sign_of_its_scores() {
    let miss = |net: &mut Network| {
        let mut square = |x: f32| (net.activate(&[x])[0] - 0.5 - 0.4 * sin(2.0 * x)).powi(2);
        (-12..=12i8).map(|step| square(f32::from(step) / 4.0) / 25.0).sum::<f32>()
    };
    for offset in [0.0, 1.0] {
        let run = |seed| {
            let neat = Neat::new(1, 1).seed(seed).threads(1).max_evaluations(20_000);
            let neat = neat.configure(|settings| settings.run.strategy = Breeder::Steady);
            miss(&mut neat.run(|net| offset - miss(net)).unwrap().champion)
        };
        // Without a hidden node the least miss is about 0.07.
        let misses = Vec::from_iter((0..9).map(run));
        assert!(misses.iter().filter(|&&miss| miss < 0.01).count() >= 7, "{offset}: {misses:?}");
    }
}
