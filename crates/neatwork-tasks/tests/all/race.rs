//! The race: its walls hold, its laps cannot be cheated, and its files are read or refused.

use neatwork_core::{Seed, Setup, Step, Tally, Task};
use neatwork_tasks::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn start(
    track: &Track,
    seed: u64,
    body: &[f32],
) -> (OneLane<Race>, <OneLane<Race> as Task>::State) {
    let race = OneLane(Race::new(vec![track.clone()]).unwrap());
    let mut state = race.reset(Seed(seed));
    race.prepare(&mut state, Setup::new(0, body));
    (race, state)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_car_passes_through_a_wall_at_any_speed(number in 1..=8usize, seed in any::<u64>(), speed in prop_oneof![0.0f32..10.0, 10.0f32..1e6]) {
        let (track, mut rng) = (Track::built_in(number).unwrap(), Seed(seed).rng());
        let (race, mut state) = start(&track, seed, &[]);
        loop {
            let before = [state.0[0], state.0[1]];
            if rng.chance(0.2) {
                state.0[5..7].fill_with(|| rng.within(speed));
            }
            let step = race.step(&mut state, &[rng.unit() as f32, rng.unit() as f32]);
            let travel = Wall(before, [state.0[0], state.0[1]]);
            prop_assert!(track.walls().iter().all(|wall| !wall.crosses(travel) && wall.squared_distance(travel.1[0], travel.1[1]) > 24.99));
            if matches!(step, Step::Done(_)) {
                break;
            }
        }
    }

    /// The index against every wall, with sensors at any angle.
    #[test]
    fn sensors_read_the_nearest_wall(number in 1..=8usize, seed in any::<u64>(), angle in -6.0f32..6.0) {
        let (track, mut inputs) = (Track::built_in(number).unwrap(), [0.0; 8]);
        let (race, mut state) = start(&track, seed, &[angle]);
        (0..seed % 200).for_each(|step| _ = race.step(&mut state, &[1.0, (step / 20 % 3) as f32 / 2.0]));
        race.observe(&state, &mut inputs);
        let (from, aim) = ([state.0[0], state.0[1]], (state.0[2] + 30.0 * angle).to_radians());
        let hull = 5.0 + 5.0 * libm::cosf((30.0 * angle).to_radians()).abs();
        let ray = |length: f32| Wall(from, [from[0] + length * libm::cosf(aim), from[1] + length * libm::sinf(aim)]);
        let clear = (0..200u8).take_while(|&length| track.walls().iter().all(|wall| !wall.crosses(ray(hull + f32::from(length))))).count();
        prop_assert!((inputs[2] - (1.0 - clear as f32 / 200.0)).abs() < 0.037);
    }
}

const FIELD: &str = "neatwork-track 1\nstart 0 0 0\nwaypoint 70 0\nwaypoint 900 900\nwaypoint 0 0\nwall -2000 -2000 2000 -2000\nsteps 3000";

#[test]
fn circling_or_reversing_over_a_waypoint_gains_nothing() {
    let shuttle = |step: u32| [f32::from(step % 100 < 40), 0.5];
    for policy in [shuttle, |step| [1.0, if step < 35 { 0.5 } else { 0.0 }]] {
        let (race, mut state) = start(&Track::parse(FIELD).unwrap(), 1, &[]);
        let mut visits = Vec::new();
        for step in 0..3000 {
            race.step(&mut state, &policy(step));
            visits.push(
                Wall([70.0, 0.0], [70.0, 0.0]).squared_distance(state.0[0], state.0[1]) < 900.0,
            );
        }
        assert!(
            visits.chunk_by(|a, b| a == b).count() > 8
                && race.score(&state, Tally::default()).fitness < 0.4
        );
    }
}

#[test]
fn the_car_tops_out_at_three_and_skids() {
    let (race, mut state) = start(&Track::parse(FIELD).unwrap(), 1, &[]);
    let mut after = |steps, steer| {
        (0..steps).for_each(|_| _ = race.step(&mut state, &[1.0, steer]));
        let [_, _, _, cos, sin, vx, vy, ..] = state.0[..] else { unreachable!() };
        (vx * cos + vy * sin, vy * cos - vx * sin)
    };
    assert!((after(300, 0.5).0 - 3.0).abs() < 0.01 && after(8, 0.0).1 < -0.8);
}

#[test]
fn less_grip_makes_a_longer_skid() {
    let race = || Race::new(vec![Track::parse(FIELD).unwrap()]).unwrap();
    let skid = |grip| {
        let race = OneLane(race().with_grip(grip).unwrap());
        let mut state = race.reset(Seed(1));
        race.prepare(&mut state, Setup::new(0, &[]));
        for step in 0..108 {
            race.step(&mut state, &[1.0, if step < 100 { 0.5 } else { 0.0 }]);
        }
        let [_, _, _, cos, sin, vx, vy, ..] = state.0[..] else { unreachable!() };
        vx * sin - vy * cos
    };
    assert!(skid(1.0).abs() < 1e-5 && skid(0.03) > skid(0.16) + 0.5);
    assert!(race().with_grip(f64::NAN).unwrap_err().to_string().contains("task.grip"));
}

#[test]
fn steering_straight_at_waypoints_does_not_get_round() {
    let laps = |number| {
        let arena = Race::new(vec![Track::built_in(number).unwrap()]).unwrap().arena();
        (0..20).any(|seed| {
            arena.score(&mut waypoint_driver(), Seed(seed), Rules::default()).fitness >= 1.0
        })
    };
    assert!((1..=8).filter(|&number| laps(number)).count() <= 2);
}

