//! A population that lives on.

use neatwork::{Error, RealTime, RunFolder, core::Genome as _, prelude::*};

use crate::runs::common::*;

/// Scores the newborn and replaces one member, so many times or until the run stops.
fn live(world: &mut RealTime, turns: usize, mut fitness: impl FnMut(&mut Network) -> f32) {
    for _ in 0..turns {
        let unscored = world.members().filter(|member| member.fitness.is_none());
        let scores =
            Vec::from_iter(unscored.map(|one| (one.id, fitness(&mut one.genome.network()))));
        scores.into_iter().for_each(|(id, score)| world.score(id, score).unwrap());
        if world.replace().is_none() && world.evolution().stop_reason().is_some() {
            return;
        }
    }
}

fn miss(network: &mut Network) -> f32 {
    [-1.0, 0.0, 1.0].map(|x| (network.activate(&[x, 0.0])[0] - 0.5 - 0.3 * x).abs()).iter().sum()
}

#[test]
fn one_scored_member_is_replaced_and_never_the_best() {
    let mut world = neat(Preset::Default).population(30).minimize().real_time().unwrap();
    let ids = Vec::from_iter(world.members().map(|member| member.id));
    world.score(ids[0], f64::NAN).unwrap();
    assert!(world.replace().is_none());
    world.score(ids[1], 5.0).unwrap();
    assert_eq!(world.replace().unwrap().id.slot(), 0);
    assert!(matches!(world.score(ids[0], 0.0), Err(Error::StaleMember(_))));

    // Those scores were made up, and would count as noise.
    let mut world = neat(Preset::Default).population(30).minimize().real_time().unwrap();
    let mut best = f32::INFINITY;
    for _ in 0..2000 {
        live(&mut world, 1, |network| {
            best = best.min(miss(network));
            miss(network)
        });
        assert_eq!(world.members().len(), 30);
        assert_eq!(world.champion().unwrap().fitness, Some(best.into()));
    }
    assert!(best < 0.02, "{best}");
}

#[test]
fn it_has_a_budget_a_folder_and_a_champion_that_is_not_lucky() {
    let (folder, mut luck) = (tempfile::tempdir().unwrap(), Seed(1).rng());
    for budget in [2000, 4000] {
        let neat = neat(Preset::Default).population(40).minimize().max_evaluations(budget);
        let mut world = neat.resume_or_save_to(folder.path()).real_time().unwrap();
        assert_eq!(world.members().len(), 40);
        live(&mut world, 3000, |network| miss(network) + luck.within(0.3));
        let mut outcome = world.evolution().outcome().unwrap();
        assert_eq!((outcome.stop, outcome.evaluations), (StopReason::Evaluations, budget));
        let truth = f64::from(miss(&mut outcome.champion));
        assert!(truth < 0.15 && (outcome.fitness - truth).abs() < 0.1, "{truth}: {outcome}");
        assert_eq!(
            Network::load(RunFolder::new(folder.path()).champion()).unwrap(),
            outcome.champion
        );
    }
}

#[test]
fn noise_alone_does_not_grow_its_members() {
    for preset in PRESETS {
        let (mut world, mut luck) =
            (neat(preset).population(20).real_time().unwrap(), Seed(1).rng());
        live(&mut world, 60_000, |_| luck.within(1.0));
        let connections: usize = world.members().map(|one| one.genome.size().connections).sum();
        assert!(connections < 20 * 15, "{preset:?}: {connections}");
    }
}

#[test]
fn it_carries_on_from_any_save_as_if_unbroken() {
    let mut world = neat(Preset::Default).population(20).real_time().unwrap();
    live(&mut world, 200, xor);
    let mut copies: [RealTime; 3] = [
        RealTime::from_bytes(&world.to_bytes()).unwrap(),
        serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap(),
    ];
    live(&mut world, 200, xor);
    for copy in &mut copies {
        live(copy, 200, xor);
        assert!(copy.to_bytes() == world.to_bytes());
    }
}

#[test]
fn it_follows_a_world_that_changes() {
    let (mut world, mut luck) =
        (neat(Preset::Default).population(40).real_time().unwrap(), Seed(1).rng());
    // The second task pays less, so members that kept their old scores would never be replaced.
    for (wanted, pay) in [(0.9, 10.0), (0.2, 1.0)] {
        let miss = |network: &mut Network| (network.activate(&[1.0, 0.0])[0] - wanted).abs();
        for _ in 0..3000 {
            let scores = world.members().map(|one| (one.id, pay - miss(&mut one.genome.network())));
            for (id, score) in Vec::from_iter(scores) {
                world.score(id, score + luck.within(0.02)).unwrap();
            }
            world.replace();
        }
        let near = world.members().filter(|one| miss(&mut one.genome.network()) < 0.05);
        assert!(near.count() > 30);
    }
}

#[test]
fn a_world_that_its_budget_left_small_fills_once_that_is_raised() {
    let mut world = neat(Preset::Default).population(50).max_evaluations(20).real_time().unwrap();
    assert_eq!(world.members().len(), 20);
    world.evolution_mut().configure(|all| all.goal.max_evaluations = Some(1000)).unwrap();
    live(&mut world, 100, xor);
    assert_eq!(world.members().len(), 50);
}
