//! From genome to network, and back.

use neatwork_net::{Activation, Link, Network, Node, Source, Timing, Wiring};

use crate::{
    Error, Genes, Genome, Innovation, NodeGene, NodeId, Readout, gene::Ends, structure::BIAS,
};

/// The node that maps −1…1 to 0…1, through one link of this weight.
const UNIT_MAP: (Node, f32) =
    (Node { activation: Activation::Identity, gain: 1.0, bias: 0.5 }, 0.5);

impl Genome {
    /// The network that it describes.
    pub fn network(&self) -> Network {
        let mut wiring = Wiring::default();
        self.wire(&mut wiring);
        wiring.into()
    }

    /// Writes its network over `wiring`, which allocates nothing once the buffers have grown.
    pub fn wire(&self, wiring: &mut Wiring) {
        let structure = &*self.structure;
        let inputs = structure.inputs;
        let outputs = structure.output_nodes.iter().map(|&index| index as usize);
        let is_mapped = |index: &usize| {
            structure.readout == Readout::Unit
                && structure.nodes[*index].activation == Activation::Tanh
        };
        let mapped = outputs.clone().filter(is_mapped);

        let mut builder = wiring.rebuild(inputs, structure.nodes.len() + mapped.clone().count());
        let mut plan = structure.plan.iter().peekable();
        for (node, index) in structure.nodes.iter().zip(0..) {
            let mut bias = 0.0;
            while let Some(link) = plan.next_if(|link| link.to == index) {
                let (gene, from) = (link.gene as usize, link.from as usize);
                match (self.enabled[gene], link.from) {
                    (false, _) => {}
                    (true, BIAS) => bias = self.weights[gene] * structure.bias_input,
                    (true, _) => {
                        builder.link(Source { timing: link.timing, from }, self.weights[gene])
                    }
                }
            }
            builder.node(Node { activation: node.activation, gain: node.gain, bias });
        }
        for index in mapped {
            builder.link(Source { timing: Timing::Direct, from: inputs + index }, UNIT_MAP.1);
            builder.node(UNIT_MAP.0);
        }
        let mut map_nodes = structure.nodes.len()..;
        builder.finish(outputs.map(|index| {
            inputs + if is_mapped(&index) { map_nodes.next().unwrap_or(index) } else { index }
        }));
    }

    /// The genome of a network, such as a saved champion. It computes the same outputs.
    pub fn from_network(network: &Network) -> Result<Self, Error> {
        let wiring = network.wiring();
        let (inputs, outputs) = (network.inputs(), network.outputs());
        let mut nodes: Vec<(Node, Vec<Link>)> =
            wiring.nodes().map(|(node, links)| (node, links.collect())).collect();
        let mut positions = wiring.outputs().to_vec();
        let readout = strip_unit_maps(inputs, &mut nodes, &mut positions);

        // An output that is an input, or another output, gets a node of its own that copies it.
        let mut output_at = vec![None; inputs + nodes.len()];
        for (output, position) in positions.into_iter().enumerate() {
            if position < inputs || output_at[position].is_some() {
                let source = Source { timing: Timing::Direct, from: position };
                nodes.push((Node { bias: 0.0, ..UNIT_MAP.0 }, vec![Link { source, weight: 1.0 }]));
                output_at.push(Some(output));
            } else {
                output_at[position] = Some(output);
            }
        }
        let id_of = |position: usize| match output_at[position] {
            _ if position < inputs => NodeId(position as u64),
            Some(output) => NodeId((inputs + 1 + output) as u64),
            None => NodeId((outputs + 1 + position) as u64),
        };

        let mut genes = Genes {
            inputs,
            outputs,
            bias_input: 1.0,
            readout,
            nodes: Vec::new(),
            links: Vec::new(),
        };
        for (position, (Node { activation, gain, bias }, links)) in (inputs..).zip(nodes) {
            let to = id_of(position);
            genes.nodes.push(NodeGene { id: to, activation, gain });
            let bias = (bias != 0.0).then_some((Ends::direct(NodeId(inputs as u64), to), bias));
            let links = links.iter().map(|link| {
                (
                    Ends { from: id_of(link.source.from), to, timing: link.source.timing },
                    link.weight,
                )
            });
            for (ends, weight) in links.chain(bias) {
                genes.links.push(ends.gene(Innovation(genes.links.len() as u64), weight));
            }
        }
        genes.try_into()
    }
}

/// Undoes [`Readout::Unit`], if the network ends with one map for each output and nothing else
/// reads them. Left as genes, they would mutate and let outputs leave 0…1.
fn strip_unit_maps(
    inputs: usize,
    nodes: &mut Vec<(Node, Vec<Link>)>,
    outputs: &mut Vec<usize>,
) -> Readout {
    let Some(kept) = nodes.len().checked_sub(outputs.len()) else { return Readout::Plain };
    let (body, maps) = nodes.split_at(kept);
    let mut is_mapped = vec![false; kept];
    let sources = maps.iter().map(|(node, links)| match links[..] {
        [Link { source: Source { timing: Timing::Direct, from }, weight }]
            if (*node, weight) == UNIT_MAP =>
        {
            let index = from.checked_sub(inputs)?;
            let is_tanh = body.get(index)?.0.activation == Activation::Tanh;
            (is_tanh && !std::mem::replace(&mut is_mapped[index], true)).then_some(from)
        }
        _ => None,
    });
    let unread =
        body.iter().flat_map(|(_, links)| links).all(|link| link.source.from < inputs + kept);
    match sources.collect() {
        Some(sources)
            if unread && outputs.iter().copied().eq(inputs + kept..inputs + nodes.len()) =>
        {
            *outputs = sources;
            nodes.truncate(kept);
            Readout::Unit
        }
        _ => Readout::Plain,
    }
}
