//! The link: what the linker says of its decisions, and what the file that it wrote says of itself.

mod layout;
mod loader;

use crate::hex;
use crate::json::{Json, json};
use base::{Error, Result};
use binary::elf::{Elf, PT_LOAD, Segment};
use link::Account;
use link::account::{BoundSymbol, Member, Step};
use std::path::PathBuf;

pub use loader::Loader;

pub struct Program {
    pub path: PathBuf,
    pub object_count: usize,
    pub symbols: Vec<BoundSymbol>,
    pub members: Vec<Member>,
    /// `None` if the link failed, or its output cannot be read back as an ELF file.
    pub image: Option<Image>,
    /// In the second case, why not.
    pub unreadable: Option<Error>,
}

pub struct Image {
    pub bytes: Vec<u8>,
    pub segments: Vec<Segment>,
    pub loader: Loader,
    pub route: Vec<Step>,
    layout: Json,
}

impl Program {
    pub fn new(account: &Account) -> Program {
        let (image, unreadable) = match account.is_complete().then(|| Image::read(account)).transpose() {
            Ok(image) => (image, None),
            Err(cause) => (None, Some(cause)),
        };
        Program {
            path: account.output().into(),
            object_count: account.object_count(),
            symbols: account.symbols(),
            members: account.members(),
            image,
            unreadable,
        }
    }

    /// What will be in memory from `address` to the end of its segment, apart from zeros that the file leaves out.
    pub fn bytes_at(&self, address: u64) -> &[u8] {
        let found = self.image.as_ref().and_then(|Image { bytes, segments, .. }| {
            let segment = segments.iter().find(|segment| address.wrapping_sub(segment.address) < segment.file_size)?;
            bytes.get(
                (address - segment.address + segment.offset) as usize..(segment.offset + segment.file_size) as usize,
            )
        });
        found.unwrap_or_default()
    }

    pub fn json(&self) -> Json {
        let symbol = |BoundSymbol { name, supplier, file, users, address }: &BoundSymbol| {
            json!({
                "name": name,
                "supplier": supplier.name(),
                "file": file,
                "users": users,
                "address": address.map(hex),
            })
        };
        let member = |Member { name, reason }: &Member| {
            let (symbol, user) = reason.clone().unzip();
            json!({ "name": name, "symbol": symbol, "user": user.flatten() })
        };
        json!({
            "path": self.path.to_string_lossy(),
            "symbols": self.symbols.iter().map(symbol).collect::<Json>(),
            "members": self.members.iter().map(member).collect::<Json>(),
            "image": Json::or_null(self.image.as_ref().map(Image::json)),
        })
    }
}

impl Image {
    fn read(account: &Account) -> Result<Image> {
        let bytes = binary::Input::open(account.output())?.to_vec();
        let elf = Elf::parse(&bytes)?;
        let segments: Vec<Segment> = elf.segments.iter().copied().filter(|segment| segment.kind == PT_LOAD).collect();
        let (layout, loader) = (layout::json(&elf, &segments, account), Loader::read(&elf, account)?);
        Ok(Image { segments, loader, route: account.route_to(b"main"), layout, bytes })
    }

    fn json(&self) -> Json {
        let step = |Step { symbol, file, address, references }: &Step| {
            json!({
                "symbol": symbol,
                "file": file,
                "address": hex(*address),
                "references": references,
            })
        };
        json!({
            "segments": self.layout,
            "loader": self.loader.json(),
            "route": self.route.iter().map(step).collect::<Json>(),
        })
    }
}
