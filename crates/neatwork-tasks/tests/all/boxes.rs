//! The boxes, as a controller sees them.

use neatwork_core::{Seed, scripted};
use neatwork_tasks::{Arena, Boxes, Rules};

/// The centres of the full windows of this side, as columns and rows.
fn full_windows(field: &[f32], resolution: usize, side: usize) -> Vec<[usize; 2]> {
    let corners =
        (0..=resolution - side).flat_map(|y| (0..=resolution - side).map(move |x| [x, y]));
    let is_full = |&[x, y]: &[usize; 2]| {
        (0..side * side).all(|at| field[(y + at / side) * resolution + x + at % side] == 1.0)
    };
    corners.filter(is_full).map(|corner| corner.map(|least| least + side / 2)).collect()
}

#[test]
fn placements_are_as_defined_and_fitness_is_minus_the_mean_distance() {
    for (resolution, unit) in [(11, 1), (33, 3)] {
        let (mut placements, mut distance) = (0, 0.0);
        let watcher = scripted(resolution * resolution, |field, outputs| {
            assert_eq!(field.iter().sum::<f32>(), 10.0 * (unit * unit) as f32);
            let [large @ [x, y]] = full_windows(field, resolution, 3 * unit)[..] else { panic!() };
            let is_apart =
                |centre: &[usize; 2]| (0..2).any(|at| centre[at].abs_diff(large[at]) > unit);
            let small = full_windows(field, resolution, unit).into_iter().find(is_apart).unwrap();
            let shift = [[5, 0], [0, 5], [5, 5]][placements % 3];
            let margin = 3 * unit / 2;
            let moved = [0, 1].map(|at| (small[at] + shift[at] * unit) % resolution);
            assert_eq!(large, moved.map(|at| at.clamp(margin, resolution - 1 - margin)));

            // It always answers with the third cell of the first row.
            outputs[2] = 1.0;
            distance += ((x.abs_diff(2).pow(2) + y.pow(2)) as f64).sqrt();
            placements += 1;
        });
        let result =
            Boxes::new(resolution).unwrap().score(&mut { watcher }, Seed(1), Rules::default());
        assert_eq!((placements, result.fitness), (75, -distance / 75.0));
    }
    for resolution in [0, 12, 66] {
        assert!(Boxes::new(resolution).unwrap_err().to_string().contains("a multiple of 11"));
    }
}
