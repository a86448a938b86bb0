//! The page's data, turned into text piece by piece. As a tree of values, that of a large file would take gigabytes.

use serde_core::{Serialize, Serializer};
use serde_json::value::RawValue;
use std::cell::Cell;

/// Finished JSON.
pub struct Json(Box<RawValue>);

/// `[a, b]` or `{ "name": a }`, of anything that can be serialized.
macro_rules! json {
    ([$($item:expr),* $(,)?]) => { Json::of(&($(&$item,)*)) };
    ({$($name:literal: $value:expr),* $(,)?}) => { Json::object(&[$(($name, Json::of(&$value))),*]) };
}

pub(crate) use json;

impl Json {
    pub fn of(value: &impl Serialize) -> Json {
        Json(serde_json::value::to_raw_value(value).expect("every key is a string"))
    }

    pub fn object(members: &[(&str, Json)]) -> Json {
        Json::of(&Members(members))
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T: Serialize> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Json {
        Json::of(&Items(Cell::new(Some(items))))
    }
}

struct Members<'a>(&'a [(&'a str, Json)]);

impl Serialize for Members<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// Serializing it uses it up.
struct Items<I>(Cell<Option<I>>);

impl<I: IntoIterator<Item: Serialize>> Serialize for Items<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}
