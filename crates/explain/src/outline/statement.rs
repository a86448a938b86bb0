//! Outlines of statements. An expression that stands as a statement gets no node of its own.

use super::{Form, Node, Outliner, quoted};
use base::source::Position;
use base::{Id, List};
use syntax::tree::*;

impl Outliner<'_> {
    pub(super) fn statement(&mut self, id: StatementId) -> Node {
        let (unit, Statement { kind, position, .. }) = (self.unit, self.unit.bodies.statements[id]);
        let node = |form, label: &str, children| Node::new(form, label, position, children);
        match kind {
            StatementKind::Empty => node(Form::Statement, "", Vec::new()),
            StatementKind::Expression(expression) => self.expression(expression),
            StatementKind::Block(list) => node(Form::Block, "block", self.statements(list)),
            StatementKind::Declare { local, initializers } => self.local(local, initializers),
            StatementKind::DeclareStatic(symbol) => {
                let declaration = self.symbol(symbol);
                Node { label: format!("static {}", declaration.label), ..declaration }
            }
            StatementKind::If { condition, then, otherwise } => {
                let mut children = vec![self.expression(condition), self.statement(then)];
                children.extend(otherwise.map(|otherwise| self.statement(otherwise)));
                node(Form::If, "if", children)
            }
            StatementKind::Loop { condition, step, body } => self.repetition(position, condition, step, body),
            StatementKind::DoWhile { body, condition } => {
                node(Form::DoWhile, "do while", vec![self.statement(body), self.expression(condition)])
            }
            StatementKind::Switch { value, body, cases, .. } => {
                self.name_cases(cases, unit.bodies.expressions[value].ty);
                node(Form::Guarded, "switch", vec![self.expression(value), self.statement(body)])
            }
            StatementKind::Label(label) => node(Form::Label, &format!("{}:", self.label(label)), Vec::new()),
            StatementKind::Goto(label) => node(Form::Statement, &format!("goto {}", self.label(label)), Vec::new()),
            StatementKind::ComputedGoto(address) => node(Form::Statement, "goto *", vec![self.expression(address)]),
            StatementKind::Break => node(Form::Statement, "break", Vec::new()),
            StatementKind::Continue => node(Form::Statement, "continue", Vec::new()),
            StatementKind::Return(value) => {
                node(Form::Statement, "return", value.into_iter().map(|value| self.expression(value)).collect())
            }
            StatementKind::Assembly(assembly) => self.assembly(&unit.bodies.assemblies[assembly], position),
        }
    }

    /// The block that holds a label together with what it labels is left out.
    pub(super) fn statements(&mut self, list: List<StatementId>) -> Vec<Node> {
        let (unit, mut nodes) = (self.unit, Vec::new());
        for &id in &unit.bodies.statement_lists[list] {
            let node = self.statement(id);
            let is_labelled = node.children.first().is_some_and(|first| first.form == Form::Label);
            match unit.bodies.statements[id].spelling {
                Spelling::Implicit if is_labelled => nodes.extend(node.children),
                _ => nodes.push(node),
            }
        }
        nodes
    }

    pub(super) fn local(&mut self, id: LocalId, initializers: Option<List<Initializer>>) -> Node {
        let Local { ty, position, .. } = self.unit.bodies.locals[id];
        let value = initializers.map(|list| self.initial_value(ty, position, list));
        self.declaration(&self.local_name(id), ty, position, value)
    }

    pub(super) fn local_name(&self, id: LocalId) -> String {
        match self.unit.bodies.locals[id].name {
            Some(name) => self.names.show(name).into(),
            None => format!("hidden.{}", id.index()),
        }
    }

    fn repetition(
        &mut self,
        position: Position,
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: StatementId,
    ) -> Node {
        let always = || Node::new(Form::Constant, "1", position, Vec::new());
        let mut children = vec![condition.map_or_else(always, |condition| self.expression(condition))];
        children.extend(step.map(|step| self.expression(step)));
        children.push(self.statement(body));
        let (form, label) = if step.is_some() { (Form::For, "for") } else { (Form::Guarded, "while") };
        Node::new(form, label, position, children)
    }

    fn name_cases(&mut self, cases: List<Case>, ty: Type) {
        for &Case { low, high, label } in &self.unit.bodies.cases[cases] {
            let [first, last] = [low, high].map(|bound| self.number(bound as u128, ty));
            let range = if low == high { first } else { format!("{first} ... {last}") };
            self.cases
                .entry(label)
                .and_modify(|text| *text += &format!(": case {range}"))
                .or_insert(format!("case {range}"));
        }
    }

    fn label(&self, id: LabelId) -> String {
        match self.unit.bodies.labels[id].name {
            Some(name) => self.names.show(name).into(),
            None => self.cases.get(&id).cloned().unwrap_or("default".into()),
        }
    }

    fn assembly(&mut self, assembly: &Assembly, position: Position) -> Node {
        let mut children = vec![Node::new(Form::Constant, quoted(&assembly.template), position, Vec::new())];
        for operand in assembly.outputs.iter().chain(&assembly.inputs) {
            let constraint = quoted(operand.constraint.as_bytes());
            children.push(Node::new(Form::Builtin, constraint, position, vec![self.expression(operand.value)]));
        }
        Node::new(Form::Builtin, "asm", position, children)
    }
}
