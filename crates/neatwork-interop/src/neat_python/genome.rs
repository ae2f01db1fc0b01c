//! What neat-python's settings for genomes become.

use neatwork::{genome::Start, net::Activation};
use serde_json::json;

use super::{
    conversion::{Conversion, Fate, Problem, Section},
    ini::Entry,
    network::activation_named,
};
use crate::Error;

const PREFIXES: [&str; 10] = [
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
/// The keys of structural mutations, their settings here, and how each differs.
const STRUCTURAL: [(&str, &str, Option<&str>); 4] = [
    ("node_add_prob", "genome.add_node", None),
    ("conn_add_prob", "genome.add_link", Some("if two nodes cannot be linked, others are tried")),
    ("node_delete_prob", "genome.delete_node", Some("whatever then leads nowhere goes too")),
    (
        "conn_delete_prob",
        "genome.delete_link",
        Some("a bias counts as a link, and whatever then leads nowhere goes too"),
    ),
];
/// The limit of `genome.weight_cap`.
const MAX_WEIGHT: f64 = 1e6;
/// neat-python's usual `weight_mutate_rate`, for a file that gives none.
const MUTATE_RATE: f64 = 0.8;

pub fn convert(conversion: &mut Conversion, dt: Option<f64>) -> Result<(), Error> {
    let genome = conversion
        .section("DefaultGenome", |key| PREFIXES.iter().any(|prefix| key.starts_with(prefix)));
    if genome.0.is_empty() {
        return Err(Error::NoGenome);
    }
    for entry in &genome.0 {
        for convert in [shape, structural_mutation, distance, weights, biases, fixed_traits] {
            convert(conversion, entry, &genome)?;
        }
    }
    activations(conversion, &genome)?;

    let is_spiking = |entry: &Entry| entry.section == "IZGenome" || entry.key == "a_init_mean";
    if genome.0.iter().any(is_spiking) {
        conversion.warn("The file is for spiking (Izhikevich) networks, which neatwork does not have. These settings evolve ordinary networks, which do not spike.");
    } else {
        conversion.warn_of_own_class(&genome, "DefaultGenome");
    }
    super::ctrnn::time_constants(conversion, &genome, dt)
}

fn shape(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    match &*entry.key {
        "num_inputs" | "num_outputs" => {
            let Problem { inputs, outputs, .. } = &mut conversion.problem;
            *(if entry.key == "num_inputs" { inputs } else { outputs }) =
                Some(entry.number()? as usize);
            let advice = format!(
                "{} = {} comes from the task, or from Neat::new(inputs, outputs)",
                entry.key,
                entry.number()?
            );
            conversion.note(entry, Fate::Unused, &advice);
            conversion.remarks.push(advice);
        }
        "num_hidden" => conversion.carry(entry, "genome.start_hidden", entry.number()?)?,
        "feed_forward" => {
            conversion.carry(entry, "genome.recurrent", !entry.flag()?)?;
            if !entry.flag()? {
                conversion.carry(entry, "genome.synchronous", true)?;
            }
        }
        "initial_connection" => start(conversion, entry, genome)?,
        _ => {}
    }
    Ok(())
}

fn start(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    let has_hidden = genome.number("num_hidden")?.is_some_and(|count| count > 0.0);
    let words = entry.words();
    let kind = words.first().map_or("", String::as_str);
    let start = match kind {
        "unconnected" => Start::Unconnected,
        "fs_neat" | "fs_neat_nohidden" => Start::OneInput,
        "fs_neat_hidden" => Start::OneInputToAll,
        "full" | "full_nodirect" | "partial" | "partial_nodirect" if has_hidden => Start::Layered,
        "full" | "full_nodirect" | "partial" | "partial_nodirect" => Start::Full,
        "full_direct" | "partial_direct" => Start::Full,
        _ => {
            let cure =
                "write unconnected, fs_neat, full or partial, with any of neat-python's endings";
            return Err(entry.refuse(cure));
        }
    };
    conversion.carry(entry, "genome.start", json!(start))?;
    if kind.starts_with("partial") {
        let share = words.get(1).and_then(|share| share.parse::<f64>().ok());
        let share = share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| {
            entry.refuse(format_args!("add the share of links, from 0 to 1, as in {kind} 0.5"))
        })?;
        conversion.carry(entry, "genome.start_share", share)?;
    }
    Ok(())
}

fn structural_mutation(
    conversion: &mut Conversion,
    entry: &Entry,
    genome: &Section,
) -> Result<(), Error> {
    const SEVERAL: &str = "a child may have several structural mutations";
    let is_single = || genome.get("single_structural_mutation").map_or(Ok(false), Entry::flag);
    if entry.key == "single_structural_mutation" {
        conversion.note_same_if(!is_single()?, entry, SEVERAL);
    }
    let Some(&(_, key, difference)) = STRUCTURAL.iter().find(|(name, ..)| entry.key == *name)
    else {
        return Ok(());
    };
    let mut total = 0.0;
    for (name, ..) in STRUCTURAL {
        total += genome.get(name).map_or(Ok(0.0), Entry::chance)?;
    }
    let chance = entry.chance()?;
    if is_single()? && total > 1.0 {
        let why = "the four chances are scaled to a sum of 1, as single_structural_mutation does";
        return conversion.approximate(entry, key, rounded(chance / total), why);
    }
    match difference {
        Some(why) if chance > 0.0 => conversion.approximate(entry, key, chance, why),
        _ => conversion.carry(entry, key, chance),
    }
}

