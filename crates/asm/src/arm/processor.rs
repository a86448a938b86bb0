//! What `.arch`, `.cpu` and `.fpu` say of the processor. They only go into the attributes: every instruction is
//! always available.

use crate::risc::{Attribute, Attributes};
use base::{Result, error};

const TAG_NAME: u32 = 5;
/// `Tag_CPU_arch`, `Tag_CPU_arch_profile`, `Tag_ARM_ISA_use` and `Tag_THUMB_ISA_use`
const ARCHITECTURE_TAGS: [u32; 4] = [6, 7, 8, 9];
/// `Tag_FP_arch`, `Tag_Advanced_SIMD_arch` and `Tag_FP_HP_extension`
const FLOAT_TAGS: [u32; 3] = [10, 12, 36];
const TAG_MULTIPROCESSING: u32 = 42;
const TAG_DIVISION: u32 = 44;
const TAG_VIRTUALIZATION: u32 = 68;

/// After `armv`: the values of the architecture's tags, and the extensions that it has.
const ARCHITECTURES: [(&str, [u8; 4], &str); 19] = [
    ("4", [1, 0, 1, 0], ""),
    ("4t", [2, 0, 1, 1], ""),
    ("5t", [3, 0, 1, 1], ""),
    ("5te", [4, 0, 1, 1], ""),
    ("5tej", [5, 0, 1, 1], ""),
    ("6", [6, 0, 1, 1], ""),
    ("6j", [6, 0, 1, 1], ""),
    ("6kz", [7, 0, 1, 1], "+sec"),
    ("6zk", [7, 0, 1, 1], "+sec"),
    ("6t2", [8, 0, 1, 2], ""),
    ("6k", [9, 0, 1, 1], ""),
    ("7", [10, 0, 0, 2], ""),
    ("7-a", [10, b'A', 1, 2], ""),
    ("7a", [10, b'A', 1, 2], ""),
    ("7ve", [10, b'A', 1, 2], "+mp+sec+virt"),
    ("7-r", [10, b'R', 1, 2], ""),
    ("8-a", [14, b'A', 1, 2], "+mp+sec+virt"),
    ("8.1-a", [14, b'A', 1, 2], "+mp+sec+virt"),
    ("8.2-a", [14, b'A', 1, 2], "+mp+sec+virt"),
];

const PROCESSORS: [(&str, &str); 18] = [
    ("generic-armv7-a", "armv7-a"),
    ("cortex-a5", "armv7-a+mp+sec"),
    ("cortex-a7", "armv7ve"),
    ("cortex-a8", "armv7-a+sec"),
    ("cortex-a9", "armv7-a+mp+sec"),
    ("cortex-a12", "armv7ve"),
    ("cortex-a15", "armv7ve"),
    ("cortex-a17", "armv7ve"),
    ("cortex-a32", "armv8-a"),
    ("cortex-a35", "armv8-a"),
    ("cortex-a53", "armv8-a"),
    ("cortex-a55", "armv8.2-a"),
    ("cortex-a57", "armv8-a"),
    ("cortex-a72", "armv8-a"),
    ("cortex-a73", "armv8-a"),
    ("cortex-a75", "armv8.2-a"),
    ("cortex-a76", "armv8.2-a"),
    ("arm1176jzf-s", "armv6kz"),
];

const FLOAT_UNITS: [(&str, [u8; 3]); 22] = [
    ("softvfp", [0, 0, 0]),
    ("nofp", [0, 0, 0]),
    ("vfp", [2, 0, 0]),
    ("vfpv2", [2, 0, 0]),
    ("vfp3", [3, 0, 0]),
    ("vfpv3", [3, 0, 0]),
    ("vfpv3-fp16", [3, 0, 1]),
    ("fp", [4, 0, 0]),
    ("vfpv3-d16", [4, 0, 0]),
    ("vfpv3-d16-fp16", [4, 0, 1]),
    ("vfpv4", [5, 0, 0]),
    ("vfpv4-d16", [6, 0, 0]),
    ("fp-armv8", [7, 0, 0]),
    ("fpv5-d16", [8, 0, 0]),
    ("simd", [3, 1, 0]),
    ("neon", [3, 1, 0]),
    ("neon-vfpv3", [3, 1, 0]),
    ("neon-fp16", [3, 1, 1]),
    ("neon-vfpv4", [5, 2, 0]),
    ("neon-fp-armv8", [7, 3, 0]),
    ("crypto", [7, 3, 0]),
    ("crypto-neon-fp-armv8", [7, 3, 0]),
];

