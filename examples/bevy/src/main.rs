//! Creatures forage in a Bevy game, and each lives and dies at its own time. The run is a resource,
//! and a part of the game's save file.
//!
//! The arguments are the save file, `creatures.json` by default, and the seed of a new game.
//! Without the `window` feature it plays a new game, saves over that file, loads it and plays on.

#[cfg(not(feature = "window"))]
mod headless;
#[cfg(feature = "window")]
mod window;

use std::{env, fs};

use bevy::prelude::*;
use neatwork::{math::Rng, prelude::*};
use serde::{Deserialize, Serialize};

const CREATURES: usize = 24;
const FOOD: usize = 30;
/// How far the field reaches from its middle.
const FIELD: Vec2 = Vec2::new(460.0, 300.0);
const OLD_AGE: u32 = 400;

#[derive(Resource, Serialize, Deserialize)]
struct Brains(Evolution);

/// The game's own state.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Tally {
    deaths: u64,
    /// Meals in a life, as a moving average.
    meals: f32,
}

/// Creatures are left out, because a loaded run gives the tickets of the living again. It is
/// generic so that saving can borrow.
#[derive(Serialize, Deserialize)]
struct Save<B = Brains, T = Tally> {
    brains: B,
    tally: T,
}

#[derive(Resource)]
struct Dice(Rng);

impl Dice {
    fn place(&mut self) -> Transform {
        Transform::from_xyz(self.0.within(FIELD.x), self.0.within(FIELD.y), 0.0)
    }
}

#[derive(Component)]
struct Creature {
    brain: Network,
    ticket: Ticket,
    energy: f32,
    age: u32,
    meals: u32,
}

#[derive(Component)]
struct Food;

/// The run may have no brain to give just now. Then the place stays empty until the next frame.
fn hatch(
    mut commands: Commands,
    mut brains: ResMut<Brains>,
    mut dice: ResMut<Dice>,
    living: Query<&Creature>,
) {
    for _ in living.count()..CREATURES {
        let Some(Candidate { network, ticket, .. }) = brains.0.ask_one() else { break };
        let creature = Creature { brain: network, ticket, energy: 1.0, age: 0, meals: 0 };
        commands.spawn((creature, dice.place()));
    }
}

/// A creature sees which way the nearest food lies, and chooses its turn and its speed.
fn forage(
    mut creatures: Query<(&mut Creature, &mut Transform), Without<Food>>,
    mut food: Query<&mut Transform, With<Food>>,
    mut dice: ResMut<Dice>,
) {
    for (mut creature, mut body) in &mut creatures {
        let here = body.translation.xy();
        let nearest =
            food.iter_mut().min_by_key(|food| food.translation.xy().distance_squared(here) as u32);
        let Some(mut nearest) = nearest else { return };
        let (way, heading) = (nearest.translation.xy() - here, body.up().xy());
        let bearing = way.normalize_or_zero();
        let action = creature.brain.activate(&[heading.dot(bearing), heading.perp_dot(bearing)]);
        let (turn, speed) = (action[0] - 0.5, 3.0 * action[1]);
        // A small turn needs no sine, whose bits differ between platforms.
        body.rotation = (body.rotation * Quat::from_xyzw(0.0, 0.0, 0.2 * turn, 1.0)).normalize();
        body.translation = (here + speed * heading).clamp(-FIELD, FIELD).extend(0.0);
        creature.age += 1;
        creature.energy -= 0.01;
        if way.length() < 8.0 {
            creature.meals += 1;
            creature.energy = 1.0;
            *nearest = dice.place();
        }
    }
}

fn die(
    mut commands: Commands,
    mut brains: ResMut<Brains>,
    mut tally: ResMut<Tally>,
    creatures: Query<(Entity, &Creature)>,
) -> Result {
    for (entity, creature) in &creatures {
        if creature.energy <= 0.0 || creature.age >= OLD_AGE {
            commands.entity(entity).despawn();
            brains.0.tell_one(creature.ticket, f64::from(creature.meals))?;
            tally.deaths += 1;
            tally.meals += (creature.meals as f32 - tally.meals) / tally.deaths.min(100) as f32;
        }
    }
    Ok(())
}

fn game(Save { brains, tally }: Save) -> App {
    let mut app = App::new();
    let mut dice = Dice(brains.0.search().seed().derive(tally.deaths).rng());
    app.world_mut().spawn_batch((0..FOOD).map(|_| (Food, dice.place())));
    app.insert_resource(brains).insert_resource(tally).insert_resource(dice);
    app.add_systems(FixedUpdate, (die, hatch, forage).chain());
    app
}

fn save(world: &World, path: &str) -> Result {
    let save = Save { brains: world.resource::<Brains>(), tally: world.resource::<Tally>() };
    Ok(fs::write(path, serde_json::to_vec(&save)?)?)
}

fn load(path: &str) -> Result<Save> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn main() -> Result {
    let path = env::args().nth(1).unwrap_or("creatures.json".into());
    let seed: u64 = env::args().nth(2).map_or(Ok(1), |seed| seed.parse())?;
    // With no budget set, the creatures would stop hatching after a million lives.
    let run = Neat::new(2, 2).seed(seed).max_evaluations(1 << 50).start()?;
    let new = Save { brains: Brains(run), tally: Tally::default() };
    #[cfg(feature = "window")]
    return window::play(game(if fs::exists(&path)? { load(&path)? } else { new }), path);
    #[cfg(not(feature = "window"))]
    headless::play(game(new), &path)
}
