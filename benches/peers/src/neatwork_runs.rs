//! The workloads in neatwork: classic NEAT, but the default for control, creatures and solutions.

use neatwork::{
    TaskName,
    genome::Start,
    net::{Activation, Node, Source, Timing, Wiring},
    prelude::*,
};

use crate::{four_legs, workload::*};

pub fn measure(workload: Workload, seed: u64) -> Option<Work> {
    let run = |neat: Neat, units: fn(&Outcome) -> u64| {
        timed(|| {
            let outcome = neat.seed(seed).threads(1).solve().expect("the settings are valid");
            (units(&outcome), outcome.last.mean_connections)
        })
    };
    Some(match workload {
        Workload::Engine(population) => {
            run(classic(TaskName::Xor, population, XOR_GENERATIONS), |outcome| outcome.evaluations)
        }
        Workload::Episodes => {
            run(classic(TaskName::DoublePole, POLE_POPULATION, POLE_GENERATIONS), |outcome| {
                outcome.steps
            })
        }
        Workload::Control(task, hidden) => run(control(task, hidden), |outcome| outcome.steps),
        Workload::Walker => {
            let neat = Neat::task(TaskName::Walker).keep_going();
            run(neat.max_evaluations(CREATURE_EVALUATIONS), |outcome| outcome.steps)
        }
        Workload::FourLegs => timed(|| {
            let outcome = evolve_four_legs(seed);
            (outcome.steps, outcome.last.mean_connections)
        }),
        Workload::Activation(links) => {
            let blueprint = Blueprint::new(links, seed);
            let mut network = build(&blueprint);
            blueprint.time(|row| network.activate(row)[0])
        }
        Workload::SolveXor => run(Neat::task(TaskName::Xor), |outcome| outcome.solved.into()),
        Workload::SolvePole => {
            run(Neat::task(TaskName::DoublePole), |outcome| outcome.solved.into())
        }
    })
}

fn classic(task: TaskName, population: usize, generations: u64) -> Neat<'static> {
    let neat = Neat::task(task).preset(Preset::Classic).population(population).keep_going();
    neat.max_generations(generations)
        .configure(|settings| settings.task.max_steps = Some(POLE_ACTIONS))
}

/// Its networks keep their first shape, so that a peer can run the same.
pub fn control(task: TaskName, hidden: usize) -> Neat<'static> {
    let (inputs, outputs) = if task == TaskName::Acrobot { (6, 3) } else { (3, 1) };
    let links = (inputs + 1) * (hidden + outputs) + hidden * outputs;
    Neat::task(task).keep_going().max_evaluations(CONTROL_EVALUATIONS).configure(move |settings| {
        let genome = &mut settings.genome;
        (genome.start, genome.start_hidden) = (Start::Full, hidden);
        (genome.max_hidden_nodes, genome.max_links) = (hidden, links);
    })
}

pub fn evolve_four_legs(seed: u64) -> Outcome {
    let arena = four_legs::task().expect("the creature is sound").arena();
    let neat = Neat::fitting(&arena).max_evaluations(CREATURE_EVALUATIONS);
    neat.seed(seed).threads(1).run_in(&arena).expect("the settings are valid")
}

fn build(blueprint: &Blueprint) -> Network {
    let mut wiring = Wiring::default();
    let mut builder = wiring.rebuild(Blueprint::INPUTS, blueprint.nodes);
    for links in blueprint.links.chunk_by(|a, b| a.0 == b.0) {
        for &(_, from, weight) in links {
            builder.link(Source { timing: Timing::Direct, from }, weight);
        }
        builder.node(Node::new(Activation::Sigmoid, 1.0, 0.0));
    }
    builder.finish([Blueprint::INPUTS + blueprint.nodes - 1]);
    wiring.into()
}
