//! `asm` statements. Here each operand is settled as a value or as an address; the code generator
//! picks the registers and fills in the template.

use crate::abi::Allowed;
use crate::body::Body;
use crate::lines;
use crate::lvalue::Lvalue;
use crate::operand::{Operand, float_type};
use base::diagnostic::Message;
use base::source::Position;
use ir::{Argument, Condition, Hint, Op, Place, Type, Value};
use syntax::tree::{self, ExpressionId, ExpressionKind, Shape};

const UNKNOWN_CONSTRAINT: Message = Message::error("invalid constraint '{}' in 'asm'");
const IMPOSSIBLE_CONSTRAINT: Message =
    Message::error("impossible constraint '{}' in 'asm': the operand fits no register");

const TOO_MANY_OPERANDS: Message = Message::error("more than {} operands and labels in 'asm'");

/// The IR numbers them with a byte. gcc allows 30.
const MAX_OPERANDS: usize = 200;

/// An operand, with its argument, and where its result goes if it has one.
struct Prepared {
    operand: ir::AssemblyOperand,
    argument: Value,
    destination: Option<(Lvalue, tree::Type)>,
}

impl Body<'_> {
    pub(super) fn assembly(&mut self, statement: &tree::Assembly, position: Position) {
        if statement.outputs.len() + statement.inputs.len() + statement.labels.len() > MAX_OPERANDS {
            return self.error(position, TOO_MANY_OPERANDS, &[&MAX_OPERANDS]);
        }
        let outputs = statement.outputs.iter().map(|output| (output, true));
        let all = outputs.chain(statement.inputs.iter().map(|input| (input, false)));
        let Some(prepared) =
            all.map(|(operand, is_output)| self.prepare(operand, is_output)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let assembly = ir::Assembly {
            template: statement.template.clone(),
            is_basic: statement.is_basic,
            operands: prepared.iter().map(|prepared| prepared.operand.clone()).collect(),
            clobbers: statement.clobbers.clone(),
            labels: statement.labels.len() as u8,
            origin: lines::origin(self.context, position),
        };
        self.emit_assembly(assembly, prepared.iter().map(|prepared| prepared.argument));
        let written = (0..)
            .zip(&prepared)
            .filter_map(|(index, prepared)| Some((index, prepared.operand.ty, prepared.destination?)));
        let results: Vec<_> =
            written.map(|(index, ty, destination)| (self.builder.push(ty, Op::Result(index)), destination)).collect();
        let taken =
            (!statement.labels.is_empty()).then(|| self.builder.push(Type::I32, Op::Result(prepared.len() as u8)));
        for (value, (lvalue, ty)) in results {
            match self.types.shape(ty) {
                Shape::Integer { size, .. } if lvalue.bits.is_some() => {
                    let operand = if self.is_double_word(size) { self.uncarried(value) } else { value.into() };
                    self.store(lvalue, ty, operand)
                }
                _ => self.builder.store(lvalue.address, lvalue.offset, value, lvalue.raw_access()),
            }
        }
        if let Some(taken) = taken {
            self.follow_assembly_jump(taken, &statement.labels);
        }
    }

    /// Goes to the label whose number, from 1, is `taken`; or carries on if that is 0.
    fn follow_assembly_jump(&mut self, taken: Value, labels: &[tree::LabelId]) {
        for (number, &label) in (1..).zip(labels) {
            let (jump, next) = (self.builder.new_block(), self.builder.new_block());
            let is_taken = self.builder.compare_with(Condition::Equal, taken, number);
            self.builder.branch(is_taken, jump, next, Hint::Unlikely);
            self.builder.start(jump);
            self.goto(label);
            self.builder.start(next);
        }
    }

    pub fn emit_assembly(&mut self, assembly: ir::Assembly, arguments: impl IntoIterator<Item = Value>) {
        let function = &mut self.builder.function;
        let arguments =
            function.arguments.add(arguments.into_iter().map(|value| Argument { value, place: Place::Stack(0) }));
        let id = function.assemblies.push(assembly);
        self.builder.effect(Op::Assembly { id, arguments });
    }

    fn prepare(
        &mut self,
        &tree::AssemblyOperand { ref constraint, value: id }: &tree::AssemblyOperand,
        is_output: bool,
    ) -> Option<Prepared> {
        let tree::Expression { ty, position, .. } = self.tree.expressions[id];
        let letters: String = constraint.chars().filter(|letter| !"=+&%?!*#, ".contains(*letter)).collect();
        let letters = self.abi.shorten_constraints(letters);
        let Some(allowed) = self.allowed_by(&letters) else {
            self.error(position, UNKNOWN_CONSTRAINT, &[constraint]);
            return None;
        };
        let is_pair = self.word == Type::I64 && self.types.size(ty) == 16 && !allowed.memory;
        let register_type = self
            .register_type(ty)
            .or(is_pair.then_some(Type::V128))
            .filter(|_| allowed.register || allowed.constant && !allowed.memory);
        if register_type.is_none() && !allowed.memory {
            self.error(position, IMPOSSIBLE_CONSTRAINT, &[constraint]);
            return None;
        }
        let is_read = !is_output || constraint.contains('+');
        let lvalue = (is_output || register_type.is_none()).then(|| self.lvalue(id));
        let argument = match (register_type, lvalue) {
            (None, Some(lvalue)) => self.address_of(lvalue),
            (Some(register), _) if !is_read => self.builder.function.add_value(register, Op::Undefined),
            _ => {
                let operand = match lvalue {
                    Some(lvalue) => self.load(lvalue, ty),
                    None => self.value(id),
                };
                self.in_register(operand, ty, register_type?)
            }
        };
        let letters = self.named_register(id).filter(|_| allowed.register).unwrap_or(letters);
        let (in_memory, is_early) = (register_type.is_none(), constraint.contains('&'));
        let operand = ir::AssemblyOperand {
            letters,
            in_memory,
            is_read,
            is_written: is_output,
            is_early,
            ty: register_type.unwrap_or(self.word),
        };
        Some(Prepared {
            operand,
            argument,
            destination: lvalue.filter(|_| is_output && !in_memory).map(|lvalue| (lvalue, ty)),
        })
    }

    fn allowed_by(&self, letters: &str) -> Option<Allowed> {
        let of = |letter| match letter {
            b'r' | b'p' | b'0'..=b'9' => Some(Allowed { register: true, ..Allowed::default() }),
            b'm' | b'o' | b'V' | b'<' | b'>' => Some(Allowed { memory: true, ..Allowed::default() }),
            b'i' | b'n' | b's' | b'E' | b'F' => Some(Allowed { constant: true, ..Allowed::default() }),
            b'g' | b'X' => Some(Allowed { register: true, memory: true, constant: true }),
            _ => self.abi.constraint(letter),
        };
        if letters.is_empty() || letters.starts_with("@cc") {
            return of(b'r');
        }
        letters.bytes().try_fold(Allowed::default(), |all, letter| {
            let one = of(letter)?;
            Some(Allowed {
                register: all.register | one.register,
                memory: all.memory | one.memory,
                constant: all.constant | one.constant,
            })
        })
    }

    fn register_type(&self, ty: tree::Type) -> Option<Type> {
        match (self.types.shape(ty), self.types.size(ty)) {
            (Shape::Float(format), _) => Some(float_type(format)),
            (Shape::Vector, 32) => self.vector_register(ty),
            (Shape::Vector | Shape::Integer { .. }, 16) if self.word == Type::I64 || self.widest_vector() > 0 => {
                Some(Type::V128)
            }
            (_, size @ (1 | 2 | 4 | 8)) => {
                Some(if self.is_double_word(size as u8) { Type::F64 } else { Type::integer(size as u32) })
            }
            _ => None,
        }
    }

    pub fn in_register(&mut self, operand: Operand, ty: tree::Type, register: Type) -> Value {
        if matches!(operand, Operand::Scalar(_)) || matches!(operand, Operand::Pair(..)) && register == Type::F64 {
            return self.carried(operand);
        }
        let lvalue = self.in_memory(operand, ty);
        self.builder.load(register, lvalue.address, lvalue.offset, lvalue.raw_access())
    }

    /// The register of a variable declared as `register long x asm("r10")`, in braces.
    fn named_register(&self, id: ExpressionId) -> Option<String> {
        let local = match self.tree.expressions[id].kind {
            ExpressionKind::Local(local) => local,
            ExpressionKind::Register(variable) => return Some(self.register_constraint(variable)),
            _ => return None,
        };
        let name = self.unit.text(self.tree.locals[local].register?);
        Some(format!("{{{}}}", String::from_utf8_lossy(name)))
    }
}
