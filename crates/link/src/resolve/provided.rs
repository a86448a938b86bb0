//! The symbols that scripts define, and those that the linker defines when they are used.
//!
//! Their values wait for the layout. But whether each is an address or a plain number must be
//! known before, because only addresses move when a position-independent output is loaded.

use crate::elf::{STT_NOTYPE, STT_TLS, STV_HIDDEN, STV_PROTECTED};
use crate::options::OutputKind;
use crate::script::{Assignment, BinaryOperator, Command, Expression, Function, UnaryOperator};
use crate::symbols::{Definition, Landmark, Marks, Name, Symbol, SymbolId, Symbols};
use crate::synthetic::Synthetic;
use crate::{Bytes, Link};
use base::HashMap;

const LANDMARKS: &[(&[u8], Landmark)] = &[
    (b"__ehdr_start", Landmark::FileHeader),
    (b"__dso_handle", Landmark::FileHeader),
    (b"_TLS_MODULE_BASE_", Landmark::ThreadLocalBlock),
    (b"_DYNAMIC", Landmark::Synthetic(Synthetic::Dynamic)),
    (b"__GNU_EH_FRAME_HDR", Landmark::Synthetic(Synthetic::FrameIndex)),
];

/// A symbol that a script defines.
pub struct Assigned {
    /// The definition that the script overrides, which it can still read until it has assigned.
    pub overridden: Definition,
    /// Whether a `PROVIDE` defines it.
    pub is_fallback: bool,
}

pub fn define(link: &mut Link) {
    define_assigned(link);
    if link.options.is_relocatable() {
        return;
    }
    let got = (&b"_GLOBAL_OFFSET_TABLE_"[..], Landmark::Synthetic(link.got_base()));
    for &(name, landmark) in LANDMARKS.iter().chain([&got]) {
        let exists = match landmark {
            Landmark::Synthetic(Synthetic::Dynamic) => link.is_dynamic(),
            Landmark::Synthetic(Synthetic::FrameIndex) => link.options.frame_index,
            _ => true,
        };
        if exists && let Some(symbol) = claim(&mut link.symbols, name, landmark) {
            symbol.restrict(STV_HIDDEN);
        }
    }
    define_section_bounds(link);
    // The loader sets the register from this symbol before it calls the program's IFUNC resolvers.
    if let Some(id) = link.global_pointer().filter(|_| link.options.kind == OutputKind::Fixed) {
        link.symbols[id].marks |= Marks::SHARED_WITH_LIBRARY;
    }
}

impl Link {
    /// The symbol whose address RISC-V's start-up code puts in `gp`.
    pub fn global_pointer(&self) -> Option<SymbolId> {
        let named = self.port.extras.shorten.and_then(|_| self.symbols.find(b"__global_pointer$"));
        named.filter(|id| self.symbols[*id].definition.is_own())
    }
}

fn is_open(symbol: &Symbol) -> bool {
    match symbol.definition {
        Definition::Undefined => symbol.marks.intersects(Marks::USED | Marks::SHARED_WITH_LIBRARY),
        definition => !definition.is_own() && symbol.marks.contains(Marks::USED),
    }
}

/// Defines `name`, if something uses it and no object defines it.
fn claim<'a>(symbols: &'a mut Symbols, name: &[u8], landmark: Landmark) -> Option<&'a mut Symbol> {
    let id = symbols.find(name).filter(|id| is_open(&symbols[*id]))?;
    let symbol = &mut symbols[id];
    symbol.definition = Definition::Landmark(landmark);
    symbol.kind = if landmark == Landmark::ThreadLocalBlock { STT_TLS } else { STT_NOTYPE };
    Some(symbol)
}

pub fn is_identifier(name: &[u8]) -> bool {
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') && !name.is_empty()
}

/// `__start_NAME` and `__stop_NAME`, for each output section that has a name C can spell.
fn define_section_bounds(link: &mut Link) {
    let visibility = link.options.bounds_visibility.unwrap_or(STV_PROTECTED);
    for output in link.script.outputs.iter().filter(|output| is_identifier(output.name)) {
        for (prefix, landmark) in [("__start_", Landmark::SectionStart), ("__stop_", Landmark::SectionEnd)] {
            if let Some(symbol) = claim(&mut link.symbols, &[prefix.as_bytes(), output.name].concat(), landmark) {
                symbol.restrict(visibility);
            }
        }
    }
}

