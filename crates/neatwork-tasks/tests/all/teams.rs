//! The scripted controllers are worth beating, and the games are sound.

use std::collections::BTreeSet;

use neatwork_core::{Controller, Evaluation, Seed, Task, play, scripted};
use neatwork_tasks::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn mean(arena: &Episodes, controller: &mut dyn Controller, trials: u64) -> f64 {
    Evaluation::mean((0..trials).map(|seed| arena.score(controller, Seed(seed), Rules::default())))
        .fitness
}

fn random(outputs: usize) -> impl Controller {
    let mut rng = Seed(9).rng();
    scripted(outputs, move |_, out| out.fill_with(|| rng.unit() as f32))
}

#[test]
fn each_of_allens_layers_adds_something() {
    let (room, none, wander) =
        (Vacuum::default().with_ring(), || Allen::new(Chassis::Direct), || Wander::new(Seed(1)));
    let coverage = [
        none(),
        none().with(wander()),
        none().with(wander()).with(Avoid),
        Allen::complete(Chassis::Direct, Seed(1)),
    ];
    let coverage = coverage.map(|mut allen| mean(&room, &mut allen, 100));
    assert!(
        (coverage[0] * 225.0 - 1.0).abs() < 1e-9 && coverage.is_sorted_by(|a, b| a + 0.005 < *b),
        "{coverage:?}"
    );
    assert!(coverage[3] > 2.0 * mean(&Vacuum::default().arena(), &mut random(2), 20));

    let at_wall = |mut allen: Allen| {
        room.path(&mut allen, Seed(0), Rules::default())
            .iter()
            .flatten()
            .filter(|&&x| x == 15.0 || x == 585.0)
            .count()
    };
    assert!(
        at_wall(none().with(wander())) > 100 && at_wall(none().with(wander()).with(Avoid)) == 0
    );

    let path = Maze::medium().with_ring().path(
        &mut Allen::complete(Chassis::Inertial, Seed(1)),
        Seed(0),
        Rules::default(),
    );
    assert!(path.windows(2).filter(|pair| pair[0] != pair[1]).count() > 200);
}

#[test]
fn reynolds_aligns_with_almost_no_collisions() {
    let (arena, mut means) = (Flock::default().arena(), [0.0; 3]);
    for seed in 0..50 {
        let behaviour =
            arena.score(&mut reynolds(), Seed(seed), Rules::default()).behaviour.unwrap();
        means.iter_mut().zip(behaviour).for_each(|(mean, value)| *mean += value / 50.0);
    }
    assert!(means[0] > 0.9 && means[2] < 0.002, "{means:?}");
    assert!(mean(&arena, &mut random(2), 10) < 0.5);
}

#[test]
fn the_grid_finds_the_neighbours_that_brute_force_does() {
    for birds in [16, 24, 500] {
        let (flock, mut frame, mut inputs) =
            (Flock::new(birds).unwrap(), Default::default(), vec![0.0; 8 * birds]);
        let sky = flock.reset(Seed(1));
        flock.observe(&sky, &mut inputs);
        flock.draw(&sky, &mut frame);
        let places = frame.canvas.0.iter().filter_map(|(_, shape)| match shape {
            neatwork_core::Shape::Polygon(c) => {
                Some([0, 1].map(|i| (0.8 * c[0][i] + 0.65 * (c[1][i] + c[2][i])) / 2.1))
            }
            _ => None,
        });
        let (places, side) = (places.collect::<Vec<_>>(), 12.5 * (birds as f32).sqrt());
        assert_eq!(places.len(), birds);
        for (own, row) in places.iter().zip(inputs.chunks(8)) {
            let squared = |other: &[f32; 2]| {
                (0..2)
                    .map(|i| (own[i] - other[i]).abs())
                    .map(|gap| gap.min(side - gap).powi(2))
                    .sum::<f32>()
            };
            assert_eq!(
                places.iter().filter(|other| squared(other) < 225.0).count() as f32 - 1.0,
                (row[7] * 10.0).round()
            );
        }
    }
}

