//! x86-64, under the System V psABI.
//!
//! Code reaches data by 32-bit offsets from the instruction pointer. The offset counts from the end
//! of the instruction, which is why most addends are -4. The thread pointer, `%fs:0`, points just
//! past the program's block of thread-local variables, so their offsets are negative.

use super::Operand::{self, *};
use super::{
    Field, LoaderRelocations, Origin, PltEntry, PltStyle, Port, PropertyRule, Recipe, Rewrite, Shortcut, Slot,
};
use crate::elf::*;
use target::Architecture;

pub static PORT: Port = Port {
    architecture: Architecture::X86_64,
    machine: EM_X86_64,
    emulation: "elf_x86_64",
    format_name: "elf64-x86-64",
    relocation_format: RelocationFormat { class: Class::Elf64, explicit_addends: true },
    page_size: 0x1000,
    image_base: 0x40_0000,
    code_padding: &[NOP],
    recipes: &RECIPES,
    loader_relocations: LoaderRelocations {
        word: R_X86_64_64,
        relative: R_X86_64_RELATIVE,
        indirect: R_X86_64_IRELATIVE,
        copy: R_X86_64_COPY,
        got_slot: R_X86_64_GLOB_DAT,
        plt_slot: R_X86_64_JUMP_SLOT,
        module: R_X86_64_DTPMOD64,
        block_offset: R_X86_64_DTPOFF64,
        thread_offset: R_X86_64_TPOFF64,
        descriptor: R_X86_64_TLSDESC,
    },
    relax,
    thread_pointer: |block| block.address.wrapping_add(block.memory_size).next_multiple_of(block.alignment),
    plt: |features| if features & GNU_PROPERTY_X86_FEATURE_1_IBT == 0 { &PLT } else { &BRANCH_TRACKING_PLT },
    features_property: GNU_PROPERTY_X86_FEATURE_1_AND.0,
    property_rule: |property| match property {
        0xc000_0002..=0xc000_7fff => Some(PropertyRule::All),
        0xc000_8000..=0xc000_ffff => Some(PropertyRule::Any),
        0xc001_0000..=0xc001_7fff => Some(PropertyRule::AnyIfKnown),
        _ => None,
    },
};

const NOP: u8 = 0x90;
const SIGNED32: Field = Field::signed(4);

macro_rules! recipes {
    ($($kind:ident: $operand:expr, $origin:ident, $field:expr;)*) => {{
        let mut table = [None; 46];
        $(table[$kind.0 as usize] =
            Some(Recipe { name: stringify!($kind), operand: $operand, origin: Origin::$origin, field: $field });)*
        table
    }};
}

static RECIPES: [Option<Recipe>; 46] = recipes! {
    R_X86_64_NONE:                   Nothing,                     Zero,  Field::NONE;
    R_X86_64_64:                     Symbol,                      Zero,  Field::WORD64;
    R_X86_64_32:                     Symbol,                      Zero,  Field::unsigned(4);
    R_X86_64_32S:                    Symbol,                      Zero,  SIGNED32;
    R_X86_64_16:                     Symbol,                      Zero,  Field::either(2);
    R_X86_64_8:                      Symbol,                      Zero,  Field::either(1);
    R_X86_64_PC64:                   Symbol,                      Place, Field::WORD64;
    R_X86_64_PC32:                   Symbol,                      Place, SIGNED32;
    R_X86_64_PC16:                   Symbol,                      Place, Field::either(2);
    R_X86_64_PC8:                    Symbol,                      Place, Field::signed(1);
    R_X86_64_GOTOFF64:               Symbol,                      Got,   Field::WORD64;
    R_X86_64_PLT32:                  Callee,                      Place, SIGNED32;
    R_X86_64_PLTOFF64:               Callee,                      Got,   Field::WORD64;
    R_X86_64_GOT32:                  Slot(Slot::Address),         Got,   SIGNED32;
    R_X86_64_GOT64:                  Slot(Slot::Address),         Got,   Field::WORD64;
    R_X86_64_GOTPLT64:               Slot(Slot::Address),         Got,   Field::WORD64;
    R_X86_64_GOTPCREL:               Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_GOTPCRELX:              Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_REX_GOTPCRELX:          Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_CODE_4_GOTPCRELX:       Slot(Slot::Address),         Place, SIGNED32;
    R_X86_64_GOTPCREL64:             Slot(Slot::Address),         Place, Field::WORD64;
    R_X86_64_GOTPC32:                Got,                         Place, SIGNED32;
    R_X86_64_GOTPC64:                Got,                         Place, Field::WORD64;
    R_X86_64_SIZE32:                 Size,                        Zero,  Field::unsigned(4);
    R_X86_64_SIZE64:                 Size,                        Zero,  Field::WORD64;
    R_X86_64_TLSGD:                  Slot(Slot::ModuleAndOffset), Place, SIGNED32;
    R_X86_64_TLSLD:                  Slot(Slot::Module),          Place, SIGNED32;
    R_X86_64_GOTTPOFF:               Slot(Slot::ThreadOffset),    Place, SIGNED32;
    R_X86_64_CODE_4_GOTTPOFF:        Slot(Slot::ThreadOffset),    Place, SIGNED32;
    R_X86_64_GOTPC32_TLSDESC:        Slot(Slot::Descriptor),      Place, SIGNED32;
    R_X86_64_TLSDESC_CALL:           DescriptorCall,              Zero,  Field::NONE;
    R_X86_64_DTPOFF32:               BlockOffset,                 Zero,  SIGNED32;
    R_X86_64_DTPOFF64:               BlockOffset,                 Zero,  Field::WORD64;
    R_X86_64_TPOFF32:                ThreadOffset,                Zero,  SIGNED32;
    R_X86_64_TPOFF64:                ThreadOffset,                Zero,  Field::WORD64;
};

