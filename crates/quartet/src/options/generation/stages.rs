//! What each stage is told of the options for code generation.

use super::Generation;
use base::language::Language;
use ir::Level;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use target::{Architecture, CodeModel, Target};

impl Generation {
    /// The macros that tell a program about these options.
    pub(crate) fn macros(&self, target: &Target) -> Vec<(&'static str, u8)> {
        let table = if self.small_table { 1 } else { 2 };
        let protector = self.stack_protector as u8;
        let protector_name = ["", "__SSP__", "__SSP_ALL__", "__SSP_STRONG__"][usize::from(protector)];
        let (pic, pie) = match self.code_model {
            CodeModel::Fixed => (0, 0),
            CodeModel::Pic => (table, 0),
            CodeModel::Pie => (table, table),
        };
        let macros = [
            ("__NO_INLINE__", (self.level == Level::None || self.optimizer.no_inline).into()),
            ("__OPTIMIZE__", (self.level > Level::None).into()),
            ("__OPTIMIZE_SIZE__", (self.level == Level::Size).into()),
            ("__pic__", pic),
            ("__PIC__", pic),
            ("__pie__", pie),
            ("__PIE__", pie),
            ("__EXCEPTIONS", self.exceptions.into()),
            ("__CET__", self.control_flow_protection),
            (protector_name, protector),
        ];
        let features = self.cpu.features(target).map(|feature| (feature.macro_name, 1));
        macros
            .into_iter()
            .filter(|&(_, value)| value > 0)
            .chain(features)
            .chain(target.processor_macros(self.cpu))
            .collect()
    }

    pub(crate) fn for_lowering(&self) -> lower::Options {
        lower::Options {
            cpu: self.cpu,
            level: self.level,
            code_model: self.code_model,
            trust_definitions: self.no_semantic_interposition,
            keep_variables: self.no_toplevel_reorder,
            store_zeros: self.no_zeros_in_bss,
            no_stack_reuse: self.no_stack_reuse,
            no_jump_tables: self.no_jump_tables,
            visibility: self.visibility,
            tls_model: self.tls_model,
            common: self.common,
            instrument_functions: self.instrument_functions,
            exceptions: self.exceptions,
            strict_aliasing: self.strict_aliasing.unwrap_or(self.level >= Level::Size),
            debug: match self.debug_level {
                0 if self.optimizer.remarks.is_empty() || self.level == Level::None => lower::Detail::None,
                0 | 1 => lower::Detail::Lines,
                _ => lower::Detail::Variables,
            },
            describes_atomics: !self.dwarf_4,
            debug_paths: self.prefix_map.clone(),
        }
    }

    pub(crate) fn for_codegen(&self, source: &[u8], language: &Language) -> codegen::Options {
        codegen::Options {
            code_model: self.code_model,
            source: source.rsplit(|&byte| byte == b'/').next().unwrap_or(source).into(),
            processor: self.processor.clone(),
            function_sections: self.function_sections,
            data_sections: self.data_sections,
            no_plt: self.no_plt,
            omit_frame_pointer: self.omit_frame_pointer,
            no_red_zone: self.no_red_zone,
            unwind_tables: self.unwind_tables || self.asynchronous_unwind_tables || self.exceptions,
            architecture: self.arm_architecture().into(),
            float_unit: self.arm_float_unit().into(),
            short_enums: language.short_enums,
            short_wchar: language.short_wchar,
            round_floats: self.round_floats == Some(true) || self.float_store,
            contract_floats: self.contract_floats == Some(true),
            stack_protector: self.stack_protector,
            probe_stack: self.stack_clash_protection,
            protect_branches: self.control_flow_protection & 1 != 0,
            protect_returns: self.control_flow_protection & 2 != 0,
            debug: (self.debug_level > 0).then(|| self.for_debuggers(base::as_path(source))),
        }
    }

    fn for_debuggers(&self, source: &Path) -> codegen::DebugOptions {
        let recorded = |path| self.prefix_map.apply(path).into_os_string().into_vec();
        let folder = std::env::current_dir().unwrap_or_default();
        codegen::DebugOptions {
            version: if self.dwarf_4 { 4 } else { 5 },
            folder: recorded(&folder),
            source: recorded(source),
            has_macros: self.debug_level >= 3,
        }
    }

    /// What the assembler needs to hear of the machine options.
    pub fn for_assembler(&self, target: &Target) -> Vec<String> {
        let processor = |prefix| self.processor.as_ref().filter(|name| name.starts_with(prefix));
        let last =
            |stem| self.features.iter().rfind(|switch| switch.contains(stem)).map(|switch| format!("-m{switch}"));
        let words = match target.architecture {
            Architecture::Arm => [
                processor("armv").map(|name| format!("-march={name}")),
                processor("cortex").map(|name| format!("-mcpu={name}")),
                last("fpu=").filter(|word| word != "-mfpu=auto"),
            ],
            Architecture::Riscv64 => [
                processor("rv64").map(|name| format!("-march={name}")),
                (self.code_model != CodeModel::Fixed).then(|| "-fpic".into()),
                last("relax"),
            ],
            _ => return Vec::new(),
        };
        words.into_iter().flatten().collect()
    }
}
