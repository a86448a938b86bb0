//! Calls: to the program's functions, and to the compiler's support library.

use crate::abi::{Class, Passing};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::Operand;
use crate::symbols::is_library_function;
use base::List;
use base::source::Position;
use ir::{Argument, CallTraits, Callee, Effect, Exit, Op, Place, Reach, Return, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Builtin, Convention, ExpressionId, ExpressionKind, Shape, Symbol, SymbolId};
use target::CodeModel;

pub type Arguments = SmallVec<[(Operand, Class); 8]>;

/// All of a call but its arguments.
struct Call {
    callee: Value,
    /// The hidden argument of a nested function.
    chain: Option<Argument>,
    prototype: Prototype,
    convention: Convention,
    result: Class,
    traits: CallTraits,
    position: Position,
}

/// What the caller knows of how many arguments the callee takes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prototype {
    Fixed,
    Variadic {
        named: usize,
    },
    /// The callee may turn out to be variadic.
    Missing,
}

impl Prototype {
    fn of(signature: tree::Signature) -> Prototype {
        match (signature.has_prototype, signature.is_variadic) {
            (false, _) => Prototype::Missing,
            (true, true) => Prototype::Variadic { named: signature.parameters.len() },
            (true, false) => Prototype::Fixed,
        }
    }
}

