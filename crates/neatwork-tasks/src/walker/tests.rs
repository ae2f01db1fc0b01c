//! The walker against Gymnasium's, as `benches/python/walker_fixture.py` recorded that.

use neatwork_core::{play, scripted};
use serde::Deserialize;

use super::*;
use crate::OneLane;

#[derive(Deserialize)]
struct Recorded {
    means: Vec<f32>,
    deviations: Vec<f32>,
    cells: Vec<[f32; 2]>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    pose: [f32; 14],
    before: [f32; 24],
    action: [f32; 4],
    after: [f32; 24],
    reward: f32,
}

fn recorded() -> impl Iterator<Item = (Course, Recorded)> {
    let text = include_str!("../../tests/fixtures/gymnasium-walker.json");
    let mut file: serde_json::Value = serde_json::from_str(text).unwrap();
    let courses: Vec<Recorded> = serde_json::from_value(file["courses"].take()).unwrap();
    [Course::Normal, Course::Hardcore].into_iter().zip(courses)
}

fn statistics(cells: &[[f32; 2]]) -> Vec<f32> {
    let rises = || cells.iter().map(|[left, right]| right - left);
    let walls = [-4.0, -2.0, -1.0, 0.25, 1.0, 2.0, 4.0].map(|height| {
        let is_that_high =
            |pair: &&[[f32; 2]]| ((pair[1][0] - pair[0][1]) / CELL - height).abs() < 0.1;
        cells.windows(2).filter(is_that_high).count() as f32
    });
    let mean_height = cells.iter().flatten().sum::<f32>() / 398.0;
    let roughness = rises().map(|rise| rise * rise).sum::<f32>() / 199.0;
    let level = rises().filter(|rise| rise.abs() < 1e-5).count() as f32;
    [mean_height, roughness, level].into_iter().chain(walls).collect()
}

#[test]
fn the_ground_has_gymnasiums_statistics() {
    for (course, Recorded { means, deviations, .. }) in recorded() {
        let ours = (0..2000).map(|seed| statistics(course.terrain(&mut Seed(seed).rng()).cells()));
        let ours = Vec::from_iter(ours);
        for (index, (mean, deviation)) in means.into_iter().zip(deviations).enumerate() {
            let own = ours.iter().map(|one| one[index]).sum::<f32>() / 2000.0;
            let spread =
                (ours.iter().map(|one| (one[index] - own).powi(2)).sum::<f32>() / 2000.0).sqrt();
            // Four standard errors of the difference between two means of 2,000.
            assert!(
                (own - mean).abs() <= 0.127 * deviation + 1e-5,
                "{course:?}, {index}: {own}, {mean}"
            );
            assert!(
                (spread - deviation).abs() <= 0.15 * deviation + 1e-5,
                "{course:?}, {index}: {spread}"
            );
        }
    }
}

#[test]
fn a_pose_gives_gymnasiums_observation_and_a_step_its_reward() {
    for (course, Recorded { cells, steps, .. }) in recorded() {
        let walker = Walker::new(course);
        let (mut state, mut inputs) = (vec![0.0; walker.variables()], [0.0; 24]);
        // A contact flag depends on the past too.
        let largest_error = |ours: &[f32; 24], theirs: &[f32; 24]| {
            let errors = (0..24).filter(|at| ![8, 13].contains(at)).map(|at| ours[at] - theirs[at]);
            errors.map(f32::abs).fold(0.0, f32::max)
        };
        let mut errors = [Vec::new(), Vec::new()];
        for Step { pose: [x, y, vx, vy, rest @ ..], before, action, after, reward } in steps {
            let (angles, spins) = (rest[..5].into(), rest[5..].into());
            let pose = Pose { position: [x, y], velocity: [vx, vy], angles, spins };
            let mut notes =
                walker.place(&mut state, Terrain::from_cells(cells.clone()).unwrap(), &pose);
            walker.observe(&state, &mut inputs);
            assert!(largest_error(&inputs, &before) < 1e-3, "{inputs:?}\n{before:?}");

            let step = walker.step(&mut state, &action.map(|effort| (effort + 1.0) / 2.0));
            walker.follow(LaneState::single(&mut state), &mut notes);
            walker.observe(&state, &mut inputs);
            assert!(!step.done);
            errors[0].push((step.reward - reward).abs());
            errors[1].push(largest_error(&inputs, &after));
        }
        // Six passes from no earlier impulses are rough where both feet press on the ground.
        for (mut errors, [median, most]) in errors.into_iter().zip([[0.005, 0.1], [0.05, 1.0]]) {
            errors.sort_by(f32::total_cmp);
            assert!(errors[15] < median && errors[29] < most, "{errors:?}");
        }
    }
}

#[test]
fn the_start_is_gymnasiums_and_an_idle_walker_falls_as_its_does() {
    let walker = Walker::new(Course::Normal);
    let (mut state, mut inputs) = (vec![0.0; walker.variables()], [0.0; 24]);
    walker.reset(Seed(1), &mut state);
    walker.observe(&state, &mut inputs);
    let theirs = [
        0.003, 0.0, 0.0, -0.016, 0.092, 0.0, 0.86, 0.0, 1.0, 0.033, 0.0, 0.854, 0.0, 1.0, 0.441,
        0.446, 0.461, 0.49, 0.534, 0.603, 0.709, 0.886, 1.0, 1.0,
    ];
    assert!(inputs.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 0.003), "{inputs:?}");

    let mut idle = scripted(4, |_, outputs| outputs.fill(0.5));
    let scores = (0..20).map(|seed| play(&OneLane(walker.clone()), &mut idle, Seed(seed)).fitness);
    let mut scores = Vec::from_iter(scores);
    scores.sort_by(f64::total_cmp);
    // Our start varies more than Gymnasium's, so a few episodes go another way.
    assert!((scores[10] + 91.9).abs() < 3.0, "{scores:?}");
}

#[test]
fn leaving_one_cell_clears_a_contact_flag_though_the_foot_still_touches() {
    let walker = Walker::new(Course::Normal);
    let (world, shin) = (walker.world(), walker.legs[0][1]);
    let (mut state, mut own) = (vec![0.0; world.variables()], [0.0; shin::SIZE]);
    let flags = [0.3, 0.6, 0.9, 1.2, 1.5, 1.6].map(|cells| {
        let pose = Pose { angles: vec![0.0, 0.05, 0.0, 1.0], ..Pose::default() };
        let pose = Pose { position: [cells * CELL, 2.543], ..pose };
        world.place(&mut state, &Terrain::flat(), &pose);
        if cells == 0.3 {
            box2d::start(world, &state, shin, &mut own);
        }
        box2d::sense(world, &state, shin, &mut own);
        assert!(world.touches(&state, shin));
        own[shin::FLAG]
    });
    assert_eq!(flags, [1.0, 1.0, 1.0, 1.0, 1.0, 0.0]);
}