#[test]
fn the_scripted_team_draws_with_itself_and_routs_a_random_one() {
    let arena = Soccer::default().arena();
    let (mirror, rout) =
        (mean(&arena, &mut scripted_holder(), 200), mean(&arena, &mut random(1), 50));
    assert!(mirror.abs() < 0.25 && rout < -1.0, "{mirror} {rout}");
}

#[test]
fn role_conflicts_grow_with_private_noise() {
    let conflicts = |perception_noise| {
        Soccer { perception_noise }
            .arena()
            .score(&mut scripted_holder(), Seed(1), Rules::default())
            .behaviour
            .unwrap()[0]
    };
    let shares = [0.0, 2.0, 8.0, 20.0].map(conflicts);
    assert!(shares[0] == 0.0 && shares.is_sorted_by(|a, b| a < b), "{shares:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_member_is_left_pursuing_an_ended_goal_unless_no_one_must_tell(
        members in 4..10usize,
        discoveries in prop::collection::vec((0..10usize, prop::sample::select(&[Ending::Achieved, Ending::Unachievable, Ending::Irrelevant][..]), 0..5), 1..4),
        seed in any::<u64>(),
    ) {
        let pursuers = [Duty::Tell, Duty::None].map(|duty| {
            let (mut goal, mut rng) = (JointGoal::new(members, duty), Seed(seed).rng());
            for &(member, ending, wait) in &discoveries {
                (0..wait).for_each(|_| goal.tick());
                goal.learn(member % members, ending, |_| rng.index(21) as u32);
            }
            (0..20).for_each(|_| goal.tick());
            assert!((0..members).filter_map(|member| goal.belief(member)).all(|belief| discoveries.iter().any(|found| found.1 == belief)));
            (0..members).filter(|&member| goal.is_pursued_by(member)).count()
        });
        prop_assert!(pursuers[0] == 0 && pursuers[1] > 0);
    }
}

#[test]
fn the_game_tree_has_its_known_size_and_alpha_beta_its_values() {
    /// The complete games and the plain minimax value.
    fn walk(board: Board, seen: &mut BTreeSet<Board>) -> (u32, i32) {
        let children = || {
            board
                .successors()
                .map(|next| walk(next, seen))
                .fold((0, -1), |(games, best), (more, value)| (games + more, best.max(-value)))
        };
        let (games, value) = board.result().map_or_else(children, |result| (1, result));
        assert!(!seen.insert(board) || minimax(&board) == value);
        (games, value)
    }
    let mut seen = BTreeSet::new();
    assert_eq!((walk(Board::default(), &mut seen), seen.len()), ((255_168, 0), 5478));
}

#[test]
fn the_minimax_player_loses_no_game_of_the_whole_tree() {
    /// `cells` are as the player sees them, and it is to move.
    fn never_loses(board: Board, cells: [f32; 9]) -> bool {
        let marked = |mut cells: [f32; 9], cell: usize, mark| {
            cells[cell] = mark;
            cells
        };
        let worth = |cell| minimax_player().activate(&marked(cells, cell, 1.0))[0];
        let best = board.free_cells().map(worth).fold(f32::MIN, f32::max);
        let holds = |own| {
            let next = board.after(own);
            next.result().is_some()
                || next.free_cells().all(|reply| {
                    never_loses(next.after(reply), marked(marked(cells, own, 1.0), reply, -1.0))
                })
        };
        board.result().map_or_else(
            || board.free_cells().filter(|&cell| worth(cell) == best).all(holds),
            |result| result == 0,
        )
    }
    assert!(never_loses(Board::default(), [0.0; 9]));
    assert!((0..9).all(|first| never_loses(
        Board::default().after(first),
        std::array::from_fn(|cell| -f32::from(cell == first))
    )));
    assert_eq!(mean(&TicTacToe::Cells.arena(), &mut minimax_player(), 10), 1.0);
    assert!(mean(&TicTacToe::Features.arena(), &mut random(1), 10) < 0.3);
    assert_eq!(
        play(&TicTacToe::Features, &mut scripted(9, |_, out| out.fill(f32::NAN)), Seed(1)).fitness,
        0.0
    );
}
