//! A run over time: fitness, species and size.

use std::collections::BTreeMap;

use maud::html;
use neatwork::{core::Curves, evolve::Record, figures::counted};

use crate::{
    Figure, History,
    chart::{Chart, colour, rectangle},
    scale::Scale,
};

const HEIGHT: f64 = 190.0;
/// The species plot has at most this many columns, and this many bands in each.
const COLUMNS: usize = 300;
const BANDS: usize = 64;

/// A name, a class and the value to plot.
type Series = (&'static str, &'static str, fn(&Record) -> f64);

fn over_evaluations(records: &[Record]) -> (Scale, &'static str) {
    (
        Scale::counting(records.iter().map(|record| record.evaluations).max().unwrap_or(1) as f64),
        "evaluations",
    )
}

fn lines(
    title: &str,
    axis: &str,
    records: &[Record],
    series: &[Series],
    scale: fn(&[f64]) -> Scale,
) -> Figure {
    let values: Vec<f64> =
        series.iter().flat_map(|(.., value)| records.iter().map(value)).collect();
    let legend: Vec<_> =
        series.iter().map(|&(name, class, _)| (name.into(), class.into())).collect();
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
        let has_room = x - labelled > 9.0;
        labelled = if has_room { x } else { labelled };
        chart.add(html! {
            path.axis.dashed d={ "M" (x) " " (bottom) "V" (top) } {}
            @if has_room { text.middle.tiny x=(x) y=(top - 2.0) { (added.stage + 1) } }
        });
    }
    chart.finish(title)
}

pub(crate) fn fitness(history: &History) -> Figure {
    let series: [Series; 3] = [
        ("champion", "c0", |record| record.best),
        ("generation's best", "c1 thin", |record| record.generation_best),
        ("generation's mean", "c2 thin", |record| record.mean),
    ];
    let figure = lines("Fitness", "fitness", history.records(), &series, Scale::fitting);
    let nans = (history.nans() > 0).then(|| {
        format!(
            "{} gave NaN, which ranks last and is left out of the mean. ",
            counted(history.nans(), "evaluation")
        )
    });
    let starts: Vec<String> = history.stage_starts().iter().take(30).map(u64::to_string).collect();
    let stages = (!starts.is_empty()).then(|| {
        format!("Dashed lines mark where a stage was added: in generation {}.", starts.join(", "))
    });
    figure.captioned(nans.into_iter().chain(stages).collect::<String>())
}

pub(crate) fn size(history: &History) -> Figure {
    let series: [Series; 4] = [
        ("champion's links", "c0", |record| record.champion_size.connections as f64),
        ("mean links", "c0 thin dashed", |record| record.mean_connections),
        ("champion's hidden nodes", "c1", |record| record.champion_size.hidden_nodes as f64),
        ("mean hidden nodes", "c1 thin dashed", |record| record.mean_hidden_nodes),
    ];
    let from_zero = |values: &[f64]| Scale::linear(values.iter().copied().chain([0.0, 5.0]));
    lines("Network size", "count", history.records(), &series, from_zero)
        .captioned("Links include biases. Sizes are before pruning.")
}

pub(crate) fn species(history: &History) -> Figure {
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
    let legend: Vec<_> =
        series.iter().enumerate().map(|(index, (name, _))| (name.clone(), colour(index))).collect();
    let mut chart = Chart::new((across, &axes[0]), (up, &axes[1]), HEIGHT, &legend);
    for ((_, points), (_, class)) in series.iter().zip(&legend) {
        chart.line(
            class,
            points.iter().step_by(points.len().div_ceil(2 * COLUMNS).max(1)).map(|&[x, y]| (x, y)),
        );
    }
    chart.finish(title)
}
