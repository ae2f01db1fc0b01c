//! What an outcome says of a run's archive.

use neatwork_core::Evaluation;
use neatwork_evolve::GoalSettings;
use neatwork_genome::Genome;
use neatwork_net::Network;

use super::{League, Side, rating::Ratings};

/// The champions that a run of self-play has kept, and how they fare against each other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standings {
    /// Where the sides are unlike, the second player's champion. The outcome's own is the first player's.
    pub second_champion: Option<Network>,
    /// Whether the outcome's fitness is against a fixed opponent, and not the champion's rivals here.
    pub has_fixed_opponent: bool,
    /// The archive, oldest first.
    pub players: Vec<Rated>,
}

/// A champion of its time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rated {
    /// Its network.
    pub network: Network,
    /// Its seat, if the sides are unlike. Otherwise all are [`Side::First`].
    pub side: Side,
    /// Whether it is its side's champion now.
    pub is_champion: bool,
    /// The games that the run had played before it.
    pub games: u64,
    /// Once it has met a rival. The difference of two ratings is about the mean result between those
    /// players, unless the game cycles. The first is 0.
    pub rating: Option<f64>,
    /// Its mean result against each of the [players](Standings::players) that it has met.
    pub results: Vec<Option<f64>>,
    /// Its mean result against the fixed opponent, if they have met.
    pub against_fixed: Option<f64>,
}

impl Standings {
    /// Whom the outcome's fitness was measured against, such as "23 other champions of the run".
    pub fn opponents(&self) -> String {
        let count = |side| self.players.iter().filter(|one| one.side == side).count();
        match count(Side::Second) {
            _ if self.has_fixed_opponent => "the fixed opponent".into(),
            0 => format!("{} other champions of the run", count(Side::First).saturating_sub(1)),
            rivals => format!("{rivals} champions of the second player"),
        }
    }
}

impl League {
    /// The second player's champion, if the sides are unlike.
    pub(crate) fn second_champion(&self) -> Option<Network> {
        self.finalists[1].first().map(|&at| self.archive.entries[at].genome.pruned().network())
    }

    /// `finished` gives the network of a first player.
    pub(crate) fn standings(
        &self,
        told: &[Evaluation],
        goal: &GoalSettings,
        finished: impl Fn(&Genome) -> Network,
    ) -> Standings {
        let (archive, orient) = (&self.archive, |score| goal.objective.orient(score));
        let ratings = Ratings::of(archive).values;
        let origin = ratings.iter().copied().find(|rating| !rating.is_nan()).unwrap_or(0.0);
        let champions = [
            self.solver(told, goal.target.map(orient)).or(Some(self.leader(told))),
            self.finalists[1].first().copied(),
        ];
        let rated = |(own, entry): (usize, &super::archive::Entry)| Rated {
            network: if entry.side == Side::First {
                finished(&entry.genome)
            } else {
                entry.genome.pruned().network()
            },
            side: entry.side,
            is_champion: champions.contains(&Some(own)),
            games: entry.games,
            rating: Some(orient(ratings[own] - origin)).filter(|rating| !rating.is_nan()),
            results: (0..ratings.len())
                .map(|rival| archive.results(own, rival).mean().map(orient))
                .collect(),
            against_fixed: self
                .opponent
                .as_ref()
                .and_then(|_| self.figures(own, told).mean())
                .map(orient),
        };
        Standings {
            second_champion: self.second_champion(),
            has_fixed_opponent: self.opponent.is_some(),
            players: archive.entries.iter().enumerate().map(rated).collect(),
        }
    }
}
