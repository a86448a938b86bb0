//! Location expressions: little programs for a stack machine, which leave a variable's address on the stack,
//! or else name its register or compute its value. Each method adds to [`Writer::expression`].

use super::Writer;
use super::locations::{Piece, Spot};
use crate::frame::Frame;
use crate::unit::Unit;
use gimli::constants::*;
use ir::debug::{Home, Reach};
use ir::{Function, Level, Place};
use isa::{Modifier, Value};

impl Writer {
    fn operation(&mut self, operation: DwOp) {
        self.expression.byte(operation.0);
    }

    /// The frame's base is the CFA, which the unwind table can find from any instruction.
    fn in_frame(&mut self, offset: i32) {
        self.operation(DW_OP_fbreg);
        self.expression.signed(offset.into());
    }

    fn symbol_address(&mut self, symbol: ir::Symbol, offset: i32, unit: &mut Unit) -> Option<()> {
        self.is_defined.get(symbol).filter(|&&is_defined| is_defined)?;
        self.operation(DW_OP_addr);
        self.expression.value(self.format.word_size, Value::symbol(unit.symbol(symbol)).plus(offset.into()), None);
        Some(())
    }

    /// Like the next, it adds nothing and gives `None` if the variable is nowhere.
    pub(super) fn static_address(&mut self, home: Home, unit: &mut Unit) -> Option<()> {
        match home {
            Home::Static(symbol) => self.symbol_address(symbol, 0, unit),
            // GNU as has no way to write such an offset there.
            Home::ThreadLocal(_) if self.format.architecture == target::Architecture::Aarch64 => None,
            Home::ThreadLocal(symbol) if self.is_defined.get(symbol) == Some(&true) => {
                let offset = Value { modifier: Modifier::DtpOff, ..Value::symbol(unit.symbol(symbol)) };
                self.operation(if self.format.word_size == 8 { DW_OP_const8u } else { DW_OP_const4u });
                self.expression.value(self.format.word_size, offset, None);
                self.operation(DW_OP_form_tls_address);
                Some(())
            }
            _ => None,
        }
    }

    pub(super) fn address(
        &mut self,
        home: Home,
        reach: Reach,
        function: &Function,
        frame: &Frame,
        unit: &mut Unit,
    ) -> Option<()> {
        match home {
            // A slot that has been promoted is left with no size.
            Home::Slot(slot) if function.slots[slot].size == 0 && function.traits.level > Level::None => return None,
            Home::Slot(slot) => self.in_frame(frame.slots[slot]),
            Home::At(address) => {
                let index = function.blocks[function.entry()].parameter_index(address)?;
                let Place::Object { offset, .. } = function.parameters[index] else { return None };
                self.in_frame(offset as i32);
            }
            Home::Static(_) | Home::ThreadLocal(_) => self.static_address(home, unit)?,
        }
        match reach {
            Reach::Direct => {}
            Reach::Indirect => self.operation(DW_OP_deref),
            Reach::Aligned(align) => {
                self.operation(DW_OP_plus_uconst);
                self.expression.unsigned(u64::from(align) - 1);
                self.operation(DW_OP_consts);
                self.expression.signed(-i64::from(align));
                self.operation(DW_OP_and);
            }
        }
        Some(())
    }

    /// A variable that is not in its home. Any bytes that the pieces leave out are optimized out.
    pub(super) fn pieces(&mut self, pieces: &[Piece], size: u64, reach: Reach, unit: &mut Unit) {
        let mut known = pieces.iter().filter(|piece| piece.spot != Spot::Nowhere).peekable();
        match (known.peek(), reach) {
            (Some(&&Piece { offset: 0, spot, .. }), Reach::Indirect) => _ = self.value(spot, unit),
            (Some(only), Reach::Direct) if only.offset == 0 && u64::from(only.size) >= size => {
                self.spot(only.spot, unit)
            }
            (Some(_), Reach::Direct) => {
                let mut end = 0;
                for piece in known {
                    self.piece(u64::from(piece.offset) - end);
                    self.spot(piece.spot, unit);
                    self.piece(piece.size.into());
                    end = u64::from(piece.offset) + u64::from(piece.size);
                }
                self.piece(size.saturating_sub(end));
            }
            _ => {}
        }
    }

    /// Ends a piece of the variable, which is unknown if nothing has been said of it.
    fn piece(&mut self, size: u64) {
        if size > 0 {
            self.operation(DW_OP_piece);
            self.expression.unsigned(size);
        }
    }

    fn spot(&mut self, spot: Spot, unit: &mut Unit) {
        match spot {
            Spot::Register(number) => self.register(number, DW_OP_reg0, DW_OP_regx),
            Spot::Frame(offset) => self.in_frame(offset),
            _ => self.value(spot, unit).into_iter().for_each(|()| self.operation(DW_OP_stack_value)),
        }
    }

    /// Pushes the word that is at the spot.
    fn value(&mut self, spot: Spot, unit: &mut Unit) -> Option<()> {
        match spot {
            Spot::Nowhere => return None,
            Spot::Register(number) => return self.value(Spot::RegisterPlus(number, 0), unit),
            Spot::RegisterPlus(number, addend) => {
                self.register(number, DW_OP_breg0, DW_OP_bregx);
                self.expression.signed(addend.into());
            }
            Spot::Frame(offset) => {
                self.in_frame(offset);
                self.operation(DW_OP_deref);
            }
            Spot::FramePlus(offset, addend) => {
                self.value(Spot::Frame(offset), unit)?;
                self.value(Spot::Constant(addend.into()), unit)?;
                self.operation(DW_OP_plus);
            }
            Spot::Constant(bits) => {
                self.operation(DW_OP_consts);
                self.expression.signed(bits);
            }
            Spot::FrameAddress(offset) => self.in_frame(offset),
            Spot::SymbolAddress(symbol, offset) => self.symbol_address(symbol, offset, unit)?,
        }
        Some(())
    }

    /// The first 32 registers have operations of their own.
    fn register(&mut self, number: u16, first: DwOp, general: DwOp) {
        if number < 32 {
            return self.operation(DwOp(first.0 + number as u8));
        }
        self.operation(general);
        self.expression.unsigned(number.into());
    }
}
