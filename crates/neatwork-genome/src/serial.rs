//! Serde for genomes: named [`Genes`] in text formats, and tuples a quarter the size in binary ones.

use std::{collections::BTreeMap, fmt, sync::Arc};

use neatwork_net::TableId;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error as _, SeqAccess, Visitor},
    ser::SerializeTuple,
};

use crate::{
    Activation, Aggregation, Genes, Genome, Innovation, LinkGene, NodeGene, NodeId, Port, Timing,
};

/// The most fields in a genome's tuple.
const FIELDS: usize = 9;
/// Set in the id that a packed link feeds, if it feeds the gate. No id is as high.
const GATE: u64 = 1 << 63;

/// The flags say whether a link is delayed, and whether it is enabled.
type PackedLink = (Innovation, NodeId, NodeId, f32, bool, bool);
type PackedNode = (NodeId, Activation, f32, Aggregation);

impl Serialize for Genome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.genes().serialize(serializer);
        }
        let nodes =
            self.nodes().iter().map(|node| (node.id, node.activation, node.gain, node.aggregation));
        let links =
            self.links().map(|LinkGene { innovation, from, to, port, timing, weight, enabled }| {
                let to = NodeId(if port == Port::Gate { to.0 | GATE } else { to.0 });
                (innovation, from, to, weight, timing == Timing::Delayed, enabled)
            });
        let (structure, has_tables) = (&self.structure, !self.tables().is_empty());
        let mut packed = serializer.serialize_tuple(FIELDS - usize::from(!has_tables))?;
        packed.serialize_element(&structure.inputs)?;
        packed.serialize_element(&structure.outputs)?;
        packed.serialize_element(&structure.bias_input)?;
        packed.serialize_element(&structure.readout)?;
        packed.serialize_element(&Vec::<PackedNode>::from_iter(nodes))?;
        packed.serialize_element(&Vec::<PackedLink>::from_iter(links))?;
        packed.serialize_element(self.body())?;
        packed.serialize_element(&structure.body_is_free)?;
        if has_tables {
            packed.serialize_element(self.tables())?;
        }
        packed.end()
    }
}

impl<'de> Deserialize<'de> for Genome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let genes = if deserializer.is_human_readable() {
            Genes::deserialize(deserializer)?
        } else {
            deserializer.deserialize_tuple(FIELDS, Packed)?
        };
        genes.try_into().map_err(D::Error::custom)
    }
}

/// Reads a tuple, which ends in the tables only if a node has one.
struct Packed;

impl<'de> Visitor<'de> for Packed {
    type Value = Genes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a genome")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Genes, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| A::Error::custom("a genome is cut short"))
        }
        let node =
            |(id, activation, gain, aggregation)| NodeGene { id, activation, gain, aggregation };
        let link = |(innovation, from, NodeId(to), weight, delayed, enabled)| {
            let timing = if delayed { Timing::Delayed } else { Timing::Direct };
            let port = if to & GATE == 0 { Port::Sum } else { Port::Gate };
            LinkGene { innovation, from, to: NodeId(to & !GATE), port, timing, weight, enabled }
        };
        let mut genes = Genes {
            inputs: next(&mut fields)?,
            outputs: next(&mut fields)?,
            bias_input: next(&mut fields)?,
            readout: next(&mut fields)?,
            nodes: next::<Vec<PackedNode>, _>(&mut fields)?.into_iter().map(node).collect(),
            links: next::<Vec<PackedLink>, _>(&mut fields)?.into_iter().map(link).collect(),
            body: next(&mut fields)?,
            body_is_free: next(&mut fields)?,
            tables: Vec::new(),
        };
        if genes.nodes.iter().any(|node| matches!(node.activation, Activation::Table(_))) {
            genes.tables = next(&mut fields)?;
        }
        Ok(genes)
    }
}

/// Reads a list of genomes, in which those with equal structures or tables share them.
pub(crate) struct Relatives;

impl<'de> Visitor<'de> for Relatives {
    type Value = Vec<Genome>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of genomes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Genome>, A::Error> {
        let (mut genomes, mut structures, mut tables) = (Vec::new(), BTreeMap::new(), Vec::new());
        while let Some(mut genome) = list.next_element::<Genome>()? {
            let key = (
                genome.links().next_back().map(|link| link.innovation),
                genome.structure.fingerprint,
            );
            if let Some(structure) = Arc::get_mut(&mut genome.structure) {
                for table in &mut structure.tables {
                    if let Some(TableId(index)) = TableId::joining(&mut tables, table) {
                        table.clone_from(&tables[usize::from(index)]);
                    }
                }
            }
            let known = structures.entry(key).or_insert_with(|| genome.structure.clone());
            if *known == genome.structure {
                genome.structure = known.clone();
            }
            genomes.push(genome);
        }
        Ok(genomes)
    }
}
