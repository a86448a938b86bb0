//! `-fdump-tree-original` and `-fdump-tree-optimized`: the unit as the parser left it, and as the code generator
//! gets it.

mod dot;

use crate::outline::{Form, Tree};
use dot::Graph;
use ir::text::{Names, Numbers, Row, RowKind};
use ir::{Function, Item};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DumpKind {
    Original,
    Optimized,
}

#[derive(Clone)]
pub struct DumpRequest {
    pub kind: DumpKind,
    pub wants_graph: bool,
    /// In place of the usual name.
    pub path: Option<PathBuf>,
}

impl DumpKind {
    /// What follows the source's name in the dump's. The numbers are those of gcc 12's passes.
    pub fn suffix(self) -> &'static str {
        match self {
            DumpKind::Original => "005t.original",
            DumpKind::Optimized => "252t.optimized",
        }
    }
}

pub struct Dump {
    pub request: DumpRequest,
    text: String,
    graph: Option<Graph>,
    names: Names,
}

impl Dump {
    pub fn new(request: &DumpRequest) -> Dump {
        let graph = request.wants_graph.then(Graph::default);
        Dump { request: request.clone(), text: String::new(), graph, names: Names::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The picture, in Graphviz's language.
    pub fn graph(&self) -> Option<String> {
        self.graph.as_ref().map(Graph::text)
    }

    pub(crate) fn add_tree(&mut self, tree: &Tree) {
        if self.request.kind == DumpKind::Original && tree.root.form == Form::Function {
            self.text += &format!("\n;; Function {}\n;; {}\n\n{}", tree.name, tree.root.ty, tree.root.as_c());
            self.graph.iter_mut().for_each(|graph| graph.add_tree(tree));
        }
    }

    pub(crate) fn add_items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                _ if self.request.kind != DumpKind::Optimized => return,
                Item::Declare(name) => _ = self.names.push(name.clone()),
                Item::Function(function) => self.add_function(function),
                _ => {}
            }
        }
    }

    fn add_function(&mut self, function: &Function) {
        let name = crate::text(self.names[function.definition.symbol].as_deref().unwrap_or_default());
        let rows = rows(function, &self.names, &mut Numbers::default());
        self.text += &format!("\n;; Function {name}\n\n{}\n{{\n", rows[0].text);
        for row in &rows[1..] {
            let indent = if matches!(row.kind, RowKind::Label(_) | RowKind::Heading) { "  " } else { "    " };
            self.text.extend([indent, &row.text, "\n"]);
        }
        self.text += "}\n";
        self.graph.iter_mut().for_each(|graph| graph.add_flow(&name, &rows));
    }
}

/// The function's text, without the slots that promotion has left with no size. Theirs follow the first row.
pub(crate) fn rows(function: &Function, names: &Names, numbers: &mut Numbers) -> Vec<Row> {
    let mut rows = ir::text::rows(function, names, numbers);
    let mut sizes = [1].into_iter().chain(function.slots.iter().map(|slot| slot.size));
    rows.retain(|_| sizes.next() != Some(0));
    rows
}
