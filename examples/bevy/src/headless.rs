//! Plays as fast as it can, with a save and a load on the way, and checks what came of it.

use std::collections::BTreeSet;

use bevy::prelude::*;
use neatwork::Ticket;

use crate::{Brains, Creature, Tally, game, load, save};

pub fn play(mut app: App, path: &str) -> Result {
    let first = advance(&mut app, 500);
    advance(&mut app, 4500);
    save(app.world(), path)?;
    println!("saved to {path}, and loaded into a new app");

    let mut loaded = game(load(path)?);
    assert_eq!(deaths(&loaded), deaths(&app));
    loaded.world_mut().run_schedule(FixedUpdate);
    assert!(tickets(&mut loaded).is_superset(&tickets(&mut app)), "the living must hatch again");

    let last = advance(&mut loaded, 8000);
    assert!(first < 1.0 && last > 3.0, "the creatures must learn to forage");
    Ok(())
}

/// Returns the meals in a life, by the end of these frames.
fn advance(app: &mut App, frames: u32) -> f32 {
    for _ in 0..frames {
        app.world_mut().run_schedule(FixedUpdate);
    }
    let meals = app.world().resource::<Tally>().meals;
    println!("{frames:4} frames on: {:4} deaths, {meals:.1} meals in a life", deaths(app));
    meals
}

/// The game and the run each keep this count, and they must agree.
fn deaths(app: &App) -> u64 {
    let deaths = app.world().resource::<Tally>().deaths;
    assert_eq!(deaths, app.world().resource::<Brains>().0.search().evaluations());
    deaths
}

fn tickets(app: &mut App) -> BTreeSet<Ticket> {
    let world = app.world_mut();
    world.query::<&Creature>().iter(world).map(|creature| creature.ticket).collect()
}
