//! GNU's nested functions.
//!
//! A function that has others inside it keeps an *environment* in its frame: the address of each local
//! that they use. They are passed its address, the *static chain*, as a hidden argument. An environment
//! begins with its own function's chain, so that deeper functions can walk outwards.
//!
//! A pointer to a nested function has no room for a chain. It points to a *trampoline* instead: a few
//! instructions, written into the enclosing frame, that load the chain and jump. Only a unit that makes
//! one asks for an executable stack.
//!
//! A `goto` to an enclosing function's label is a `__builtin_longjmp` to that function's entry, which
//! then goes to the label.

use crate::body::Body;
use crate::home::Home;
use crate::lvalue::Lvalue;
use base::Id;
use ir::{Access, Argument, Condition, Hint, Item, Op, Special, Value};
use syntax::tree::{Contents, Function, LabelId, LocalId, SymbolId};

// The words of an environment.
const OUTER_CHAIN: usize = 0;
const WANTED_LABEL: usize = 1;
const JUMP_BUFFER: usize = 2;
const SAVED_STACK: usize = JUMP_BUFFER + 2;
const FIRST_LOCAL: usize = JUMP_BUFFER + 5;

#[derive(Default)]
pub struct Closure {
    /// This function's own environment, if it encloses others or is itself enclosed.
    environment: Option<Value>,
    has_landings: bool,
}

impl<'a> Body<'a> {
    /// Fills in the environment. The parameters must have their homes.
    pub fn open_environment(&mut self) {
        let is_nested = self.unit.symbols[self.function.symbol].nesting.is_some();
        if !is_nested && !self.function.has_nested {
            return;
        }
        let locals = self.function.locals.start.index()..self.function.locals.end.index();
        let words = if self.function.has_nested { FIRST_LOCAL + locals.len() } else { 1 };
        let home = self.new_home(self.entry_offset(words) as u64, self.word.size(), false);
        let environment = self.home_address(home);
        self.closure.environment = Some(environment);
        if is_nested {
            let chain = self.incoming(self.word, self.abi.static_chain());
            self.set_entry(environment, OUTER_CHAIN, chain);
        }
        if self.function.has_nested {
            locals.map(LocalId::new).for_each(|id| self.publish(environment, id));
            self.await_jumps(environment);
        }
    }

    fn publish(&mut self, environment: Value, id: LocalId) {
        if self.tree.locals[id].is_captured {
            let address = match self.home(id) {
                Home::Behind(slot) => slot,
                home => self.home_address(home),
            };
            self.set_entry(environment, entry_of(self.function, id), address);
        }
    }

    fn await_jumps(&mut self, environment: Value) {
        let landings: Vec<LabelId> = self.own_labels().filter(|&id| self.tree.labels[id].is_captured).collect();
        if landings.is_empty() {
            return;
        }
        self.closure.has_landings = true;
        let buffer = self.jump_buffer(environment);
        let has_jumped = self.nonlocal_jump(true, buffer).scalar();
        let (mut next, body) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(has_jumped, next, body, Hint::Unlikely);
        for label in landings {
            self.builder.start(next);
            next = self.builder.new_block();
            let (wanted, target) = (self.entry(environment, WANTED_LABEL), self.label_block(label));
            let is_wanted = self.builder.compare_with(Condition::Equal, wanted, label.index() as i64);
            self.builder.branch(is_wanted, target, next, Hint::Likely);
        }
        self.builder.start(next);
        self.builder.start(body);
    }

    /// A jump back into this function must leave room for what it has taken from the stack so far.
    pub fn note_stack_growth(&mut self) {
        if let Some(environment) = self.closure.environment.filter(|_| self.closure.has_landings) {
            let stack = self.builder.push(self.word, Op::Special(Special::StackPointer));
            self.set_entry(environment, SAVED_STACK, stack);
        }
    }

    pub fn jump_outwards(&mut self, label: LabelId) {
        let owner = self.tree.labels[label].function;
        let (environment, _) = self.find_environment(|function| Some(function.symbol) == owner);
        let (number, buffer) = (self.word_constant(label.index() as i64), self.jump_buffer(environment));
        self.set_entry(environment, WANTED_LABEL, number);
        self.nonlocal_jump(false, buffer);
    }

    /// The home of a local that belongs to an enclosing function.
    #[inline]
    pub fn outer_home(&mut self, id: LocalId) -> Option<Home> {
        self.closure.environment?;
        let is_among =
            |function: &Function| (function.locals.start.index()..function.locals.end.index()).contains(&id.index());
        if !self.tree.locals[id].is_captured || is_among(self.function) {
            return None;
        }
        let (environment, owner) = self.find_environment(is_among);
        let address = self.entry(environment, entry_of(owner, id));
        Some(if self.types.has_variable_size(self.tree.locals[id].ty) {
            Home::Behind(address)
        } else {
            Home::At(address)
        })
    }

    /// The hidden argument for a call, if the callee is a nested function.
    #[inline]
    pub fn static_chain(&mut self, callee: SymbolId) -> Option<Argument> {
        let enclosing = self.unit.symbols[callee].nesting?.enclosing;
        let (value, _) = self.find_environment(|function| function.symbol == enclosing);
        Some(Argument { value, place: self.abi.static_chain() })
    }

    /// What stands for the address of a nested function whose code is at `code`.
    #[inline]
    pub fn trampoline(&mut self, function: SymbolId, code: Value) -> Option<Value> {
        let room = self.unit.symbols[function].nesting?.trampoline?;
        let (address, chain) = (self.local_address(room), self.static_chain(function)?.value);
        self.abi.write_trampoline(self, address, code, chain);
        self.lowerer.items.push(Item::ExecutableStack);
        Some(address)
    }

    /// Walks outwards, from this function to the first that `is_wanted`.
    fn find_environment(&mut self, is_wanted: impl Fn(&Function) -> bool) -> (Value, &'a Function) {
        let mut environment = self.closure.environment.expect("only functions that nest reach outwards");
        let mut function = self.function;
        while !is_wanted(function) {
            let enclosing = self.unit.symbols[function.symbol].nesting.map(|nesting| nesting.enclosing);
            let Some(&Contents::Function(outer)) = enclosing.map(|id| &self.unit.symbols[id].contents) else {
                unreachable!("what a function names belongs to it, or to one around it")
            };
            (environment, function) = (self.entry(environment, OUTER_CHAIN), &self.unit.functions[outer]);
        }
        (environment, function)
    }

    fn jump_buffer(&mut self, environment: Value) -> Value {
        let buffer = self.displaced(Lvalue::untyped(environment), self.entry_offset(JUMP_BUFFER).into());
        self.address_of(buffer)
    }

    fn entry(&mut self, environment: Value, index: usize) -> Value {
        self.builder.load(self.word, environment, self.entry_offset(index), Access::ANY)
    }

    fn set_entry(&mut self, environment: Value, index: usize, value: Value) {
        self.builder.store(environment, self.entry_offset(index), value, Access::ANY);
    }

    fn entry_offset(&self, index: usize) -> i32 {
        index as i32 * self.word.size() as i32
    }
}

fn entry_of(owner: &Function, local: LocalId) -> usize {
    FIRST_LOCAL + local.index() - owner.locals.start.index()
}
