//! The page's data, turned into text piece by piece. As a tree of values, that of a large file would take gigabytes.

use serde_core::Serialize;
use std::borrow::Borrow;

/// Finished JSON.
pub struct Json(pub Vec<u8>);

/// `[a, b]` or `{ "name": a }`, of [`Piece`]s.
macro_rules! json {
    ([$($item:expr),* $(,)?]) => {
        Json::array::<dyn $crate::json::Piece>([$(&$item as &dyn $crate::json::Piece),*])
    };
    ({$($name:literal: $value:expr),* $(,)?}) => { Json::object(&[$(($name, &$value)),*]) };
}

pub(crate) use json;

/// Finished JSON, or anything that can be serialized.
pub trait Piece {
    fn write(&self, text: &mut Vec<u8>);
}

impl<T: Serialize> Piece for T {
    fn write(&self, text: &mut Vec<u8>) {
        serde_json::to_writer(text, self).expect("every key is a string");
    }
}

impl Piece for Json {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(&self.0);
    }
}

impl Json {
    pub fn or_null(json: Option<Json>) -> Json {
        json.unwrap_or_else(|| Json(b"null".into()))
    }

    pub fn array<P: Piece + ?Sized>(items: impl IntoIterator<Item: Borrow<P>>) -> Json {
        Json::enclosed(*b"[]", items, |item, text| item.borrow().write(text))
    }

    pub fn object(members: &[(&str, &dyn Piece)]) -> Json {
        Json::enclosed(*b"{}", members, |(name, value), text| {
            name.write(text);
            text.push(b':');
            value.write(text);
        })
    }

    fn enclosed<T>(
        [open, close]: [u8; 2],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(T, &mut Vec<u8>),
    ) -> Json {
        let mut text = Vec::with_capacity(48);
        text.push(open);
        for item in items {
            write(item, &mut text);
            text.push(b',');
        }
        text.pop_if(|last| *last == b',');
        text.push(close);
        Json(text)
    }
}

impl<T: Piece> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Json {
        Json::array::<T>(items)
    }
}
