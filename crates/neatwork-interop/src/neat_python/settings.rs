//! What neat-python's settings for a run and its species become.

use neatwork::evolve::{BreedingSettings, Objective};
use serde_json::json;

use super::{
    Options,
    conversion::{Conversion, Converted, Fate, Section},
    genome,
    ini::{self, Entry},
};
use crate::Error;

/// What neat-python does unless its file says otherwise, where the paper differs.
const DEFAULTS: [(&str, &str); 13] = [
    ("run.preset", "\"classic\""),
    // A task's paper may breed without species.
    ("run.strategy", "\"auto\""),
    ("genome.start", "\"unconnected\""),
    ("genome.start_bias", "1.0"),
    ("genome.nudge", "\"gaussian\""),
    ("genome.mutate_weights", "1.0"),
    ("genome.sigmoid_gain", "5.0"),
    ("genome.gains", "\"neat_python\""),
    ("genome.average_weights", "0.0"),
    ("compatibility.normaliser", "\"larger\""),
    ("breeding.mutation_only", "0.0"),
    ("breeding.interspecies", "0.0"),
    // Only species stagnate there, never the whole population.
    ("breeding.population_stagnation", "1000000000"),
];
/// The usual name of each section on breeding, and the keys that mark one of another name.
const BREEDING_SECTIONS: [(&str, &[&str]); 3] = [
    ("DefaultSpeciesSet", &["compatibility_threshold", "target_num_species"]),
    ("DefaultStagnation", &["max_stagnation", "species_fitness_func", "species_elitism"]),
    ("DefaultReproduction", &["elitism", "survival_threshold", "interspecies_crossover_prob"]),
];
/// Keys that neat-python refuses before 2.1. It ignores unknown keys of genomes, so those prove nothing.
const SINCE_2_1: [(&str, &[&str]); 2] = [
    (
        "DefaultSpeciesSet",
        &["target_num_species", "threshold_adjust_rate", "threshold_min", "threshold_max"],
    ),
    ("DefaultReproduction", &["fitness_sharing", "spawn_method", "interspecies_crossover_prob"]),
];
/// The members of a species that the threshold is steered towards.
const SPECIES_SIZE: f64 = 15.0;
/// Large populations get larger species, since sorting into many is slow.
const MOST_SPECIES: f64 = 32.0;
/// The limit of `breeding.max_species`.
const MAX_SPECIES: f64 = 10_000.0;
/// The paper's, for a file that gives none.
const POPULATION: f64 = 150.0;

pub fn convert(text: &str, Options { dt, objective }: Options) -> Result<Converted, Error> {
    let mut conversion = Conversion::new(ini::entries(text)?, &DEFAULTS);
    genome::convert(&mut conversion, dt)?;

    let neat = conversion.section("NEAT", |key| key == "pop_size" || key.starts_with("fitness_"));
    neat.0.iter().try_for_each(|entry| run(&mut conversion, entry))?;
    direction(&mut conversion, &neat, objective)?;

    let population = neat.number("pop_size")?.unwrap_or(POPULATION);
    conversion.imply("breeding.target_species", species_for(population));
    conversion.imply("breeding.elite_species_size", population);
    for (usual, keys) in BREEDING_SECTIONS {
        let section = conversion.section(usual, |key| keys.contains(&key));
        conversion.warn_of_own_class(&section, usual);
        for entry in &section.0 {
            species(&mut conversion, entry, &section, population)?;
            reproduction(&mut conversion, entry, population)?;
        }
    }
    warn_of_extensions(&mut conversion);
    Ok(conversion.finish())
}

fn run(conversion: &mut Conversion, entry: &Entry) -> Result<(), Error> {
    match &*entry.key {
        "pop_size" => conversion.carry(entry, "run.population", entry.number()?)?,
        "seed" if entry.word() == "none" => {
            conversion.note(entry, Fate::Carried, "a seed is drawn")
        }
        "seed" => {
            let seed: i64 =
                entry.word().parse().map_err(|_| entry.refuse("write a whole number"))?;
            let why = "it fixes a run, but not the one that neat-python made";
            conversion.approximate(entry, "run.seed", seed.unsigned_abs(), why)?;
        }
        "no_fitness_termination" => conversion.carry(entry, "goal.keep_going", entry.flag()?)?,
        // On another fitness's scale, it would call a poor network a solution.
        "fitness_threshold" => {
            conversion.problem.fitness_threshold = Some(entry.number()?);
            let advice = format!(
                "fitness_threshold fits only your own fitness function; with that, set goal.target = {:?}",
                entry.number()?
            );
            conversion.note(entry, Fate::Approximated, &advice);
            conversion.remarks.push(advice);
        }
        "reset_on_extinction" => {
            conversion.note(entry, Fate::Unused, "the best species never dies out")
        }
        _ => {}
    }
    Ok(())
}

