//! The assembly stream. The code generator and the text parser both write it; the object writer and
//! the text printer both read it. Whatever can be said here can be said in GNU syntax.

use base::Id;
use isa::{Symbol, Value};
use target::Visibility;

/// Where a stream goes.
pub trait Stream {
    /// The symbol with this name.
    fn symbol(&mut self, name: &[u8]) -> Symbol;

    /// A new symbol that stays out of the object's symbol table. In text, it has its [`temporary_name`].
    fn temporary(&mut self) -> Symbol;

    fn x86(&mut self, instruction: &isa::x86::Instruction);

    /// An instruction of AArch64, RISC-V or ARM, whichever the target is.
    fn risc(&mut self, instruction: &isa::risc::Instruction);

    fn directive(&mut self, directive: Directive);
}

/// What starts the name of a label that stays out of the object's symbol table.
pub(crate) const PRIVATE_PREFIX: &str = ".L";

pub(crate) fn is_private_name(name: &[u8]) -> bool {
    name.starts_with(PRIVATE_PREFIX.as_bytes())
}

/// The name by which assembly text, inline or not, refers to a temporary.
pub fn temporary_name(symbol: Symbol) -> String {
    format!("{PRIVATE_PREFIX}{}", symbol.index())
}

#[derive(Clone, Copy, Debug)]
pub enum Directive<'a> {
    Section(Section<'a>),
    Label(Symbol),
    /// Pads to a multiple of `bytes`, with no-ops in code, unless that takes more than `most` bytes.
    Align {
        bytes: u64,
        most: Option<u32>,
    },

    Binding(Symbol, Binding),
    Visibility(Symbol, Visibility),
    Type(Symbol, SymbolType),
    Size(Symbol, u64),
    /// `.size symbol, .-symbol`
    SizeToHere(Symbol),
    /// `.set`
    Set(Symbol, Value),
    /// `.weakref alias, target`
    WeakReference {
        alias: Symbol,
        target: Symbol,
    },
    /// `.comm`
    Common {
        symbol: Symbol,
        size: u64,
        align: u64,
    },

    /// Printed as `.string` or `.ascii`.
    Bytes(&'a [u8]),
    Zeros(u64),
    /// `size` bytes that hold `value - minus`.
    Integer {
        size: u8,
        value: Value,
        minus: Option<Symbol>,
    },
    /// `value - minus` as `.uleb128` or `.sleb128`.
    Leb128 {
        signed: bool,
        value: Value,
        minus: Option<Symbol>,
    },

    /// `.file "name"`: the source file, for the symbol table.
    SourceFile(&'a [u8]),
    /// `.file 1 "name"`: an entry in the line table's list of files. In DWARF 5, number 0 is the main
    /// file, with the folder of the compilation.
    LineFile {
        number: u32,
        folder: Option<&'a [u8]>,
        name: &'a [u8],
    },
    /// `.loc`: the source of the next instruction.
    Line {
        file: u32,
        line: u32,
        column: u32,
        is_statement: bool,
        ends_prologue: bool,
    },
    Frame(Frame),
    Machine(MachineDirective<'a>),
    /// `.ident`
    Identification(&'a [u8]),
    /// The text of an `asm` statement. Errors in it are reported at `origin`: a file name and a line.
    InlineAssembly {
        text: &'a [u8],
        origin: (&'a [u8], u32),
    },
}

/// The directives that only some architectures have.
#[derive(Clone, Copy, Debug)]
pub enum MachineDirective<'a> {
    /// `.arch`, or RISC-V's `.attribute arch`.
    Architecture(&'a str),
    /// `.fpu`
    FloatUnit(&'a str),
    /// `.eabi_attribute` or `.attribute`
    Attribute {
        tag: u32,
        value: u32,
    },
    /// Each in the unified syntax.
    Thumb,
    Arm,
    /// `.thumb_func`, before the function's label.
    ThumbFunction,
    /// `.ltorg`: the values of the `ldr r0, =value` so far.
    LiteralPool,
    Unwind(Unwind),
    /// `.option`
    Setting(Setting),
    /// `.tlsdesccall`, which marks the next instruction for the linker.
    DescriptorCall(Symbol),
    /// `.cfi_sections .debug_frame`
    DebugFramesOnly,
    /// `size` bytes that hold `(target - base) >> shift`.
    TableEntry {
        size: u8,
        target: Symbol,
        base: Symbol,
        shift: u8,
    },
}

/// ARM's own unwinding directives, which describe a function's prologue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwind {
    /// `.fnstart`
    Start,
    /// `.fnend`
    End,
    /// `.cantunwind`
    Impossible,
    /// A `push` of the registers in this mask.
    Save(u16),
    /// A `vpush`.
    SaveDoubles {
        first: u8,
        count: u8,
    },
    /// So many bytes are subtracted from the stack pointer.
    Pad(i64),
    /// `.setfp`: `register` is `base + offset`.
    FramePointer {
        register: u8,
        base: u8,
        offset: i64,
    },
    Personality(Symbol),
    /// What follows, up to `End`, is data for the personality routine.
    HandlerData,
}

/// What RISC-V's `.option` can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Whether `la` goes through the GOT.
    Pic,
    NoPic,
    Relax,
    NoRelax,
    Compress,
    NoCompress,
    Push,
    Pop,
}

impl Setting {
    /// In the order above.
    pub(crate) const NAMES: [(Setting, &str); 8] = [
        (Setting::Pic, "pic"),
        (Setting::NoPic, "nopic"),
        (Setting::Relax, "relax"),
        (Setting::NoRelax, "norelax"),
        (Setting::Compress, "rvc"),
        (Setting::NoCompress, "norvc"),
        (Setting::Push, "push"),
        (Setting::Pop, "pop"),
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    pub name: &'a [u8],
    /// GNU's letters, such as `"ax"` or `"aMS"`. If `None`, the flags and type follow from the name.
    pub flags: Option<&'a str>,
    pub kind: SectionKind,
    /// The size of each entry, if the section can be merged.
    pub entry_size: u32,
    /// The signature of its COMDAT group.
    pub group: Option<&'a [u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// `@progbits`
    Contents,
    /// `@nobits`
    Zeros,
    Note,
    InitArray,
    FiniArray,
    PreinitArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolType {
    Function,
    Object,
    IndirectFunction,
}

/// The `.cfi_*` directives, which say how to unwind from each instruction. Registers go by their DWARF
/// numbers, and the CFA is the stack pointer's value before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    Start,
    End,
    DefineCfa {
        register: u16,
        offset: i64,
    },
    CfaRegister(u16),
    CfaOffset(i64),
    /// The register is saved at this offset from the CFA.
    Offset {
        register: u16,
        offset: i64,
    },
    Restore(u16),
    RememberState,
    RestoreState,
    Personality {
        encoding: u8,
        symbol: Symbol,
    },
    LanguageData {
        encoding: u8,
        symbol: Symbol,
    },
}
