//! Every file format: its fixture still opens, and no damage makes its reader misbehave.

use std::fs;

use crate::runs::common::*;
use neatwork::{
    RunFolder, SettingsFile, core::Rng, evolve::RealTime, genome::Genome, load_genomes, prelude::*,
};

fn fixture(name: &str) -> String {
    format!("{}/../crates/neatwork/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn version_1_of_every_format_opens_whole() {
    for name in ["default-v1", "classic-v1"] {
        let folder = RunFolder::new(fixture(name));
        let mut evolution = Evolution::load(folder.checkpoint()).unwrap();
        let outcome = evolution.outcome().unwrap();
        assert_eq!(outcome.champion, Network::load(folder.champion()).unwrap());
        assert_eq!(
            evolution.settings(),
            &SettingsFile::load(folder.config()).unwrap().settings(None, None)
        );
        let mut history = Vec::new();
        folder.read_history(u64::MAX, |record| history.push(record)).unwrap();
        assert_eq!(
            (history.len(), history[59].best, &history[59].species),
            (60, outcome.fitness, &outcome.last.species)
        );
        assert_eq!(advance(&mut evolution, 1, xor)[0].generation, 61);
    }
    assert_eq!(load_genomes(fixture("genomes-v1.json")).unwrap().len(), 3);
    assert!(RealTime::<Genome>::load(fixture("real-time-v1")).unwrap().replace().is_some());
}

#[test]
fn version_2_of_a_genome_keeps_its_gate_and_its_table() {
    let mut network = load_genomes(fixture("genomes-v2.json")).unwrap()[0].network();
    // A gate whose sum is 0 goes halfway at each call.
    for (input, wanted) in [(4.0, 2.0), (4.0, 3.0), (-4.0, 1.5)] {
        assert!((network.activate(&[input])[0] - wanted).abs() < 1e-3);
    }
}

#[test]
fn a_run_that_version_1_wrote_into_a_games_json_opens() {
    let text = fs::read_to_string(fixture("evolution-v1.json")).unwrap();
    let mut run: Evolution = serde_json::from_str(&text).unwrap();
    let mut outcome = run.outcome().unwrap();
    assert_eq!((outcome.evaluations, outcome.fitness), (30, xor(&mut outcome.champion).into()));
    assert_eq!(advance(&mut run, 1, xor)[0].generation, 6);
}

/// A population of 12 on XOR with noise, saved after 25 generations.
#[test]
fn version_2_of_the_checkpoint_opens_whole_and_carries_on() {
    let mut run = Evolution::load(fixture("noisy-v2")).unwrap();
    let outcome = run.outcome().unwrap();
    assert_eq!(
        (outcome.evaluations, outcome.confirmations, outcome.samples, outcome.fitness),
        (300, 31, 4, 2.2512423396110535)
    );
    assert_eq!(advance(&mut run, 1, xor)[0].generation, 26);
}

/// Each release saved these on XOR with a budget of 93 evaluations, and printed the champion's fitness, the
/// generations, and the sizes of the archive and the front.
#[test]
fn every_kind_of_search_that_a_release_saved_opens_whole_and_carries_on() {
    let saved = [
        ("v1/plus", 2.7852981090545654, [12, 0, 0]),
        ("v1/species", 2.996525287628174, [12, 0, 0]),
        ("v1/blend", 2.9214720726013184, [12, 3, 0]),
        ("v1/local", 2.9975924491882324, [12, 3, 0]),
        ("v1/random", 2.4640610218048096, [12, 0, 0]),
        ("v1/classic-novelty", 2.977118968963623, [12, 3, 0]),
        ("v2/default", 2.9978184700012207, [10, 0, 0]),
        ("v2/classic", 2.999999523162842, [12, 0, 0]),
        ("v2/plus", 2.7852981090545654, [12, 0, 0]),
        ("v2/steady", 2.499999761581421, [14, 0, 0]),
        ("v2/novelty", 2.305094003677368, [12, 3, 0]),
        ("v2/steady-novelty", 2.978431224822998, [14, 3, 0]),
        ("v2/blend", 2.8440635204315186, [12, 3, 0]),
        ("v2/local", 2.6930136680603027, [12, 3, 0]),
        ("v2/random", 2.2115142345428467, [12, 0, 0]),
        ("v2/emitters", 2.4536819458007813, [12, 9, 0]),
        ("v2/map-elites", 2.975811719894409, [12, 7, 0]),
        ("v2/nsga2", 2.792900562286377, [12, 0, 4]),
        ("v2/classic-pareto", 2.999997615814209, [12, 0, 2]),
    ];
    for (name, fitness, counts) in saved {
        let mut run = Evolution::load(fixture(&format!("searches-{name}"))).unwrap();
        let Outcome { generations, findings, front, evaluations, champion, .. } =
            &mut run.outcome().unwrap();
        assert_eq!([*generations as usize, findings.archive.len(), front.len()], counts, "{name}");
        // Under ask and tell, version 1 finished its last generation of 8.
        let spent = if name.starts_with("v1") { 96 } else { 93 };
        assert_eq!((*evaluations, f64::from(xor(champion))), (spent, fitness), "{name}");

        run.configure(|settings| settings.goal.max_evaluations = Some(600)).unwrap();
        while run.stop_reason().is_none() {
            for Candidate { mut network, ticket, .. } in
                Vec::from_iter((0..3).map_while(|_| run.ask_one()))
            {
                let behaviour = [[0.0, 1.0], [1.0, 1.0]].map(|case| network.activate(&case)[0]);
                run.tell_one(ticket, (xor(&mut network), behaviour)).unwrap();
            }
        }
        let after = run.outcome().unwrap();
        assert!(after.evaluations == 600 && after.fitness >= fitness, "{name}");
    }
}

/// Six members that minimise on XOR, after 40 replacements.
#[test]
fn real_time_from_version_1_in_a_games_save_file_keeps_its_members_and_carries_on() {
    let [json, postcard] = ["json", "postcard"]
        .map(|kind| fs::read(fixture(&format!("real-time-v1.{kind}"))).unwrap());
    let worlds: [RealTime; 2] =
        [serde_json::from_slice(&json).unwrap(), postcard::from_bytes(&postcard).unwrap()];
    for mut world in worlds {
        let best = world.champion().unwrap();
        assert_eq!((best.fitness, best.id.to_string()), (Some(1.5043730735778809), "44".into()));
        let bred = world.evolution().genomes().iter().map(|genome| genome.network());
        assert!(world.members().map(|member| member.genome.network()).eq(bred));
        assert_eq!(world.replace().unwrap().id.to_string(), "46");
        assert_eq!(world.evolution().outcome().unwrap().fitness, 1.5043730735778809);
    }
}

/// Maps that minimise, saved after 100 evaluations: of 3 by 3 cells, and of 4 by 2.
#[test]
fn maps_of_checkpoints_2_and_3_open_whole_and_carry_on() {
    for (name, sides, best) in
        [("elites-v2", [3, 3], 1.0207647272566192), ("elites-v3", [4, 2], 1.0298319553795956)]
    {
        let run = Evolution::load(fixture(name)).unwrap();
        let before = run.outcome().unwrap();
        let map = before.findings.map.unwrap();
        assert_eq!((before.evaluations, before.fitness), (100, best));
        assert!(map.grid.sides() == sides && map.coverage == 1.0 && map.qd_score > 0.0);

        let after = Neat::from(run).max_evaluations(400).run(|net| {
            let [a, b] = [0, 1].map(|output| net.activate(&[1.0])[output]);
            let miss = f64::from(a) - 0.5;
            (miss * miss + f64::from(b) + 1.0, [a, b])
        });
        let after = after.unwrap().findings.map.unwrap();
        assert!(after.qd_floor == map.qd_floor && after.qd_score > map.qd_score, "{name}");
    }
}

/// The counts and the last figures are what version 0.1.0 printed.
#[test]
fn version_1_runs_keep_their_champion_counts_archive_and_history_and_carry_on() {
    let cases = [
        ("novelty-v1", (246, 21, 14_760), Some((122.74460075219147, 37.0))),
        ("elites-v1", (126, 11, 7560), Some((125.17946702403634, 35.083333333333336))),
        ("noisy-v1", (150, 8, 36_000), None),
    ];
    for (name, counts, after_400) in cases {
        let (old, copy) = (RunFolder::new(fixture(name)), tempfile::tempdir().unwrap());
        for path in [old.champion(), old.checkpoint(), old.config(), old.history()] {
            fs::copy(&path, copy.path().join(path.file_name().unwrap())).unwrap();
        }
        let neat = Neat::resume(copy.path()).unwrap();
        let before = neat.resumed().unwrap().outcome().unwrap();
        assert_eq!((before.evaluations, before.generations, before.steps), counts);
        assert_eq!(before.champion, Network::load(old.champion()).unwrap(), "{name}");
        if name == "novelty-v1" {
            let saved = (1..=7).map(|at| Network::load(old.archive().join(format!("00{at}.json"))));
            let kept = before.findings.archive.iter().map(|found| found.network().wiring().clone());
            assert!(kept.eq(saved.map(|network| network.unwrap().wiring().clone())));
        }

        let after = neat.max_evaluations(400).solve().unwrap();
        assert_eq!(after.evaluations, 400);
        match after_400 {
            Some(figures) => assert_eq!((after.fitness, after.last.mean_connections), figures),
            None => assert!(after.samples > 8),
        }
        let [old, new] = [old.history(), copy.path().join("history.csv")].map(fs::read_to_string);
        let (old, new) = (old.unwrap(), new.unwrap());
        assert!(new.starts_with(old.trim_end().rsplit_once('\n').unwrap().0), "{name}");
        assert_eq!(new.lines().count() as u64, after.generations + 1);
    }
}

/// Copies of a fixture with a few bytes or numbers changed, dropped or repeated.
fn damaged(name: &str) -> impl Iterator<Item = Vec<u8>> {
    const NUMBERS: [&[u8]; 7] = [
        b"0",
        b"-1",
        b"999999",
        b"18446744073709551615",
        b"1e999",
        b"\x1b\xff\xff\xff\xff\xff\xff\xff\xff",
        b"\x9b\0\0\x01\0\0\0\0\0",
    ];
    let original = fs::read(fixture(name)).unwrap();
    let damage = |bytes: &mut Vec<u8>, rng: &mut Rng| {
        let at = rng.index(bytes.len());
        match rng.index(12) {
            0 => bytes.truncate(at + 1),
            1 => drop(bytes.drain(at + 1..(at + 1 + rng.index(20)).min(bytes.len()))),
            2 => drop(bytes.splice(at..at, vec![bytes[at]; 1 + rng.index(2000)])),
            3..=5 => drop(bytes.splice(at..=at, rng.pick(&NUMBERS).unwrap().iter().copied())),
            6 => bytes[at] = rng.index(24) as u8,
            _ => bytes[at] ^= 1 << rng.index(8),
        }
    };
    (0..6000).map(move |seed| {
        let (mut bytes, mut rng) = (original.clone(), Seed(seed).rng());
        (0..=rng.index(2)).for_each(|_| damage(&mut bytes, &mut rng));
        bytes
    })
}

/// Feeds damaged copies to `read`, which uses what it reads and says whether it read it.
fn survives(name: &str, mut read: impl FnMut(Vec<u8>) -> bool) {
    let accepted = damaged(name).filter_map(|bytes| read(bytes).then_some(())).count();
    assert!((20..5900).contains(&accepted), "{name}: {accepted}");
}

fn first_output(net: &mut Network) -> f32 {
    net.activate(&vec![0.5; net.inputs()])[0].max(0.0)
}

#[test]
fn damaged_text_files_never_panic() {
    survives("classic-v1/champion.json", |bytes| {
        let network = Network::from_json(&String::from_utf8_lossy(&bytes));
        network.is_ok_and(|mut network| {
            let mut copy = Genome::from_network(&network).unwrap().network();
            assert_eq!((copy.inputs(), copy.outputs()), (network.inputs(), network.outputs()));
            let row = vec![0.5; network.inputs()];
            for (copied, read) in copy.activate(&row).iter().zip(network.activate(&row)) {
                assert!(copied == read || copied.is_nan() && read.is_nan(), "{copied}, {read}");
            }
            true
        })
    });
    survives("classic-v1/config.toml", |bytes| {
        let settings = SettingsFile::parse(&String::from_utf8_lossy(&bytes))
            .map(|file| file.settings(None, None));
        settings.is_ok_and(|settings| settings.check().is_ok())
    });
    let scratch = tempfile::tempdir().unwrap();
    let folder = RunFolder::new(scratch.path());
    survives("genomes-v1.json", |bytes| {
        fs::write(folder.champion(), bytes).unwrap();
        let run = |genomes| {
            neat(Preset::Classic)
                .population(6)
                .max_generations(3)
                .threads(1)
                .start_from(genomes)
                .run(first_output)
        };
        load_genomes(folder.champion()).and_then(run).is_ok()
    });
    survives("classic-v1/history.csv", |bytes| {
        fs::write(folder.history(), bytes).unwrap();
        folder.read_history(u64::MAX, drop).is_ok()
    });
}

/// Makes the checksum right again, so that the damage reaches the checks behind it.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(4));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn damaged_checkpoints_are_refused_and_never_panic() {
    for name in ["default-v1/checkpoint", "classic-v1/checkpoint", "noisy-v2"] {
        let original = fs::read(fixture(name)).unwrap();
        survives(name, |bytes| {
            assert!(bytes == original || Evolution::from_bytes(&bytes).is_err());
            let Ok(mut evolution) = Evolution::from_bytes(&resealed(bytes)) else { return false };
            // A changed number may be a sound request for a huge population.
            if evolution.configure(|settings| settings.run.population = Some(12)).is_ok() {
                advance(&mut evolution, 20, first_output);
            }
            evolution.outcome().is_some()
        });
    }
    survives("real-time-v1", |bytes| {
        let Ok(mut world) = RealTime::<Genome>::from_bytes(&resealed(bytes)) else { return false };
        (0..20).all(|fitness| {
            world.replace().map(|child| child.id).is_some_and(|id| world.score(id, fitness).is_ok())
        })
    });
}

