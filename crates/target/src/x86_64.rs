//! x86-64, under the System V psABI.

use crate::{Architecture, Feature, FloatFormat, Layout, Target};

pub static X86_64: Target = Target {
    architecture: Architecture::X86_64,
    triple: "x86_64-linux-gnu",
    loader: "/lib64/ld-linux-x86-64.so.2",
    musl_loader: "/lib/ld-musl-x86_64.so.1",
    word_size: 8,
    eight_byte_align: 8,
    long_double: Layout { size: 16, align: 16 },
    long_double_format: FloatFormat::Extended,
    max_align: 16,
    char_is_signed: true,
    wchar_is_signed: true,
    emulation: "elf_x86_64",
    package_architecture: "amd64",
    identity_macros: &[
        "__x86_64__",
        "__x86_64",
        "__amd64__",
        "__amd64",
        "__k8__",
        "__k8",
        "__code_model_small__",
        "__SSE_MATH__",
        "__SSE2_MATH__",
        "__MMX_WITH_SSE__",
        "__GCC_ASM_FLAG_OUTPUTS__",
    ],
    features: FEATURES,
    processors: PROCESSORS.split_at(ONLY_32_BIT).1,
};

pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("mmx", "__MMX__", ""),
    Feature::new("fxsr", "__FXSR__", ""),
    Feature::new("sse", "__SSE__", ""),
    Feature::new("sse2", "__SSE2__", "sse"),
    Feature::new("sse3", "__SSE3__", "sse2"),
    Feature::new("ssse3", "__SSSE3__", "sse3"),
    Feature::new("sse4.1", "__SSE4_1__", "ssse3"),
    Feature::new("popcnt", "__POPCNT__", ""),
    Feature::new("crc32", "__CRC32__", ""),
    Feature::new("sse4.2", "__SSE4_2__", "sse4.1 popcnt crc32"),
    Feature::new("xsave", "__XSAVE__", ""),
    Feature::new("avx", "__AVX__", "sse4.2 xsave"),
    Feature::new("avx2", "__AVX2__", "avx"),
    Feature::new("fma", "__FMA__", "avx"),
    Feature::new("f16c", "__F16C__", "avx"),
    Feature::new("aes", "__AES__", "sse2"),
    Feature::new("pclmul", "__PCLMUL__", "sse2"),
    Feature::new("sha", "__SHA__", "sse2"),
    Feature::new("bmi", "__BMI__", ""),
    Feature::new("bmi2", "__BMI2__", ""),
    Feature::new("lzcnt", "__LZCNT__", ""),
    Feature::new("movbe", "__MOVBE__", ""),
    Feature::new("adx", "__ADX__", ""),
    Feature::new("rdrnd", "__RDRND__", ""),
    Feature::new("rdseed", "__RDSEED__", ""),
    Feature::new("prfchw", "__PRFCHW__", ""),
    Feature::new("cx16", "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", ""),
    Feature::new("sahf", "__LAHF_SAHF__", ""),
];

/// How many rows of [`PROCESSORS`] have no 64-bit mode.
const ONLY_32_BIT: usize = 3;

/// A processor may be described by an earlier one. Features that are not in the table above, such as
/// AVX-512, are left out: code for the rest runs there too.
pub(crate) const PROCESSORS: &[(&str, &str)] = &[
    ("i686 pentiumpro pentium2 pentium3 pentium3m athlon athlon-xp athlon-4 athlon-mp c3-2 geode", "sahf"),
    ("pentium4 pentium4m pentium-m", "i686 mmx fxsr sse2"),
    ("prescott", "pentium4 sse3"),
    ("x86-64 k8 opteron athlon64", "mmx fxsr sse2"),
    ("nocona k8-sse3", "x86-64 sse3"),
    ("amdfam10 barcelona", "nocona popcnt lzcnt cx16 sahf"),
    ("core2 atom bonnell btver1", "nocona ssse3 cx16 sahf"),
    ("x86-64-v2 nehalem corei7", "core2 sse4.2"),
    ("westmere silvermont slm goldmont goldmont-plus tremont", "nehalem pclmul"),
    ("sandybridge corei7-avx bdver1 bdver2 bdver3 btver2", "westmere avx"),
    ("ivybridge core-avx-i", "sandybridge f16c rdrnd"),
    ("x86-64-v3 x86-64-v4", "x86-64-v2 avx2 bmi bmi2 f16c fma lzcnt movbe"),
    ("haswell core-avx2 bdver4", "x86-64-v3 pclmul rdrnd"),
    ("broadwell", "haswell adx rdseed prfchw"),
    ("skylake skylake-avx512 cascadelake cooperlake", "broadwell aes"),
    ("cannonlake icelake-client icelake-server tigerlake rocketlake alderlake sapphirerapids", "skylake sha"),
    ("znver1 znver2 znver3 znver4", "skylake sha"),
];

/// The features of the processor that this program is running on.
#[cfg(target_arch = "x86_64")]
pub(crate) fn host_features() -> Vec<&'static str> {
    macro_rules! detected {
        ($($rust:tt $($ours:literal)?,)*) => {
            [$((std::arch::is_x86_feature_detected!($rust), [$($ours,)? $rust][0]),)*]
        };
    }
    let features = detected! {
        "sse3", "ssse3", "sse4.1", "popcnt", "sse4.2", "xsave", "avx", "avx2", "fma", "f16c", "aes", "pclmulqdq" "pclmul",
        "sha", "bmi1" "bmi", "bmi2", "lzcnt", "movbe", "adx", "rdrand" "rdrnd", "rdseed", "cmpxchg16b" "cx16",
    };
    features.into_iter().filter_map(|(is_present, name)| is_present.then_some(name)).collect()
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn host_features() -> Vec<&'static str> {
    Vec::new()
}
