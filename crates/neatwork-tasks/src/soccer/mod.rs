//! Three-a-side soccer against a scripted team.

mod choices;
mod pitch;
mod roles;

pub use choices::scripted_holder;
use choices::{Action, FEATURES, choices, describe};
use neatwork_core::{
    Evaluation, Frame, Point, Rng, Role, Seed, Spec, Stage, Step, Symbol, Tally, Task,
};
use pitch::{Ball, DRIBBLE, GOAL_POST, HALF, KICK, REACH, RUN, forwards, stride};

use crate::{
    Baseline, Definition, Duty, Ending, Episodes, JointGoal, Wall, choice::best_of,
    geometry::distance, robot,
};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is the mean goal difference in a match against the scripted team, so 0 is \
        level.",
    is_open_ended: true,
    budget: Some(50_000),
    baselines: &[(Baseline::Scripted, |task, _| Ok((Box::new(scripted_holder()), task.arena()?)))],
    ..Definition::new(|_| Ok(Box::new(Soccer::default().arena())))
};

const TICKS: u64 = 600;
/// The chance in each tick that an opponent within reach takes the ball.
const TACKLE: f64 = 0.25;
/// The ticks for which a player who kicked or lost the ball cannot take it.
const RECOVERY: u8 = 4;
/// The most that a kick goes astray, in degrees.
const MAX_KICK_ERROR: f32 = 4.0;
/// The ticks that a call takes to be heard.
const CALL_DELAY: u32 = 2;
/// A ball that stays this near one spot for so many ticks is held, and a toss gives the kick-off.
/// Players do not block each other, so a heap of them could otherwise trade it for ever.
const HELD_RADIUS: f32 = 10.0;
const HELD_TICKS: u32 = 30;
/// The two members of a pass.
const PASSER: usize = 0;
const RECEIVER: usize = 1;

/// A controller scores each of the ball holder's choices, and the best is taken. Both teams move
/// alike away from the ball.
///
/// Fitness is the goal difference. The behaviour is the share of ticks in which two of the
/// controller's players took the same position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Soccer {
    /// The deviation of each of the controller's players' private error in placing its teammates
    /// and the ball. At 0 they share one perception.
    pub perception_noise: f32,
}

/// A match in progress. Players 0 to 2 are the controller's.
#[derive(Clone, Debug)]
pub struct Match {
    rng: Rng,
    players: [Point; 6],
    recovering: [u8; 6],
    ball: Ball,
    holder: Option<usize>,
    /// A pass that is under way: the receiver, the point and the two players' joint goal.
    pass: Option<(usize, Point, JointGoal)>,
    /// The spot that the ball has stayed near, and for how many ticks.
    held: (Point, u32),
    conflicts: u32,
    goals: [u32; 2],
}

impl Soccer {
    /// The game as an arena, with four matches to a score.
    pub fn arena(self) -> Episodes {
        Episodes::new(self)
            .rows(choices::COUNT)
            .count(4)
            .named(&FEATURES, &["worth"])
            .with_behaviour_names(&["share of ticks with two players in one position"])
    }
}

impl Match {
    fn kick_off(&mut self, team: usize) {
        for (player, place) in self.players.iter_mut().enumerate() {
            let [x, y] = [[-45.0, 0.0], [-25.0, 0.0], [-10.0, 0.0]][player % 3];
            *place = [
                forwards(player / 3) * (x + self.rng.within(3.0)),
                y + self.rng.within(6.0 * (player % 3) as f32),
            ];
        }
        (self.holder, self.pass, self.recovering) = (Some(3 * team + 2), None, [0; 6]);
        self.ball = Ball { position: self.players[3 * team + 2], velocity: [0.0; 2] };
        self.held = (self.ball.position, 0);
    }

    fn restart_if_held(&mut self) {
        let (spot, ticks) = self.held;
        if distance(spot, self.ball.position) > HELD_RADIUS {
            self.held = (self.ball.position, 0);
        } else if ticks < HELD_TICKS {
            self.held = (spot, ticks + 1);
        } else {
            let team = self.rng.index(2);
            self.kick_off(team);
        }
    }

