//! ARMv7-A, under the hard-float variant of the AAPCS.

use crate::{Architecture, FloatFormat, Layout, Target};

pub static ARM: Target = Target {
    architecture: Architecture::Arm,
    triple: "arm-linux-gnueabihf",
    loader: "/lib/ld-linux-armhf.so.3",
    word_size: 4,
    eight_byte_align: 8,
    long_double: Layout { size: 8, align: 8 },
    long_double_format: FloatFormat::Double,
    max_align: 8,
    char_is_signed: false,
    wchar_is_signed: false,
    emulation: "armelf_linux_eabi",
    package_architecture: "armhf",
    identity_macros: &["__arm__", "__ARMEL__", "__ARM_EABI__", "__ARM_PCS_VFP"],
    features: &[],
    processors: &[("armv7-a", "")],
};
