//! A run of self-play: its champions' ratings, and who beats whom.

use maud::html;
use neatwork::{
    core::{Axis, HeatMap},
    figures::count,
    self_play::{Rated, Side, Standings},
};

use super::{
    heat_map::heat_map,
    network::{Values, draw},
    shading::Shading,
};
use crate::{
    Figure,
    chart::{Chart, colour},
    key::Entry,
    scale::Scale,
};

const HEIGHT: f64 = 190.0;
/// About this many champions are named along a side of the table.
const TICKS: usize = 6;

pub(crate) fn figures(standings: &Standings) -> Vec<Figure> {
    let second = standings.second_champion.as_ref();
    let second = second
        .and_then(|network| draw("The second player's champion", network, Values::Hidden).ok());
    let rating = over_time(standings, "Rating", "rating", |player| player.rating).map(|figure| {
        figure.captioned(
            "Each dot is a champion of its time, and a large one was chosen. The difference of two ratings is \
            about the mean result between those players. Ratings come from games within this run, so they say \
            nothing about other opponents.",
        )
    });
    let fixed = over_time(standings, "Against the fixed opponent", "mean result", |player| {
        player.against_fixed
    });
    let fixed = fixed.map(|figure| {
        figure.captioned("Most dots rest on a few dozen games, so they are partly luck.")
    });
    [second, rating, fixed, who_beats_whom(standings)].into_iter().flatten().collect()
}

fn of_side(standings: &Standings, side: Side) -> impl Iterator<Item = (usize, &Rated)> + Clone {
    standings.players.iter().enumerate().filter(move |(_, player)| player.side == side)
}

/// A line for each side, if anyone has a `value`.
fn over_time(
    standings: &Standings,
    title: &str,
    axis: &str,
    value: fn(&Rated) -> Option<f64>,
) -> Option<Figure> {
    let points =
        |side| of_side(standings, side).filter_map(|(_, player)| Some((player, value(player)?)));
    let sides = [(Side::First, "first player"), (Side::Second, "second player")];
    let sides =
        Vec::from_iter(sides.into_iter().filter(|&(side, _)| points(side).next().is_some()));
    let legend =
        sides.iter().enumerate().map(|(index, (_, name))| Entry::line(colour(index), *name));
    let legend = Vec::from_iter(legend.filter(|_| sides.len() > 1));
    let across = Scale::counting(standings.players.last()?.games.max(1) as f64);
    let up = Scale::linear(standings.players.iter().filter_map(value).chain([0.0]));
    let mut chart = Chart::new((across, "games"), (up, axis), HEIGHT, &legend);
    for (index, &(side, _)) in sides.iter().enumerate() {
        chart
            .line(&colour(index), points(side).map(|(player, value)| (player.games as f64, value)));
        for (player, value) in points(side) {
            let ([x, y], radius) =
                (chart.at(player.games as f64, value), if player.is_champion { 6.0 } else { 2.5 });
            chart.add(
                html! { circle class={ "fill " (colour(index)) } cx=(x) cy=(y) r=(radius) {} },
            );
        }
    }
    (!sides.is_empty()).then(|| chart.finish(title))
}

fn who_beats_whom(standings: &Standings) -> Option<Figure> {
    let is_alike = standings.second_champion.is_none();
    let [own, rivals] = [Side::First, if is_alike { Side::First } else { Side::Second }]
        .map(|side| of_side(standings, side));
    let row = |(_, player): (usize, &Rated)| {
        Vec::from_iter(rivals.clone().map(|(rival, _)| {
            player.results[rival]
                .map_or(f32::NAN, |result| (result as f32).clamp(f32::MIN, f32::MAX))
        }))
    };
    let rows = Vec::from_iter(own.clone().map(row));
    let most = rows.iter().flatten().map(|result| result.abs()).fold(0.0, f32::max);
    let axis = |label: &str, players: Vec<(usize, &Rated)>| {
        let share = |at: usize| (at as f32 + 0.5) / players.len() as f32;
        let ticks = players.iter().enumerate().step_by(players.len().div_ceil(TICKS).max(1));
        Axis {
            label: label.into(),
            ticks: ticks.map(|(at, (_, player))| (share(at), count(player.games))).collect(),
        }
    };
    let [across, up] =
        if is_alike { ["opponent", "player"] } else { ["second player", "first player"] };
    let axes = [(across, rivals.collect()), (up, own.collect())]
        .map(|(name, all)| axis(&format!("{name}, by the games before it"), all));
    let map =
        HeatMap { rows, axes, measure: format!("the {up}'s mean result"), range: [-most, most] };
    let reading = match is_alike {
        true => {
            "Where later champions beat earlier ones, each side of the diagonal has one colour. Stripes along it show a game that cycles."
        }
        false => {
            "In an arms race, each side does better against the other's earlier champions. Stripes show a game that cycles."
        }
    };
    (most > 0.0).then(|| {
        heat_map("Who beats whom", &map, Shading::Signed(most)).captioned(format!(
            "{reading} A cell rests on few games, and is blank if those were level or none."
        ))
    })
}