/// Settles whether fitness is maximised or minimised, and never guesses.
fn direction(
    conversion: &mut Conversion,
    neat: &Section,
    given: Option<Objective>,
) -> Result<(), Error> {
    const KEY: &str = "goal.objective";
    let is_from_2_1 = conversion.has(|entry| {
        SINCE_2_1
            .iter()
            .any(|(section, keys)| entry.section == *section && keys.contains(&&*entry.key))
    });
    let criterion = neat.get("fitness_criterion");
    let objective = match (given, criterion) {
        (Some(objective), _) => objective,
        (None, Some(entry)) if entry.word() == "min" && is_from_2_1 => Objective::Minimize,
        (None, Some(entry)) if entry.word() == "min" => {
            return Err(Error::NoObjective { line: entry.line });
        }
        (None, _) => Objective::Maximize,
    };
    conversion.imply(KEY, json!(objective));
    let Some(entry) = criterion else { return Ok(()) };
    match (&*entry.word(), objective) {
        ("max", Objective::Maximize) | ("min", Objective::Minimize) => {
            conversion.carry(entry, KEY, json!(objective))
        }
        ("max" | "min" | "mean", _) => {
            let why = "the best fitness is held against the target";
            conversion.approximate(entry, KEY, json!(objective), why)
        }
        _ => Err(entry.refuse("write max, mean or min")),
    }
}

fn species_for(population: f64) -> f64 {
    (population / SPECIES_SIZE).round().clamp(1.0, MOST_SPECIES)
}

fn species(
    conversion: &mut Conversion,
    entry: &Entry,
    section: &Section,
    population: f64,
) -> Result<(), Error> {
    const STEERED: &str = "distances differ, so the threshold is steered";
    const BY_BEST: &str = "a species is judged by its best";
    let target = section.get("target_num_species").filter(|target| target.word() != "none");
    match &*entry.key {
        "target_num_species" if target.is_some() => {
            conversion.carry(entry, "breeding.target_species", entry.number()?)?;
            // Steering needs room to overshoot.
            let most = (2.0 * entry.number()?).min(MAX_SPECIES);
            if most > BreedingSettings::default().max_species as f64 {
                conversion.set(entry, "breeding.max_species", most)?;
            }
        }
        "target_num_species" => conversion.note(entry, Fate::Approximated, STEERED),
        "compatibility_threshold" => {
            entry.number()?;
            let count = target.map_or(Ok(species_for(population)), Entry::number)?;
            conversion.note(entry, Fate::Approximated, &format!("{STEERED} to {count} species"));
        }
        "threshold_adjust_rate" | "threshold_min" | "threshold_max" => {
            conversion.note(entry, Fate::Unused, "distances differ, and steering finds their scale")
        }
        "max_stagnation" if section.is("species_fitness_func", "max") => {
            conversion.carry(entry, "breeding.stagnation", entry.number()?)?
        }
        "max_stagnation" => {
            conversion.approximate(entry, "breeding.stagnation", entry.number()?, BY_BEST)?
        }
        "species_fitness_func" => conversion.note_same_if(entry.word() == "max", entry, BY_BEST),
        "species_elitism" => {
            conversion.note_same_if(entry.number()? == 1.0, entry, "the best species is spared")
        }
        _ => {}
    }
    Ok(())
}

fn reproduction(conversion: &mut Conversion, entry: &Entry, population: f64) -> Result<(), Error> {
    match &*entry.key {
        "survival_threshold" => {
            let why = "a small species may keep one parent, not two";
            conversion.approximate(entry, "breeding.survival", entry.chance()?, why)?
        }
        "elitism" => {
            let size = if entry.number()? > 0.0 { 2.0 } else { population };
            let why = "a species of that size keeps one member, and the best of all is always kept";
            conversion.approximate(entry, "breeding.elite_species_size", size, why)?;
        }
        "interspecies_crossover_prob" => {
            conversion.carry(entry, "breeding.interspecies", entry.chance()?)?
        }
        "min_species_size" => {
            conversion.note(entry, Fate::Unused, "a species whose share of children is 0 dies out")
        }
        "fitness_sharing" | "spawn_method" => {
            let rule = "species have children in proportion to their shared fitness";
            conversion.note(entry, Fate::Approximated, rule)
        }
        _ => {}
    }
    Ok(())
}

/// Libraries on top of neat-python add sections that change the whole search.
fn warn_of_extensions(conversion: &mut Conversion) {
    let mentions = |entry: &Entry, word: &str| {
        entry.section.to_lowercase().contains(word) || entry.key.contains(word)
    };
    if conversion.has(|entry| mentions(entry, "novelty")) {
        conversion.warn("The file's novelty search is left out: these settings reward fitness alone. To reward novelty, set run.search = \"novelty\", or pass --search novelty.");
    }
    if conversion.has(|entry| mentions(entry, "substrate")) {
        conversion.warn("The file's HyperNEAT substrate is left out: these settings evolve a network directly, not a pattern of weights. For HyperNEAT, list its layers in substrate.layers.");
    }
}
