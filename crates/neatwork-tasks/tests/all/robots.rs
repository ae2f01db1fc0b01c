//! The maze and the vacuum, against plain trigonometry and worked examples.

use neatwork_core::{Seed, scripted};
use neatwork_tasks::*;

/// The distance along a ray to a wall, by Cramer's rule.
fn hit(Wall([x1, y1], [x2, y2]): Wall, [x, y]: [f64; 2], degrees: f64) -> Option<f64> {
    let (dx, dy) = (libm::cos(degrees.to_radians()), libm::sin(degrees.to_radians()));
    let (ax, ay, ex, ey) =
        (f64::from(x1) - x, f64::from(y1) - y, f64::from(x2 - x1), f64::from(y2 - y1));
    let (distance, along) =
        ((ax * ey - ay * ex) / (dx * ey - dy * ex), (ax * dy - ay * dx) / (dx * ey - dy * ex));
    (distance >= 0.0 && (0.0..=1.0).contains(&along)).then_some(distance)
}

#[test]
fn maze_sensors_and_moves_match_their_definition() {
    let (maze, mut rng) = (Maze::hard(), Seed(1).rng());
    let (mut state, mut inputs, mut bumps) = ([0.0; 7], [0.0; 10], 0);
    maze.reset(Seed(0), &mut state);
    for _ in 0..20_000 {
        let [x, y, heading, speed, turn, ..] = state.map(f64::from);
        maze.observe(&state, &mut inputs);
        for (input, angle) in inputs.iter().zip([-90.0, -45.0, 0.0, 45.0, 90.0, 180.0]) {
            let range = maze
                .walls()
                .iter()
                .filter_map(|&wall| hit(wall, [x, y], heading + angle))
                .fold(100.0, f64::min);
            assert!((f64::from(*input) - range / 100.0).abs() < 1e-3, "{state:?}");
        }
        let quarter = (libm::atan2(20.0 - y, 31.0 - x).to_degrees() - heading + 45.0)
            .rem_euclid(360.0) as usize
            / 90;
        assert!(inputs[6 + quarter] == 1.0 && inputs[6..].iter().sum::<f32>() == 1.0);

        let outputs = [rng.unit(), rng.unit()];
        maze.step(&mut state, &outputs.map(|output| output as f32));
        let (turn, speed) = (
            (turn + outputs[0] - 0.5).clamp(-3.0, 3.0),
            (speed + outputs[1] - 0.5).clamp(-3.0, 3.0),
        );
        let moved = [
            x + speed * libm::cos(heading.to_radians()),
            y + speed * libm::sin(heading.to_radians()),
        ];
        let gap = |&Wall(a, b): &Wall| {
            let points = (0..=400).map(|i| {
                [0, 1].map(|axis| f64::from(a[axis] + (b[axis] - a[axis]) * i as f32 / 400.0))
            });
            points
                .map(|[x, y]| (x - moved[0]) * (x - moved[0]) + (y - moved[1]) * (y - moved[1]))
                .fold(f64::MAX, f64::min)
                .sqrt()
        };
        let clearance = maze.walls().iter().map(gap).fold(f64::MAX, f64::min);
        let expected = if clearance < 8.0 { [x, y] } else { moved };
        bumps += u32::from(clearance < 8.0);
        assert!(
            (clearance - 8.0).abs() < 0.01
                || (0..2).all(|axis| (f64::from(state[axis]) - expected[axis]).abs() < 1e-3)
        );
        assert!(
            (f64::from(state[2]) - heading - turn + 1e-3).rem_euclid(360.0) < 2e-3
                && (f64::from(state[3]) - speed).abs() < 1e-5
        );
    }
    assert!((1000..19_000).contains(&bumps));
}

fn drive(arena: &Episodes, outputs: [f32; 2]) -> neatwork_core::Evaluation {
    arena.score(&mut scripted(2, |_, out| out.copy_from_slice(&outputs)), Seed(0), Rules::default())
}

