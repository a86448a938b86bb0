//! The options for code generation, debug information and hardening.

mod machine;
mod stages;

use super::optimizer::Optimizer;
use super::{Options, Rows, choose, other, push, set};
use base::options::{flag, joined};
use base::prefix_map::PrefixMap;
use base::{Result, bail, error};
use codegen::StackProtector;
use ir::Level;
use std::ffi::OsStr;
use target::{CodeModel, Cpu, TlsModel, Visibility};

#[derive(Default)]
pub struct Generation {
    pub level: Level,
    pub optimizer: Optimizer,
    /// 0 for none, 1 for lines, 2 for all but macros, 3 for all.
    pub debug_level: u8,
    /// `-gdwarf-4`.
    pub dwarf_4: bool,
    pub prefix_map: PrefixMap,
    pub code_model: CodeModel,
    /// `-fpic` and `-fpie`, which differ from the capital forms only in the macros they define.
    small_table: bool,
    pub common: bool,
    pub function_sections: bool,
    pub data_sections: bool,
    no_zeros_in_bss: bool,
    pub visibility: Visibility,
    pub tls_model: TlsModel,
    pub no_plt: bool,
    pub no_jump_tables: bool,
    no_stack_reuse: bool,
    pub no_semantic_interposition: bool,
    pub no_toplevel_reorder: bool,
    pub instrument_functions: bool,
    pub exceptions: bool,
    unwind_tables: bool,
    asynchronous_unwind_tables: bool,
    pub stack_protector: StackProtector,
    pub stack_clash_protection: bool,
    /// `-fcf-protection`: bit 0 for branches and bit 1 for returns, as in `__CET__`.
    pub control_flow_protection: u8,
    /// `None` leaves it to the level of optimization.
    pub omit_frame_pointer: Option<bool>,
    pub strict_aliasing: Option<bool>,
    /// `-fexcess-precision=standard`. `None` leaves it to the dialect.
    pub round_floats: Option<bool>,
    float_store: bool,
    /// `-ffp-contract=fast`. `None` leaves it to the dialect.
    pub contract_floats: Option<bool>,
    /// `-freg-struct-return`, which is the default on all but i686.
    struct_in_registers: bool,
    pub no_red_zone: bool,
    pub cpu: Cpu,
    /// `-march`, and the `-m` options that name features. They are looked up once the target is known.
    processor: Option<String>,
    features: Vec<String>,
    /// `-mcpu`.
    core: Option<String>,
}

