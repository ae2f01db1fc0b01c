//! A Pareto front, two objectives at a time.

use maud::html;
use neatwork::{
    FrontMember, Outcome, Phenotype,
    core::Symbol,
    evolve::Noise,
    figures::{counted, distinct, fitness},
};

use super::network::{self, Values};
use crate::{
    Figure,
    chart::{Chart, path},
    key::Entry,
    scale::Scale,
};

const HEIGHT: f64 = 240.0;
/// Every pair of this many objectives is plotted.
const MOST_OBJECTIVES: usize = 4;
/// A larger front is sampled evenly.
const MOST_POINTS: usize = 1000;
/// A solver with more links, as a substrate can make, is not drawn.
const MOST_LINKS: usize = 100_000;

/// An axis's name, its scale, and each member's value on it.
struct Axis {
    name: String,
    scale: Scale,
    values: Vec<f64>,
    /// The standard error of each, or 0.
    errors: Vec<f64>,
}

impl Axis {
    /// The ends of the members' error bars.
    fn ends(&self) -> Vec<f64> {
        self.values.iter().zip(&self.errors).flat_map(|(x, error)| [x - error, x + error]).collect()
    }
}

/// The front in a few words, for the headline.
pub(crate) fn sentence<G, P>(outcome: &Outcome<G, P>) -> Option<String> {
    let members = counted(outcome.front.len() as u64, "member");
    let solver = outcome.smallest_solver().map(|solver| {
        format!(
            ", and its smallest solver has {}",
            counted(solver.size.connections as u64, "connection")
        )
    });
    (!outcome.front.is_empty())
        .then(|| format!(" The front has {members}{}.", solver.unwrap_or_default()))
}

/// The network of the smallest solver.
pub(crate) fn solver<G, P: Phenotype<G>>(outcome: &Outcome<G, P>) -> Option<Figure> {
    let number = smallest_solver(outcome)?;
    let member = Some(&outcome.front[number]).filter(|one| one.size.connections <= MOST_LINKS)?;
    let figure =
        network::draw("The smallest solver", member.network.as_network()?, Values::Hidden).ok()?;
    let caption = format!("It is number {} of the front. {}", number + 1, figure.caption);
    Some(figure.captioned(caption))
}

/// Its place in the front.
fn smallest_solver<G, P>(outcome: &Outcome<G, P>) -> Option<usize> {
    let solver = outcome.smallest_solver()?;
    outcome.front.iter().position(|member| std::ptr::eq(member, solver))
}

pub(crate) fn figures<G, P>(outcome: &Outcome<G, P>) -> Vec<Figure> {
    let front = &outcome.front;
    let Some(count) = front.first().map(|member| member.objectives.len()) else {
        return Vec::new();
    };
    let objective = |index: usize, name: String| {
        let value = |one: &FrontMember<G, P>| one.objectives.get(index).map_or(f64::NAN, |&x| x);
        let values: Vec<f64> = front.iter().map(value).collect();
        let error = |one: &FrontMember<G, P>| {
            one.standard_errors.get(index).copied().filter(|x| x.is_finite())
        };
        let errors = front.iter().map(|one| error(one).unwrap_or(0.0)).collect();
        let axis = Axis { name, scale: Scale::linear([]), values, errors };
        Axis { scale: Scale::linear(axis.ends()), ..axis }
    };
    let is_noisy = outcome.noise == Noise::Present;
    let mut warnings = String::from(match is_noisy {
        true if front.iter().any(|member| member.samples > 0) => {
            " Each is the mean of fresh evaluations, with bars of one standard error, so some may seem to beat others."
        }
        true => " Each was scored once and scores are noisy, so these are partly luck.",
        false => "",
    });
    warnings += " Where dots look level, the table has the digits that part them.";
    if outcome.smallest_solver().is_some() {
        warnings += " The ring is on the smallest solver.";
    }
    if front.iter().flat_map(|member| &member.objectives).any(|value| value.is_infinite()) {
        warnings += " An infinite value lies on the edge.";
    }
    if outcome.front_counts_connections {
        let sizes = objective(1, "connections".into());
        let values = Vec::from_iter(sizes.values.iter().map(|x| x.abs()));
        let scale = Scale::counting(values.iter().copied().fold(0.0, f64::max) + 1.0);
        let mut fitness = objective(0, "fitness".into());
        fitness.scale = Scale::fitting(&fitness.ends());
        let figure = plot(outcome, Axis { scale, values, ..sizes }, fitness);
        let claim = " No network of the run scored as well as one of them with fewer connections.";
        let claim = if is_noisy { "" } else { claim };
        return vec![figure.captioned(format!("A dot is a member.{claim}{warnings}"))];
    }
    let numbered = |index: usize| objective(index, format!("objective {}", index + 1));
    let pairs = (1..count.min(MOST_OBJECTIVES)).flat_map(|y| (0..y).map(move |x| (x, y)));
    let way = if outcome.settings.goal.objective.orient(1.0) > 0.0 { "More" } else { "Less" };
    let claim = format!(", which nothing in the run beat in all {count} objectives");
    let claim = if is_noisy { "" } else { &claim };
    let caption = format!("A dot is a member{claim}. {way} is better.{warnings}");
    pairs.map(|(x, y)| plot(outcome, numbered(x), numbered(y)).captioned(&caption)).collect()
}

