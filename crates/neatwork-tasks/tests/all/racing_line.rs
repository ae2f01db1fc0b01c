//! The hard tracks can be lapped, by a script that knows the map and the physics.

use neatwork_core::{Point, Seed, Setup, Tally, Task};
use neatwork_tasks::{OneLane, Race, Track};

/// The corners of each track's centre line, as x and y in turn.
const LINE_OF_7: &[u16] = &[
    200, 30, 370, 30, 370, 270, 315, 270, 315, 90, 255, 90, 255, 270, 195, 270, 195, 90, 135, 90,
    135, 270, 30, 270, 30, 30,
];
const LINE_OF_8: &[u16] = &[
    134, 35, 368, 35, 365, 105, 255, 105, 355, 212, 322, 268, 237, 185, 180, 260, 131, 125, 88,
    262, 35, 238, 35, 35,
];
/// How far ahead on the line the car aims, in pixels.
const LEAD: f32 = 36.0;
/// The steps for which a plan is tried out, and for which the best is kept to.
const HORIZON: usize = 50;
const COMMITMENT: usize = 2;

/// A point for each pixel of a closed line.
fn trace(line: &[u16]) -> Vec<Point> {
    let corners = line.as_chunks::<2>().0.iter().map(|corner| corner.map(f32::from));
    let side = |(from, to): (Point, Point)| {
        let length = libm::hypotf(to[0] - from[0], to[1] - from[1]);
        (0..length as u16)
            .map(move |at| [0, 1].map(|i| from[i] + (to[i] - from[i]) * f32::from(at) / length))
    };
    corners.clone().zip(corners.cycle().skip(1)).flat_map(side).collect()
}

#[derive(Clone)]
struct Driver<'a> {
    race: &'a OneLane<Race>,
    line: &'a [Point],
    state: <OneLane<Race> as Task>::State,
    /// The pixels of the line up to the point that it aims at.
    aim: usize,
}

impl Driver<'_> {
    /// Takes a step with the given commands, or else flat out towards its aim.
    fn step(&mut self, commands: Option<[f32; 2]>) {
        let [x, y, _, cos, sin, ..] = self.state.0[..] else { unreachable!() };
        let offset = |aim: usize| {
            let [to_x, to_y] = self.line[aim % self.line.len()];
            (to_x - x, to_y - y)
        };
        while libm::hypotf(offset(self.aim).0, offset(self.aim).1) < LEAD {
            self.aim += 1;
        }
        let (east, north) = offset(self.aim);
        let angle = libm::atan2f(north * cos - east * sin, east * cos + north * sin);
        self.race.step(&mut self.state, &commands.unwrap_or([1.0, 0.5 - 2.0 * angle]));
    }

    /// Tries holding each pair of commands for a while, and starts on the plan that gets furthest.
    fn plan(&mut self) {
        let pairs = [0.0, 1.0].into_iter().flat_map(|drive| [0.0, 0.5, 1.0].map(|to| [drive, to]));
        let plans = pairs.flat_map(|pair| [COMMITMENT, 6, 14].map(|steps| (Some(pair), steps)));
        let reach = |&(commands, steps): &(Option<[f32; 2]>, usize)| {
            let mut trial = self.clone();
            (0..HORIZON).for_each(|step| trial.step(commands.filter(|_| step < steps)));
            trial.aim
        };
        let best = plans.chain([(None, 0)]).max_by_key(reach);
        (0..COMMITMENT).for_each(|_| self.step(best.and_then(|(commands, _)| commands)));
    }
}

#[test]
fn a_scripted_racing_line_laps_tracks_7_and_8() {
    for (number, line) in [(7, trace(LINE_OF_7)), (8, trace(LINE_OF_8))] {
        let race = OneLane(Race::new(vec![Track::built_in(number).unwrap()]).unwrap());
        let laps = [1, 2, 3].map(|seed| {
            let mut state = race.reset(Seed(seed));
            race.prepare(&mut state, Setup::new(0, &[]));
            let mut driver = Driver { race: &race, line: &line, state, aim: 0 };
            (0..race.spec().max_steps as usize / COMMITMENT).for_each(|_| driver.plan());
            race.score(&driver.state, Tally::default()).fitness
        });
        println!("track {number}: {laps:.2?} laps");
        assert!(laps.iter().all(|&laps| laps > 1.0), "track {number}");
    }
}
