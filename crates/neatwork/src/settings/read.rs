//! Reading a whole or partial settings file.

use neatwork_core::Key;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Preset, Reward, Settings, TaskName, VERSION};
use crate::Error;

/// TOML has no null, so this word takes away an optional value that the preset sets.
pub(super) const UNSET: &str = "unset";

/// The settings that a TOML file gives, each one checked. Keys and names may be in any case.
///
/// ```
/// use neatwork::SettingsFile;
///
/// let settings = SettingsFile::parse("[genome]\nadd_node = 0.1")?.settings(None, None);
/// assert_eq!(settings.genome.add_node, 0.1);
///
/// let error = SettingsFile::parse("[genome]\nadd_nodes = 0.1").unwrap_err();
/// assert_eq!(error.to_string(), "there is no setting genome.add_nodes; the nearest is genome.add_node");
/// # Ok::<(), neatwork::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SettingsFile {
    /// Section, key and value.
    entries: Vec<(&'static str, &'static str, Value)>,
    /// A file that a run wrote has a version. It lists every setting, so listing one is no choice.
    has_version: bool,
}

impl SettingsFile {
    /// The largest settings file, in bytes.
    pub const MAX_BYTES: u64 = 1 << 20;

    /// Reads TOML text.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let table = toml::from_str(text)
            .map_err(|error| Error::Format(error.to_string().trim_end().into()))?;
        Self::from_table(table)
    }

    /// Reads a table of sections, or of keys such as `genome.add_node`.
    pub fn from_table(table: Map<String, Value>) -> Result<Self, Error> {
        if let Some((_, version)) = table.iter().find(|(key, _)| plain(key) == "version")
            && version.as_f64() != Some(VERSION as f64)
        {
            return Err(Error::setting(
                "version",
                version,
                format!("{VERSION}; a later one needs a later neatwork"),
            ));
        }
        let has_version = table.keys().any(|key| plain(key) == "version");
        let mut file = Self { has_version, ..Self::default() };
        for (name, value) in table.into_iter().filter(|(key, _)| plain(key) != "version") {
            match value {
                Value::Object(section) => {
                    section
                        .into_iter()
                        .try_for_each(|(key, value)| file.add(&format!("{name}.{key}"), value))?;
                }
                value => file.add(&name, value)?,
            }
        }
        Ok(file)
    }

    /// Reads a file.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(&neatwork_core::files::read_text(path, Self::MAX_BYTES)?)
            .map_err(|error| error.in_file(path))
    }

    /// Rewards this, whatever the file says.
    #[must_use]
    pub fn rewarding(mut self, search: Reward) -> Self {
        self.entries.retain(|entry| (entry.0, entry.1) != ("run", "search"));
        self.entries.push(("run", "search", serde_json::json!(search)));
        self
    }

    /// Its settings laid over those of a preset and task. Each of the two is the one given here,
    /// or else the file's.
    pub fn settings(&self, preset: Option<Preset>, task: Option<TaskName>) -> Settings {
        let preset = preset.or_else(|| self.get("run", "preset")).unwrap_or_default();
        let task = task.or_else(|| self.get("task", "name"));
        let mut values =
            Settings::rewarding(self.get("run", "search").unwrap_or_default(), preset, task)
                .to_value();
        for (section, key, value) in &self.entries {
            values[section][key] = value.clone();
        }
        let mut settings: Settings =
            serde_json::from_value(values).expect("each value was checked");
        (settings.run.preset, settings.task.name) = (preset, task);
        for &(section, key, _) in self.entries.iter().filter(|_| !self.has_version) {
            settings.given.add(section, key);
        }
        settings
    }

    fn get<T: DeserializeOwned>(&self, section: &str, key: &str) -> Option<T> {
        let (.., value) = self.entries.iter().find(|entry| (entry.0, entry.1) == (section, key))?;
        T::deserialize(value).ok()
    }

    fn add(&mut self, written: &str, value: Value) -> Result<(), Error> {
        let (section, key) = find_key(written)?;
        let path = format!("{section}.{}", key.name);
        if path == "diversity.cells" && value.is_array() {
            return self.add("diversity.axis_cells", value);
        }
        if self.entries.iter().any(|entry| (entry.0, entry.1) == (section, key.name)) {
            return Err(Error::Format(format!("{path} is set twice; keep one")));
        }
        // JSON has no infinity or NaN, so TOML's arrive as null.
        if value.is_null() {
            return Err(Error::setting(
                &path,
                "inf or nan",
                key.allowed().unwrap_or("finite".into()),
            ));
        }
        let read = |value: &Value| {
            Settings::deserialize(serde_json::json!({ section: { key.name: value } }))
        };
        let respelt = respell(&value);
        // One name may stand for a list of one, and a number for its name.
        let spellings =
            [value.clone(), respelt.clone(), Value::Array(vec![value.clone()]), quoted(&value)];
        let unset = (respelt == UNSET).then_some(Value::Null);
        match unset
            .into_iter()
            .chain(spellings)
            .find_map(|spelling| Some((read(&spelling).ok()?, spelling)))
        {
            Some((settings, value)) => {
                settings.check().map(|()| self.entries.push((section, key.name, value)))
            }
            None => {
                let complaint =
                    read(&respelt).err().map(|error| error.to_string()).unwrap_or_default();
                Err(Error::setting(&path, value, expectation(key, &complaint)))
            }
        }
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// The key that is written as `section.key`, or as a bare `key` that only one section has.
fn find_key(written: &str) -> Result<(&'static str, &'static Key), Error> {
    let name = plain(written);
    let all = || {
        Settings::SECTIONS
            .iter()
            .flat_map(|&(section, keys)| keys.iter().map(move |key| (section, key)))
    };
    let path = |(section, key): (&str, &Key)| format!("{section}.{}", key.name);
    if let [found] =
        all().filter(|&entry| path(entry) == name || entry.1.name == name).collect::<Vec<_>>()[..]
    {
        return Ok(found);
    }
    let name: String = name.chars().take(100).collect();
    let bare = name.rsplit('.').next().unwrap_or_default();
    let likeness = |&entry: &(&str, &Key)| {
        strsim::jaro_winkler(bare, entry.1.name) + 0.1 * strsim::jaro_winkler(&name, &path(entry))
    };
    let nearest =
        all().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).map(path).unwrap_or_default();
    Err(Error::UnknownKey { key: written.into(), nearest })
}

/// The value with names in lower case, and whole numbers as integers.
fn respell(value: &Value) -> Value {
    match value {
        Value::String(name) => name.to_lowercase().into(),
        Value::Array(items) => items.iter().map(respell).collect(),
        Value::Number(number) => match number.as_f64() {
            Some(x) if x.fract() == 0.0 && (0.0..1e18).contains(&x) => (x as u64).into(),
            _ => value.clone(),
        },
        _ => value.clone(),
    }
}

/// What a key wanted, from serde's complaint about what it got.
fn expectation(key: &Key, complaint: &str) -> String {
    let expected = complaint.rsplit("expected ").next().unwrap_or_default();
    let kind = match expected {
        "f64" => "a number",
        "u64" | "usize" => "a whole number",
        "a boolean" => "true or false",
        "a sequence" => "a list in [brackets]",
        "string or map" | "map with a single key" => "a name in quotes",
        other => other,
    };
    key.allowed().map_or(kind.into(), |range| format!("{kind}, {range}"))
}

/// A list in which numbers are put in quotes.
fn quoted(value: &Value) -> Value {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items
        .iter()
        .map(|item| if item.is_u64() { item.to_string().into() } else { item.clone() })
        .collect()
}