pub const ROWS: Rows = &[
    joined(&["-O"], "<0|1|2|3|s|g>", "Optimize, for speed, size or debugging", set_optimization),
    joined(&["-g"], "<level>", "Write debug information: 1 for lines, 3 with macros; also -gdwarf-4", set_debug),
    flag(&["-fPIC"], "Generate code for a shared library", |options| {
        options.generation.set_model(CodeModel::Pic, false)
    }),
    flag(&["-fpic"], "", |options| options.generation.set_model(CodeModel::Pic, true)),
    flag(&["-fPIE"], "", |options| options.generation.set_model(CodeModel::Pie, false)),
    flag(&["-fpie"], "", |options| options.generation.set_model(CodeModel::Pie, true)),
    flag(&["-fno-pie", "-fno-PIE"], "Generate code for a fixed address", |options| {
        if options.generation.code_model == CodeModel::Pie {
            options.generation.code_model = CodeModel::Fixed;
        }
    }),
    flag(&["-fno-pic", "-fno-PIC"], "", |options| options.generation.code_model = CodeModel::Fixed),
    flag(&["-fcommon"], "Merge tentative definitions across files", |options| options.generation.common = true),
    flag(&["-fno-common"], "", |options| options.generation.common = false),
    flag(&["-ffunction-sections"], "Give each function a section", |options| {
        options.generation.function_sections = true
    }),
    flag(&["-fno-function-sections"], "", |options| options.generation.function_sections = false),
    flag(&["-fdata-sections"], "Give each variable a section", |options| options.generation.data_sections = true),
    flag(&["-fno-data-sections"], "", |options| options.generation.data_sections = false),
    flag(&["-fno-zero-initialized-in-bss"], "Put variables that are initialized to zero in .data", |options| {
        options.generation.no_zeros_in_bss = true
    }),
    flag(&["-fzero-initialized-in-bss"], "", |options| options.generation.no_zeros_in_bss = false),
    joined(
        &["-fvisibility="],
        "<default|hidden|internal|protected>",
        "Set the visibility of definitions",
        set_visibility,
    ),
    joined(
        &["-ftls-model="],
        "<global-dynamic|local-dynamic|initial-exec|local-exec>",
        "Set how thread-local variables are found",
        set_tls_model,
    ),
    flag(&["-fno-plt"], "", |options| options.generation.no_plt = true),
    flag(&["-fplt"], "", |options| options.generation.no_plt = false),
    flag(&["-fno-jump-tables"], "", |options| options.generation.no_jump_tables = true),
    flag(&["-fjump-tables"], "", |options| options.generation.no_jump_tables = false),
    joined(&["-fstack-reuse="], "<what>", "With none, no two variables share stack", |options, what| {
        let choices = [("all", false), ("named_vars", true), ("none", true)];
        set(&mut options.generation.no_stack_reuse, choose("-fstack-reuse=", what, &choices)?)
    }),
    flag(&["-fno-semantic-interposition"], "", |options| options.generation.no_semantic_interposition = true),
    flag(&["-fsemantic-interposition"], "", |options| options.generation.no_semantic_interposition = false),
    flag(&["-fno-toplevel-reorder"], "", |options| options.generation.no_toplevel_reorder = true),
    flag(&["-ftoplevel-reorder"], "", |options| options.generation.no_toplevel_reorder = false),
    flag(&["-finstrument-functions"], "Call a hook on each entry and exit", |options| {
        options.generation.instrument_functions = true
    }),
    flag(&["-fno-instrument-functions"], "", |options| options.generation.instrument_functions = false),
    flag(&["-fexceptions"], "Run cleanups while unwinding", |options| options.generation.exceptions = true),
    flag(&["-funwind-tables"], "On ARM, describe frames for unwinding", |options| {
        options.generation.unwind_tables = true
    }),
    flag(&["-fno-unwind-tables"], "", |options| options.generation.unwind_tables = false),
    flag(&["-fasynchronous-unwind-tables"], "The same", |options| options.generation.asynchronous_unwind_tables = true),
    flag(&["-fno-asynchronous-unwind-tables"], "", |options| options.generation.asynchronous_unwind_tables = false),
    flag(&["-fno-exceptions"], "", |options| options.generation.exceptions = false),
    joined(&["-fstack-protector"], "[-strong|-all]", "Guard stack frames with a canary", set_stack_protector),
    flag(&["-fno-stack-protector"], "", |options| options.generation.stack_protector = StackProtector::None),
    flag(&["-fstack-clash-protection"], "Touch each page of a large frame", |options| {
        options.generation.stack_clash_protection = true
    }),
    flag(&["-fno-stack-clash-protection"], "", |options| options.generation.stack_clash_protection = false),
    joined(
        &["-fcf-protection"],
        "[=full|=branch|=return|=none]",
        "Mark the targets of indirect branches",
        |options, kind| {
            let choices = [("", 3), ("=full", 3), ("=branch", 1), ("=return", 2), ("=none", 0)];
            set(&mut options.generation.control_flow_protection, choose("-fcf-protection", kind, &choices)?)
        },
    ),
    flag(&["-fomit-frame-pointer"], "", |options| options.generation.omit_frame_pointer = Some(true)),
    flag(&["-fno-omit-frame-pointer"], "Keep a frame pointer", |options| {
        options.generation.omit_frame_pointer = Some(false)
    }),
    flag(&["-fstrict-aliasing"], "", |options| options.generation.strict_aliasing = Some(true)),
    flag(&["-fno-strict-aliasing"], "Let pointers of any types alias", |options| {
        options.generation.strict_aliasing = Some(false)
    }),
    // No pointer is taken to be non-null because it was dereferenced.
    flag(&["-fdelete-null-pointer-checks", "-fno-delete-null-pointer-checks"], "", |_| {}),
    flag(&["-fexcess-precision=standard"], "", |options| options.generation.round_floats = Some(true)),
    flag(&["-ffloat-store"], "", |options| options.generation.float_store = true),
    flag(&["-fexcess-precision=fast"], "", |options| options.generation.round_floats = Some(false)),
    joined(&["-ffp-contract="], "<style>", "Fuse multiplications and additions: fast, or off", |options, style| {
        let choices = [("fast", true), ("on", false), ("off", false)];
        set(&mut options.generation.contract_floats, Some(choose("-ffp-contract=", style, &choices)?))
    }),
    flag(&["-freg-struct-return"], "", |options| options.generation.struct_in_registers = true),
    flag(&["-mno-red-zone"], "", |options| options.generation.no_red_zone = true),
    flag(&["-mred-zone"], "", |options| options.generation.no_red_zone = false),
    joined(
        &["-march="],
        "<processor>",
        "Use the features of <processor>, or of this machine with 'native'",
        |options, name| set(&mut options.generation.processor, Some(name.to_string_lossy().into())),
    ),
    joined(&["-mcpu="], "", "", |options, name| set(&mut options.generation.core, Some(name.to_string_lossy().into()))),
    joined(&["-m"], "<feature>", "Use a feature, such as avx2; also -mno-FEATURE", |options, name| {
        push(&mut options.generation.features, name.to_string_lossy().into())
    }),
];

