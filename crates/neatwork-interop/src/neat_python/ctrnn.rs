//! A CTRNN's leaky node, as ordinary nodes with delayed links.

use neatwork::net::{Activation, Builder, Node, Source, Timing};

use crate::Error;

/// Passes on the weighted sum of its links.
pub const LINEAR: Node = Node::new(Activation::Identity, 1.0, 0.0);

/// The first release of neat-python that integrates exponentially.
const EXPONENTIAL_FROM: (u32, u32) = (2, 1);
/// With more steps than this to a time constant, single precision loses most of each.
const MAX_STEPS: f64 = 1e5;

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
        let dt = dt.ok_or(Error::NoTimeStep)?;
        if !(dt > 0.0 && dt.is_finite()) {
            return Err(
                neatwork::core::Error::setting("dt", dt, "a number of seconds above 0").into()
            );
        }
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
