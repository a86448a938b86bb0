//! The typed tree as labelled nodes, which outlive the parser's and can be drawn or written as C.

mod expression;
mod statement;
mod text;

use base::HashMap;
use base::name::{Name, Names};
use base::source::Position;
use syntax::tree::{Contents, Data, Definition, FunctionId, LabelId, SymbolId, Type, Unit};

pub struct Node {
    pub form: Form,
    pub label: String,
    /// Empty for a statement.
    pub ty: String,
    pub position: Position,
    pub children: Vec<Node>,
}

/// How a node is written around its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Name,
    Constant,
    /// A constant that the parser converted. Its child is the one that was written.
    ConvertedConstant,
    Prefix,
    Postfix,
    Infix,
    Subscript,
    Conditional,
    Call,
    /// The label, then the children in parentheses.
    Builtin,
    /// The children in braces.
    List,
    Cast,
    /// A conversion that C makes without being asked.
    Conversion,
    /// A function or a string standing for its address.
    Decay,
    StatementExpression,
    Error,

    /// The label, any operands, and a semicolon.
    Statement,
    /// Its child, if it has one, is the initial value.
    Declaration,
    Label,
    Block,
    If,
    /// `while` or `switch`: the label, an expression and a body.
    Guarded,
    For,
    DoWhile,
    /// Its children are its parameters, then its body.
    Function,
}

impl Form {
    /// What decides the node's colour in a picture.
    pub fn role(self) -> &'static str {
        use Form::*;
        match self {
            Name => "name",
            Constant => "constant",
            ConvertedConstant | Conversion | Decay => "implicit",
            Prefix | Postfix | Infix | Subscript | Conditional | Call | Builtin | List | Cast => "operator",
            Error => "error",
            Declaration | Function => "definition",
            StatementExpression | Statement | Label | Block | If | Guarded | For | DoWhile => "statement",
        }
    }
}

impl Node {
    fn new(form: Form, label: impl Into<String>, position: Position, children: Vec<Node>) -> Node {
        Node { form, label: label.into(), ty: String::new(), position, children }
    }

    /// Visits every node before its children, with its parent's number in that order.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Node, Option<usize>)) {
        let (mut waiting, mut count) = (vec![(self, None)], 0);
        while let Some((node, parent)) = waiting.pop() {
            visit(node, parent);
            waiting.extend(node.children.iter().rev().map(|child| (child, Some(count))));
            count += 1;
        }
    }
}

/// One definition at file scope.
pub struct Tree {
    pub name: String,
    pub root: Node,
}

struct Outliner<'a> {
    unit: &'a Unit,
    names: &'a Names,
    /// A `case` label knows nothing of its value, which is kept in the `switch`.
    cases: HashMap<LabelId, String>,
}

pub fn of_definition(unit: &Unit, names: &Names, definition: Definition) -> Tree {
    let mut outliner = Outliner { unit, names, cases: HashMap::default() };
    match definition {
        Definition::Function(id) => {
            Tree { name: outliner.symbol_name(unit.functions[id].symbol), root: outliner.function(id) }
        }
        Definition::Variable(id) => Tree { name: outliner.symbol_name(id), root: outliner.symbol(id) },
        Definition::Assembly(text, position) => {
            let template = Node::new(Form::Constant, quoted(unit.text(text)), position, Vec::new());
            Tree { name: "asm".into(), root: Node::new(Form::Builtin, "asm", position, vec![template]) }
        }
    }
}

/// A function or variable that the unit declares and does not define.
pub fn of_declaration(unit: &Unit, names: &Names, id: SymbolId) -> Node {
    Outliner { unit, names, cases: HashMap::default() }.symbol(id)
}

fn quoted(bytes: &[u8]) -> String {
    let escaped = |character: char| match character {
        '\'' | '\u{a0}'.. => character.into(),
        _ => character.to_string().as_bytes().escape_ascii().to_string(),
    };
    let pieces = bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().map(escaped).chain([chunk.invalid().escape_ascii().to_string()]));
    format!("\"{}\"", pieces.collect::<String>())
}

impl Outliner<'_> {
    fn name(&self, name: Option<Name>) -> String {
        name.map_or("<unnamed>".into(), |name| self.names.show(name).into())
    }

    fn symbol_name(&self, id: SymbolId) -> String {
        self.name(self.unit.symbols[id].name)
    }

    fn type_name(&self, ty: Type) -> String {
        self.unit.types.show(ty, self.names)
    }

    fn declaration(&self, name: &str, ty: Type, position: Position, value: Option<Node>) -> Node {
        let label = self.unit.types.show_declaration(ty, name, self.names);
        Node::new(Form::Declaration, label, position, value.into_iter().collect())
    }

    fn function(&mut self, id: FunctionId) -> Node {
        let function = &self.unit.functions[id];
        let mut children: Vec<Node> =
            function.parameters.iter().map(|parameter| self.local(parameter.local, None)).collect();
        children.push(self.statement(function.body));
        let ty = self.type_name(self.unit.symbols[function.symbol].ty);
        Node { ty, ..Node::new(Form::Function, self.symbol_name(function.symbol), function.position, children) }
    }

    fn symbol(&self, id: SymbolId) -> Node {
        let symbol = &self.unit.symbols[id];
        let value = match &symbol.contents {
            Contents::Data(data) => Some(self.data(data, symbol.ty)),
            _ => None,
        };
        let value = value.map(|label| Node::new(Form::Constant, label, symbol.position, Vec::new()));
        self.declaration(&self.symbol_name(id), symbol.ty, symbol.position, value)
    }

    /// The parser turns a static initializer straight into bytes, so it has no nodes to show.
    fn data(&self, data: &Data, ty: Type) -> String {
        if !data.addresses.is_empty() || !self.unit.types.is_real(ty) {
            return format!("<{} bytes>", data.size);
        }
        let bits = data.bytes.iter().take(16).rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        self.number(bits, ty)
    }
}
