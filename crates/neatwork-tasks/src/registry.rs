//! The macro that turns the list of built-in tasks into `TaskName` and `TaskSettings`.

/// Each entry is a task's variant and name, its Cargo feature, its [`Definition`](crate::Definition)
/// and, in braces, any options in the syntax of [`settings!`](neatwork_core::settings).
///
/// Names and options exist whatever the features, so that any build reads any saved settings.
macro_rules! register_tasks {
    ($(
        #[doc = $about:literal]
        $variant:ident = $name:literal, if $feature:literal: $definition:path $({$(
            $(#[doc = $help:literal])+
            $key:ident: $type:ty = $default:expr $(, from $low:expr, to $high:expr)?;
        )+})?;
    )+) => {
        /// A built-in task.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum TaskName {$(
            #[doc = $about]
            #[serde(rename = $name)]
            $variant,
        )+}

        impl TaskName {
            /// Every task, whether or not its Cargo feature is on.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The Cargo feature that compiles it.
            pub fn feature(self) -> &'static str {
                match self {
                    $(Self::$variant => $feature,)+
                }
            }

            /// Everything else about it, if its Cargo feature is on.
            pub fn definition(self) -> Option<&'static Definition> {
                match self {$(
                    #[cfg(feature = $feature)]
                    Self::$variant => Some(&$definition),
                    #[cfg(not(feature = $feature))]
                    Self::$variant => None,
                )+}
            }
        }

        impl std::fmt::Display for TaskName {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $name,)+
                })
            }
        }

        /// The built-in task of a run with its options, and the rules of any arena.
        ///
        /// Another task's option is serialised only if it has been changed.
        #[derive(Clone, Debug, PartialEq)]
        pub struct TaskSettings {
            /// The built-in task, if there is one.
            pub name: Option<TaskName>,
            /// Ends an episode after this many actions, if the task does not end it sooner.
            pub max_steps: Option<u64>,
            $($($(
                $(#[doc = $help])+
                pub $key: $type,
            )+)?)+
        }

        impl Default for TaskSettings {
            fn default() -> Self {
                Self { name: None, max_steps: None, $($($($key: $default,)+)?)+ }
            }
        }

        impl neatwork_core::Section for TaskSettings {
            const NAME: &'static str = "task";
            const KEYS: &'static [neatwork_core::Key] = &[
                neatwork_core::Key {
                    name: "name",
                    help: &[" One of the built-in tasks:", $(concat!(" \"", $name, "\":", $about)),+],
                    range: None,
                },
                neatwork_core::Key {
                    name: "max_steps",
                    help: &[" Ends an episode after this many actions, if the task does not end it sooner."],
                    range: Some((1.0, 1e18)),
                },
                $($($(neatwork_core::Key {
                    name: stringify!($key),
                    help: &[$($help),+],
                    range: neatwork_core::settings!(@range $($low, $high)?),
                },)+)?)+
            ];

            fn number(&self, key: &str) -> Option<f64> {
                $($($($(if key == stringify!($key) {
                    return neatwork_core::settings!(@number self.$key, $low);
                })?)+)?)+
                self.max_steps.filter(|_| key == "max_steps").map(|steps| steps as f64)
            }
        }

        // A map and not a struct, since formats without field names cannot skip a struct's fields.
        impl serde::Serialize for TaskSettings {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;

                let default = Self::default();
                $($($(
                    let $key = self.name == Some(TaskName::$variant) || self.$key != default.$key;
                )+)?)+
                let mut map = serializer.serialize_map(Some(2 $($($(+ usize::from($key))+)?)+))?;
                map.serialize_entry("name", &self.name)?;
                map.serialize_entry("max_steps", &self.max_steps)?;
                $($($(if $key {
                    map.serialize_entry(stringify!($key), &self.$key)?;
                })+)?)+
                map.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for TaskSettings {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error, MapAccess, Visitor};

                const KEYS: &[&str] = &["name", "max_steps", $($($(stringify!($key),)+)?)+];
                struct Entries;

                impl<'de> Visitor<'de> for Entries {
                    type Value = TaskSettings;

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str("a task's settings")
                    }

                    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                        let mut task = TaskSettings::default();
                        while let Some(key) = map.next_key::<String>()? {
                            match key.as_str() {
                                "name" => task.name = map.next_value()?,
                                "max_steps" => task.max_steps = map.next_value()?,
                                $($($(stringify!($key) => task.$key = map.next_value()?,)+)?)+
                                _ => return Err(Error::unknown_field(&key, KEYS)),
                            }
                        }
                        Ok(task)
                    }
                }

                deserializer.deserialize_map(Entries)
            }
        }
    };
}
pub(crate) use register_tasks;
