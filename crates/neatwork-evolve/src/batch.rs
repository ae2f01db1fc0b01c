//! Genomes that are waiting for their fitness.

use neatwork_core::{Evaluation, Seed};

use crate::{GoalSettings, Pause, Purpose, Scoring, Trial, Workers};

/// Proof of which batch some results are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchTicket {
    pub(crate) seed: Seed,
    pub(crate) first: usize,
    pub(crate) count: usize,
}

/// Genomes to evaluate: a generation, or as much of one as is left or the budget allows.
#[derive(Debug)]
pub struct Batch<'a, G> {
    pub(crate) genomes: &'a [G],
    pub(crate) trials: Trials<'a>,
    pub(crate) ticket: BatchTicket,
    /// If set, members after the first that meets it are not wanted.
    pub(crate) ends_on: Option<&'a GoalSettings>,
    pub(crate) steps_left: Option<u64>,
    pub(crate) workers: &'a Workers,
    pub(crate) pause: &'a Pause,
    pub(crate) prefetch: fn(&[G]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trials<'a> {
    Listed(&'a [Trial]),
    /// Worked out from a member's place in its generation, where validation comes first.
    Generation {
        stage: usize,
        checks: usize,
        /// That of the generation's first members. The rest have the default.
        scoring: &'a [Scoring],
    },
}

impl<'a, G> Batch<'a, G> {
    /// A batch from outside any search, for the calling thread. It has as many members as the
    /// shorter of the two lists.
    pub fn new(genomes: &'a [G], trials: &'a [Trial]) -> Self {
        static ONE: Workers = Workers::one();
        static NEVER: Pause = Pause { after: None, interrupt: None };
        let count = genomes.len().min(trials.len());
        let seed = trials.first().map_or(Seed(0), |trial| trial.seed);
        Self {
            genomes: &genomes[..count],
            trials: Trials::Listed(trials),
            ticket: BatchTicket { seed, first: 0, count },
            ends_on: None,
            steps_left: None,
            workers: &ONE,
            pause: &NEVER,
            prefetch: |_| {},
        }
    }

    /// The same batch, with its members in another form. It panics unless there is one for each.
    pub fn with_genomes<'b, H>(&self, genomes: &'b [H]) -> Batch<'b, H>
    where
        'a: 'b,
    {
        assert_eq!(genomes.len(), self.genomes.len(), "give one genome for each member");
        let Self { trials, ticket, ends_on, steps_left, workers, pause, .. } = *self;
        Batch { genomes, trials, ticket, ends_on, steps_left, workers, pause, prefetch: |_| {} }
    }

    /// The members.
    pub fn genomes(&self) -> &'a [G] {
        self.genomes
    }

    /// The conditions under which to score the member at `index`.
    #[inline(always)]
    pub fn trial(&self, index: usize) -> Trial {
        let (stage, checks, scoring) = match self.trials {
            Trials::Listed(trials) => return trials[index],
            Trials::Generation { stage, checks, scoring } => (stage, checks, scoring),
        };
        let place = self.ticket.first + index;
        let Scoring { episode, is_watched } = scoring.get(place).copied().unwrap_or_default();
        Trial {
            seed: self.ticket.seed.derive(u64::MAX - place as u64),
            shared_seed: self.ticket.seed,
            episode,
            stage,
            purpose: if place < checks { Purpose::Validation } else { Purpose::Search },
            is_watched,
        }
    }

    /// The [`Trial::episode_seed`] of the member at `index`.
    #[inline]
    pub fn seed(&self, index: usize) -> Seed {
        self.trial(index).episode_seed()
    }

    /// The latest stage of a curriculum to score them on, from 0.
    pub fn stage(&self) -> usize {
        match self.trials {
            Trials::Listed(trials) => trials.first().map_or(0, |trial| trial.stage),
            Trials::Generation { stage, .. } => stage,
        }
    }

    /// What to hand to [`Search::tell`](crate::Search::tell) with the results.
    pub fn ticket(&self) -> BatchTicket {
        self.ticket
    }

    /// Whether no member after one with this result is wanted.
    #[inline]
    pub fn ends_at(&self, evaluation: &Evaluation) -> bool {
        self.ends_on.is_some_and(|goal| goal.is_met_by(evaluation))
    }

    /// A test to give each result in order. It says whether no later member is wanted, because of
    /// [that result](Batch::ends_at) or because a budget in steps is spent.
    pub fn end_test(&self) -> impl FnMut(&Evaluation) -> bool + use<'a, G> {
        let (ends_on, mut steps_left) = (self.ends_on, self.steps_left);
        move |result| {
            steps_left = steps_left.map(|left| left.saturating_sub(result.steps));
            steps_left == Some(0) || ends_on.is_some_and(|goal| goal.is_met_by(result))
        }
    }

    /// The threads that the run was given.
    pub fn workers(&self) -> &'a Workers {
        self.workers
    }

    /// When the run would like a leading part back, to save or to stop.
    pub fn pause(&self) -> &'a Pause {
        self.pause
    }
}
