//! The loop of a run, with those who watch, stop and save it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use neatwork_evolve::{Dispatcher, Evaluator, Flow, Observer, Pause, StopReason};
use neatwork_genome::Genome;

#[cfg(feature = "files")]
use crate::store::Keeper;
use crate::{Delegate, Error, Evolution, Outcome, delegate::Delegated};

/// What attends a run without affecting its result.
#[derive(Default)]
pub(crate) struct Attendants<'a> {
    pub observers: Vec<Box<dyn Observer + 'a>>,
    pub interrupt: Option<Arc<AtomicBool>>,
    pub keeper: Keeper,
    pub delegate: Option<Box<dyn Delegate + 'a>>,
}

impl Attendants<'_> {
    pub fn dispatcher(&self, evolution: &Evolution) -> Dispatcher {
        Dispatcher::new(evolution.search.workers().clone(), self.pause())
    }

    fn pause(&self) -> Pause {
        Pause { after: self.keeper.interval(), interrupt: self.interrupt.clone() }
    }

    pub fn refuse_in_own_loop(&self) -> Result<(), Error> {
        if self.observers.is_empty()
            && self.delegate.is_none()
            && self.interrupt.is_none()
            && self.keeper.interval().is_none()
        {
            return Ok(());
        }
        let allowed = "left out when the loop is yours: `tell` returns each record, and `save` writes a checkpoint";
        Err(Error::setting("observe, interrupt_on, delegate or save_to", "(set)", allowed))
    }

    pub fn run(
        mut self,
        evolution: Evolution,
        own: &mut dyn Evaluator<Genome>,
    ) -> Result<Outcome, Error> {
        let Some(mut delegate) = self.delegate.take() else { return self.attend(evolution, own) };
        let mut evaluator = Delegated {
            delegate: &mut *delegate,
            own,
            task: evolution.settings.task.clone(),
            pause: self.pause(),
        };
        self.attend(evolution, &mut evaluator)
    }

    fn attend(
        mut self,
        mut evolution: Evolution,
        evaluator: &mut dyn Evaluator<Genome>,
    ) -> Result<Outcome, Error> {
        self.keeper.open(&evolution)?;
        let concluded = self.advance(&mut evolution, evaluator).and_then(|stop| {
            self.keeper.save(&evolution)?;
            let outcome = Outcome::new(evolution.search.conclude(evaluator, stop)?, &evolution);
            self.keeper.finish(&outcome).map(|()| outcome)
        });
        concluded.map_err(|error| match evolution.search.outcome(StopReason::Failed) {
            Some(best) => {
                Error::Aborted { error: error.into(), best: Outcome::new(best, &evolution).into() }
            }
            None => error,
        })
    }

    fn advance(
        &mut self,
        evolution: &mut Evolution,
        evaluator: &mut dyn Evaluator<Genome>,
    ) -> Result<StopReason, Error> {
        let mut flow = Flow::Continue;
        loop {
            if let Some(stop) = evolution.search.stop_reason() {
                return Ok(stop);
            }
            if flow == Flow::Stop {
                return Ok(StopReason::Requested);
            }
            let record = match evolution.search.step(evaluator) {
                Ok(record) => record,
                Err(error) => {
                    // The work so far is sound, and the first error is the one to report.
                    let _ = self.keeper.save(evolution);
                    return Err(error.into());
                }
            };
            self.keeper.after_step(evolution, record.as_ref())?;
            for (observer, record) in self.observers.iter_mut().zip(record.iter().cycle()) {
                if observer.observe(record) == Flow::Stop {
                    flow = Flow::Stop;
                }
            }
            if self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                flow = Flow::Stop;
            }
        }
    }
}

/// Without files there is nothing to keep.
#[cfg(not(feature = "files"))]
#[derive(Default)]
pub(crate) struct Keeper;

#[cfg(not(feature = "files"))]
impl Keeper {
    fn interval(&self) -> Option<std::time::Duration> {
        None
    }
    fn open(&mut self, _: &Evolution) -> Result<(), Error> {
        Ok(())
    }
    fn after_step(
        &mut self,
        _: &Evolution,
        _: Option<&neatwork_evolve::Record>,
    ) -> Result<(), Error> {
        Ok(())
    }
    fn save(&mut self, _: &Evolution) -> Result<(), Error> {
        Ok(())
    }
    fn finish(&mut self, _: &Outcome) -> Result<(), Error> {
        Ok(())
    }
}
