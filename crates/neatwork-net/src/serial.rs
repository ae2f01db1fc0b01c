//! A network in any serde format. In JSON, this is the network file.
//!
//! The derives would need `flatten` and `skip_serializing_if`, which formats without field names
//! cannot read. So the top level is a map of known length, and only text formats skip a field.

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error as _, MapAccess, Visitor},
    ser::{Error as _, SerializeMap, SerializeStruct},
};
use serde_json::{Map, Value};

use crate::{Activation, Aggregation, Network, Table};

/// A binary format cannot hold values of unknown type, so there the other programs' keys are JSON
/// text under this one.
const EXTRAS: &str = "neatwork-extras";
/// No other program's key is likely to be this.
pub(crate) const TABLES: &str = "neatwork-tables";

#[derive(Serialize, Deserialize)]
pub(crate) enum Format {
    #[serde(rename = "neatwork-network")]
    Network,
}

pub(crate) struct NetworkFile {
    pub version: u64,
    pub inputs: usize,
    pub outputs: Vec<usize>,
    pub input_names: Vec<String>,
    pub output_names: Vec<String>,
    pub body: Vec<f32>,
    pub nodes: Vec<NodeEntry>,
    pub tables: Vec<Table>,
    pub extras: Map<String, Value>,
}

#[derive(Deserialize)]
pub(crate) struct NodeEntry {
    pub id: usize,
    pub activation: Activation,
    pub gain: f32,
    pub bias: f32,
    #[serde(default)]
    pub aggregation: Aggregation,
    pub links: Vec<LinkEntry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LinkEntry {
    pub from: usize,
    pub weight: f32,
    pub delayed: bool,
}

impl Serialize for NodeEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_aggregation =
            self.aggregation != Aggregation::Sum || !serializer.is_human_readable();
        let mut node =
            serializer.serialize_struct("NodeEntry", 5 + usize::from(has_aggregation))?;
        node.serialize_field("id", &self.id)?;
        node.serialize_field("activation", &self.activation)?;
        node.serialize_field("gain", &self.gain)?;
        node.serialize_field("bias", &self.bias)?;
        if has_aggregation {
            node.serialize_field("aggregation", &self.aggregation)?;
        }
        node.serialize_field("links", &self.links)?;
        node.end()
    }
}

impl Serialize for NetworkFile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const REQUIRED_KEYS: usize = 5;
        let packed;
        let extras = if serializer.is_human_readable() || self.extras.is_empty() {
            &self.extras
        } else {
            let text = serde_json::to_string(&self.extras).map_err(S::Error::custom)?;
            packed = Map::from_iter([(EXTRAS.into(), text.into())]);
            &packed
        };
        let optional =
            [self.input_names.len(), self.output_names.len(), self.body.len(), self.tables.len()];
        let count = REQUIRED_KEYS + optional.iter().filter(|&&len| len > 0).count() + extras.len();

        let mut map = serializer.serialize_map(Some(count))?;
        map.serialize_entry("format", &Format::Network)?;
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("inputs", &self.inputs)?;
        map.serialize_entry("outputs", &self.outputs)?;
        if !self.input_names.is_empty() {
            map.serialize_entry("input_names", &self.input_names)?;
        }
        if !self.output_names.is_empty() {
            map.serialize_entry("output_names", &self.output_names)?;
        }
        if !self.body.is_empty() {
            map.serialize_entry("body", &self.body)?;
        }
        map.serialize_entry("nodes", &self.nodes)?;
        if !self.tables.is_empty() {
            map.serialize_entry(TABLES, &self.tables)?;
        }
        for (key, value) in extras {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for NetworkFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FileVisitor)
    }
}

struct FileVisitor;

impl<'de> Visitor<'de> for FileVisitor {
    type Value = NetworkFile;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a network")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<NetworkFile, A::Error> {
        let (mut format, mut version, mut inputs, mut outputs) = (None::<Format>, None, None, None);
        let (mut input_names, mut output_names, mut body, mut nodes) = (None, None, None, None);
        let (mut tables, mut extras) = (None, Map::new());
        while let Some(key) = map.next_key::<String>()? {
            let is_repeated = match key.as_str() {
                "format" => format.replace(map.next_value()?).is_some(),
                "version" => version.replace(map.next_value()?).is_some(),
                "inputs" => inputs.replace(map.next_value()?).is_some(),
                "outputs" => outputs.replace(map.next_value()?).is_some(),
                "input_names" => input_names.replace(map.next_value()?).is_some(),
                "output_names" => output_names.replace(map.next_value()?).is_some(),
                "body" => body.replace(map.next_value()?).is_some(),
                "nodes" => nodes.replace(map.next_value()?).is_some(),
                TABLES => tables.replace(map.next_value()?).is_some(),
                EXTRAS => {
                    let text: String = map.next_value()?;
                    extras.append(&mut serde_json::from_str(&text).map_err(A::Error::custom)?);
                    false
                }
                _ => {
                    extras.insert(key.clone(), map.next_value()?);
                    false
                }
            };
            if is_repeated {
                return Err(A::Error::custom(format_args!("duplicate field `{key}`")));
            }
        }
        let missing = A::Error::missing_field;
        format.ok_or_else(|| missing("format"))?;
        Ok(NetworkFile {
            version: version.ok_or_else(|| missing("version"))?,
            inputs: inputs.ok_or_else(|| missing("inputs"))?,
            outputs: outputs.ok_or_else(|| missing("outputs"))?,
            input_names: input_names.unwrap_or_default(),
            output_names: output_names.unwrap_or_default(),
            body: body.unwrap_or_default(),
            nodes: nodes.ok_or_else(|| missing("nodes"))?,
            tables: tables.unwrap_or_default(),
            extras,
        })
    }
}

/// Any serde format will do. As in a network file, the memory is left out.
impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        NetworkFile::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        NetworkFile::deserialize(deserializer)?.into_network().map_err(D::Error::custom)
    }
}
