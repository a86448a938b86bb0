//! 32-bit x86, under the System V psABI.

use crate::{Architecture, FloatFormat, Layout, Target, x86_64};

pub static I686: Target = Target {
    architecture: Architecture::I686,
    triple: "i686-linux-gnu",
    loader: "/lib/ld-linux.so.2",
    musl_loader: "/lib/ld-musl-i386.so.1",
    word_size: 4,
    eight_byte_align: 4,
    long_double: Layout { size: 12, align: 4 },
    long_double_format: FloatFormat::Extended,
    max_align: 16,
    char_is_signed: true,
    wchar_is_signed: true,
    emulation: "elf_i386",
    package_architecture: "i386",
    identity_macros: &[
        "__i386__",
        "__i386",
        "__i686__",
        "__i686",
        "__pentiumpro__",
        "__pentiumpro",
        "__code_model_32__",
        "__GCC_ASM_FLAG_OUTPUTS__",
    ],
    features: x86_64::FEATURES,
    processors: x86_64::PROCESSORS,
};
