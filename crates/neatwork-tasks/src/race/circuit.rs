//! Real circuits: CSV rows of x, y, and the widths to the right and the left, along a closed
//! centre line.

use neatwork_core::Point;

use super::track::Track;
use crate::{
    Error, Wall,
    geometry::distance,
    text::{any_lines, formula_error, is_formula_error},
};

/// A circuit is scaled so that its mean width is this.
const WIDTH: f32 = 60.0;
/// The centre line is sampled this far apart, and so many samples lie between waypoints.
const SPACING: f32 = 25.0;
const WAYPOINT_GAPS: std::ops::RangeInclusive<usize> = 5..=9;
const MAX_SAMPLES: usize = 40_000;
/// The most characters of a bad row that its error repeats.
const MAX_QUOTED: usize = 80;

#[derive(Clone, Copy)]
struct Station {
    centre: Point,
    /// To the right and to the left.
    widths: [f32; 2],
    line: usize,
}

pub(super) fn parse(text: &str) -> Result<Track, Error> {
    let rows = read(text)?;
    let stations = resample(&rows)?;
    refuse_crossing(&stations)?;
    let walls = [0, 1]
        .into_iter()
        .flat_map(|side| ring(&edge(&stations, side)).collect::<Vec<_>>())
        .collect();
    let [dx, dy] = direction(&stations, 0);
    let start = (stations[0].centre, libm::atan2f(dy, dx).to_degrees());
    Track::new(
        walls,
        waypoints(&stations),
        start,
        (SPACING * stations.len() as f32) as u64,
        stations[0].line,
    )
}

/// The rows, scaled, with the first at the origin.
fn read(text: &str) -> Result<Vec<Station>, Error> {
    let (mut rows, mut header) = (Vec::new(), None::<([usize; 4], usize)>);
    for (text, line) in any_lines(text).zip(1..) {
        // Where commas do not separate fields, they mark decimals.
        let text =
            if text.contains([';', '\t', '|']) { text.replace(',', ".") } else { text.into() };
        let mut fields: Vec<_> =
            text.split([',', ';', '\t', '|', ' ', '"']).filter(|field| !field.is_empty()).collect();
        let is_comment = text.trim_start().starts_with('#') && !is_formula_error(fields[0]);
        if !is_comment {
            if let Some((order, count)) = header
                && count == fields.len()
            {
                fields = order.map(|column| fields[column]).into();
            }
            if let Some(field) = fields.iter().find(|field| is_formula_error(field)) {
                return Err(formula_error(field, line));
            }
        }
        let numbers: Option<Vec<f64>> =
            fields.iter().map(|field| field.parse().ok().filter(|x: &f64| x.abs() < 1e9)).collect();
        match numbers.as_deref() {
            Some([]) => {}
            Some(&[x, y, right, left]) if right >= 0.0 && left >= 0.0 => {
                rows.push(([x, y, right, left], line))
            }
            None if rows.is_empty()
                && fields.iter().filter(|field| field.parse::<f64>().is_ok()).count() < 3 =>
            {
                header = columns(&fields).or(header)
            }
            None if is_comment => {}
            _ => {
                let fault = "expected x, y, and the widths to the right and left, as four numbers; or a file that starts \"neatwork-track 1\"";
                let found: String = fields.join(" ").chars().take(MAX_QUOTED).collect();
                return Err(Error::Line { line, fault: format!("{fault}; found {found:?}") });
            }
        }
    }
    let mean_width =
        rows.iter().map(|([.., right, left], _)| right + left).sum::<f64>() / rows.len() as f64;
    let Some(&([x0, y0, ..], _)) = rows.first().filter(|_| mean_width > 1e-9) else {
        return Err(Error::Line {
            line: 1,
            fault: "there are no rows of x, y and two widths above 0".into(),
        });
    };
    let scaled = |pair: [f64; 2]| pair.map(|value| (value * f64::from(WIDTH) / mean_width) as f32);
    Ok(rows
        .into_iter()
        .map(|([x, y, right, left], line)| Station {
            centre: scaled([x - x0, y - y0]),
            widths: scaled([right, left]),
            line,
        })
        .collect())
}

/// Where a header puts x, y, right and left, if it names them all, and how many columns it has.
fn columns(fields: &[&str]) -> Option<([usize; 4], usize)> {
    let names: Vec<_> = fields
        .iter()
        .map(|name| name.trim_start_matches('#').to_lowercase())
        .filter(|name| !name.is_empty())
        .collect();
    let find = |matches: fn(&str) -> bool| names.iter().position(|name| matches(name));
    let order = [
        find(|name| name.starts_with('x'))?,
        find(|name| name.starts_with('y'))?,
        find(|name| name.contains("right"))?,
        find(|name| name.contains("left"))?,
    ];
    Some((order, names.len()))
}

