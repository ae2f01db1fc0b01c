//! What each of neat-python's settings becomes.

use serde_json::json;

use super::{
    conversion::{Books, Converted, Fate, Section},
    ini::{self, Entry},
    network::Function,
};
use crate::Error;

/// How neat-python differs from the paper, whatever its file says.
const HABITS: [(&str, &str); 6] = [
    ("run.preset", "\"classic\""),
    ("genome.nudge", "\"gaussian\""),
    ("genome.mutate_weights", "1.0"),
    ("genome.sigmoid_gain", "5.0"),
    ("genome.average_weights", "0.0"),
    ("compatibility.normaliser", "\"larger\""),
];
const GENOME_PREFIXES: [&str; 10] = [
    "conn_",
    "node_",
    "weight_",
    "bias_",
    "response_",
    "activation_",
    "aggregation_",
    "enabled_",
    "feed_forward",
    "initial_connection",
];
/// The members of a species that the threshold is steered towards.
const SPECIES_SIZE: f64 = 15.0;

/// Converts the text of a settings file, of at most 1 MiB.
pub fn settings(text: &str) -> Result<Converted, Error> {
    let mut books = Books::new(ini::entries(text)?, &HABITS);
    let genome = books.section("DefaultGenome", |key| {
        GENOME_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
    });
    if genome.0.is_empty() {
        return Err(Error::NoGenome);
    }
    let neat = books.section("NEAT", |key| key == "pop_size" || key.starts_with("fitness_"));
    neat.0.iter().try_for_each(|entry| run(&mut books, entry))?;
    for entry in &genome.0 {
        structure(&mut books, entry, &genome)?;
        weights(&mut books, entry, &genome)?;
        functions(&mut books, entry, &genome)?;
    }
    let population = neat.number("pop_size")?.unwrap_or(150.0);
    for (usual, key) in [
        ("DefaultSpeciesSet", "compatibility_threshold"),
        ("DefaultStagnation", "max_stagnation"),
        ("DefaultReproduction", "survival_threshold"),
        ("DefaultReproduction", "elitism"),
    ] {
        for entry in books.section(usual, |other| other == key).0 {
            species(&mut books, &entry, population)?;
        }
    }
    Ok(books.close())
}

fn run(books: &mut Books, entry: &Entry) -> Result<(), Error> {
    match &*entry.key {
        "pop_size" => books.carry(entry, "run.population", entry.number()?)?,
        "seed" if entry.word() == "none" => books.note(entry, Fate::Carried, "a seed is drawn"),
        "seed" => books.carry(entry, "run.seed", entry.word().parse::<i64>().map_err(|_| entry.refuse("write a whole number"))?)?,
        "no_fitness_termination" => books.carry(entry, "goal.keep_going", entry.flag()?)?,
        // On another fitness's scale, it would call a poor network a solution.
        "fitness_threshold" => {
            let advice = format!(
                "fitness_threshold fits only your own fitness function; with that, set goal.target = {:?}",
                entry.number()?
            );
            books.note(entry, Fate::Approximated, &advice);
            books.remarks.push(advice);
        }
        "fitness_criterion" => match &*entry.word() {
            "max" => books.note(entry, Fate::Carried, "the best fitness is held against the target"),
            "mean" => books.note(entry, Fate::Approximated, "the best fitness is held against the target"),
            "min" => books.note(entry, Fate::Approximated, "fitness is maximised, as up to neat-python 2.0; to minimise, as from 2.1, set goal.objective = \"minimize\""),
            _ => return Err(entry.refuse("write max, mean or min")),
        },
        "reset_on_extinction" => books.note(entry, Fate::Unused, "the best species never dies out"),
        _ => {}
    }
    Ok(())
}

