//! Where a layer's nodes lie.

use neatwork_core::Point;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The nodes of one layer, in order. In text it is `[columns, rows]`, or a list of `[x, y]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Layer {
    /// Columns and rows that tile the square from −1 to 1, with a node in the middle of each cell.
    /// Nodes are numbered row by row, from the least x and y.
    Grid([usize; 2]),
    /// Nodes at these places, best within ±1.
    Points(Vec<Point>),
}

impl Layer {
    /// A [`Layer::Grid`].
    pub fn grid(columns: usize, rows: usize) -> Self {
        Self::Grid([columns, rows])
    }

    /// How many nodes it has.
    pub fn nodes(&self) -> usize {
        match self {
            Self::Grid([columns, rows]) => columns.saturating_mul(*rows),
            Self::Points(points) => points.len(),
        }
    }

    /// Each node's place.
    pub(crate) fn points(&self) -> Vec<Point> {
        // One division of whole numbers, so that mirrored cells get exactly opposite values.
        let middle =
            |cell: usize, cells: usize| (2.0 * cell as f32 + 1.0 - cells as f32) / cells as f32;
        match *self {
            Self::Grid([columns, rows]) => (0..self.nodes())
                .map(|node| [middle(node % columns, columns), middle(node / columns, rows)])
                .collect(),
            Self::Points(ref points) => points.clone(),
        }
    }
}

/// The text form. Binary formats need the variant's tag, since they cannot tell one list from another.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected layers that are each [columns, rows] or a list of [x, y]")]
enum Untagged {
    Grid([usize; 2]),
    Points(Vec<Point>),
}

impl Serialize for Layer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Self::serialize(self, serializer),
            Self::Grid(sides) => sides.serialize(serializer),
            Self::Points(points) => points.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Layer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Self::deserialize(deserializer);
        }
        Ok(match Untagged::deserialize(deserializer)? {
            Untagged::Grid(sides) => Self::Grid(sides),
            Untagged::Points(points) => Self::Points(points),
        })
    }
}
