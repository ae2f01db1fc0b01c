//! A living population over tickets, after Stanley, Bryant and Miikkulainen's rtNEAT (2005).

mod saved;
mod v1;

use neatwork_core::rank_key;
use neatwork_evolve::{Champion, Noise, SpeciesSize, Strategy, Ticket};
use neatwork_genome::Genome;
use serde::{Deserialize, Serialize};

use crate::{Breeder, Error, Evolution, MemberId, Reward, Settings};

/// A living member.
#[derive(Debug)]
#[non_exhaustive]
pub struct Member<'a, G = Genome> {
    /// Its name.
    pub id: MemberId,
    /// Its genome.
    pub genome: &'a G,
    /// Its latest fitness, once it has been scored.
    pub fitness: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Life {
    birth: u64,
    /// More is better.
    score: Option<f64>,
}

/// A population that lives on while its members are replaced one at a time.
/// [`Neat::real_time`](crate::Neat::real_time) makes one.
///
/// Score a member once it has lived long enough to be judged, and again whenever its fitness
/// changes. Each life is one evaluation of the [run](RealTime::evolution), which is told the fitness
/// that the member has at the next replacement. Later scores decide how long it stays.
#[derive(Debug)]
pub struct RealTime<G = Genome> {
    evolution: Evolution,
    births: u64,
    genomes: Vec<G>,
    lives: Vec<Life>,
    /// Those of the members that have not been told.
    tickets: Vec<Option<Ticket>>,
    newest: Option<Ticket>,
    /// Under noise, the slot of the latest validated champion that was alive, and its fitness.
    validated: Option<(usize, f64)>,
    /// An error that replacing could not return, for the next score to.
    failure: Option<Error>,
}

/// Children lose links and nodes at these shares of the rates at which they gain them. A deletion takes
/// with it whatever then leads nowhere, so less than all is enough.
const LINK_DELETION: f64 = 0.5;
const NODE_DELETION: f64 = 0.75;

/// Under noise, selection cannot see what a useless link costs. A population that only adds structure
/// would then grow for as long as its world runs.
pub(crate) fn allow_deletion(Settings { genome, given, .. }: &mut Settings) {
    for (key, deletion, rate) in [
        ("delete_link", &mut genome.delete_link, LINK_DELETION * genome.add_link),
        ("delete_node", &mut genome.delete_node, NODE_DELETION * genome.add_node),
    ] {
        if *deletion == 0.0 && !given.has("genome", key) {
            *deletion = rate;
        }
    }
}

/// Gives settings what real time needs, whatever was chosen.
pub(crate) fn suit(settings: &mut Settings) {
    settings.run.strategy = Breeder::Steady;
    // Members give their genomes, so the inputs that pruning needs cannot be watched.
    settings.goal.prune = false;
    if !settings.goal.has_budget() {
        settings.goal.max_evaluations = Some(1_000_000_000_000_000_000);
    }
}

impl RealTime {
    pub(crate) fn new(evolution: Evolution) -> Result<Self, Error> {
        let settings = evolution.settings();
        if !settings.is_direct() {
            let allowed = "empty in real time, whose members are plain genomes";
            return Err(Error::setting("substrate.layers", "(set)", allowed));
        }
        if settings.run.search != Reward::Objective {
            let (search, allowed) =
                (settings.run.search, "objective in real time, where the scores are yours");
            return Err(Error::setting("run.search", serde_json::json!(search), allowed));
        }
        let (size, births) = (settings.population(), evolution.search().evaluations());
        let (genomes, lives, tickets) = Default::default();
        let mut world = Self {
            evolution,
            births,
            genomes,
            lives,
            tickets,
            newest: None,
            validated: None,
            failure: None,
        };
        while world.lives.len() < size && world.add_member().is_some() {}
        Ok(world)
    }

    /// Everyone alive, by slot. They are fewer than the population only if the run stopped before it was
    /// full. [`RealTime::replace`] adds slots once it can go on, and never takes any away.
    pub fn members(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        (0..self.lives.len()).map(|slot| self.member(slot))
    }

