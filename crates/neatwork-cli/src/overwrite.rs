//! The one rule for what a command may write over.
//!
//! An output may replace what can be made again, and the weights that it continues from. Anything
//! else takes `--force`, and even that never replaces an input with another kind of file.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use clap::Args;
use neatwork::{Error, RunFolder, Settings, core::files};
use serde_json::Value;

use crate::{commands::remark, failure::Failure};

/// This much of a file is enough to tell its kind.
const HEAD_BYTES: u64 = 16 << 10;

pub const NO_INPUTS: &[&Path] = &[];

/// What a command is about to write.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    Export,
    Report,
    /// People edit imported files, so one counts as made again only if it has these very contents.
    Import(&'a [u8]),
    /// The same goes for an expressed network, which nothing else tells from a champion.
    Expression(&'a [u8]),
    /// A case file is added to, so nothing in it is lost.
    Cases,
    Weights {
        from: Option<&'a Path>,
    },
}

impl Output<'_> {
    fn name(self) -> &'static str {
        match self {
            Self::Export => "an export",
            Self::Report => "a report",
            Self::Import(_) => "what this import makes",
            Self::Expression(_) => "what this pattern makes",
            Self::Cases => "a case file",
            Self::Weights { .. } => "a weights file",
        }
    }

    fn is_kind_of(self, path: &Path) -> bool {
        let mut head = Vec::new();
        // A file that cannot be read is of no known kind.
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        let head = String::from_utf8_lossy(&head);
        let has = |start: &str, mark: &str| head.starts_with(start) && head.contains(mark);
        match self {
            Self::Export => {
                head.starts_with("// A neural network, exported by neatwork")
                    || head.starts_with("# A neural network, exported by neatwork")
                    // ONNX starts with its IR version, and then its producer.
                    || head.get(2..).is_some_and(|rest| rest.starts_with("\x12\x08neatwork"))
                    || has("digraph network {", "[peripheries=2, label=")
                    || has("digraph network {", "{ rank=source; n0 [shape=box")
                    || has("<svg ", "--paper:")
            }
            Self::Report => has("<!DOCTYPE html>", " · neatwork</title>"),
            Self::Import(new) | Self::Expression(new) => {
                files::read(path, new.len() as u64).is_ok_and(|old| old == new)
            }
            Self::Cases => head.starts_with("neatwork-cases\n"),
            Self::Weights { from } => {
                has("{", "\"neatwork-weights\"") || from.is_some_and(|from| is_in(path, from))
            }
        }
    }
}

/// What writing an output does to whatever is at its path.
#[derive(PartialEq)]
pub enum Effect {
    Harmless,
    /// `--force` lets it destroy a file.
    Forced,
}

#[derive(Args, Clone, Copy)]
pub struct Overwrite {
    /// Replace files that would otherwise be refused
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    /// Refuses an output that would destroy something. Call it before any long work. `inputs` are
    /// the files and folders that the command reads.
    pub fn check(
        self,
        path: &Path,
        output: Output<'_>,
        inputs: &[impl AsRef<Path>],
    ) -> Result<Effect, Failure> {
        let refuse = |why: &str| Err(Failure::Input(format!("{} {why}", path.display())));
        if let Some(folder) = path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
            let (path, folder) = (path.display(), folder.display());
            return Err(Failure::Other(format!(
                "cannot write {path}: there is no folder {folder}"
            )));
        }
        match path.metadata() {
            Ok(existing) if existing.is_dir() => return refuse("is a folder; name a file"),
            Ok(existing) if existing.is_file() && existing.len() > 0 => {}
            // Nothing is lost in a new or empty file, a pipe or a device.
            _ => return Ok(Effect::Harmless),
        }
        let why = match (output.is_kind_of(path), output) {
            (true, Output::Weights { from }) if !from.is_some_and(|from| is_in(path, from)) => {
                "exists, and holds weights".into()
            }
            (true, _) => return Ok(Effect::Harmless),
            (false, _) if inputs.iter().any(|input| is_in(path, input.as_ref())) => {
                return refuse("is an input of this command; choose another file");
            }
            (false, _) => format!("exists and is not {}", output.name()),
        };
        if self.force {
            return Ok(Effect::Forced);
        }
        refuse(&format!("{why}; choose another file, or replace it with --force"))
    }

    /// Checks an output, writes it and says so.
    pub fn write(
        self,
        path: &Path,
        output: Output<'_>,
        input: &Path,
        bytes: &[u8],
    ) -> Result<(), Failure> {
        self.check(path, output, &[input])?;
        files::write(path, bytes).map_err(Error::from)?;
        remark(format_args!("Wrote {}", path.display()));
        Ok(())
    }

    /// [`Overwrite::check`] for the folder of a new run or experiment. If that is forced, the
    /// caller clears it.
    pub fn check_folder(self, folder: &RunFolder, inputs: &[PathBuf]) -> Result<Effect, Failure> {
        let refuse = |path: &Path, why| Err(Failure::Input(format!("{} {why}", path.display())));
        let path = folder.path();
        if let Some(file) = path.ancestors().find(|path| path.exists() && !path.is_dir()) {
            return refuse(file, "is a file; name a folder");
        }
        if !folder.is_taken() {
            return Ok(Effect::Harmless);
        }
        let mut files = folder.saved_files();
        files.push(folder.history());
        if let Some(file) = files.iter().find(|file| inputs.iter().any(|input| is_in(file, input)))
        {
            return refuse(file, "is an input of this command; choose another folder");
        }
        if self.force {
            return Ok(Effect::Forced);
        }
        refuse(
            path,
            "already holds a run; resume it, choose another folder, or replace it with --force",
        )
    }
}

/// Whether `path` is `place` or lies in it, under whatever names.
fn is_in(path: &Path, place: &Path) -> bool {
    match (path.canonicalize(), place.canonicalize()) {
        (Ok(path), Ok(place)) => path.starts_with(place),
        _ => false,
    }
}

/// The files that a run under these settings reads: its ancestors, and any that its task names.
pub fn inputs_of(settings: &Settings) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut values = vec![serde_json::json!([settings.run.start_from, settings.task])];
    while let Some(value) = values.pop() {
        match value {
            Value::String(name) if Path::new(&name).is_file() => files.push(name.into()),
            Value::Array(items) => values.extend(items),
            Value::Object(table) => values.extend(table.into_values()),
            _ => {}
        }
    }
    files
}
