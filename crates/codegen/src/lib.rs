//! IR in, an assembly stream out. A function goes through selection, register allocation, frame
//! layout and emission; only selection and the last step of emission differ from target to target.
//!
//! This crate must not know of ELF, nor of how instructions are encoded.

mod aarch64;
mod allocate;
mod arm;
mod assembly;
mod code;
mod debug;
mod double_word;
mod emit;
mod frame;
mod layout;
mod load_store;
mod machine;
mod optimized;
mod passing;
mod pattern;
mod prologue;
mod register;
mod riscv64;
mod select;
mod survey;
mod unit;
mod x86;

pub use debug::DebugOptions;

use asm::stream::Stream;
use base::timer::{self, Phase};
use base::{Result, threads};
use code::Code;
use ir::Item;
use machine::Machine;
use target::{Architecture, CodeModel, Target};
use unit::Unit;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub code_model: CodeModel,
    /// The name of the source file.
    pub source: Vec<u8>,
    /// What `-march=` or `-mcpu=` said.
    pub processor: Option<String>,
    pub function_sections: bool,
    pub data_sections: bool,
    /// `-fno-plt`: calls to other modules go through the GOT.
    pub no_plt: bool,
    /// If not said, optimized functions omit it.
    pub omit_frame_pointer: Option<bool>,
    /// `-mno-red-zone`: nothing is kept below the stack pointer.
    pub no_red_zone: bool,
    /// `-fexcess-precision=standard`: the x87 rounds each result to its type before it goes on.
    pub round_floats: bool,
    /// `-ffp-contract=fast`: a product and a sum may be one operation, rounded once.
    pub contract_floats: bool,
    /// Functions can be unwound. Only ARM has to be asked.
    pub unwind_tables: bool,
    /// What ARM's `.arch` and `.fpu` say, for the sake of inline assembly.
    pub architecture: String,
    pub float_unit: String,
    /// `-fshort-enums` and `-fshort-wchar`, which ARM's objects record.
    pub short_enums: bool,
    pub short_wchar: bool,
    pub stack_protector: StackProtector,
    /// `-fstack-clash-protection`: the stack grows a page at a time.
    pub probe_stack: bool,
    /// `-fcf-protection=branch`: indirect jumps and calls land only on marked instructions.
    pub protect_branches: bool,
    /// `-fcf-protection=return`: the code is declared fit for a shadow stack.
    pub protect_returns: bool,
    pub debug: Option<DebugOptions>,
}

/// Which functions check their frames for overflow before they return. The values are those of the
/// `__SSP` macros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StackProtector {
    #[default]
    None = 0,
    /// Those with an array of eight bytes or more.
    Buffers = 1,
    All = 2,
    /// Those with an array, or a local whose address is taken.
    Strong = 3,
}

/// The test of whether a fixed operand takes instructions of its own wherever it is used, for a machine whose
/// immediates are small.
pub fn needs_register(target: &Target) -> Option<fn(&ir::Function, ir::Op, ir::Value) -> bool> {
    match target.architecture {
        Architecture::Aarch64 => Some(load_store::needs_register::<aarch64::Aarch64>),
        Architecture::Arm => Some(load_store::needs_register::<arm::Arm>),
        Architecture::Riscv64 => Some(load_store::needs_register::<riscv64::Riscv64>),
        _ => None,
    }
}

/// Generates the code of one unit.
pub struct Generator<'a> {
    unit: Unit<'a>,
    functions: Box<dyn Functions>,
}