fn structure(books: &mut Books, entry: &Entry, genome: &Section) -> Result<(), Error> {
    match &*entry.key {
        "num_inputs" | "num_outputs" => {
            let advice = format!(
                "{} = {} comes from the task, or from Neat::new(inputs, outputs)",
                entry.key,
                entry.number()?
            );
            books.note(entry, Fate::Unused, &advice);
            books.remarks.push(advice);
        }
        "num_hidden" => books.carry(entry, "genome.start_hidden", entry.number()?)?,
        "feed_forward" => books.carry(entry, "genome.recurrent", !entry.flag()?)?,
        "conn_add_prob" => books.carry(entry, "genome.add_link", entry.number()?)?,
        "node_add_prob" => books.carry(entry, "genome.add_node", entry.number()?)?,
        "conn_delete_prob" => books.carry(entry, "genome.delete_link", entry.number()?)?,
        "node_delete_prob" => books.carry(entry, "genome.delete_node", entry.number()?)?,
        "enabled_mutate_rate" => books.approximate(
            entry,
            "genome.toggle_link",
            entry.number()?,
            "the chance is for each child, not each link",
        )?,
        "enabled_default" if entry.word() == "true" => {
            books.note(entry, Fate::Carried, "new links are enabled")
        }
        "initial_connection" => {
            let has_hidden = genome.number("num_hidden")?.is_some_and(|count| count > 0.0);
            let (key, kind) = ("genome.start", entry.words().first().cloned().unwrap_or_default());
            let dense =
                json!(if has_hidden && !kind.ends_with("_direct") { "layered" } else { "full" });
            match &*kind {
                "unconnected" => books.carry(entry, key, json!(kind))?,
                "full" | "full_nodirect" | "full_direct" => books.carry(entry, key, dense)?,
                "partial" | "partial_nodirect" | "partial_direct" => books.approximate(entry, key, dense, "no links are left out")?,
                "fs_neat" | "fs_neat_nohidden" | "fs_neat_hidden" => books.approximate(entry, key, json!("unconnected"), "mutation picks the first inputs")?,
                _ => return Err(entry.refuse("write unconnected, fs_neat, full or partial, with any of neat-python's endings")),
            }
        }
        "compatibility_disjoint_coefficient" => {
            books.set(entry, "compatibility.excess", entry.number()?)?;
            books.approximate(
                entry,
                "compatibility.disjoint",
                entry.number()?,
                "it is also the cost of excess genes, and nodes are not counted",
            )?;
        }
        "compatibility_weight_coefficient" => books.approximate(
            entry,
            "compatibility.weight",
            entry.number()?,
            "it scales the mean gap of matching links",
        )?,
        _ => {}
    }
    Ok(())
}

fn weights(books: &mut Books, entry: &Entry, genome: &Section) -> Result<(), Error> {
    let changed = || -> Result<f64, Error> {
        Ok(genome.number("weight_mutate_rate")?.unwrap_or(0.8)
            + genome.number("weight_replace_rate")?.unwrap_or(0.0))
    };
    let chance = || {
        entry.number().and_then(|chance| {
            (0.0..=1.0)
                .contains(&chance)
                .then_some(chance)
                .ok_or_else(|| entry.refuse("write a chance from 0 to 1"))
        })
    };
    let rounded = |value: f64| (value.min(1.0) * 1e6).round() / 1e6;
    match &*entry.key {
        "weight_mutate_power" => books.carry(entry, "genome.weight_step", entry.number()?)?,
        "weight_mutate_rate" => chance()
            .and_then(|_| books.carry(entry, "genome.mutated_share", rounded(changed()?)))?,
        "weight_replace_rate" => books.approximate(
            entry,
            "genome.redraw_weight",
            rounded(chance()? / changed()?.max(1e-9)),
            "it is a share of the weights that change, and they are redrawn at the size of a step",
        )?,
        "weight_init_stdev" if entry.number()? != 0.0 => {
            let bound = (entry.number()? * 3f64.sqrt()) as f32;
            books.approximate(
                entry,
                "genome.new_weight",
                bound,
                "uniform, with the same deviation",
            )?;
        }
        "weight_init_mean" if entry.number()? == 0.0 => {
            books.note(entry, Fate::Carried, "new weights centre on 0")
        }
        "weight_max_value" | "weight_min_value" => {
            let [low, high] =
                [genome.number("weight_min_value")?, genome.number("weight_max_value")?]
                    .map(|bound| bound.unwrap_or(0.0));
            match low.abs().max(high.abs()) {
                cap if low == -high && cap <= 1e6 => {
                    books.carry(entry, "genome.weight_cap", cap)?
                }
                cap => books.approximate(
                    entry,
                    "genome.weight_cap",
                    cap.min(1e6),
                    "one bound serves both signs",
                )?,
            }
        }
        key if key.starts_with("bias_") => {
            books.note(entry, Fate::Approximated, "biases evolve as weights do")
        }
        key if key.starts_with("response_") => {
            books.note(entry, Fate::Unused, "a node's gain is fixed, and its weights scale it")
        }
        _ => {}
    }
    Ok(())
}

