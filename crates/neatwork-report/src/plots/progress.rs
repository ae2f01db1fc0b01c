//! A run over time: fitness, species and size.

use std::collections::BTreeMap;

use maud::html;
use neatwork::{
    Outcome,
    core::Curves,
    evolve::{Objective, Record},
    experiment::statistics::student_interval,
    figures::{count, counted},
};

use crate::{
    Figure, History,
    chart::{Chart, colour, path, rectangle},
    figure::px,
    key::Entry,
    scale::Scale,
};

pub(crate) const FITNESS: &str = "Fitness";
const HEIGHT: f64 = 190.0;
/// The species plot has at most this many columns, and this many bands in each.
const COLUMNS: usize = 300;
const BANDS: usize = 64;

/// A name, a class and the value to plot.
type Series = (&'static str, &'static str, fn(&Record) -> f64);

/// A noisy champion's fitness, as the run reports it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    fitness: f64,
    /// Student's, at 95%.
    pub interval: [f64; 2],
}

impl Estimate {
    fn of<G, P>(outcome: &Outcome<G, P>) -> Option<Self> {
        let error =
            outcome.standard_error.filter(|&error| error > 0.0 && outcome.self_play.is_none())?;
        let interval = student_interval(outcome.fitness, error, outcome.samples as usize)?;
        interval
            .iter()
            .all(|end| end.is_finite())
            .then_some(Self { fitness: outcome.fitness, interval })
    }
}

/// What a run's outcome adds to the plots of its history.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    pub estimate: Option<Estimate>,
    /// Whether the genomes are those of HyperNEAT's pattern networks.
    has_pattern: bool,
    /// Whether the fitness is the first of several objectives.
    has_objectives: bool,
    /// The evaluations up to the first solution.
    solved_at: Option<u64>,
    objective: Option<Objective>,
    /// Whether the opponents kept changing, so that a curve of fitness would mislead.
    is_self_play: bool,
}

impl Context {
    pub fn of<G, P>(outcome: &Outcome<G, P>) -> Self {
        Self {
            estimate: Estimate::of(outcome),
            has_pattern: outcome.pattern.is_some(),
            has_objectives: !outcome.front.is_empty() && !outcome.front_counts_connections,
            solved_at: outcome.solved_at,
            objective: Some(outcome.settings.goal.objective),
            is_self_play: outcome.self_play.is_some(),
        }
    }
}

/// The plots of fitness and, if the run has them, species and size.
pub(crate) fn figures(history: &History, context: Context) -> Vec<Figure> {
    let has = |test: fn(&Record) -> bool| history.records().iter().any(test);
    let mut figures = Vec::from_iter((!context.is_self_play).then(|| fitness(history, context)));
    figures.extend(has(|record| !record.species.is_empty()).then(|| species(history)));
    figures.extend(has(|record| record.mean_connections > 0.0).then(|| size(history, context)));
    figures
}

fn over_evaluations(records: &[Record]) -> (Scale, &'static str) {
    (
        Scale::counting(records.iter().map(|record| record.evaluations).max().unwrap_or(1) as f64),
        "evaluations",
    )
}

fn lines(
    axis: &str,
    records: &[Record],
    series: &[Series],
    scale: impl Fn(&[f64]) -> Scale,
) -> Chart {
    let values: Vec<f64> =
        series.iter().flat_map(|(.., value)| records.iter().map(value)).collect();
    let legend: Vec<_> = series.iter().map(|&(name, class, _)| Entry::line(class, name)).collect();
    let mut chart = Chart::new(over_evaluations(records), (scale(&values), axis), HEIGHT, &legend);
    for (_, class, value) in series.iter().rev() {
        chart.line(class, records.iter().map(|record| (record.evaluations as f64, value(record))));
    }
    let mut labelled = f64::MIN;
    for added in
        records.windows(2).filter(|pair| pair[1].stage > pair[0].stage).map(|pair| &pair[1])
    {
        let ([x, _], [_, bottom], [_, top]) = (
            chart.at(added.evaluations as f64, 0.0),
            chart.at_shares(0.0, 0.0),
            chart.at_shares(0.0, 1.0),
        );
        let has_room = x - labelled > 20.0;
        labelled = if has_room { x } else { labelled };
        chart.add(html! {
            path.axis.dashed d={ "M" (x) " " (bottom) "V" (top) } {}
            @if has_room { text.middle.muted x=(x) y=(top - 2.0) { (added.stage + 1) } }
        });
    }
    chart
}