/// A circuit in metres: a ring, or with a `twist` of 2 a figure of eight.
fn circuit(twist: f64) -> String {
    let row = |angle: f64| {
        format!("{:.3},{:.3},4.0,6.0\n", 300.0 * libm::cos(angle), 200.0 * libm::sin(twist * angle))
    };
    format!(
        "# x_m,y_m,w_tr_right_m,w_tr_left_m\n{}",
        (0..300).map(|i| row(f64::from(i) / 300.0 * std::f64::consts::TAU)).collect::<String>()
    )
}

#[test]
fn a_circuit_is_scaled_and_read_as_spreadsheets_save_it() {
    let (text, numbers) = (circuit(1.0), |text: &str| Track::parse(text).unwrap().numbers());
    let track = Track::parse(&text).unwrap();
    let gap = |&[x, y]: &[f32; 2]| {
        track.walls().iter().map(|wall| wall.squared_distance(x, y).sqrt()).fold(f32::MAX, f32::min)
    };
    assert!(track.waypoints().iter().all(|point| (gap(point) - 30.0).abs() < 0.5));
    let arena = Race::new(vec![track]).unwrap().arena();
    // The ellipse is 1,587 m round, at 6 pixels a metre.
    assert!(
        arena.spec().max_steps.abs_diff(9520) < 30
            && arena.score(&mut waypoint_driver(), Seed(1), Rules::default()).fitness > 1.0
    );

    assert_eq!(
        numbers(&format!(
            "\u{feff}My ring\r\n\r\n{}",
            text.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
        )),
        numbers(&text)
    );
    assert_eq!(
        numbers(
            &text.replace("right_m,w_tr_left", "left_m,w_tr_right").replace("4.0,6.0", "6.0,4.0")
        ),
        numbers(&text)
    );
    assert_eq!(
        numbers(&text.replace("w_tr_right", "note,w_tr_right").replace(",4.0,", ",dry,4.0,")),
        numbers(&text)
    );
}

#[test]
fn broken_files_are_refused_with_the_place() {
    let cut = |text: String| text.lines().take(200).collect::<Vec<_>>().join("\n");
    for (text, message) in [
        (circuit(2.0), "crosses itself here, at line 22"),
        (cut(circuit(1.0)), "line 200: the circuit ends far from where it starts"),
        (circuit(1.0).replacen("4.0,6.0", "4.0", 1), "line 2: expected x, y"),
        (circuit(1.0).replacen("4.0,6.0", "4.0m,6.0", 1), " 4.0m 6.0\""),
        (String::new(), "no rows"),
        (FIELD.replace("track 1", "track 2"), "line 1: this release reads"),
        (FIELD.replace("70 0", "70"), "line 3: expected"),
        (FIELD.replace("70 0", "50 0"), "line 3: a car could reach this waypoint"),
        (FIELD.replace("-2000 2000 -2000", "0 2000 0"), "line 2: the start is inside a wall"),
        (FIELD.replace("-2000 -2000", "-900000 -900000"), "too large"),
    ] {
        let error = Track::parse(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
#[ignore = "reads the public circuits in NEATWORK_TEST_DATA"]
fn public_circuits_have_room_at_every_waypoint() {
    for name in ["BrandsHatch", "Monza", "Norisring"] {
        let path = format!("{}/circuits/{name}.csv", std::env::var("NEATWORK_TEST_DATA").unwrap());
        let track = Track::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert!(track.waypoints().iter().all(|&[x, y]| {
            track.walls().iter().all(|wall| wall.squared_distance(x, y) > 15.0 * 15.0)
        }));
    }
}

#[test]
fn a_spreadsheets_error_is_not_taken_for_a_comment() {
    let with_line = |text: &str, index: usize, line: &str| {
        let mut lines: Vec<_> = text.lines().collect();
        lines.insert(index, line);
        lines.join("\n")
    };
    let ring = circuit(1.0);
    for word in ["#DIV/0!", "#N/A", "#NAME?", "#REF!", "#WERT!", "#NV", "#¡VALOR!"] {
        let errors = [
            Track::parse(&with_line(&ring, 1, &format!("{word},{word},4.0,6.0"))).err(),
            Track::parse(&with_line(&ring, 9, &format!("{word},1.0,4.0,6.0"))).err(),
            Track::parse(&with_line(FIELD, 2, &format!("wall 900 900 950 900 {word} {word}")))
                .err(),
            Track::parse(&with_line(FIELD, 2, &format!("{word} 900 900"))).err(),
            Maze::parse(&format!("0\n10 10\n0\n50 50\n{word} 0 90 0")).err(),
        ];
        for (error, line) in errors.into_iter().zip([2, 10, 3, 3, 5]) {
            let error = error.unwrap().to_string();
            assert!(
                error.starts_with(&format!("line {line}: {word} is a spreadsheet's")),
                "{error}"
            );
        }
    }
    let numbers = |text: &str| Track::parse(text).unwrap().numbers();
    for comment in ["#1.0,2.0,4.0,6.0", "# WAS #N/A!", "#careful!", "#####", "#TODO"] {
        assert_eq!(numbers(&with_line(&ring, 9, comment)), numbers(&ring));
        assert_eq!(numbers(&with_line(FIELD, 2, comment)), numbers(FIELD));
    }
}
