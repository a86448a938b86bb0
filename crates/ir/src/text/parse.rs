//! Functions from text, for tests. It reads all that the printer writes, except for inline assembly
//! and thread-local variables. `;` starts a comment.

use super::Names;
use crate::*;
use base::{HashMap, Id, List};
use std::str::FromStr;

/// Adds the symbols that `text` mentions to `names`. An error quotes the line that it is about.
pub fn parse(text: &str, names: &mut Names) -> Result<Vec<Function>, String> {
    let mut parser = Parser {
        names,
        functions: Vec::new(),
        words: Vec::new(),
        values: HashMap::default(),
        blocks: HashMap::default(),
    };
    for line in text.lines() {
        let code = line.split(';').next().unwrap_or_default().trim_end_matches(':');
        parser.words = code.split([' ', ',', '(', ')', '[', ']', '=']).filter(|word| !word.is_empty()).rev().collect();
        if !parser.words.is_empty() && (parser.line().is_none() || !parser.words.is_empty()) {
            return Err(format!("cannot read the line '{}'", line.trim()));
        }
    }
    Ok(parser.functions)
}

struct Parser<'a> {
    names: &'a mut Names,
    functions: Vec<Function>,
    /// The rest of the line, last word first.
    words: Vec<&'a str>,
    values: HashMap<&'a str, Value>,
    blocks: HashMap<&'a str, Block>,
}