const fn relaxed(name: &'static str, operand: Operand, origin: Origin) -> Recipe {
    Recipe { name, operand, origin, field: SIGNED32 }
}

static NEARBY: Recipe = relaxed("R_X86_64_GOTPCRELX (relink with --no-relax)", Symbol, Origin::Place);
static INITIAL_EXEC: Recipe = relaxed("R_X86_64_GOTTPOFF", Slot(Slot::ThreadOffset), Origin::Place);
static LOCAL_EXEC: Recipe = relaxed("R_X86_64_TPOFF32", ThreadOffset, Origin::Zero);
static OWN_BLOCK: Recipe = relaxed("R_X86_64_TLSLD", BlockThreadOffset, Origin::Zero);
static REMOVED: Recipe = Recipe { field: Field::NONE, ..relaxed("R_X86_64_NONE", Nothing, Origin::Zero) };

/// Puts `code` at `start`, followed by a field for `recipe`, and then `nop`s up to `end`.
fn rewrite(start: u64, end: u64, code: &[u8], recipe: &'static Recipe) -> Rewrite {
    let mut padded = [NOP; 24];
    padded[..code.len()].copy_from_slice(code);
    let (offset, addend) = (start + code.len() as u64, if recipe.origin == Origin::Place { -4 } else { 0 });
    Rewrite { start, code: padded, length: (end - start) as u8, recipe, offset, addend, covers_next: false }
}

fn relax(relocation: &Relocation, code: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let at = relocation.offset;
    let (before, from_place) = code.split_at_checked(at as usize)?;
    if relocation.kind == R_X86_64_TLSDESC_CALL {
        // call *(%rax) → xchg %ax, %ax
        return from_place.starts_with(&[0xff, 0x10]).then(|| rewrite(at, at + 2, &[0x66, NOP], &REMOVED));
    }
    let after = from_place.get(4..).filter(|_| relocation.addend == -4)?;
    match relocation.kind {
        R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX | R_X86_64_GOTPCREL => relax_got_load(relocation, before),
        R_X86_64_GOTTPOFF | R_X86_64_GOTPC32_TLSDESC => relax_offset_load(at, before, shortcut),
        R_X86_64_TLSGD | R_X86_64_TLSLD => relax_lookup(relocation, before, after, shortcut),
        _ => None,
    }
}

fn relax_got_load(relocation: &Relocation, before: &[u8]) -> Option<Rewrite> {
    let code = match *before.last_chunk()? {
        // mov x@GOTPCREL(%rip), %reg → lea x(%rip), %reg
        [0x8b, operands] if operands & 0xc7 == 0x05 => [0x8d, operands],
        _ if relocation.kind != R_X86_64_GOTPCRELX => return None,
        // call *x@GOTPCREL(%rip) → addr32 call x
        [0xff, 0x15] => [0x67, 0xe8],
        // jmp *x@GOTPCREL(%rip) → nop; jmp x
        [0xff, 0x25] => [NOP, 0xe9],
        _ => return None,
    };
    Some(rewrite(relocation.offset - 2, relocation.offset + 4, &code, &NEARBY))
}

/// The one instruction that fetches an offset from the thread pointer, or a descriptor's address.
fn relax_offset_load(at: u64, before: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let [prefix @ (0x48 | 0x4c), opcode, operands] = *before.last_chunk()? else { return None };
    // With an immediate operand, the register's number moves to another field of each byte.
    let with_immediate = |opcode| [0x48 | prefix >> 2 & 1, opcode, 0xc0 | operands >> 3 & 7];
    let (code, recipe) = match (opcode, shortcut) {
        // lea x@tlsdesc(%rip), %reg → mov x@gottpoff(%rip), %reg
        (0x8d, Shortcut::InitialExec) => ([prefix, 0x8b, operands], &INITIAL_EXEC),
        // either of those → mov $x@tpoff, %reg
        (0x8b | 0x8d, Shortcut::LocalExec) => (with_immediate(0xc7), &LOCAL_EXEC),
        // add x@gottpoff(%rip), %reg → add $x@tpoff, %reg
        (0x03, Shortcut::LocalExec) => (with_immediate(0x81), &LOCAL_EXEC),
        _ => return None,
    };
    Some(rewrite(at - 3, at + 4, &code, recipe))
}

