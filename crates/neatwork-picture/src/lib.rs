#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

use alloc::{string::String, vec::Vec};

/// A position in a task's own units.
pub type Point = [f32; 2];

/// What a shape stands for. The report picks colours that suit the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Walls, tracks and other fixed things.
    Solid,
    /// Grids, rays and other aids.
    Faint,
    /// What the controller moves.
    Agent,
    /// A second agent, or a part of the first.
    Accent,
    /// What is to be reached.
    Goal,
    /// Where an agent has been.
    Trail,
    /// Ground that has been covered.
    Shade,
}

/// A simple shape. Lines are stroked, and the others filled.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A line through the points.
    Line(Vec<Point>),
    /// A polygon.
    Polygon(Vec<Point>),
    /// A disc, by its centre and radius.
    Disc(Point, f32),
}

/// How a key shows a [`Role`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbol {
    /// A short line.
    Line,
    /// A disc.
    Disc,
    /// A filled square.
    Block,
}

/// Shapes, of which later ones cover earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canvas(pub Vec<(Role, Shape)>);

impl Canvas {
    /// Adds a line through `points`.
    pub fn line(&mut self, role: Role, points: impl IntoIterator<Item = Point>) {
        self.0.push((role, Shape::Line(points.into_iter().collect())));
    }

    /// Adds a polygon.
    pub fn polygon(&mut self, role: Role, corners: impl IntoIterator<Item = Point>) {
        self.0.push((role, Shape::Polygon(corners.into_iter().collect())));
    }

    /// Adds an upright rectangle, by two opposite corners.
    pub fn rectangle(&mut self, role: Role, [x1, y1]: Point, [x2, y2]: Point) {
        self.polygon(role, [[x1, y1], [x2, y1], [x2, y2], [x1, y2]]);
    }

    /// Adds a disc.
    pub fn disc(&mut self, role: Role, centre: Point, radius: f32) {
        self.0.push((role, Shape::Disc(centre, radius)));
    }
}

/// A part of the plane, and the things in it that do not move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The lower left and upper right corners of the view, whichever way the axes run.
    pub view: [Point; 2],
    /// The scenery.
    pub scenery: Canvas,
    /// If set, a replay shows only this width and height, around the agent.
    pub window: Option<[f32; 2]>,
    /// The most actions that are worth watching.
    pub steps: u64,
    /// What the task is, in a sentence or two.
    pub about: String,
    /// Who is who.
    pub key: Vec<(Role, Symbol, String)>,
}

impl Stage {
    /// An empty stage between two corners.
    pub fn new(lower_left: Point, upper_right: Point) -> Self {
        Self {
            view: [lower_left, upper_right],
            scenery: Canvas::default(),
            window: None,
            steps: 50_000,
            about: String::new(),
            key: Vec::new(),
        }
    }

    /// Says what the task is, and what its shapes stand for.
    #[must_use]
    pub fn explained(self, about: impl Into<String>, key: &[(Role, Symbol, &str)]) -> Self {
        let key = key.iter().map(|&(role, symbol, name)| (role, symbol, name.into())).collect();
        Self { about: about.into(), key, ..self }
    }
}

/// One moment of an episode. A task draws on one that has its step, inputs and outputs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The things that move.
    pub canvas: Canvas,
    /// Where the agent is, if it should leave a trail.
    pub position: Option<Point>,
    /// How things stand, in a short sentence such as the score. The last one says how it ended.
    pub status: String,
    /// The actions taken before it.
    pub step: u64,
    /// What the controller saw; empty at the end of the episode.
    pub inputs: Vec<f32>,
    /// What it answered.
    pub outputs: Vec<f32>,
    /// If the controller answers several rows, the one to show, such as the move that is played.
    /// A task is given the first, and sets `None` if the answers are not used.
    pub row: Option<usize>,
    /// The value of each of a network's inputs and then each of its nodes, in evaluation order.
    pub nodes: Vec<f32>,
    /// The least and greatest value of each input and then each output, up to the next frame.
    pub ranges: Vec<[f32; 2]>,
}

/// A recorded episode.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// Where it took place, if the task draws itself.
    pub stage: Option<Stage>,
    /// Evenly spaced moments, and the last.
    pub frames: Vec<Frame>,
    /// The episode's score, if it was recorded to its end.
    pub fitness: Option<f64>,
}

impl Replay {
    /// These frames, on a stage if there is one.
    pub fn new(stage: Option<Stage>, frames: Vec<Frame>) -> Self {
        Self { stage, frames, fitness: None }
    }

    /// Its stage with the last frame and the whole trail on top, if it has a trail.
    pub fn overview(&self) -> Option<Stage> {
        let (mut stage, last) =
            (self.stage.clone()?, self.frames.last().filter(|frame| frame.position.is_some())?);
        stage
            .scenery
            .0
            .extend(last.canvas.0.iter().filter(|(role, _)| *role != Role::Faint).cloned());
        stage.scenery.line(Role::Trail, self.frames.iter().filter_map(|frame| frame.position));
        Some(stage)
    }
}

/// An axis of a [`HeatMap`].
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// Labels, each at a share of the axis's length.
    pub ticks: Vec<(f32, String)>,
}

/// A grid of values.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatMap {
    /// The rows from the bottom up. NaN leaves a cell empty.
    pub rows: Vec<Vec<f32>>,
    /// The horizontal and the vertical axis.
    pub axes: [Axis; 2],
    /// What the values measure.
    pub measure: String,
    /// The values of the faintest and the strongest colour.
    pub range: [f32; 2],
}

/// A table of counts, such as of the true class against the guessed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// What the columns and the rows stand for.
    pub axes: [String; 2],
    /// Each column's name.
    pub columns: Vec<String>,
    /// Each row's name and counts, from the top down.
    pub rows: Vec<(String, Vec<u64>)>,
}

/// Lines on one pair of axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// What the horizontal axis counts, and what the vertical one measures.
    pub axes: [String; 2],
    /// Each line's name and points.
    pub series: Vec<(String, Vec<[f64; 2]>)>,
}

/// A small grey image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The pixels in a row.
    pub width: usize,
    /// The rows end to end, the top one first.
    pub pixels: Vec<u8>,
    /// A word or two to go under it.
    pub label: String,
}

/// What an [`Exhibit`] shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// An episode.
    Replay(Replay),
    /// A grid of values.
    HeatMap(HeatMap),
    /// One drawing, or a gallery of small ones.
    Drawings(Vec<Stage>),
    /// A plot.
    Curves(Curves),
    /// A gallery of images.
    Images(Vec<Image>),
    /// A table of counts.
    Counts(Counts),
}

/// A picture of what a controller does.
#[derive(Clone, Debug, PartialEq)]
pub struct Exhibit {
    /// Its heading.
    pub title: String,
    /// A sentence or two on how to read it.
    pub caption: String,
    /// The picture.
    pub picture: Picture,
}
