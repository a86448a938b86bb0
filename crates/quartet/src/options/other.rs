//! gcc's options that do nothing here, and those that are refused by name.

use super::{Options, Rows};
use base::options::{flag, joined, value};
use base::{Result, bail};
use std::ffi::OsStr;
use target::{Architecture, Target};

/// What follows `-f` or `-fno-` in the options that only tune gcc's optimizer or its messages, or
/// that permit something that a compiler is free not to do.
const TUNING: &str = include_str!("tuning.txt");

/// The same for `-m` and `-mno-`.
const MACHINE_TUNING: &str = "accumulate-outgoing-args align-stringops avx256-split-unaligned-load \
    avx256-split-unaligned-store branch-cost ieee-fp inline-all-stringops inline-stringops-dynamically \
    memcpy-strategy memset-strategy move-max omit-leaf-frame-pointer prefer-avx128 prefer-vector-width push-args \
    recip skip-rax-setup store-max stringop-strategy stv tune vzeroupper";

/// The same for `-g` and `-gno-`.
const DEBUG_TUNING: &str = "as-loc-support as-locview-support column-info describe-dies gnu-pubnames inline-points \
    internal-reset-location-views pubnames record-gcc-switches statement-frontiers strict-dwarf \
    variable-location-views z";

/// What follows `-f` in the options that only C++ has. Projects in both languages often share one list of options.
const FOR_OTHER_LANGUAGES: &str = "check-new enforce-eh-specs gnu-unique operator-names permissive rtti \
    sized-deallocation threadsafe-statics use-cxa-atexit";

/// What follows `-m` in the options that ask for what Quartet does anyway.
const MACHINE_DEFAULTS: &str = "128bit-long-double 80387 abi=sysv align-data=abi asm=att cmodel=small \
    direct-extern-access fp-ret-in-387 fpmath=sse function-return=keep glibc hard-float incoming-stack-boundary=4 \
    indirect-branch=keep long-double-80 no-3dnow no-fma4 no-ms-bitfields no-sse4a no-stackrealign no-tbm no-xop \
    preferred-stack-boundary=4 tls-dialect=gnu tls-direct-seg-refs";

const AARCH64_DEFAULTS: &str = "abi=lp64 branch-protection=none cmodel=small cmodel=tiny glibc little-endian \
    no-fix-cortex-a53-843419 no-strict-align sign-return-address=none \
    stack-protector-guard=global tls-dialect=desc tls-size=24";
const AARCH64_TUNING: &str =
    "fix-cortex-a53-835769 omit-leaf-frame-pointer outline-atomics override pc-relative-literal-loads tune";
const I686_DEFAULTS: &str = "32 96bit-long-double 80387 asm=att fp-ret-in-387 fpmath=387 fpmath=sse \
    function-return=keep glibc hard-float incoming-stack-boundary=4 indirect-branch=keep long-double-80 no-3dnow \
    no-align-double no-fma4 no-ms-bitfields no-rtd no-sse4a no-stackrealign no-tbm no-xop preferred-stack-boundary=4 \
    regparm=0 tls-dialect=gnu tls-direct-seg-refs";
const ARM_DEFAULTS: &str = "abi=aapcs-linux asm-syntax-unified float-abi=hard glibc hard-float little-endian \
    no-apcs-frame no-long-calls stack-protector-guard=global thumb-interwork tls-dialect=gnu tp=auto tp=cp15 \
    unaligned-access";
const ARM_TUNING: &str =
    "branch-cost restrict-it sched-prolog slow-flash-data tune vectorize-with-neon-double vectorize-with-neon-quad";
/// Code for any address serves as code for a low one too.
const RISCV_DEFAULTS: &str =
    "abi=lp64d cmodel=medany cmodel=medlow div fdiv glibc little-endian no-strict-align plt preferred-stack-boundary=4";
const RISCV_TUNING: &str = "align-data branch-cost explicit-relocs inline-atomics isa-spec relax riscv-attribute \
    save-restore shorten-memrefs small-data-limit tune";

