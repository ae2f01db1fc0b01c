//! Discrete choices.

use neatwork::{
    core::{Rng, Tally},
    prelude::*,
};

use crate::script::choice;

/// Catch five balls that fall slantwise on a screen of 640 by 480, and bounce off its sides. The
/// inputs are pixels: the ball's x, y and drift, and the paddle's x. The paddle goes left, stays or
/// goes right. The score is the percentage caught.
pub struct Catch;

pub struct Screen {
    ball: Ball,
    paddle: f32,
    rng: Rng,
}

struct Ball {
    x: f32,
    y: f32,
    drift: f32,
}

impl Catch {
    const WIDTH: f32 = 640.0;
    const HEIGHT: f32 = 480.0;
    const FALL: f32 = 30.0;
    const MAX_DRIFT: f32 = 15.0;
    const PADDLE_SPEED: f32 = 40.0;
    const PADDLE_REACH: f32 = 50.0;
    const BALLS: u64 = 5;

    fn new_ball(rng: &mut Rng) -> Ball {
        Ball { x: Self::WIDTH * rng.unit() as f32, y: 0.0, drift: rng.within(Self::MAX_DRIFT) }
    }

    /// Chases the ball.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let gap = inputs[0] + inputs[2] - inputs[3];
        vec![-gap, Self::PADDLE_SPEED / 2.0, gap]
    }
}

impl Task for Catch {
    type State = Screen;

    fn spec(&self) -> Spec {
        Spec::new(4, 3, Self::BALLS * (Self::HEIGHT / Self::FALL) as u64)
    }

    fn reset(&self, seed: Seed) -> Screen {
        let mut rng = seed.rng();
        Screen { ball: Self::new_ball(&mut rng), paddle: Self::WIDTH / 2.0, rng }
    }

    fn observe(&self, Screen { ball, paddle, .. }: &Screen, inputs: &mut [f32]) {
        inputs.copy_from_slice(&[ball.x, ball.y, ball.drift, *paddle]);
    }

    fn step(&self, Screen { ball, paddle, rng }: &mut Screen, outputs: &[f32]) -> Step {
        let direction = choice(outputs) as f32 - 1.0;
        *paddle = (*paddle + direction * Self::PADDLE_SPEED).clamp(0.0, Self::WIDTH);
        if !(0.0..=Self::WIDTH).contains(&(ball.x + ball.drift)) {
            ball.drift = -ball.drift;
        }
        ball.x += ball.drift;
        ball.y += Self::FALL;
        if ball.y < Self::HEIGHT {
            return Step::Continue(0.0);
        }
        let is_caught = (ball.x - *paddle).abs() <= Self::PADDLE_REACH;
        *ball = Self::new_ball(rng);
        Step::Continue(if is_caught { 100.0 / Self::BALLS as f64 } else { 0.0 })
    }
}

/// Send each arriving job to one of four servers of unlike speeds, seeing the lengths of their
/// queues. The score is minus the mean number of jobs that wait.
pub struct Dispatch;

impl Dispatch {
    /// Each server's chance of finishing a job in a step. One job arrives in each.
    const RATES: [f64; 4] = [0.2, 0.5, 0.1, 0.4];
    const STEPS: u64 = 100;

    /// Picks the shortest expected wait.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        inputs.iter().zip(Self::RATES).map(|(queue, rate)| -(queue + 1.0) / rate as f32).collect()
    }
}

impl Task for Dispatch {
    type State = ([f32; 4], Rng);

    fn spec(&self) -> Spec {
        Spec::new(4, 4, Self::STEPS)
    }

    fn reset(&self, seed: Seed) -> Self::State {
        ([0.0; 4], seed.rng())
    }

    fn observe(&self, (queues, _): &Self::State, inputs: &mut [f32]) {
        inputs.copy_from_slice(queues);
    }

