//! Fills in what the recipes of `tables/neon.txt` leave to their types: the views of each instruction's registers, and
//! the moves between scalars and vectors.

use crate::families::{suffix, view};
use crate::kind::{ArmType, Kind};
use crate::notation::{Row, Term};
use std::collections::HashMap;
use std::iter::repeat_n;

struct Scope<'a> {
    /// Those of all rows, by name.
    signatures: &'a HashMap<String, Vec<Kind>>,
    parameters: &'a [Kind],
}

pub fn complete(mut rows: Vec<Row>) -> Vec<Row> {
    let signatures = &rows.iter().map(|row| (row.name.clone(), row.signature.clone())).collect();
    for Row { signature, recipe, .. } in &mut rows {
        let kind = Scope { signatures, parameters: &signature[1..] }.complete(recipe, Some(signature[0]));
        if let (Kind::Arm(result @ ArmType { size: 0, .. }), Kind::Arm(vector @ ArmType { size: 1.., .. })) =
            (signature[0], kind)
            && (result.is_general() || vector.size > vector.lane)
        {
            wrap(recipe, format!("vget{}_lane_{}", quad(vector), suffix(result)), None);
            recipe.operands.push(Term { head: "0".into(), ..Term::default() });
        }
    }
    rows
}

impl Scope<'_> {
    /// Gives the type of the term. That of a tuple stands for its members' too.
    fn complete(&self, term: &mut Term, wanted: Option<Kind>) -> Kind {
        if let Some((index, _)) = term.parameter() {
            return self.parameters[index];
        } else if term.is_number() {
            return Kind::Immediate;
        }
        let inherited = wanted.filter(|_| term.head == "Tuple");
        let kinds: Vec<Kind> = term.operands.iter_mut().map(|operand| self.complete(operand, inherited)).collect();
        if let Some(callee) = self.signatures.get(&term.head) {
            let parameters = callee[1..].iter().flat_map(|&kind| repeat_n(kind, kind.members().into()));
            assert_eq!(parameters.clone().count(), kinds.len(), "the arguments of {}", term.head);
            for ((operand, kind), parameter) in term.operands.iter_mut().zip(kinds).zip(parameters) {
                spread(operand, kind, parameter);
            }
            return callee[0];
        }
        let kind = term.kind.or(wanted).unwrap_or_else(|| kinds[0]);
        if !term.head.starts_with(char::is_uppercase) {
            term.head = with_views(&term.head, kind, &kinds);
        }
        *term.kind.insert(kind)
    }
}

/// Spells an instruction as `tables/aarch64.txt` would.
fn with_views(head: &str, result: Kind, operands: &[Kind]) -> String {
    let (plus, head) = head.split_at(head.starts_with('+').into());
    if let Some((mnemonic, views)) = head.split_once('.') {
        return format!("{mnemonic}.{plus}{views}");
    }
    let in_register = |kind: &Kind| if let Kind::Arm(ty) = *kind { Some(view(ty)) } else { None };
    let views: Vec<String> = [result].iter().chain(&operands[plus.len()..]).filter_map(in_register).collect();
    format!("{head}.{plus}{}", views.join("-"))
}

/// Puts a scalar in every lane, if a vector is wanted.
fn spread(operand: &mut Term, kind: Kind, wanted: Kind) {
    let Kind::Arm(vector @ ArmType { size: 1.., .. }) = wanted else { return };
    if kind == Kind::Immediate {
        wrap(operand, "Cast".into(), Some(Kind::Arm(ArmType { size: 0, ..vector })));
    }
    if matches!(kind, Kind::Immediate | Kind::Arm(ArmType { size: 0, .. })) {
        wrap(operand, format!("vdup{}_n_{}", quad(vector), suffix(vector)), None);
    }
}

fn wrap(term: &mut Term, head: String, kind: Option<Kind>) {
    *term = Term { head, kind, operands: vec![std::mem::take(term)], is_memory: false };
}

fn quad(vector: ArmType) -> &'static str {
    if vector.size == 16 { "q" } else { "" }
}
