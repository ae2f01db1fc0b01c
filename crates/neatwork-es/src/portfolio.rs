//! Sharing evaluations among starts.

use std::cmp::Reverse;

use neatwork_core::{Checked, Evaluation, Grow, InputStats, Seed, Units};
use serde::{Deserialize, Serialize};

use crate::{
    COUNTER_LIMIT, Parameters, Proposal, SampleId, Scaling, Standardiser,
    groups::{GROUP, Score},
    noise::{Noise, NoiseShare},
    ranking::{FAILED, finite},
    restarts::{Conditions, Restarts},
    start::{Lineage, Start},
    survival::SurvivalBonus,
};

/// In this many first rounds, restarts take up the units that are seen, with or without noise.
const SETTLING_ROUNDS: u64 = 3;
/// Where scores vary, a start gives at most this many samples in a round, since a user's round may share
/// one episode. In a long run it may give one in the second number of the evaluations, if its batch has as many.
const ROUND: u64 = 32;
const LEAST_ROUNDS: u64 = 320;
const LARGEST_ROUND: u64 = 1 << 16;

/// What a round of candidates is asked for with.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The source of its randomness. Give each round another.
    pub seed: Seed,
    /// Exactly how many candidates, or else as few as are needed to learn.
    pub count: Option<usize>,
    /// Whether a genome's score has been seen to vary. How much that matters is then measured.
    pub scores_vary: bool,
}

/// The whole search: a few starts at a time, each of which tunes the weights of one structure.
///
/// It begins with two that differ in their units and structures, and drops one that lags clearly; under
/// noise one always goes. One that stalls is followed by the best so far with more structure, or by a restart; the two kinds
/// share the evaluations.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portfolio<G> {
    parameters: Checked<Parameters>,
    starts: Vec<Start<G>>,
    restarts: Restarts<G>,
    standardiser: Standardiser,
    /// The inputs that have come back since the last round.
    seen: Vec<(SampleId, InputStats)>,
    noise_share: NoiseShare,
    noise: Noise,
    survival: SurvivalBonus,
    /// The first round, and those that had new inputs to go by.
    rounds: u64,
    evaluations: u64,
    /// The evaluations after which more are watched, and the updates after which starts are dropped.
    next_watch: u64,
    next_race: f64,
}

impl<G: Grow> Default for Portfolio<G> {
    fn default() -> Self {
        Self::new(Checked::default())
    }
}

impl<G: Grow> Portfolio<G> {
    /// A search that has not begun.
    pub fn new(parameters: Checked<Parameters>) -> Self {
        Self {
            parameters,
            starts: Vec::new(),
            restarts: Restarts::NEW,
            standardiser: Standardiser::default(),
            seen: Vec::new(),
            noise_share: NoiseShare::default(),
            noise: Noise::default(),
            survival: SurvivalBonus::default(),
            rounds: 0,
            evaluations: 0,
            next_watch: 0,
            next_race: 0.0,
        }
    }

    /// Its parameters, which may be changed as it runs.
    pub fn parameters_mut(&mut self) -> &mut Checked<Parameters> {
        &mut self.parameters
    }

