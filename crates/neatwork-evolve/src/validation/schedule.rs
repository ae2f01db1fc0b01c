//! How much of a noisy run validation takes, and what it spends that on.

use neatwork_core::{COUNTER_LIMIT, Genome};
use serde::{Deserialize, Serialize};

use super::{
    check::{Check, CheckKind, Plan},
    closing::{Closing, ClosingWork, Phase},
    pruning::Pruning,
    race::{Patience, Race},
    samples::Luck,
    survey::{Collection, Outsiders, Survey},
};
use crate::{Champion, GoalSettings, budget::Horizon};

/// Races get this share of the calls, and this much more early on, when champions change quickly.
const SHARE: f64 = 0.05;
const EARLY_SHARE: f64 = 0.07;
/// The calls after which half of the early share is left.
const EARLY_CALLS: f64 = 10_000.0;
/// What closing takes comes out of the early share. Pruning and a survey also cut the other, down to this.
const LEAST_SHARE: f64 = 0.01;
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
/// In this many first generations, a search may improve faster than a few spare places could show. So a newer
/// challenger need only be ahead, unless the champion meets the target so far, or one world may decide a whole generation.
const HASTY_GENERATIONS: u64 = 48;
/// A larger set population has places enough.
const HASTY_POPULATION: usize = 64;
/// A champion from this many first generations may be a good starting genome, and nothing yet shows any gain.
const FOUNDING_GENERATIONS: u64 = 3;
const FINALISTS: usize = 3;
/// Where generations are free, pruning and a survey take about this many.
const PRUNING_GENERATIONS: usize = 12;
const SURVEY_GENERATIONS: usize = 5;
/// No phase takes many more than this, since each generation goes over all its samples.
const MOST_GENERATIONS: usize = 64;
/// A front or an archive is counted again once the calls have grown by one in this many.
const RECOUNT: u64 = 32;

/// What a strategy offers to the next generation's plan.
pub(super) struct Offers<'a, G> {
    /// Its favourite, and its latest best candidate.
    pub nominees: Vec<Champion<G>>,
    pub collection: Option<Collection<G>>,
    /// The champion, if it has solved the task. It may no longer lead the race.
    pub solver: Option<&'a G>,
    /// Whether only the last stage is left to solve.
    pub can_solve: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "G: Deserialize<'de>"))]
pub(super) struct Schedule<G> {
    phase: Phase,
    /// The calls that races may spend.
    credit: f64,
    /// The calls that have gone to evidence about the target.
    target_calls: u64,
    /// The members of the strategy's front or archive, and the calls when they were counted.
    #[serde(default)]
    members: [u64; 2],
    /// The calls that closing would take, if a solver came now.
    #[serde(default)]
    closing_calls: u64,
    /// If a solver has ended the search, the run's calls then and when it will have closed.
    #[serde(default)]
    solved: Option<[u64; 2]>,
    /// Whether the current race is one of those that [`HASTY_GENERATIONS`] is about.
    #[serde(default)]
    is_hasty: bool,
    #[serde(default = "Pruning::default")]
    pub pruning: Pruning<G>,
    #[serde(default = "Option::default")]
    pub survey: Option<Survey<G>>,
}

impl<G> Default for Schedule<G> {
    fn default() -> Self {
        Self {
            phase: Phase::default(),
            credit: 0.0,
            target_calls: 0,
            members: [0; 2],
            closing_calls: 0,
            solved: None,
            is_hasty: false,
            pruning: Pruning::default(),
            survey: None,
        }
    }
}

impl<G: Genome> Schedule<G> {
    pub fn patience(&self) -> Patience {
        match self.phase {
            Phase::Search if self.is_hasty => Patience::OneRace,
            Phase::Search => Patience::Short,
            _ => Patience::Long,
        }
    }

    fn has_members(&self) -> bool {
        self.members[0] > 0
    }

    pub fn count_members(&mut self, members: usize, horizon: &Horizon) {
        self.members = [members as u64, horizon.calls_made];
    }

    /// Has a run that stops at its solver close first.
    pub fn note_solver(&mut self, evaluations: u64) {
        if self.phase == Phase::Search {
            self.solved = Some([evaluations, evaluations.saturating_add(self.closing_calls)]);
        }
    }