#[test]
fn both_dialects_read_alike_and_the_later_ones_extras_apply() {
    let first =
        Maze::parse("\u{feff}# open\r\n1\r\n0 0\r\n0\r\n100 0 # goal\r\n\r\n50,-9,50,9").unwrap();
    assert_eq!(Maze::parse("0 400 1 0 0 0 100 0 7 7 50 -9 50 9").unwrap(), first);
    // Speeds of 0.5, 1, ... 3 cover 10.5 in six steps, and ten more reach 40.5.
    let blocked = drive(&first.arena(), [0.5, 1.0]);
    assert!((blocked.fitness - 240.5).abs() < 1e-4 && blocked.steps == 400);
    assert!(matches!(blocked.behaviour.unwrap()[..], [x, 0.0] if (x - 40.5).abs() < 1e-4));
    assert_eq!(
        drive(&Maze::parse("1 600 1 0 0 0 100 0 7 7 50 -9 50 9").unwrap().arena(), [0.5, 1.0])
            .steps,
        17
    );
    let open = drive(&Maze::parse("0 0 0 0 100 0").unwrap().arena(), [0.5, 1.0]);
    assert!(open.is_solved() && open.steps == 35);
}

#[test]
fn a_broken_maze_file_is_refused_with_its_line() {
    for (text, message) in [
        ("", "line 1: the file ends here, before the wall count"),
        ("2\n0 0\n0\n9 9\n20 0 20 5\n30 0", "line 6: the file ends here, before wall 2 of 2"),
        ("2\n25 3\n0\n9 9\n0 0 0 5\n20 0 20 5", "line 2: the start is inside the wall of line 6"),
        ("2\n0 0\n0\nnine 9", "line 4: \"nine\" is not a number"),
        ("2.5\n0 0", "line 1: the wall count is 2.5"),
        ("2\n0 0\n0\n9 9\n20 0 20 5\n30 0 30 5\n40 0 40 5", "line 7: there are more numbers"),
    ] {
        let error = Maze::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
#[ignore = "reads the public maze files in NEATWORK_TEST_DATA"]
fn public_maze_files_load() {
    let folder = std::env::var("NEATWORK_TEST_DATA").unwrap();
    let load = |name: &str| {
        Maze::parse(&std::fs::read_to_string(format!("{folder}/mazes/{name}_maze.txt")).unwrap())
            .unwrap()
    };
    assert_eq!(load("lehman/hard"), Maze::hard());
    assert_eq!(
        (load("lehman/medium").walls(), load("lehman/medium").spec().max_steps),
        (Maze::medium().walls(), 600)
    );
    assert_eq!(
        [load("goneat/hard"), load("goneat/medium")].map(|maze| maze.walls().len()),
        [11, 11]
    );
}

#[test]
fn a_vacuum_that_drives_straight_covers_half_a_row() {
    let result = drive(&Vacuum::default().arena(), [1.0, 0.5]);
    let behaviour = result.behaviour.unwrap();
    assert_eq!((result.fitness, result.steps, behaviour.len()), (8.0 / 225.0, 1500, 450));
    assert!(
        behaviour.chunks(2).eq((7..15).map(|column| [column as f32, 7.0]).chain([[0.0; 2]; 217]))
    );
    assert_eq!(Vacuum::new(15, &[]).unwrap(), Vacuum::default());

    let mut seen = Vec::new();
    let watch = |inputs: &[f32], outputs: &mut [f32]| {
        seen.push([
            inputs[0],
            (inputs[1] * 600.0 * 2f32.sqrt()).round(),
            (inputs[2] * 1500.0).round(),
        ]);
        outputs.copy_from_slice(&[1.0, 0.5]);
    };
    Vacuum::default().arena().score(&mut scripted(2, watch), Seed(0), Rules::default());
    assert_eq!(
        [seen[0], seen[47], seen[48]],
        [[0.0, 300.0, 1500.0], [0.0, 18.0, 1453.0], [1.0, 15.0, 1452.0]]
    );
}

#[test]
fn furniture_blocks_the_robot_and_its_sensor_and_hides_cells() {
    // A partition shuts off the last three of ten columns.
    let room = Vacuum::new(10, &[[420.0, 0.0, 430.0, 600.0]]).unwrap();
    let mut inputs = [0.0; 3];
    room.observe(&[300.0, 300.0, 0.0, 0.0, 1500.0, 1.0, 0.0], &mut inputs);
    assert!((inputs[1] * 600.0 * 2f32.sqrt() - 120.0).abs() < 1e-3);
    assert_eq!(drive(&room.arena(), [1.0, 0.5]).fitness, 2.0 / 70.0);
    assert!(
        Vacuum::new(10, &[[290.0, 0.0, 295.0, 600.0]]).is_err() && Vacuum::new(0, &[]).is_err()
    );
}

#[test]
fn a_maze_may_have_any_line_ending() {
    let text = "# open\n1\n0 0\n0\n100 0 # goal\n50 -9 50 9";
    assert_eq!(Maze::parse(&text.replace('\n', "\r")).unwrap(), Maze::parse(text).unwrap());
}
