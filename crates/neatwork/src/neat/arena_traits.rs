//! The settings that an arena supplies.

use neatwork_arena::Arena;
use neatwork_core::Spec;
use neatwork_net::Names;

use crate::Settings;

/// What an arena says of itself.
pub(super) struct ArenaTraits {
    pub spec: Spec,
    pub bounds: Vec<[f32; 2]>,
    stages: usize,
    pub names: Names,
}

impl ArenaTraits {
    pub fn of(arena: &dyn Arena) -> Self {
        let (spec, bounds) = (arena.spec(), arena.behaviour_bounds());
        Self { spec, bounds, stages: arena.stages(), names: arena.names() }
    }

    pub fn fill_in(&self, settings: &mut Settings) {
        if settings.diversity.bounds.is_empty() {
            settings.diversity.bounds.clone_from(&self.bounds);
        }
        settings.genome.body_genes = settings.genome.body_genes.max(self.spec.body);
        settings.goal.stages = self.stages;
        if !settings.goal.has_budget() {
            let budget = settings.task.name.and_then(|name| name.definition()?.budget);
            settings.goal.max_evaluations = budget;
        }
    }
}
