//! Episodes against the output of Gymnasium 1.4, from the same states under the same policies.

use super::*;
use crate::LaneTask;

type Policy = fn(&[f32]) -> Vec<f32>;

/// Plays until the episode ends or for `most` actions, and checks the actions taken, the total
/// reward and the last observation.
#[track_caller]
fn check(
    (task, policy): (impl LaneTask, Policy),
    start: &[f32],
    most: usize,
    (steps, reward, last): (usize, f32, &[f32]),
) {
    let (mut state, mut inputs) = (start.to_vec(), vec![0.0; task.spec().inputs]);
    let (mut taken, mut total) = (0, 0.0);
    task.observe(&state, &mut inputs);
    while taken < most {
        let step = task.step(&mut state, &policy(&inputs));
        task.observe(&state, &mut inputs);
        (taken, total) = (taken + 1, total + step.reward);
        if step.done {
            break;
        }
    }
    assert_eq!(taken, steps);
    assert!((total - reward).abs() < 2e-3, "a reward of {total}");
    assert!(inputs.iter().zip(last).all(|(a, b)| (a - b).abs() < 2e-3), "{inputs:?}");
}

#[test]
fn the_cart_pole_ends_by_its_angle_and_by_its_track() {
    let falls = (47, 47.0, &[-0.14261, -0.59752, 0.21279, 0.76109][..]);
    check((CartPole, |x| vec![0.5 + x[2]]), &[0.01, -0.02, 0.03, 0.04], 500, falls);
    let leaves = (17, 17.0, &[2.4003, 0.69007, 0.01709, -0.14125][..]);
    check((CartPole, |x| vec![0.5 + x[2] + x[3]]), &[2.2, 0.5, 0.03, 0.04], 500, leaves);
}

#[test]
fn the_acrobot_reaches_its_line_and_limits_its_spins() {
    let pumping: (_, fn(&[f32]) -> _) = (Acrobot, |x| vec![-x[5], 0.3, x[5]]);
    let last = [-0.56535, 0.82485, -0.33109, 0.9436, -0.67847, -0.82219];
    check(pumping, &[0.05, -0.08, 0.02, 0.5], 500, (69, -68.0, &last));
    let last = [-0.17707, -0.9842, -0.67207, 0.74049, -12.56637, 28.27433];
    check(pumping, &[0.2, 3.0, 12.0, 28.0], 1, (1, -1.0, &last));
}

#[test]
fn the_pendulum_spins_at_its_limits() {
    let expected = (60, -410.6906, &[0.43364, -0.90109, -7.88749][..]);
    check((Pendulum, |x| vec![0.5 + 0.2 * x[2]]), &[2.5, -0.5], 60, expected);
}

#[test]
fn the_mountain_car_rocks_to_its_goal() {
    let expected = (83, 92.1578, &[0.49737, 0.05953][..]);
    check((MountainCar, |x| vec![0.5 + 200.0 * x[1]]), &[-0.45, 0.0], 999, expected);
}

/// This one is against the published equations in double precision.
#[test]
fn the_swing_up_ends_off_its_track() {
    let expected = (34, 1.3968, &[2.43949, 6.00208, -0.62309, -0.78215, 0.37087][..]);
    check((SwingUp::Hard, |x| vec![0.5 + 0.1 * x[4]]), &[1.0, 3.0, 2.0, 8.0], 1000, expected);
}
