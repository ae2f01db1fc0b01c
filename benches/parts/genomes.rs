//! Classic NEAT's operators, for one genome.

use std::hint::black_box;

use criterion::Criterion;
use neatwork::{
    TaskName,
    core::Genome as _,
    evolve::{BreedingSettings, SpeciesSet, Workers},
    genome::{GenePool, Genome},
    prelude::*,
    tasks::{Rules, Xor, score_networks},
};

use crate::time_each;

/// A classic run on XOR, old enough that its genomes have about 16 links.
pub fn grown() -> Evolution {
    let neat = Neat::task(TaskName::Xor).preset(Preset::Classic).seed(1).threads(1);
    let mut evolution = neat.population(1000).start().unwrap();
    for _ in 0..100 {
        let generation = evolution.ask();
        let entries = generation.networks.iter().map(|network| (network, generation.seed));
        evolution.tell(&generation, score_networks(&Xor, entries, Rules::default())).unwrap();
    }
    evolution
}

pub fn time(criterion: &mut Criterion, evolution: &Evolution) {
    let (genomes, settings) = (evolution.genomes(), evolution.settings());
    let mut pool = GenePool::new(2, 1, settings.genome.clone()).unwrap();
    pool.configure(settings.genome.clone(), settings.compatibility.clone()).unwrap();
    pool.start_from(genomes.to_vec()).unwrap();
    let (mut child, mut rng, count) = (genomes[0].clone(), Seed(1).rng(), genomes.len() as u64);
    let pairs = || genomes.iter().zip(genomes.iter().cycle().skip(7));

    time_each(criterion, "genome/distance", || {
        black_box(pairs().map(|(x, y)| x.distance(y, &pool)).sum::<f64>());
        count
    });
    time_each(criterion, "genome/crossover", || {
        for (mother, father) in pairs() {
            child.clone_from(mother);
            child.cross(father, &pool, &mut rng);
        }
        count
    });
    time_each(criterion, "genome/mutation", || {
        for parent in genomes {
            child.clone_from(parent);
            child.mutate(&pool, &mut rng);
            child.innovate_now(&mut pool, &mut rng);
        }
        Genome::end_generation(&mut pool);
        count
    });
    time_each(criterion, "genome/speciation from scratch", || {
        let breeding = BreedingSettings::default();
        SpeciesSet::default().sort(genomes, &pool, &breeding, &Workers::one());
        count
    });
}
