//! Names of architectures, such as `rv64gc_zba`: a base, and the extensions that it has.

use base::{Result, bail};
use isa::risc::Context;

/// The order in which extensions of one letter are listed. Those that start with `z` go by their second letter.
const ORDER: &str = "iemafdqlcbkjtpvnh";

/// The versions that are not 1.0.
const VERSIONS: [(&str, &str); 10] = [
    ("i", "2p1"),
    ("m", "2p0"),
    ("a", "2p1"),
    ("f", "2p2"),
    ("d", "2p2"),
    ("q", "2p2"),
    ("c", "2p0"),
    ("zicsr", "2p0"),
    ("zifencei", "2p0"),
    ("zihintpause", "2p0"),
];

const IMPLIED: [(&str, &[&str]); 6] = [
    ("g", &["i", "m", "a", "f", "d", "zicsr", "zifencei"]),
    ("b", &["zba", "zbb", "zbs"]),
    ("m", &["zmmul"]),
    ("q", &["d"]),
    ("d", &["f"]),
    ("f", &["zicsr"]),
];

/// Each name, with its version if one was given.
#[derive(Clone, Default)]
pub struct Extensions(Vec<(String, Option<String>)>);

impl Extensions {
    pub fn parse(architecture: &str) -> Result<Extensions> {
        let Some(list) =
            architecture.strip_prefix("rv64").filter(|list| list.starts_with(['i', 'g']) && list.is_ascii())
        else {
            bail!("the architecture `{architecture}' is not supported: it must start with rv64i or rv64g")
        };
        let mut extensions = Extensions::default();
        list.split('_').for_each(|piece| extensions.add_piece(piece));
        Ok(extensions)
    }

    /// Letters, each perhaps with a version, and then perhaps one long name.
    pub fn add_piece(&mut self, mut piece: &str) {
        while !piece.is_empty() {
            let is_long = piece.starts_with(['z', 's', 'x']);
            let length = if is_long { without_version(piece).len() } else { 1 };
            let (name, rest) = piece.split_at(length);
            let is_in_version = |&(at, byte): &(usize, u8)| {
                byte.is_ascii_digit()
                    || byte == b'p' && at > 0 && rest[at + 1..].starts_with(|next: char| next.is_ascii_digit())
            };
            let version;
            (version, piece) = rest.split_at(rest.bytes().enumerate().take_while(is_in_version).count());
            self.add(name, Some(version).filter(|version| !version.is_empty()));
        }
    }

    fn add(&mut self, name: &str, version: Option<&str>) {
        let version =
            version.map(|version| if version.contains('p') { version.into() } else { format!("{version}p0") });
        match self.0.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.1 = version.or(known.1.take()),
            None if matches!(name, "g" | "b") => {}
            None => self.0.push((name.into(), version)),
        }
        let implied = IMPLIED.iter().filter(|row| row.0 == name).flat_map(|row| row.1);
        implied.for_each(|name| self.add(name, None));
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|known| known.0 == name)
    }

    /// The extensions that change how a pseudo-instruction is assembled. All others are always available.
    pub fn context(&self) -> Context {
        let known = [("zba", Context::ZBA), ("zbb", Context::ZBB), ("zbs", Context::ZBS)];
        known.iter().filter(|row| self.has(row.0)).fold(Context::default(), |context, row| context.with(row.1))
    }

    /// The full name, in the order and with the versions that the attribute needs.
    pub fn spelling(&self) -> String {
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by_key(|(name, _)| {
            let class = if name.len() == 1 { None } else { "zsx".find(&name[..1]) };
            (class, ORDER.find(name.strip_prefix('z').unwrap_or(name).chars().next().unwrap_or('z')), name)
        });
        let usual = |name: &str| VERSIONS.iter().find(|row| row.0 == name).map_or("1p0", |row| row.1);
        let spelled = all.iter().map(|(name, version)| format!("{name}{}", version.as_deref().unwrap_or(usual(name))));
        format!("rv64{}", spelled.collect::<Vec<_>>().join("_"))
    }
}

/// `zba1p0` without its `1p0`.
fn without_version(name: &str) -> &str {
    let without_digits = |text| str::trim_end_matches(text, |letter: char| letter.is_ascii_digit());
    let stem = without_digits(name);
    match stem.strip_suffix('p') {
        Some(major) if stem != name && without_digits(major) != major => without_digits(major),
        _ => stem,
    }
}