/// The scale that fits all the `values`, unless a linear one gives the champion's climb twice the
/// height. One lucky score near 0 would otherwise stretch a logarithmic axis by decades.
fn fitness_scale(values: &[f64], records: &[Record], objective: Objective) -> Scale {
    let climb = |scale: &Scale| {
        let height = |record: &Record| objective.orient(scale.share(record.best));
        let lowest = records.iter().map(height).fold(f64::INFINITY, f64::min);
        records.last().map_or(0.0, |last| height(last) - lowest)
    };
    let (fitting, linear) = (Scale::fitting(values), Scale::linear(values.iter().copied()));
    if climb(&linear) > 2.0 * climb(&fitting) { linear } else { fitting }
}

/// Marks the moment of solving, and returns the caption's words for it.
fn mark_solution(chart: &mut Chart, history: &History, evaluations: u64) -> String {
    let [x, _] = chart.at(evaluations as f64, 0.0);
    let ([left, bottom], [right, top]) = (chart.at_shares(0.0, 0.0), chart.at_shares(1.0, 1.0));
    let is_late = x > left.midpoint(right);
    // The word is inside the plot, since the stages' numbers are above it.
    chart.add(html! {
        path.outline.solved d={ "M" (x) " " (bottom) "V" (top) } {}
        text.haloed.end[is_late] x=(px(x + if is_late { -5.0 } else { 5.0 })) y=(px(bottom - 6.0)) { "solved" }
    });
    let generation = history.generation_of(evaluations);
    format!(
        " The upright line marks where it was solved: after {}{}.",
        counted(evaluations, "evaluation"),
        generation.map(|number| format!(", in generation {}", count(number))).unwrap_or_default()
    )
}

fn fitness(history: &History, context: Context) -> Figure {
    let Context { estimate, has_objectives, solved_at, objective, .. } = context;
    let series: [Series; 3] = [
        ("champion", "c0", |record| record.best),
        ("generation's best", "c1 thin", |record| record.generation_best),
        ("generation's mean", "c2 thin", |record| record.mean),
    ];
    let ends = Vec::from_iter(estimate.iter().flat_map(|estimate| estimate.interval));
    let scale = |values: &[f64]| {
        let objective = objective.unwrap_or(Objective::Maximize);
        fitness_scale(&[values, &ends].concat(), history.records(), objective)
    };
    let mut chart = lines("fitness", history.records(), &series, scale);
    let mut caption = String::from("The champion is the best network found so far.");
    if has_objectives {
        caption += " Fitness is the first objective alone.";
    }
    let recorded = history.records().last().map_or(0, |last| last.evaluations);
    if let Some(evaluations) = solved_at.filter(|&evaluations| evaluations <= recorded) {
        caption += &mark_solution(&mut chart, history, evaluations);
    }
    if let Some(Estimate { fitness, interval }) = estimate {
        let ([x, y], bar) =
            (chart.at(f64::MAX, fitness), interval.map(|end| chart.at(f64::MAX, end)));
        chart.add(
            html! { path.outline.bold d=(path(bar)) {} circle.fill.solid cx=(x) cy=(y) r="3.5" {} },
        );
        caption += " Scores are noisy, so a generation's best is partly luck, and must win fresh evaluations to \
            become champion. The champion's line is the mean of such evaluations once it has any, so it can lag \
            and fall. The dot and bar are the headline's fitness and 95% interval.";
    }
    let nans = (history.nans() > 0).then(|| {
        format!(
            " {} gave NaN, which ranks last and is left out of the mean.",
            counted(history.nans(), "evaluation")
        )
    });
    let starts: Vec<String> = history.stage_starts().iter().take(30).map(u64::to_string).collect();
    let stages = (!starts.is_empty()).then(|| {
        format!(" Dashed lines mark where a stage was added: in generation {}.", starts.join(", "))
    });
    caption.extend(nans.into_iter().chain(stages));
    chart.finish(FITNESS).captioned(caption)
}

