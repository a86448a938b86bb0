//! Where the variables of an optimized function are, at each of its instructions.
//!
//! An instruction's line says which of the IR's values each variable has there. What is left is to find those
//! values in the finished code. The allocator is not asked. Instead the code is run symbolically, from the
//! instruction that computes each value through every copy, spill and reload, so a value is found for as long as
//! it survives anywhere, and never in a place that something else has taken.

mod contents;
mod definitions;
mod flow;

pub use definitions::{Definitions, Names};

use crate::code::{Code, CodeBlock, Ending, Instruction};
use crate::frame::Frame;
use crate::machine::Machine;
use crate::register::Registers;
use base::{Id, IdVec, List, ListPool};
use contents::{Contents, Place};
use ir::debug::{Binding, Body, LocalId, Source};
use ir::{Exit, Function, LineId};

/// Some bytes of a variable, and where to find them.
#[derive(Clone, Copy, PartialEq)]
pub struct Piece {
    pub local: LocalId,
    pub offset: u16,
    pub size: u8,
    pub spot: Spot,
}

/// Registers go by their DWARF numbers, and places in the frame by their offsets from the CFA.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    Nowhere,
    Register(u16),
    Frame(i32),
    // The rest are not kept anywhere, but can be worked out.
    Constant(i64),
    /// What a register holds, plus a number.
    RegisterPlus(u16, i32),
    FramePlus(i32, i32),
    FrameAddress(i32),
    SymbolAddress(ir::Symbol, i32),
}

impl Spot {
    fn plus(self, addend: i32) -> Option<Spot> {
        Some(match self {
            Spot::Register(number) => Spot::RegisterPlus(number, addend),
            Spot::Frame(offset) => Spot::FramePlus(offset, addend),
            Spot::Constant(number) => Spot::Constant(number.wrapping_add(addend.into())),
            Spot::FrameAddress(offset) => Spot::FrameAddress(offset.checked_add(addend)?),
            Spot::SymbolAddress(symbol, offset) => Spot::SymbolAddress(symbol, offset.checked_add(addend)?),
            Spot::Nowhere | Spot::RegisterPlus(..) | Spot::FramePlus(..) => return None,
        })
    }
}

/// What the line numbers of the finished code stand for. If there are no views, they are the function's own.
#[derive(Default)]
pub struct Views {
    all: IdVec<LineId, View>,
    pieces: ListPool<Piece>,
}

/// One of the function's lines, and the pieces of the variables that are not at home, sorted by variable.
#[derive(Clone, Copy)]
struct View {
    line: LineId,
    before: List<Piece>,
    /// From the instruction's second byte on. A debugger looks there for the frame that has made a call, and
    /// by then the callee has changed the registers.
    during: List<Piece>,
}

impl Views {
    #[inline]
    pub fn line_of(&self, number: LineId) -> LineId {
        self.all.get(number).map_or(number, |view| view.line)
    }

    #[inline]
    pub fn get(&self, number: LineId) -> Option<(&[Piece], &[Piece])> {
        let view = self.all.get(number)?;
        Some((&self.pieces[view.before], &self.pieces[view.during]))
    }
}

struct Locator<'a, M: Machine> {
    function: &'a mut Function,
    body: &'a Body,
    code: &'a mut Code<M>,
    frame: &'a Frame,
    definitions: &'a Definitions,
    /// The list that was made last, which the next instruction can often share.
    last: List<Piece>,
    scratch: Vec<Piece>,
}

/// Fills in the code's views. An instruction gets a new line number wherever the view changes.
pub fn locate<M: Machine>(function: &mut Function, code: &mut Code<M>, frame: &Frame, definitions: &Definitions) {
    let mut entries = flow::contents_on_entry(function, code, definitions);
    let Some(body) = function.debug.take() else { return };
    let mut locator =
        Locator { function, body: &body, code, frame, definitions, last: List::EMPTY, scratch: Vec::new() };
    let first = LineId::new(0);
    let before = locator.pieces(first, &Contents::on_arrival::<M>(locator.function));
    locator.code.views.all.push(View { line: first, before, during: before });
    for index in 0..locator.code.blocks.len() {
        let block = locator.code.blocks[index].clone();
        locator.block(&block, entries[block.block].take().unwrap_or_default());
    }
    function.debug = Some(body);
}