/// Stations at even steps round the ring, each in the middle of the road.
fn resample(rows: &[Station]) -> Result<Vec<Station>, Error> {
    let pairs = || {
        rows.iter()
            .zip(rows.iter().cycle().skip(1))
            .map(|(a, b)| (a, b, distance(a.centre, b.centre)))
    };
    let (length, last) =
        (pairs().map(|(.., gap)| f64::from(gap)).sum::<f64>(), rows[rows.len() - 1]);
    let count = (length / f64::from(SPACING)).round() as usize;
    let longest = pairs().take(rows.len() - 1).map(|(.., gap)| gap).fold(WIDTH, f32::max);
    if distance(last.centre, rows[0].centre) > 3.0 * longest {
        return Err(Error::Line {
            line: last.line,
            fault: "the circuit ends far from where it starts; is the file cut short?".into(),
        });
    }
    if !(3 * WAYPOINT_GAPS.end()..=MAX_SAMPLES).contains(&count) {
        let fault = format!(
            "the lap is {:.0} widths long, but must be from 12 to 16,000; are all columns in one unit?",
            length / f64::from(WIDTH)
        );
        return Err(Error::Line { line: last.line, fault });
    }
    let (mut stations, mut covered) = (Vec::new(), 0.0);
    for (a, b, gap) in pairs() {
        let due =
            |stations: &Vec<_>| (stations.len() as f64 * length / count as f64 - covered) as f32;
        while stations.len() < count && due(&stations) < gap {
            let between = |a: [f32; 2], b: [f32; 2]| {
                [0, 1].map(|i| a[i] + (b[i] - a[i]) * due(&stations) / gap)
            };
            let station = Station {
                centre: between(a.centre, b.centre),
                widths: between(a.widths, b.widths),
                line: a.line,
            };
            stations.push(station);
        }
        covered += f64::from(gap);
    }
    let centred = |(index, station): (usize, &Station)| {
        let [right, left] = station.widths;
        Station {
            centre: beside(&stations, index, (left - right) / 2.0),
            widths: [left.midpoint(right); 2],
            ..*station
        }
    };
    Ok(stations.iter().enumerate().map(centred).collect())
}

fn direction(stations: &[Station], index: usize) -> Point {
    let [before, after] =
        [stations.len() - 1, 1].map(|offset| stations[(index + offset) % stations.len()].centre);
    [0, 1].map(|axis| (after[axis] - before[axis]) / distance(before, after).max(1e-6))
}

/// The point that is so far to the left of a station.
fn beside(stations: &[Station], index: usize, leftwards: f32) -> Point {
    let ([x, y], [dx, dy]) = (stations[index].centre, direction(stations, index));
    [x - leftwards * dy, y + leftwards * dx]
}

/// One side's corners. Inside a tight bend they would loop back onto the road, and are left out.
fn edge(stations: &[Station], side: usize) -> Vec<Point> {
    let corner = |index: usize| {
        let width = stations[index].widths[side];
        let corner = beside(stations, index, if side == 0 { -width } else { width });
        let mut neighbours =
            (0..=12).map(|offset| stations[(index + stations.len() + offset - 6) % stations.len()]);
        neighbours
            .all(|station| {
                distance(station.centre, corner) > 0.95 * width.min(station.widths[side])
            })
            .then_some(corner)
    };
    (0..stations.len()).filter_map(corner).collect()
}

fn ring(points: &[Point]) -> impl Iterator<Item = Wall> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| Wall(a, b))
}

/// Each waypoint goes where the road is narrowest, so that a car cannot slip past it.
fn waypoints(stations: &[Station]) -> Vec<Point> {
    let (mut waypoints, mut index) = (Vec::new(), 0);
    while index + WAYPOINT_GAPS.start() + WAYPOINT_GAPS.end() <= stations.len() {
        let width = |gap: &usize| stations[index + gap].widths[0];
        index += WAYPOINT_GAPS.min_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(1);
        waypoints.push(stations[index].centre);
    }
    waypoints.push(stations[0].centre);
    waypoints
}

/// The simulator is flat, so a bridge would be a crossroads of walls.
fn refuse_crossing(stations: &[Station]) -> Result<(), Error> {
    let centres: Vec<Point> = stations.iter().map(|station| station.centre).collect();
    let mut pieces: Vec<(Wall, usize)> = ring(&centres).zip(0..).collect();
    pieces.sort_by(|a, b| a.0.0[0].total_cmp(&b.0.0[0]));
    for (at, &(piece, index)) in pieces.iter().enumerate() {
        let near = pieces[at + 1..]
            .iter()
            .take_while(|(other, _)| other.0[0] - piece.0[0] < 4.0 * SPACING);
        let mut apart =
            near.filter(|(_, other)| (2..stations.len() - 1).contains(&index.abs_diff(*other)));
        if let Some(&(_, other)) = apart.find(|(other, _)| piece.crosses(*other)) {
            let [first, second] =
                [index.min(other), index.max(other)].map(|index| stations[index].line);
            return Err(Error::Line {
                line: first,
                fault: format!(
                    "the circuit crosses itself here, at line {second}; bridges cannot be driven"
                ),
            });
        }
    }
    Ok(())
}
