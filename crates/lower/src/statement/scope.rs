//! Leaving scopes. A local with a cleanup, or a variable-length array, is a guard: however control
//! leaves its scope, something has to be done on the way.

use crate::body::Body;
use crate::home::Home;
use crate::operand::Operand;
use ir::{Access, Block, Hint, Op, Special, Value};
use smallvec::SmallVec;
use syntax::tree::{ExpressionId, LocalId};

#[derive(Default)]
pub struct Exits {
    /// The guards in force, outermost first.
    pub guards: Vec<LocalId>,
    pub(super) on_break: Option<Exit>,
    pub(super) on_continue: Option<Exit>,
    is_unwinding: bool,
}

/// A place to jump to, and how many guards are in force there.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub block: Block,
    pub guards: usize,
}

impl Body<'_> {
    pub(super) fn take_exit(&mut self, exit: Option<Exit>) {
        let exit = exit.expect("the parser allows break and continue only where they have somewhere to go");
        self.end_guards_from(exit.guards);
        self.builder.jump(exit.block);
    }

    /// Ends a scope that began with this many guards.
    #[inline]
    pub fn close_scope(&mut self, guards: usize) {
        if self.exits.guards.len() > guards {
            if self.builder.is_open() {
                self.end_guards_from(guards);
            }
            self.exits.guards.truncate(guards);
        }
    }

    /// Ends all but the first `kept` guards on this path. They stay in force for the code that follows.
    #[inline]
    pub(super) fn end_guards_from(&mut self, kept: usize) {
        if self.exits.guards.len() > kept
            && let Some(guard) = self.exits.guards.pop()
        {
            self.end_guard(guard);
            self.end_guards_from(kept);
            self.exits.guards.push(guard);
        }
    }

    fn end_guard(&mut self, guard: LocalId) {
        if let Some(cleanup) = self.tree.locals[guard].cleanup {
            self.value(cleanup);
        }
        if let Home::Behind(slot) = self.home(guard) {
            let before = self.builder.load(self.word, slot, self.word.size() as i32, Access::ANY);
            self.builder.effect(Op::RestoreStack(before));
        }
    }

    /// Has the stack come back to where it is now, when the scope of the array behind `slot` ends.
    pub(super) fn note_stack_pointer(&mut self, slot: Value) {
        let pointer = self.builder.push(self.word, Op::Special(Special::StackPointer));
        self.builder.store(slot, self.word.size() as i32, pointer, Access::ANY);
    }

    /// What `alloca` gives lasts until the function returns, so the arrays above it can no longer be freed.
    pub fn keep_stack_until_return(&mut self) {
        self.frame.lasting_allocations += 1;
        self.keep_stack_past(0);
    }

    /// Has all but the first `kept` guards leave the stack as it is now.
    fn keep_stack_past(&mut self, kept: usize) {
        for index in kept..self.exits.guards.len() {
            if let Home::Behind(slot) = self.home(self.exits.guards[index]) {
                self.note_stack_pointer(slot);
            }
        }
    }

    /// Evaluates `id` so that ending all but the first `kept` guards cannot change the result.
    pub fn value_that_outlasts(&mut self, id: ExpressionId, kept: usize) -> Operand {
        match self.value(id) {
            operand @ Operand::Memory(_) if self.exits.guards.len() > kept => {
                let copy = self.copy_of(operand, self.type_of(id));
                if self.types.has_variable_size(self.type_of(id)) {
                    self.keep_stack_past(kept);
                }
                Operand::Memory(copy)
            }
            operand => operand,
        }
    }

    pub fn has_cleanups_for_exceptions(&self) -> bool {
        let has_cleanup = |&guard: &LocalId| self.tree.locals[guard].cleanup.is_some();
        self.lowerer.options.exceptions && !self.exits.is_unwinding && self.exits.guards.iter().any(has_cleanup)
    }

    /// If the call just made brought back an exception, runs the cleanups and sends it on its way.
    pub fn unwind_if_thrown(&mut self, exception: Value) {
        let (thrown, returned) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(exception, thrown, returned, Hint::Unlikely);
        self.builder.start(thrown);
        self.exits.is_unwinding = true;
        self.end_guards_from(0);
        self.exits.is_unwinding = false;
        self.call_with_words("_Unwind_Resume", &[exception]);
        self.builder.exit(ir::Exit::Unreachable, SmallVec::new());
        self.builder.start(returned);
    }
}
