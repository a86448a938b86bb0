//! Syntax trees and control-flow graphs in Graphviz's language, with a cluster for each function.

use crate::abridged;
use crate::outline::Tree;
use ir::text::{Row, RowKind};

/// Graphviz refuses very long strings, and nobody could read them in a picture.
const LONGEST_LABEL: usize = 120;

const PREAMBLE: &str = r##"digraph {
  graph [fontname="sans-serif", ordering=out, style=rounded, color="#bbbbbb", labeljust=l];
  node [fontname="monospace", fontsize=11, shape=box, style="rounded,filled", color="#999999", fillcolor=white];
  edge [fontname="sans-serif", fontsize=9, color="#777777", arrowsize=0.7];
"##;

#[derive(Default)]
pub struct Graph {
    body: String,
    clusters: usize,
}

impl Graph {
    pub fn text(&self) -> String {
        format!("{PREAMBLE}{}}}\n", self.body)
    }

    /// `draw` is given a prefix that keeps its nodes apart from those of other functions.
    fn cluster(&mut self, name: &str, draw: impl FnOnce(&str, &mut String)) {
        self.clusters += 1;
        self.body += &format!("  subgraph cluster_{} {{\n    label=\"{}\";\n", self.clusters, escaped(name));
        draw(&format!("f{}_", self.clusters), &mut self.body);
        self.body += "  }\n";
    }

    pub fn add_tree(&mut self, tree: &Tree) {
        self.cluster(&tree.name, |prefix, body| {
            let mut number = 0;
            tree.root.walk(|node, parent| {
                let ty = if node.ty.is_empty() { String::new() } else { format!("\\n{}", escaped(&node.ty)) };
                let (label, look) = (escaped(node.label.trim()), look(node.form.role()));
                *body += &format!("    {prefix}{number} [label=\"{label}{ty}\"{look}];\n");
                body.extend(parent.map(|parent| format!("    {prefix}{parent} -> {prefix}{number};\n")));
                number += 1;
            });
        });
    }

    pub fn add_flow(&mut self, name: &str, rows: &[Row]) {
        self.cluster(name, |prefix, body| {
            let mut block = 0;
            for row in rows {
                let text = escaped(&row.text);
                match &row.kind {
                    RowKind::Heading => {}
                    RowKind::Label(number) => {
                        block = *number;
                        *body += &format!("    {prefix}{block} [label=\"{text}\\l\"\n");
                    }
                    RowKind::Instruction => *body += &format!("      + \"  {text}\\l\"\n"),
                    RowKind::Exit(targets) => {
                        *body += &format!("      + \"  {text}\\l\"];\n");
                        let words: &[&str] = if row.text.starts_with("branch") { &["true", "false"] } else { &[] };
                        for (index, target) in targets.iter().enumerate() {
                            let word = words.get(index).unwrap_or(&"");
                            *body += &format!("    {prefix}{block} -> {prefix}{target} [label=\"{word}\"];\n");
                        }
                    }
                }
            }
        });
    }
}

fn look(role: &str) -> &'static str {
    match role {
        "implicit" => r##", style="rounded,filled,dashed", color="#b26a00", fillcolor="#fff1d6""##,
        "definition" => r##", fillcolor="#dfe8ff""##,
        "statement" => r##", fillcolor="#eeeeee""##,
        _ => "",
    }
}

/// Inside quotes, Graphviz gives meaning to backslashes and to HTML's entities.
fn escaped(text: &str) -> String {
    abridged(text, LONGEST_LABEL).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
