//! Two poles without velocities, with Gruau, Whitley and Pyeatt's damping fitness and tests.

use neatwork_core::{
    Axis, Controller, Evaluation, Exhibit, Frame, HeatMap, Picture, Seed, Spec, Stage, Tally,
    TestResult, play,
};
use neatwork_math::{Lanes, Simd};
use neatwork_net::{Names, Network};

use super::{
    cart::Cart,
    picture,
    state::{ENDURANCE, INPUT_SCALE, START, VARIABLES},
};
use crate::{
    Arena, Candidates, Episodes, LaneState, LaneStep, LaneTask, OneLane, Rules, score_networks,
};

const EPISODE: u64 = 1000;
/// The last actions, over which wobbling is punished.
const WINDOW: usize = 100;
/// Room for them, and for the action that failed.
const RING: usize = 128;
const STARTS: u64 = 625;
const STARTS_TO_PASS: usize = 200;

/// Two poles, of which a controller sees only the angles and the cart's position.
///
/// Fitness rewards surviving 1,000 actions and coming to rest. A solution also lasts 100,000
/// actions, and 1,000 from at least 200 of 625 other starts.
#[derive(Debug)]
pub struct HiddenPole {
    damping: Episodes,
    starts: Episodes,
}

impl HiddenPole {
    /// The task.
    pub fn new() -> Self {
        let damping = Episodes::in_lanes(Damping)
            .named(&[VARIABLES[0], VARIABLES[2], VARIABLES[4]], &["push"]);
        Self { damping, starts: Episodes::in_lanes(LongTest::Grid) }
    }

    /// Start number `index` of the 625: x, ẋ, θ₁ and θ̇₁, of which the last varies fastest.
    pub fn start(index: u64) -> [f32; 4] {
        const FRACTIONS: [f32; 5] = [-0.9, -0.5, 0.0, 0.5, 0.9];
        [(2.16, 125), (1.35, 25), (0.062_831_52, 5), (0.150_097_52, 1)]
            .map(|(range, stride): (f32, u64)| range * FRACTIONS[(index / stride % 5) as usize])
    }

    /// The actions that a network survives from each of the 625 starts, of at most 1,000.
    pub fn survival(&self, network: &Network, simd: Simd) -> Vec<u64> {
        let entries = (0..STARTS).map(|start| (network, Seed(start)));
        let results = score_networks(&self.starts, entries, Rules { simd, ..Rules::default() });
        results.iter().map(|result| result.fitness as u64).collect()
    }

    /// The number of the 625 starts from which a network lasts 1,000 actions.
    pub fn generalization(&self, network: &Network, simd: Simd) -> usize {
        self.survival(network, simd).into_iter().filter(|&survived| survived == EPISODE).count()
    }
}

impl Default for HiddenPole {
    fn default() -> Self {
        Self::new()
    }
}

impl Arena for HiddenPole {
    fn spec(&self) -> Spec {
        self.damping.spec()
    }

    fn score(&self, controller: &mut dyn Controller, seed: Seed, rules: Rules) -> Evaluation {
        self.damping.score(controller, seed, rules)
    }

    fn score_all(&self, candidates: &mut dyn Candidates, rules: Rules) {
        self.damping.score_all(candidates, rules);
    }

    fn records_inputs(&self) -> bool {
        self.damping.records_inputs()
    }

    fn test(&self, network: &Network, simd: Simd) -> TestResult {
        if self.check((network.inputs(), network.outputs())).is_err() {
            return TestResult { passed: false, episodes: 0 };
        }
        if self.generalization(network, simd) < STARTS_TO_PASS {
            return TestResult { passed: false, episodes: STARTS };
        }
        let endurance = play(&OneLane(LongTest::Endurance), &mut network.clone(), Seed(0));
        TestResult { passed: endurance.is_solved(), episodes: STARTS + 1 }
    }

    fn exhibits(&self, network: &Network, seed: Seed, rules: Rules) -> Vec<Exhibit> {
        let mut exhibits = self.damping.exhibits(network, seed, rules);
        if self.check((network.inputs(), network.outputs())).is_ok() {
            exhibits.push(starts_exhibit(&self.survival(network, rules.simd)));
        }
        exhibits
    }

    fn names(&self) -> Names {
        self.damping.names()
    }
}

/// The two tests. In the grid, an episode's seed is the number of its start.
enum LongTest {
    Endurance,
    Grid,
}

impl LaneTask for LongTest {
    const VARIABLES: usize = 6;
    type Notes = ();

