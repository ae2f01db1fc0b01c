//! A car's laps: what it senses, and its fitness.

use neatwork_core::{
    Controller, Evaluation, Exhibit, Frame, Rng, Role, Section, Seed, Setup, Spec, Stage, Tally,
    scripted,
};
use neatwork_math::Lanes;

use super::{
    car, picture,
    sensors::{self, Sensor},
    track::{self, Track, WAYPOINT_RADIUS},
};
use crate::{
    Episodes, Error, LaneState, LaneStep, LaneTask, TaskSettings, geometry::distance, robot,
};

const SENSOR_NOISE: f32 = 0.03;
const INPUTS: [&str; 8] =
    ["speed", "waypoint angle", "front", "front left", "front right", "rear", "left", "right"];
/// After the car's variables come the steps left, and the inputs but for the speed.
const STEPS_LEFT: usize = car::VARIABLES;
const SENSED: usize = STEPS_LEFT + 1;

/// A car must lap one or more tracks. Fitness is the laps: the waypoints passed in order, and the
/// progress towards the next.
#[derive(Clone, Debug)]
pub struct Race {
    tracks: Vec<Track>,
    grip: f32,
}

/// What one car's episode keeps besides its variables.
#[derive(Clone, Debug)]
pub struct RaceNotes {
    track: usize,
    passed: usize,
    sensors: [Sensor; sensors::COUNT],
    rng: Rng,
}

impl Race {
    /// A race in which a driver's fitness is its mean over these tracks.
    pub fn new(tracks: Vec<Track>) -> Result<Self, Error> {
        if tracks.is_empty() {
            return Err(Error::setting("task.tracks", "[]", "one track or more"));
        }
        Ok(Self { tracks, grip: TaskSettings::default().grip as f32 })
    }

    /// The same race on tyres of another [grip](TaskSettings::grip).
    pub fn with_grip(self, grip: f64) -> Result<Self, Error> {
        TaskSettings { grip, ..TaskSettings::default() }.check()?;
        Ok(Self { grip: grip as f32, ..self })
    }

    /// The race as an arena, with a stage for each track.
    pub fn arena(self) -> Episodes {
        let tracks = self.tracks.len();
        Episodes::in_lanes(self).variants(tracks).named(&INPUTS, &["drive", "steer"])
    }

    /// Passes a waypoint if the car is at it, and takes the readings for the next step.
    #[inline(always)]
    fn sense<L: Lanes>(&self, state: &mut LaneState<'_, L>, notes: &mut RaceNotes) {
        let (track, [x, y, _, cos, sin]) =
            (&self.tracks[notes.track], std::array::from_fn(|index| state[car::POSE + index]));
        let next = |passed: usize| track.waypoints[passed % track.waypoints.len()];
        notes.passed += usize::from(distance(next(notes.passed), [x, y]) < WAYPOINT_RADIUS);
        let [east, north] = [next(notes.passed)[0] - x, next(notes.passed)[1] - y];
        state[SENSED] =
            libm::atan2f(north * cos - east * sin, east * cos + north * sin) / std::f32::consts::PI;
        for (index, reading) in
            sensors::read(state.zero(), &notes.sensors, &track.in_sight, [x, y], [cos, sin])
                .into_iter()
                .enumerate()
        {
            state[SENSED + 1 + index] = (reading
                + f32::from(reading > 0.0) * notes.rng.within(SENSOR_NOISE))
            .clamp(0.0, 1.0);
        }
    }
}

/// Drives flat out, and steers straight at the next waypoint.
pub fn waypoint_driver() -> impl Controller {
    scripted(2, |inputs, outputs| outputs.copy_from_slice(&[1.0, 0.5 - 8.0 * inputs[1]]))
}

impl LaneTask for Race {
    const VARIABLES: usize = SENSED + 1 + sensors::COUNT;
    type Notes = RaceNotes;

    fn spec(&self) -> Spec {
        let steps = self.tracks.iter().map(|track| track.steps).max().unwrap_or(0);
        Spec::new(INPUTS.len(), 2, steps).with_body(2 * sensors::COUNT)
    }

    fn reset(&self, seed: Seed, _: &mut [f32]) -> RaceNotes {
        RaceNotes { track: 0, passed: 0, sensors: sensors::sensors(&[]), rng: seed.rng() }
    }

    fn prepare(&self, state: &mut [f32], notes: &mut RaceNotes, setup: Setup<'_>) {
        (notes.track, notes.sensors) =
            (setup.variant % self.tracks.len(), sensors::sensors(setup.body));
        let (track, rng) = (&self.tracks[notes.track], &mut notes.rng);
        let ([x, y], heading) = (
            track.start.map(|value| value + rng.within(track::JITTER)),
            robot::turned(track.heading, rng.within(10.0)),
        );
        let [cos, sin] = robot::direction(heading);
        state[car::POSE..car::VELOCITY].copy_from_slice(&[x, y, heading, cos, sin]);
        state[STEPS_LEFT] = track.steps as f32;
        self.sense(&mut LaneState::single(state), notes);
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        let &[_, _, _, cos, sin, vx, vy, ..] = state else { return };
        inputs[0] = (vx * cos + vy * sin) * (1.0 / 3.0);
        inputs[1..].copy_from_slice(&state[SENSED..]);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        car::roll(state, outputs, self.grip);
        state[STEPS_LEFT] = state[STEPS_LEFT] - 1.0;
        LaneStep { reward: outputs[0].splat(0.0), done: state[STEPS_LEFT].within(0.0) }
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, mut state: LaneState<'_, L>, notes: &mut RaceNotes) {
        car::collide(&mut state, &self.tracks[notes.track].at_hand);
        self.sense(&mut state, notes);
    }

    fn score(&self, state: &[f32], notes: &RaceNotes, _: Tally) -> Evaluation {
        let waypoints = &self.tracks[notes.track].waypoints;
        let [last, next] = [waypoints.len() - 1, 0]
            .map(|offset| waypoints[(notes.passed + offset) % waypoints.len()]);
        let progress = 1.0 - distance([state[0], state[1]], next) / distance(last, next).max(1.0);
        Evaluation::new((notes.passed as f64 + f64::from(progress)) / waypoints.len() as f64)
    }

    fn stage(&self, variant: usize) -> Option<Stage> {
        self.tracks.get(variant).map(picture::stage)
    }

    fn draw(&self, state: &[f32], notes: &RaceNotes, frame: &mut Frame) {
        let &[x, y, _, cos, sin, ..] = state else { return };
        let waypoints = &self.tracks[notes.track].waypoints;
        let (laps, next) = (notes.passed / waypoints.len(), notes.passed % waypoints.len());
        frame.canvas.disc(Role::Faint, waypoints[next], WAYPOINT_RADIUS);
        frame.status = format!(
            "The car is on lap {}, past {next} of {} waypoints.",
            laps + 1,
            waypoints.len()
        );
        picture::car(
            &mut frame.canvas,
            [x, y],
            [cos, sin],
            &notes.sensors,
            &state[SENSED + 1..],
            Role::Faint,
        );
        frame.position = Some([x, y]);
    }

    fn portray(&self, body: &[f32]) -> Vec<Exhibit> {
        vec![picture::sensor_layout(body)]
    }
}
