//! Serde for genomes: named [`Genes`] in text formats, and tuples a quarter the size in binary ones.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error as _, SeqAccess, Visitor},
};

use crate::{
    Activation, Aggregation, Genes, Genome, Innovation, LinkGene, NodeGene, NodeId, Readout, Timing,
};

/// The flags say whether a link is delayed, and whether it is enabled.
type PackedLink = (Innovation, NodeId, NodeId, f32, bool, bool);
type Packed = (
    usize,
    usize,
    f32,
    Readout,
    Vec<(NodeId, Activation, f32, Aggregation)>,
    Vec<PackedLink>,
    Vec<f32>,
    bool,
);

impl Serialize for Genome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.genes().serialize(serializer);
        }
        let nodes =
            self.nodes().iter().map(|node| (node.id, node.activation, node.gain, node.aggregation));
        let links =
            self.links().map(|LinkGene { innovation, from, to, timing, weight, enabled }| {
                (innovation, from, to, weight, timing == Timing::Delayed, enabled)
            });
        let packed: Packed = (
            self.inputs(),
            self.outputs(),
            self.structure.bias_input,
            self.structure.readout,
            nodes.collect(),
            links.collect(),
            self.body().into(),
            self.structure.body_is_free,
        );
        packed.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Genome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Genes::deserialize(deserializer)?.try_into().map_err(D::Error::custom);
        }
        let (inputs, outputs, bias_input, readout, nodes, links, body, body_is_free) =
            Packed::deserialize(deserializer)?;
        let nodes = nodes.into_iter().map(|(id, activation, gain, aggregation)| NodeGene {
            id,
            activation,
            gain,
            aggregation,
        });
        let links = links.into_iter().map(|(innovation, from, to, weight, delayed, enabled)| {
            let timing = if delayed { Timing::Delayed } else { Timing::Direct };
            LinkGene { innovation, from, to, timing, weight, enabled }
        });
        let genes = Genes {
            inputs,
            outputs,
            bias_input,
            readout,
            nodes: nodes.collect(),
            links: links.collect(),
            body,
            body_is_free,
        };
        genes.try_into().map_err(D::Error::custom)
    }
}

/// Reads a list of genomes, in which those with equal structures share one.
pub(crate) struct Relatives;

impl<'de> Visitor<'de> for Relatives {
    type Value = Vec<Genome>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of genomes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Genome>, A::Error> {
        let (mut genomes, mut structures) = (Vec::new(), BTreeMap::new());
        while let Some(mut genome) = list.next_element::<Genome>()? {
            let key = (genome.structure.innovations.last().copied(), genome.structure.fingerprint);
            let known = structures.entry(key).or_insert_with(|| genome.structure.clone());
            if *known == genome.structure {
                genome.structure = known.clone();
            }
            genomes.push(genome);
        }
        Ok(genomes)
    }
}
