//! Calling conventions. A target says which pieces of a value travel where; taking values apart and
//! putting them together again is the same for all, and is in `transport`.

mod aarch64;
mod arm;
mod contiguous;
mod homogeneous;
mod i686;
mod narrow;
mod riscv64;
mod transport;
mod x86_64;

use crate::Lowerer;
use crate::body::Body;
use crate::lvalue::Lvalue;
use base::diagnostic::Message;
use base::source::Position;
use ir::{Access, Argument, AssemblyOperand, Place, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Shape, Types};
use target::Architecture;

/// Arguments on the stack are reached by 32-bit offsets. gcc has the same limit.
const MAX_ARGUMENT_BYTES: u32 = 1 << 30;

/// The most that a return instruction can remove.
const MAX_POPPED: u32 = u16::MAX as u32;
const ARGUMENTS_TOO_LARGE: Message = Message::error("arguments of {} bytes or more cannot be passed by value");

/// What a convention needs to know of a value. Support functions take scalars that have no C type.
#[derive(Clone, Copy)]
pub enum Class {
    Scalar(Shape),
    Object(tree::Type),
}

/// The registers and the stack that the arguments so far have taken.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub integers: u8,
    pub floats: u8,
    /// It stops at [`MAX_ARGUMENT_BYTES`].
    pub stack: u32,
    /// The most alignment that any argument on the stack asks for.
    pub stack_align: u32,
    /// The vector registers have 32 bytes.
    pub has_wide_vectors: bool,
    /// The arguments from here on match a prototype's `...`.
    pub is_unnamed: bool,
    /// The function has a `...`.
    pub is_variadic: bool,
    pub convention: tree::Convention,
    /// There are vector registers.
    pub has_vectors: bool,
    /// The first argument is the address of the result.
    pub has_hidden_result: bool,
    /// A bit for each of Arm's single-precision registers that is taken.
    pub singles: u16,
}

impl Cursor {
    /// The offset of the next argument on the stack.
    #[inline]
    fn take_stack(&mut self, size: u32, align: u32) -> u32 {
        let start = self.stack.next_multiple_of(align);
        self.stack = MAX_ARGUMENT_BYTES.min(start + size);
        self.stack_align = self.stack_align.max(align);
        start
    }
}

pub enum Passing {
    Pieces(SmallVec<[Piece; 2]>),
    /// A copy on the stack: the place is a [`Place::Object`].
    Copy(Place),
    /// The first words in registers, and a copy of the rest on the stack.
    Divided(SmallVec<[Piece; 2]>, Place),
    /// The address of a copy that the caller makes.
    Reference(Place),
}

/// The bytes of a value from `offset` on, at the low end of a `ty`: `size` of them, or as many as the value has.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: i32,
    pub size: u8,
    pub ty: Type,
    pub place: Place,
}

impl Piece {
    #[inline]
    fn new(offset: impl Into<i32>, ty: Type, place: Place) -> Piece {
        Piece { offset: offset.into(), size: ty.size() as u8, ty, place }
    }
}

/// What an `asm` constraint lets an operand be.
#[derive(Clone, Copy, Default)]
pub struct Allowed {
    pub register: bool,
    pub memory: bool,
    pub constant: bool,
}

impl Allowed {
    /// Looks a letter up among those that ask for a register, for memory and for a constant.
    fn by(letter: u8, choices: [&[u8]; 3]) -> Option<Allowed> {
        let [register, memory, constant] = choices.map(|letters| letters.contains(&letter));
        (register || memory || constant).then_some(Allowed { register, memory, constant })
    }
}

pub trait Abi: Sync {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing;

    /// Asked before the arguments, since the address of a result in memory may displace them.
    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing;

    /// Where a function that returns its result in memory also returns the address.
    fn returned_address(&self) -> Option<Place> {
        None
    }

    /// How many bytes of arguments the callee removes, if any, and the place that stands for the stack pointer.
    /// They are given as a last argument, and as a last result.
    fn popped(&self, _: Cursor) -> Option<(Place, u32)> {
        None
    }
    /// A hidden argument that variadic functions expect.
    fn variadic_marker(&self, _: &mut Body, _: Cursor) -> Option<Argument> {
        None
    }

