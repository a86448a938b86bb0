//! One function's body: the state of its lowering, its parameters, and the ways out of it.

use crate::Lowerer;
use crate::abi::{Abi, Cursor, Passing};
use crate::debug::Scopes;
use crate::expansion::Expansion;
use crate::home::{Frame, Home, Lifetimes};
use crate::lvalue::Lvalue;
use crate::nested::Closure;
use crate::operand::Operand;
use crate::statement::{Exits, Jumps};
use base::diagnostic::Message;
use base::source::Position;
use base::{Context, Id};
use ir::{Access, Argument, Block, Builder, Exit, Inlining, Item, Level, Place, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Bodies, ExpressionId, Function, LocalId, Shape, SymbolId, Types, Unit};

/// Chains of operators nest in the tree, so this is far above the parser's limit on brackets.
const MAX_DEPTH: u32 = 300_000;

const TOO_DEEP: Message = Message::fatal("expression has more than {} levels of operators");

pub struct Body<'a> {
    pub lowerer: &'a mut Lowerer,
    pub context: &'a mut Context,
    pub unit: &'a Unit,
    pub types: &'a Types,
    pub tree: &'a Bodies,
    pub abi: &'static dyn Abi,
    pub builder: Builder,
    /// The type of an address.
    pub word: Type,
    pub function: &'a Function,
    /// Signed arithmetic wraps.
    pub wraps: bool,
    pub has_strict_aliasing: bool,
    /// Where the caller wants a result that is returned in memory.
    result_address: Option<Value>,
    /// What the function's returns must say of the arguments that they remove.
    popped: Option<Argument>,
    /// What `va_start` needs: how far the named arguments reach, and the areas that hold the rest.
    pub variadic: Option<(Cursor, SmallVec<[Value; 2]>)>,
    pub exits: Exits,
    pub jumps: Jumps,
    pub closure: Closure,
    /// The calls being expanded in line, outermost first.
    pub inlining: Vec<Expansion>,
    /// How many have been, in all.
    pub inlined: u32,
    /// Symbols that will be needed if these blocks turn out to be reachable.
    pub references: Vec<(Block, SymbolId)>,
    pub scopes: Scopes,
    /// The variables that have been described, all but where they live.
    pub homeless: Vec<(ir::debug::LocalId, LocalId)>,
    pub frame: Frame,
    pub lifetimes: Lifetimes,
    /// How many expressions are around the one being lowered.
    depth: u32,
}

impl<'a> Body<'a> {
    pub fn lower(
        lowerer: &'a mut Lowerer,
        unit: &'a Unit,
        context: &'a mut Context,
        function: &'a Function,
        definition: ir::Definition,
    ) {
        let attributes = &unit.symbols[function.symbol].attributes;
        let mut body = Body {
            wraps: context.language.wrapping || attributes.wrapping,
            has_strict_aliasing: lowerer.options.strict_aliasing && !attributes.no_strict_aliasing,
            abi: lowerer.abi(),
            word: Type::integer(lowerer.target.word_size.into()),
            builder: Builder::new(definition, lowerer.target, likely_values(function)),
            lowerer,
            context,
            unit,
            types: &unit.types,
            tree: &unit.bodies,
            function,
            result_address: None,
            popped: None,
            variadic: None,
            exits: Exits::default(),
            jumps: Jumps::default(),
            closure: Closure::default(),
            inlining: Vec::new(),
            inlined: 0,
            references: Vec::new(),
            scopes: Scopes::default(),
            homeless: Vec::new(),
            frame: Frame::default(),
            lifetimes: Lifetimes::default(),
            depth: 0,
        };
        body.builder.function.traits = body.traits();
        body.start_description();
        body.at(function.position);
        body.forget_locals(function);
        body.enter();
        body.describe_arrivals();
        body.statement(function.body);
        body.fall_off_end();
        body.finish();
    }

    fn traits(&self) -> ir::Traits {
        let symbol = &self.unit.symbols[self.function.symbol];
        let attributes = &symbol.attributes;
        let inlining = match () {
            () if attributes.always_inline => Inlining::Always,
            () if attributes.no_inline || attributes.aligns_stack => Inlining::Never,
            () if symbol.is_inline => Inlining::Suggested,
            () => Inlining::Allowed,
        };
        // The optimizer and its allocator take the frame to be aligned.
        let stays_plain = attributes.naked || attributes.aligns_stack;
        ir::Traits {
            level: if stays_plain { Level::None } else { attributes.level.unwrap_or(self.lowerer.options.level) },
            inlining,
            cpu: self.cpu_of(self.function.symbol),
            is_inline_only: symbol.is_inline_only,
            keeps_slots_apart: self.lowerer.options.no_stack_reuse,
            is_naked: attributes.naked,
            is_unprotected: attributes.no_stack_protector,
            has_strict_floats: self.context.language.has_strict_floats() || attributes.strict_floats,
            reserved_registers: self.unit.reserved_registers,
            ..ir::Traits::default()
        }
    }

