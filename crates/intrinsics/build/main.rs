//! Compiles the tables in `tables/` into arrays.

mod families;
mod inference;
#[path = "../src/kind.rs"]
mod kind;
mod notation;

use kind::Kind;
use notation::{Row, Term};
use std::collections::HashMap;
use std::hash::Hash;

fn tables() -> [(&'static str, notation::Table); 3] {
    let neon = families::read(include_str!("../tables/neon.txt"));
    [
        ("X86", notation::read(include_str!("../tables/x86.txt"))),
        ("AARCH64", notation::read(include_str!("../tables/aarch64.txt")).with(neon)),
        ("RISCV", notation::read(include_str!("../tables/riscv.txt"))),
    ]
}

const PRIMITIVES: &[&str] = &[
    "Zero",
    "Cast",
    "Load",
    "Store",
    "Prefetch",
    "Ascending",
    "Descending",
    "Splat",
    "Tuple",
    "Weave",
    "Unweave",
    "Multiply",
    "And",
    "Or",
    "ShiftLeft",
    "ShiftRight",
    "Equal",
    "NotEqual",
    "Less",
    "AtMost",
];

/// An array in which each run of items is stored once.
#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    starts: HashMap<Vec<T>, usize>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    fn start(&mut self, run: &[T]) -> usize {
        *self.starts.entry(run.to_vec()).or_insert_with(|| {
            self.items.extend_from_slice(run);
            self.items.len() - run.len()
        })
    }

    fn span(&mut self, run: &[T]) -> String {
        format!("Span({})", self.start(run) << 8 | run.len())
    }
}

/// The items are Rust source.
#[derive(Default)]
struct Arrays {
    text: Pool<u8>,
    kinds: Pool<String>,
    steps: Pool<String>,
    opcodes: Pool<String>,
    rows: Vec<String>,
}

/// Where in the tables a recipe stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    table: &'a notation::Table,
    first_row: usize,
    row: &'a Row,
}

fn main() {
    println!("cargo::rerun-if-changed=tables");
    let (mut arrays, mut source) = (Arrays::default(), String::new());
    arrays.opcode("cast.r", false, 0);
    for (name, table) in &tables() {
        let first_row = arrays.rows.len();
        table.rows.iter().for_each(|row| arrays.row(Place { table, first_row, row }));
        source += &format!("const {name}: std::ops::Range<usize> = {first_row}..{};\n", arrays.rows.len());
    }
    source += &format!("static TEXT: &str = \"{}\";\n", arrays.text.items.escape_ascii());
    for (name, ty, items) in [
        ("KINDS", "Kind", &arrays.kinds.items),
        ("STEPS", "Step", &arrays.steps.items),
        ("OPCODES", "recipe::OpcodeData", &arrays.opcodes.items),
        ("ROWS", "Row", &arrays.rows),
    ] {
        source += &format!("static {name}: [{ty}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"));
    }
    let folder = std::env::var("OUT_DIR").expect("cargo sets it");
    std::fs::write(format!("{folder}/tables.rs"), source).expect("cargo has made the folder");
}

impl Arrays {
    fn row(&mut self, place: Place) {
        let row = place.row;
        let kinds: Vec<String> = row.signature.iter().map(|kind| format!("Kind::{kind:?}")).collect();
        let recipe = self.step(&row.recipe, Some(row.signature[0]), place);
        let (name, feature) = (self.text.span(row.name.as_bytes()), self.text.span(row.feature.as_bytes()));
        let (signature, recipe) = (self.kinds.span(&kinds), self.steps.start(&[recipe]));
        self.rows.push(format!("Row {{ name: {name}, signature: {signature}, feature: {feature}, recipe: {recipe} }}"));
    }

    fn step(&mut self, term: &Term, wanted: Option<Kind>, place: Place) -> String {
        let operands: Vec<String> = term.operands.iter().map(|operand| self.step(operand, None, place)).collect();
        let kind = term.kind.or(wanted).map_or("None".into(), |kind| format!("Some(Kind::{kind:?})"));
        let (action, operands) = (self.action(term, place), self.steps.span(&operands));
        format!("Step {{ action: Action::{action}, kind: {kind}, operands: {operands} }}")
    }

    fn action(&mut self, term: &Term, Place { table, first_row, row }: Place) -> String {
        if let Some((index, member)) = term.parameter() {
            assert!(index + 1 < row.signature.len(), "{} has no parameter {}", row.name, term.head);
            format!("Parameter({})", row.signature[1..=index].iter().map(|kind| kind.members()).sum::<u8>() + member)
        } else if term.is_number() {
            format!("Number({})", term.head)
        } else if PRIMITIVES.contains(&term.head.as_str()) {
            format!("Primitive(Primitive::{})", term.head)
        } else if let Some(index) = table.position(&term.head) {
            format!("Call(Intrinsic({}))", first_row + index)
        } else {
            let letters: String = term.operands.iter().map(|operand| operand_letter(operand, row)).collect();
            assert!(letters.len() <= 3 && !term.head.contains('_'), "{} is no instruction, in {}", term.head, row.name);
            let (mnemonic, condition) = term.head.split_at(term.head.find('.').unwrap_or(term.head.len()));
            let is_commutative = table.commutative.iter().any(|known| known == mnemonic);
            let cost = table.costs.iter().find(|(known, _)| known == mnemonic).map_or(1, |&(_, cost)| cost);
            let opcode = self.opcode(&format!("{mnemonic}.{letters}{condition}"), is_commutative, cost);
            format!("Instruction(Opcode({opcode}))")
        }
    }

    fn opcode(&mut self, name: &str, is_commutative: bool, cost: u8) -> usize {
        let name = self.text.span(name.as_bytes());
        self.opcodes
            .start(&[format!("recipe::OpcodeData {{ name: {name}, is_commutative: {is_commutative}, cost: {cost} }}")])
    }
}

/// Arithmetic on immediates gives an immediate.
fn operand_letter(term: &Term, row: &Row) -> char {
    let is_arithmetic = PRIMITIVES.contains(&term.head.as_str()) && !term.operands.is_empty();
    match term.parameter().map(|(index, _)| row.signature[index + 1]) {
        _ if term.is_memory => 'm',
        Some(Kind::Immediate | Kind::Bounded { .. }) => 'i',
        Some(Kind::Count) => 'c',
        None if term.is_number() => 'i',
        None if is_arithmetic && term.operands.iter().all(|operand| operand_letter(operand, row) == 'i') => 'i',
        _ => 'r',
    }
}
