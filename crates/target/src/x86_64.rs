//! x86-64, under the System V psABI.

use crate::{Architecture, FloatFormat, Layout, Target};

pub static X86_64: Target = Target {
    architecture: Architecture::X86_64,
    triple: "x86_64-linux-gnu",
    loader: "/lib64/ld-linux-x86-64.so.2",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Extended,
    max_align: 16,
    char_is_signed: true,
    wchar_is_signed: true,
};
