//! The bytes of a precompiled header: a magic line, a checksum, then numbers and counted strings.

use std::hash::{BuildHasher, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const MAGIC: &[u8] = b"Quartet precompiled header\n\x01";

/// Why a file that [`Reader`] will not take is not used.
pub const FOREIGN: &str = "it is damaged, or another compiler made it";

/// What changes whenever a file does: when its contents or attributes last changed, and which file it is.
pub type Stamp = [i64; 4];

pub fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| [file.ctime(), file.ctime_nsec(), file.ino() as i64, file.size() as i64])
}

fn checksum(body: &[u8]) -> [u8; 8] {
    let mut hasher = base::HashSet::<()>::default().hasher().build_hasher();
    hasher.write(body);
    hasher.finish().to_le_bytes()
}

#[derive(Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn numbers<const N: usize>(&mut self, numbers: [u32; N]) {
        self.0.extend(numbers.map(u32::to_le_bytes).as_flattened());
    }

    pub fn count(&mut self, count: usize) {
        self.numbers([count as u32]);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend(bytes);
    }

    pub fn path(&mut self, path: &Path) {
        self.bytes(path.as_os_str().as_bytes());
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Writer, T)) {
        let items: Vec<T> = items.into_iter().collect();
        self.count(items.len());
        items.into_iter().for_each(|item| write(self, item));
    }

    pub fn finish(self) -> Vec<u8> {
        [MAGIC, &checksum(&self.0), &self.0].concat()
    }
}

/// Reads back what a [`Writer`] wrote. The checksum has vouched for it, so only its end is checked for.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8]) -> Option<Reader<'a>> {
        let (sum, body) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
        (*sum == checksum(body)).then_some(Reader(body))
    }

    #[inline]
    pub fn numbers<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (words, _) = self.0.split_off(..4 * N)?.as_chunks();
        Some(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    pub fn count(&mut self) -> Option<usize> {
        self.numbers().map(|[count]| count as usize)
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length)
    }

    pub fn path(&mut self) -> Option<&'a Path> {
        self.bytes().map(base::as_path)
    }

    #[inline]
    pub fn list(&mut self, mut read: impl FnMut(&mut Reader<'a>) -> Option<()>) -> Option<()> {
        (0..self.count()?).try_for_each(|_| read(self))
    }
}

pub fn stamp_bytes(stamp: Option<Stamp>) -> Vec<u8> {
    stamp.iter().flatten().flat_map(|part| part.to_le_bytes()).collect()
}
