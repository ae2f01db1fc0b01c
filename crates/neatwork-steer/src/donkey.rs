//! Donkey Car's recordings: a manifest with catalogs, or in the older layout a file for each frame.
//!
//! The layouts are those of `parts/datastore_v2.py` and `parts/datastore.py` in donkeycar 5.4.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use neatwork_core::files;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Case, Error, Frame, Loaded, MAX_CASES, Move};

const MAX_TEXT_BYTES: u64 = 256 << 20;
/// How many of the skipped records a message names.
const NAMED: usize = 20;

#[derive(Deserialize)]
struct Record {
    #[serde(rename = "_index")]
    index: Option<u64>,
    #[serde(rename = "cam/image_array")]
    image: Option<String>,
    #[serde(rename = "user/mode")]
    mode: Option<String>,
    #[serde(rename = "user/angle")]
    user_angle: Option<f64>,
    #[serde(rename = "pilot/angle")]
    pilot_angle: Option<f64>,
    // Some templates record what reached the wheels, under one of these names.
    steering: Option<f64>,
    angle: Option<f64>,
}

impl Record {
    /// The angle of whoever drove. In every mode but "user" the autopilot steers, and the stick
    /// is idle.
    fn driven_angle(&self) -> Result<f64, &'static str> {
        let (drivers, fault) = match self.mode.as_deref() {
            None | Some("user") => {
                (self.user_angle, "it has no \"user/angle\", \"steering\" or \"angle\"")
            }
            Some(_) => (self.pilot_angle, "the autopilot drove, and it has no \"pilot/angle\""),
        };
        drivers.or(self.steering).or(self.angle).ok_or(fault)
    }

    fn to_case(&self, images: &Path) -> Result<Case, String> {
        let label = Move::from_steering(self.driven_angle()?);
        let image = self.image.as_ref().ok_or("it has no \"cam/image_array\"")?;
        let frame = Frame::load(inside(images, image)).map_err(|error| error.to_string())?;
        Ok(Case { retina: frame.retina(), label })
    }
}

#[derive(Deserialize)]
struct Catalogs {
    paths: Vec<String>,
    #[serde(default)]
    deleted_indexes: BTreeSet<u64>,
}

/// A record that the user has not deleted: its index, and it or why it cannot be read.
type Entry = (u64, Result<Record, String>);

pub(crate) fn load(folder: &Path) -> Result<Loaded, Error> {
    let folder = &find_recording(folder)?;
    let (entries, images) = if folder.join("manifest.json").exists() {
        (from_catalogs(folder)?, folder.join("images"))
    } else {
        (from_record_files(folder)?, folder.into())
    };
    let (total, mut loaded) = (entries.len(), Loaded::default());
    if total == 0 {
        return Err(Error::file(folder, "it has no records, or all of them are deleted"));
    }
    for (index, record) in entries {
        match record.and_then(|record| record.to_case(&images)) {
            Ok(case) => loaded.cases.push(case),
            Err(fault) => loaded.skipped.push(format!("record {index}: {fault}")),
        }
    }
    let (count, list) = (loaded.skipped.len(), first_of(&loaded.skipped));
    if count > loaded.cases.len() {
        let fault = format!("{count} of its {total} records are unusable; mend or delete them:");
        return Err(Error::file(folder, fault + &list));
    }
    if count > 0 {
        let name = folder.display();
        loaded.remarks.push(format!("Skipped {count} of the {total} records in {name}:{list}"));
    }
    Ok(loaded)
}

fn first_of(skipped: &[String]) -> String {
    let mut lines: String = skipped.iter().take(NAMED).map(|line| format!("\n  {line}")).collect();
    if skipped.len() > NAMED {
        lines += &format!("\n  and {} more", skipped.len() - NAMED);
    }
    lines
}

/// An archive often unpacks to a folder around the recording.
fn find_recording(folder: &Path) -> Result<PathBuf, Error> {
    let is_recording = |folder: &Path| {
        folder.join("manifest.json").exists()
            || list(folder).is_ok_and(|paths| paths.iter().any(|path| index_of(path).is_some()))
    };
    if is_recording(folder) {
        return Ok(folder.into());
    }
    match &list(folder)?.into_iter().filter(|path| is_recording(path)).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        _ => Err(Error::file(
            folder,
            "it has no manifest.json or record_N.json; give the folder of one Donkey Car recording",
        )),
    }
}

/// A listed file is always sought in its own folder, whatever path it was listed under.
fn inside(folder: &Path, listed: &str) -> PathBuf {
    folder.join(listed.rsplit(['/', '\\', ':']).next().unwrap_or_default())
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    Ok(paths.map_err(|cause| neatwork_core::Error::Read { path: folder.into(), cause })?)
}

fn read(path: &Path) -> Result<String, Error> {
    Ok(files::read_text(path, MAX_TEXT_BYTES)?)
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path, first_line: usize) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        let (line, message) = (first_line + error.line().saturating_sub(1), error.to_string());
        let fault = match message.split(" at line ").next().unwrap_or_default() {
            _ if text.trim().is_empty() => "it is empty".into(),
            _ if error.is_eof() => format!("line {line} is cut short"),
            cause => format!("line {line} is not as Donkey Car writes it: {cause}"),
        };
        Error::file(path, fault)
    })
}

fn check_count(count: usize, folder: &Path) -> Result<(), Error> {
    if count > MAX_CASES {
        let fault = format!("it has more than the limit of {MAX_CASES} records");
        return Err(Error::file(folder, fault));
    }
    Ok(())
}

fn from_catalogs(folder: &Path) -> Result<Vec<Entry>, Error> {
    let path = folder.join("manifest.json");
    let manifest = read(&path)?;
    let lines = manifest.trim_end().lines();
    let catalogs: Catalogs =
        parse(lines.clone().next_back().unwrap_or_default(), &path, lines.count())?;
    let (mut entries, mut next) = (Vec::new(), 0);
    for path in catalogs.paths.iter().map(|listed| inside(folder, listed)) {
        let text = read(&path)?;
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let record = parse::<Record>(line, &path, number).map_err(|error| error.to_string());
            let index = record.as_ref().ok().and_then(|record| record.index).unwrap_or(next);
            next = index.saturating_add(1);
            if !catalogs.deleted_indexes.contains(&index) {
                entries.push((index, record));
                check_count(entries.len(), folder)?;
            }
        }
    }
    Ok(entries)
}

/// The N of `record_N.json`.
fn index_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix("record_")?.strip_suffix(".json")?.parse().ok()
}

fn from_record_files(folder: &Path) -> Result<Vec<Entry>, Error> {
    let path = folder.join("exclude.json");
    let excluded: BTreeSet<u64> =
        if path.exists() { parse(&read(&path)?, &path, 1)? } else { BTreeSet::new() };
    let mut files: Vec<_> =
        list(folder)?.into_iter().filter_map(|path| Some((index_of(&path)?, path))).collect();
    files.retain(|(index, _)| !excluded.contains(index));
    check_count(files.len(), folder)?;
    files.sort();
    let entry = |(index, path): (u64, PathBuf)| {
        let record = read(&path).and_then(|text| parse(&text, &path, 1));
        (index, record.map_err(|error| error.to_string()))
    };
    Ok(files.into_iter().map(entry).collect())
}
