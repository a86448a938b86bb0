//! ARM's build attributes, from the addenda to its ABI.

use crate::elf::{EF_ARM_ABI_FLOAT_HARD, EF_ARM_ABI_FLOAT_SOFT};
use crate::options::SizeWarning;
use crate::port::{Abi, Agreement};
use crate::synthetic::attributes::{Attributes, Value};

const EABI_VERSION_5: u32 = 5 << 24;

const CPU_RAW_NAME: u64 = 4;
const CPU_NAME: u64 = 5;
const PROFILE: u64 = 7;
const FP_ARCH: u64 = 10;
const WCHAR_SIZE: u64 = 18;
const FP_NUMBER_MODEL: u64 = 23;
const ALIGN_PRESERVED: u64 = 25;
const ENUM_SIZE: u64 = 26;
const VFP_ARGS: u64 = 28;
const OPTIMIZATION_GOALS: u64 = 30;
const FP_OPTIMIZATION_GOALS: u64 = 31;
const COMPATIBILITY: u64 = 32;
const HALF_FORMAT: u64 = 38;
const NO_DEFAULTS: u64 = 64;
const CONFORMANCE: u64 = 67;

/// Values of [`VFP_ARGS`].
const IN_FLOAT_REGISTERS: u64 = 1;
const NO_FLOAT_ARGUMENTS: u64 = 3;

const HARD: &str = "hard-float";
const SOFT: &str = "soft-float";

pub const ABI: Abi = Abi {
    section_name: ".ARM.attributes",
    segment: None,
    vendor: "aeabi",
    is_text: |tag| matches!(tag, CPU_RAW_NAME | CPU_NAME | COMPATIBILITY) || tag > COMPATIBILITY && tag % 2 == 1,
    merge,
    agreements: &[
        Agreement {
            tag: PROFILE,
            what: "architecture profile",
            rivals: &[b'A' as u64, b'R' as u64, b'M' as u64],
            warning: None,
        },
        Agreement { tag: HALF_FORMAT, what: "format of 16-bit floats", rivals: &[1, 2], warning: None },
        Agreement {
            tag: WCHAR_SIZE,
            what: "size of wchar_t",
            rivals: &[2, 4],
            warning: Some(SizeWarning::WideCharacters),
        },
        Agreement { tag: ENUM_SIZE, what: "size of enums", rivals: &[1, 2], warning: Some(SizeWarning::Enums) },
    ],
    convention,
    flags: |_, convention, is_relocatable| match convention {
        _ if is_relocatable => EABI_VERSION_5,
        Some(SOFT) => EABI_VERSION_5 | EF_ARM_ABI_FLOAT_SOFT,
        _ => EABI_VERSION_5 | EF_ARM_ABI_FLOAT_HARD,
    },
};

/// A library says it in its flags, and an object in its attributes.
fn convention(flags: u32, attributes: &Attributes) -> Option<&'static str> {
    let number = |tag| Value::number(attributes.get(&tag));
    match number(VFP_ARGS) {
        _ if flags & EF_ARM_ABI_FLOAT_HARD != 0 => Some(HARD),
        _ if flags & EF_ARM_ABI_FLOAT_SOFT != 0 => Some(SOFT),
        _ if number(FP_NUMBER_MODEL) == 0 => None,
        IN_FLOAT_REGISTERS => Some(HARD),
        NO_FLOAT_ARGUMENTS => None,
        _ => Some(SOFT),
    }
}

/// An attribute that is left out is zero, and for most a larger number asks more of the processor.
fn merge(tag: u64, left: Option<&Value>, right: Option<&Value>) -> Option<Value> {
    let numbers = [left, right].map(Value::number);
    let merged = match tag {
        NO_DEFAULTS | CONFORMANCE => return None,
        _ if (ABI.is_text)(tag) => return left.or(right).cloned(),
        _ if left == right => return left.cloned(),
        OPTIMIZATION_GOALS | FP_OPTIMIZATION_GOALS => 0,
        VFP_ARGS => numbers.contains(&IN_FLOAT_REGISTERS).into(),
        ALIGN_PRESERVED => numbers[0].min(numbers[1]),
        FP_ARCH => merge_float_units(numbers),
        _ => numbers[0].max(numbers[1]),
    };
    (merged != 0).then_some(Value::Number(merged))
}

/// From the third version on, each has an odd number with 32 registers, and then an even one with 16.
fn merge_float_units(units: [u64; 2]) -> u64 {
    let (newest, has_32_registers) = (units[0].max(units[1]), |unit: &u64| *unit >= 3 && unit % 2 == 1);
    if units.iter().any(has_32_registers) && !has_32_registers(&newest) { newest - 1 } else { newest }
}