fn define_assigned(link: &mut Link) {
    let is_fixed = !link.options.kind.is_position_independent();
    let Link { script, symbols, assigned, .. } = link;
    let assignments = script.all_commands().filter_map(|(command, is_inside)| match command {
        Command::Assign(assignment @ Assignment { name: Some(name), .. }) => Some((*name, assignment, is_inside)),
        _ => None,
    });
    let mut waiting: Vec<(Bytes, &Assignment, bool)> = assignments.collect();
    let mut active = Vec::new();
    // One PROVIDE may be what uses the symbol of another.
    loop {
        let before = active.len();
        waiting.retain(|&(name, assignment, is_inside)| {
            let id = activate(name, assignment, symbols, assigned);
            active.extend(id.map(|id| (id, assignment, is_inside)));
            id.is_none()
        });
        if active.len() == before {
            break;
        }
    }
    // Twice, for the symbols that are defined in terms of later ones.
    for &(id, assignment, is_inside) in active.iter().chain(&active) {
        let is_address = is_address(&assignment.value, symbols, is_fixed)
            .unwrap_or(is_inside || !script.is_complete && is_image_start(symbols[id].name));
        symbols[id].marks.set(Marks::ABSOLUTE, !is_address);
    }
}

/// The default script gives the start of the image as a number, yet it moves with the image.
fn is_image_start(name: &[u8]) -> bool {
    name == b"__executable_start"
}

fn activate(
    name: Bytes,
    assignment: &Assignment,
    symbols: &mut Symbols,
    assigned: &mut HashMap<SymbolId, Assigned>,
) -> Option<SymbolId> {
    let is_fallback = assignment.is_fallback;
    let id = if is_fallback {
        symbols.find(name).filter(|id| is_open(&symbols[*id]))?
    } else {
        symbols.intern(Name::new(name))
    };
    assignment.value.for_each_symbol(&mut |name| {
        let used = symbols.intern(Name::new(name));
        symbols[used].marks |= Marks::USED | Marks::ROOT;
    });
    let aliased = if let Expression::Symbol(other) = assignment.value { symbols.find(other) } else { None };
    let kind = aliased.map_or(STT_NOTYPE, |other| symbols[other].kind);
    let symbol = &mut symbols[id];
    // As in `x = DEFINED(x) ? x : 8`, what it was before counts only if there was something.
    if !symbol.definition.is_own() {
        symbol.marks |= Marks::ABSOLUTE;
    }
    assigned.entry(id).or_insert(Assigned { overridden: symbol.definition, is_fallback });
    (symbol.definition, symbol.kind) = (Definition::Script, kind);
    symbol.marks = (symbol.marks | Marks::USED) - Marks::WEAK_DEFINITION;
    if assignment.is_hidden {
        symbol.restrict(STV_HIDDEN);
    }
    Some(id)
}

/// Whether a value moves with the image. `None` for a plain number, which inside an output section
/// is an offset in it. `ABSOLUTE` can pin an address down only in an image that `is_fixed`.
fn is_address(expression: &Expression, symbols: &Symbols, is_fixed: bool) -> Option<bool> {
    use BinaryOperator::*;
    let of = |operand| is_address(operand, symbols, is_fixed);
    match expression {
        Expression::Dot | Expression::Query(Function::Address, _) => Some(true),
        Expression::Query(Function::LoadAddress | Function::Origin, _) => Some(false),
        Expression::Symbol(name) => symbols.find(name).map(|id| !symbols[id].marks.contains(Marks::ABSOLUTE)),
        Expression::Unary(UnaryOperator::Absolute, operand) => Some(!is_fixed && of(operand) == Some(true)),
        Expression::SegmentStart(_, default) => of(default),
        Expression::Conditional(operands) => of(&operands[1]).max(of(&operands[2])),
        Expression::Binary(operator, operands) => match (operator, of(&operands[0]), of(&operands[1])) {
            (Subtract, Some(left), Some(right)) if is_fixed || left && right => Some(false),
            (Add | Subtract | Align | And | Or | Maximum | Minimum, left, right) => left.max(right),
            (_, left, right) => left.or(right).map(|_| false),
        },
        _ => None,
    }
}
