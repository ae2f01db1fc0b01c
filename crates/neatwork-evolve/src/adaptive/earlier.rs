//! What is kept of the default search in checkpoints of versions 1 and 2: each species' and each
//! parent's best genome.

use neatwork_core::Grow;
use neatwork_es::Model;
use serde::{Deserialize, Serialize};

use crate::SpeciesId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Species<G> {
    /// A parent has none of these.
    id: Option<SpeciesId>,
    #[serde(default, alias = "members")]
    samples: usize,
    /// Version 1's.
    genome: Option<G>,
    /// Version 2's, which under noise has better weights in its evidence.
    model: Option<Model<G>>,
    evidence: Option<Evidence>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Evidence {
    average: Vec<f32>,
    trials: usize,
    reference: Option<Reference>,
}

/// If there was one, it was scored beside each trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Reference {}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Restarts<G> {
    pub parents: Vec<Species<G>>,
    pub born: u64,
}

/// The species of the candidate that has so many after it in the saved generation.
pub(super) fn species_of<G>(all: &[Species<G>], mut after: usize) -> Option<SpeciesId> {
    let trials =
        |one: &Evidence| one.trials.saturating_mul(1 + usize::from(one.reference.is_some()));
    for species in all.iter().rev() {
        let members = species.samples.saturating_add(species.evidence.as_ref().map_or(0, trials));
        let Some(earlier) = after.checked_sub(members) else { return species.id };
        after = earlier;
    }
    None
}

impl<G: Grow> Species<G> {
    pub fn into_genome(self, context: &G::Context) -> Option<G> {
        let of_model = |model: Model<G>| match self.evidence {
            Some(evidence) => model.expressed(&evidence.average),
            None => Some(model.current()),
        };
        let model = self.model.filter(|model| model.is_sound(context));
        model.and_then(of_model).or(self.genome).filter(|genome| genome.belongs(context))
    }
}
