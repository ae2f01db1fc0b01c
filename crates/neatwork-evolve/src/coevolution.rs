//! Competitive coevolution: members are scored by playing each other and past champions.

use neatwork_core::{Genome, Seed, rank_key};
use serde::{Deserialize, Serialize};

use crate::{Error, Record, Search, Strategy};

/// The most champions kept. Beyond it every other one goes, so that all ages stay represented.
const CAPACITY: usize = 1000;

/// Past champions, who keep a population from forgetting how to beat them (Rosin and Belew, 1997).
/// It serves any genome, and games that are not zero-sum. For others, `neatwork`'s `Neat::self_play` does far more.
/// It serialises with serde, to be saved beside its search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HallOfFame<G> {
    /// How many of its own generation each member plays.
    pub peers: usize,
    /// How many past champions each member plays.
    pub veterans: usize,
    champions: Vec<G>,
}

impl<G: Genome> HallOfFame<G> {
    /// An empty hall.
    pub fn new(peers: usize, veterans: usize) -> Self {
        Self { peers, veterans, champions: Vec::new() }
    }

    /// Each generation's best, oldest first.
    pub fn champions(&self) -> &[G] {
        &self.champions
    }

    /// Runs one generation, in which every member meets the same opponents, and admits its best.
    /// `play` gives the first player's fitness from one meeting.
    pub fn compete<S: Strategy<Genome = G>>(
        &mut self,
        search: &mut Search<S>,
        play: impl Fn(&G, &G, Seed) -> f64 + Sync,
    ) -> Result<Record, Error> {
        let (workers, objective) = (search.workers().clone(), search.goal().objective);
        let batch = search.ask();
        let (members, seed) = (batch.genomes(), batch.trial(0).shared_seed);
        let mut rng = seed.rng();
        let past = if self.champions.is_empty() { members } else { &self.champions };
        let pools = std::iter::repeat_n(members, self.peers.max(1))
            .chain(std::iter::repeat_n(past, self.veterans));
        let opponents: Vec<&G> = pools.filter_map(|pool| rng.pick(pool)).collect();

        let mut fitness = vec![0.0; members.len()];
        workers.for_each(fitness.iter_mut().zip(members), |(fitness, member)| {
            let results = opponents
                .iter()
                .zip(0..)
                .map(|(opponent, game)| play(member, opponent, seed.derive(game)));
            *fitness = results.sum::<f64>() / opponents.len() as f64;
        });
        let best =
            fitness.iter().zip(members).min_by_key(|&(&one, _)| rank_key(objective.orient(one)));
        let (best, ticket) = (best.map(|(_, best)| best.clone()), batch.ticket());
        let record = search.tell(ticket, fitness)?;
        if self.champions.len() >= CAPACITY {
            self.champions = std::mem::take(&mut self.champions).into_iter().step_by(2).collect();
        }
        self.champions.extend(best);
        Ok(record)
    }
}