    /// The features that a function may use. The parser has checked its attribute.
    #[inline]
    pub fn cpu_of(&self, function: SymbolId) -> target::Cpu {
        let usual = self.lowerer.options.cpu;
        let Some(options) = self.unit.symbols[function].attributes.target else { return usual };
        usual.changed(self.lowerer.target, &String::from_utf8_lossy(self.context.names.bytes(options))).unwrap_or(usual)
    }

    /// How far the frame can be taken to be aligned.
    #[inline]
    pub fn frame_align(&self) -> u32 {
        let is_doubtful = self.unit.symbols[self.function.symbol].attributes.aligns_stack;
        if is_doubtful { self.word.size() } else { self.lowerer.target.max_align.into() }
    }

    pub fn is_optimized(&self) -> bool {
        self.builder.function.traits.level > Level::None
    }

    /// The tree reuses ids from one function to the next.
    pub fn forget_locals(&mut self, Function { locals, labels, .. }: &Function) {
        (locals.start.index()..locals.end.index()).for_each(|index| *self.lowerer.homes.entry(Id::new(index)) = None);
        (labels.start.index()..labels.end.index())
            .for_each(|index| *self.lowerer.labels.entry(Id::new(index)) = Default::default());
    }

    pub fn signature(&self, function: &Function) -> tree::Signature {
        self.signature_of(self.unit.symbols[function.symbol].ty)
    }

    fn own_cursor(&self) -> Cursor {
        let signature = self.signature(self.function);
        self.new_cursor(signature.convention, signature.is_variadic)
    }

    fn enter(&mut self) {
        if self.builder.function.traits.is_naked {
            return;
        }
        let (signature, mut cursor) = (self.signature(self.function), self.own_cursor());
        if let Passing::Reference(place) =
            self.abi.result(self.types, self.result_class(self.class(signature.result)), &mut cursor)
        {
            self.result_address = Some(self.incoming(self.word, place));
        }
        for &parameter in &self.function.parameters {
            if self.types.has_variable_size(parameter.passed_as) {
                self.receive_reference(parameter.local, &mut cursor);
                continue;
            }
            let member = self.types.transparent_member(parameter.passed_as);
            let travels_as = member.unwrap_or(parameter.passed_as);
            let passing = self.abi.argument(self.types, self.class(travels_as), &mut cursor);
            if self.tree.locals[parameter.local].ty.is_restrict() && self.types.is_pointer(parameter.passed_as) {
                let function = &mut self.builder.function;
                function.traits.restricted |= 1u32.unbounded_shl(function.parameters.len() as u32);
            }
            let mut operand = self.receive(&passing, travels_as, Self::incoming);
            if member.is_some() {
                let union = self.temporary(parameter.passed_as);
                self.store(union.punned(), travels_as, operand);
                operand = Operand::Memory(union);
            }
            self.bind(parameter, operand);
            if let (Passing::Reference(_), Operand::Memory(copy)) = (passing, operand) {
                self.keep_address(parameter.local, copy);
            }
        }
        self.check_argument_size(cursor, self.function.position);
        self.popped = self.popped_argument(cursor, self.function.position);
        if signature.is_variadic {
            self.variadic = Some((cursor, self.abi.save_variadic_arguments(self, cursor)));
        }
        if self.frame_align() < self.lowerer.target.max_align.into() {
            self.lower_stack_to(self.lowerer.target.max_align.into());
        }
        self.open_environment();
        self.instrument("__cyg_profile_func_enter");
    }

    /// Adds a parameter to the function.
    pub fn incoming(&mut self, ty: Type, place: Place) -> Value {
        let function = &mut self.builder.function;
        function.parameters.push(place);
        function.add_parameter(function.entry(), ty)
    }

