//! Moving a map's bounds to follow its behaviours.

use super::{Bounds, Elites};
use crate::{
    Error, Grid,
    extremes::{Extremes, bounds_around, most_outside},
};

/// Bounds move at once if finding the elites' new centroids takes at most this many multiplications.
const CHEAP_MOVE: u64 = 100_000_000;

impl<P> Elites<P> {
    /// Makes room for checked behaviours, unless the bounds were given.
    pub(super) fn learn_bounds(&mut self, behaviours: &[&[f32]]) -> Result<(), Error> {
        if let (Bounds::Unknown(resolution), Some(first)) =
            (self.bounds.clone(), behaviours.first())
        {
            self.divide(first.iter().copied().map(bounds_around).collect(), &resolution)?;
            self.bounds = Bounds::Learnt;
        }
        if self.bounds != Bounds::Learnt {
            return Ok(());
        }
        self.extremes.resize_with(self.grid.bounds().len(), Extremes::default);
        let axes = self.extremes.iter_mut().zip(self.grid.bounds());
        axes.for_each(|(axis, &bounds)| axis.forget_outliers(bounds));
        note(&mut self.extremes, behaviours);
        self.since_move = self.since_move.saturating_add(behaviours.len() as u64);
        if !self.may_move() {
            return Ok(());
        }
        let Some(grid) = self.grid.fitted(&self.extremes) else { return Ok(()) };
        self.since_move = 0;
        self.move_to(grid)?;
        // The newcomers are counted as they are placed.
        let newcomers = behaviours.iter().filter(|one| !self.grid.contains(one)).count() as u64;
        let earlier = most_outside(&self.extremes, self.grid.bounds()).saturating_sub(newcomers);
        self.outside = self.outside.min(earlier);
        Ok(())
    }

    /// Among many axes some bound is always due to move. So a costly move waits until placing the
    /// newcomers has cost as much.
    fn may_move(&self) -> bool {
        let elites = self.elites.len() as u64;
        let numbers =
            self.centroids.as_ref().map_or(0, |_| self.cells() * self.extremes.len() as u64);
        elites * numbers <= CHEAP_MOVE || self.since_move >= elites
    }

    /// Takes other bounds, and puts each elite in its new cell.
    fn move_to(&mut self, grid: Grid) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.grid, grid);
        self.holders.clear();
        for elite in std::mem::take(&mut self.elites) {
            let is_left_out =
                before.contains(&elite.behaviour) && !self.grid.contains(&elite.behaviour);
            self.outside = self.outside.saturating_add(is_left_out.into());
            let cell = self.cell(&elite.behaviour)?;
            let index = *self.holders.entry(cell).or_insert(self.elites.len());
            match self.elites.get_mut(index) {
                None => self.elites.push(elite),
                Some(held) if elite.fitness > held.fitness => *held = elite,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Checks the extremes of a map that was read back.
    pub(super) fn check_extremes(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        let axes = self.grid.bounds().len();
        if ![0, axes].contains(&self.extremes.len())
            || !self.extremes.iter().all(Extremes::is_sound)
        {
            return Err("the extremes of its behaviours do not fit the bounds".into());
        }
        // A map that was saved without its extremes has those of its elites.
        if self.bounds == Bounds::Learnt && self.extremes.is_empty() {
            self.extremes = vec![Extremes::default(); axes];
            let held = Vec::from_iter(self.elites.iter().map(|elite| &elite.behaviour[..]));
            note(&mut self.extremes, &held);
        }
        Ok(())
    }
}

/// One axis at a time, since many axes do not fit in the cache.
fn note(extremes: &mut [Extremes], behaviours: &[&[f32]]) {
    for (at, axis) in extremes.iter_mut().enumerate() {
        behaviours.iter().filter_map(|one| one.get(at)).for_each(|&value| axis.note(value));
    }
}