fn plot<G, P>(outcome: &Outcome<G, P>, x: Axis, y: Axis) -> Figure {
    let (front, smallest) = (&outcome.front, smallest_solver(outcome));
    // Rounded alike, the larger of two members would seem to gain nothing.
    let [across, up] = [&x, &y].map(|axis| {
        let with_error = |(text, &error)| {
            if error > 0.0 { format!("{text} ± {}", fitness(error)) } else { text }
        };
        Vec::from_iter(distinct(&axis.values).into_iter().zip(&axis.errors).map(with_error))
    });
    let legend = [("solved", "c2"), ("not solved", "c0")]
        .map(|(name, class)| Entry::new(Symbol::Disc, class, name));
    let legend = if front.iter().any(|member| member.solved) { &legend[..] } else { &[] };
    let mut chart = Chart::new((x.scale, &x.name), (y.scale, &y.name), HEIGHT, legend);
    let radius = if front.len() > 30 { 2.5 } else { 4.5 };
    let stride = front.len().div_ceil(MOST_POINTS);
    let shown = front
        .iter()
        .enumerate()
        .filter(|&(index, _)| index % stride == 0 || Some(index) == smallest);
    for (index, member) in shown.clone() {
        let (at_x, at_y) = (x.values[index], y.values[index]);
        for [dx, dy] in [[x.errors[index], 0.0], [0.0, y.errors[index]]] {
            if dx + dy > 0.0 {
                let ends = [chart.at(at_x - dx, at_y - dy), chart.at(at_x + dx, at_y + dy)];
                chart.add(html! { path.axis d=(path(ends)) {} });
            }
        }
        let [cx, cy] = chart.at(at_x, at_y);
        chart.add(html! {
            circle class={ "fill " (if member.solved { "c2" } else { "c0" }) } cx=(cx) cy=(cy) r=(radius) {
                title { "Number " (index + 1) ": " (across[index]) ", " (up[index]) }
            }
            @if Some(index) == smallest { circle.outline cx=(cx) cy=(cy) r=(radius + 3.0) {} }
        });
    }
    let table = html! {
        details {
            summary { "Its members" @if front.len() > MOST_POINTS { ", sampled evenly" } }
            .scrolls { table {
                thead { tr { th { "Number" } th { (y.name) } th { (x.name) } @if !legend.is_empty() { th { "solved" } } } }
                tbody { @for (index, member) in shown {
                    tr {
                        td { (index + 1) } td { (up[index]) } td { (across[index]) }
                        @if !legend.is_empty() { td { (if member.solved { "yes" } else { "no" }) } }
                    }
                } }
            } }
        }
    };
    Figure { table, ..chart.finish(&format!("The front: {} against {}", y.name, x.name)) }
}
