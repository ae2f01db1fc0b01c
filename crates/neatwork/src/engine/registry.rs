//! What a strategy needs so that settings can name it, and the enums that choose among those.

use neatwork_evolve::Strategy;
use neatwork_genome::{GenePool, Genome};

use crate::{Error, Settings};

/// A strategy that is made from settings.
pub(crate) trait BuiltIn: Strategy<Genome = Genome> + Sized {
    fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error>;

    /// Takes up both for the generations to come. On an error nothing changes.
    fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error>;

    fn pool(&self) -> &GenePool;

    /// Whether it reads a key that not every search does.
    fn reads(settings: &Settings, section: &str, key: &str) -> bool;

    /// About the most members that a generation has.
    fn largest_generation(settings: &Settings) -> usize {
        settings.population()
    }
}

/// Declares an enum of [`BuiltIn`] strategies that is one itself. Settings get the first whose pattern
/// fits their preset, reward and breeder.
macro_rules! strategies {
    ($(#[$doc:meta])* enum $name:ident {
        $($variant:ident($strategy:ty) $(for $pattern:pat)?,)+
    }) => {
        $(#[$doc])*
        #[derive(Debug, Serialize, Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a run has one")]
        pub(crate) enum $name {
            $($variant($strategy),)+
        }

        impl BuiltIn for $name {
            fn of(pool: GenePool, settings: &Settings) -> Result<Self, Error> {
                let RunSettings { preset, search, strategy, .. } = settings.run;
                match (preset, search, strategy) {
                    $($($pattern => <$strategy>::of(pool, settings).map(Self::$variant),)?)+
                }
            }

            fn reconfigure(&mut self, pool: GenePool, settings: &Settings) -> Result<(), Error> {
                match self {
                    $(Self::$variant(strategy) => strategy.reconfigure(pool, settings),)+
                }
            }

            fn pool(&self) -> &GenePool {
                match self {
                    $(Self::$variant(strategy) => strategy.pool(),)+
                }
            }

            fn reads(settings: &Settings, section: &str, key: &str) -> bool {
                let RunSettings { preset, search, strategy, .. } = settings.run;
                match (preset, search, strategy) {
                    $($($pattern => <$strategy>::reads(settings, section, key),)?)+
                }
            }

            fn largest_generation(settings: &Settings) -> usize {
                let RunSettings { preset, search, strategy, .. } = settings.run;
                match (preset, search, strategy) {
                    $($($pattern => <$strategy>::largest_generation(settings),)?)+
                }
            }
        }

        forward_strategy!($name, $(|Self::$variant(strategy)| strategy),+);
    };
}

/// Implements [`Strategy`] for a type by way of whichever strategy its patterns find in it.
macro_rules! forward_strategy {
    ($name:ty, $(|$pattern:pat_param| $strategy:expr),+) => {
        impl neatwork_evolve::Strategy for $name {
            type Genome = Genome;

            fn start(&mut self, next: neatwork_evolve::Next<'_>) {
                match self { $($pattern => $strategy.start(next),)+ }
            }
            fn candidates(&self) -> &[Genome] {
                match self { $($pattern => $strategy.candidates(),)+ }
            }
            fn advance(&mut self, told: &[neatwork_core::Evaluation], next: neatwork_evolve::Next<'_>) {
                match self { $($pattern => $strategy.advance(told, next),)+ }
            }
            fn forget_scores(&mut self) {
                match self { $($pattern => $strategy.forget_scores(),)+ }
            }
            fn needs(&self) -> neatwork_evolve::Needs {
                match self { $($pattern => $strategy.needs(),)+ }
            }
            fn scoring(&self) -> Vec<neatwork_evolve::Scoring> {
                match self { $($pattern => $strategy.scoring(),)+ }
            }
            fn kept(&self) -> Option<&dyn neatwork_evolve::Kept<Genome>> {
                match self { $($pattern => $strategy.kept(),)+ }
            }
        }
    };
}

pub(super) use {forward_strategy, strategies};
