//! The parts of a run, each timed alone: `cargo bench -p neatwork-benches`.
#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use neatwork::{
    TaskName,
    core::{Distance, Genome as _},
    evolve::{BreedingSettings, SpeciesSet, Workers},
    genome::{GenePool, Genome},
    math::{Kernel, Lanes, Simd},
    net::Pack,
    prelude::*,
    tasks::{Cart, Rules, Xor, score_networks},
};

const POPULATION: usize = 1000;
/// Repeats within one timing, so that choosing the vector width is not what is timed.
const STEPS: u64 = 64;

fn advance(evolution: &mut Evolution) {
    let generation = evolution.ask();
    let entries = generation.networks.iter().map(|network| (network, generation.seed));
    evolution.tell(&generation, score_networks(&Xor, entries, Rules::default())).unwrap();
}

/// A classic run on XOR, old enough that its genomes have about 16 links.
fn grown() -> Evolution {
    let mut evolution = Neat::task(TaskName::Xor)
        .preset(Preset::Classic)
        .seed(1)
        .population(POPULATION)
        .threads(1)
        .start()
        .unwrap();
    (0..100).for_each(|_| advance(&mut evolution));
    evolution
}

fn genomes(criterion: &mut Criterion) {
    let evolution = grown();
    let genomes = evolution.genomes();
    let mut pool = GenePool::new(2, 1, evolution.settings().genome.clone()).unwrap();
    pool.configure(pool.settings().clone(), evolution.settings().compatibility.clone()).unwrap();
    pool.start_from(genomes.to_vec()).unwrap();
    let (mut child, mut rng) = (genomes[0].clone(), Seed(1).rng());
    let pairs = || genomes.iter().zip(genomes.iter().cycle().skip(7));

    let mut group = criterion.benchmark_group("genome");
    group.throughput(Throughput::Elements(POPULATION as u64));
    group.bench_function("distance", |b| {
        b.iter(|| pairs().map(|(x, y)| x.distance(y, &pool)).sum::<f64>())
    });
    group.bench_function("crossover", |b| {
        b.iter(|| {
            for (mother, father) in pairs() {
                child.clone_from(mother);
                child.cross(father, &pool, &mut rng);
            }
        });
    });
    group.bench_function("mutation", |b| {
        b.iter(|| {
            for parent in genomes {
                child.clone_from(parent);
                child.mutate(&pool, &mut rng);
                child.innovate_now(&mut pool, &mut rng);
            }
            Genome::end_generation(&mut pool);
        });
    });
    group.bench_function("speciation from scratch", |b| {
        b.iter(|| {
            SpeciesSet::default().sort(
                genomes,
                &pool,
                &BreedingSettings::default(),
                &Workers::one(),
            )
        });
    });
    group.bench_function("generation by ask and tell", |b| {
        let saved = evolution.to_bytes();
        let warmed = || {
            let mut evolution = Evolution::from_bytes(&saved).unwrap();
            (0..2).for_each(|_| advance(&mut evolution));
            evolution
        };
        b.iter_batched_ref(warmed, advance, BatchSize::LargeInput);
    });
}

struct Packed<'a>(&'a [Network]);

impl Kernel for Packed<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let mut pack = Pack::new(zero, 2, 1);
        for networks in self.0.chunks(L::WIDTH) {
            for (lane, network) in networks.iter().enumerate() {
                pack.load(lane, network.wiring());
            }
            for _ in 0..STEPS {
                black_box(pack.activate(black_box(&[zero + 0.5; 2])));
            }
        }
    }
}

/// Steps 16 carts, each of which is pushed towards its short pole's lean.
struct PoleSteps;

impl Kernel for PoleSteps {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        for _ in 0..16 / L::WIDTH {
            let mut state = black_box([zero, zero, zero + 0.001, zero, zero, zero]);
            for _ in 0..STEPS {
                let push = state[4] + state[5] * 0.1 + 0.5;
                Cart::<2>::act(&mut state, push);
            }
            black_box(state);
        }
    }
}

fn lanes(criterion: &mut Criterion) {
    let mut networks = grown().ask().networks;
    let mut group = criterion.benchmark_group("activation");
    group.throughput(Throughput::Elements(POPULATION as u64 * STEPS));
    group.bench_function("packed", |b| b.iter(|| Simd::Auto.run(Packed(&networks))));
    group.bench_function("alone", |b| {
        b.iter(|| {
            networks.iter_mut().for_each(|net| {
                (0..STEPS).for_each(|_| _ = black_box(net.activate(black_box(&[0.5; 2]))))
            })
        });
    });
    group.finish();

    let mut group = criterion.benchmark_group("pole step");
    group.throughput(Throughput::Elements(16 * STEPS));
    group.bench_function("lanes", |b| b.iter(|| Simd::Auto.run(PoleSteps)));
    group.bench_function("scalar", |b| b.iter(|| Simd::Off.run(PoleSteps)));
}

criterion_group!(benches, genomes, lanes);
criterion_main!(benches);
