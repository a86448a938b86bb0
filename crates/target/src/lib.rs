//! Facts about the machines that Quartet builds for, as data: sizes and alignments, predefined
//! macros, and where the platform's files are.
//!
//! This crate knows nothing of code generation.

mod aarch64;
mod arm;
mod cpu;
mod habits;
mod i686;
mod linkage;
mod macros;
mod platform;
mod reserved;
mod riscv64;
mod x86_64;

pub use aarch64::AARCH64;
pub use arm::ARM;
pub use cpu::{Cpu, Feature};
pub use habits::Pipeline;
pub use i686::I686;
pub use linkage::{CodeModel, TlsModel, Visibility};
pub use macros::GCC_VERSION;
pub use platform::Platform;
pub use riscv64::RISCV64;
pub use x86_64::X86_64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    I686,
    Aarch64,
    Arm,
    Riscv64,
}

/// The binary formats of C's floating types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatFormat {
    Half,
    Single,
    Double,
    /// The x87's 80 bits.
    Extended,
    Quad,
}

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u8,
    pub align: u8,
}

#[derive(Debug)]
pub struct Target {
    pub architecture: Architecture,
    /// Debian's name for the target, which is also the name of its multiarch folders.
    pub triple: &'static str,
    /// The dynamic loader that programs name.
    pub loader: &'static str,
    pub musl_loader: &'static str,
    /// The size and alignment of a pointer and of a `long`.
    pub word_size: u8,
    /// The alignment of `long long` and `double` inside a struct.
    pub eight_byte_align: u8,
    pub long_double: Layout,
    pub long_double_format: FloatFormat,
    /// The strictest alignment of any scalar, and that of the stack at a call.
    pub max_align: u8,
    pub char_is_signed: bool,
    pub wchar_is_signed: bool,
    /// What `ld -m` calls the target.
    pub emulation: &'static str,
    /// Debian's name for the architecture, as in `libc6-dev-amd64-cross`.
    pub package_architecture: &'static str,
    /// The macros that name the architecture. Each is defined as 1, unless a value follows its name.
    identity_macros: &'static [&'static str],
    /// The optional parts of the instruction set.
    pub features: &'static [Feature],
    /// The names that `-march=` takes, and the features that each has. The first is the default.
    processors: &'static [(&'static str, &'static str)],
}

/// Every target. All are always built in.
pub static ALL: &[&Target] = &[&X86_64, &I686, &AARCH64, &ARM, &RISCV64];

impl Target {
    /// The target when none is named.
    pub fn native() -> &'static Target {
        &X86_64
    }

    /// Finds a target by its triple, with or without a vendor such as `pc` or `unknown`.
    pub fn named(triple: &str) -> Option<&'static Target> {
        let triple = triple.replacen("-pc-", "-", 1).replacen("-unknown-", "-", 1);
        let (machine, system) = triple.split_once('-')?;
        let machine = match machine {
            "i386" | "i486" | "i586" => "i686",
            "armv7" | "armv7a" | "armv7l" => "arm",
            "arm64" => "aarch64",
            "riscv64gc" => "riscv64",
            other => other,
        };
        ALL.iter().copied().find(|target| target.triple.split_once('-') == Some((machine, system)))
    }
}