    fn act(&mut self, holder: usize, (action, target): (Action, Point)) {
        let from = self.players[holder];
        if action == Action::Dribble {
            self.players[holder] = stride(from, target, DRIBBLE);
            self.ball.position = self.players[holder];
            return;
        }
        let (length, [cos, sin]) =
            (distance(from, target).max(1e-6), robot::direction(self.rng.within(MAX_KICK_ERROR)));
        // A pass is weighted so that it is slowing as it arrives.
        let speed = if action == Action::Shoot { KICK } else { (1.2 + length / 12.0).min(KICK) };
        let [dx, dy] = [0, 1].map(|axis| (target[axis] - from[axis]) * speed / length);
        self.ball.velocity = [dx * cos - dy * sin, dx * sin + dy * cos];
        (self.holder, self.recovering[holder]) = (None, RECOVERY);
        if let Action::Pass(receiver) = action {
            self.pass = Some((receiver, target, JointGoal::new(2, Duty::Tell)));
        }
    }

    fn run(&mut self, noise: f32) {
        let before = self.players;
        let mut taken = Vec::with_capacity(3);
        for (player, team) in (0..6).map(|player| (player, player / 3)) {
            let mut perceive = |point: Point| {
                if team == 0 && noise > 0.0 {
                    point.map(|value| value + noise * self.rng.normal())
                } else {
                    point
                }
            };
            let position = roles::choose(
                player,
                std::array::from_fn(|mate| perceive(before[3 * team + mate])),
                perceive(self.ball.position),
            );
            taken.extend((team == 0).then_some(position));
            let post = match &self.pass {
                Some((receiver, point, goal))
                    if *receiver == player && goal.is_pursued_by(RECEIVER) =>
                {
                    *point
                }
                _ => roles::post(
                    position,
                    team,
                    before[player],
                    self.ball,
                    self.holder.is_some_and(|holder| holder / 3 == team),
                ),
            };
            if self.holder != Some(player) {
                self.players[player] = stride(before[player], post, RUN);
            }
            self.recovering[player] = self.recovering[player].saturating_sub(1);
        }
        self.conflicts +=
            u32::from(taken[0] == taken[1] || taken[1] == taken[2] || taken[0] == taken[2]);
    }

    /// Lets the nearest player who can reach the ball's latest stretch take it.
    fn contest(&mut self, ball_was: Point) {
        let gap = |player: usize| {
            Wall(ball_was, self.ball.position)
                .squared_distance(self.players[player][0], self.players[player][1])
        };
        let may = |&player: &usize| {
            self.recovering[player] == 0
                && self.holder.is_none_or(|holder| holder / 3 != player / 3)
        };
        let taker = (0..6)
            .filter(may)
            .filter(|&player| gap(player) < REACH * REACH)
            .min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        if let Some(taker) = taker.filter(|_| self.holder.is_none() || self.rng.chance(TACKLE)) {
            self.holder
                .replace(taker)
                .into_iter()
                .for_each(|loser| self.recovering[loser] = RECOVERY);
            self.ball = Ball { position: self.players[taker], velocity: [0.0; 2] };
        }
    }

    /// The passer watches the ball, and calls when the pass is off.
    fn follow_pass(&mut self) {
        let Some((receiver, point, goal)) = &mut self.pass else { return };
        let has_gone_by = (0..2)
            .map(|axis| (point[axis] - self.ball.position[axis]) * self.ball.velocity[axis])
            .sum::<f32>()
            <= 0.0;
        match self.holder {
            Some(holder) if holder == *receiver => {
                goal.learn(RECEIVER, Ending::Achieved, |_| CALL_DELAY)
            }
            Some(holder) if holder / 3 == *receiver / 3 => {
                goal.learn(PASSER, Ending::Irrelevant, |_| CALL_DELAY)
            }
            _ if self.holder.is_some() || has_gone_by => {
                goal.learn(PASSER, Ending::Unachievable, |_| CALL_DELAY)
            }
            _ => {}
        }
        goal.tick();
        self.pass
            .take_if(|(.., goal)| !goal.is_pursued_by(PASSER) && !goal.is_pursued_by(RECEIVER));
    }
}

impl Task for Soccer {
    type State = Match;

    fn spec(&self) -> Spec {
        Spec::new(choices::COUNT * FEATURES.len(), choices::COUNT, TICKS)
    }

