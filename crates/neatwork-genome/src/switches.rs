//! Which of a genome's links are enabled.

const WORD: usize = u64::BITS as usize;

/// A bit for each link, set if it is disabled. Most genomes need only the word that is held inline.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Switches {
    len: usize,
    first: u64,
    rest: Box<[u64]>,
}

impl Switches {
    pub fn new(enabled: impl ExactSizeIterator<Item = bool>) -> Self {
        let len = enabled.len();
        let mut switches =
            Self { len, first: 0, rest: vec![0; len.saturating_sub(1) / WORD].into() };
        enabled.enumerate().for_each(|(index, enabled)| switches.disable_if(!enabled, index));
        switches
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn count_enabled(&self) -> usize {
        self.len
            - self.rest.iter().fold(self.first.count_ones(), |sum, word| sum + word.count_ones())
                as usize
    }

    #[inline]
    pub fn is_enabled(&self, index: usize) -> bool {
        let word = if index < WORD { self.first } else { self.rest[index / WORD - 1] };
        word >> (index % WORD) & 1 == 0
    }

    pub fn enable(&mut self, index: usize) {
        *self.word(index) &= !(1 << (index % WORD));
    }

    #[inline]
    pub fn disable_if(&mut self, disables: bool, index: usize) {
        *self.word(index) |= u64::from(disables) << (index % WORD);
    }

    /// Asks about each disabled link in turn.
    #[inline]
    pub fn enable_where(&mut self, mut enables: impl FnMut() -> bool) {
        for word in std::iter::once(&mut self.first).chain(&mut self.rest) {
            let mut waiting = *word;
            while waiting != 0 {
                *word ^= u64::from(enables()) << waiting.trailing_zeros();
                waiting &= waiting - 1;
            }
        }
    }

    /// Adds an enabled link at `index`.
    pub fn insert(&mut self, index: usize) {
        if index == self.len && index < WORD {
            self.len += 1;
        } else {
            let old = |at: usize| at - usize::from(at > index);
            *self = Self::new((0..self.len + 1).map(|at| at == index || self.is_enabled(old(at))));
        }
    }

    #[inline]
    fn word(&mut self, index: usize) -> &mut u64 {
        if index < WORD { &mut self.first } else { &mut self.rest[index / WORD - 1] }
    }
}

impl Clone for Switches {
    fn clone(&self) -> Self {
        Self { rest: self.rest.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.len, self.first) = (source.len, source.first);
        if self.rest.len() + source.rest.len() > 0 {
            self.rest.clone_from(&source.rest);
        }
    }
}