    /// How many candidates have been told.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// Learns from whatever has been told, and gives a round of candidates.
    pub fn ask(&mut self, context: &mut G::Context, request: Request) -> Vec<Proposal<G>> {
        let (Request { count, scores_vary, .. }, mut rng) = (request, request.seed.rng());
        self.learn(scores_vary);
        let has_inputs = !self.seen.is_empty();
        self.follow_inputs(context);
        self.race();
        let Self { parameters, standardiser, noise, starts, .. } = self;
        let now = Conditions { parameters, standardiser, noise: *noise };
        for start in starts.extract_if(.., |start| start.is_over) {
            self.restarts.retire(start, context, now);
        }
        // A large round is spent on both more starts and larger batches.
        let usual = count.map_or(1, |count| (count / GROUP).isqrt().max(1));
        let wanted = match (self.restarts.born, count) {
            (_, Some(0)) => 0,
            (0, None | Some(8..)) => usual.max(2),
            _ if noise.prevails() && !starts.is_empty() => 1,
            _ => usual,
        };
        while starts.len() < wanted {
            let mut start = self.restarts.spawn(context, now, &mut rng);
            start.earlier = self.evaluations;
            starts.push(start);
            self.next_race = parameters.race;
        }

        self.rounds += u64::from(self.rounds == 0 || has_inputs);
        let most = (self.evaluations / LEAST_ROUNDS / 16 * 16).clamp(ROUND, LARGEST_ROUND) as usize;
        let (mut candidates, live) = (Vec::new(), starts.len());
        for (index, start) in starts.iter_mut().enumerate() {
            start.set_noise(*noise, parameters);
            let room = count.map(|count| count / live + usize::from(index < count % live));
            let trials = start.plan_trials(if scores_vary { room.unwrap_or(most) } else { 0 });
            let samples = match room {
                Some(room) => room - trials,
                None if scores_vary => start.lacking(parameters).clamp(GROUP, most),
                None => start.lacking(parameters).max(1),
            };
            start.ask([samples, trials], parameters, &mut rng, &mut candidates);
        }
        let watched = self.plan_watch(candidates.len());
        for (index, candidate) in candidates.iter_mut().enumerate() {
            candidate.is_watched = index < watched;
            candidate.episode *= u32::from(scores_vary);
        }
        candidates
    }

    /// Takes a candidate's evaluation, in which more is better and NaN is worst. Candidates may be told
    /// in any order, late or never. Up to four that were asked for together are learnt from once all
    /// are told, unless their start has ended or about a thousand later groups are waiting too.
    pub fn tell(&mut self, id: SampleId, evaluation: &Evaluation) {
        self.evaluations += 1;
        self.seen.extend(evaluation.inputs.iter().map(|inputs| (id, (**inputs).clone())));
        if let Some(start) = self.starts.iter_mut().find(|start| start.id == id.start) {
            let score =
                Score { fitness: finite(evaluation.fitness), steps: evaluation.steps as f64 };
            start.tell(id.number, score);
        }
    }

    /// Takes in genomes from outside the search, which take raw inputs. The best is grown from next.
    pub fn adopt(&mut self, genomes: &[G], evaluations: &[Evaluation], context: &mut G::Context) {
        let inputs = evaluations.iter().filter_map(|evaluation| evaluation.inputs.as_ref());
        inputs.for_each(|inputs| self.standardiser.note(inputs));
        let scored = evaluations.iter().map(|evaluation| finite(evaluation.fitness)).zip(genomes);
        if let Some((score, genome)) = scored.min_by(|a, b| b.0.total_cmp(&a.0))
            && score > FAILED
        {
            let Self { parameters, standardiser, noise, .. } = self;
            let now = Conditions { parameters, standardiser, noise: *noise };
            self.restarts.adopt(genome, score, context, now);
        }
    }

    /// Its best guess: without noise its best sample, and otherwise a mean that may never have been
    /// a candidate.
    pub fn favourite(&self) -> Option<G> {
        let parent = self.restarts.parent.as_ref();
        let is_measured = |start: &&Start<G>| {
            parent.is_none() || !self.noise.prevails() || start.record.trials >= 2.0
        };
        let merit = |start: &Start<G>| start.record.merit(self.noise);
        let form = |start: &Start<G>| {
            if self.noise.prevails() { start.record.form } else { start.record.best }
        };
        let leader = self
            .starts
            .iter()
            .filter(is_measured)
            .reduce(|a, b| if form(b) > form(a) { b } else { a });
        let best = parent
            .into_iter()
            .chain(leader)
            .reduce(|a, b| if merit(b) >= merit(a) { b } else { a })?;
        best.model.expressed(&best.guess)
    }

    /// Drops what it knows of earlier scores, because the task has changed. A bonus for survival is kept,
    /// since only untrained networks can measure one.
    pub fn forget_scores(&mut self) {
        self.noise_share = NoiseShare::default();
        self.restarts.forget_scores();
        self.starts.iter_mut().for_each(Start::forget_scores);
    }

