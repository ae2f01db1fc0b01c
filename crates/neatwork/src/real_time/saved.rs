//! A real-time population as a checkpoint, and as part of a user's own save file.

use std::io::Read;

use neatwork_core::{COUNTER_LIMIT, Genome as _, Seed, consistent};
use neatwork_evolve::{BreedingSettings, Objective, SpeciesSet, Ticket, Workers};
use neatwork_genome::Genome;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Life, RealTime, suit, v1};
use crate::{Checkpoint, Engine, Error, Evolution, Settings, store::decode};

/// Version 1's fields. A user's save file may name neither fields nor versions, so version 2 has the
/// same ones, and differs in the variant of one.
#[derive(Serialize, Deserialize)]
struct Saved<E> {
    context: v1::Pool,
    settings: BreedingSettings,
    objective: Search<E>,
    seed: Seed,
    births: u64,
    genomes: Vec<Genome>,
    lives: Vec<Life>,
    species: SpeciesSet<Genome>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Search<E> {
    Maximize,
    Minimize,
    /// The whole run, its members' tickets and its validated champion. Only the members are then read from
    /// the other fields.
    Run(E, Vec<Option<Ticket>>, Option<(usize, f64)>),
}

impl Saved<Evolution> {
    fn into_world(self) -> Result<RealTime, Error> {
        let Self { context, settings: breeding, seed, births, genomes, lives, .. } = self;
        let (evolution, tickets, validated) = match self.objective {
            Search::Run(evolution, tickets, validated) => (evolution, tickets, validated),
            // The members become a new run's first generation.
            earlier => {
                let mut context = context.migrated()?;
                let mut settings = Settings { breeding, ..Settings::default() };
                (settings.run.seed, settings.run.population) = (Some(seed), Some(genomes.len()));
                settings.genome = context.settings().clone();
                settings.compatibility = context.compatibility().clone();
                if let Search::Minimize = earlier {
                    settings.goal.objective = Objective::Minimize;
                }
                suit(&mut settings);
                context.start_from(genomes.clone())?;
                let engine = Engine::in_raw_units(context, &settings)?;
                let mut evolution = Evolution::on(Workers::all(), engine, settings)?;
                let tickets = genomes.iter().map(|_| Some(evolution.ask_one()?.ticket)).collect();
                (evolution, tickets, None)
            }
        };
        let is_whole = genomes.len() == lives.len()
            && tickets.len() == lives.len()
            && validated.is_none_or(|(slot, _)| slot < lives.len());
        consistent(is_whole, "a member has no genome")?;
        let are_born = lives.iter().all(|life| life.birth < births) && births < COUNTER_LIMIT;
        consistent(are_born, "a member's id is out of range")?;
        let fit = genomes.iter().all(|genome| genome.has_shape_of(&evolution.genomes()[0]));
        consistent(fit, "a genome does not fit its population")?;
        let newest = tickets.iter().copied().max().flatten();
        Ok(RealTime {
            evolution,
            births,
            genomes,
            lives,
            tickets,
            newest,
            validated,
            failure: None,
        })
    }
}

impl Serialize for RealTime {
    fn serialize<To: Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        let search = self.evolution.search();
        let saved = Saved {
            context: v1::Pool::default(),
            settings: self.evolution.settings().breeding.clone(),
            objective: Search::Run(&self.evolution, self.tickets.clone(), self.validated),
            seed: search.seed(),
            births: self.births,
            genomes: self.genomes.clone(),
            lives: self.lives.clone(),
            species: SpeciesSet::default(),
        };
        saved.serialize(to)
    }
}

impl<'de> Deserialize<'de> for RealTime {
    fn deserialize<From: Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
        Saved::deserialize(from)?.into_world().map_err(de::Error::custom)
    }
}

impl Checkpoint for RealTime {
    const SIGNATURE: &[u8] = b"neatwork-real-time\n";
    const VERSION: u32 = 2;

    fn state(&self) -> &impl Serialize {
        self
    }

    fn read_state(_: u32, cbor: &mut dyn Read) -> Result<Self, Error> {
        decode(cbor)
    }
}
