//! Registers by name: with a `%`, without one, or through a symbol that stands for one.

use crate::parse::cursor::{Cursor, parse_digits, show};
use crate::parse::{DEEPEST_EXPRESSION, Parser};
use base::{Result, error};
use isa::x86::{Mode, Register, RegisterClass};

impl Parser<'_> {
    /// Takes a register, if there is one here. In Intel syntax, parentheses around it mean nothing.
    #[inline]
    pub(crate) fn x86_register(&self, cursor: &mut Cursor) -> Option<Register> {
        if self.state.x86.is_intel { self.enclosed_register(cursor) } else { self.bare_register(cursor) }
    }

    fn enclosed_register(&self, cursor: &mut Cursor) -> Option<Register> {
        cursor.attempt(|cursor| {
            let depth = (0..DEEPEST_EXPRESSION).take_while(|_| cursor.eat(b'(')).count();
            self.bare_register(cursor).filter(|_| (0..depth).all(|_| cursor.eat(b')')))
        })
    }

    #[inline]
    fn bare_register(&self, cursor: &mut Cursor) -> Option<Register> {
        let state = &self.state.x86;
        cursor.attempt(|cursor| {
            let has_prefix = cursor.eat(b'%');
            if !has_prefix && !state.has_named_registers() {
                return None;
            }
            let name = cursor.word();
            let own = Register::named(name)
                .filter(|register| (has_prefix || state.is_naked) && register.exists_in(self.out.x86_mode));
            match own {
                Some(top) if top.class == RegisterClass::X87 && cursor.eat(b'(') => {
                    let number = parse_digits(cursor.word(), 10).filter(|&number| number < 8 && cursor.eat(b')'))?;
                    Some(Register { number: number as u8, ..top })
                }
                _ => own.or_else(|| state.aliases.get(name).copied()),
            }
        })
    }

    pub(super) fn expect_register(&self, cursor: &mut Cursor) -> Result<Register> {
        self.x86_register(cursor).ok_or_else(|| match cursor.eat(b'%') {
            true => error!("bad register name `%{}'", show(cursor.word())),
            false => cursor.expected("a register"),
        })
    }

    /// For `.cfi_*`, where no `%` is needed: if there is a register here, its DWARF number.
    pub(crate) fn x86_frame_register(&self, cursor: &mut Cursor) -> Option<Option<u16>> {
        let mode = crate::x86::mode(self.out.machine.word_size);
        cursor.attempt(|cursor| {
            if cursor.peek().is_ascii_digit() {
                return None;
            } else if let Some(register) = self.x86_register(cursor) {
                return Some(register.dwarf_number(mode));
            }
            cursor.eat(b'%');
            match cursor.word() {
                b"rflags" | b"eflags" => Some(Some(if mode == Mode::Bits64 { 49 } else { 9 })),
                b"fs.base" => Some(Some(58)),
                b"gs.base" => Some(Some(59)),
                b"mxcsr" => Some(Some(if mode == Mode::Bits64 { 64 } else { 39 })),
                name => Register::named(name).map(|register| register.dwarf_number(mode)),
            }
        })
    }

    /// Makes `name` stand for the register that comes next, if one does.
    pub(crate) fn x86_register_alias(&mut self, name: &[u8], cursor: &mut Cursor) -> bool {
        let register = self.enclosed_register(cursor);
        match register {
            Some(register) => _ = self.state.x86.aliases.insert(name.into(), register),
            None => _ = self.state.x86.aliases.remove(name),
        }
        register.is_some()
    }
}
