//! Finding the larger of two squares in a field, after Stanley, D'Ambrosio and Gauci (2009).

use neatwork_core::{
    Controller, Evaluation, Exhibit, Picture, Point, Role, Seed, Spec, Stage, Symbol,
};
use neatwork_math::Simd;
use neatwork_net::{Network, Wiring};

use crate::{Arena, Candidate, Candidates, Definition, Error, Flag, Rules};

pub(crate) const DEFINITION: Definition = Definition {
    fitness: "Fitness is minus the mean distance, in cells, from the network's answer to the \
        large square's centre, so 0 is perfect.",
    is_open_ended: true,
    budget: Some(30_000),
    // Ten inputs are on at once. Larger weights would round several outputs up to 1.
    settings: "substrate.layers = [[11, 11], [11, 11]]\nsubstrate.weight_scale = 1.0",
    // Chosen on this task: a pattern needs hidden nodes sooner, and finer steps, than a controller.
    classic_settings: "
        run.population = 100
        breeding.target_species = 8
        [genome]
        add_link = 0.1
        add_node = 0.1
        weight_step = 0.5",
    flags: &[Flag {
        name: "resolution",
        key: "resolution",
        value_name: "N",
        help: "cells along each side of the field",
        set: |task, given| {
            task.resolution = given.parse().map_err(|_| resolution_error(given))?;
            Ok(())
        },
        get: |task| task.resolution.to_string(),
    }],
    ..Definition::new(|task| Ok(Box::new(Boxes::new(task.resolution)?)))
};

/// In sides of the small square: the field, the large square, and how far that is moved.
const FIELD: usize = 11;
const LARGE: usize = 3;
const SHIFT: usize = 5;
const MAX_RESOLUTION: usize = 5 * FIELD;
/// The small square's places in a score, and the ways in which the large one is moved from each.
const PLACES: usize = 25;
const DIRECTIONS: [[usize; 2]; 3] = [[1, 0], [0, 1], [1, 1]];

fn resolution_error(given: impl std::fmt::Display) -> Error {
    let allowed = format!("a multiple of {FIELD}, from {FIELD} to {MAX_RESOLUTION}");
    Error::setting("task.resolution", given, allowed)
}

/// A square field of inputs holds a small square of 1s and a large one. The most active of as many
/// outputs should be the large one's centre. Fitness is minus the mean distance in cells, over 75
/// placements that the seed draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boxes {
    resolution: usize,
}

/// A square of cells, by its least column and row.
#[derive(Clone, Copy)]
struct Square {
    corner: [usize; 2],
    side: usize,
}

impl Square {
    /// In cells, of which the first has its middle at 0.
    fn centre(self) -> Point {
        self.corner.map(|least| least as f32 + (self.side - 1) as f32 / 2.0)
    }
}

#[derive(Clone, Copy)]
struct Placement {
    small: Square,
    large: Square,
}

impl Boxes {
    /// The task on a field with this many cells a side: 11, 22, 33, 44 or 55.
    pub fn new(resolution: usize) -> Result<Self, Error> {
        if (FIELD..=MAX_RESOLUTION).contains(&resolution) && resolution.is_multiple_of(FIELD) {
            Ok(Self { resolution })
        } else {
            Err(resolution_error(resolution))
        }
    }

    fn placements(self, seed: Seed) -> Vec<Placement> {
        let (field, unit, mut rng) = (self.resolution, self.resolution / FIELD, seed.rng());
        let mut placements = Vec::with_capacity(PLACES * DIRECTIONS.len());
        for _ in 0..PLACES {
            let small =
                Square { corner: [(); 2].map(|()| rng.index(field - unit + 1)), side: unit };
            for direction in DIRECTIONS {
                let corner = [0, 1].map(|axis| {
                    let centre = small.corner[axis] + unit / 2 + direction[axis] * SHIFT * unit;
                    (centre % field).saturating_sub(LARGE * unit / 2).min(field - LARGE * unit)
                });
                placements.push(Placement { small, large: Square { corner, side: LARGE * unit } });
            }
        }
        placements
    }

    /// The inputs that are 1.
    fn cells(self, Placement { small, large }: Placement) -> impl Iterator<Item = usize> {
        [small, large].into_iter().flat_map(move |Square { corner: [column, row], side }| {
            (0..side * side).map(move |at| (row + at / side) * self.resolution + column + at % side)
        })
    }

    fn point(self, cell: usize) -> Point {
        [cell % self.resolution, cell / self.resolution].map(|index| index as f32)
    }

