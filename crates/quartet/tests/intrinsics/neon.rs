//! The same for AArch64, under qemu. That gcc accepts the program shows that each name and signature is right.

use crate::{FOLDER, Machine, compare, program};
use intrinsics::{ArmType, Class, Intrinsic, Kind};
use libtest_mimic::Trial;
use target::AARCH64;

/// The table is tested in parts, to use more than one processor.
const ROWS_PER_PART: usize = 1100;

pub fn trials() -> Vec<Trial> {
    let rows: Vec<_> = Intrinsic::all(&AARCH64).filter(|row| !row.name().contains('.')).collect();
    let parts =
        rows.chunks(ROWS_PER_PART).map(|rows| (format!("from_{}", rows[0].name()), program(rows, test_function)));
    let by_hand = ("neon.c".into(), std::fs::read_to_string(format!("{FOLDER}/neon.c")).unwrap());
    let machine = || Machine {
        gcc: "aarch64-linux-gnu-gcc",
        triple: AARCH64.triple,
        switches: vec!["-march=armv8.2-a+crypto+dotprod+sha3".into(), "-DROUNDS=20".into()],
        emulator: &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    };
    let trial =
        |(name, source): (String, String)| Trial::test(format!("neon/{name}"), move || compare(&source, &machine()));
    parts.chain([by_hand]).map(trial).collect()
}

/// Calls an intrinsic with its immediates at each bound and in between. The last call has constants for scalars.
fn test_function(intrinsic: Intrinsic) -> String {
    let (name, parameters) = (intrinsic.name(), intrinsic.parameters());
    let mut text = format!("static void test{name}(void) {{\n");
    for (index, &kind) in parameters.iter().enumerate() {
        text += &match kind {
            Kind::Arm(ty) => format!("    {} x{index};\n    {}(x{index});\n", ty.name(), filler(name, ty)),
            Kind::Pointer { .. } => format!("    void *x{index};\n    ADDRESS(x{index});\n"),
            _ => continue,
        };
    }
    let call = |round| {
        let arguments: Vec<_> =
            (0..).zip(parameters).map(|(index, &kind)| argument(name, kind, index, round)).collect();
        format!("{name}({})", arguments.join(", "))
    };
    let mut calls: Vec<String> = (0..3).map(call).collect();
    calls.dedup();
    for call in calls {
        text += &match intrinsic.result() {
            Kind::Arm(ty) if ty.size > 0 => format!("    {{ {} y = {call}; mix(&y, sizeof y); }}\n", ty.name()),
            Kind::Void => format!("    {call};\n    mix(&memory, sizeof memory);\n"),
            _ => format!("    MIX({call});\n"),
        };
    }
    text + "}\n"
}

fn filler(name: &str, ty: ArmType) -> &'static str {
    let minds_nans = name.starts_with("vc") || name.contains("min") || name.contains("max");
    match (ty.class, ty.lane, minds_nans) {
        (Class::Float, 4, true) => "ANY_FLOATS",
        (Class::Float, 8, true) => "ANY_DOUBLES",
        (Class::Float, 4, false) => "FLOATS",
        (Class::Float, 8, false) => "DOUBLES",
        _ => "BITS",
    }
}

fn argument(name: &str, kind: Kind, index: u8, round: usize) -> String {
    match kind {
        Kind::Bounded { least, most } => [least, most, least.midpoint(most)][round].to_string(),
        // gcc 12 does not fuse these two when it is not optimizing, so the product must be exact.
        Kind::Arm(ArmType { size: 0, .. }) if matches!(name, "vfma_n_f64" | "vfms_n_f64") => "4".into(),
        Kind::Arm(ArmType { size: 0, .. }) if round == 2 => (101 - 7 * index).to_string(),
        _ => format!("x{index}"),
    }
}
