//! Which arm of an experiment won, and how surely.

use neatwork::{
    experiment::{
        Arm, Comparison,
        statistics::{mann_whitney, median},
    },
    figures::{count, fitness},
};

/// A lead counts as a win below this p.
const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy)]
enum Measure {
    /// Evaluations to a solution, with unsolved runs last.
    Effort,
    Fitness,
}

impl Measure {
    /// Each run's result, of which the higher is the better, in order.
    fn scores(self, arm: &Arm) -> Vec<f64> {
        let mut scores = Vec::from_iter(arm.runs.iter().filter_map(|run| match self {
            Self::Effort => Some(run.effort().map_or(f64::MIN, |effort| -(effort as f64))),
            Self::Fitness => run.fitness.map(|value| arm.settings.goal.objective.orient(value)),
        }));
        scores.sort_by(f64::total_cmp);
        scores
    }

    fn describe(self, arm: &Arm) -> String {
        match self {
            Self::Effort => {
                let solutions = arm.solutions();
                let effort = median(&solutions).map(|effort| {
                    format!(" in a median of {} evaluations", count(effort.round() as u64))
                });
                let [solved, runs] = [solutions.len(), arm.runs.len()].map(|n| count(n as u64));
                format!("solved {solved} of {runs} runs{}", effort.unwrap_or_default())
            }
            Self::Fitness => {
                let values = Vec::from_iter(arm.runs.iter().filter_map(|run| run.fitness));
                median(&values).map_or("had no finite fitness".into(), |value| {
                    format!("had a median fitness of {}", fitness(value))
                })
            }
        }
    }
}

/// The best arm against the one that it is least sure to beat.
struct Lead<'a> {
    measure: Measure,
    leader: &'a Arm,
    rival: &'a Arm,
    /// The share of pairs of their runs in which the leader's is better; a tie counts as half.
    share: f64,
    p: f64,
    arms: usize,
}

impl<'a> Lead<'a> {
    fn of(arms: &'a [Arm], measure: Measure) -> Option<Self> {
        let scores = Vec::from_iter(arms.iter().map(|arm| measure.scores(arm)));
        let share = |a: usize, b: usize| share_won(&scores[a], &scores[b]);
        let total = |a: usize| (0..arms.len()).map(|b| share(a, b)).sum::<f64>();
        let leader = (0..arms.len()).rev().max_by(|&a, &b| total(a).total_cmp(&total(b)))?;
        let p = |other: usize| match share(leader, other) {
            ..=0.5 => 1.0,
            _ => mann_whitney(&scores[leader], &scores[other]),
        };
        let others = (0..arms.len()).filter(|&other| other != leader);
        let rival = others.max_by(|&a, &b| p(a).total_cmp(&p(b)))?;
        // The leader was picked from the results, so every pair had its chance (Bonferroni).
        let pairs = (arms.len() * (arms.len() - 1) / 2) as f64;
        Some(Self {
            measure,
            leader: &arms[leader],
            rival: &arms[rival],
            share: share(leader, rival),
            p: (p(rival) * pairs).min(1.0),
            arms: arms.len(),
        })
    }

    fn is_clear(&self) -> bool {
        self.p < SIGNIFICANCE
    }

    fn text(&self) -> String {
        let Self { measure, leader, rival, share, p, arms } = *self;
        let what = match measure {
            Measure::Effort => "in evaluations to a solution",
            Measure::Fitness => "in fitness",
        };
        let (opening, chance) = match self.is_clear() {
            true => (format!("“{}” won {what}: it", leader.name), "is unlikely to be"),
            false => (format!("No arm clearly won {what}: “{}”", leader.name), "could be"),
        };
        format!(
            "{opening} {}, and {}“{}” {}. “{}” was ahead in {:.0}% of pairs of their runs, which {chance} chance (p {}{}).",
            measure.describe(leader),
            if arms > 2 { "its closest rival " } else { "" },
            rival.name,
            measure.describe(rival),
            leader.name,
            100.0 * share,
            if p < 0.001 { "< 0.001".into() } else { format!("= {p:.3}") },
            if arms > 2 { format!(", allowing for {arms} arms") } else { String::new() },
        )
    }
}

/// The share of pairs in which `a` has the higher score. `b` is in order.
fn share_won(a: &[f64], b: &[f64]) -> f64 {
    let halves = |&x: &f64| b.partition_point(|&y| y < x) + b.partition_point(|&y| y <= x);
    match a.len() * b.len() {
        0 => 0.5,
        pairs => a.iter().map(halves).sum::<usize>() as f64 / (2 * pairs) as f64,
    }
}

/// The sentences, if there are two arms or more. Fitness decides if nothing was solved, and is
/// added if it tells arms apart where evaluations do not.
pub(crate) fn verdict(Comparison { arms, .. }: &Comparison) -> Option<String> {
    let objective = arms.first()?.settings.goal.objective;
    let is_comparable = arms.iter().all(|arm| arm.settings.goal.objective == objective);
    let fitness = Lead::of(arms, Measure::Fitness).filter(|_| is_comparable);
    if arms.iter().all(|arm| arm.solutions().is_empty()) {
        return fitness.map(|lead| lead.text());
    }
    let effort = Lead::of(arms, Measure::Effort)?;
    match fitness.filter(|lead| lead.is_clear() && !effort.is_clear()) {
        Some(lead) => Some(format!("{} {}", effort.text(), lead.text())),
        None => Some(effort.text()),
    }
}
