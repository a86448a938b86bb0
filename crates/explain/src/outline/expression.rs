//! Outlines of expressions.

use super::{Form, Node, Outliner, quoted};
use base::List;
use base::source::Position;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Half, Quad, X87DoubleExtended};
use syntax::tree::*;
use target::FloatFormat;

impl Outliner<'_> {
    pub(super) fn expression(&mut self, id: ExpressionId) -> Node {
        let expression = self.unit.bodies.expressions[id];
        let (form, label, operands) = self.describe(id, expression);
        let mut children: Vec<Node> = operands.into_iter().map(|operand| self.expression(operand)).collect();
        let mut ty = self.type_name(expression.ty);
        match expression.kind {
            ExpressionKind::CompoundLiteral { initializers, .. } => children = self.initializers(initializers),
            ExpressionKind::Block { statements, .. } => _ = children.splice(..0, self.statements(statements)),
            ExpressionKind::Update { computation, .. } if self.type_name(computation) != ty => {
                ty += &format!(", by way of {}", self.type_name(computation));
            }
            _ => {}
        }
        Node { form, label, ty, position: expression.position, children }
    }

    /// An expression's form, its label and its operands.
    fn describe(&self, id: ExpressionId, expression: Expression) -> (Form, String, Vec<ExpressionId>) {
        use ExpressionKind::*;
        let (unit, Expression { kind, ty, flags, .. }) = (self.unit, expression);
        let infix = |operator: &str, left, right| (Form::Infix, operator.into(), vec![left, right]);
        let prefix = |operator: &str, operand| (Form::Prefix, operator.into(), vec![operand]);
        let leaf = |form, label| (form, label, Vec::new());
        match kind {
            Integer(_) | WideConstant(_) => {
                let written = expression.origin.filter(|_| !flags.has(Flags::SIZE.and(Flags::CAST)));
                let form = if written.is_some() { Form::ConvertedConstant } else { Form::Constant };
                (form, self.number(unit.constant(id).unwrap_or(0), ty), written.into_iter().collect())
            }
            String(string) => leaf(Form::Constant, quoted(unit.text(string))),
            Local(local) => leaf(Form::Name, self.local_name(local)),
            Symbol(symbol) | Register(symbol) => leaf(Form::Name, self.symbol_name(symbol)),
            LabelAddress(label) => leaf(Form::Constant, format!("&&{}", self.name(unit.bodies.labels[label].name))),
            Dereference(address) => match unit.bodies.expressions[address].kind {
                PointerOffset { pointer, index, .. } if flags.has(Flags::SUBSCRIPT) => {
                    (Form::Subscript, "[ ]".into(), vec![pointer, index])
                }
                _ => prefix("*", address),
            },
            Member { record, field } => self.member(record, field),
            CompoundLiteral { .. } => leaf(Form::List, "{ }".into()),
            ComplexPart { operand, imaginary } => prefix(if imaginary { "__imag__ " } else { "__real__ " }, operand),
            AddressOf(operand) => self.address(expression, operand),
            Convert(operand) | Reinterpret(operand) if flags.has(Flags::CAST) => {
                (Form::Cast, "cast".into(), vec![operand])
            }
            Convert(operand) => (Form::Conversion, "convert".into(), vec![operand]),
            Reinterpret(operand) => (Form::Conversion, "reinterpret".into(), vec![operand]),
            Splat(operand) => (Form::Conversion, "fill lanes".into(), vec![operand]),
            Unary(UnaryOperator::Negate, operand) => prefix("-", operand),
            Unary(UnaryOperator::Complement, operand) => prefix("~", operand),
            Unary(UnaryOperator::Not, operand) => prefix("!", operand),
            Binary(operator, left, right) => infix(operator.spelling(), left, right),
            Compare(comparison, left, right) => infix(comparison.spelling(), left, right),
            And(left, right) => infix("&&", left, right),
            Or(left, right) => infix("||", left, right),
            Comma(left, right) => infix(",", left, right),
            Conditional { condition, then, otherwise } => {
                (Form::Conditional, "? :".into(), vec![condition, then, otherwise])
            }
            PointerOffset { pointer, index, subtract } => infix(if subtract { "-" } else { "+" }, pointer, index),
            PointerDifference(left, right) => infix("-", left, right),
            Assign { target, value } => infix("=", target, value),
            Update { operator, target, postfix: true, .. } => {
                (Form::Postfix, operator.spelling().repeat(2), vec![target])
            }
            Update { operator, target, value, .. } => infix(&format!("{}=", operator.spelling()), target, value),
            Call { callee, arguments } => {
                (Form::Call, "call".into(), [&[callee], &unit.bodies.expression_lists[arguments]].concat())
            }
            Builtin { builtin, arguments } => {
                (Form::Builtin, builtin_name(builtin), unit.bodies.expression_lists[arguments].into())
            }
            Block { result, .. } => (Form::StatementExpression, "({ })".into(), result.into_iter().collect()),
            Error => leaf(Form::Error, "<error>".into()),
        }
    }

    fn member(&self, record: ExpressionId, field: FieldId) -> (Form, String, Vec<ExpressionId>) {
        let (name, record_node) = (self.name(self.unit.types.fields[field].name), self.unit.bodies.expressions[record]);
        match record_node.kind {
            ExpressionKind::Dereference(pointer) if !record_node.flags.has(Flags::SUBSCRIPT) => {
                (Form::Postfix, format!("->{name}"), vec![pointer])
            }
            _ => (Form::Postfix, format!(".{name}"), vec![record]),
        }
    }

    /// An `&` that was written has a position of its own.
    fn address(&self, address: Expression, operand: ExpressionId) -> (Form, String, Vec<ExpressionId>) {
        let (Expression { ty, position, .. }, types) = (self.unit.bodies.expressions[operand], &self.unit.types);
        let decays = position == address.position && (types.is_array(ty) || types.is_function(ty));
        if decays { (Form::Decay, "decay".into(), vec![operand]) } else { (Form::Prefix, "&".into(), vec![operand]) }
    }

    pub(super) fn number(&self, bits: u128, ty: Type) -> String {
        match self.unit.types.shape(ty) {
            Shape::Float(FloatFormat::Half) => Half::from_bits(bits).to_string(),
            Shape::Float(FloatFormat::Single) => format!("{:?}", f32::from_bits(bits as u32)),
            Shape::Float(FloatFormat::Double) => format!("{:?}", f64::from_bits(bits as u64)),
            Shape::Float(FloatFormat::Extended) => X87DoubleExtended::from_bits(bits).to_string(),
            Shape::Float(FloatFormat::Quad) => Quad::from_bits(bits).to_string(),
            Shape::Integer { bits: width, signed: true, .. } => {
                let unused = 128 - u32::from(width);
                ((bits << unused) as i128 >> unused).to_string()
            }
            _ => bits.to_string(),
        }
    }

    pub(super) fn initial_value(&mut self, ty: Type, position: Position, list: List<Initializer>) -> Node {
        let (unit, types) = (self.unit, &self.unit.types);
        match unit.bodies.initializers[list] {
            [only] if types.is_scalar(ty) || types.size(unit.bodies.expressions[only.value].ty) == types.size(ty) => {
                self.expression(only.value)
            }
            _ => Node { ty: self.type_name(ty), ..Node::new(Form::List, "{ }", position, self.initializers(list)) },
        }
    }

    /// The parser has turned designators into offsets.
    fn initializers(&mut self, list: List<Initializer>) -> Vec<Node> {
        let unit = self.unit;
        let outline = |initializer: &Initializer| {
            let value = self.expression(initializer.value);
            let label = match initializer.bit_field {
                Some(field) => format!(".{} = ", self.name(unit.types.fields[field].name)),
                None => format!("[byte {}] = ", initializer.offset),
            };
            Node::new(Form::Prefix, label, value.position, vec![value])
        };
        unit.bodies.initializers[list].iter().map(outline).collect()
    }
}

fn builtin_name(builtin: Builtin) -> String {
    match builtin {
        Builtin::Intrinsic(intrinsic) => intrinsic.name().into(),
        _ => format!("builtin<{builtin:?}>"),
    }
}
