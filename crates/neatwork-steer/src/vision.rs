//! Camera frames, and what a network sees of them.

use std::path::Path;

use crate::{Error, decode::MAX_SIDE};

/// A grey picture of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    width: usize,
    pixels: Vec<u8>,
}

impl Frame {
    /// A frame from its rows of `width` pixels, the top one first.
    pub fn new(width: usize, pixels: Vec<u8>) -> Result<Self, Error> {
        if !(1..=MAX_SIDE).contains(&width)
            || !(1..=MAX_SIDE).contains(&(pixels.len() / width))
            || !pixels.len().is_multiple_of(width)
        {
            let allowed = format!(
                "such that the {} pixels make whole rows, with no side above {MAX_SIDE}",
                pixels.len()
            );
            return Err(neatwork_core::Error::setting("width", width, allowed).into());
        }
        Ok(Self { width, pixels })
    }

    /// Reads a JPEG or PNG file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = neatwork_core::files::read(path, 256 << 20)?;
        crate::decode::decode(&bytes)
            .and_then(|(width, pixels)| Ok(Self::new(width, pixels)?))
            .map_err(|cause| Error::file(path, format!("the image is broken ({cause})")))
    }

    /// Its width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    /// Its rows end to end, the top one first.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Reduces it by averaging.
    pub fn retina(&self) -> Retina {
        let span = |cell: usize, cells: usize, length: usize| {
            let start = cell * length / cells;
            start..((cell + 1) * length / cells).max(start + 1)
        };
        Retina(std::array::from_fn(|index| {
            let rows = span(index / Retina::WIDTH, Retina::HEIGHT, self.size().1);
            let columns = span(index % Retina::WIDTH, Retina::WIDTH, self.width);
            let count = rows.len() * columns.len();
            let sum: usize = rows
                .flat_map(|row| &self.pixels[row * self.width..][columns.clone()])
                .map(|&pixel| usize::from(pixel))
                .sum();
            ((sum + count / 2) / count) as u8
        }))
    }
}

/// How grey levels become a network's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contrast {
    /// Each frame is shifted and scaled to mean 0 and deviation 1, so light level does not matter.
    Normalised,
    /// The same shift and scale for every frame.
    Raw,
}

/// A frame reduced to 30 rows of 32.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Retina(pub [u8; Self::PIXELS]);

impl Retina {
    /// The pixels in a row.
    pub const WIDTH: usize = 32;
    /// The rows.
    pub const HEIGHT: usize = 30;
    /// The pixels in all.
    pub const PIXELS: usize = Self::WIDTH * Self::HEIGHT;

    /// The view moved to the right by some pixels, with its edge repeated.
    pub(crate) fn shifted(&self, pixels: isize) -> Self {
        let mut shifted = self.clone();
        for (row, original) in shifted.0.chunks_mut(Self::WIDTH).zip(self.0.chunks(Self::WIDTH)) {
            let source = |column: usize| column.saturating_add_signed(-pixels).min(Self::WIDTH - 1);
            row.iter_mut()
                .enumerate()
                .for_each(|(column, pixel)| *pixel = original[source(column)]);
        }
        shifted
    }

    /// A network's inputs.
    pub fn inputs(&self, contrast: Contrast) -> [f32; Self::PIXELS] {
        let levels = self.0.map(f32::from);
        let sum = |power: u32| self.0.iter().map(|&level| u32::from(level).pow(power)).sum::<u32>();
        let [mean, mean_square] = [sum(1), sum(2)].map(|sum| f64::from(sum) / Self::PIXELS as f64);
        let (mean, variance) = (mean as f32, (mean_square - mean * mean) as f32);
        let (centre, scale) = match contrast {
            Contrast::Normalised => (mean, variance.sqrt().max(0.5)),
            Contrast::Raw => (128.0, 48.0),
        };
        levels.map(|level| (level - centre) / scale)
    }
}
