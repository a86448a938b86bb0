//! What the preprocessor does besides making tokens, recorded for those who show it.

use base::name::Name;
use base::source::Position;

/// Something that leaves no token, but that `-E` or `-g3` shows.
pub enum Event {
    /// Reading goes on at `to`, because of what stands at `from`.
    Move {
        step: Step,
        from: Position,
        to: Position,
    },
    /// `text` is what follows `#define`.
    Define {
        position: Position,
        text: Vec<u8>,
    },
    Undefine {
        position: Position,
        name: Name,
    },
    /// A directive that is passed on as it is.
    Verbatim {
        position: Position,
        text: Vec<u8>,
    },
}

/// How the depth of inclusion changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Stay,
    Enter,
    Return,
}