fn size(history: &History, context: Context) -> Figure {
    let series: [Series; 4] = [
        ("links", "c0", |record| record.champion_size.connections as f64),
        ("mean links", "c0 thin dashed", |record| record.mean_connections),
        ("hidden nodes", "c1", |record| record.champion_size.hidden_nodes as f64),
        ("mean hidden nodes", "c1 thin dashed", |record| record.mean_hidden_nodes),
    ];
    let from_zero = |values: &[f64]| Scale::linear(values.iter().copied().chain([0.0, 5.0]));
    let whose = match context.has_pattern {
        true => "These are the pattern networks, not the networks that they make.",
        false => "Sizes are before pruning, so they can exceed the headline's.",
    };
    lines("count", history.records(), &series, from_zero).finish("Network size").captioned(format!(
        "Solid lines are the champion, and dashed ones each generation's mean. Links include biases. {whose}"
    ))
}

fn species(history: &History) -> Figure {
    let records = history.records();
    let mut chart = Chart::new(
        over_evaluations(records),
        (Scale::percent(), "share of the generation"),
        HEIGHT + 16.0,
        &[],
    );
    let mut bands: BTreeMap<String, String> = BTreeMap::new();
    let mut start = 0.0;
    for record in records.chunks(records.len().div_ceil(COLUMNS).max(1)).filter_map(<[_]>::last) {
        let end = record.evaluations as f64;
        let total: f64 = record.species.iter().map(|species| species.members as f64).sum();
        let mut below = 0.0;
        for group in record.species.chunks(record.species.len().div_ceil(BANDS).max(1)) {
            let above = below
                + group.iter().map(|species| species.members as f64).sum::<f64>() / total.max(1.0);
            let class = if group[0].id.0 == 0 {
                "neutral".into()
            } else {
                colour((group[0].id.0 - 1) as usize % 8)
            };
            *bands.entry(class).or_default() +=
                &rectangle(chart.at(start, below), chart.at(end, above));
            below = above;
        }
        start = end;
    }
    chart.add(
        html! { @for (class, data) in &bands { path class={ "fill band " (class) } d=(data) {} } },
    );
    let most = records
        .iter()
        .map(|record| record.species.iter().filter(|species| species.id.0 > 0).count())
        .max()
        .unwrap_or(0);
    let guests = if bands.contains_key("neutral") {
        " Grey is validation, a starting network, or the best being scored again."
    } else {
        ""
    };
    chart.finish("Species").captioned(format!(
        "Each band is a species, with at most {most} alive at once. Colours repeat.{guests}"
    ))
}

pub(crate) fn curves(title: &str, Curves { axes, series }: &Curves) -> Figure {
    let points = || series.iter().flat_map(|(_, points)| points);
    let across =
        Scale::counting(points().map(|[x, _]| *x).filter(|x| x.is_finite()).fold(0.0, f64::max));
    let up = Scale::fitting(&points().map(|[_, y]| *y).collect::<Vec<_>>());
    let legend: Vec<_> = series
        .iter()
        .enumerate()
        .map(|(index, (name, _))| Entry::line(colour(index), name))
        .collect();
    let mut chart = Chart::new((across, &axes[0]), (up, &axes[1]), HEIGHT, &legend);
    for ((_, points), Entry { class, .. }) in series.iter().zip(&legend) {
        chart.line(
            class,
            points.iter().step_by(points.len().div_ceil(2 * COLUMNS).max(1)).map(|&[x, y]| (x, y)),
        );
    }
    chart.finish(title)
}
