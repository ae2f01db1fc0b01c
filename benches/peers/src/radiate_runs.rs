//! The workloads in radiate. It has no preset for NEAT, so its graphs get weighted links, logistic
//! nodes, species, and the paper's rates where it has a setting for them.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use radiate::prelude::*;

use crate::{plain_pole, workload::*};

type Evaluator<'a> = GraphEvaluator<'a, Op<f32>, f32>;

pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    random_provider::seed(seed);
    Some(match workload {
        Workload::Engine(population) => timed(|| {
            let links = run(2, population, XOR_GENERATIONS, |network| {
                let errors =
                    XOR_CASES.map(|(inputs, wanted)| (answer(network, &inputs) - wanted).abs());
                (4.0 - errors.iter().sum::<f32>()).powi(2)
            });
            // It scores only the members that changed, but is credited with all.
            (population as u64 * XOR_GENERATIONS, links)
        }),
        Workload::Episodes => timed(|| {
            let actions = Arc::new(AtomicU64::new(0));
            let counted = actions.clone();
            let links = run(6, POLE_POPULATION, POLE_GENERATIONS, move |network| {
                let policy = |inputs: &[f64; 6]| answer(network, &inputs.map(|x| x as f32)).into();
                let survived = plain_pole::balance(POLE_ACTIONS, policy);
                counted.fetch_add((survived + 1).min(POLE_ACTIONS), Relaxed);
                survived as f32
            });
            (actions.load(Relaxed), links)
        }),
        Workload::Activation(links) => {
            let blueprint = Blueprint::new(links, seed);
            let graph = build(&blueprint);
            let mut network = GraphEvaluator::new(&graph);
            blueprint.time(|row| answer(&mut network, row))
        }
        _ => return None,
    })
}

fn answer(network: &mut Evaluator<'_>, inputs: &[f32]) -> f32 {
    let mut output = [0.0];
    network.eval_into_mut(inputs, &mut output[..]);
    output[0]
}

/// Returns the mean links of the last generation.
fn run(
    inputs: usize,
    population: usize,
    generations: u64,
    fitness: impl Fn(&mut Evaluator<'_>) -> f32 + Send + Sync + 'static,
) -> f64 {
    let store = vec![
        (NodeType::Input, (0..inputs).map(Op::var).collect()),
        (NodeType::Edge, vec![Op::weight()]),
        (NodeType::Vertex, vec![Op::sigmoid()]),
        (NodeType::Output, vec![Op::sigmoid()]),
    ];
    let engine = GeneticEngine::builder()
        .codec(GraphCodec::weighted_directed(inputs, 1, store))
        .fitness_fn(move |graph: Graph<Op<f32>>| fitness(&mut GraphEvaluator::new(&graph)))
        .population_size(population)
        .diversity(NeatDistance::new(1.0, 1.0, 0.4))
        .species_threshold(3.0)
        .alter(alters!(
            GraphCrossover::new(0.75, 0.5),
            OperationMutator::new(0.8, 0.1),
            GraphMutator::new(0.03, 0.05).allow_recurrent(false)
        ))
        .build();
    let last = engine.iter().nth(generations as usize - 1).expect("it runs without end");
    let nodes = last.population().iter().flat_map(|member| member.genotype()[0].iter());
    nodes.filter(|node| node.node_type() == NodeType::Edge).count() as f64 / population as f64
}

/// A link is a node of its own there.
fn build(blueprint: &Blueprint) -> Graph<Op<f32>> {
    let mut graph = Graph::default();
    (0..Blueprint::INPUTS).for_each(|input| _ = graph.insert(NodeType::Input, Op::var(input)));
    (1..blueprint.nodes).for_each(|_| _ = graph.insert(NodeType::Vertex, Op::sigmoid()));
    graph.insert(NodeType::Output, Op::sigmoid());
    for &(to, from, weight) in &blueprint.links {
        let link = graph.insert(NodeType::Edge, Op::weight_with(weight));
        graph.attach(from, link).attach(link, to);
    }
    graph
}
