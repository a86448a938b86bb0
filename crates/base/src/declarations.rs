//! What a unit believes about the names that it shares with others, written down for the linker.
//!
//! C checks a declaration against a definition only when both are in one unit. These records let
//! the linker check the rest, and say why a name is missing. They go in a section marked
//! `SHF_EXCLUDE`, which every linker drops. Joined end to end, as `ld -r` leaves them, they still read.
//!
//! A record is a letter, the 64-bit hash of a name, a 32-bit line, and a text that ends with a zero.
//! The text is a *shape*, which keeps of a type only what the machine can tell apart:
//!
//! | shape | meaning |
//! |---|---|
//! | `i4`, `f8`, `c16`, `x16`, `s24` | an integer, a floating or complex number, a vector or a structure of that size |
//! | `s`, `v`, `F`, `?` | a structure of any size; nothing; any function; anything |
//! | `*T`, `[3]T`, `[]T` | a pointer to `T`; an array of `T` |
//! | `(R,P,Q` | a function: its result, then its parameters, where `.` is an ellipsis and `~` is any list |

pub const SECTION: &str = ".quartet.declarations";

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Role {
    /// The text is the file of the records that follow.
    File = b'F',
    Definition = b'D',
    Use = b'U',
    /// A use of a function whose body here is only for inlining.
    Inline = b'I',
    /// A private definition, which the optimizer may leave no other trace of.
    Private = b'P',
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub role: Role,
    pub key: u64,
    pub line: u32,
    pub text: &'a [u8],
}

pub fn key_of(name: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name)
}

impl Record<'_> {
    pub fn write(&self, section: &mut Vec<u8>) {
        section.push(self.role as u8);
        section.extend_from_slice(&self.key.to_le_bytes());
        section.extend_from_slice(&self.line.to_le_bytes());
        section.extend_from_slice(self.text);
        section.push(0);
    }
}

/// Each record with its file, up to the first that is not understood.
pub fn read(mut section: &[u8]) -> impl Iterator<Item = (&[u8], Record<'_>)> {
    let records = std::iter::from_fn(move || {
        let (&letter, rest) = section.split_first()?;
        let roles = [Role::Use, Role::Definition, Role::File, Role::Inline, Role::Private];
        let role = roles.into_iter().find(|role| *role as u8 == letter)?;
        let (key, rest) = rest.split_first_chunk()?;
        let (line, rest) = rest.split_first_chunk()?;
        let text = &rest[..memchr::memchr(0, rest)?];
        section = &rest[text.len() + 1..];
        Some(Record { role, key: u64::from_le_bytes(*key), line: u32::from_le_bytes(*line), text })
    });
    let mut file: &[u8] = b"";
    records.filter_map(move |record| {
        if record.role == Role::File {
            file = record.text;
        }
        (record.role != Role::File).then_some((file, record))
    })
}