    /// Makes the unnamed arguments reachable in memory, and gives the addresses that `va_start` needs.
    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]>;

    /// Every register that can hold an argument, with a type that fills it.
    fn argument_registers(&self) -> Vec<(Type, u8)>;

    fn result_registers(&self) -> Vec<(Type, u8)>;

    fn va_list_size(&self) -> u8;

    /// By default, a `va_list` is a pointer into one [`contiguous`] area.
    fn va_start(&self, body: &mut Body, list: Value, _named: Cursor, areas: &[Value]) {
        body.builder.store(list, 0, areas[0], Access::ANY);
    }

    /// Steps past the next argument, and tells where it is.
    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue;

    /// The least alignment of a whole variable of this type.
    fn variable_align(&self, _: &Types, _: tree::Type) -> u32 {
        1
    }

    /// Replaces each constraint that has a name of several letters by one letter that means as much.
    fn shorten_constraints(&self, letters: String) -> String {
        letters
    }

    /// What one of the target's own constraint letters allows.
    fn constraint(&self, letter: u8) -> Option<Allowed>;

    /// Where the caller's frame pointer and the return address are saved, from the frame pointer.
    fn frame_record(&self, word_size: i32) -> [i32; 2] {
        [0, word_size]
    }

    /// Where a nested function is passed its enclosing function's environment.
    fn static_chain(&self) -> Place;

    /// Writes code at `address` that goes to `function` with this static chain.
    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value);

    /// `__builtin_setjmp` and `__builtin_longjmp`, as assembly whose last operand is the buffer.
    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly;
}

/// The statement for [`Abi::nonlocal_jump`], given the constraints of its result and of its buffer.
fn jump_statement(
    template: &str,
    [result, buffer]: [&str; 2],
    word: Type,
    clobbers: impl Iterator<Item = String>,
) -> ir::Assembly {
    let operand = |letters: &str, is_read: bool, ty| AssemblyOperand {
        letters: letters.into(),
        in_memory: false,
        is_read,
        is_written: true,
        is_early: !is_read,
        ty,
    };
    ir::Assembly {
        template: template.into(),
        is_basic: false,
        operands: vec![operand(result, false, Type::I32), operand(buffer, true, word)],
        clobbers: clobbers.chain(["memory".into()]).collect(),
        labels: 0,
        origin: Default::default(),
    }
}

impl Lowerer {
    pub(crate) fn abi(&self) -> &'static dyn Abi {
        match self.target.architecture {
            Architecture::X86_64 => &x86_64::SystemV,
            Architecture::Aarch64 => &aarch64::Aapcs64,
            Architecture::Riscv64 => &riscv64::Lp64d,
            Architecture::I686 => &i686::SystemV,
            Architecture::Arm => &arm::Aapcs,
        }
    }
}

impl Body<'_> {
    #[inline]
    pub fn new_cursor(&self, convention: tree::Convention, is_variadic: bool) -> Cursor {
        let widest = self.widest_vector();
        Cursor { convention, is_variadic, has_vectors: widest > 0, has_wide_vectors: widest > 16, ..Cursor::default() }
    }

    #[inline]
    pub fn popped_argument(&mut self, cursor: Cursor, position: Position) -> Option<Argument> {
        let (place, bytes) = self.abi.popped(cursor)?;
        if bytes > MAX_POPPED {
            self.error(position, ARGUMENTS_TOO_LARGE, &[&(MAX_POPPED + 1)]);
        }
        Some(Argument { value: self.word_constant(bytes.into()), place })
    }

    #[inline]
    pub fn class(&self, ty: tree::Type) -> Class {
        match self.types.shape(ty) {
            Shape::Aggregate | Shape::Complex | Shape::Vector => Class::Object(ty),
            scalar => Class::Scalar(scalar),
        }
    }

    /// Complains if the arguments that `cursor` has passed are out of reach.
    #[inline]
    pub fn check_argument_size(&mut self, cursor: Cursor, position: Position) {
        if cursor.stack >= MAX_ARGUMENT_BYTES {
            self.error(position, ARGUMENTS_TOO_LARGE, &[&MAX_ARGUMENT_BYTES]);
        }
    }

    /// Writes instructions of four bytes and then the words that they load, and makes them fit to run.
    fn write_code(&mut self, address: Value, instructions: &[u32], words: [Value; 2]) {
        let instructions: Vec<Value> =
            instructions.iter().map(|&bits| self.builder.constant(Type::I32, bits.into())).collect();
        let mut offset = 0;
        for value in instructions.into_iter().chain(words) {
            self.builder.store(address, offset, value, Access::VOLATILE);
            offset += self.builder.ty(value).size() as i32;
        }
        let (end, flags) = (self.builder.binary_with(ir::Binary::Add, address, offset.into()), self.word_constant(0));
        self.call_with_words(self.lowerer.target.cache_flusher(), &[address, end, flags]);
    }
}