    fn reset(&self, seed: Seed) -> Match {
        let mut game = Match {
            rng: seed.rng(),
            players: [[0.0; 2]; 6],
            recovering: [0; 6],
            ball: Ball::default(),
            holder: None,
            pass: None,
            held: ([0.0; 2], 0),
            conflicts: 0,
            goals: [0; 2],
        };
        let team = game.rng.index(2);
        game.kick_off(team);
        game
    }

    fn observe(&self, game: &Match, inputs: &mut [f32]) {
        if let Some(holder @ 0..3) = game.holder {
            for (row, choice) in
                inputs.as_chunks_mut().0.iter_mut().zip(choices(&game.players, holder))
            {
                *row = describe(&game.players, holder, choice);
            }
        }
    }

    fn step(&self, game: &mut Match, outputs: &[f32]) -> Step {
        let ball_was = game.ball.position;
        if let Some(holder) = game.holder {
            let choices = choices(&game.players, holder);
            let script =
                || choices.map(|choice| choices::worth(&describe(&game.players, holder, choice)));
            let best = if holder < 3 {
                best_of(0..choices.len(), outputs)
            } else {
                best_of(0..choices.len(), &script())
            };
            game.act(holder, choices[best.unwrap_or(0)]);
        }
        game.run(self.perception_noise);
        if let Some(scorer) = game.holder.is_none().then(|| game.ball.roll()).flatten() {
            game.goals[scorer] += 1;
            game.kick_off(1 - scorer);
            return Step::Continue(forwards(scorer).into());
        }
        game.contest(ball_was);
        game.follow_pass();
        game.restart_if_held();
        Step::Continue(0.0)
    }

    fn score(&self, game: &Match, tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward)
            .with_behaviour([game.conflicts as f32 / tally.steps.max(1) as f32])
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        let [x, y] = HALF;
        let mut stage = Stage::new([-x - 3.0, -y - 1.0], [x + 3.0, y + 1.0]);
        stage.scenery.line(Role::Faint, [[0.0, -y], [0.0, y]]);
        stage.scenery.line(Role::Solid, [[-x, -y], [x, -y], [x, y], [-x, y], [-x, -y]]);
        for end in [-x, x] {
            stage.scenery.rectangle(Role::Goal, [end, -GOAL_POST], [1.05 * end, GOAL_POST]);
        }
        let about = "The champion's team attacks to the right. The champion rates each choice of its player with the ball, \
            and the network and the plots show the last one that was taken.";
        let key = [
            (Role::Agent, Symbol::Disc, "champion's team"),
            (Role::Accent, Symbol::Disc, "scripted team"),
            (Role::Solid, Symbol::Disc, "ball"),
            (Role::Goal, Symbol::Block, "goals"),
            (Role::Faint, Symbol::Line, "pass"),
        ];
        Some(stage.explained(about, &key))
    }

    fn draw(&self, game: &Match, frame: &mut Frame) {
        if let Some((receiver, point, _)) = game.pass {
            frame.canvas.line(Role::Faint, [game.ball.position, point, game.players[receiver]]);
        }
        (0..6).for_each(|player| {
            frame.canvas.disc([Role::Agent, Role::Accent][player / 3], game.players[player], REACH)
        });
        frame.canvas.disc(Role::Solid, game.ball.position, 0.9);
        let is_choosing = matches!(game.holder, Some(0..3));
        frame.row = best_of(0..frame.outputs.len(), &frame.outputs).filter(|_| is_choosing);
        frame.status =
            format!("Champion's team {}, scripted team {}.", game.goals[0], game.goals[1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_team_keeps_the_ball_in_one_place() {
        let (soccer, mut inputs) = (Soccer::default(), [0.0; choices::COUNT * FEATURES.len()]);
        for seed in 0..200 {
            let (mut game, mut rng) = (soccer.reset(Seed(seed)), Seed(seed).derive(1).rng());
            let weights = FEATURES.map(|_| rng.within(1.0));
            let worth = |row: &[f32]| row.iter().zip(weights).map(|(x, w)| x * w).sum::<f32>();
            let trail = Vec::from_iter((0..TICKS).map(|_| {
                soccer.observe(&game, &mut inputs);
                soccer.step(&mut game, &Vec::from_iter(inputs.chunks(FEATURES.len()).map(worth)));
                game.ball.position
            }));
            let moves = |ticks: &[Point]| ticks.iter().any(|&at| distance(ticks[0], at) > 4.0);
            assert!(trail.windows(70).all(moves), "seed {seed}");
        }
    }
}
