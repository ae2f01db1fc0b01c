//! Packs, dense layers and rows in lanes, against the same networks run the plain way.

use std::sync::LazyLock;

use neatwork_math::{Kernel, Lanes, Rng, Seed, Simd};
use neatwork_net::{
    Activation, Aggregation, Network, Node, Pack, Source, Table, TableId, Timing, Wiring,
};

const INPUTS: usize = 3;

/// Two in a row are a network's, so one table has different places in different networks.
static TABLES: LazyLock<[Table; 3]> = LazyLock::new(|| {
    let functions: [fn(f32) -> f32; 3] = [|z| z / (1.0 + z.abs()), |z| z.max(0.1 * z), f32::signum];
    functions.map(|function| Table::sample("mine", function).unwrap())
});

fn any_activation(rng: &mut Rng) -> Activation {
    let table = Activation::Table(TableId(rng.index(2) as u8));
    if rng.chance(0.2) { table } else { *rng.pick(Activation::ALL).unwrap() }
}

fn random_network(rng: &mut Rng) -> Network {
    let nodes = 1 + rng.index(7);
    let scale = *rng.pick(&[0.0, 1.0, 2.0, 1e30]).unwrap();
    let delayed = *rng.pick(&[0.0, 0.2]).unwrap();
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(INPUTS, nodes);
    for position in INPUTS..INPUTS + nodes {
        for (timing, end, share) in
            [(Timing::Direct, position, 0.5), (Timing::Delayed, INPUTS + nodes, delayed)]
        {
            for from in 0..end {
                if rng.chance(share) {
                    builder.link(Source { timing, from }, rng.within(scale));
                }
            }
        }
        let aggregation = if rng.chance(0.1) { Aggregation::Product } else { Aggregation::Sum };
        let node = Node::new(any_activation(rng), rng.within(2.0), rng.within(scale));
        builder.node(Node { aggregation, ..node });
    }
    builder.tables(&TABLES[rng.index(2)..][..2]);
    builder.finish([rng.index(INPUTS + nodes), INPUTS + nodes - 1]);
    wiring.into()
}

fn bits(values: impl IntoIterator<Item = f32>) -> Vec<Option<u32>> {
    values.into_iter().map(|value| (!value.is_nan()).then(|| value.to_bits())).collect()
}

/// Loads, unloads, resets and copies lanes at random while they run, overflowing ones among them.
struct Churn;

impl Kernel for Churn {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let mut rng = Seed(3).rng();
        let mut pack = Pack::new(zero, INPUTS, 2);
        let mut alone = vec![None::<Network>; L::WIDTH];
        for _ in 0..20_000 {
            let lane = rng.index(L::WIDTH);
            match rng.index(8) {
                0 | 1 => pack.load(lane, alone[lane].insert(random_network(&mut rng)).wiring()),
                2 => {
                    alone[lane] = None;
                    pack.unload(lane);
                }
                3 => {
                    alone[lane].iter_mut().for_each(Network::reset);
                    pack.reset(lane);
                }
                4 if alone[lane].is_some() => {
                    let to = rng.index(L::WIDTH);
                    let (wiring, memory) = pack.extract(lane);
                    pack.resume(to, &wiring, &memory);
                    alone[to] = alone[lane].clone();
                }
                _ => {}
            }
            let mut inputs = [zero; INPUTS];
            inputs.iter_mut().flat_map(L::lanes_mut).for_each(|input| *input = rng.within(2.0));
            let packed = pack.activate(&inputs);
            for (lane, network) in alone.iter_mut().enumerate() {
                let row = inputs.map(|input| input.lanes()[lane]);
                let expected =
                    network.as_mut().map_or(&[0.0; 2][..], |network| network.activate(&row));
                assert_eq!(
                    bits(packed.iter().map(|out| out.lanes()[lane])),
                    bits(expected.to_vec())
                );
            }
        }
    }
}

#[test]
fn a_lane_never_depends_on_its_neighbours() {
    for simd in [Simd::Auto, Simd::Baseline, Simd::Off] {
        simd.run(Churn);
    }
}

/// Up to three layers that are wide enough to run in lanes, with some links missing or delayed.
fn layered_network(rng: &mut Rng) -> Network {
    let sizes = Vec::from_iter((0..2 + rng.index(3)).map(|_| 1 + rng.index(40)));
    let (share, delayed) = (*rng.pick(&[0.3, 0.9, 1.0]).unwrap(), *rng.pick(&[0.0, 0.5]).unwrap());
    let (mut wiring, mut first) = (Wiring::default(), 0);
    let mut builder = wiring.rebuild(sizes[0], sizes[1..].iter().sum());
    for pair in sizes.windows(2) {
        let (below, own) = (first..first + pair[0], first + pair[0]..first + pair[0] + pair[1]);
        for _ in own.clone() {
            for (timing, sources, share) in
                [(Timing::Direct, below.clone(), share), (Timing::Delayed, own.clone(), delayed)]
            {
                for from in sources {
                    if rng.chance(share) {
                        builder.link(Source { timing, from }, rng.within(1.0));
                    }
                }
            }
            builder.node(Node::new(any_activation(rng), 0.7, rng.within(1.0)));
        }
        first = own.start;
    }
    builder.tables(&TABLES[..2]);
    builder.finish(first..first + sizes[sizes.len() - 1]);
    wiring.into()
}