/// What follows `-f` in the options that ask for what Quartet does anyway.
const DEFAULTS: &[&str] = &[
    "asm",
    "dollars-in-identifiers",
    "extended-identifiers",
    "signed-bitfields",
    "no-unsigned-bitfields",
    "no-trapv",
    "no-openmp",
    "no-stack-check",
    "no-stack-limit",
    "no-keep-static-functions",
    "no-plan9-extensions",
    "no-pack-struct",
    "no-single-precision-constant",
    "no-profile-arcs",
    "no-test-coverage",
    "no-non-call-exceptions",
    "no-split-stack",
    "no-leading-underscore",
    "trivial-auto-var-init=uninitialized",
    "zero-call-used-regs=skip",
    "diagnostics-format=text",
];

/// The beginnings of the options that would change the program in ways that Quartet cannot.
const REFUSED: &[&str] = &[
    "sanitize",
    "openmp",
    "openacc",
    "profile-",
    "test-coverage",
    "trapv",
    "pack-struct",
    "stack-check",
    "split-stack",
    "single-precision-constant",
    "non-call-exceptions",
    "unsigned-bitfields",
    "trivial-auto-var-init",
    "zero-call-used-regs",
    "patchable-function-entry",
    "harden-",
    "plugin",
    "gnu-tm",
    "analyzer",
    "fixed-",
    "call-used-",
    "call-saved-",
];

pub const ROWS: Rows = &[
    joined(&["-f"], "", "", other_feature),
    joined(&["-fno-sanitize"], "", "", |_, _| Ok(())),
    value(&["--param"], "", "", |_, _| Ok(())),
    flag(&["-pipe", "--pipe", "-pass-exit-codes", "-no-canonical-prefixes", "-no-integrated-cpp", "-Q"], "", |_| {}),
    flag(&["-static-libstdc++", "-nostdinc++"], "", |_| {}),
    joined(&["-pg"], "", "", |_, _| bail!("-pg is not supported")),
    joined(&["--coverage", "-coverage"], "", "", |_, _| bail!("--coverage is not supported")),
    joined(&["-specs", "--specs"], "", "", |_, _| bail!("-specs is not supported")),
    joined(&["-traditional"], "", "", |_, _| bail!("-traditional is not supported")),
];

fn other_feature(_: &mut Options, feature: &OsStr) -> Result<()> {
    let feature = &*feature.to_string_lossy();
    if DEFAULTS.contains(&feature) || lists(TUNING, stem(feature)) || lists(FOR_OTHER_LANGUAGES, stem(feature)) {
        return Ok(());
    } else if REFUSED.iter().any(|prefix| feature.starts_with(prefix)) {
        bail!("-f{feature} is not supported");
    }
    bail!("unrecognized command-line option '-f{feature}'")
}

/// Whether `-m` followed by `option` leaves the program as it is.
pub fn is_idle_machine_option(option: &str, target: &Target) -> bool {
    let (defaults, tuning) = match target.architecture {
        Architecture::Arm => (ARM_DEFAULTS, ARM_TUNING),
        Architecture::Aarch64 => (AARCH64_DEFAULTS, AARCH64_TUNING),
        Architecture::Riscv64 => (RISCV_DEFAULTS, RISCV_TUNING),
        _ if option.starts_with("no-avx512") => return true,
        Architecture::I686 => (I686_DEFAULTS, MACHINE_TUNING),
        _ => (MACHINE_DEFAULTS, MACHINE_TUNING),
    };
    lists(defaults, option) || lists(tuning, stem(option))
}

/// The same for `-g`.
pub fn is_idle_debug_option(option: &str) -> bool {
    lists(DEBUG_TUNING, stem(option))
}

/// An option's name, without `no-` or a value.
fn stem(option: &str) -> &str {
    option.strip_prefix("no-").unwrap_or(option).split('=').next().unwrap_or_default()
}

fn lists(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}