fn distance(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    let excess =
        genome.get("compatibility_excess_coefficient").filter(|cost| cost.word() != "auto");
    match &*entry.key {
        "compatibility_disjoint_coefficient" => {
            if excess.is_none() {
                conversion.set(entry, "compatibility.excess", entry.number()?)?;
            }
            let why = "nodes are not counted, and a bias counts as a link";
            conversion.approximate(entry, "compatibility.disjoint", entry.number()?, why)?;
        }
        "compatibility_excess_coefficient" if excess.is_some() => {
            conversion.carry(entry, "compatibility.excess", entry.number()?)?
        }
        "compatibility_excess_coefficient" => conversion.note(
            entry,
            Fate::Carried,
            "compatibility.excess is as compatibility.disjoint",
        ),
        "compatibility_weight_coefficient" => {
            let why = "it scales the mean gap of matching links";
            conversion.approximate(entry, "compatibility.weight", entry.number()?, why)?
        }
        "compatibility_include_node_genes" => {
            conversion.note_same_if(!entry.flag()?, entry, "nodes are not counted")
        }
        "compatibility_enable_penalty" => conversion.note_same_if(
            entry.number()? == 0.0,
            entry,
            "disabled links count as others do",
        ),
        _ => {}
    }
    Ok(())
}

fn weights(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    // One draw decides: it nudges below the first rate, and replaces below their sum.
    let rates = || -> Result<(f64, f64), Error> {
        let nudged = genome.get("weight_mutate_rate").map_or(Ok(MUTATE_RATE), Entry::chance)?;
        let replaced = genome.get("weight_replace_rate").map_or(Ok(0.0), Entry::chance)?;
        Ok((nudged, replaced.min(1.0 - nudged)))
    };
    match &*entry.key {
        "weight_mutate_power" => conversion.carry(entry, "genome.weight_step", entry.number()?)?,
        "weight_mutate_rate" => {
            let (nudged, replaced) = rates()?;
            conversion.carry(entry, "genome.mutated_share", rounded(nudged + replaced))?
        }
        "weight_replace_rate" => match rates()? {
            (_, 0.0) => conversion.carry(entry, "genome.redraw_weight", 0)?,
            (nudged, replaced) => conversion.approximate(
                entry,
                "genome.redraw_weight",
                rounded(replaced / (nudged + replaced)),
                "it is a share of the weights that change, and they are redrawn at the size of a step",
            )?,
        },
        "weight_init_mean" => conversion.carry(entry, "genome.new_weight_mean", entry.number()?)?,
        "weight_init_stdev" => {
            spread(conversion, entry, genome.get("weight_init_type"), "genome.new_weight")?
        }
        "weight_init_type" | "bias_init_type" => {
            conversion.note_same_if(is_uniform(entry), entry, "starting values are uniform")
        }
        "weight_max_value" | "weight_min_value" => {
            let low = genome.number("weight_min_value")?.unwrap_or(0.0);
            let high = genome.number("weight_max_value")?.unwrap_or(0.0);
            let cap = low.abs().max(high.abs());
            if low == -high && cap <= MAX_WEIGHT {
                conversion.carry(entry, "genome.weight_cap", cap)?
            } else {
                let why = "one bound serves both signs";
                conversion.approximate(entry, "genome.weight_cap", cap.min(MAX_WEIGHT), why)?
            }
        }
        "enabled_mutate_rate" => {
            rate_for_each(conversion, entry, "genome.toggle_link", "link")?;
        }
        "enabled_default" => {
            let is_enabled = entry.flag().is_ok_and(|flag| flag);
            conversion.note_same_if(is_enabled, entry, "new links are enabled")
        }
        _ => {}
    }
    Ok(())
}

fn biases(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    if !entry.key.starts_with("bias_") {
        return Ok(());
    }
    if genome.constant("bias")? == Some(0.0) {
        return conversion.carry(entry, "genome.bias_input", 0);
    }
    match &*entry.key {
        "bias_init_mean" => conversion.carry(entry, "genome.start_bias_mean", entry.number()?)?,
        "bias_init_stdev" => {
            spread(conversion, entry, genome.get("bias_init_type"), "genome.start_bias")?
        }
        "bias_init_type" => {}
        _ => {
            let rule =
                "a bias is a link: it evolves as weights do, and mutation gives a new node one";
            conversion.note(entry, Fate::Approximated, rule)
        }
    }
    Ok(())
}

