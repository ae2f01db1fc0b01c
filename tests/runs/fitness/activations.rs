//! Activations of the user's, and nodes with a memory.

use neatwork::{TaskName, math::Simd, net::Activation, prelude::*};

use crate::runs::common::*;

fn bump(z: f32) -> f32 {
    1.0 / (1.0 + z * z)
}

fn uses(network: &Network) -> Vec<&str> {
    let wiring = network.wiring();
    wiring
        .nodes()
        .filter_map(|(node, _)| Some(node.activation.table(wiring.tables())?.name()))
        .collect()
}

#[test]
fn hidden_nodes_use_it_and_the_champion_runs_from_its_file() {
    for preset in PRESETS {
        let mut outcome = neat(preset).activation("bump", bump).target(3.9).run(xor).unwrap();
        assert!(outcome.solved_at.is_some() && outcome.size.hidden_nodes > 0);
        assert_eq!(uses(&outcome.champion), vec!["bump"; outcome.size.hidden_nodes]);
        let mut loaded = Network::from_json(&outcome.champion.to_json()).unwrap();
        assert_eq!(xor(&mut loaded), xor(&mut outcome.champion));
        assert_eq!(f64::from(xor(&mut loaded)), outcome.fitness);

        // A run that has never heard of it can start from that.
        let next = neat(preset).start_from_network(&loaded).max_evaluations(2000).run(xor).unwrap();
        assert!(next.fitness >= outcome.fitness - 0.01);
    }
}

#[test]
fn nodes_draw_from_all_that_were_given() {
    let neat = neat(Preset::Classic).activation("bump", bump).activation("half", |z| z / 2.0);
    let networks =
        neat.configure(|settings| settings.genome.start_hidden = 1).start().unwrap().ask().networks;
    let bumps = networks.iter().filter(|network| uses(network) == ["bump"]).count();
    let halves = networks.iter().filter(|network| uses(network) == ["half"]).count();
    assert!(bumps + halves == 150 && bumps.min(halves) > 50, "{bumps} and {halves}");
}

#[test]
fn tables_and_gates_give_one_run_on_any_vectors_and_threads() {
    for preset in PRESETS {
        let run = |simd, threads| {
            let neat = Neat::task(TaskName::DoublePoleHidden)
                .preset(preset)
                .seed(1)
                .activation("bump", bump);
            let neat = neat.configure(|settings| {
                let genome = &mut settings.genome;
                (genome.leaky_nodes, genome.gated_nodes, genome.add_node) =
                    (Some(0.3), Some(0.7), 0.5);
                settings.goal.keep_going = true;
            });
            let mut seen = [false; 2];
            let neat = neat.inspect(|run, _| {
                for network in run.genomes().iter().map(|genome| genome.network()) {
                    seen = [
                        seen[0] || !uses(&network).is_empty(),
                        seen[1] || !network.wiring().only_sums(),
                    ];
                }
            });
            let outcome = neat.simd(simd).threads(threads).max_evaluations(1500).solve().unwrap();
            assert_eq!(seen, [true; 2]);
            (outcome.champion, outcome.fitness, outcome.evaluations)
        };
        assert!(run(Simd::Auto, 2) == run(Simd::Off, 1));
    }
}

#[test]
fn a_saved_run_keeps_its_activations_and_refuses_others() {
    for preset in PRESETS {
        let folder = tempfile::tempdir().unwrap();
        let start = |generations| neat(preset).max_generations(generations);
        let whole = start(30).activation("bump", bump).run(xor).unwrap();
        start(10).activation("bump", bump).save_to(folder.path()).run(xor).unwrap();
        start(20).activation("bump", bump).resume_or_save_to(folder.path()).run(xor).unwrap();
        let other =
            start(30).activation("bump", f32::abs).resume_or_save_to(folder.path()).run(xor);
        assert!(other.unwrap_err().to_string().contains("that the run began with"));
        let resumed = start(30).resume_or_save_to(folder.path()).run(xor).unwrap();
        assert_eq!(resumed.champion, whole.champion);
    }
}

#[test]
fn what_cannot_be_an_activation_is_refused_by_name() {
    let message = |neat: Neat| neat.start().unwrap_err().to_string();
    assert!(
        message(neat(Preset::Default).activation("root", f32::sqrt)).contains("\"root\" gives NaN")
    );
    let table = Activation::Table(neatwork::net::TableId(0));
    let named =
        neat(Preset::Default).configure(|settings| settings.genome.output_activation = table);
    assert!(message(named).contains("genome.output_activation"));
}
