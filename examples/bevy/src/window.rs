//! Draws the game, and saves it when the window closes.

use bevy::{prelude::*, window::ExitSystems};

use crate::{Creature, FIELD, Food, Tally, save};

const FED: Color = Color::srgb(1.0, 0.8, 0.3);
const STARVING: Color = Color::srgb(0.45, 0.2, 0.25);

pub fn play(mut app: App, path: String) -> Result {
    let size = 2.0 * FIELD + 40.0;
    let window = Window { resolution: size.as_uvec2().into(), ..default() };
    let save = move |world: &World| save(world, &path);
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.08, 0.11)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (dress, tint, hurry, title))
        .add_systems(Last, save.after(ExitSystems).run_if(on_message::<AppExit>));
    if app.run().is_success() { Ok(()) } else { Err("the game ended with an error".into()) }
}

/// Gives each new entity its shape.
fn dress(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    creatures: Query<Entity, Added<Creature>>,
    food: Query<Entity, Added<Food>>,
) {
    let mut dress = |entity, shape: Mesh, colour: Color| {
        let look = (Mesh2d(meshes.add(shape)), MeshMaterial2d(materials.add(colour)));
        commands.entity(entity).insert(look);
    };
    let dart = Triangle2d::new(vec2(0.0, 12.0), vec2(-6.0, -8.0), vec2(6.0, -8.0));
    for creature in &creatures {
        dress(creature, dart.into(), FED);
    }
    for food in &food {
        dress(food, Circle::new(4.0).into(), Color::srgb(0.4, 0.85, 0.5));
    }
}

fn tint(
    creatures: Query<(&Creature, &MeshMaterial2d<ColorMaterial>)>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (creature, material) in &creatures {
        if let Some(mut material) = materials.get_mut(material) {
            material.color = STARVING.mix(&FED, creature.energy);
        }
    }
}

fn hurry(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    time.set_relative_speed(if keys.pressed(KeyCode::Space) { 10.0 } else { 1.0 });
}

/// Text in the window itself would need Bevy's text features, and a longer build.
fn title(mut window: Single<&mut Window>, tally: Res<Tally>) {
    let Tally { deaths, meals } = *tally;
    window.title = format!("{deaths} deaths, {meals:.1} meals in a life. Hold space to hurry.");
}