#[test]
fn a_later_version_or_an_oversized_file_is_refused_by_name() {
    let mut bytes = fs::read(fixture("classic-v1/checkpoint")).unwrap();
    bytes[Evolution::SIGNATURE.len()] = 4;
    assert!(
        Evolution::from_bytes(&resealed(bytes))
            .unwrap_err()
            .to_string()
            .contains("format version 4")
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(17 << 30).unwrap();
    let path = file.path();
    let errors = [
        Evolution::load(path).err(),
        SettingsFile::load(path).err(),
        load_genomes(path).err(),
        Network::load(path).err().map(Into::into),
    ];
    assert!(
        errors.iter().all(|error| error
            .as_ref()
            .unwrap()
            .to_string()
            .contains("larger than the limit"))
    );
}

#[test]
fn genomes_of_2000_by_2000_links_save_and_load_and_an_empty_list_is_refused() {
    use neatwork::{
        genome::{GenePool, GenomeSettings},
        save_genomes,
    };

    let settings = GenomeSettings { max_links: 5_000_000, ..Default::default() };
    let mut pool = GenePool::new(2000, 2000, settings).unwrap();
    let genomes = [Genome::random(&mut pool, &mut Seed(1).rng())];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("genomes.json");
    save_genomes(&path, &genomes).unwrap();
    assert!(save_genomes(&path, &[]).unwrap_err().to_string().contains("no genomes"));
    assert!(load_genomes(&path).unwrap() == genomes);
}
