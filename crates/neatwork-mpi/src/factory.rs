//! How each thread of a job gets its evaluator.

use neatwork::{
    Closure, InArena, OnSubstrate, Trial,
    evolve::{Evaluator, Failure, IntoEvaluation},
    math::Simd,
    net::Network,
    tasks::Arena,
};

use crate::message::{FlatWiring, Terms};

pub type Made<'a, G> = Result<Box<dyn Evaluator<G> + 'a>, Failure>;

pub trait Factory<G>: Sync {
    /// An evaluator for the task that `terms` describe.
    fn make(&self, terms: &Terms) -> Made<'_, G>;
}

pub struct Closures<'a, S, F> {
    pub init: Box<dyn Fn() -> S + Sync + 'a>,
    pub fitness: F,
    pub simd: Simd,
}

impl<S: Send, R: IntoEvaluation, F> Factory<FlatWiring> for Closures<'_, S, F>
where
    F: Fn(&mut S, &mut Network, Trial) -> R + Sync,
{
    fn make(&self, terms: &Terms) -> Made<'_, FlatWiring> {
        let evaluator = Closure::new(&self.init, &self.fitness);
        Ok(Box::new(OnSubstrate::new(evaluator, terms.substrate.as_ref(), self.simd)))
    }
}

pub struct OwnArena<'a>(pub &'a dyn Arena, pub Simd);

impl Factory<FlatWiring> for OwnArena<'_> {
    fn make(&self, terms: &Terms) -> Made<'_, FlatWiring> {
        let evaluator = InArena::new(self.0, terms.task.rules(self.1));
        Ok(Box::new(OnSubstrate::new(evaluator, terms.substrate.as_ref(), self.1)))
    }
}

pub struct BuiltInTasks(pub Simd);

impl Factory<FlatWiring> for BuiltInTasks {
    fn make(&self, terms: &Terms) -> Made<'_, FlatWiring> {
        if terms.task.checksum()? != terms.checksum {
            let cause = "the task's file differs from rank 0's; give every machine the same one";
            return Err(cause.into());
        }
        let arena = terms.task.arena().map_err(neatwork::Error::from)?;
        let evaluator = InArena::new(arena, terms.task.rules(self.0));
        Ok(Box::new(OnSubstrate::new(evaluator, terms.substrate.as_ref(), self.0)))
    }
}

pub struct OwnEvaluator<'a, E>(pub &'a (dyn Fn() -> E + Sync));

impl<G, E: Evaluator<G>> Factory<G> for OwnEvaluator<'_, E> {
    fn make(&self, _: &Terms) -> Made<'_, G> {
        Ok(Box::new(self.0()))
    }
}
