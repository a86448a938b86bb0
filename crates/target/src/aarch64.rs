//! 64-bit Arm, under the AAPCS64.

use crate::{Architecture, Feature, FloatFormat, Layout, Target};

pub static AARCH64: Target = Target {
    architecture: Architecture::Aarch64,
    triple: "aarch64-linux-gnu",
    loader: "/lib/ld-linux-aarch64.so.1",
    musl_loader: "/lib/ld-musl-aarch64.so.1",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Quad,
    max_align: 16,
    char_is_signed: false,
    wchar_is_signed: false,
    emulation: "aarch64linux",
    package_architecture: "arm64",
    identity_macros: &[
        "__aarch64__",
        "__AARCH64EL__",
        "__AARCH64_CMODEL_SMALL__",
        "__ARM_64BIT_STATE",
        "__ARM_ALIGN_MAX_PWR 28",
        "__ARM_ALIGN_MAX_STACK_PWR 16",
        "__ARM_ARCH 8",
        "__ARM_ARCH_8A",
        "__ARM_ARCH_ISA_A64",
        "__ARM_ARCH_PROFILE 65",
        "__ARM_FEATURE_CLZ",
        "__ARM_FEATURE_FMA",
        "__ARM_FEATURE_IDIV",
        "__ARM_FEATURE_NUMERIC_MAXMIN",
        "__ARM_FEATURE_UNALIGNED",
        "__ARM_FP 14",
        "__ARM_FP16_ARGS",
        "__ARM_FP16_FORMAT_IEEE",
        "__ARM_PCS_AAPCS64",
        "__FLT_EVAL_METHOD_C99__ 0",
        "__FP_FAST_FMA",
        "__FP_FAST_FMAF",
        "__GCC_ASM_FLAG_OUTPUTS__",
    ],
    features: FEATURES,
    processors: PROCESSORS,
};

pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("simd", "__ARM_NEON", ""),
    Feature::new("crc", "__ARM_FEATURE_CRC32", ""),
    Feature::new("lse", "__ARM_FEATURE_ATOMICS", ""),
    Feature::new("rdma", "__ARM_FEATURE_QRDMX", "simd"),
    Feature::new("dotprod", "__ARM_FEATURE_DOTPROD", "simd"),
    Feature::new("aes", "__ARM_FEATURE_AES", "simd"),
    Feature::new("sha2", "__ARM_FEATURE_SHA2", "simd"),
    Feature::new("sha3", "__ARM_FEATURE_SHA3", "sha2"),
    Feature::new("crypto", "__ARM_FEATURE_CRYPTO", "aes sha2"),
];

/// What may follow a `+`, and that code is neither generated for nor told of.
pub(crate) const IDLE_EXTENSIONS: &str = "fp sm4 fp16 fp16fml rcpc profile rng memtag sb ssbs predres sve sve2 \
    sve2-aes sve2-bitperm sve2-sha3 sve2-sm4 i8mm f32mm f64mm bf16 flagm pauth ls64 mops tme";

/// The names of both `-march=` and `-mcpu=`.
const PROCESSORS: &[(&str, &str)] = &[
    ("armv8-a generic xgene1", "simd"),
    ("cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m1 falkor thunderx emag", "simd crc"),
    ("armv8.1-a armv8.2-a armv8.3-a", "simd crc lse rdma"),
    ("armv8.4-a armv8.5-a armv8.6-a armv8.7-a armv8.8-a armv9-a", "armv8.1-a dotprod"),
    ("cortex-a55 cortex-a65 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-a510 cortex-a710", "armv8.4-a"),
    ("cortex-x1 cortex-x2 neoverse-e1 neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2", "armv8.4-a"),
    ("a64fx ampere1 carmel thunderx2t99 tsv110", "armv8.1-a"),
];