    /// The most active output for each placement.
    fn answers(self, controller: &mut dyn Controller, placements: &[Placement]) -> Vec<usize> {
        let mut inputs = vec![0.0; self.spec().inputs];
        let answer = |&placement: &Placement| {
            inputs.fill(0.0);
            self.cells(placement).for_each(|cell| inputs[cell] = 1.0);
            controller.reset();
            first_largest(controller.activate(&inputs).iter().copied())
        };
        placements.iter().map(answer).collect()
    }

    fn judge(self, placements: &[Placement], answers: &[usize]) -> Evaluation {
        let distance = |(placement, &answer): (&Placement, &usize)| {
            let ([x, y], [wanted_x, wanted_y]) = (self.point(answer), placement.large.centre());
            f64::from((x - wanted_x) * (x - wanted_x) + (y - wanted_y) * (y - wanted_y)).sqrt()
        };
        let total: f64 = placements.iter().zip(answers).map(distance).sum();
        Evaluation::new(0.0 - total / placements.len() as f64).with_steps(placements.len() as u64)
    }

    fn draw(self, Placement { small, large }: Placement, answer: usize) -> Stage {
        let edge = self.resolution as f32 - 0.5;
        let mut stage = Stage::new([-0.7, edge + 0.2], [edge + 0.2, -0.7]);
        let outline = [[-0.5, -0.5], [edge, -0.5], [edge, edge], [-0.5, edge], [-0.5, -0.5]];
        stage.scenery.line(Role::Faint, outline);
        for Square { corner, side } in [small, large] {
            let [near, far] = [0, side].map(|by| corner.map(|least| (least + by) as f32 - 0.5));
            stage.scenery.rectangle(Role::Shade, near, far);
        }
        stage.scenery.disc(Role::Accent, self.point(answer), 0.4 * small.side as f32);
        let key = [
            (Role::Shade, Symbol::Block, "squares"),
            (Role::Accent, Symbol::Disc, "most active output"),
        ];
        stage.explained("", &key)
    }
}

/// NaN is never the largest.
#[inline(always)]
fn first_largest(outputs: impl Iterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    outputs.enumerate().fold((0, f32::NEG_INFINITY), larger).0
}

impl Arena for Boxes {
    fn spec(&self) -> Spec {
        let cells = self.resolution * self.resolution;
        Spec::new(cells, cells, 1)
    }

    fn score(&self, controller: &mut dyn Controller, seed: Seed, _: Rules) -> Evaluation {
        if !controller.fits(self.spec().inputs, self.spec().outputs) {
            return Evaluation::new(f64::NAN);
        }
        let placements = self.placements(seed);
        self.judge(&placements, &self.answers(controller, &placements))
    }

    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        while let Some(candidate @ Candidate { index, wiring, seed }) = candidates.next() {
            let evaluation = if candidate.fits(&self.spec()) {
                let placements = self.placements(seed);
                self.judge(&placements, &answers_in_lanes(*self, wiring, &placements, rules.simd))
            } else {
                Evaluation::new(f64::NAN)
            };
            candidates.finish(index, evaluation);
        }
    }

    fn exhibits(&self, network: &Network, seed: Seed, _: Rules) -> Vec<Exhibit> {
        const SHOWN: usize = 9;
        if !network.fits(self.spec().inputs, self.spec().outputs) {
            return Vec::new();
        }
        // A step of four takes another place and another direction each time.
        let shown = Vec::from_iter(self.placements(seed).into_iter().step_by(4).take(SHOWN));
        let answers = self.answers(&mut network.clone(), &shown);
        let stages = shown.into_iter().zip(answers).map(|(one, answer)| self.draw(one, answer));
        vec![Exhibit {
            title: "Where it sees the large square".into(),
            caption: "The champion sees two squares, and must point at the centre of the larger. Fitness is minus its mean miss, \
                in cells. These are nine fresh placements.".into(),
            picture: Picture::Drawings(stages.collect()),
        }]
    }
}

/// [`Boxes::answers`], with a placement in each lane.
fn answers_in_lanes(task: Boxes, wiring: &Wiring, all: &[Placement], simd: Simd) -> Vec<usize> {
    let (cells, mut outputs) = (wiring.inputs(), Vec::new());
    let mut rows = vec![0.0; cells * all.len()];
    for (row, &placement) in rows.chunks_mut(cells).zip(all) {
        task.cells(placement).for_each(|cell| row[cell] = 1.0);
    }
    wiring.activate_apart(&rows, &mut outputs, simd);
    outputs.chunks(cells).map(|row| first_largest(row.iter().copied())).collect()
}