fn wild_numbers(count: usize, rng: &mut Rng) -> Vec<f32> {
    let odd = [0.0, -0.0, 1e38, f32::INFINITY, f32::NAN];
    let number = |_| if rng.chance(0.01) { *rng.pick(&odd).unwrap() } else { rng.within(2.0) };
    (0..count).map(number).collect()
}

/// `Wiring::activate` goes link by link.
fn plainly(network: &Network, rows: &[f32]) -> Vec<Option<u32>> {
    let (wiring, mut memory) = (network.wiring(), network.wiring().memory(0.0));
    bits(rows.chunks(wiring.inputs()).flat_map(|row| wiring.activate(&mut memory, row).to_vec()))
}

#[test]
fn dense_layers_keep_every_bit_even_when_rewired() {
    let (mut rng, mut reused) = (Seed(6).rng(), Network::default());
    for _ in 0..400 {
        let mut fresh = layered_network(&mut rng);
        reused.rewire(|wiring| wiring.clone_from(fresh.wiring()));
        let rows = wild_numbers(5 * fresh.inputs(), &mut rng);
        for network in [&mut fresh, &mut reused] {
            let expected = plainly(network, &rows);
            let outputs =
                rows.chunks(network.inputs()).flat_map(|row| network.activate(row).to_vec());
            assert_eq!(bits(outputs), expected);
        }
    }
}

#[test]
fn many_rows_give_the_bits_of_one_after_another() {
    let mut rng = Seed(7).rng();
    for round in 0..400 {
        let mut network = [random_network, layered_network][round % 2](&mut rng);
        let count = *rng.pick(&[0, 1, 2, 16, 17, 64, 65, 150]).unwrap();
        let rows = wild_numbers(count * network.inputs(), &mut rng);
        let expected = plainly(&network, &rows);
        assert_eq!(bits(network.activate_rows(&rows)), expected);

        let apart =
            Vec::from_iter(rows.chunks(network.inputs()).flat_map(|row| plainly(&network, row)));
        for simd in [Simd::Auto, Simd::Baseline, Simd::Off] {
            let mut outputs = vec![1.0];
            network.wiring().activate_apart(&rows, &mut outputs, simd);
            assert_eq!(bits(outputs), apart);
        }
    }
}

#[test]
fn a_saved_network_is_the_same_network() {
    let mut rng = Seed(4).rng();
    for _ in 0..500 {
        let network = random_network(&mut rng);
        assert_eq!(Network::from_json(&network.to_json()).unwrap(), network);
    }
}

#[test]
fn activations_match_their_definitions() {
    use Activation::*;

    let definition = |activation, z: f64| match activation {
        Activation::Table(_) => unreachable!(),
        Identity => z,
        Sigmoid => 1.0 / (1.0 + libm::exp(-z)),
        Tanh => libm::tanh(z),
        Relu => z.max(0.0),
        Sin => libm::sin(z),
        Gauss => libm::exp(-z * z),
        Abs => z.abs(),
        Exp => libm::exp(z.min(60.0)),
        Inv if z == 0.0 => 0.0,
        Inv => 1.0 / z,
        Log => libm::log(z.max(1e-7)),
        Square => z * z,
        Cube => z * z * z,
        Clamped => z.clamp(-1.0, 1.0),
        Hat => (1.0 - z.abs()).max(0.0),
        HeldSin => libm::sin(z.clamp(-60.0, 60.0)),
        Softplus => libm::log(1.0 + libm::exp(z.min(60.0))) / 5.0,
        Elu | Lelu if z > 0.0 => z,
        Elu => libm::exp(z) - 1.0,
        Lelu => 0.005 * z,
        Selu if z > 0.0 => 1.050_700_987 * z,
        Selu => 1.758_099_341 * (libm::exp(z) - 1.0),
    };
    for &activation in Activation::ALL {
        for z in [-70.0, -2.5, -0.7, 0.0, 0.3, 1.5, 70.0] {
            let (actual, expected) = (activation.apply(z), definition(activation, z.into()));
            let error = (f64::from(actual) - expected).abs() / expected.abs().max(1.0);
            assert!(error < 1e-5, "{activation:?} of {z}: {actual}, not {expected}");
        }
    }
}

