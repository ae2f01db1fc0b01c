//! Laying a program's choices over a preset, a file or a saved run.

use neatwork_genome::GenePool;

use super::{Neat, Origin, arena_traits::ArenaTraits};
use crate::{
    Error, Evolution, Settings,
    engine::{gene_pool, room_for_links},
};

impl Neat<'_> {
    /// The settings and gene pool of a new run.
    pub(super) fn settings_and_pool(&mut self) -> Result<(Settings, GenePool), Error> {
        let task = if let Origin::Task(name) = self.origin { name } else { None };
        let (search, preset) = (self.search.unwrap_or_default(), self.preset.unwrap_or_default());
        let mut base =
            self.base.take().unwrap_or_else(|| Settings::rewarding(search, preset, task));
        base.task.name = task.or(base.task.name);
        let ancestors: Vec<_> = self.ancestors.drain(..).collect::<Result<_, _>>()?;
        let room = match self.origin {
            Origin::Shape { inputs, outputs } => {
                room_for_links((inputs, outputs), &base, &ancestors)
            }
            Origin::Task(_) | Origin::Continued(_) => None,
        };
        let mut settings = self.laid_over(base, room)?;

        let shape = match &self.origin {
            Origin::Shape { inputs, outputs } => (*inputs, *outputs),
            Origin::Task(_) => {
                let traits = self.traits.insert(ArenaTraits::of(&*settings.task.arena()?));
                if !traits.has_behaviour && settings.run.search.needs_behaviour() {
                    let search = serde_json::json!(settings.run.search);
                    let allowed = "objective, pareto or random, since the task has no behaviour";
                    return Err(Error::setting("run.search", search, allowed));
                }
                // Where each step costs, any episode that is cut short would reach the task's target.
                let is_cut =
                    settings.task.max_steps.is_some_and(|most| most < traits.spec.max_steps);
                let own = Settings::new(preset, settings.task.name).goal.target;
                settings
                    .goal
                    .target
                    .take_if(|&mut target| is_cut && target < 0.0 && own == Some(target));
                (traits.spec.inputs, traits.spec.outputs)
            }
            Origin::Continued(evolution) => evolution.shape(),
        };
        if let Some(traits) = &self.traits {
            traits.fill_in(&mut settings);
        }
        let mut pool = gene_pool(shape, &mut settings, ancestors)?;
        pool.set_mutation(self.mutation.clone());
        pool.set_activations(self.activations.drain(..).collect::<Result<_, _>>()?)?;
        Ok((settings, pool))
    }

    /// Lays the choices over a run that has begun.
    pub(super) fn carry_on(&mut self, evolution: &mut Evolution) -> Result<(), Error> {
        if !self.ancestors.is_empty() {
            let allowed = "left out of a run that has begun";
            return Err(Error::setting("start_from", "genomes", allowed));
        }
        evolution.check_activations(&self.activations.drain(..).collect::<Result<Vec<_>, _>>()?)?;
        let saved = evolution.settings();
        if self.traits.is_none() && saved.task.name.is_some_and(|name| name.definition().is_some())
        {
            self.traits = Some(ArenaTraits::of(&*saved.task.arena()?));
        }
        let mut settings = match self.base.take() {
            Some(base) => {
                let mut settings = self.laid_over(base, Some(saved.genome.max_links))?;
                settings.complete_from(saved);
                if let Some(traits) = &self.traits {
                    traits.fill_in(&mut settings);
                }
                settings
            }
            None => {
                let mut settings = saved.clone();
                if self.sets_budget {
                    settings.goal.clear_budgets();
                }
                self.changes.drain(..).for_each(|change| change(&mut settings));
                settings
            }
        };
        settings.run.preset = self.preset.unwrap_or(settings.run.preset);
        evolution.carry_on(self.mutation.clone(), settings)
    }

    /// The base with the choices laid over it. A closure's choice shows only as a change, so it must meet
    /// the values that the run would have without it: those of the chosen search, and the `room` for links.
    fn laid_over(
        &mut self,
        mut settings: Settings,
        room: Option<usize>,
    ) -> Result<Settings, Error> {
        if let Some(search) = self.search.filter(|&search| search != settings.run.search) {
            settings.choose(|settings| settings.run.search = search);
        }
        settings.genome.recurrent |= self.traits.as_ref().is_some_and(|one| one.spec.needs_memory);
        let own = settings.genome.max_links;
        let shown = room.filter(|_| !settings.caps_links()).map_or(own, |room| room.max(own));
        settings.genome.max_links = shown;
        self.changes.drain(..).for_each(|change| settings.choose(change));
        if settings.genome.max_links == shown {
            settings.genome.max_links = own;
        } else {
            settings.given.add("genome", "max_links");
        }
        settings.check().map(|()| settings)
    }
}
