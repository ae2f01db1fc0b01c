//! A search whose strategy is its own [`Judge`], so that validation only holds the champion.

use neatwork_core::{Evaluation, Judge, Judged};

use super::Search;
use crate::{Champion, Strategy};

const SMALL_GENERATION: usize = 256;

impl<S: Strategy> Search<S> {
    pub(super) fn judge(&self) -> Option<&dyn Judge<S::Genome>> {
        self.kept().judge()
    }

    /// Takes the word of the judge, if there is one.
    pub(super) fn take_judgement(&mut self) {
        let Some(judge) = self.judge() else { return };
        let confirmations = judge.confirmations(&self.told);
        let was_solved = self.progress.validation.is_solved();
        // A solution may not depend on which results came first.
        let target = self.goal.target_score().filter(|_| was_solved || self.ledger.out.is_empty());
        let Judged { genome, generation, score, standard_error, samples, failures, is_solver } =
            judge.champion(&self.told, target);
        let (counts, validation) = (&mut self.progress.counts, &mut self.progress.validation);
        counts.confirmations = confirmations.min(counts.evaluations);
        if counts.failures == counts.evaluations {
            return;
        }
        // A ticket that is out or lost has not failed.
        let failures = failures.min(counts.failures);
        let evaluation = Evaluation::new(self.goal.objective.orient(score)).solved_if(is_solver);
        validation.champion =
            Some(Champion { genome, evaluation, generation, samples, standard_error, failures });
        validation.solved_at =
            is_solver.then(|| validation.solved_at.unwrap_or(counts.evaluations));
    }

    /// The same after a ticket. The judge goes over the whole generation, so a large one waits for its end.
    pub(super) fn take_judgement_if_due(&mut self) {
        if self.told.len() <= SMALL_GENERATION || self.waiting() == 0 && self.ledger.out.is_empty()
        {
            self.take_judgement();
        }
    }
}