#[test]
fn a_watched_network_and_its_copies_record_their_finite_inputs() {
    let mut network = random_network(&mut Seed(5).rng());
    let unwatched = network.clone();
    network.activate(&[9.0; INPUTS]);
    let watch = network.watch();
    assert_eq!(network, unwatched);

    network.activate(&[-2.0, 0.5, f32::NAN]);
    std::thread::scope(|scope| {
        scope.spawn(|| network.clone().activate(&[-3.0, f32::INFINITY, f32::NEG_INFINITY]).len());
    });
    let wiring = network.wiring();
    wiring.activate(&mut wiring.memory(0.0), &[1.0, 0.5, -f32::NAN]);
    network.rewire(|wiring| wiring.rebuild(INPUTS, 0).finish([0]));
    network.activate(&[9.0; INPUTS]);

    let ends = watch.stats().ranges.into_iter().map(|range| range.map(|r| [r.low, r.high]));
    assert_eq!(Vec::from_iter(ends), [Some([-3.0, 1.0]), Some([0.5, 0.5]), None]);
}

/// Watches one network in the last lane of a pack and one alone, on the same rows.
struct WatchedLane;

impl Kernel for WatchedLane {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (mut rng, lane) = (Seed(8).rng(), L::WIDTH - 1);
        let [mut packed, mut alone] = [(); 2].map(|()| random_network(&mut Seed(8).rng()));
        let (in_pack, expected) = (packed.watch(), alone.watch());
        let mut pack = Pack::new(zero, INPUTS, 2);
        pack.load(lane, packed.wiring());
        for step in 0..200 {
            let mut inputs = [zero; INPUTS];
            inputs.iter_mut().flat_map(L::lanes_mut).for_each(|input| *input = rng.normal());
            if step < 100 {
                alone.activate(&inputs.map(|input| input.lanes()[lane]));
            } else if step == 100 {
                pack.load(lane, random_network(&mut rng).wiring());
            }
            pack.activate(&inputs);
        }
        assert_eq!(in_pack.stats(), expected.stats());
        assert!(in_pack.stats().rows.len() > 20);
    }
}

#[test]
fn a_pack_records_a_watched_lane_until_another_network_takes_it() {
    for simd in [Simd::Auto, Simd::Baseline, Simd::Off] {
        simd.run(WatchedLane);
    }
}

#[test]
fn the_sample_of_rows_is_even_and_does_not_depend_on_their_order() {
    let rows = Vec::from_iter((0..1000u16).map(|at| [at.into(), 1.0, f32::NAN]));
    let sample = |seed, rows: &mut dyn Iterator<Item = &[f32; INPUTS]>| {
        let mut network = random_network(&mut Seed(seed).rng());
        let watch = network.watch();
        rows.for_each(|row| _ = network.activate(row));
        watch.stats().rows
    };
    let mut fifths = [0; 5];
    for seed in 0..50 {
        let forwards = sample(seed, &mut rows.iter());
        assert_eq!((forwards.len(), &forwards), (32, &sample(seed, &mut rows.iter().rev())));
        assert!(forwards.iter().all(|row| row[1..] == [1.0, f32::MAX]));
        forwards.iter().for_each(|row| fifths[row[0] as usize / 200] += 1);
    }
    assert!(fifths.iter().all(|count| (250..390).contains(count)), "{fifths:?}");
}

#[test]
fn a_table_has_its_stated_accuracy() {
    let functions: [fn(f64) -> f64; 4] =
        [libm::sin, libm::tanh, |z| z / (1.0 + libm::exp(-z)), |z| libm::log1p(libm::exp(z))];
    for function in functions {
        let table = Table::sample("mine", |z| function(z.into()) as f32).unwrap();
        for (range, allowed) in [(4.0, 1e-4), (16.0, 4e-4), (64.0, 0.013)] {
            for z in (-20_000..=20_000).map(|step| range * step as f32 / 20_000.0) {
                assert!((f64::from(table.apply(z)) - function(z.into())).abs() < allowed, "{z}");
            }
        }
    }
}

#[test]
fn beyond_a_table_only_a_straight_end_goes_on() {
    let [softsign, leaky, _] = &*TABLES;
    for (z, wanted) in [(-1e6, -1e5), (1e6, 1e6), (64.5, 64.5)] {
        assert!((leaky.apply(z) / wanted - 1.0f32).abs() < 1e-5);
    }
    assert_eq!([f32::NEG_INFINITY, 1e9].map(|z| softsign.apply(z)), [-64.0 / 65.0, 64.0 / 65.0]);
    assert_eq!(Table::sample("sine", libm::sinf).unwrap().slopes(), [0.0; 2]);
    assert!(leaky.apply(f32::NAN).is_nan());
}

#[test]
fn a_function_that_gives_no_number_is_refused_with_the_place() {
    let message =
        |name, function: fn(f32) -> f32| Table::sample(name, function).unwrap_err().to_string();
    assert!(message("root", f32::sqrt).contains("\"root\" gives NaN at -0.0125"));
    assert!(message("inverse", f32::recip).contains("gives inf at 0;"));
    assert!(message("", f32::abs).contains("needs a name"));
}
