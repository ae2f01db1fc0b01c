//! The dialect of Python's `configparser`, with the line of each key.

use std::collections::BTreeMap;

use neatwork::SettingsFile;

use crate::Error;

/// A `key = value`. The key is in lower case.
#[derive(Clone, Debug)]
pub struct Entry {
    pub line: usize,
    pub section: String,
    pub key: String,
    pub value: String,
}

impl Entry {
    pub fn refuse(&self, cure: impl std::fmt::Display) -> Error {
        let fault = format!("{} = {:.60} is not allowed: {cure}", self.key, self.value);
        Error::Line { line: self.line, fault }
    }

    /// Its words in lower case, up to any comment.
    pub fn words(&self) -> Vec<String> {
        let value = self.value.split(['#', ';']).next().unwrap_or_default().to_lowercase();
        value.split_whitespace().map(|word| word.trim_end_matches(',').into()).collect()
    }

    pub fn word(&self) -> String {
        self.words().join(" ")
    }

    pub fn number(&self) -> Result<f64, Error> {
        let number = self.word().replace('_', "").parse().ok();
        number
            .filter(|number: &f64| !number.is_nan())
            .ok_or_else(|| self.refuse("write a number, such as 0.5"))
    }

    pub fn chance(&self) -> Result<f64, Error> {
        let chance = Some(self.number()?).filter(|chance| (0.0..=1.0).contains(chance));
        chance.ok_or_else(|| self.refuse("write a chance from 0 to 1"))
    }

    pub fn flag(&self) -> Result<bool, Error> {
        match &*self.word() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.refuse("write True or False")),
        }
    }
}

pub fn entries(text: &str) -> Result<Vec<Entry>, Error> {
    if text.len() as u64 > SettingsFile::MAX_BYTES {
        let size = format!("{} bytes", text.len());
        return Err(
            neatwork::core::Error::setting("the size", size, "at most 1 MiB for settings").into()
        );
    }
    let (mut entries, mut section) = (Vec::<Entry>::new(), None);
    let (mut first_lines, mut key_indent) = (BTreeMap::new(), usize::MAX);
    for (line, written) in
        (1..).zip(text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')))
    {
        let (content, indent) = (written.trim(), written.len() - written.trim_start().len());
        let refuse = |fault: String| Err(Error::Line { line, fault });
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        // A key that was indented by mistake must not vanish into the value above it.
        let pair = content.split_once(['=', ':']).map(|(key, value)| (key.trim(), value.trim()));
        let is_key =
            pair.is_some_and(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || c == '_'));
        if let Some(last) = entries.last_mut().filter(|_| indent > key_indent && !is_key) {
            last.value.extend([" ", content]);
        } else if let Some((name, _)) =
            content.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            (section, key_indent) = (Some(format!("{:.100}", name.trim())), usize::MAX);
        } else if let (Some(section), Some((key, value))) = (&section, pair) {
            let key = key.to_lowercase();
            if let Some(first) = first_lines.insert((section.clone(), key.clone()), line) {
                return refuse(format!("{key:.60} was already set on line {first}; keep one"));
            }
            entries.push(Entry { line, section: section.clone(), key, value: value.into() });
            key_indent = indent;
        } else if section.is_some() {
            return refuse(format!(
                "write `key = value` or a # comment, not {:?}",
                format!("{content:.60}")
            ));
        } else if is_key && content.contains('=') {
            return refuse("put this key under a section, such as [NEAT]".into());
        }
    }
    Ok(entries)
}
