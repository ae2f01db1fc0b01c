//! Track files, and the built-in tracks that are written as such.

use super::{
    circuit,
    track::{Track, WAYPOINT_RADIUS},
};
use crate::{
    Error, Wall,
    geometry::distance,
    text::{formula_error, is_formula_error, lines, number},
};

impl Track {
    /// The largest track or circuit file.
    pub const MAX_FILE_BYTES: u64 = 8 << 20;

    /// One of the built-in tracks, numbered from 1 to 8.
    pub fn built_in(number: usize) -> Option<Self> {
        const FILES: [&str; 8] = [
            include_str!("tracks/1.txt"),
            include_str!("tracks/2.txt"),
            include_str!("tracks/3.txt"),
            include_str!("tracks/4.txt"),
            include_str!("tracks/5.txt"),
            include_str!("tracks/6.txt"),
            include_str!("tracks/7.txt"),
            include_str!("tracks/8.txt"),
        ];
        Self::parse(FILES.get(number.checked_sub(1)?)?).ok()
    }

    /// Reads a track file, or the CSV of a real circuit.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut rows = lines(text);
        match rows.next() {
            Some((line, words)) if words[0].eq_ignore_ascii_case("neatwork-track") => match words[1..] {
                ["1"] => Self::from_rows(rows, line),
                _ => Err(Error::Line { line, fault: "this release reads \"neatwork-track 1\"; a later version needs a later neatwork".into() }),
            },
            _ => circuit::parse(text),
        }
    }

    fn from_rows<'a>(
        rows: impl Iterator<Item = (usize, Vec<&'a str>)>,
        mut last: usize,
    ) -> Result<Self, Error> {
        let (mut walls, mut waypoints, mut start, mut steps) = (Vec::new(), Vec::new(), None, 700);
        for (line, words) in rows {
            if is_formula_error(words[0]) {
                return Err(formula_error(words[0], line));
            }
            let numbers =
                words[1..].iter().map(|word| number(word, line)).collect::<Result<Vec<_>, _>>()?;
            let fault = |fault: &str| Err(Error::Line { line, fault: fault.into() });
            match (words[0].to_lowercase().as_str(), &numbers[..], numbers.as_chunks::<2>()) {
                ("start", &[x, y, heading], _) if start.is_none() => {
                    start = Some(([x, y], heading, line))
                }
                ("steps", &[count], _) if count >= 1.0 => steps = count as u64,
                ("waypoint", &[x, y], _) => waypoints.push(([x, y], line)),
                ("wall", _, (points @ [_, _, ..], [])) => {
                    walls.extend(points.windows(2).map(|ends| Wall(ends[0], ends[1])))
                }
                _ => {
                    return fault(
                        "expected \"waypoint X Y\", \"wall X Y X Y ...\", \"steps N\", or one \"start X Y DEGREES\"",
                    );
                }
            }
            last = line;
        }
        let (Some((start, heading, line)), [_, _, _, ..], [_, ..]) =
            (start, &waypoints[..], &walls[..])
        else {
            return Err(Error::Line {
                line: last,
                fault: "the file ends here, but needs a start, a wall and at least three waypoints"
                    .into(),
            });
        };
        for (&(before, _), &(point, line)) in waypoints.iter().zip(waypoints.iter().cycle().skip(1))
        {
            if distance(before, point) <= 2.0 * WAYPOINT_RADIUS {
                let fault = format!(
                    "a car could reach this waypoint and the one before at once; put them over {} apart",
                    2.0 * WAYPOINT_RADIUS
                );
                return Err(Error::Line { line, fault });
            }
        }
        Self::new(
            walls,
            waypoints.into_iter().map(|(point, _)| point).collect(),
            (start, heading),
            steps,
            line,
        )
    }
}