    fn step(&self, (queues, rng): &mut Self::State, outputs: &[f32]) -> Step {
        queues[choice(outputs)] += 1.0;
        for (queue, rate) in queues.iter_mut().zip(Self::RATES) {
            if rng.chance(rate) && *queue > 0.0 {
                *queue -= 1.0;
            }
        }
        Step::Continue(-f64::from(queues.iter().sum::<f32>()) / Self::STEPS as f64)
    }
}

/// Blackjack from an endless deck, as in Sutton and Barto's book but with no bonus for a natural.
/// It sees its total, the dealer's card and whether it has a usable ace, and an output above 0.5
/// takes a card. The score is the winnings for each 100 hands, over 30.
pub struct Blackjack;

pub struct Table {
    player: Hand,
    dealer: Hand,
    hands_played: u64,
    seed: Seed,
    deck: Rng,
}

#[derive(Default)]
struct Hand {
    /// With aces as 1.
    points: usize,
    has_ace: bool,
}

impl Hand {
    const LIMIT: usize = 21;
    const ACE_BONUS: usize = 10;

    fn draw(&mut self, deck: &mut Rng) {
        let card = (deck.index(13) + 1).min(10);
        self.points += card;
        self.has_ace |= card == 1;
    }

    fn has_usable_ace(&self) -> bool {
        self.has_ace && self.points + Self::ACE_BONUS <= Self::LIMIT
    }

    fn total(&self) -> usize {
        self.points + if self.has_usable_ace() { Self::ACE_BONUS } else { 0 }
    }
}

impl Table {
    /// Each hand has its own deck, so that one choice does not change all later cards.
    fn deal(seed: Seed, hands_played: u64) -> Self {
        let mut deck = seed.derive(hands_played).rng();
        let (mut player, mut dealer) = (Hand::default(), Hand::default());
        player.draw(&mut deck);
        player.draw(&mut deck);
        dealer.draw(&mut deck);
        Self { player, dealer, hands_played, seed, deck }
    }
}

impl Blackjack {
    const HANDS: u64 = 30;
    const DEALER_STANDS: usize = 17;

    /// The basic strategy.
    pub fn script(inputs: &[f32], _: &mut f32) -> Vec<f32> {
        let stands_at = match (inputs[2] > 0.0, inputs[1] as u8) {
            (true, 2..=8) => 18.0,
            (true, _) => 19.0,
            (false, 2..=3) => 13.0,
            (false, 4..=6) => 12.0,
            (false, _) => 17.0,
        };
        vec![f32::from(inputs[0] < stands_at)]
    }
}

impl Task for Blackjack {
    type State = Table;

    fn spec(&self) -> Spec {
        Spec::new(3, 1, Self::HANDS * Hand::LIMIT as u64)
    }

    fn reset(&self, seed: Seed) -> Table {
        Table::deal(seed, 0)
    }

    fn observe(&self, Table { player, dealer, .. }: &Table, inputs: &mut [f32]) {
        let ace = f32::from(player.has_usable_ace());
        inputs.copy_from_slice(&[player.total() as f32, dealer.points as f32, ace]);
    }

    fn step(&self, table: &mut Table, outputs: &[f32]) -> Step {
        let Table { player, dealer, deck, .. } = table;
        let winnings = if outputs[0] > 0.5 {
            player.draw(deck);
            if player.total() <= Hand::LIMIT {
                return Step::Continue(0.0);
            }
            -1.0
        } else {
            while dealer.total() < Self::DEALER_STANDS {
                dealer.draw(deck);
            }
            let to_beat = if dealer.total() > Hand::LIMIT { 0 } else { dealer.total() };
            f64::from(player.total().cmp(&to_beat) as i8)
        };
        *table = Table::deal(table.seed, table.hands_played + 1);
        if table.hands_played < Self::HANDS {
            Step::Continue(winnings)
        } else {
            Step::Done(winnings)
        }
    }

    fn score(&self, _: &Table, tally: Tally) -> Evaluation {
        Evaluation::new(100.0 * tally.reward / Self::HANDS as f64)
    }
}