fn set_optimization(options: &mut Options, level: &OsStr) -> Result<()> {
    options.generation.optimizer.is_fastest = level == "fast";
    let named = Level::named(level.as_encoded_bytes());
    set(
        &mut options.generation.level,
        named.ok_or_else(|| error!("unrecognized command-line option '-O{}'", level.display()))?,
    )
}

fn set_debug(options: &mut Options, form: &OsStr) -> Result<()> {
    let (form, generation) = (&*form.to_string_lossy(), &mut options.generation);
    match form.strip_prefix("gdb").unwrap_or(form) {
        "" | "dwarf" => generation.debug_level = generation.debug_level.max(2),
        level @ ("0" | "1" | "2" | "3") => generation.debug_level = level.as_bytes()[0] - b'0',
        version @ ("dwarf-2" | "dwarf-3" | "dwarf-4" | "dwarf-5") => {
            (generation.debug_level, generation.dwarf_4) = (generation.debug_level.max(2), version != "dwarf-5");
        }
        "dwarf32" | "no-split-dwarf" => {}
        rest if other::is_idle_debug_option(rest) => {}
        _ => bail!("unrecognized command-line option '-g{form}'"),
    }
    Ok(())
}

fn set_visibility(options: &mut Options, name: &OsStr) -> Result<()> {
    set(&mut options.generation.visibility, choose("-fvisibility=", name, &Visibility::NAMES)?)
}

fn set_tls_model(options: &mut Options, name: &OsStr) -> Result<()> {
    set(&mut options.generation.tls_model, choose("-ftls-model=", name, &TlsModel::NAMES)?)
}

fn set_stack_protector(options: &mut Options, suffix: &OsStr) -> Result<()> {
    use StackProtector::*;
    let choices = [("", Buffers), ("-strong", Strong), ("-all", All)];
    set(&mut options.generation.stack_protector, choose("-fstack-protector", suffix, &choices)?)
}

impl Generation {
    fn set_model(&mut self, code_model: CodeModel, small_table: bool) {
        (self.code_model, self.small_table) = (code_model, small_table);
    }
}
