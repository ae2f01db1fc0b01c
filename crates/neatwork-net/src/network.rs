//! A network with its memory.

use alloc::{string::String, vec::Vec};

use neatwork_core::Controller;
use neatwork_math::Simd;
use serde_json::{Map, Value};

use crate::{Error, InputWatch, Memory, Wiring, dense::Dense};

/// Labels for a network's inputs and outputs. Either list may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Names {
    /// One for each input.
    pub inputs: Vec<String>,
    /// One for each output.
    pub outputs: Vec<String>,
}

impl Names {
    /// Names from two lists.
    pub fn new(inputs: &[&str], outputs: &[&str]) -> Self {
        let own = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
        Self { inputs: own(inputs), outputs: own(outputs) }
    }
}

/// A network that is ready to run. Networks are equal if their files would be.
#[derive(Clone, Debug, Default)]
pub struct Network {
    wiring: Wiring,
    memory: Memory,
    dense: Dense,
    /// Labels, which are saved with it.
    pub names: Names,
    /// Keys of its file that belong to other programs, kept so that saving loses nothing.
    pub(crate) extras: Map<String, Value>,
}

impl Network {
    /// The outputs for one row of inputs. A recurrent network remembers the call.
    ///
    /// # Panics
    /// If `inputs` has the wrong length; [`Network::try_activate`] returns that as an error.
    #[inline]
    #[track_caller]
    pub fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        self.wiring.take_inputs(&mut self.memory.values, inputs);
        if self.dense.prepare(&self.wiring) {
            self.dense.run(&self.wiring, &mut self.memory.values);
        } else {
            self.wiring.run_scalar_nodes(&mut self.memory);
        }
        self.wiring.give_outputs(&mut self.memory)
    }

    /// [`Network::activate`] on each of many rows in turn. They lie end to end, as their outputs then
    /// do. Without delayed links the rows run side by side, with the same bits and several times sooner.
    ///
    /// ```
    /// # let mut wiring = neatwork_net::Wiring::default();
    /// # wiring.rebuild(2, 0).finish([1]);
    /// # let mut network = neatwork_net::Network::from(wiring);
    /// let rows = [[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]];
    /// let outputs = network.activate_rows(rows.as_flattened());
    /// assert_eq!(outputs.len(), rows.len() * network.outputs());
    /// ```
    ///
    /// # Panics
    /// If `rows` is not a whole number of rows.
    #[inline]
    #[track_caller]
    pub fn activate_rows(&mut self, rows: &[f32]) -> Vec<f32> {
        let mut outputs = Vec::new();
        if self.wiring.is_recurrent() {
            rows.chunks(self.inputs().max(1)).for_each(|row| outputs.extend(self.activate(row)));
        } else {
            self.wiring.activate_apart(rows, &mut outputs, Simd::Auto);
        }
        outputs
    }

    /// [`Network::activate`] for rows that come from outside the program.
    pub fn try_activate(&mut self, inputs: &[f32]) -> Result<&[f32], Error> {
        if inputs.len() != self.inputs() {
            return Err(Error::InputLength { expected: self.inputs(), actual: inputs.len() });
        }
        Ok(self.activate(inputs))
    }

    /// Starts a record of the inputs that it is given, and that copies made from here on are given.
    /// If it has one already, as from a search, this gives that. It ends when the wiring is built anew.
    pub fn watch(&mut self) -> InputWatch {
        self.wiring.watch()
    }

    /// The value of each input and then each node in the latest call, in evaluation order.
    pub fn values(&self) -> &[f32] {
        &self.memory.values[..self.wiring.positions()]
    }

    /// Clears its memory.
    pub fn reset(&mut self) {
        self.memory.reset();
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.wiring.inputs()
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.wiring.outputs().len()
    }

    /// Its nodes and weights, which any number of agents can share.
    #[inline]
    pub fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    /// Changes its wiring in place and clears its memory. Any dense layers are laid out anew by
    /// the second call after this, which may allocate.
    #[inline]
    pub fn rewire(&mut self, change: impl FnOnce(&mut Wiring)) {
        change(&mut self.wiring);
        self.memory.refit(&self.wiring, 0.0);
        self.dense.expire(&self.wiring);
    }
}

impl From<Wiring> for Network {
    fn from(wiring: Wiring) -> Self {
        Self { memory: wiring.memory(0.0), dense: Dense::of(&wiring), wiring, ..Self::default() }
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        (&self.wiring, &self.names, &self.extras) == (&other.wiring, &other.names, &other.extras)
    }
}

impl Controller for Network {
    fn reset(&mut self) {
        self.reset();
    }

    fn activate(&mut self, inputs: &[f32]) -> &[f32] {
        self.activate(inputs)
    }

    fn fits(&self, inputs: usize, outputs: usize) -> bool {
        (self.inputs(), self.outputs()) == (inputs, outputs)
    }

    fn body(&self) -> &[f32] {
        self.wiring.body()
    }
}
