//! Settings as commented TOML.

use std::fmt::{self, Write};

use neatwork_core::Key;
use serde_json::Value;

use super::{Settings, VERSION, read::UNSET};

impl Settings {
    /// Every setting with its help, as TOML that reads back equal.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        self.write_toml(&mut text).expect("writing to a string succeeds");
        text
    }

    /// Writes [`Settings::to_toml`] to a file, unless that would not load.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), crate::Error> {
        use super::SettingsFile;

        let (path, text) = (path.as_ref(), self.to_toml());
        SettingsFile::parse(&text).map_err(|error| error.in_file(path))?;
        Ok(neatwork_core::files::write_bounded(path, SettingsFile::MAX_BYTES, |file| {
            std::io::Write::write_all(file, text.as_bytes())
        })?)
    }

    /// The settings that a file starts from, if it names this search, preset and task.
    pub(super) fn base(&self) -> Self {
        Self::rewarding(self.run.search, self.run.preset, self.task.name)
    }

    fn write_toml(&self, text: &mut String) -> fmt::Result {
        writeln!(text, "# neatwork settings. Whatever is left out has its preset's value.")?;
        writeln!(text, "version = {VERSION}")?;
        let (values, base) = (self.to_value(), self.base().to_value());
        for (section, keys) in Self::SECTIONS {
            writeln!(text, "\n[{section}]")?;
            let is_used = keys.iter().any(|key| self.reads(section, key.name));
            if !is_used {
                writeln!(text, "# The chosen search does not use this section.\n")?;
            }
            // A section may leave out keys that do not apply, such as other tasks' options.
            for key in keys.iter().filter(|key| values[section].get(key.name).is_some()) {
                key.help.iter().try_for_each(|line| writeln!(text, "#{line}"))?;
                if is_used && !self.reads(section, key.name) {
                    writeln!(text, "# The chosen search does not use it.")?;
                }
                if let Some(range) = describe_range(key) {
                    writeln!(text, "# It must be {range}.")?;
                }
                let name = key.name;
                match (&values[section][name], &base[section][name]) {
                    (Value::Null, Value::Null) => writeln!(text, "# {name} is not set.")?,
                    (Value::Null, _) => writeln!(text, "{name} = \"{UNSET}\"")?,
                    // JSON's numbers, strings and lists are TOML's too, but for a bare DEL.
                    (value, _) => {
                        writeln!(text, "{name} = {}", value.to_string().replace('\x7f', "\\u007f"))?
                    }
                }
            }
        }
        Ok(())
    }

    /// Every setting as `section.key` and its value, in the file's order; unset ones are left out.
    pub fn entries(&self) -> Vec<(String, String)> {
        let values = self.to_value();
        let keys = Self::SECTIONS
            .iter()
            .flat_map(|(section, keys)| keys.iter().map(move |key| (section, key.name)));
        keys.filter(|&(section, key)| !values[section][key].is_null())
            .map(|(section, key)| (format!("{section}.{key}"), values[section][key].to_string()))
            .collect()
    }
}

fn describe_range(key: &Key) -> Option<String> {
    key.allowed().filter(|_| key.range.is_some_and(|(_, high)| high < 1e18))
}
