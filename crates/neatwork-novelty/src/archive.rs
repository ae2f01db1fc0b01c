//! An archive of past behaviours, against which new ones are scored.

use std::collections::VecDeque;

use neatwork_core::{BehaviourError, Checked, Draws, rand::Rng};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::{
    Admission, Among, Error, Measure, Metric, NoveltySettings, nearest::Nearest, neighbours::Index,
};

/// A behaviour that was admitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry<P> {
    /// The behaviour.
    pub behaviour: Vec<f32>,
    /// Whatever was stored with it, such as its genome.
    pub payload: P,
}

/// Where a neighbour was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbour {
    /// At this index of [`Archive::entries`].
    Archived(usize),
    /// At this index of the batch.
    Peer(usize),
}

/// A behaviour's novelty, and the neighbours that it comes from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbourhood {
    /// Its mean distance to them, scaled if the settings say so; 1 if there are none.
    pub novelty: f64,
    /// The nearest first, and of equals the oldest.
    pub neighbours: Vec<Neighbour>,
}

/// Where an adaptive threshold stands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Gate {
    /// What the starting threshold has been multiplied by, once it has moved.
    factor: Option<f64>,
    offers: u8,
    additions: u8,
    idle_periods: u8,
}

impl Gate {
    fn count(&mut self, admitted: bool) {
        self.additions = self.additions.saturating_add(admitted.into());
        self.offers = self.offers.saturating_add(1);
        if self.offers >= 250 {
            self.idle_periods =
                if self.additions == 0 { self.idle_periods.saturating_add(1) } else { 0 };
            let change = match self {
                Self { additions: 5.., .. } => 1.2,
                Self { idle_periods: 10.., .. } => 0.95,
                _ => 1.0,
            };
            let factor = Some(self.factor.unwrap_or(1.0) * change);
            *self = Self { factor, offers: 0, additions: 0, idle_periods: self.idle_periods % 10 };
        }
    }
}

/// Past behaviours, each with a payload `P`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Archive<P, M = Metric> {
    settings: Checked<NoveltySettings>,
    measure: M,
    entries: VecDeque<Entry<P>>,
    gate: Gate,
    #[serde(skip)]
    index: Index,
}

impl<P, M: Measure> Archive<P, M> {
    /// An empty archive.
    pub fn new(settings: NoveltySettings, measure: M) -> Result<Self, Error> {
        let settings = Checked::new(settings)?;
        Ok(Self {
            settings,
            measure,
            entries: VecDeque::new(),
            gate: Gate::default(),
            index: Index::default(),
        })
    }

    /// Changes the settings. Entries beyond a smaller capacity go at the next offer.
    pub fn configure(&mut self, settings: NoveltySettings) -> Result<(), Error> {
        self.settings = Checked::new(settings)?;
        Ok(())
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &VecDeque<Entry<P>> {
        &self.entries
    }

    /// Each entry's payload, oldest first, to change.
    pub fn payloads_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut P> {
        self.entries.iter_mut().map(|entry| &mut entry.payload)
    }

    /// The novelty that a behaviour must exceed, unless admission is random.
    pub fn threshold(&self) -> f64 {
        self.settings.admission_threshold * self.gate.factor.unwrap_or(1.0)
    }

    /// The novelty of each behaviour of a batch.
    pub fn score(&self, batch: &[impl AsRef<[f32]>]) -> Result<Vec<f64>, Error> {
        Ok(self.survey(batch)?.map(|neighbourhood| neighbourhood.novelty).collect())
    }

    /// The neighbourhood of each behaviour of a batch.
    pub fn survey(
        &self,
        batch: &[impl AsRef<[f32]>],
    ) -> Result<impl Iterator<Item = Neighbourhood>, Error> {
        self.check(batch)?;
        let (archived, settings) = (self.index.serials(), &self.settings);
        let mut peers = Index::starting_at(archived.end);
        if settings.among == Among::Both {
            batch.iter().for_each(|behaviour| peers.push(behaviour.as_ref()));
            peers.plant(&self.measure);
        }
        Ok(batch.iter().zip(archived.end..).map(move |(behaviour, serial)| {
            let mut nearest = Nearest::new(settings.neighbours);
            self.index.search(behaviour.as_ref(), None, &self.measure, &mut nearest);
            peers.search(behaviour.as_ref(), Some(serial), &self.measure, &mut nearest);

            let found = nearest.found.iter();
            let mean = found.clone().map(|&(distance, _)| f64::from(distance)).sum::<f64>()
                / found.len() as f64;
            let novelty = if found.len() == 0 {
                1.0
            } else {
                settings.max_distance.map_or(mean, |most| (mean / most).min(1.0))
            };
            let neighbours = found.map(|&(_, serial)| match serial.checked_sub(archived.end) {
                Some(peer) => Neighbour::Peer(peer as usize),
                None => Neighbour::Archived((serial - archived.start) as usize),
            });
            Neighbourhood { novelty, neighbours: neighbours.collect() }
        }))
    }

    /// Admits those of a batch that the settings let in, given the `novelty` that it scored.
    /// `payload` is called with the index of each.
    pub fn offer(
        &mut self,
        batch: &[impl AsRef<[f32]>],
        novelty: &[f64],
        mut payload: impl FnMut(usize) -> P,
        rng: &mut impl Rng,
    ) -> Result<(), Error> {
        self.check(batch)?;
        if novelty.len() != batch.len() {
            return Err(Error::Count { expected: batch.len(), actual: novelty.len() });
        }
        let (threshold, admission) = (self.threshold(), self.settings.admission);
        let is_filling = self.entries.len() < self.settings.neighbours.min(self.settings.capacity);
        for (index, (behaviour, &novelty)) in batch.iter().zip(novelty).enumerate() {
            let is_novel = novelty > threshold;
            let admitted = match admission {
                Admission::Random => rng.chance(self.settings.admission_rate),
                Admission::Fixed | Admission::Adaptive => is_filling || is_novel,
            };
            if admission == Admission::Adaptive {
                self.gate.count(is_novel);
            }
            if admitted {
                self.index.push(behaviour.as_ref());
                self.entries.push_back(Entry {
                    behaviour: behaviour.as_ref().into(),
                    payload: payload(index),
                });
            }
            while self.entries.len() > self.settings.capacity {
                self.entries.pop_front();
                self.index.drop_oldest();
            }
        }
        self.index.plant(&self.measure);
        Ok(())
    }

    fn check(&self, batch: &[impl AsRef<[f32]>]) -> Result<(), Error> {
        let known = self.entries.front().map(|entry| &entry.behaviour[..]);
        let length = known.or(batch.first().map(AsRef::as_ref)).map(<[f32]>::len);
        Ok(batch.iter().try_for_each(|one| BehaviourError::check(one.as_ref(), length))?)
    }
}

impl<P: Serialize, M: Serialize> Serialize for Archive<P, M> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de, P: Deserialize<'de>, M: Measure + Deserialize<'de>> Deserialize<'de> for Archive<P, M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut archive = Self::deserialize(deserializer)?;
        let behaviours: Vec<_> = archive.entries.iter().map(|entry| &entry.behaviour).collect();
        archive.check(&behaviours).map_err(D::Error::custom)?;
        behaviours.into_iter().for_each(|behaviour| archive.index.push(behaviour));
        archive.index.plant(&archive.measure);
        Ok(archive)
    }
}
