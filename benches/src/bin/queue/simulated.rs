//! A job queue in simulated time.

use neatwork::{Error, prelude::*};
use neatwork_benches::{Player, Problem};

/// The deviation of the logarithm of an episode's time, whose median is 1.
const SIGMA: f64 = 1.2;

#[derive(Clone, Copy, Debug)]
pub enum Asking {
    /// Each is told whole before the next is asked for.
    Generations,
    Tickets,
}

pub fn duration(trial: Trial) -> f64 {
    libm::exp(SIGMA * f64::from(trial.seed.derive(u64::MAX).rng().normal()))
}

/// Runs until the time is up or the search stops. Gives the share of the workers' time that was used.
pub fn simulate(
    problem: &Problem,
    settings: Settings,
    asking: Asking,
    workers: usize,
    time: f64,
) -> Result<(Outcome, f64), Error> {
    let neat = problem.neat(settings);
    let mut run = match &problem.player {
        Player::Arena(arena) => neat.in_arena(&**arena).start()?,
        Player::Closure(_) => neat.start()?,
    };
    let (mut now, mut busy, mut jobs) = (0.0, 0.0, Vec::<(f64, Candidate)>::new());
    let mut unasked = 0;
    while run.stop_reason().is_none() {
        while jobs.len() < workers
            && (matches!(asking, Asking::Tickets) || unasked > 0 || jobs.is_empty())
            && let Some(candidate) = run.ask_one()
        {
            unasked = if unasked == 0 { run.genomes().len() } else { unasked } - 1;
            let end = now + duration(candidate.trial);
            busy += end.min(time) - now;
            jobs.push((end, candidate));
        }
        let first = (0..jobs.len()).min_by(|&a, &b| jobs[a].0.total_cmp(&jobs[b].0));
        let Some((end, Candidate { mut network, trial, ticket, .. })) =
            first.map(|first| jobs.swap_remove(first))
        else {
            continue;
        };
        now = end.min(time);
        if end > time {
            break;
        }
        run.tell_one(ticket, problem.play(&mut network, problem.seed_of(trial)))?;
    }
    Ok((run.outcome().expect("some score is a number"), busy / (now * workers as f64)))
}