    /// Ends every start at the next round, so that a changed context takes effect.
    pub fn renew(&mut self) {
        self.starts.iter_mut().for_each(|start| start.is_over = true);
    }

    /// Whether a deserialised search fits its context, and can go on.
    pub fn is_sound(&self, context: &G::Context) -> bool {
        self.starts.iter().all(|start| start.is_sound(context))
            && self.restarts.is_sound(context)
            && self.rounds.max(self.evaluations) < COUNTER_LIMIT
    }

    /// Takes in inputs in the order in which they were asked for. Without noise only young restarts
    /// follow them, since a change of units would spoil fine tuning.
    fn follow_inputs(&mut self, context: &mut G::Context) {
        self.seen.sort_by_key(|(id, _)| (id.start, id.number));
        let count = self.seen.drain(..).map(|(_, inputs)| self.standardiser.note(&inputs)).count();
        if count == 0 || self.standardiser.is_empty() {
            return;
        }
        for start in &mut self.starts {
            let Some(scaling) = start.scaling else { continue };
            let is_settling = self.rounds <= SETTLING_ROUNDS && start.lineage == Lineage::Restarted;
            if !(is_settling || self.parameters.following && self.noise.prevails()) {
                continue;
            }
            let units = self.standardiser.units_with(scaling, &self.parameters);
            // Units of another kind would scramble what it has learnt.
            let kind = |Units { inputs, whitening, .. }: &Units| {
                let has_one_scale = inputs.iter().all(|unit| *unit == inputs[0]);
                (scaling == Scaling::Common && has_one_scale, whitening.len())
            };
            let is_alike = kind(&units) == kind(&start.model.units);
            let has_followed = (is_settling || is_alike) && start.model.follow(units, context);
            if has_followed && is_settling {
                start.forget_earlier_units(self.rounds == 1);
            }
        }
    }

    fn learn(&mut self, scores_vary: bool) {
        for start in &mut self.starts {
            start.advance(&mut self.noise_share, &mut self.survival, &self.parameters);
        }
        self.noise = if scores_vary {
            self.noise_share.level(self.parameters.full_noise)
        } else {
            Noise(0.0)
        };
    }

    /// Starts that began together are compared directly, and those that lag clearly are dropped. Under
    /// noise a stall takes long to see, so half must go. The larger stay, since they learn later.
    fn race(&mut self) {
        let is_due = |cohort: &&[Start<G>]| {
            cohort.len() > 1 && cohort.iter().any(|start| start.updates as f64 >= self.next_race)
        };
        let mut cohorts = self.starts.chunk_by(|a, b| a.earlier == b.earlier);
        let Some(cohort) = cohorts.find(is_due) else { return };
        let form = |start: &Start<G>| start.record.form.unwrap_or(FAILED);
        let gap: f64 = cohort.iter().map(|start| start.record.gap / cohort.len() as f64).sum();
        let least =
            cohort.iter().map(form).fold(FAILED, f64::max) - self.parameters.race_doubt * gap;
        let close = cohort.iter().filter(|start| form(start) >= least);
        let mut kept = Vec::from_iter(close.map(|start| (start.model.size(), start.id)));
        if self.noise.prevails() {
            kept.sort_by_key(|&size_and_id| Reverse(size_and_id));
            kept.truncate(cohort.len().div_ceil(2));
            self.next_race += self.parameters.race;
        }
        let earlier = cohort[0].earlier;
        let is_kept = |start: &Start<G>| kept.iter().any(|&(_, id)| id == start.id);
        self.starts.retain(|start| start.earlier != earlier || is_kept(start));
    }

    /// Watching slows an evaluation, so it becomes ever rarer. It is done in mirrored pairs, and those
    /// that are kept span the last two thirds of the run.
    fn plan_watch(&mut self, candidates: usize) -> usize {
        let mut watched = 0;
        while self.next_watch < self.evaluations + candidates as u64 {
            self.next_watch += (2 * self.next_watch / Standardiser::KEPT as u64).max(2);
            watched += 2;
        }
        watched.min(Standardiser::KEPT)
    }
}
