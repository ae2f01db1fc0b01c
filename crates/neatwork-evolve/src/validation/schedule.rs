//! How much of a noisy run validation takes, and what it spends that on.

use neatwork_core::{COUNTER_LIMIT, Genome};
use serde::{Deserialize, Serialize};

use super::{
    check::{Check, CheckKind, Plan},
    race::{Patience, Race},
};
use crate::{Champion, GoalSettings, budget::Horizon};

/// Races always get this share of the calls.
const LEAST_SHARE: f64 = 0.05;
/// They get this much more early on, when champions change quickly.
const EARLY_SHARE: f64 = 0.07;
/// The calls after which half of the early share is left.
const EARLY_CALLS: f64 = 10_000.0;
/// The final selection takes one call in this many, and the last check one in this many.
const SELECTION_DIVISOR: u64 = 12;
const LAST_CHECK_DIVISOR: u64 = 16;
/// Evidence that the target is reached may take one call in this many, and some to start with.
const TARGET_DIVISOR: u64 = 4;
const TARGET_HEAD_START: u64 = 64;
/// One generation in this many goes to held-out samples, if they are lagging.
const HELD_OUT_PERIOD: u64 = 4;
/// Copies that seem to share a world are tried again once in this many generations.
const RETRY_PERIOD: u64 = 8;
/// The copies in a generation of validation alone. Few, so that the samples come from many.
const COPIES: usize = 4;
/// The most held-out samples, as a multiple of [`GoalSettings::confirmations`].
const MOST_HELD_OUT: usize = 32;
const FINALISTS: usize = 3;
/// A run with fewer generations spends none on validation alone.
const LEAST_GENERATIONS: u64 = 10;

/// The calls kept for the end of a run: to choose the champion, and then to measure it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Closing {
    selection: u64,
    last_check: u64,
    /// The generations of a set size that the last check is spread over.
    generations: u64,
}

impl Closing {
    pub fn of(horizon: &Horizon, goal: &GoalSettings) -> Self {
        let (total, full) = (horizon.total_calls(), goal.confirmations as u64);
        let size = horizon.population.unwrap_or(horizon.candidates) as u64;
        Self {
            selection: (total / SELECTION_DIVISOR).min(FINALISTS as u64 * full + total / 100),
            last_check: (total / LAST_CHECK_DIVISOR).max(2).min(total / 4).min(full),
            generations: if total / size >= LEAST_GENERATIONS { 2 } else { 1 },
        }
    }