impl Body<'_> {
    pub fn signature_of(&self, function: tree::Type) -> tree::Signature {
        self.types.signature(function).expect("only functions are called")
    }

    pub fn call(&mut self, id: ExpressionId, callee: ExpressionId, arguments: List<ExpressionId>) -> Operand {
        let symbol = self.unit.called_symbol(callee);
        if let Some(result) = symbol.and_then(|symbol| self.avoid_call(id, symbol, arguments)) {
            return result;
        }
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        let signature = self.signature_of(self.pointee_type(self.type_of(callee)));
        let (prototype, convention) = (Prototype::of(signature), signature.convention);
        let (callee, chain) = match symbol {
            Some(symbol) => (self.callee_address(symbol, position), self.static_chain(symbol)),
            None => (self.value(callee).scalar(), None),
        };
        let (symbol, mut arguments) = (symbol.map(|symbol| &self.unit.symbols[symbol]), self.arguments(arguments));
        self.at(position);
        let call = Call {
            callee,
            chain,
            prototype,
            convention,
            result: self.class(ty),
            traits: self.call_traits(symbol),
            position,
        };
        let result = if arguments.iter().any(|&(_, class)| self.is_variable(class)) {
            self.call_with_copies(call, &mut arguments)
        } else {
            self.emit_call(call, &arguments)
        };
        if let Some(Symbol { attributes, .. }) = symbol {
            self.builder.function.traits.calls_returns_twice |= attributes.returns_twice;
            if attributes.no_return {
                self.builder.exit(Exit::Unreachable, SmallVec::new());
            }
        }
        result
    }

    #[inline(always)]
    fn callee_address(&mut self, callee: SymbolId, position: Position) -> Value {
        let (address, objection) = (self.symbol_address(callee), self.unit.symbols[callee].advice.objection);
        objection.map_or(address, |objection| self.watch_call(address, callee, objection, position))
    }

    /// For a call with arguments of variable size. A result of variable size lies beyond the copies, and keeps them.
    #[cold]
    fn call_with_copies(&mut self, call: Call, arguments: &mut Arguments) -> Operand {
        let keeps_copies = self.is_variable(call.result);
        let mut work = |body: &mut Self| {
            body.pass_by_reference(arguments);
            body.emit_call(Call { traits: CallTraits { effect: Effect::Writes, ..call.traits }, ..call }, arguments)
        };
        if keeps_copies { work(self) } else { self.freeing_temporaries(work) }
    }

    /// Does the callee's work in the place of the call `id`, if that is asked for or is better.
    fn avoid_call(&mut self, id: ExpressionId, callee: SymbolId, arguments: List<ExpressionId>) -> Option<Operand> {
        if self.unit.symbols[callee].attributes.always_inline
            && let Some(function) = self.body_to_inline(callee, arguments)
        {
            let tree::Expression { ty, position, .. } = self.tree.expressions[id];
            let arguments = self.arguments(arguments);
            self.at(position);
            return Some(self.inline(function, arguments, ty));
        }
        if self.is_optimized() { self.mathematical_call(callee, arguments) } else { None }
    }

    /// `callee` is `None` for a call through a pointer.
    fn call_traits(&self, callee: Option<&Symbol>) -> CallTraits {
        let returns = if self.has_cleanups_for_exceptions() { Return::Catching } else { Return::Ordinary };
        let Some(symbol @ Symbol { attributes, .. }) = callee else {
            return CallTraits { returns, ..CallTraits::ORDINARY };
        };
        let effect = match () {
            () if attributes.no_return || symbol.nesting.is_some() => Effect::Writes,
            () if attributes.reads_nothing => Effect::None,
            () if attributes.writes_nothing => Effect::Reads,
            () => Effect::Writes,
        };
        let callee = match () {
            () if attributes.cold => Callee::Cold,
            () if is_library_function(symbol) => Callee::Library,
            () => Callee::Unknown,
        };
        CallTraits { effect, callee, returns }
    }

    fn arguments(&mut self, list: List<ExpressionId>) -> Arguments {
        let mut arguments = Arguments::new();
        for &id in &self.tree.expression_lists[list] {
            match (self.tree.expressions[id].kind, self.inlining.last()) {
                (ExpressionKind::Builtin { builtin: Builtin::VaArgPack, .. }, Some(call)) => {
                    arguments.extend_from_slice(&call.pack)
                }
                _ => arguments.push((self.value(id), self.class(self.type_of(id)))),
            }
        }
        arguments
    }

    fn emit_call(&mut self, call: Call, arguments: &[(Operand, Class)]) -> Operand {
        let Call { callee, chain, prototype, convention, result, mut traits, position } = call;
        let mut cursor = self.new_cursor(convention, matches!(prototype, Prototype::Variadic { .. }));
        let mut placed = SmallVec::<[Argument; 8]>::new();
        let returning = self.abi.result(self.types, self.result_class(result), &mut cursor);
        let mut result_memory = None;
        if let Passing::Reference(place) = &returning {
            let memory = *result_memory.insert(if let Class::Object(ty) = result {
                self.temporary(ty)
            } else {
                self.scratch(16, 16)
            });
            placed.push(Argument { value: memory.address, place: *place });
            traits.effect = Effect::Writes;
        }
        for (index, &(operand, class)) in arguments.iter().enumerate() {
            let (operand, class) = match class {
                Class::Object(union) if let Some(member) = self.types.transparent_member(union) => {
                    let whole = self.in_memory(operand, union);
                    (self.load(whole.punned(), member), self.class(member))
                }
                _ => (operand, class),
            };
            cursor.is_unnamed |= prototype == Prototype::Variadic { named: index };
            cursor.has_wide_vectors &= !cursor.is_unnamed;
            let passing = self.abi.argument(self.types, class, &mut cursor);
            traits.effect = traits.effect.max(match passing {
                Passing::Pieces(_) => Effect::None,
                Passing::Copy(_) | Passing::Divided(..) => Effect::Reads,
                Passing::Reference(_) => Effect::Writes,
            });
            self.send(&passing, class, operand, &mut placed);
        }
        placed.extend(chain);
        self.check_argument_size(cursor, position);
        if prototype != Prototype::Fixed {
            placed.extend(self.abi.variadic_marker(self, cursor));
        }
        placed.extend(self.popped_argument(cursor, position));
        let arguments = self.builder.function.arguments.add(placed);
        let stack_before = self.align_stack(cursor.stack_align);
        self.builder.effect(Op::Call { callee, arguments, traits });
        let exception = traits.catches().then(|| self.builder.push(self.word, Op::Result(CallTraits::EXCEPTION)));
        let pieces = self.results(&returning);
        stack_before.into_iter().for_each(|before| self.builder.effect(Op::RestoreStack(before)));
        if let Some(exception) = exception {
            self.unwind_if_thrown(exception);
        }
        match (result_memory, result) {
            (Some(memory), Class::Object(ty)) => self.load(memory, ty),
            (Some(memory), Class::Scalar(shape)) => self.load_shape(memory, shape, ir::Access::ANY),
            _ => self.assemble(&returning, result, &pieces),
        }
    }

    /// Lowers the stack pointer for an argument that is more aligned than the stack, as a 32-byte
    /// vector is, and gives its old value.
    #[inline]
    fn align_stack(&mut self, align: u32) -> Option<Value> {
        (align > self.lowerer.target.max_align.into()).then(|| self.lower_stack_to(align))
    }

    /// Gives the old stack pointer.
    pub fn lower_stack_to(&mut self, align: u32) -> Value {
        let before = self.builder.push(self.word, Op::Special(ir::Special::StackPointer));
        let excess = self.builder.binary_with(ir::Binary::And, before, i64::from(align) - 1);
        self.builder.push(self.word, Op::Allocate(excess));
        before
    }

    fn results(&mut self, returning: &Passing) -> SmallVec<[Value; 2]> {
        let Passing::Pieces(pieces) = returning else { return SmallVec::new() };
        let mut result = |ty, place| match place {
            Place::Register(number) => self.builder.push(ty, Op::Result(number)),
            _ => unreachable!("results travel in registers"),
        };
        pieces.iter().map(|piece| result(piece.ty, piece.place)).collect()
    }

    /// Calls a function of libgcc or of the C library.
    pub fn call_support(
        &mut self,
        name: &str,
        arguments: &[(Operand, Class)],
        result: Class,
        effect: Effect,
    ) -> Operand {
        let name = self.context.names.intern(name.as_bytes());
        let symbol = self.lowerer.named_symbol(self.context, name);
        let reach = if self.lowerer.options.code_model == CodeModel::Fixed { Reach::Direct } else { Reach::Indirect };
        let callee = self.address(symbol, reach);
        let traits = CallTraits { effect, ..CallTraits::ORDINARY };
        self.emit_call(
            Call {
                callee,
                chain: None,
                prototype: Prototype::Fixed,
                convention: Convention::default(),
                result,
                traits,
                position: Position::NOWHERE,
            },
            arguments,
        )
    }

    /// Calls a support function on scalars, which depends on nothing else.
    pub fn compute_with(&mut self, name: &str, arguments: &[(Operand, Shape)], result: Shape) -> Operand {
        let arguments: Arguments = arguments.iter().map(|&(operand, shape)| (operand, Class::Scalar(shape))).collect();
        self.call_support(name, &arguments, Class::Scalar(result), Effect::None)
    }

    pub fn call_with_words(&mut self, name: &str, words: &[Value]) {
        self.call_with_words_for(name, words, Shape::Void);
    }

    pub fn call_with_words_for(&mut self, name: &str, words: &[Value], result: Shape) -> Operand {
        let class = Class::Scalar(self.word_integer().shape());
        let arguments: Arguments = words.iter().map(|&word| (word.into(), class)).collect();
        self.call_support(name, &arguments, Class::Scalar(result), Effect::Writes)
    }

    /// What a function gives when it ends without a value.
    pub fn unspecified(&mut self, ty: tree::Type) -> Operand {
        match self.class(ty) {
            Class::Scalar(shape) => self.constant(shape, 0),
            _ if let Some(register) = self.vector_register(ty) => self.builder.vector_constant(register, [0; 2]).into(),
            Class::Object(_) => Operand::Memory(Lvalue::untyped(self.temporary(ty).address)),
        }
    }
}