fn is_numbered(word: &str, letter: char) -> bool {
    word.strip_prefix(letter).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

impl<'a> Parser<'a> {
    fn function(&mut self) -> Option<&mut Function> {
        self.functions.last_mut()
    }

    fn current(&mut self) -> Option<&mut BlockData> {
        let function = self.function()?;
        Some(&mut function.blocks[*function.order.last()?])
    }

    /// Takes the next word if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = read(self.words.last()?)?;
        self.words.pop();
        Some(found)
    }

    fn flag(&mut self, name: &str) -> bool {
        self.take(|word| (word == name).then_some(())).is_some()
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.take(|word| word.parse().ok())
    }

    fn line(&mut self) -> Option<()> {
        match *self.words.last()? {
            "function" => self.header(),
            word if word.starts_with("slot") => self.slot(),
            word if is_numbered(word, 'b') => self.label(),
            "jump" | "branch" | "table" | "indirect" | "return" | "unreachable" => self.exit(),
            _ => self.instruction(),
        }
    }

    fn header(&mut self) -> Option<()> {
        self.words.pop();
        let name = self.take(|word| word.strip_prefix('@'))?;
        let mut function = Function::new(Definition::local(self.symbol(name), 1));
        function.parameters.extend(std::iter::from_fn(|| self.take(place)));
        self.functions.push(function);
        (self.values, self.blocks) = Default::default();
        Some(())
    }

    fn slot(&mut self) -> Option<()> {
        self.words.pop();
        let size = self.flag("size").then(|| self.number())??;
        let align = self.flag("align").then(|| self.number())??;
        self.function()?.slots.push(SlotData { size, align, is_buffer: false });
        Some(())
    }

    fn label(&mut self) -> Option<()> {
        let block = self.block()?;
        self.function()?.order.push(block);
        while !self.words.is_empty() {
            let (parameter, ty) = (self.value()?, self.take(Type::named)?);
            self.function()?.values[parameter].ty = ty;
            self.current()?.parameters.push(parameter);
        }
        Some(())
    }

    fn instruction(&mut self) -> Option<()> {
        let (value, ty) = match is_numbered(self.words.last()?, 'v') {
            true => (self.value()?, self.take(Type::named)?),
            false => (self.function()?.add_value(Type::Void, Op::Trap), Type::Void),
        };
        let op = self.computation().or_else(|| self.action())?;
        self.function()?.values[value] = Instruction { op, ty, line: None };
        self.current()?.instructions.push(value);
        Some(())
    }

    fn computation(&mut self) -> Option<Op> {
        Some(if let Some(operator) = self.take(Unary::named) {
            Op::Unary(operator, self.value()?)
        } else if let Some(operator) = self.take(Binary::named) {
            Op::Binary { operator, left: self.value()?, right: self.value()?, no_overflow: self.flag("no_overflow") }
        } else if let Some(condition) = self.take(Condition::named) {
            Op::Compare(condition, self.value()?, self.value()?)
        } else if let Some(operator) = self.take(AtomicOperator::named) {
            Op::AtomicUpdate { operator, address: self.value()?, value: self.value()?, order: self.take(Order::named)? }
        } else {
            Op::Special(self.take(Special::named)?)
        })
    }

    fn action(&mut self) -> Option<Op> {
        Some(match self.words.pop()? {
            "select" => Op::Select { condition: self.value()?, then: self.value()?, otherwise: self.value()? },
            "load" => Op::Load { address: self.value()?, offset: self.number()?, access: self.access() },
            "store" => Op::Store {
                address: self.value()?,
                offset: self.number()?,
                value: self.value()?,
                access: self.access(),
            },
            "copy" => Op::Copy {
                to: self.value()?,
                from: self.value()?,
                size: self.number()?,
                is_volatile: self.flag("volatile"),
            },
            "clear" => Op::Clear { address: self.value()?, size: self.number()?, is_volatile: self.flag("volatile") },
            "prefetch" => {
                Op::Prefetch { address: self.value()?, locality: self.number()?, for_writing: self.flag("for_writing") }
            }
            "atomic_load" => Op::AtomicLoad { address: self.value()?, order: self.take(Order::named)? },
            "atomic_store" => {
                Op::AtomicStore { address: self.value()?, value: self.value()?, order: self.take(Order::named)? }
            }
            "compare_exchange" => {
                let (address, expected, desired) = (self.value()?, self.value()?, self.value()?);
                Op::CompareExchange { address, expected, desired, order: self.take(Order::named)? }
            }
            "fence" => Op::Fence(self.take(Order::named)?),
            "call" => Op::Call { callee: self.value()?, arguments: self.arguments()?, traits: self.call_traits() },
            "result" => Op::Result(self.number()?),
            "allocate" => Op::Allocate(self.value()?),
            "restore_stack" => Op::RestoreStack(self.value()?),
            "trap" => Op::Trap,
            name => {
                let (opcode, mut operands) = (intrinsics::Opcode::named(name)?, [None; 3]);
                for operand in operands.iter_mut().take(opcode.operands().count()) {
                    *operand = Some(self.value()?);
                }
                Op::Intrinsic { opcode, operands, is_pure: !self.flag("volatile") }
            }
        })
    }

    fn access(&mut self) -> Access {
        match self.take(AliasClass::named) {
            Some(class) => Access::typed(class, self.number().unwrap_or(0)),
            None if self.flag("volatile") => Access::VOLATILE,
            None => Access::ANY,
        }
    }

    fn call_traits(&mut self) -> CallTraits {
        let (returns, callee) =
            (self.take(Return::named).unwrap_or(Return::Ordinary), self.take(Callee::named).unwrap_or(Callee::Unknown));
        CallTraits { returns, callee, effect: self.take(Effect::named).unwrap_or(Effect::Writes) }
    }

    fn exit(&mut self) -> Option<()> {
        self.current()?.exit = match self.words.pop()? {
            "jump" => Exit::Jump,
            "branch" => Exit::Branch { condition: self.value()?, hint: self.take(Hint::named).unwrap_or(Hint::None) },
            "table" => {
                let (index, entries) = (self.value()?, std::iter::from_fn(|| self.number()).collect::<Vec<u32>>());
                Exit::Table { index, entries: self.function()?.tables.add(entries) }
            }
            "indirect" => Exit::Indirect { address: self.value()? },
            "return" => Exit::Return(self.arguments()?),
            _ => Exit::Unreachable,
        };
        while let Some(target) = self.block() {
            let arguments = std::iter::from_fn(|| self.value()).collect();
            self.current()?.edges.push(Edge { target, arguments });
        }
        Some(())
    }

    fn arguments(&mut self) -> Option<List<Argument>> {
        let mut arguments = Vec::new();
        while let Some(value) = self.value() {
            arguments.push(Argument { value, place: self.take(place)? });
        }
        Some(self.function()?.arguments.add(arguments))
    }

    fn block(&mut self) -> Option<Block> {
        let name = self.take(|word| is_numbered(word, 'b').then_some(word))?;
        let function = self.functions.last_mut()?;
        Some(*self.blocks.entry(name).or_insert_with(|| function.add_block()))
    }

    fn value(&mut self) -> Option<Value> {
        if let Some(name) = self.take(|word| is_numbered(word, 'v').then_some(word)) {
            let function = self.functions.last_mut()?;
            return Some(*self.values.entry(name).or_insert_with(|| function.add_value(Type::Void, Op::Parameter)));
        }
        let (text, ty) = self.take(|word| word.split_once(':'))?;
        let ty = Type::named(ty)?;
        let op = self.fixed(text, ty)?;
        Some(self.function()?.add_value(ty, op))
    }

    fn fixed(&mut self, text: &str, ty: Type) -> Option<Op> {
        Some(if let Some(address) = text.strip_prefix('@') {
            let (name, offset) = address.split_once('+').unwrap_or((address, "0"));
            let (name, reach) = name.strip_prefix('@').map_or((name, Reach::Direct), |name| (name, Reach::Indirect));
            Op::Address { symbol: self.symbol(name), reach, offset: offset.parse().ok()? }
        } else if let Some(number) = text.strip_prefix("slot") {
            Op::Slot(Slot::new(number.parse().ok()?))
        } else if let Some(digits) = text.strip_prefix("0x") {
            let (high, low) = digits.split_at_checked(digits.len().saturating_sub(32))?;
            let halves = [u128::from_str_radix(low, 16).ok()?, u128::from_str_radix(&format!("0{high}"), 16).ok()?];
            Op::WideConstant(self.function()?.wide_constants.push(halves))
        } else if text == "undefined" {
            Op::Undefined
        } else {
            Op::Constant(ty.wrap(match ty {
                Type::F32 => text.parse::<f32>().ok()?.to_bits().into(),
                Type::F64 => text.parse::<f64>().ok()?.to_bits() as i64,
                _ => text.parse().ok()?,
            }))
        })
    }

    fn symbol(&mut self, name: &str) -> Symbol {
        let known = self.names.iter().position(|known| known.as_deref() == Some(name.as_bytes()));
        known.map_or_else(|| self.names.push(Some(name.as_bytes().into())), Symbol::new)
    }
}

fn place(word: &str) -> Option<Place> {
    Some(match word.split('+').collect::<Vec<_>>()[..] {
        ["stack", offset] => Place::Stack(offset.parse().ok()?),
        ["object", offset, size] => Place::Object { offset: offset.parse().ok()?, size: size.parse().ok()? },
        _ => Place::Register(word.strip_prefix('r')?.parse().ok()?),
    })
}