fn float_unit(name: &str) -> Option<[u8; 3]> {
    FLOAT_UNITS.iter().find(|row| row.0 == name).map(|row| row.1)
}

#[derive(Default)]
pub struct Processor {
    name: String,
    architecture: [u8; 4],
    /// From `.object_arch`: what the object is to claim instead.
    claimed: Option<[u8; 4]>,
    /// From `.fpu`, which outranks an extension and outlasts the architecture.
    float_unit: Option<[u8; 3]>,
    extensions: Vec<String>,
}

impl Processor {
    /// Such as `armv7-a+mp+simd`.
    pub fn choose_architecture(&mut self, whole: &str) -> Result<()> {
        let (name, extensions) = whole.split_once('+').unwrap_or((whole, ""));
        let known = ARCHITECTURES.iter().find(|row| name.strip_prefix("armv") == Some(row.0));
        let &(short, tags, implied) = known.ok_or_else(|| error!("unknown architecture `{name}'"))?;
        (self.name, self.architecture, self.extensions) = (short.to_uppercase(), tags, Vec::new());
        implied.split('+').chain(extensions.split('+')).for_each(|extension| self.extend(extension));
        Ok(())
    }

    pub fn choose_processor(&mut self, whole: &str) -> Result<()> {
        let (name, extensions) = whole.split_once('+').unwrap_or((whole, ""));
        let known = PROCESSORS.iter().find(|row| row.0 == name).ok_or_else(|| error!("unknown processor `{name}'"))?;
        self.choose_architecture(&format!("{}+{extensions}", known.1))?;
        self.name =
            name.strip_prefix("cortex-a").map_or_else(|| name.to_uppercase(), |number| format!("Cortex-A{number}"));
        Ok(())
    }

    pub fn claim_architecture(&mut self, name: &str) -> Result<()> {
        let mut claimed = Processor::default();
        claimed.choose_architecture(name).map(|()| self.claimed = Some(claimed.architecture))
    }

    pub fn choose_float_unit(&mut self, name: &str) -> Result<()> {
        self.float_unit = Some(float_unit(name).ok_or_else(|| error!("unknown floating-point unit `{name}'"))?);
        Ok(())
    }

    pub fn extend(&mut self, extension: &str) {
        self.extensions.push(extension.into());
    }

    pub fn describe(&self, attributes: &mut Attributes) {
        let has = |wanted: &str| u8::from(self.extensions.iter().any(|extension| extension == wanted));
        // From version 8 on, division goes without saying.
        let divides = has("idiv").max(has("virt")) * u8::from(self.architecture[0] < 14);
        let extensions = [
            (TAG_MULTIPROCESSING, has("mp")),
            (TAG_DIVISION, 2 * divides),
            (TAG_VIRTUALIZATION, has("sec") + 2 * has("virt")),
        ];
        let float_unit = self.float_unit.or_else(|| self.extensions.iter().rev().find_map(|name| float_unit(name)));
        let mut architecture = self.architecture;
        if let Some(claimed) = self.claimed {
            architecture[..2].copy_from_slice(&claimed[..2]);
        }
        let fixed = ARCHITECTURE_TAGS
            .into_iter()
            .zip(architecture)
            .chain(FLOAT_TAGS.into_iter().zip(float_unit.unwrap_or_default()));
        fixed.chain(extensions).for_each(|(tag, value)| attributes.set_default(tag, Attribute::Number(value.into())));
        attributes.set_default(TAG_NAME, Attribute::Text(self.name.clone().into()));
    }
}
