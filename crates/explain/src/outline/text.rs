//! An outline written as C, with its conversions as casts and its grouping in parentheses.

use super::{Form, Node};

/// Deeper statements are not indented further, or the text would grow as the square of the depth.
const DEEPEST_INDENT: usize = 40;

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
}

impl Node {
    pub fn as_c(&self) -> String {
        let mut writer = Writer::default();
        writer.statement(self);
        writer.text + "\n"
    }
}

impl Writer {
    fn put(&mut self, text: &str) -> &mut Writer {
        self.text += text;
        self
    }

    fn new_line(&mut self) -> &mut Writer {
        let indent = "  ".repeat(self.depth.min(DEEPEST_INDENT));
        self.put("\n").put(&indent)
    }

    fn statement(&mut self, node: &Node) -> &mut Writer {
        let label = &node.label;
        match (node.form, &node.children[..]) {
            (Form::Function, [parameters @ .., body]) => {
                let parameters: Vec<&str> = parameters.iter().map(|parameter| &*parameter.label).collect();
                self.put(&format!("{label} ({})", parameters.join(", "))).new_line().statement(body)
            }
            (Form::Block, statements) => self.block(statements),
            (Form::Label, _) => self.put(label),
            (Form::If, [condition, then, rest @ ..]) => {
                self.put("if (").expression(condition).put(")").body(then);
                match rest {
                    [otherwise] if otherwise.form == Form::If => self.new_line().put("else ").statement(otherwise),
                    [otherwise] => self.new_line().put("else").body(otherwise),
                    _ => self,
                }
            }
            (Form::Guarded, [guard, body]) => self.put(label).put(" (").expression(guard).put(")").body(body),
            (Form::For, [condition, step, body]) => {
                self.put("for (; ").expression(condition).put("; ").expression(step).put(")").body(body)
            }
            (Form::DoWhile, [body, condition]) => {
                self.put("do").body(body).new_line().put("while (").expression(condition).put(");")
            }
            (Form::Declaration, [value]) => self.put(label).put(" = ").argument(value).put(";"),
            (Form::Statement, [operand]) => self.put(label).put(" ").expression(operand).put(";"),
            _ => self.expression(node).put(";"),
        }
    }

    fn block(&mut self, statements: &[Node]) -> &mut Writer {
        self.put("{");
        statements.iter().for_each(|statement| _ = self.indented(statement));
        self.new_line().put("}")
    }

    fn body(&mut self, body: &Node) -> &mut Writer {
        if body.form == Form::Block { self.put(" ").statement(body) } else { self.indented(body) }
    }

    fn indented(&mut self, statement: &Node) -> &mut Writer {
        self.depth += 1;
        self.new_line().statement(statement).depth -= 1;
        self
    }

    fn expression(&mut self, node: &Node) -> &mut Writer {
        let label = &node.label;
        match (node.form, &node.children[..]) {
            (Form::Prefix, [operand]) => {
                self.put(label).grouped(operand, is_loose(operand) || operand.form == Form::Prefix)
            }
            (Form::Postfix, [operand]) => self.primary(operand).put(label),
            (Form::Infix, [left, right]) => {
                self.grouped(left, is_loose(left) && left.label != *label || is_assignment(left));
                self.put(if label == "," { "" } else { " " }).put(label).put(" ");
                if is_assignment(node) { self.argument(right) } else { self.operand(right) }
            }
            (Form::Subscript, [pointer, index]) => self.primary(pointer).put("[").expression(index).put("]"),
            (Form::Conditional, [condition, then, otherwise]) => {
                self.operand(condition).put(" ? ").operand(then).put(" : ").operand(otherwise)
            }
            (Form::Call, [callee, arguments @ ..]) => self.primary(callee).put(" (").list(arguments).put(")"),
            (Form::Builtin, arguments) => self.put(label).put(" (").list(arguments).put(")"),
            (Form::List, values) => self.put("{").list(values).put("}"),
            (Form::Cast | Form::Conversion, [operand]) => self.put("(").put(&node.ty).put(") ").operand(operand),
            (Form::Decay, [operand]) => self.primary(operand),
            (Form::StatementExpression, statements) => self.put("(").block(statements).put(")"),
            _ => self.put(label),
        }
    }

    fn list(&mut self, items: &[Node]) -> &mut Writer {
        for (index, item) in items.iter().enumerate() {
            self.put(if index == 0 { "" } else { ", " }).argument(item);
        }
        self
    }

    fn argument(&mut self, node: &Node) -> &mut Writer {
        self.grouped(node, node.form == Form::Infix && node.label == ",")
    }

    fn operand(&mut self, node: &Node) -> &mut Writer {
        self.grouped(node, is_loose(node))
    }

    fn primary(&mut self, node: &Node) -> &mut Writer {
        self.grouped(node, is_loose(node) || matches!(node.form, Form::Prefix | Form::Cast | Form::Conversion))
    }

    fn grouped(&mut self, node: &Node, needs_parentheses: bool) -> &mut Writer {
        if needs_parentheses { self.put("(").expression(node).put(")") } else { self.expression(node) }
    }
}

fn is_loose(node: &Node) -> bool {
    matches!(node.form, Form::Infix | Form::Conditional)
}

fn is_assignment(node: &Node) -> bool {
    node.form == Form::Infix && node.label.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*node.label)
}