    pub fn forget_solver(&mut self) {
        self.solved = None;
    }

    /// Whether a run that has a solver has yet to close. One that found it while closing goes on with that.
    pub fn is_unfinished(&self, evaluations: u64) -> bool {
        match self.solved {
            Some([start, end]) => evaluations < end || start < end && self.phase == Phase::Search,
            None => {
                self.has_members() && (Phase::Selection..Phase::LastCheck).contains(&self.phase)
            }
        }
    }

    /// Outside closing, new results outdate a survey.
    pub fn note_candidates(&mut self) {
        if self.phase == Phase::Search {
            self.survey = None;
        }
    }

    /// Goes back to the search.
    pub fn reopen(&mut self) {
        (self.phase, self.solved) = (Phase::Search, None);
        self.pruning = Pruning::default();
    }

    pub fn closing(
        &self,
        race: &Race<G>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> (Closing, Horizon) {
        let mut horizon = *horizon;
        if let Some([start, end]) = self.solved {
            let left = end.saturating_sub(horizon.calls_made);
            horizon.calls_left = Some(horizon.calls_left.map_or(left, |own| own.min(left)));
            horizon.total_calls = start;
        }
        (Closing::of(&horizon, goal, self.work(race, self.solved.is_some())), horizon)
    }

    fn work(&self, race: &Race<G>, has_solver: bool) -> ClosingWork {
        let is_prunable = self.pruning.has_work_in(&race.incumbent.entry.genome);
        let members = self.members[0];
        ClosingWork { luck: race.luck(), is_prunable, members, has_solver }
    }

    /// Whether planning the next generation acts on checks for the last time.
    pub fn is_about_to_decide(
        &self,
        race: &Race<G>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> bool {
        let (closing, horizon) = self.closing(race, horizon, goal);
        self.phase != Phase::Search && closing.phase(&horizon) > self.phase
            || self.phase == Phase::Pruning
    }

    /// The calls of the last check, unless it has begun.
    pub fn last_check_to_come(
        &self,
        race: &Race<G>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> u64 {
        let calls = self.closing(race, horizon, goal).0.calls_from(Phase::LastCheck);
        if self.phase < Phase::LastCheck { calls } else { 0 }
    }

    /// Whether the next plan needs the strategy's front or archive.
    pub fn wants_collection(&self, race: &Race<G>, horizon: &Horizon, goal: &GoalSettings) -> bool {
        let (closing, own) = self.closing(race, horizon, goal);
        match closing.phase(&own) {
            Phase::Search if self.solved.is_some() => true,
            Phase::Search => horizon.calls_made >= self.members[1] + self.members[1] / RECOUNT,
            _ => self.phase == Phase::Search,
        }
    }

    pub fn is_sound(&self) -> bool {
        let counts = [self.target_calls, self.closing_calls].into_iter().chain(self.members);
        self.credit.is_finite() && counts.max() < Some(COUNTER_LIMIT) && self.pruning.is_sound()
    }

    /// Plans a generation.
    pub fn plan(
        &mut self,
        race: &mut Race<G>,
        offers: Offers<'_, G>,
        horizon: &Horizon,
        goal: &GoalSettings,
    ) -> Plan<G> {
        let Offers { mut nominees, collection, solver, can_solve } = offers;
        if let Some(collection) = &collection {
            self.count_members(collection.len(), horizon);
        }
        if self.phase == Phase::Search {
            let now = Horizon { total_calls: horizon.calls_made, ..*horizon };
            self.closing_calls = Closing::of(&now, goal, self.work(race, true)).cost();
            // Tickets that were out when the solver came are no part of closing.
            if self.solved.is_some() {
                self.note_solver(horizon.calls_made);
            }
        }
        let (closing, horizon) = self.closing(race, horizon, goal);
        let phase = closing.phase(&horizon);
        if phase == Phase::Search {
            self.reopen();
            self.is_hasty = horizon.population.is_some_and(|size| size <= HASTY_POPULATION)
                && horizon.generation <= HASTY_GENERATIONS
                && race.luck() == Luck::Own
                && race.incumbent.entry.generation > FOUNDING_GENERATIONS
                && race.worlds_wanted(goal).is_none();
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
            return self.plan_search(race, &horizon, &closing, goal, can_solve);
        }
        if std::mem::replace(&mut self.phase, phase) == Phase::Search {
            self.survey = collection.filter(|all| all.len() > 0).map(Survey::of);
            if phase == Phase::Selection {
                race.keep_best(FINALISTS - nominees.len());
                nominees.into_iter().for_each(|nominee| race.enter(nominee));
            } else if self.solved.is_some() {
                race.challengers.clear();
            }
        }
        let mut checks = self.closing_checks(race, solver, &horizon, &closing, goal);
        if closing.has(Phase::Pruning) {
            self.pruning.watch(&mut checks);
        }
        if let Some(population) = horizon.population.filter(|&size| checks.len() > size / 2) {
            checks
                .resize(population, Check::new(&race.incumbent.entry.genome, 0, CheckKind::Filler));
        }
        Plan::alone_if_allowed(checks, &horizon)
    }

    fn plan_search(
        &mut self,
        race: &Race<G>,
        horizon: &Horizon,
        closing: &Closing,
        goal: &GoalSettings,
        can_solve: bool,
    ) -> Plan<G> {
        let (held_out, places) = (race.incumbent.held_out.len(), horizon.places());
        let allowed = (horizon.calls_made / TARGET_DIVISOR)
            + TARGET_HEAD_START.min(horizon.total_calls / (2 * TARGET_DIVISOR));
        let wanted = race.worlds_wanted(goal).filter(|_| {
            can_solve
                && self.target_calls < allowed
                && held_out < MOST_HELD_OUT * goal.confirmations
        });
        // A champion that only just meets the target must not keep better ones from racing. They take turns
        // with its test, unless that needs only a place or two of a set population.
        let is_beside = horizon.population.is_some() && race.luck() != Luck::Own;
        let is_races_turn = is_beside || horizon.generation.is_multiple_of(2 * HELD_OUT_PERIOD);
        let is_races_turn = is_races_turn && !race.is_about_to_pass(goal);
        let mut tests = Vec::new();
        if let Some(wanted) = wanted.filter(|_| is_beside || !is_races_turn) {
            // Doubling wastes little on a champion whose first scores were luck. Copies count only once they
            // are known to meet different luck, and two will show that.
            let most = if race.luck() == Luck::Own { held_out.clamp(2, 4 * COPIES) } else { 2 };
            tests = held_out_checks(race, copies(race, horizon, wanted.clamp(1, most).min(places)));
            self.target_calls += tests.len() as u64;
            if !is_races_turn {
                return Plan::alone_if_allowed(tests, horizon);
            }
        }

        let (size, racers) = (horizon.size() as f64, 1 + race.challengers.len());
        self.credit =
            (self.credit + share(horizon, closing, goal) * size).min(size.max(racers as f64));
        let is_lagging = held_out < goal.confirmations
            && 2 * held_out < race.incumbent.raced.len()
            && horizon.generation.is_multiple_of(HELD_OUT_PERIOD);
        let affordable = (self.credit as usize).min(places - tests.len());
        let is_unmeasured =
            race.champion(goal.objective).is_none_or(|champion| champion.samples < 2);
        // An incumbent that only ever fails must be raced, or it would never be replaced.
        let checks = if is_unmeasured && held_out < COPIES && tests.is_empty() {
            held_out_checks(race, copies(race, horizon, 2))
        } else if is_lagging && tests.is_empty() {
            held_out_checks(race, copies(race, horizon, affordable.min(2 * COPIES)))
        } else if racers > 1 {
            race_checks(race, copies(race, horizon, (affordable / racers).min(2 * COPIES)))
        } else {
            Vec::new()
        };
        self.credit -= checks.len() as f64;
        tests.extend(checks);
        Plan::beside_candidates(tests)
    }

    /// The checks of the current phase or, if that has nothing left to do, of the next that has.
    fn closing_checks(
        &mut self,
        race: &mut Race<G>,
        solver: Option<&G>,
        horizon: &Horizon,
        closing: &Closing,
        goal: &GoalSettings,
    ) -> Vec<Check<G>> {
        let allowance = |phase| closing.allowance(phase, horizon);
        let worlds = copies(race, horizon, usize::MAX);
        if self.phase == Phase::Selection {
            let own = allowance(Phase::Selection);
            race.keep_best(own.at_once.unwrap_or(usize::MAX).saturating_sub(1));
            let racers = 1 + race.challengers.len();
            let calls = own
                .at_once
                .unwrap_or((COPIES * racers).max(own.total / MOST_GENERATIONS))
                .min(own.left);
            if racers > 1 && calls >= racers {
                return race_checks(race, worlds.min(calls / racers));
            }
        }
        // Without a last race, one that is on its way to the target is not swapped on slight evidence.
        if !closing.has(Phase::Selection) && race.is_under_test(goal) {
            race.challengers.clear();
        }
        race.decide();
        if self.phase <= Phase::Pruning && closing.has(Phase::Pruning) {
            let own = allowance(Phase::Pruning);
            let calls = own.at_once.unwrap_or(
                (own.total / PRUNING_GENERATIONS)
                    .clamp(COPIES, 4 * COPIES)
                    .max(own.total / MOST_GENERATIONS),
            );
            let champion = &race.incumbent.entry.genome;
            let checks = self.pruning.plan(champion, calls.min(own.left), worlds, own.left);
            if !checks.is_empty() {
                return checks;
            }
        }
        if let Some(smallest) = self.pruning.finish(race.luck()) {
            race.replace_genome(smallest);
        }
        if let Some(survey) = self.survey.as_mut().filter(|_| self.phase <= Phase::Survey) {
            let own = allowance(Phase::Survey);
            let calls = own.at_once.unwrap_or(own.total.div_ceil(SURVEY_GENERATIONS));
            let champions = [&race.incumbent.entry.genome].into_iter().chain(solver);
            let outsiders =
                Outsiders { prunings: self.pruning.genomes(), champions: champions.collect() };
            let checks =
                survey.plan(calls.min(own.left), own.left, outsiders, race.first_test(goal));
            if !checks.is_empty() {
                return checks;
            }
        }
        // Where the generations are few or of a set size, a smaller one would save nothing.
        let own = allowance(Phase::LastCheck);
        let count = own.at_once.unwrap_or(worlds.min(COPIES.max(own.left / MOST_GENERATIONS)));
        held_out_checks(race, count.max(1))
    }
}

/// The share of the calls that races get at this point.
fn share(horizon: &Horizon, closing: &Closing, goal: &GoalSettings) -> f64 {
    let early = EARLY_SHARE / (1.0 + horizon.calls_made as f64 / EARLY_CALLS);
    let [all, later, last] = [Phase::Selection, Phase::Pruning, Phase::LastCheck]
        .map(|phase| closing.calls_from(phase) as f64 / horizon.total_calls as f64);
    // A solver is found by racing. So is the best of a search that late results keep from settling.
    let needs_races = goal.target.is_some() || horizon.has_late;
    let least = if needs_races { SHARE } else { (SHARE - (later - last)).max(LEAST_SHARE) };
    (SHARE + early - all).max(least)
}

/// As many of the `wanted` copies of one genome as are worth scoring in one generation.
fn copies<G: Genome>(race: &Race<G>, horizon: &Horizon, wanted: usize) -> usize {
    match race.luck() {
        Luck::Own | Luck::Unknown => wanted,
        Luck::Shared if horizon.generation.is_multiple_of(RETRY_PERIOD) => wanted.min(2),
        Luck::Shared => wanted.min(1),
    }
}

pub(super) fn held_out_checks<G: Genome>(race: &Race<G>, copies: usize) -> Vec<Check<G>> {
    let check = |episode| Check::new(&race.incumbent.entry.genome, episode, CheckKind::HeldOut);
    (0..copies).map(check).collect()
}

fn race_checks<G: Genome>(race: &Race<G>, copies: usize) -> Vec<Check<G>> {
    let round = |episode| {
        race.contenders().map(move |one| Check::new(&one.entry.genome, episode, CheckKind::Race))
    };
    (0..copies).flat_map(round).collect()
}
