//! Pictures of a race.

use neatwork_core::{Canvas, Exhibit, Picture, Point, Role, Stage, Symbol};

use super::{
    car::{HALF_LENGTH, HALF_WIDTH},
    sensors::{MAX_REACH, Sensor, sensors},
    track::Track,
};
use crate::geometry::bounding_box;

pub(super) fn stage(track: &Track) -> Stage {
    let [low, high] = bounding_box(track.walls.iter().flat_map(|wall| [wall.0, wall.1]));
    let mut stage = Stage::new(low.map(|value| value - 8.0), high.map(|value| value + 8.0));
    track.waypoints.iter().for_each(|&point| stage.scenery.disc(Role::Goal, point, 5.0));
    track.walls.iter().for_each(|wall| stage.scenery.line(Role::Solid, [wall.0, wall.1]));
    // A real circuit is too large to show whole, so the view follows the car.
    stage.window =
        (high[0] - low[0] > 1000.0 || high[1] - low[1] > 1000.0).then_some([600.0, 450.0]);
    let about =
        "The champion drives the car through the waypoints in order, for as many laps as it can.";
    let key = [
        (Role::Agent, Symbol::Block, "car"),
        (Role::Goal, Symbol::Disc, "waypoints"),
        (Role::Faint, Symbol::Disc, "next waypoint"),
        (Role::Trail, Symbol::Line, "path"),
        (Role::Faint, Symbol::Line, "sensors"),
    ];
    stage.explained(about, &key)
}

/// The car, and each sensor's ray as far as it reads.
pub(super) fn car(
    canvas: &mut Canvas,
    [x, y]: Point,
    heading @ [cos, sin]: Point,
    sensors: &[Sensor],
    readings: &[f32],
    rays: Role,
) {
    for (sensor, reading) in sensors.iter().zip(readings) {
        let ([dx, dy], length) =
            (sensor.aim(heading), sensor.hull + sensor.reach * (1.0 - reading));
        canvas.line(rays, [[x, y], [x + length * dx, y + length * dy]]);
    }
    let outline = [(-1.0, -1.0), (0.6, -1.0), (1.0, -0.4), (1.0, 0.4), (0.6, 1.0), (-1.0, 1.0)]
        .map(|(a, b)| (a * HALF_LENGTH, b * HALF_WIDTH));
    canvas.polygon(
        Role::Agent,
        outline.map(|(ahead, left)| [x + ahead * cos - left * sin, y + ahead * sin + left * cos]),
    );
}

pub(super) fn sensor_layout(body: &[f32]) -> Exhibit {
    let mut stage = Stage::new([-MAX_REACH - 15.0; 2], [MAX_REACH + 15.0; 2]);
    for (body, rays) in [(&[][..], Role::Faint), (body, Role::Accent)] {
        car(&mut stage.scenery, [0.0; 2], [0.0, 1.0], &sensors(body), &[0.0; 6], rays);
    }
    let caption = if body.iter().any(|&gene| gene != 0.0) {
        "As evolved, over the standard layout in grey."
    } else {
        "The standard layout."
    };
    Exhibit {
        title: "The sensors".into(),
        caption: format!("{caption} The car heads up the page."),
        picture: Picture::Drawings(vec![stage]),
    }
}
