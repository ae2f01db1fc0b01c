//! Asking for members one at a time, and taking their results in any order.
//!
//! A member that is given out holds its place with a score of NaN. Once a generation is all out, the
//! next one opens if the strategy can do without the candidates that are late. They are carried over.

use neatwork_core::Evaluation;

use super::{
    Search,
    ledger::{AskedCheck, Entry, Supply},
};
use crate::{Asked, Error, Record, Strategy, Ticket, validation::Context};

/// This many checks may be out, or as many as there are candidates out. More would go on asking what
/// the first are about to answer.
const MOST_CHECKS_OUT: usize = 32;
/// The last choice of a champion waits until no more than this many are.
const MOST_CHECKS_MISSED: usize = 8;

impl<S: Strategy> Search<S> {
    /// One genome to evaluate. There is none once the search has a [reason to stop](Search::stop_reason)
    /// or its budget is all out, and none while it must hear results first.
    ///
    /// A search that was deserialised with tickets out gives those again first. A ticket that stays out
    /// far longer than others is given up on, and stays spent from the budget.
    pub fn ask_one(&mut self) -> Option<Asked<'_, S::Genome>> {
        self.drop_batch();
        self.local.ended.clear();
        let mut unasked = std::iter::from_fn(|| self.local.unasked.pop_front());
        let number = match unasked.find(|number| self.ledger.out.contains_key(number)) {
            Some(number) => number,
            None => self.give_out()?,
        };
        self.candidate(number)
    }

    /// Takes the result of any ticket that is out. On an error nothing changes.
    ///
    /// The result of one that was given up on is counted, and comes too late to be used.
    pub fn tell_one(&mut self, ticket: Ticket, result: impl Into<Evaluation>) -> Result<(), Error> {
        if Some(ticket.run) != self.ledger.run {
            return Err(Error::ForeignTicket(ticket));
        }
        if !self.ledger.is_open(ticket.number) {
            return Err(Error::StaleTicket(ticket));
        }
        let mut results = [result.into()];
        let entry = self.ledger.out.get(&ticket.number);
        let checks = usize::from(entry.is_none_or(|entry| entry.candidate.is_none()));
        self.screen(&mut results, checks).map_err(|(_, error)| error)?;
        // Crashes come back first, and say little about the rest.
        if self.evaluations() + 1 >= self.members().len() as u64 {
            self.check_hope(&results)?;
        }
        self.drop_batch();
        let [result] = results;
        self.accept_ticket(ticket.number, result);
        self.take_judgement_if_due();
        Ok(())
    }

    /// The genome of a ticket that is out.
    pub fn genome_of(&self, ticket: Ticket) -> Option<&S::Genome> {
        self.candidate(ticket.number).filter(|own| own.ticket == ticket).map(|own| own.genome)
    }

    /// How many tickets it is waiting for.
    pub fn tickets_out(&self) -> usize {
        self.ledger.out.len()
    }

    /// Tells its tickets from those of other searches with the same seed, unless it has given one out.
    pub fn label_tickets(&mut self, label: impl FnOnce() -> u64) {
        let seed = self.seed;
        self.ledger.run.get_or_insert_with(|| seed.derive(label()).0 as u32);
    }

    /// The records of the generations that the last [`Search::ask_one`] ended, and no result did.
    pub fn take_ended(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.local.ended)
    }

    pub(super) fn candidate(&self, number: u64) -> Option<Asked<'_, S::Genome>> {
        let Entry { trial, candidate, .. } = *self.ledger.out.get(&number)?;
        let genome = match candidate {
            Some(index) => &self.strategy.candidates()[index],
            None => &self.ledger.checks[self.ledger.check_at(number)?].check.genome,
        };
        Some(Asked { genome, trial, ticket: Ticket { run: self.ledger.run?, number } })
    }

    fn drop_batch(&mut self) {
        (self.local.recheck, self.local.recalled) = (None, None);
    }

    /// Gives out the next member, and returns its ticket's number.
    fn give_out(&mut self) -> Option<u64> {
        if self.stop_reason().is_some() {
            return None;
        }
        self.label_tickets(|| 0);
        if self.waiting() == 0 && !self.admit_for_tickets() {
            self.ledger.now.refusals += 1;
            return None;
        }
        self.ledger.latest += 1;
        let (number, place, trial) = (self.ledger.latest, self.position(), self.batch().trial(0));
        let progress = &mut self.progress;
        let candidate = match progress.checks.get(place).cloned() {
            Some(check) => {
                let (generation, is_last) =
                    (progress.generation, place + 1 == progress.checks.len());
                let asked =
                    AskedCheck { number, check, trial, generation, place, is_last, result: None };
                self.ledger.checks.push_back(asked);
                progress.check_scores.push(f64::NAN);
                None
            }
            None => {
                self.told.push(Evaluation::new(f64::NAN));
                Some(self.told.len() - 1)
            }
        };
        progress.counts.untold += 1;
        self.ledger.out.insert(number, Entry { given_at: self.ledger.now, trial, candidate });
        // Going back to it would bring back counts from before this ticket.
        self.before_closing = None;
        // A solution takes effect once its generation is all out.
        if self.is_generation_over() {
            self.local.ended.push(self.record());
        }
        Some(number)
    }

    /// Lets more members in, unless results must be heard first.
    fn admit_for_tickets(&mut self) -> bool {
        let is_unrecorded = !self.is_generation_over();
        let out = self.ledger.out.len();
        self.ledger.give_up_overdue(match (self.may_admit(), self.judge()) {
            (true, _) => Supply::Flowing,
            (false, Some(_)) => Supply::Paused,
            (false, None) => Supply::Blocked,
        });
        if self.ledger.out.len() < out {
            self.take_judgement();
        }
        self.accept_checks();
        let may_admit = self.stop_reason().is_none() && self.may_admit();
        if is_unrecorded && (self.is_generation_over() || may_admit && self.room() == 0) {
            self.local.ended.push(self.record());
        }
        if may_admit {
            self.admit_more();
        }
        may_admit
    }

    fn may_admit(&self) -> bool {
        if !self.has_budget() || self.room() > 0 {
            return self.has_budget();
        }
        let checks = self.ledger.checks_out();
        let candidates = self.ledger.out.len() - checks;
        let horizon = self.horizon(self.progress.generation + 1);
        let most_checks = if self.progress.validation.is_about_to_decide(&horizon, &self.goal) {
            MOST_CHECKS_MISSED
        } else {
            MOST_CHECKS_OUT.max(candidates)
        };
        candidates <= self.strategy.needs().most_late && checks <= most_checks
    }

    /// Takes the result of an open ticket, which has been screened.
    pub(super) fn accept_ticket(&mut self, number: u64, mut result: Evaluation) {
        self.progress.counts.untold -= 1;
        match self.ledger.close(number) {
            None => self.progress.counts.add(&result),
            Some(Entry { candidate: Some(index), trial, .. }) => {
                self.accept_inputs(&mut result, trial.is_watched);
                self.accept_candidates(index, std::slice::from_mut(&mut result));
                self.told[index] = result;
            }
            Some(Entry { candidate: None, trial, .. }) => {
                let score = self.count_check(trial.purpose, &result);
                if let Some(asked) = self.ledger.check_at(number) {
                    let asked = &mut self.ledger.checks[asked];
                    let own = self.progress.check_scores.get_mut(asked.place);
                    if let Some(own) = own.filter(|_| asked.generation == self.progress.generation)
                    {
                        *own = score;
                    }
                    asked.result = Some(result);
                }
                self.accept_checks();
            }
        }
        self.after_accepting();
    }

    /// Gives validation the checks that have none out before them. It does without those that are lost.
    fn accept_checks(&mut self) {
        while let Some(asked) = self.ledger.next_check() {
            let (validation, context) = self.validation();
            if let Some(result) = &asked.result {
                let context = Context { generation: asked.generation, ..context };
                validation.accept(&asked.check, asked.trial, result, context);
            }
            if asked.is_last {
                validation.settle(context);
            }
        }
    }

    /// How many of the scores that the current generation holds are those of tickets that are out.
    pub(super) fn placeholders(&self) -> usize {
        let is_current = |asked: &&AskedCheck<_>| {
            asked.generation == self.progress.generation && asked.result.is_none()
        };
        let candidates =
            if self.has_candidates() { self.ledger.candidates_out().count() } else { 0 };
        candidates + self.ledger.checks.iter().filter(is_current).count()
    }
}
