//! The settings that an arena supplies.

use neatwork_arena::Arena;
use neatwork_core::Spec;
use neatwork_net::Names;

use crate::{Reward, Settings};

/// The most evaluations of a Pareto search that is given no budget. It goes on past a solution, and
/// solvers play the longest episodes.
const PARETO_BUDGET: u64 = 100_000;

/// What an arena says of itself.
pub(super) struct ArenaTraits {
    pub spec: Spec,
    pub has_behaviour: bool,
    bounds: Vec<[f32; 2]>,
    stages: usize,
    pub names: Names,
}

impl ArenaTraits {
    pub fn of(arena: &dyn Arena) -> Self {
        let (spec, bounds) = (arena.spec(), arena.behaviour_bounds());
        let has_behaviour = !bounds.is_empty() || !arena.behaviour_names().is_empty();
        Self { spec, has_behaviour, bounds, stages: arena.stages(), names: arena.names() }
    }

    pub fn fill_in(&self, settings: &mut Settings) {
        if settings.diversity.bounds.is_empty() {
            settings.diversity.bounds.clone_from(&self.bounds);
        }
        settings.genome.body_genes = settings.genome.body_genes.max(self.spec.body);
        settings.goal.stages = self.stages;
        if !settings.goal.has_budget() {
            let budget = settings.task.name.and_then(|name| name.definition()?.budget);
            let most = (settings.run.search == Reward::Pareto).then_some(PARETO_BUDGET);
            settings.goal.max_evaluations = budget.into_iter().chain(most).min();
        }
    }
}
