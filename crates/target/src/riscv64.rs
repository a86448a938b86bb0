//! RISC-V 64 (RV64GC), under the LP64D ABI.

use crate::{Architecture, FloatFormat, Layout, Target};

pub static RISCV64: Target = Target {
    architecture: Architecture::Riscv64,
    triple: "riscv64-linux-gnu",
    loader: "/lib/ld-linux-riscv64-lp64d.so.1",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Quad,
    max_align: 16,
    char_is_signed: false,
    wchar_is_signed: true,
    emulation: "elf64lriscv",
    package_architecture: "riscv64",
    identity_macros: &["__riscv", "__riscv_float_abi_double"],
    features: &[],
    processors: &[("rv64gc", "")],
};