fn functions(books: &mut Books, entry: &Entry, genome: &Section) -> Result<(), Error> {
    const SCALED: &str =
        "only the sigmoid keeps neat-python's gain, and functions of your own are left out";
    // Users register functions of their own, which a settings file only names.
    let known = |entry: &Entry| {
        Vec::from_iter(entry.words().iter().filter_map(|name| Some(Function::activation(name)?.0)))
    };
    let options = genome.get("activation_options").map(known).unwrap_or_default();
    match &*entry.key {
        "activation_default" => {
            let chosen = Some(known(entry))
                .filter(|named| !named.is_empty())
                .unwrap_or_else(|| options.clone());
            let Some(first) = chosen.first() else { return Ok(()) };
            let varies = genome.number("activation_mutate_rate")?.is_some_and(|rate| rate > 0.0)
                && !options.is_empty();
            books.set(
                entry,
                "genome.hidden_activations",
                json!(if varies { &options } else { &chosen }),
            )?;
            match &*entry.word() {
                "sigmoid" => books.carry(entry, "genome.output_activation", json!(first))?,
                _ => books.approximate(entry, "genome.output_activation", json!(first), SCALED)?,
            }
        }
        "activation_options" if entry.word() == "sigmoid" => {
            books.note(entry, Fate::Carried, "as genome.hidden_activations")
        }
        "activation_options" => books.note(
            entry,
            Fate::Approximated,
            &format!("as genome.hidden_activations, if they can be drawn; {SCALED}"),
        ),
        "activation_mutate_rate" => books.approximate(
            entry,
            "genome.change_activation",
            entry.number()?,
            "the chance is for each child, not each node",
        )?,
        "aggregation_default" | "aggregation_options" if entry.word() == "sum" => {
            books.note(entry, Fate::Carried, "nodes sum")
        }
        key if key.starts_with("aggregation_") => {
            books.note(entry, Fate::Unused, "evolved nodes always sum")
        }
        _ => {}
    }
    Ok(())
}

fn species(books: &mut Books, entry: &Entry, population: f64) -> Result<(), Error> {
    match &*entry.key {
        "compatibility_threshold" => {
            entry.number()?;
            let count = (population / SPECIES_SIZE).round().clamp(1.0, 32.0);
            books.approximate(
                entry,
                "breeding.target_species",
                count,
                "distances differ, so the threshold is steered",
            )?;
        }
        "max_stagnation" => {
            books.set(entry, "breeding.population_stagnation", entry.number()? * 2.0)?;
            books.carry(entry, "breeding.stagnation", entry.number()?)?;
        }
        "survival_threshold" => books.carry(entry, "breeding.survival", entry.number()?)?,
        "elitism" => {
            let size = if entry.number()? > 0.0 { 2.0 } else { population };
            books.approximate(
                entry,
                "breeding.elite_species_size",
                size,
                "a species of that size keeps one member",
            )?;
        }
        "species_fitness_func" if entry.word() == "max" => {
            books.note(entry, Fate::Carried, "a species is judged by its best")
        }
        "species_fitness_func" => {
            books.note(entry, Fate::Approximated, "a species is judged by its best")
        }
        "species_elitism" => books.note(entry, Fate::Approximated, "the best species is spared"),
        _ => {}
    }
    Ok(())
}
