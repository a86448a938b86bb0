//! What is the same about `asm` statements on every machine.
//!
//! Operands are given machine registers during selection, so that to the allocator a statement looks like a call
//! with a convention of its own. Its template is filled in when it is written out.

use crate::code::{Code, Implicit};
use crate::frame::{self, Frame};
use crate::machine::Machine;
use crate::register::{Register, Registers};
use crate::select::Selector;
use crate::unit::Unit;
use base::{Error, List};
use ir::{Argument, Assembly, AssemblyId, AssemblyOperand, Function, Op, Value};

/// What is wrong with a statement.
pub type Outcome<T> = Result<T, &'static str>;

pub const IMPOSSIBLE: &str = "impossible constraint in 'asm'";
const TOO_MANY: &str = "'asm' operands need more registers than there are";

pub fn error(assembly: &Assembly, problem: &str) -> Error {
    let (file, line) = &assembly.origin;
    base::stderr::print(format!("{}:{line}: error: {problem}\n", String::from_utf8_lossy(file)));
    Error::Reported
}

/// The name of the register that a register variable asks for.
pub fn named_by(operand: &AssemblyOperand) -> Option<&str> {
    operand.letters.strip_prefix('{')?.strip_suffix('}')
}

/// The output whose place an input shares.
pub fn tied_to(operand: &AssemblyOperand) -> Option<usize> {
    let digits = operand.letters.trim_matches(|letter: char| !letter.is_ascii_digit());
    digits.parse().ok().filter(|_| named_by(operand).is_none())
}

/// The operands in the order that they get their places: the choosiest first, and tied inputs last.
pub fn serving_order<Freedom: Ord>(assembly: &Assembly, freedom: impl Fn(&AssemblyOperand) -> Freedom) -> Vec<usize> {
    let mut order: Vec<usize> = (0..assembly.operands.len()).collect();
    let rank = |operand| (tied_to(operand).is_some(), freedom(operand));
    order.sort_by_key(|&index| rank(&assembly.operands[index]));
    order
}

/// Whether an operand's register is spoken for as the statement begins.
pub fn is_needed_early(assembly: &Assembly, index: usize) -> bool {
    let operand = &assembly.operands[index];
    operand.is_read || operand.is_early || assembly.operands.iter().any(|other| tied_to(other) == Some(index))
}

/// The registers that are spoken for as a statement begins, and as it ends.
pub struct Pool {
    before: Registers,
    pub after: Registers,
    /// Those that the prologue would have to save.
    costly: Registers,
    /// Those of global variables, which an operand gets only by asking for just that one.
    reserved: Registers,
}

impl Pool {
    /// Starts with the clobbers. Besides registers, they may name what is `idle`: no value is ever kept there.
    pub fn new<M: Machine>(
        function: &Function,
        assembly: &Assembly,
        named: impl Fn(&str) -> Option<Registers>,
        idle: &[&str],
    ) -> Outcome<Pool> {
        let is_idle = |name: &str| {
            let stem = name.trim_matches(|letter: char| !letter.is_ascii_alphabetic());
            ["memory", "cc"].iter().chain(idle).any(|&known| known == stem || known == name)
        };
        let clobbered = assembly.clobbers.iter().try_fold(Registers::EMPTY, |all, name| match named(name) {
            Some(registers) => Ok(all | registers),
            None if is_idle(name) => Ok(all),
            None => Err("unknown register name in the clobbers of 'asm'"),
        })?;
        Ok(Pool { before: clobbered, after: clobbered, costly: M::PRESERVED, reserved: frame::reserved::<M>(function) })
    }

    /// What an operand cannot have, if it could otherwise have any of `allowed`.
    fn taken(&self, allowed: Registers, reads: bool, writes: bool) -> Registers {
        let sets = [(reads, self.before), (writes, self.after), (allowed.0.count_ones() > 1, self.reserved)];
        sets.into_iter().filter(|&(counts, _)| counts).fold(Registers::EMPTY, |all, (_, set)| all | set)
    }

    /// The first of two neighbouring registers.
    pub fn take_pair(&mut self, firsts: Registers, reads: bool, writes: bool) -> Outcome<Register> {
        let taken = self.taken(firsts, reads, writes);
        let free = firsts & !Registers(taken.0 | taken.0 >> 1);
        if free.is_empty() && !firsts.is_empty() {
            return Err(TOO_MANY);
        }
        let first = self.take(free, reads, writes)?;
        self.take(Registers::of(&[Register(first.0 + 1)]), reads, writes).map(|_| first)
    }

    pub fn take(&mut self, allowed: Registers, reads: bool, writes: bool) -> Outcome<Register> {
        let free = allowed & !self.taken(allowed, reads, writes);
        // Sharing a register between an input and an output is allowed, but kept as a last resort.
        let untouched = free & !self.before & !self.after;
        let register = [untouched & !self.costly, untouched, free].into_iter().find_map(Registers::first);
        let register = register.ok_or(if allowed.is_empty() { IMPOSSIBLE } else { TOO_MANY })?;
        [(reads, &mut self.before), (writes, &mut self.after)]
            .into_iter()
            .filter(|(is_used, _)| *is_used)
            .for_each(|(_, set)| set.insert(register));
        Ok(register)
    }
}

