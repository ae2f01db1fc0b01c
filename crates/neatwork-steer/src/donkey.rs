//! Donkey Car's recordings: a manifest with catalogs, or in the older layout a file for each frame.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use neatwork_core::files;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Case, Error, Frame, Loaded, MAX_CASES, Move};

const MAX_TEXT_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Record {
    #[serde(rename = "_index")]
    index: Option<u64>,
    #[serde(rename = "cam/image_array")]
    image: Option<PathBuf>,
    #[serde(rename = "user/angle")]
    angle: Option<f64>,
}

#[derive(Deserialize)]
struct Catalogs {
    paths: Vec<PathBuf>,
    #[serde(default)]
    deleted_indexes: BTreeSet<u64>,
}

#[derive(Deserialize)]
struct Meta {
    #[serde(default)]
    exclude: BTreeSet<u64>,
}

/// A record that counts, with the file that it is in.
type Entry = (Record, PathBuf);

pub(crate) fn load(folder: &Path) -> Result<Loaded, Error> {
    let is_tub = |folder: &PathBuf| {
        ["manifest.json", "meta.json"].iter().any(|name| folder.join(name).exists())
    };
    if !is_tub(&folder.into()) {
        // An archive often unpacks to a folder around the recording.
        return match &list(folder)?.into_iter().filter(is_tub).collect::<Vec<_>>()[..] {
            [only] => load(only),
            _ => Err(Error::file(
                folder,
                "it has no manifest.json or meta.json; give the folder of one Donkey Car recording",
            )),
        };
    }
    let mut loaded = Loaded::default();
    let (entries, images) = if folder.join("manifest.json").exists() {
        (from_catalogs(folder, &mut loaded.remarks)?, folder.join("images"))
    } else {
        (from_record_files(folder)?, folder.into())
    };
    if entries.len() > MAX_CASES {
        return Err(Error::file(
            folder,
            format!("it has more than the limit of {MAX_CASES} records"),
        ));
    }
    for (record, source) in entries {
        let (Some(image), Some(angle)) = (record.image, record.angle) else {
            let index = record.index.unwrap_or_default();
            return Err(Error::file(
                &source,
                format!(
                    "record {index} needs \"cam/image_array\" and \"user/angle\"; mend or delete it"
                ),
            ));
        };
        loaded.cases.push(Case {
            retina: Frame::load(inside(&images, &image))?.retina(),
            label: Move::from_steering(angle),
        });
    }
    Ok(loaded)
}

/// A listed file is always sought in its own folder, whatever path it was listed under.
fn inside(folder: &Path, listed: &Path) -> PathBuf {
    folder.join(listed.file_name().unwrap_or_default())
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
        Error::file(
            path,
            format!(
                "line {line} is not as Donkey Car writes it: {}",
                message.split(" at line ").next().unwrap_or_default()
            ),
        )
    })
}

fn from_catalogs(folder: &Path, remarks: &mut Vec<String>) -> Result<Vec<Entry>, Error> {
    let path = folder.join("manifest.json");
    let manifest = read(&path)?;
    let lines = manifest.trim_end().lines();
    let catalogs: Catalogs =
        parse(lines.clone().next_back().unwrap_or_default(), &path, lines.count())?;
    let mut entries = Vec::new();
    for path in catalogs.paths.iter().map(|listed| inside(folder, listed)) {
        let text = read(&path)?;
        let last = text.lines().count();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            match parse::<Record>(line, &path, number) {
                Ok(record)
                    if record
                        .index
                        .is_some_and(|index| catalogs.deleted_indexes.contains(&index)) => {}
                Ok(record) => entries.push((record, path.clone())),
                // The car was switched off in the middle of a record.
                Err(_) if number == last && !text.ends_with('\n') => remarks
                    .push(format!("{} was cut short; its whole records are kept.", path.display())),
                Err(error) => return Err(error),
            }
        }
    }
    Ok(entries)
}

fn from_record_files(folder: &Path) -> Result<Vec<Entry>, Error> {
    let path = folder.join("meta.json");
    let meta: Meta = parse(&read(&path)?, &path, 1)?;
    let number = |path: &Path| {
        path.file_name()?
            .to_str()?
            .strip_prefix("record_")?
            .strip_suffix(".json")?
            .parse::<u64>()
            .ok()
    };
    let mut files: Vec<_> =
        list(folder)?.into_iter().filter_map(|path| Some((number(&path)?, path))).collect();
    files.retain(|(index, _)| !meta.exclude.contains(index));
    files.sort();
    files
        .into_iter()
        .map(|(index, path)| {
            Ok((Record { index: Some(index), ..parse(&read(&path)?, &path, 1)? }, path))
        })
        .collect()
}
