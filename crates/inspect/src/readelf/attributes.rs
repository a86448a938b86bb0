//! `readelf -A` and `-u`: what is particular to a processor. Build attributes record the
//! architecture and calling convention that an ARM or RISC-V file was compiled for.

use super::Report;
use base::Result;
use binary::Text;
use binary::elf::*;
use object::Endianness;
use object::read::elf::{AttributeReader, AttributesSection};

/// How an attribute's value is stored and shown.
#[derive(Clone, Copy)]
enum Value {
    String,
    /// A number, followed by a unit.
    Number(&'static str),
    /// A number that picks from a list divided by bars.
    Choice(&'static str),
    /// A letter that names one of ARM's profiles.
    Profile,
}

use Value::{Choice, Number};

const ARM: &[(u64, &str, Value)] = &[
    (4, "CPU_raw_name", Value::String),
    (5, "CPU_name", Value::String),
    (6, "CPU_arch", Choice("Pre-v4|v4|v4T|v5T|v5TE|v5TEJ|v6|v6KZ|v6T2|v6K|v7|v6-M|v6S-M|v7E-M|v8|v8-R")),
    (7, "CPU_arch_profile", Value::Profile),
    (8, "ARM_ISA_use", Choice("No|Yes")),
    (9, "THUMB_ISA_use", Choice("No|Thumb-1|Thumb-2|Yes")),
    (10, "FP_arch", Choice("No|VFPv1|VFPv2|VFPv3|VFPv3-D16|VFPv4|VFPv4-D16|FP for ARMv8|FPv5/FP-D16 for ARMv8")),
    (11, "WMMX_arch", Choice("No|WMMXv1|WMMXv2")),
    (12, "Advanced_SIMD_arch", Choice("No|NEONv1|NEONv1 with Fused-MAC|NEON for ARMv8|NEON for ARMv8.1")),
    (14, "ABI_PCS_R9_use", Choice("V6|SB|TLS|Unused")),
    (15, "ABI_PCS_RW_data", Choice("Absolute|PC-relative|SB-relative|None")),
    (16, "ABI_PCS_RO_data", Choice("Absolute|PC-relative|None")),
    (17, "ABI_PCS_GOT_use", Choice("None|direct|GOT-indirect")),
    (18, "ABI_PCS_wchar_t", Choice("None|??? 1|2|??? 3|4")),
    (19, "ABI_FP_rounding", Choice("Unused|Needed")),
    (20, "ABI_FP_denormal", Choice("Unused|Needed|Sign only")),
    (21, "ABI_FP_exceptions", Choice("Unused|Needed")),
    (22, "ABI_FP_user_exceptions", Choice("Unused|Needed")),
    (23, "ABI_FP_number_model", Choice("Unused|Finite|RTABI|IEEE 754")),
    (24, "ABI_align_needed", Choice("None|8-byte|4-byte")),
    (25, "ABI_align_preserved", Choice("None|8-byte, except leaf SP|8-byte")),
    (26, "ABI_enum_size", Choice("Unused|small|int|forced to int")),
    (27, "ABI_HardFP_use", Choice("As Tag_FP_arch|SP only|Reserved|Deprecated")),
    (28, "ABI_VFP_args", Choice("AAPCS|VFP registers|custom|compatible")),
    (
        30,
        "ABI_optimization_goals",
        Choice("None|Prefer Speed|Aggressive Speed|Prefer Size|Aggressive Size|Prefer Debug|Aggressive Debug"),
    ),
    (34, "CPU_unaligned_access", Choice("None|v6")),
    (36, "FP_HP_extension", Choice("Not Allowed|Allowed")),
    (38, "ABI_FP_16bit_format", Choice("None|IEEE 754|Alternative Format")),
    (42, "MPextension_use", Choice("Not Allowed|Allowed")),
    (
        44,
        "DIV_use",
        Choice("Allowed in Thumb-ISA, v7-R or v7-M|Not allowed|Allowed in v7-A with integer division extension"),
    ),
    (67, "conformance", Value::String),
    (
        68,
        "Virtualization_use",
        Choice("Not Allowed|TrustZone|Virtualization Extensions|TrustZone and Virtualization Extensions"),
    ),
];

const RISCV: &[(u64, &str, Value)] = &[
    (4, "RISCV_stack_align", Number("-bytes")),
    (5, "RISCV_arch", Value::String),
    (6, "RISCV_unaligned_access", Choice("No unaligned access|Unaligned access")),
    (8, "RISCV_priv_spec", Number("")),
    (10, "RISCV_priv_spec_minor", Number("")),
    (12, "RISCV_priv_spec_revision", Number("")),
];

impl Report<'_> {
    pub(super) fn attributes(&self, out: &mut Text) -> Result<()> {
        let (kind, known) = match self.elf.header.machine {
            EM_ARM => (SHT_ARM_ATTRIBUTES, ARM),
            EM_RISCV => (SHT_RISCV_ATTRIBUTES, RISCV),
            _ => return Ok(()),
        };
        let Some(section) = self.elf.section_of_kind(kind) else { return Ok(()) };
        print_section(self.elf.contents(section)?, self.elf.endian, known, out).map_err(malformed)
    }

    pub(super) fn unwind(&self, out: &mut Text) {
        if matches!(self.elf.header.machine, EM_X86_64 | EM_386) {
            out.put("No processor specific unwind information to decode\n");
        } else {
            let machine = super::header::machine_name(self.elf.header.machine);
            writeln!(out, "\nThe decoding of unwind sections for machine type {machine} is not currently supported.");
        }
    }
}

fn print_section(bytes: &[u8], endian: Endianness, known: &[(u64, &str, Value)], out: &mut Text) -> object::Result<()> {
    for vendor in AttributesSection::<FileHeader32<_>>::new(endian, bytes)?.subsections()? {
        let vendor = vendor?;
        out.put("Attribute Section: ").put(vendor.vendor()).end_line();
        for scope in vendor.subsubsections() {
            out.put("File Attributes\n");
            let mut reader = scope?.attributes();
            while let Some(tag) = reader.read_tag()? {
                let row = known.iter().find(|row| row.0 == tag);
                write!(out, "  Tag_{}: ", row.map_or(format!("unknown_{tag}"), |row| row.1.into()));
                // So that unknown attributes can be skipped, odd ones are strings.
                let unknown = if tag % 2 == 1 { Value::String } else { Number("") };
                writeln!(out, "{}", read_value(&mut reader, row.map_or(unknown, |row| row.2))?);
            }
        }
    }
    Ok(())
}

fn read_value(reader: &mut AttributeReader, value: Value) -> object::Result<String> {
    let choose = |choices: &str, index: Option<usize>| {
        choices.split('|').nth(index.unwrap_or(usize::MAX)).unwrap_or("???").to_owned()
    };
    Ok(match value {
        Value::String => format!("\"{}\"", reader.read_string()?.escape_ascii()),
        Number(unit) => format!("{}{unit}", reader.read_integer()?),
        Choice(choices) => choose(choices, Some(reader.read_integer()? as usize)),
        Value::Profile => {
            let letter = char::from(reader.read_integer()? as u8);
            choose("None|Application|Realtime|Microcontroller|Application or Realtime", "\0ARMS".find(letter))
        }
    })
}
