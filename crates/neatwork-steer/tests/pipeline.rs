//! The pipeline's stages and its files.

use std::{fs, path::Path};

use neatwork_core::Seed;
use neatwork_steer::*;

fn captured(count: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    let record = |case| {
        cases.push(case);
        Ok(())
    };
    capture(&mut Simulator::for_capture(Seed(1)), &mut Polly, count, record).unwrap();
    cases
}

fn laps(pilot: &mut impl Supervisor) -> usize {
    (0..6).filter(|&seed| Simulator::for_trial(Seed(seed)).lap(pilot).unwrap().completed).count()
}

#[test]
fn a_trained_pilot_laps_unseen_roads_as_polly_does_and_an_untrained_one_does_not() {
    let mut pilot = Pilot::new(Architecture::Hidden(16), Contrast::Normalised, Seed(1)).unwrap();
    assert_eq!((laps(&mut Polly), laps(&mut pilot)), (6, 0));

    let cases = captured(2000);
    let (training, held_out) = hold_out(&cases, 0.2).unwrap();
    let mut blind = pilot.clone();
    pilot.train(training, held_out, 10, |_| {}).unwrap();
    blind.train(training, &[], 10, |_| {}).unwrap();
    assert!(pilot == blind && held_out == &cases[1600..]);
    assert_eq!(laps(&mut pilot), 6);
}

#[test]
fn light_level_does_not_reach_the_network() {
    let scene = |gain: u8, haze: u8| {
        Frame::new(
            64,
            (0..64 * 60).map(|i| (i / 128 % 7 + i % 64 / 2) as u8 * gain + haze).collect(),
        )
        .unwrap()
        .retina()
    };
    let (dim, bright) =
        (scene(1, 0).inputs(Contrast::Normalised), scene(5, 30).inputs(Contrast::Normalised));
    assert!(dim.iter().zip(bright).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn a_case_file_is_appended_to_and_survives_being_cut() {
    let (folder, cases) = (tempfile::tempdir().unwrap(), captured(5));
    let path = folder.path().join("cases");
    let append = |cases: &[Case]| {
        let mut writer = CaseWriter::open(&path).unwrap();
        cases.iter().for_each(|case| writer.append(case).unwrap());
        writer.sync().unwrap();
    };
    append(&cases[..3]);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 100]).unwrap();
    let cut = load_cases(&path).unwrap();
    assert!(cut.cases == cases[..2] && cut.remarks[0].contains("cut short"));
    append(&cases[2..]);
    assert_eq!(
        (load_cases(&path).unwrap().cases, load_cases(&path).unwrap().remarks.len()),
        (cases, 0)
    );

    fs::write(&path, "my thesis").unwrap();
    assert!(CaseWriter::open(&path).is_err() && fs::read(&path).unwrap() == b"my thesis");
    let stored =
        load_cases(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases-v1")).unwrap().cases;
    assert_eq!(
        stored,
        [Case { retina: Retina(std::array::from_fn(|i| i as u8)), label: Move::Right }]
    );
}

/// Twelve frames, whose grey level is their number, steering from −1 to 1.
fn record(folder: &Path, index: u8) -> String {
    fs::create_dir_all(folder).unwrap();
    image::GrayImage::from_pixel(160, 120, image::Luma([index]))
        .save(folder.join(format!("{index}.png")))
        .unwrap();
    format!(
        r#"{{"_index": {index}, "cam/image_array": "{index}.png", "user/angle": {}}}"#,
        f64::from(index) / 5.5 - 1.0
    )
}

#[test]
fn both_donkey_layouts_load_in_order_without_deleted_records() {
    let root = tempfile::tempdir().unwrap();
    let (new, old) = (root.path().join("new/tub"), root.path().join("old"));
    let lines: Vec<_> = (0..12).map(|index| record(&new.join("images"), index)).collect();
    fs::write(
        new.join("manifest.json"),
        "[]\n[]\n{}\n{}\n{\"paths\": [\"a.catalog\", \"b.catalog\"], \"deleted_indexes\": [3]}\n",
    )
    .unwrap();
    fs::write(new.join("a.catalog"), lines[..7].join("\r\n")).unwrap();
    fs::write(new.join("b.catalog"), lines[7..].join("\n") + "\n{\"_index\": 12, \"cam").unwrap();
    fs::write(new.join("._a.catalog"), [0, 5, 22]).unwrap();
    (0..12).for_each(|index| {
        fs::write(old.join(format!("record_{index}.json")), record(&old, index)).unwrap()
    });
    fs::write(old.join("meta.json"), r#"{"exclude": [3]}"#).unwrap();

    for folder in [&new, &root.path().join("new"), &old] {
        let seen: Vec<_> = load_cases(folder)
            .unwrap()
            .cases
            .iter()
            .map(|case| (case.retina.0[500], case.label.value()))
            .collect();
        assert_eq!(
            seen,
            [
                (0, -2),
                (1, -2),
                (2, -2),
                (4, -1),
                (5, 0),
                (6, 0),
                (7, 1),
                (8, 1),
                (9, 2),
                (10, 2),
                (11, 2)
            ]
        );
    }
    fs::remove_file(old.join("5.png")).unwrap();
    fs::write(new.join("images/6.png"), "not an image").unwrap();
    assert!(load_cases(&old).unwrap_err().to_string().contains("5.png"));
    assert!(load_cases(&new).unwrap_err().to_string().contains("6.png: the image is broken"));
}

#[test]
#[ignore = "reads the Donkey Car recording in NEATWORK_TEST_DATA"]
fn it_learns_a_real_drivers_steering() {
    let folder = tempfile::tempdir().unwrap();
    let archive = format!("{}/donkeycar/tub.tar.gz", std::env::var("NEATWORK_TEST_DATA").unwrap());
    assert!(
        std::process::Command::new("tar")
            .args(["xzf", &archive])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let cases = load_cases(&folder).unwrap().cases;
    let (training, held_out) = hold_out(&cases, 0.2).unwrap();
    let mut means = [0.0; 2];
    for seed in 1..=5 {
        let mut pilot =
            Pilot::new(Architecture::Hidden(32), Contrast::Normalised, Seed(seed)).unwrap();
        pilot.train(training, &[], Pilot::EPOCHS, |_| {}).unwrap();
        let confusion = Confusion::of(held_out, |retina| pilot.decide(retina)).unwrap();
        means = [0, 1].map(|moves| means[moves] + confusion.within(moves).unwrap() / 5.0);
    }
    assert!(cases.len() == 1000 && means[0] >= 0.46 && means[1] >= 0.95, "{means:?}");
}