/// `lea x@tlsgd(%rip), %rdi` or `lea x@tlsld(%rip), %rdi`, and the call to `__tls_get_addr`.
fn relax_lookup(relocation: &Relocation, before: &[u8], after: &[u8], shortcut: Shortcut) -> Option<Rewrite> {
    let (lea_length, call_length) = match (before, after) {
        // Padded with prefixes, to leave room for what replaces it.
        ([.., 0x66, 0x48, 0x8d, 0x3d], [0x66, _, 0x48 | 0xff | 0x67, _, _, _, _, _, ..]) => (4, 8),
        ([.., 0x48, 0x8d, 0x3d], [0xe8, _, _, _, _, ..]) => (3, 5),
        ([.., 0x48, 0x8d, 0x3d], [0xff | 0x67, _, _, _, _, _, ..]) => (3, 6),
        // The large code model: movabs $__tls_get_addr@pltoff, %rax; add %reg, %rax; call *%rax
        ([.., 0x48, 0x8d, 0x3d], [0x48, 0xb8, _, _, _, _, _, _, _, _, _, 0x01, _, 0xff, 0xd0, ..]) => (3, 15),
        _ => return None,
    };
    let (code, recipe): (&[u8], _) = match (relocation.kind, shortcut) {
        // xor %eax, %eax; mov %fs:(%rax), %rax; add $block, %rax
        (R_X86_64_TLSLD, _) => (&[0x31, 0xc0, 0x64, 0x48, 0x8b, 0x00, 0x48, 0x05], &OWN_BLOCK),
        // mov %fs:0, %rax; lea x@tpoff(%rax), %rax
        (_, Shortcut::LocalExec) => (&[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x8d, 0x80], &LOCAL_EXEC),
        // mov %fs:0, %rax; add x@gottpoff(%rip), %rax
        _ => (&[0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x03, 0x05], &INITIAL_EXEC),
    };
    let (start, end) = (relocation.offset - lea_length, relocation.offset + 4 + call_length);
    (start + code.len() as u64 + 4 <= end).then(|| Rewrite { covers_next: true, ..rewrite(start, end, code, recipe) })
}

/// Writes instructions one after another.
struct Assembler<'a> {
    code: Writer<'a>,
    address: u64,
}

impl Assembler<'_> {
    fn new(code: &mut [u8], address: u64) -> Assembler<'_> {
        Assembler { code: Writer::new(code, Class::Elf64), address }
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.code.bytes(bytes);
        self.address = self.address.wrapping_add(bytes.len() as u64);
        self
    }

    /// An instruction that ends with the distance to `destination`.
    fn relative(&mut self, opcode: &[u8], destination: u64) -> &mut Self {
        let distance = destination.wrapping_sub(self.bytes(opcode).address).wrapping_sub(4);
        self.bytes(&(distance as u32).to_le_bytes())
    }

    /// Asks the loader to bind an entry.
    fn bind(&mut self, entry: &PltEntry) -> &mut Self {
        self.bytes(&[PUSH]).bytes(&entry.index.to_le_bytes()).relative(JUMP, entry.header)
    }
}

const PUSH: u8 = 0x68;
const PUSH_MEMORY: &[u8] = &[0xff, 0x35];
const JUMP: &[u8] = &[0xe9];
const JUMP_MEMORY: &[u8] = &[0xff, 0x25];
const END_BRANCH: &[u8] = &[0xf3, 0x0f, 0x1e, 0xfa];

const PLT: PltStyle = PltStyle {
    header_size: 16,
    write_header: |code, address, got_plt| {
        let (module, binder) = (got_plt.wrapping_add(8), got_plt.wrapping_add(16));
        let mut code = Assembler::new(code, address);
        code.relative(PUSH_MEMORY, module).relative(JUMP_MEMORY, binder).bytes(&[0x0f, 0x1f, 0x40, 0]);
    },
    entry_size: 16,
    write_entry: |code, entry| _ = Assembler::new(code, entry.address).relative(JUMP_MEMORY, entry.slot).bind(entry),
    unbound_offset: 6,
    write_second_entry: None,
};

/// With indirect branch tracking, each place that an indirect jump reaches starts with `endbr64`.
const BRANCH_TRACKING_PLT: PltStyle = PltStyle {
    write_entry: |code, entry| {
        _ = Assembler::new(code, entry.address).bytes(END_BRANCH).bind(entry).bytes(&[0x66, NOP])
    },
    unbound_offset: 0,
    write_second_entry: Some(|code, entry| {
        let mut code = Assembler::new(code, entry.address);
        code.bytes(END_BRANCH).relative(JUMP_MEMORY, entry.slot).bytes(&[0x66, 0x0f, 0x1f, 0x44, 0, 0]);
    }),
    ..PLT
};
