//! Settings that are declared once, with their defaults, ranges and help.

use alloc::{format, string::String};
use core::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::Error;

/// One setting, as a file or a manual describes it.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// The field's name.
    pub name: &'static str,
    /// Its documentation, a line at a time.
    pub help: &'static [&'static str],
    /// The least and greatest value of a number.
    pub range: Option<(f64, f64)>,
}

impl Key {
    /// Its range in words, if it has one.
    pub fn allowed(&self) -> Option<String> {
        self.range.map(|(low, high)| match high {
            f64::MAX => "finite".into(),
            1e18.. => format!("from {low} to {high:e}"),
            _ => format!("from {low} to {high}"),
        })
    }
}

/// A group of settings. Declare one with [`settings!`](crate::settings!).
pub trait Section {
    /// The heading that it has in a file.
    const NAME: &'static str;
    /// Its settings, in order.
    const KEYS: &'static [Key];

    /// The value of each key that has a range and is set.
    fn number(&self, key: &str) -> Option<f64>;

    /// Refuses the first value that is outside its range.
    fn check(&self) -> Result<(), Error> {
        for key in Self::KEYS {
            if let (Some((low, high)), Some(value)) = (key.range, self.number(key.name))
                && !(low..=high).contains(&value)
            {
                let allowed = key.allowed().unwrap_or_default();
                return Err(Error::setting(
                    &format!("{}.{}", Self::NAME, key.name),
                    value,
                    allowed,
                ));
            }
        }
        Ok(())
    }
}

/// The type of a setting that has a range.
pub trait Number {
    /// The value, if it is set.
    fn number(&self) -> Option<f64>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn number(&self) -> Option<f64> {
                Some(*self as f64)
            }
        }
    )*};
}
numbers!(f64, u64, usize);

impl<T: Number> Number for Option<T> {
    fn number(&self) -> Option<f64> {
        self.as_ref()?.number()
    }
}

/// Settings that passed their checks, whether they were built in code or deserialised.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Checked<S>(S);

impl<S: Section> Checked<S> {
    /// Checks `settings`.
    pub fn new(settings: S) -> Result<Self, Error> {
        settings.check().map(|()| Self(settings))
    }
}

impl<S> Deref for Checked<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

impl<'de, S: Section + Deserialize<'de>> Deserialize<'de> for Checked<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(S::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// Declares a plain settings struct that rejects unknown keys, with its [`Default`] and its
/// [`Section`]. The calling crate needs `serde`.
///
/// ```
/// use neatwork_core::{Section, settings};
///
/// settings! {
///     /// How to cool.
///     pub struct Cooling in "cooling" {
///         /// The share of heat lost in a step.
///         rate: f64 = 0.1, from 0, to 1;
///     }
/// }
///
/// let error = Cooling { rate: 2.0 }.check().unwrap_err();
/// assert_eq!(error.to_string(), "cooling.rate = 2 is not allowed: it must be from 0 to 1");
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident in $section:literal {$(
            $(#[doc = $help:literal])+
            $key:ident: $type:ty = $default:expr $(, from $low:expr, to $high:expr)?;
        )+}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {$(
            $(#[doc = $help])+
            pub $key: $type,
        )+}

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl $crate::Section for $name {
            const NAME: &'static str = $section;
            const KEYS: &'static [$crate::Key] = &[$($crate::Key {
                name: stringify!($key),
                help: &[$($help),+],
                range: $crate::settings!(@range $($low, $high)?),
            }),+];

            fn number(&self, key: &str) -> Option<f64> {
                $($(if key == stringify!($key) {
                    return $crate::settings!(@number self.$key, $low);
                })?)+
                None
            }
        }
    };
    (@range) => { None };
    (@range $low:expr, $high:expr) => { Some(($low as f64, $high as f64)) };
    (@number $value:expr, $low:expr) => { $crate::Number::number(&$value) };
}

/// Implements `Serialize` and `Deserialize` for a type that derives them with
/// `#[serde(remote = "Self")]`, so that no value is deserialised without passing the type's own
/// `fn check(&self) -> Result<(), impl Display>`.
#[doc(hidden)]
#[macro_export]
macro_rules! serde_checked {
    ($name:ident $(<$($parameter:ident: $bound:path),+> where $($part:ty),+)?) => {
        impl$(<$($parameter: $bound),+>)? serde::Serialize for $name$(<$($parameter),+>)?
        $(where $($part: serde::Serialize),+)?
        {
            fn serialize<To: serde::Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
                Self::serialize(self, to)
            }
        }

        impl<'de $($(, $parameter: $bound)+)?> serde::Deserialize<'de> for $name$(<$($parameter),+>)?
        $(where $($part: serde::Deserialize<'de>),+)?
        {
            fn deserialize<From: serde::Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
                let value = Self::deserialize(from)?;
                value.check().map_err(serde::de::Error::custom)?;
                Ok(value)
            }
        }
    };
}