impl<'a> Generator<'a> {
    pub fn new(target: &'static Target, options: &'a Options, stream: &'a mut (dyn Stream + Send)) -> Generator<'a> {
        let functions = match target.architecture {
            Architecture::X86_64 => Box::<Pipeline<x86::X86<64>>>::default() as Box<dyn Functions>,
            Architecture::I686 => Box::<Pipeline<x86::X86<32>>>::default(),
            Architecture::Aarch64 => Box::<Pipeline<aarch64::Aarch64>>::default(),
            Architecture::Riscv64 => Box::<Pipeline<riscv64::Riscv64>>::default(),
            Architecture::Arm => Box::<Pipeline<arm::Arm>>::default(),
        };
        let mut unit = Unit::new(target, options, stream);
        functions.begin(&mut unit);
        Generator { unit, functions }
    }

    /// Items may be changed on their way through.
    pub fn items(&mut self, items: &mut [Item]) -> Result<()> {
        self.unit.debug.iter_mut().for_each(|writer| writer.note_definitions(items));
        self.functions.generate(items, &mut self.unit)
    }

    /// Takes the last items a batch at a time, so that the memory of each can serve the next.
    pub fn finish(mut self, last: Vec<Item>) -> Result<()> {
        const BATCH: usize = 30_000;
        self.unit.debug.iter_mut().for_each(|writer| writer.note_definitions(&last));
        self.unit.note_alignments(&last);
        let (mut batch, mut size) = (Vec::new(), 0);
        for item in last {
            size += batch.push_mut(item).size();
            if size >= BATCH {
                self.functions.generate(&mut std::mem::take(&mut batch), &mut self.unit)?;
                size = 0;
            }
        }
        self.functions.generate(&mut batch, &mut self.unit)?;
        self.functions.finish(&mut self.unit);
        self.unit.finish();
        Ok(())
    }
}

/// A [`Pipeline`], whatever its machine.
trait Functions: Send {
    fn begin(&self, unit: &mut Unit);
    fn generate(&mut self, items: &mut [Item], unit: &mut Unit) -> Result<()>;
    fn finish(&mut self, unit: &mut Unit);
}

/// The buffers of each step, reused from one function to the next.
#[derive(Default)]
struct Pipeline<M: Machine> {
    code: Code<M>,
    selection: survey::Survey,
    allocator: allocate::Quick,
}

impl<M: Machine> Functions for Pipeline<M> {
    fn begin(&self, unit: &mut Unit) {
        M::begin_unit(unit);
    }

    /// Optimized functions take long enough to be worth compiling side by side.
    fn generate(&mut self, items: &mut [Item], unit: &mut Unit) -> Result<()> {
        let functions = items
            .iter_mut()
            .filter_map(|item| if let Item::Function(function) = item { Some(&mut **function) } else { None });
        let (optimized, options) = (functions.filter(|function| is_optimized(function)).collect(), unit.options);
        let mut compiled = timer::time(Phase::Generate, || {
            threads::map(optimized, |function| optimized::compile::<M>(function, options))
        })
        .into_iter();
        items.iter_mut().try_for_each(|item| match item {
            Item::Function(function) if is_optimized(function) => {
                let (code, frame) = compiled.next().expect("each has been compiled")?;
                timer::time(Phase::Assemble, || emit::function(function, &code, &frame, unit))
            }
            Item::Function(function) => self.quickly(function, unit),
            other => timer::time(Phase::Assemble, || unit.item(other)),
        })
    }

    fn finish(&mut self, unit: &mut Unit) {
        M::finish_unit(unit);
    }
}

/// The global allocator does not know that a `longjmp` can lead from any call back to the `setjmp`.
fn is_optimized(function: &ir::Function) -> bool {
    function.traits.level > ir::Level::None && !function.traits.calls_returns_twice
}

impl<M: Machine> Pipeline<M> {
    fn quickly(&mut self, function: &mut ir::Function, unit: &mut Unit) -> Result<()> {
        // Lowering passes arguments on plain jumps only, but the optimizer passes them on any edge.
        if function.traits.level > ir::Level::None {
            optimized::split_critical_edges(function);
        }
        debug_assert_eq!(ir::verify(function), Ok(()), "in\n{}", ir::text::print(function, &Default::default()));
        let frame = timer::time(Phase::Generate, || {
            select::select(function, unit.options, &mut self.selection, &mut self.code)?;
            self.allocator.allocate(&mut self.code);
            M::settle(function, &mut self.code);
            Ok(frame::Frame::lay_out(function, &self.code, unit.options))
        })?;
        timer::time(Phase::Assemble, || emit::function(function, &self.code, &frame, unit))
    }
}
