//! An experiment's arms side by side.

use maud::html;
use neatwork::experiment::{Arm, Comparison, statistics::median};

use crate::{
    Figure,
    chart::{Chart, colour, rectangle},
    figure::{label, px},
    key::Entry,
    scale::Scale,
};

/// Beyond this many runs in an arm, evenly spaced ranks stand for them.
const MOST_POINTS: usize = 300;
const ROW_HEIGHT: f64 = 70.0;

/// The values in order, each with its rank from 1.
fn ranked(mut values: Vec<f64>) -> Vec<(f64, usize)> {
    values.sort_by(f64::total_cmp);
    let stride = values.len().div_ceil(MOST_POINTS).max(1);
    let mut kept: Vec<_> = values
        .into_iter()
        .enumerate()
        .map(|(index, value)| (value, index + 1))
        .rev()
        .step_by(stride)
        .collect();
    kept.reverse();
    kept
}

/// The fewest and the most evaluations of any run.
fn effort(comparison: &Comparison) -> [f64; 2] {
    let all = || comparison.arms.iter().flat_map(|arm| &arm.runs).map(|run| run.evaluations.max(1));
    [all().min(), all().max()].map(|count| count.unwrap_or(1) as f64)
}

pub(crate) fn share_solved(comparison: &Comparison) -> Figure {
    let legend: Vec<_> = comparison
        .arms
        .iter()
        .enumerate()
        .map(|(index, arm)| Entry::line(colour(index), &arm.name))
        .collect();
    let [least, most] = effort(comparison);
    let mut chart = Chart::new(
        (Scale::logarithmic(least, most), "evaluations"),
        (Scale::percent(), "runs solved"),
        200.0,
        &legend,
    );
    for (index, arm) in comparison.arms.iter().enumerate() {
        let (mut points, mut share) = (vec![(0.0, 0.0)], 0.0);
        for (evaluations, rank) in ranked(arm.solutions()) {
            points.push((evaluations, share));
            share = rank as f64 / arm.runs.len() as f64;
            points.push((evaluations, share));
        }
        // Nothing is known of an unsolved run beyond its budget.
        let end = if share < 1.0 {
            arm.runs.iter().map(|run| run.evaluations).max().unwrap_or(0) as f64
        } else {
            f64::MAX
        };
        chart.line(&colour(index), points.into_iter().chain([(end, share)]));
    }
    chart
        .finish("Share of runs solved")
        .captioned("How many of an arm's runs had solved the task by each number of evaluations.")
}

pub(crate) fn evaluations(comparison: &Comparison) -> Figure {
    let [least, most] = effort(comparison);
    strips(comparison, (Scale::logarithmic(least, most), "evaluations"), Arm::solutions)
        .finish("Evaluations to a solution")
        .captioned("A dot is a solved run. The box spans the middle half of them, with a bar at the median.")
}

pub(crate) fn fitness(comparison: &Comparison) -> Figure {
    let values = |arm: &Arm| arm.runs.iter().filter_map(|run| run.fitness).collect::<Vec<_>>();
    let all: Vec<f64> = comparison.arms.iter().flat_map(values).collect();
    strips(comparison, (Scale::fitting(&all), "fitness"), values)
        .finish("Champions' fitness")
        .captioned("A dot is a run, solved or not. The box spans the middle half of them, with a bar at the median.")
}

/// A row of dots and a box for each arm, under its name.
fn strips(
    comparison: &Comparison,
    axis: (Scale, &str),
    values: impl Fn(&Arm) -> Vec<f64>,
) -> Chart {
    let count = comparison.arms.len().max(1) as f64;
    let edge = |index: usize| 1.0 - index as f64 / count;
    let (middle, reach) = (|index: usize| edge(index) - 0.62 / count, 0.25 / count);
    let mut chart = Chart::new(axis, (Scale::labelled([]), ""), ROW_HEIGHT * count, &[]);
    for (index, arm) in comparison.arms.iter().enumerate() {
        let mut values = values(arm);
        values.sort_by(f64::total_cmp);
        let at = |value: f64, offset: f64| chart.at(value, middle(index) + offset * reach);
        let half = values.len().div_ceil(2);
        let quartiles = [&values[..half], &values[..], &values[values.len() - half..]].map(median);
        let ([left, top], [right, _]) =
            (chart.at_shares(0.0, edge(index)), chart.at_shares(1.0, 0.0));
        let marks = html! {
            path.grid d={ "M" (left) " " (top) "H" (right) } {}
            text x=(left) y=(px(top + 16.0)) { (label(&arm.name, right - left)) }
            g class=(colour(index % 8)) {
                @for (value, rank) in ranked(values.clone()) {
                    // Steps of the golden ratio spread the dots evenly, and the same way each time.
                    @let [x, y] = at(value, 1.6 * (rank as f64 * 0.618_034).fract() - 0.8);
                    circle.fill.dot cx=(x) cy=(y) r="2.2" {}
                }
            }
            @if let [Some(low), Some(median), Some(high)] = quartiles {
                path.outline d=(rectangle(at(low, -1.0), at(high, 1.0))) {}
                path.outline.bold d=(crate::chart::path([at(median, -1.0), at(median, 1.0)])) {}
            } @else {
                @let [x, y] = chart.at_shares(0.5, middle(index));
                text.middle.muted x=(x) y=(px(y + 4.0)) { "none" }
            }
        };
        chart.add(marks);
    }
    chart
}
