//! ARMv7-A, under the hard-float variant of the AAPCS.

use crate::{Architecture, Cpu, Feature, FloatFormat, Layout, Target};

pub static ARM: Target = Target {
    architecture: Architecture::Arm,
    triple: "arm-linux-gnueabihf",
    loader: "/lib/ld-linux-armhf.so.3",
    musl_loader: "/lib/ld-musl-armhf.so.1",
    word_size: 4,
    eight_byte_align: 8,
    long_double: Layout { size: 8, align: 8 },
    long_double_format: FloatFormat::Double,
    max_align: 8,
    char_is_signed: false,
    wchar_is_signed: false,
    emulation: "armelf_linux_eabi",
    package_architecture: "armhf",
    identity_macros: &[
        "__arm__",
        "__APCS_32__",
        "__ARMEL__",
        "__ARM_32BIT_STATE",
        "__ARM_ARCH 7",
        "__ARM_ARCH_7A__",
        "__ARM_ARCH_ISA_ARM",
        "__ARM_ARCH_ISA_THUMB 2",
        "__ARM_ARCH_PROFILE 65",
        "__ARM_ASM_SYNTAX_UNIFIED__",
        "__ARM_EABI__",
        "__ARM_FEATURE_CLZ",
        "__ARM_FEATURE_COPROC 15",
        "__ARM_FEATURE_DSP",
        "__ARM_FEATURE_LDREX 15",
        "__ARM_FEATURE_QBIT",
        "__ARM_FEATURE_SAT",
        "__ARM_FEATURE_SIMD32",
        "__ARM_FEATURE_UNALIGNED",
        "__ARM_FP 12",
        "__ARM_PCS_VFP",
        "__THUMB_INTERWORK__",
        "__VFP_FP__",
    ],
    features: FEATURES,
    processors: PROCESSORS,
};

/// The instruction set counts as a feature, since each function can choose its own.
pub(crate) const FEATURES: &[Feature] =
    &[Feature::new("thumb", "__thumb__", ""), Feature::new("idiv", "__ARM_FEATURE_IDIV", "")];

/// What may follow a `+`, and that code is neither generated for nor told of.
pub(crate) const IDLE_EXTENSIONS: &str = "fp simd mp sec crc crypto neon neon-fp16 neon-vfpv3 neon-vfpv4 vfpv3 vfpv3-d16 \
    vfpv3-d16-fp16 vfpv3-fp16 vfpv4 vfpv4-d16 fp16 dotprod";

/// The names of both `-march=` and `-mcpu=`. Later processors run code for ARMv7.
const PROCESSORS: &[(&str, &str)] = &[
    ("armv7-a generic-armv7-a cortex-a5 cortex-a8 cortex-a9 marvell-pj4", "thumb"),
    ("armv7ve cortex-a7 cortex-a12 cortex-a15 cortex-a17", "thumb idiv"),
    ("armv8-a armv8.1-a armv8.2-a cortex-a32 cortex-a35 cortex-a53 cortex-a55 cortex-a57", "armv7ve"),
    ("cortex-a72 cortex-a73 cortex-a75 cortex-a76", "armv7ve"),
];

/// Whether `-mfpu=` names a unit that has all of VFPv3-D16, which is what code is generated for.
pub(crate) fn is_float_unit(name: &str) -> bool {
    let units = "auto vfpv3 vfpv3-d16 vfpv3-fp16 vfpv3-d16-fp16 vfpv4 vfpv4-d16 neon neon-vfpv3 neon-fp16 neon-vfpv4 \
        fp-armv8 neon-fp-armv8 crypto-neon-fp-armv8";
    units.split(' ').any(|known| known == name)
}

pub(crate) fn macros(cpu: Cpu) -> impl Iterator<Item = (&'static str, u8)> {
    let implied = [("__thumb2__", Cpu::THUMB), ("__THUMBEL__", Cpu::THUMB), ("__ARM_ARCH_EXT_IDIV__", Cpu::DIVIDE)];
    implied.into_iter().filter(move |&(_, feature)| cpu.includes(feature)).map(|(name, _)| (name, 1))
}
