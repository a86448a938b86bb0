//! What the linker needs to know about an architecture.
//!
//! Nearly every relocation of every architecture says the same thing: take an *operand* (the
//! symbol's address, or that of its slot in the GOT, or its offset from the thread pointer), add the
//! addend, measure from an *origin* (zero, the place itself, the GOT), and store the result in a
//! *field*. A port lists its relocations in those terms, and the shared code does the rest: it
//! decides what needs a slot, a stub or the loader's help, and does the arithmetic.

/// A port's relocations, a line for each: its operand, its origin and its field.
macro_rules! recipes {
    ($($kind:ident: $operand:expr, $origin:ident, $field:expr;)*) => {
        &{
            let mut table = [None; table_size(&[$($kind),*])];
            $(table[$kind.0 as usize] = Some(Recipe::new(stringify!($kind), $operand, Origin::$origin, $field));)*
            table
        }
    };
}

mod aarch64;
mod arm;
mod extras;
mod field;
mod i686;
mod riscv64;
mod x86;
mod x86_64;

pub use extras::{Abi, Agreement, Branch, Erratum, Extras, Thunks};
pub use field::Field;

use crate::elf::{self, Class, DynamicTag, Relocation, RelocationFormat, RelocationType};
use crate::options::OutputKind;
use target::{Architecture, Target};

static PORTS: &[&Port] = &[&x86_64::PORT, &i686::PORT, &aarch64::PORT, &arm::PORT, &riscv64::PORT];

/// The size of a page as instructions see it, whatever size the kernel uses.
pub const PAGE: u64 = 0x1000;

#[inline(always)]
pub fn page_of(address: u64) -> u64 {
    address & !(PAGE - 1)
}

/// Indexed by the relocations' numbers.
type Recipes = &'static [Option<Recipe>];

const fn table_size(kinds: &[RelocationType]) -> usize {
    let (mut size, mut rest) = (0, kinds);
    while let [kind, others @ ..] = rest {
        (size, rest) = (if kind.0 < size { size } else { kind.0 + 1 }, others);
    }
    size as usize
}

pub struct Port {
    pub architecture: Architecture,
    pub machine: elf::Machine,
    /// The name that `-m` takes.
    pub emulation: &'static str,
    /// The name that `OUTPUT_FORMAT` takes.
    pub format_name: &'static str,
    pub relocation_format: RelocationFormat,
    pub page_size: u64,
    /// Where a program at a fixed address starts.
    pub image_base: u64,
    /// What fills the gaps in code. `.init` is pieced together from several files and runs through them.
    pub code_padding: &'static [u8],
    /// The relocations that objects may hold.
    pub recipes: Recipes,
    pub loader_relocations: LoaderRelocations,
    /// Rewrites the instructions around a relocation to take a shortcut, if they are of a known form.
    pub relax: fn(&Relocation, code: &[u8], Shortcut) -> Option<Rewrite>,
    /// The address in the thread pointer, if the TLS block were at the address of its template.
    pub thread_pointer: fn(template: &elf::ProgramHeader) -> u64,
    /// The form of the PLT, given the features that all the inputs support.
    pub plt: fn(features: u32, OutputKind) -> &'static PltStyle,
    /// The property in `.note.gnu.property` whose bits are those features.
    pub features_property: Option<u32>,
    /// How the values of a processor-specific property combine.
    pub property_rule: fn(property: u32) -> Option<PropertyRule>,
    pub extras: Extras,
}

impl Port {
    pub fn of(target: &Target) -> &'static Port {
        PORTS.iter().find(|port| port.architecture == target.architecture).expect("every target has a port")
    }

    /// The target that `-m` means, when the linker was started for `current`.
    pub fn target(&self, current: &'static Target) -> &'static Target {
        let mut targets = [current].into_iter().chain(target::ALL.iter().copied());
        targets.find(|target| target.architecture == self.architecture).expect("every port has a target")
    }

    pub fn all() -> impl Iterator<Item = &'static Port> {
        PORTS.iter().copied()
    }

    pub fn class(&self) -> Class {
        self.relocation_format.class
    }

    pub fn word_size(&self) -> u64 {
        self.class().word_size()
    }

    /// A relocation's addend, wherever it is kept. `contents` are those of its section.
    #[inline(always)]
    pub fn addend_of(&self, relocation: &Relocation, contents: &[u8]) -> i64 {
        let implicit = || {
            let field = &self.recipe(relocation.kind)?.field;
            Some(field.load(contents.get(relocation.offset as usize..)?.get(..field.size.into())?))
        };
        if self.relocation_format.explicit_addends { relocation.addend } else { implicit().unwrap_or(0) }
    }

    #[inline(always)]
    pub fn recipe(&self, kind: RelocationType) -> Option<&'static Recipe> {
        self.recipes.get(kind.0 as usize)?.as_ref()
    }

    /// The recipe of a relocation that the port itself has chosen.
    fn known(&self, kind: RelocationType) -> &'static Recipe {
        self.recipe(kind).expect("a port lists the relocations that it makes")
    }

    pub fn suits(&self, class: Class, header: &elf::FileHeader) -> bool {
        (class, header.machine) == (self.class(), self.machine)
    }

    /// Says what a file that does not suit this port is for.
    pub fn mismatch(&self, class: Class, header: &elf::FileHeader) -> String {
        let triple = |port: &Port| port.target(Target::native()).triple;
        let other = Port::all().find(|port| port.suits(class, header)).map_or("another target", triple);
        format!("for {other}, but the link is for {}", triple(self))
    }
}

/// How to compute and store one kind of relocation.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub name: &'static str,
    pub operand: Operand,
    pub origin: Origin,
    pub field: Field,
}

