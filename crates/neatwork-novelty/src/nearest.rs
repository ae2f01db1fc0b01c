//! The nearest few of the behaviours that a search has met.

/// The nearest so far, as distances and serial numbers, nearest and then oldest first.
pub(crate) struct Nearest {
    wanted: usize,
    pub found: Vec<(f32, u64)>,
}

impl Nearest {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, found: Vec::with_capacity(wanted.min(64)) }
    }

    /// Nothing further than this can get in.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.found.get(self.wanted - 1).map_or(f32::INFINITY, |farthest| farthest.0)
    }

    #[inline]
    pub fn offer(&mut self, distance: f32, serial: u64) {
        let offered = (distance, serial);
        if self.found.len() < self.wanted {
            self.found.push(offered);
        } else if offered >= self.found[self.wanted - 1] {
            return;
        }
        let mut place = self.found.len() - 1;
        while place > 0 && offered < self.found[place - 1] {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        self.found[place] = offered;
    }
}
