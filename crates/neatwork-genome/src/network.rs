//! From genome to network, and back.

use neatwork_net::{Activation, Builder, Express, Link, Network, Node, Source, Timing, Wiring};

use crate::{
    Error, Genes, Genome, Innovation, NodeGene, NodeId, Readout,
    cells::Cells,
    gene::Ends,
    structure::{BIAS, Planned, Structure},
};

/// More links than this into one node are sooner added all at once.
const LONG_RUN: usize = 16;

impl Express for Genome {
    #[inline]
    fn wire(&self, wiring: &mut Wiring) {
        self.wire(wiring);
    }

    fn pruned(&self) -> Self {
        self.pruned()
    }
}

impl Genome {
    /// The network that it describes.
    pub fn network(&self) -> Network {
        let mut wiring = Wiring::default();
        self.wire(&mut wiring);
        wiring.into()
    }

    /// Writes its network over `wiring`. Without gates, that allocates nothing once the buffers have grown.
    pub fn wire(&self, wiring: &mut Wiring) {
        if self.structure.has_gates {
            return self.wire_cells(wiring);
        }
        let Structure { inputs, nodes, .. } = &*self.structure;
        self.wire_with(wiring, nodes.len(), |index| inputs + index, |all| self.build_nodes(all));
    }

    /// Kept apart, so that the builder of a genome without gates stays in registers.
    #[inline(never)]
    fn wire_cells(&self, wiring: &mut Wiring) {
        let cells = Cells::of(self);
        let position = |index| cells.position(index);
        self.wire_with(wiring, cells.count(), position, |builder| cells.build(builder));
    }

    /// `build` adds so many `nodes`, and `position` says where the value of each node gene is.
    #[inline(always)]
    fn wire_with(
        &self,
        wiring: &mut Wiring,
        nodes: usize,
        position: impl Fn(usize) -> usize,
        build: impl FnOnce(&mut Builder<'_>),
    ) {
        let structure = &*self.structure;
        let inputs = structure.inputs;
        let outputs = structure.output_nodes.iter().map(|&index| index as usize);
        let is_mapped = |index: &usize| match structure.readout {
            Readout::Plain => false,
            Readout::Unit => structure.nodes[*index].activation == Activation::Tanh,
            Readout::Scaled { .. } => true,
        };
        let mapped = outputs.clone().filter(is_mapped);

        let mut builder = wiring.rebuild(inputs, nodes + mapped.clone().count());
        build(&mut builder);
        for index in mapped {
            let (map, weight) = match structure.readout {
                Readout::Scaled { offset, scale } => {
                    (Node { bias: offset, ..Node::UNIT_MAP.0 }, scale)
                }
                Readout::Plain | Readout::Unit => Node::UNIT_MAP,
            };
            builder.link(Source { timing: Timing::Direct, from: position(index) }, weight);
            builder.node(map);
        }
        builder.body(self.body());
        builder.tables(&structure.tables);
        let mut maps = inputs + nodes..;
        builder.finish(outputs.map(|index| {
            if is_mapped(&index) { maps.next().unwrap_or(0) } else { position(index) }
        }));
    }

    #[inline(always)]
    fn build_nodes(&self, builder: &mut Builder<'_>) {
        let structure = &*self.structure;
        let mut plan = &structure.plan[..];
        let has_long_runs =
            plan.len() > 2 * LONG_RUN && self.switches.count_enabled() == plan.len();
        for (node, index) in structure.nodes.iter().zip(0..) {
            let is_plain = |link: &Planned| {
                link.to == index && link.timing == Timing::Direct && link.from != BIAS
            };
            if has_long_runs && plan.get(LONG_RUN).is_some_and(is_plain) {
                let run;
                (run, plan) = plan.split_at(plan.partition_point(is_plain));
                let weights = &self.weights[..];
                builder
                    .direct_links(run.iter().map(|link| (link.from, weights[link.gene as usize])));
            }
            let mut bias = 0.0;
            while let [link, rest @ ..] = plan
                && link.to == index
            {
                plan = rest;
                let (gene, from) = (link.gene as usize, link.from as usize);
                let (enabled, weight) = (self.switches.is_enabled(gene), self.weights[gene]);
                if link.from == BIAS {
                    bias = weight * structure.bias_input * f32::from(u8::from(enabled));
                } else {
                    builder.link_if(enabled, Source { timing: link.timing, from }, weight);
                }
            }
            builder.node(node.node(bias));
        }
    }

    /// The genome of a network, such as a saved champion. It computes the same outputs.
    pub fn from_network(network: &Network) -> Result<Self, Error> {
        let wiring = network.wiring();
        let (inputs, outputs) = (network.inputs(), network.outputs());
        let mut nodes: Vec<(Node, Vec<Link>)> =
            wiring.nodes().map(|(node, links)| (node, links.collect())).collect();
        // Left as genes, the maps would mutate and let outputs leave 0…1.
        let mapped = wiring.unit_maps();
        nodes.truncate(nodes.len() - mapped.as_ref().map_or(0, Vec::len));
        let readout = if mapped.is_some() { Readout::Unit } else { Readout::Plain };
        let positions = mapped.unwrap_or_else(|| wiring.outputs().into());

        // An output that is an input, or another output, gets a node of its own that copies it.
        let mut output_at = vec![None; inputs + nodes.len()];
        for (output, position) in positions.into_iter().enumerate() {
            if position < inputs || output_at[position].is_some() {
                let source = Source { timing: Timing::Direct, from: position };
                nodes.push((
                    Node { bias: 0.0, ..Node::UNIT_MAP.0 },
                    vec![Link { source, weight: 1.0 }],
                ));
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
            body: wiring.body().into(),
            body_is_free: false,
            tables: wiring.tables().into(),
        };
        for (position, (Node { activation, gain, bias, aggregation }, links)) in
            (inputs..).zip(nodes)
        {
            let to = id_of(position);
            genes.nodes.push(NodeGene { id: to, activation, gain, aggregation });
            let bias = (bias != 0.0).then_some((Ends::direct(NodeId(inputs as u64), to), bias));
            let links = links.iter().map(|link| {
                (
                    Ends {
                        timing: link.source.timing,
                        ..Ends::direct(id_of(link.source.from), to)
                    },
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
