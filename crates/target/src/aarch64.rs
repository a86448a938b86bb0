//! 64-bit Arm, under the AAPCS64.

use crate::{Architecture, FloatFormat, Layout, Target};

pub static AARCH64: Target = Target {
    architecture: Architecture::Aarch64,
    triple: "aarch64-linux-gnu",
    loader: "/lib/ld-linux-aarch64.so.1",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Quad,
    max_align: 16,
    char_is_signed: false,
    wchar_is_signed: false,
    emulation: "aarch64linux",
    package_architecture: "arm64",
    identity_macros: &["__aarch64__", "__AARCH64EL__"],
    features: &[],
    processors: &[("armv8-a", "")],
};