    /// Gives a parameter its value. One that is in memory must be the function's own copy.
    pub fn bind(&mut self, parameter: tree::Parameter, operand: Operand) {
        let ty = self.tree.locals[parameter.local].ty;
        match self.convert(operand, parameter.passed_as, ty) {
            Operand::Memory(copy) => self.lowerer.homes[parameter.local] = Some(Home::At(self.address_of(copy))),
            scalar => {
                let address = self.local_address(parameter.local);
                self.store(Lvalue::untyped(address), ty, scalar);
            }
        }
    }

    /// A parameter that is passed by reference has its address kept in a slot, where a debugger can find it.
    fn keep_address(&mut self, parameter: LocalId, copy: Lvalue) {
        if !self.tree.locals[parameter].is_captured {
            let (slot, address) =
                (self.scratch(self.word.size().into(), self.word.size()).address, self.address_of(copy));
            self.builder.store(slot, 0, address, Access::ANY);
            self.lowerer.homes[parameter] = Some(Home::Behind(slot));
        }
    }

    fn fall_off_end(&mut self) {
        self.at(self.function.end);
        if self.builder.is_open() && !self.builder.function.traits.is_naked {
            let name = self.unit.symbols[self.function.symbol].name;
            let is_main = name.is_some_and(|name| self.context.names.bytes(name) == b"main");
            let shape = self.types.shape(self.signature(self.function).result);
            let result =
                if is_main && matches!(shape, Shape::Integer { .. }) { self.constant(shape, 0) } else { Operand::Void };
            self.leave(result);
        }
    }

    /// Returns `operand` to the caller.
    pub fn leave(&mut self, operand: Operand) {
        self.instrument("__cyg_profile_func_exit");
        let (ty, mut results) = (self.signature(self.function).result, SmallVec::<[Argument; 8]>::new());
        if let Some(address) = self.result_address {
            self.store(Lvalue::untyped(address), ty, operand);
            results.extend(self.abi.returned_address().map(|place| Argument { value: address, place }));
        } else if !matches!(operand, Operand::Void) {
            let passing = self.abi.result(self.types, self.class(ty), &mut self.own_cursor());
            self.send(&passing, self.class(ty), operand, &mut results);
        }
        self.at(self.function.end);
        results.extend(self.popped);
        let results = self.builder.function.arguments.add(results);
        self.builder.exit(Exit::Return(results), SmallVec::new());
    }

    fn instrument(&mut self, hook: &str) {
        let symbol = self.function.symbol;
        if self.lowerer.options.instrument_functions && !self.unit.symbols[symbol].attributes.no_instrument_function {
            let arguments = [self.symbol_address(symbol), self.return_address(0)];
            self.call_with_words(hook, &arguments);
        }
    }

    fn finish(mut self) {
        self.connect_computed_gotos();
        self.describe_homes();
        let mut function = self.builder.finish();
        let entry = function.entry();
        function.blocks[entry].instructions.splice(0..0, self.frame.allocations);
        if function.traits.calls_returns_twice {
            // A `longjmp` can lead back into a block that has ended, and programs expect to find it as they left it.
            function.rooms = Default::default();
        } else if function.traits.level == Level::None {
            function.merge_rooms();
        }
        let mut reachable = if self.references.is_empty() { Vec::new() } else { function.order.clone() };
        reachable.sort_unstable();
        for (block, symbol) in self.references.into_iter().rev() {
            if reachable.binary_search(&block).is_ok() {
                self.lowerer.symbols.need(symbol);
            }
        }
        self.lowerer.items.push(Item::Function(Box::new(function)));
        // Its static variables may hold the addresses of its labels, which are about to be forgotten.
        self.lowerer.define_static_locals(self.unit, self.context);
    }

    #[inline]
    pub fn type_of(&self, id: ExpressionId) -> tree::Type {
        self.tree.expressions[id].ty
    }

    /// Runs `work` one level further into the expression `id`. Past the limit, `stand_in` gives something to go on with.
    #[inline(always)]
    pub fn nested<T>(
        &mut self,
        id: ExpressionId,
        work: impl FnOnce(&mut Self) -> T,
        stand_in: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.depth == MAX_DEPTH {
            self.error(self.tree.expressions[id].position, TOO_DEEP, &[&MAX_DEPTH]);
            return stand_in(self);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn error(&mut self, position: Position, message: Message, arguments: &[&dyn std::fmt::Display]) {
        self.context.report(position, message, arguments);
    }
}

/// A guess at how many values a function will have, from the length of its text.
fn likely_values(function: &Function) -> usize {
    const BYTES_PER_VALUE: usize = 6;
    let length = function.end.0.saturating_sub(function.position.0) as usize;
    16 + (length / BYTES_PER_VALUE).min(4096)
}