impl<M: Machine> Selector<'_, M> {
    /// Has `select` find places for a statement's operands, and reports it if there are none.
    pub fn assembly(
        &mut self,
        id: AssemblyId,
        arguments: List<Argument>,
        select: impl FnOnce(&mut Self, AssemblyId, &[Value]) -> Outcome<()>,
    ) {
        let values: Vec<Value> = self.function.arguments[arguments].iter().map(|argument| argument.value).collect();
        if let Err(problem) = select(self, id, &values) {
            self.results.clear();
            self.error.get_or_insert(error(&self.function.assemblies[id], problem));
        }
    }

    /// Says which registers the statement that was just written reads and writes.
    pub fn statement_uses(&mut self, id: AssemblyId, reads: Registers, pool: &Pool) {
        self.implies(Implicit { reads, writes: pool.after });
        if (reads | pool.after).contains(M::FRAME_POINTER) {
            self.code.needs.frame_pointer_taken_by = Some(id);
        }
    }
}

/// A statement may have the frame pointer's register only if nothing is found through it.
pub fn check_frame_pointer<M: Machine>(function: &Function, code: &Code<M>, frame: &Frame) -> base::Result<()> {
    let is_relied_on = !M::PREFERS_STACK_POINTER || code.needs.moves_stack || code.needs.frame_pointer;
    match code.needs.frame_pointer_taken_by.filter(|_| frame.has_frame_pointer && is_relied_on) {
        Some(id) => Err(error(&function.assemblies[id], "the frame pointer cannot be used in 'asm' here")),
        None => Ok(()),
    }
}

/// An operand's op, with a constant that was added to an address made part of that address.
pub fn fixed_op(function: &Function, value: Value) -> Op {
    if let Op::Binary { operator: ir::Binary::Add, left, right, .. } = function.op(value)
        && let Op::Address { symbol, reach, offset: 0 } = function.op(left)
        && let Some(Ok(offset)) = function.constant(right).map(i32::try_from)
    {
        return Op::Address { symbol, reach, offset };
    }
    function.op(value)
}

/// A constant or an address, with no mark before it.
pub fn fixed_text(function: &Function, value: Value, modifier: Option<u8>, unit: &mut Unit) -> Vec<u8> {
    match fixed_op(function, value) {
        Op::Address { symbol, offset: 0, .. } => unit.spelling(symbol),
        Op::Address { symbol, offset, .. } => [unit.spelling(symbol), format!("{offset:+}").into()].concat(),
        Op::Constant(number) if modifier == Some(b'n') => number.wrapping_neg().to_string().into(),
        _ => function.constant(value).unwrap_or(0).to_string().into(),
    }
}

/// One copy of a statement's text.
pub struct Template<'a> {
    pub assembly: &'a Assembly,
    /// What `%=` gives.
    pub unique: usize,
    /// `{att|intel}` offers a piece in each of x86's syntaxes.
    pub has_choices: bool,
}

impl Template<'_> {
    /// `spell` is given an operand's number, and the letter that says how to write it.
    pub fn fill(&self, mut spell: impl FnMut(usize, Option<u8>) -> Option<Vec<u8>>) -> Outcome<Vec<u8>> {
        let (mut rest, mut text) = (&self.assembly.template[..], Vec::new());
        let (mut in_choice, mut is_skipping) = (false, false);
        while let Some(&byte) = rest.split_off_first() {
            match byte {
                _ if self.assembly.is_basic => text.push(byte),
                b'{' if self.has_choices => in_choice = true,
                b'|' if in_choice => is_skipping = true,
                b'}' if in_choice => (in_choice, is_skipping) = (false, false),
                _ if is_skipping => {}
                b'%' => text.extend(self.escape(&mut rest, &mut spell)?),
                _ => text.push(byte),
            }
        }
        Ok(text)
    }

    /// What follows a `%`: an operand's number, perhaps after a letter.
    fn escape(&self, rest: &mut &[u8], spell: impl FnOnce(usize, Option<u8>) -> Option<Vec<u8>>) -> Outcome<Vec<u8>> {
        let modifier = match rest.first() {
            Some(b'0'..=b'9') => None,
            _ => rest.split_off_first().copied(),
        };
        match modifier {
            Some(literal @ (b'%' | b'{' | b'|' | b'}')) => return Ok(vec![literal]),
            Some(b'=') => return Ok(self.unique.to_string().into()),
            Some(b'~' | b';' | b'^' | b'!' | b'?') => return Ok(Vec::new()),
            _ => {}
        }
        let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count()).unwrap_or_default();
        let number: usize =
            String::from_utf8_lossy(digits).parse().map_err(|_| "invalid 'asm': operand number missing after '%'")?;
        let operands = &self.assembly.operands;
        if number < operands.len() {
            return spell(number, modifier).ok_or("invalid 'asm': the modifier does not suit its operand");
        }
        // gcc counts each "+" operand twice before it comes to the labels.
        let doubled = operands.iter().filter(|operand| operand.is_read && operand.is_written).count();
        match number.checked_sub(operands.len() + doubled) {
            Some(label) if label < self.assembly.labels.into() => {
                Ok(format!(".Lasm{}_{}", self.unique, label + 1).into())
            }
            _ => Err("invalid 'asm': operand number out of range"),
        }
    }

    /// A jump to a label stays inside the statement, which tells the code after it where to go. `report` writes
    /// instructions that leave a number in a register, and then go to a label.
    pub fn landings(&self, report: impl Fn(u8, &str) -> String) -> String {
        let end = format!(".Lasm{}", self.unique);
        let landings =
            (0..=self.assembly.labels).map(|number| format!("\n{end}_{number}:\n\t{}", report(number, &end)));
        landings.chain([format!("\n{end}:")]).collect()
    }
}