/// What evolves in neat-python, and is the same for every node here.
fn fixed_traits(conversion: &mut Conversion, entry: &Entry, genome: &Section) -> Result<(), Error> {
    if entry.key.starts_with("response_") {
        let is_one = genome.constant("response")? == Some(1.0);
        conversion.note_same_if(is_one, entry, "every response is 1");
    } else if entry.key.starts_with("aggregation_") {
        let only_sums = |key| genome.get(key).is_none_or(|names| names.word() == "sum");
        let uses_options = named_default(genome, "aggregation_default").is_none()
            || genome.number("aggregation_mutate_rate")?.is_some_and(|rate| rate > 0.0);
        let all_sum = named_default(genome, "aggregation_default")
            .is_none_or(|default| default.word() == "sum")
            && (!uses_options || only_sums("aggregation_options"));
        conversion.note_same_if(all_sum, entry, "evolved nodes always sum");
    }
    Ok(())
}

fn activations(conversion: &mut Conversion, genome: &Section) -> Result<(), Error> {
    let default = named_default(genome, "activation_default");
    let options = genome.get("activation_options");
    let rate = genome.get("activation_mutate_rate");
    let mutates = rate.map_or(Ok(0.0), Entry::chance)? > 0.0;
    if let Some(entry) = rate {
        rate_for_each(
            conversion,
            entry,
            "genome.change_activation",
            "node, and outputs keep theirs",
        )?;
    }

    let choices = options.map(built_in).unwrap_or_default();
    let is_drawn = default.is_none() && choices.len() > 1;
    let mut starting = default.map_or_else(|| choices.clone(), built_in);
    if starting.is_empty() {
        starting.push(choices.first().copied().unwrap_or(Activation::Sigmoid));
    }
    let mut settings = vec![("genome.hidden_activations", json!(starting))];
    if is_drawn {
        settings.push(("genome.draw_activations", json!(true)));
    } else {
        settings.push(("genome.output_activation", json!(starting[0])));
    }
    if let Some(entry) = default.or(options) {
        settings.iter().try_for_each(|(key, value)| record(conversion, entry, key, value))?;
    }
    match (default, genome.get("activation_default"), options) {
        (None, Some(random), Some(_)) => {
            conversion.note(random, Fate::Carried, "each node draws from activation_options")
        }
        (Some(_), _, Some(options)) if mutates => {
            record(conversion, options, "genome.changed_activations", &json!(choices))?
        }
        (Some(_), _, Some(options)) => {
            conversion.note(options, Fate::Carried, "none is drawn, as activations do not mutate")
        }
        _ => {}
    }
    Ok(())
}

/// Sets what a list of activations became. Users register functions of their own, which a file
/// only names.
fn record(
    conversion: &mut Conversion,
    names: &Entry,
    key: &'static str,
    value: &serde_json::Value,
) -> Result<(), Error> {
    let mut unknown = names.words();
    unknown.retain(|name| activation_named(name).is_none());
    if unknown.is_empty() {
        return conversion.carry(names, key, value);
    }
    let unknown = format!("{:.60}", unknown.join(" "));
    conversion.warn(&format!(
        "Activations that neat-python does not build in are left out: {unknown:?}."
    ));
    conversion.approximate(names, key, value, "functions of your own are left out")
}

fn built_in(names: &Entry) -> Vec<Activation> {
    names.words().iter().filter_map(|name| activation_named(name)).collect()
}

/// The function that new nodes take, unless they draw one, as they do if the key is missing.
fn named_default<'a>(genome: &'a Section, key: &str) -> Option<&'a Entry> {
    genome.get(key).filter(|entry| !["random", "none"].contains(&&*entry.word()))
}

/// Converts the deviation of starting values to the bound of a uniform draw.
fn spread(
    conversion: &mut Conversion,
    deviation: &Entry,
    init_type: Option<&Entry>,
    key: &'static str,
) -> Result<(), Error> {
    let size = deviation.number()?.abs();
    if size == 0.0 || init_type.is_some_and(is_uniform) {
        // neat-python's uniform draw reaches two deviations each way.
        conversion.carry(deviation, key, 2.0 * size)
    } else {
        let why = "uniform, with the same deviation";
        conversion.approximate(deviation, key, (size * 3f64.sqrt()) as f32, why)
    }
}

fn is_uniform(init_type: &Entry) -> bool {
    init_type.word().contains("uniform")
}

/// Converts a chance that neat-python takes once for each `gene`.
fn rate_for_each(
    conversion: &mut Conversion,
    entry: &Entry,
    key: &'static str,
    gene: &str,
) -> Result<(), Error> {
    match entry.chance()? {
        0.0 => conversion.carry(entry, key, 0),
        chance => {
            let why = format!("the chance is for each child, not each {gene}");
            conversion.approximate(entry, key, chance, &why)
        }
    }
}

/// To six places, so that 0.8 + 0.1 reads as 0.9.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}