    fn spec(&self) -> Spec {
        Spec::new(3, 1, if let Self::Grid = self { EPISODE } else { ENDURANCE }).with_memory()
    }

    fn reset(&self, Seed(start): Seed, state: &mut [f32]) {
        match self {
            Self::Endurance => state.copy_from_slice(&START),
            Self::Grid => state[..4].copy_from_slice(&HiddenPole::start(start)),
        }
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        Damping.observe(state, inputs);
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        Damping.step(state, outputs)
    }

    fn score(&self, _: &[f32], (): &(), tally: Tally) -> Evaluation {
        Evaluation::new(tally.reward).solved_if(tally.reward >= self.spec().max_steps as f64)
    }
}

struct Damping;

/// |x| + |ẋ| + |θ₁| + |θ̇₁| after each of the latest actions.
struct Wobble {
    ring: [f32; RING],
    actions: usize,
}

impl LaneTask for Damping {
    const VARIABLES: usize = 6;
    type Notes = Wobble;

    fn spec(&self) -> Spec {
        Spec::new(3, 1, EPISODE).with_memory().deterministic()
    }

    fn reset(&self, _: Seed, state: &mut [f32]) -> Wobble {
        state.copy_from_slice(&START);
        Wobble { ring: [0.0; RING], actions: 0 }
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L], inputs: &mut [L]) {
        for input in 0..3 {
            inputs[input] = state[2 * input] * INPUT_SCALE[2 * input];
        }
    }

    #[inline(always)]
    fn step<L: Lanes>(&self, state: &mut [L], outputs: &[L]) -> LaneStep<L> {
        Cart::<2>::act(state, outputs[0])
    }

    #[inline(always)]
    fn follow<L: Lanes>(&self, state: LaneState<'_, L>, wobble: &mut Wobble) {
        wobble.ring[wobble.actions % RING] =
            state[0].abs() + state[1].abs() + state[2].abs() + state[3].abs();
        wobble.actions += 1;
    }

    fn score(
        &self,
        _: &[f32],
        wobble: &Wobble,
        Tally { reward: survived, .. }: Tally,
    ) -> Evaluation {
        // A pole at perfect rest would make the fitness infinite.
        let wobble = || {
            (survived as usize - WINDOW..survived as usize)
                .map(|action| f64::from(wobble.ring[action % RING]))
                .sum::<f64>()
                .max(f32::MIN_POSITIVE.into())
        };
        let calm = if survived < WINDOW as f64 { 0.0 } else { 0.75 / wobble() };
        Evaluation::new(0.1 * survived / EPISODE as f64 + 0.9 * calm)
            .promising_if(survived >= EPISODE as f64)
    }

    fn stage(&self, _: usize) -> Option<Stage> {
        Some(picture::stage(2, "positions but no speeds"))
    }

    fn draw(&self, state: &[f32], _: &Wobble, frame: &mut Frame) {
        picture::draw(state, frame);
    }
}

/// The 625 starts as five by five blocks of the cart's, each five by five of the pole's.
fn starts_exhibit(survival: &[u64]) -> Exhibit {
    let cell = |column: usize, row: usize| {
        survival[125 * (column / 5) + 25 * (row / 5) + 5 * (column % 5) + row % 5] as f32
    };
    // An empty line parts the blocks.
    let spaced = || (0..29).map(|line| (line % 6 < 5).then_some(line - line / 6));
    let rows = spaced().map(|row| {
        spaced()
            .map(|column| column.zip(row).map_or(f32::NAN, |(column, row)| cell(column, row)))
            .collect()
    });
    let axis = |label: &str, variable: usize, stride: u64| {
        let tick = |block: u64| {
            (
                (6.0 * block as f32 + 2.5) / 29.0,
                format!("{:.1}", HiddenPole::start(block * stride)[variable]),
            )
        };
        Axis { label: label.into(), ticks: (0..5).map(tick).collect() }
    };
    let axes = [axis("cart's position (m)", 0, 125), axis("cart's speed (m/s)", 1, 25)];
    let passed = survival.iter().filter(|&&steps| steps == EPISODE).count();
    Exhibit {
        title: "The 625 starts".into(),
        caption: format!(
            "It lasts all {EPISODE} steps from {passed} of them, and needs {STARTS_TO_PASS}. \
             Within a block, the long pole's angle rises to the right and its spin upwards."
        ),
        picture: Picture::HeatMap(HeatMap {
            rows: rows.collect(),
            axes,
            measure: "steps survived".into(),
            range: [0.0, EPISODE as f32],
        }),
    }
}