    /// The best member, which is never replaced while it is that. Under noise it is the one that validation
    /// chose, with the mean of lives that had no part in choosing it. Otherwise it has the best latest fitness.
    pub fn champion(&self) -> Option<Member<'_>> {
        if let Some((slot, fitness)) = self.validated {
            return Some(Member { fitness: Some(fitness), ..self.member(slot) });
        }
        let numbers = self.scored().filter(|(_, score)| !score.is_nan());
        Some(self.member(numbers.min_by_key(|&(_, score)| rank_key(score))?.0))
    }

    /// The species that breed, oldest first.
    pub fn species(&self) -> Vec<SpeciesSize> {
        self.evolution.search().strategy().kept().map_or_else(Vec::new, |kept| kept.species())
    }

    /// Sets a member's fitness. An error in saving the run's folder is returned here too, after the
    /// fitness has been taken.
    pub fn score(&mut self, id: MemberId, fitness: impl Into<f64>) -> Result<(), Error> {
        self.evolution.check_unchanged()?;
        let life = self.lives.get_mut(id.slot).filter(|life| life.birth == id.birth);
        let score = self.evolution.settings().goal.objective.orient(fitness.into());
        life.ok_or(Error::StaleMember(id))?.score = Some(score);
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Replaces the scored member of least fitness with a child of good ones, and returns the child. Does
    /// nothing until two are scored, or once the run has a [reason to stop](crate::Run::stop_reason). The time is
    /// linear in the population.
    pub fn replace(&mut self) -> Option<Member<'_>> {
        self.evolution.check_unchanged().ok()?;
        let objective = self.evolution.settings().goal.objective;
        for (life, ticket) in self.lives.iter().zip(&mut self.tickets) {
            if let Some(score) = life.score
                && let Some(ticket) = ticket.take()
                && let Err(error) = self.evolution.tell_one(ticket, objective.orient(score))
            {
                self.failure.get_or_insert(error);
            }
        }
        self.follow_champion();
        if self.lives.len() < self.evolution.settings().population() {
            return self.add_member().map(|slot| self.member(slot));
        }
        self.scored().nth(1)?;
        let best = self.champion().map(|best| best.id.slot);
        let others = self.scored().filter(|&(slot, _)| Some(slot) != best);
        // Of equals the oldest goes, so that a plateau keeps turning over.
        let (slot, _) =
            others.max_by_key(|&(slot, score)| (rank_key(score), !self.lives[slot].birth))?;
        self.add_member()?;
        self.genomes.swap_remove(slot);
        self.lives.swap_remove(slot);
        self.tickets.swap_remove(slot);
        Some(self.member(slot))
    }

    /// The run, with its outcome, its reason to stop and its folder.
    pub fn evolution(&self) -> &Evolution {
        &self.evolution
    }

    /// The run, to change its settings, observe it or make its report.
    pub fn evolution_mut(&mut self) -> &mut Evolution {
        &mut self.evolution
    }

    /// A champion is measured in lives of its own, so one of those is nearly always still there.
    fn follow_champion(&mut self) {
        let search = self.evolution.search();
        let varies =
            |one: &&Champion<_>| search.noise() == Noise::Present || one.standard_error > Some(0.0);
        let Some(champion) = search.champion().filter(varies) else {
            self.validated = None;
            return;
        };
        let held = self.validated.map(|(slot, _)| slot).into_iter();
        let mut slots = held.chain(self.scored().map(|(slot, _)| slot));
        let slot =
            slots.find(|&slot| champion.samples > 0 && self.genomes[slot] == champion.genome);
        drop(slots);
        self.validated = slot.map(|slot| (slot, champion.evaluation.fitness)).or(self.validated);
    }

    /// Gives a new member a new slot.
    fn add_member(&mut self) -> Option<usize> {
        // A run that was loaded asks again for those that are alive, whose tickets are older than any new one.
        let mut asked = std::iter::from_fn(|| Some(self.evolution.ask_one()?.ticket));
        let ticket = asked.find(|&ticket| Some(ticket) > self.newest)?;
        self.genomes.push(self.evolution.search().genome_of(ticket)?.clone());
        self.lives.push(Life { birth: self.births, score: None });
        self.tickets.push(Some(ticket));
        (self.births, self.newest) = (self.births + 1, Some(ticket));
        Some(self.lives.len() - 1)
    }

    fn member(&self, slot: usize) -> Member<'_> {
        let Life { birth, score } = self.lives[slot];
        let fitness = score.map(|score| self.evolution.settings().goal.objective.orient(score));
        Member { id: MemberId { slot, birth }, genome: &self.genomes[slot], fitness }
    }

    fn scored(&self) -> impl Iterator<Item = (usize, f64)> {
        self.lives.iter().enumerate().filter_map(|(slot, life)| Some((slot, life.score?)))
    }
}
