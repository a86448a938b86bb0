//! Functions as rows of text that know their source lines, for showing what a pass has done.

use super::Names;
use super::print::{Numbers, Printer};
use crate::{Function, Line};

/// A block's label, an instruction or an exit.
pub struct Row {
    pub text: String,
    pub line: Option<Line>,
    pub kind: RowKind,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum RowKind {
    /// The function's first line, or a stack slot.
    Heading,
    /// With the block's number.
    Label(usize),
    Instruction,
    /// With the numbers of the blocks that it leads to.
    Exit(Vec<usize>),
}

/// Blocks and values keep the `numbers` that earlier calls gave them, so a row changes only if its meaning has.
pub fn rows(function: &Function, names: &Names, numbers: &mut Numbers) -> Vec<Row> {
    numbers.extend(function);
    let printer = Printer { function, names, numbers };
    let row = |text, line: Option<_>, kind| Row { text, line: line.map(|id| function.lines[id]), kind };
    let mut rows: Vec<Row> = printer.headings().map(|text| row(text, None, RowKind::Heading)).collect();
    rows[0].line = function.lines.first().copied();
    for &block in &function.order {
        let data = &function.blocks[block];
        rows.push(row(printer.block_heading(block), None, RowKind::Label(numbers.of_block(block).unwrap_or(0))));
        for &value in &data.instructions {
            rows.push(row(printer.statement(value), function.values[value].line, RowKind::Instruction));
        }
        let targets = data.successors().filter_map(|target| numbers.of_block(target)).collect();
        rows.push(row(printer.exit(data).trim_end().into(), data.exit_line, RowKind::Exit(targets)));
    }
    rows
}
