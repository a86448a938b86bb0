//! What the linker needs to know about an architecture.
//!
//! Nearly every relocation of every architecture says the same thing: take an *operand* (the
//! symbol's address, or that of its slot in the GOT, or its offset from the thread pointer), add the
//! addend, measure from an *origin* (zero, the place itself, the GOT), and store the result in a
//! *field*. A port lists its relocations in those terms, and the shared code does the rest: it
//! decides what needs a slot, a stub or the loader's help, and does the arithmetic.
//!
//! Each port's folder has that list in `mod.rs`, its shortcuts in `relax.rs` and its stubs in `plt.rs`.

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
mod plt;
mod recipe;
mod rewrite;
mod riscv64;
mod x86;
mod x86_64;

pub use extras::{Abi, Agreement, Branch, Erratum, Extras, Thunks};
pub use field::Field;
pub use plt::{PltEntry, PltStyle};
pub use recipe::{Operand, Origin, Recipe, Slot};
pub use rewrite::{Rewrite, Shortcut};

use crate::elf::{self, Class, Relocation, RelocationFormat, RelocationType};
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PropertyRule {
    /// A bit is set if every input sets it.
    All,
    /// A bit is set if any input sets it.
    Any,
    /// The same, but the property is dropped unless every input has it.
    AnyIfKnown,
}