impl<M: Machine> Locator<'_, M> {
    /// What the allocator has added has no line, and takes that of its neighbour.
    fn block(&mut self, block: &CodeBlock<M::Condition>, mut contents: Contents) {
        let exit_line = self.definitions.line_of(self.function.blocks[block.block].exit_line);
        let first_site = self.code.of_block(block).iter().rev().find_map(|instruction| instruction.line);
        let first_line = self.definitions.line_of(first_site).or(exit_line);
        let (mut line, mut previous) = (first_line.unwrap_or(LineId::new(0)), None);
        let ends_in_tail_call =
            matches!((block.ending, self.function.blocks[block.block].exit), (Ending::None, Exit::Return(_)));
        for index in block.instructions.clone().rev() {
            let instruction = self.code.instructions[index as usize];
            line = self.definitions.line_of(instruction.line).unwrap_or(line);
            let view =
                self.pass(&instruction, line, &mut contents, ends_in_tail_call && index == block.instructions.start);
            self.code.instructions[index as usize].line = Some(self.number(view, &mut previous));
        }
        let line = exit_line.unwrap_or(line);
        let before = self.pieces(line, &contents);
        let during =
            if matches!(block.ending, Ending::Return) { self.pieces(line, &Contents::default()) } else { before };
        self.function.blocks[block.block].exit_line = Some(self.number(View { line, before, during }, &mut previous));
    }

    /// Gives the view at an instruction, and takes the contents past it.
    fn pass(
        &mut self,
        instruction: &Instruction<M::Operation>,
        line: LineId,
        contents: &mut Contents,
        is_tail_call: bool,
    ) -> View {
        let at_call = self.definitions.is_call(instruction).then(|| self.pieces(line, contents));
        // What changes these may be several instructions. A tail call first restores all the caller's registers.
        contents.forget_registers(if is_tail_call {
            !Registers::EMPTY
        } else {
            self.code.implicit_of(instruction).writes
        });
        let during = self.pieces(line, contents);
        contents.run(instruction, self.function, self.code, self.definitions);
        View { line, before: at_call.unwrap_or(during), during }
    }

    fn number(&mut self, view: View, previous: &mut Option<LineId>) -> LineId {
        let (lines, views) = (&self.function.lines, &mut self.code.views.all);
        let is_same = |&id: &LineId| {
            let View { line, before, during } = views[id];
            lines[line] == lines[view.line] && [before, during, view.during] == [view.before; 3]
        };
        let id = previous.filter(is_same).unwrap_or_else(|| views.push(view));
        *previous.insert(id)
    }

    fn pieces(&mut self, line: LineId, contents: &Contents) -> List<Piece> {
        let mut pieces = std::mem::take(&mut self.scratch);
        pieces.clear();
        pieces.extend(self.body.bindings[self.function.lines[line].bindings].iter().map(|&binding| {
            let Binding { local, offset, size, .. } = binding;
            Piece { local, offset, size, spot: self.spot(binding, contents).unwrap_or(Spot::Nowhere) }
        }));
        pieces.sort_unstable_by_key(|piece| (piece.local, piece.offset));
        if self.code.views.pieces[self.last] != pieces[..] {
            self.last = self.code.views.pieces.add(pieces.iter().copied());
        }
        self.scratch = pieces;
        self.last
    }

    fn spot(&self, binding: Binding, contents: &Contents) -> Option<Spot> {
        let place = |value| contents.places(value, binding.size).next();
        let Binding { source, addend, .. } = self.body.trace(self.function, binding, |value| place(value).is_some());
        let spot = match source {
            Source::Unknown | Source::Contents(_) => return None,
            Source::Constant(bits) => Spot::Constant(bits),
            Source::SlotAddress(slot) if self.function.slots[slot].size == 0 => return None,
            Source::SlotAddress(slot) => Spot::FrameAddress(self.frame.slots[slot]),
            Source::SymbolAddress(symbol, offset) => Spot::SymbolAddress(symbol, offset),
            Source::Value(value) => match place(value)? {
                Place::Register(register) => Spot::Register(M::dwarf_number(register)),
                Place::Slot(slot) => Spot::Frame(self.frame.slots[slot]),
                Place::Incoming(offset) => Spot::Frame(offset as i32),
            },
        };
        if addend == 0 { Some(spot) } else { spot.plus(addend) }
    }
}
