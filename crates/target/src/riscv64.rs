//! RISC-V 64 (RV64GC), under the LP64D ABI.

use crate::{Architecture, Feature, FloatFormat, Layout, Target};

pub static RISCV64: Target = Target {
    architecture: Architecture::Riscv64,
    triple: "riscv64-linux-gnu",
    loader: "/lib/ld-linux-riscv64-lp64d.so.1",
    musl_loader: "/lib/ld-musl-riscv64.so.1",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Quad,
    max_align: 16,
    char_is_signed: false,
    wchar_is_signed: true,
    emulation: "elf64lriscv",
    package_architecture: "riscv64",
    identity_macros: &[
        "__riscv",
        "__riscv_xlen 64",
        "__riscv_flen 64",
        "__riscv_float_abi_double",
        "__riscv_cmodel_medany",
        "__riscv_arch_test",
        "__riscv_i 2001000",
        "__riscv_m 2000000",
        "__riscv_a 2001000",
        "__riscv_f 2002000",
        "__riscv_d 2002000",
        "__riscv_c 2000000",
        "__riscv_zicsr 2000000",
        "__riscv_zifencei 2000000",
        "__riscv_atomic",
        "__riscv_compressed",
        "__riscv_div",
        "__riscv_fdiv",
        "__riscv_fsqrt",
        "__riscv_mul",
        "__riscv_muldiv",
        "__FP_FAST_FMA",
        "__FP_FAST_FMAF",
    ],
    features: FEATURES,
    processors: &[("rv64gc rv64imafdc rv64gcv rv64imafdcv sifive-u54 sifive-u74 sifive-s54 sifive-s76", "")],
};

pub(crate) const FEATURES: &[Feature] =
    &[Feature::new("zba", "__riscv_zba", ""), Feature::new("zbb", "__riscv_zbb", "")];

/// What may follow a `_`, and that code is neither generated for nor told of.
pub(crate) const IDLE_EXTENSIONS: &str =
    "zicsr zifencei zbc zbs zbkb zbkc zbkx zk zkn zknd zkne zknh zkr zks zksed zksh zkt";