impl Recipe {
    /// For an instruction that a shortcut has left with nothing to fill in.
    const REMOVED: Recipe = Recipe::new("none", Operand::Nothing, Origin::Zero, Field::NONE);

    const fn new(name: &'static str, operand: Operand, origin: Origin, field: Field) -> Recipe {
        Recipe { name, operand, origin, field }
    }

    /// Whether it is a whole word that counts from `origin`, which a loader could fill in.
    #[inline(always)]
    pub fn is_word_from(&self, origin: Origin, port: &Port) -> bool {
        self.origin == origin && self.field.is_plain && u64::from(self.field.size) == port.word_size()
    }
}

// Each relocation is matched on this several times, and a plain tag is the quickest to read.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Operand {
    Nothing,
    /// The symbol's address.
    Symbol,
    /// Somewhere that a call reaches the symbol through: itself, or its stub in the PLT.
    Callee,
    /// The same, or a thunk that leads there.
    Branch(Branch),
    /// The address of the symbol's own definition, as one term of a difference.
    Term,
    /// The value of the relocation at the place that the symbol labels.
    Partner,
    /// The address of a slot in the GOT.
    Slot(Slot),
    /// The address of the GOT.
    Got,
    /// The symbol's size.
    Size,
    /// A thread-local symbol's offset from the thread pointer.
    ThreadOffset,
    /// A thread-local symbol's offset in its module's block.
    BlockOffset,
    /// The offset of that block from the thread pointer.
    BlockThreadOffset,
    /// No value: it marks the call through a TLS descriptor, so that a shortcut can remove it.
    DescriptorCall,
}

/// What a slot in the GOT holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Address,
    /// For the initial-exec model of TLS.
    ThreadOffset,
    /// The same, for code that subtracts it.
    NegatedThreadOffset,
    /// For the general-dynamic model: a module's number, and an offset in its block.
    ModuleAndOffset,
    /// For the local-dynamic model: this module's number, and zero.
    Module,
    /// A function that finds a thread-local variable, and its argument.
    Descriptor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Zero,
    Place,
    Got,
    /// From the page of the place to the page of the operand.
    Page,
    /// The start of the operand's own page.
    OwnPage,
    /// The start of the page that the GOT starts in.
    GotPage,
    /// The address in the register that RISC-V keeps near small variables.
    GlobalPointer,
}

/// The relocations that the linker leaves for the dynamic loader.
pub struct LoaderRelocations {
    pub word: RelocationType,
    pub relative: RelocationType,
    pub indirect: RelocationType,
    pub copy: RelocationType,
    pub got_slot: RelocationType,
    pub plt_slot: RelocationType,
    pub module: RelocationType,
    pub block_offset: RelocationType,
    pub thread_offset: RelocationType,
    pub descriptor: RelocationType,
}

/// A cheaper way to reach a symbol, which the compiler could not know to be possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    /// There is none, but what the relocation means may depend on its instruction.
    None,
    /// The symbol is weak and undefined, so its address is zero wherever the code is.
    Zero,
    /// The symbol is in this module, so its address need not be loaded from the GOT.
    Direct,
    /// The variable is in a library that is loaded at start-up, so the GOT can hold its offset.
    InitialExec,
    /// The variable is in the program, so its offset is a constant.
    LocalExec,
}

/// New instructions, and the relocation that they need in place of the old one.
pub struct Rewrite {
    pub start: u64,
    pub code: [u8; 24],
    pub length: u8,
    pub recipe: &'static Recipe,
    pub offset: u64,
    pub addend: i64,
    /// The instructions replaced held the next relocation too.
    pub covers_next: bool,
}

impl Rewrite {
    /// New code and a new recipe at the relocation's own place.
    fn in_place(relocation: &Relocation, instructions: &[u8], recipe: &'static Recipe) -> Rewrite {
        let (&Relocation { offset, addend, .. }, mut code) = (relocation, [0; 24]);
        code[..instructions.len()].copy_from_slice(instructions);
        Rewrite { start: offset, code, length: instructions.len() as u8, recipe, offset, addend, covers_next: false }
    }
}

/// The code of the PLT.
pub struct PltStyle {
    pub header_size: u64,
    pub write_header: fn(code: &mut [u8], address: u64, got_plt: u64),
    pub entry_size: u64,
    pub write_entry: fn(code: &mut [u8], &PltEntry),
    /// Where an entry's slot points before the loader has bound it, from the start of the entry.
    /// Without one, it points at the header.
    pub unbound_offset: Option<u64>,
    /// Where a pointer to an IFUNC points, from the start of its entry, which is where calls go.
    pub pointer_offset: u64,
    /// The words at the start of `.got.plt` that are for the loader.
    pub reserved_slots: u64,
    /// What tells other tools that the PLT has this form.
    pub tag: Option<DynamicTag>,
    /// If there is one, calls go to a second table, and the first serves only for lazy binding.
    pub write_second_entry: Option<fn(code: &mut [u8], &PltEntry)>,
}

impl PltStyle {
    const USUAL: PltStyle = PltStyle {
        header_size: 0,
        write_header: |_, _, _| {},
        entry_size: 0,
        write_entry: |_, _| {},
        unbound_offset: None,
        pointer_offset: 0,
        reserved_slots: 3,
        tag: None,
        write_second_entry: None,
    };
}

pub struct PltEntry {
    pub index: u32,
    pub address: u64,
    pub header: u64,
    pub slot: u64,
    pub got_plt: u64,
    /// Whether it is for an IFUNC of this module, and so is never bound lazily.
    pub is_indirect: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyRule {
    /// A bit is set if every input sets it.
    All,
    /// A bit is set if any input sets it.
    Any,
    /// The same, but the property is dropped unless every input has it.
    AnyIfKnown,
}
