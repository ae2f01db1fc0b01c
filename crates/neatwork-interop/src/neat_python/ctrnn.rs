//! A CTRNN's leaky nodes: as settings that evolve them, and as ordinary nodes with delayed links.

use neatwork::net::{Activation, Builder, Node, Source, Timing};

use super::conversion::{Conversion, Fate, Section};
use crate::Error;

/// Passes on the weighted sum of its links.
pub const LINEAR: Node = Node::new(Activation::Identity, 1.0, 0.0);

/// The first release of neat-python that integrates exponentially.
const EXPONENTIAL_FROM: (u32, u32) = (2, 1);
/// With more steps than this to a time constant, single precision loses most of each.
const MAX_STEPS: f64 = 1e5;
/// With fewer than this, a node keeps nothing.
const MIN_STEPS: f64 = 0.05;
/// neat-python's `time_constant_init_mean`, for a file that gives none.
const USUAL_SECONDS: f64 = 1.0;

/// How a version of neat-python moves a node's state y towards its activation z.
#[derive(Clone, Copy)]
enum Method {
    /// Up to 2.0: y(t) = y(t − 2) + dt/τ × (z − y(t − 2)), and `advance` returns y(t − 1). Both
    /// lags come from how it swaps two buffers, and networks that evolved with them rely on them.
    LaggedEuler,
    /// From 2.1: y(t) = z + exp(−dt/τ) × (y(t − 1) − z).
    Exponential,
}

#[derive(Clone, Copy)]
pub struct Integrator {
    method: Method,
    dt: f64,
}

impl Integrator {
    pub fn new(version: Option<&str>, dt: Option<f64>) -> Result<Self, Error> {
        let dt = checked(dt.ok_or(Error::NoTimeStep)?)?;
        let method = match version.and_then(major_and_minor) {
            Some(version) if version < EXPONENTIAL_FROM => Method::LaggedEuler,
            Some(_) => Method::Exponential,
            None => {
                return Err(Error::Network(
                    "how a CTRNN steps depends on neat-python's version; set metadata.neat_python_version to the one that evolved it, such as \"2.0.0\"".into(),
                ));
            }
        };
        Ok(Self { method, dt })
    }

    pub fn leak(self, node: i64, time_constant: Option<f64>) -> Result<Leak, Error> {
        let Self { method, dt } = self;
        let refuse = |fault: String| Err(Error::Network(format!("node {node} {fault}")));
        let Some(time_constant) = time_constant.filter(|&seconds| seconds > 0.0) else {
            return refuse("needs a time_constant above 0; export the network again".into());
        };
        if time_constant / dt > MAX_STEPS {
            return refuse(format!(
                "has a time_constant of {time_constant}, over {MAX_STEPS} times dt, which single precision cannot follow; use a longer dt"
            ));
        }
        let decay = match method {
            Method::LaggedEuler => 1.0 - dt / time_constant,
            Method::Exponential => libm::exp(-dt / time_constant),
        } as f32;
        if !decay.is_finite() {
            return refuse("has a time_constant far too short for dt; use a shorter dt".into());
        }
        Ok(Leak { method, decay })
    }
}

fn checked(dt: f64) -> Result<f64, Error> {
    if dt > 0.0 && dt.is_finite() {
        return Ok(dt);
    }
    Err(neatwork::core::Error::setting("dt", dt, "a number of seconds above 0").into())
}

/// Makes every node leaky, if the settings have time constants and allow loops.
pub fn time_constants(
    conversion: &mut Conversion,
    genome: &Section,
    dt: Option<f64>,
) -> Result<(), Error> {
    let entries =
        Vec::from_iter(genome.0.iter().filter(|entry| entry.key.starts_with("time_constant_")));
    let has_loops =
        genome.get("feed_forward").is_none_or(|entry| entry.flag().is_ok_and(|flag| !flag));
    // neat-python saves these keys with any settings, at values that never change.
    let is_meant = dt.is_some() || genome.constant("time_constant")? != Some(USUAL_SECONDS);
    let Some(&first) = entries.first().filter(|_| has_loops && is_meant) else {
        let needless = Error::NeedlessOption {
            option: "dt",
            purpose: "CTRNNs, whose settings have time constants and feed_forward = False",
        };
        return dt.map_or(Ok(()), |_| Err(needless));
    };
    for entry in &entries {
        conversion.note(
            entry,
            Fate::Approximated,
            "the logarithm of a time constant evolves, much as a weight does",
        );
    }
    let mean = genome.get("time_constant_init_mean");
    let seconds = genome.number("time_constant_init_mean")?.unwrap_or(USUAL_SECONDS);
    if seconds <= 0.0 {
        return Err(mean.unwrap_or(first).refuse("write a number of seconds above 0"));
    }
    if dt.is_none() {
        conversion.warn("A CTRNN's file does not hold its time step, so time constants start at one call. To start them as the file says, pass --dt SECONDS, or set genome.time_constant to so many calls.");
    }
    let calls = (seconds / dt.map_or(Ok(seconds), checked)?).clamp(MIN_STEPS, MAX_STEPS) as f32;
    conversion.imply("genome.recurrent", true);
    conversion.imply("genome.synchronous", true);
    let why = "every node starts with this, in calls, and its own then evolves";
    conversion.approximate(
        mean.unwrap_or(first),
        "genome.time_constant",
        format_args!("{calls:?}"),
        why,
    )
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split(|letter: char| !letter.is_ascii_digit());
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

/// The nodes that follow a leaky node's activation. The first is its state, which other nodes
/// read, and the last is what it gives as an output.
#[derive(Clone, Copy)]
pub struct Leak {
    method: Method,
    /// The share of the state that a step keeps.
    decay: f32,
}

impl Leak {
    pub fn nodes(self) -> usize {
        match self.method {
            Method::LaggedEuler => 2,
            Method::Exponential => 1,
        }
    }

    /// Adds them after the node at the position `activation`.
    pub fn build(self, builder: &mut Builder<'_>, activation: usize) {
        let (state, last) = (activation + 1, activation + self.nodes());
        // Weights that sum to exactly 1 keep the resting state right.
        builder.link(Source { timing: Timing::Direct, from: activation }, 1.0 - self.decay);
        builder.link(Source { timing: Timing::Delayed, from: last }, self.decay);
        builder.node(LINEAR);
        if let Method::LaggedEuler = self.method {
            builder.link(Source { timing: Timing::Delayed, from: state }, 1.0);
            builder.node(LINEAR);
        }
    }
}