    pub fn calls(self) -> u64 {
        self.selection + self.last_check
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Search,
    Selection,
    LastCheck,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Schedule {
    phase: Phase,
    /// The calls that races may spend.
    credit: f64,
    /// The calls that have gone to evidence about the target.
    target_calls: u64,
}

impl Schedule {
    pub fn patience(&self) -> Patience {
        if self.phase == Phase::Search { Patience::Short } else { Patience::Long }
    }

    pub fn is_about_to_decide<G>(
        &self,
        race: &Race<G>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> bool {
        self.phase == Phase::Selection
            && phase_of(horizon, Closing::of(horizon, goal), race) == Phase::LastCheck
    }

    pub fn is_sound(&self) -> bool {
        self.credit.is_finite() && self.target_calls < COUNTER_LIMIT
    }

    /// Plans a generation. `nominees` are the strategy's favourite and its latest best candidate.
    pub fn plan<G: Genome>(
        &mut self,
        race: &mut Race<G>,
        mut nominees: Vec<Champion<G>>,
        horizon: &Horizon,
        goal: &GoalSettings,
        wants_target: bool,
    ) -> Plan<G> {
        let closing = Closing::of(horizon, goal);
        let phase = phase_of(horizon, closing, race);
        let before = std::mem::replace(&mut self.phase, phase);
        if phase == Phase::Search {
            // The two kinds of nominee take turns to come first.
            let turn = (horizon.generation / 2) as usize % nominees.len().max(1);
            nominees.rotate_left(turn);
            let room = (horizon.candidates / 10).clamp(2, 5).min(horizon.places() - 1);
            race.keep_best(room);
            for nominee in nominees {
                if race.challengers.len() < room {
                    race.enter(nominee);
                }
            }
            return self.plan_search(race, horizon, goal, wants_target);
        }
        if before == Phase::Search && phase == Phase::Selection {
            race.keep_best(FINALISTS - nominees.len());
            nominees.into_iter().for_each(|nominee| race.enter(nominee));
            race.keep_best(horizon.places() - 1);
        }
        plan_closing(race, horizon, closing, phase)
    }

    fn plan_search<G: Genome>(
        &mut self,
        race: &Race<G>,
        horizon: &Horizon,
        goal: &GoalSettings,
        wants_target: bool,
    ) -> Plan<G> {
        let (held_out, places) = (race.incumbent.held_out.len(), horizon.places());
        let allowed = (horizon.calls_made / TARGET_DIVISOR)
            + TARGET_HEAD_START.min(horizon.total_calls() / (2 * TARGET_DIVISOR));
        let wanted = race.samples_wanted(goal).filter(|_| {
            wants_target
                && self.target_calls < allowed
                && held_out < MOST_HELD_OUT * goal.confirmations
        });
        // A champion that only just meets the target must not keep better ones from racing.
        let is_races_turn = horizon.generation.is_multiple_of(2 * HELD_OUT_PERIOD);
        if let Some(wanted) = wanted.filter(|_| !is_races_turn) {
            // Doubling wastes little on a champion whose first scores were luck.
            let count = wanted.clamp(1, held_out.max(2)).min(places).min(4 * COPIES);
            let checks = held_out_checks(race, copies(race, horizon, count));
            self.target_calls += checks.len() as u64;
            return Plan::alone_if_allowed(checks, horizon);
        }

        let size = horizon.population.unwrap_or(horizon.candidates) as f64;
        let racers = 1 + race.challengers.len();
        self.credit = (self.credit + share(horizon, goal) * size).min(size.max(racers as f64));
        let is_lagging = held_out < goal.confirmations
            && 2 * held_out < race.incumbent.raced.len()
            && horizon.generation.is_multiple_of(HELD_OUT_PERIOD);
        let affordable = (self.credit as usize).min(places);
        let is_unmeasured = race.champion(goal).is_none_or(|champion| champion.samples < 2);
        // An incumbent that only ever fails must be raced, or it would never be replaced.
        let checks = if is_unmeasured && held_out < COPIES {
            held_out_checks(race, copies(race, horizon, 2))
        } else if is_lagging {
            held_out_checks(race, copies(race, horizon, affordable.min(2 * COPIES)))
        } else if racers > 1 {
            race_checks(race, copies(race, horizon, (affordable / racers).min(2 * COPIES)))
        } else {
            Vec::new()
        };
        self.credit -= checks.len() as f64;
        Plan::beside_candidates(checks)
    }
}

/// The share of the calls that races get at this point. What closing takes comes out of it.
fn share(horizon: &Horizon, goal: &GoalSettings) -> f64 {
    let early = EARLY_SHARE / (1.0 + horizon.calls_made as f64 / EARLY_CALLS);
    let closing = Closing::of(horizon, goal).calls() as f64 / horizon.total_calls() as f64;
    LEAST_SHARE + if horizon.population.is_some() { early } else { (early - closing).max(0.0) }
}

fn phase_of<G>(horizon: &Horizon, closing: Closing, race: &Race<G>) -> Phase {
    let is_within = |calls: u64| horizon.calls_left.is_some_and(|left| left <= calls);
    let (is_last_check, is_selection) = match horizon.population {
        None => (
            is_within(closing.last_check) || horizon.is_among_last(1, LEAST_GENERATIONS),
            is_within(closing.calls()) || horizon.is_among_last(2, LEAST_GENERATIONS),
        ),
        Some(population) => {
            let last = closing.generations * population as u64 + closing.last_check / 4;
            let generations = closing.selection.div_ceil(horizon.places() as u64);
            let is_near = is_within(last.saturating_add(generations * population as u64))
                || horizon.is_among_last(closing.generations + generations, 0);
            // With one world in a generation, a few generations cannot tell finalists apart.
            (
                is_within(last) || horizon.is_among_last(closing.generations, 0),
                is_near && race.own_luck > 0,
            )
        }
    };
    match (is_last_check, is_selection) {
        (true, _) => Phase::LastCheck,
        (false, true) => Phase::Selection,
        (false, false) => Phase::Search,
    }
}

fn plan_closing<G: Genome>(
    race: &mut Race<G>,
    horizon: &Horizon,
    closing: Closing,
    phase: Phase,
) -> Plan<G> {
    // Where generations are what runs out, each must hold all that it can.
    let is_short_of_generations =
        horizon.population.is_some() || horizon.is_among_last(2, LEAST_GENERATIONS);
    let most = if is_short_of_generations { usize::MAX } else { COPIES };
    if phase == Phase::Selection {
        let left = horizon.calls_left.unwrap_or(u64::MAX).saturating_sub(closing.last_check);
        let calls = (left.min(closing.selection) as usize).min(horizon.places());
        let racers = 1 + race.challengers.len();
        if racers > 1 && calls >= racers {
            let checks = race_checks(race, copies(race, horizon, (calls / racers).min(most)));
            return Plan::alone_if_allowed(checks, horizon);
        }
    }
    race.decide();
    let places = match (phase, horizon.population) {
        (Phase::LastCheck, Some(population)) => population - 1,
        _ => horizon.places(),
    };
    let parts = if horizon.population.is_some() { closing.generations } else { 1 };
    let count = (closing.last_check.div_ceil(parts) as usize).clamp(1, most.min(places));
    // The last generations' candidates cannot become champion, so their places cost nothing.
    let is_free = is_short_of_generations && phase == Phase::LastCheck;
    let count = if is_free { count } else { copies(race, horizon, count) };
    Plan::alone_if_allowed(held_out_checks(race, count), horizon)
}

/// As many of the `wanted` copies of one genome as are worth scoring in one generation.
fn copies<G>(race: &Race<G>, horizon: &Horizon, wanted: usize) -> usize {
    match race.own_luck {
        // One vote may be chance.
        -1.. => wanted,
        _ if horizon.generation.is_multiple_of(RETRY_PERIOD) => wanted.min(2),
        _ => wanted.min(1),
    }
}

fn held_out_checks<G: Genome>(race: &Race<G>, copies: usize) -> Vec<Check<G>> {
    let genome = &race.incumbent.entry.genome;
    let check = |episode| Check { genome: genome.clone(), episode, kind: CheckKind::HeldOut };
    (0..copies as u32).map(check).collect()
}

fn race_checks<G: Genome>(race: &Race<G>, copies: usize) -> Vec<Check<G>> {
    let mut checks = Vec::new();
    for episode in 0..copies as u32 {
        for contender in race.contenders() {
            let genome = contender.entry.genome.clone();
            checks.push(Check { genome, episode, kind: CheckKind::Race });
        }
    }
    checks
}
