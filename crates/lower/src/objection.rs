//! The `error` and `warning` attributes, which object to the calls that are left after optimization.
//!
//! Headers call such a function under a condition that only inlining can show to be false. So nothing is said while
//! lowering. Each call goes through a symbol of its own, spelt like the function's, and the finished functions are
//! searched for those symbols.

use crate::body::Body;
use base::source::Position;
use base::{Context, HashMap, messages};
use ir::{Function, Item, Op, Value};
use syntax::tree::{Linkage, Objection, SymbolId};

messages! {
    ERROR = error("call to '{}' declared with attribute error: {}");
    WARNING = warning(AttributeWarning, "call to '{}' declared with attribute warning: {}");
}

/// The calls that must be reported if they are still there.
#[derive(Default)]
pub struct Objections(HashMap<ir::Symbol, Site>);

struct Site {
    position: Position,
    callee: String,
    text: String,
    is_error: bool,
}

impl Objections {
    /// `items` have been through the optimizer, if they ever will be.
    pub fn report(&mut self, items: &[Item], context: &mut Context) {
        if self.0.is_empty() {
            return;
        }
        let functions =
            items.iter().filter_map(|item| if let Item::Function(function) = item { Some(&**function) } else { None });
        for site in functions.flat_map(callees).filter_map(|callee| self.0.remove(&callee)) {
            context.report(site.position, if site.is_error { ERROR } else { WARNING }, &[&site.callee, &site.text]);
        }
    }
}

fn callees(function: &Function) -> impl Iterator<Item = ir::Symbol> {
    let instructions = function.order.iter().flat_map(|&block| &function.blocks[block].instructions);
    instructions.filter_map(|&instruction| match function.op(instruction) {
        Op::Call { callee, .. } if let Op::Address { symbol, .. } = function.op(callee) => Some(symbol),
        _ => None,
    })
}

impl Body<'_> {
    /// The address to call instead of `address`. A function with a body keeps its one symbol, so that it can be inlined.
    #[cold]
    pub fn watch_call(&mut self, address: Value, id: SymbolId, objection: Objection, position: Position) -> Value {
        let (function, names) = (&self.unit.symbols[id], &self.context.names);
        let (Op::Address { mut symbol, reach, .. }, Some(name)) = (self.builder.function.op(address), function.name)
        else {
            return address;
        };
        if function.linkage == Linkage::External && !function.is_defined() {
            symbol = self.lowerer.declare(Some(names.bytes(function.assembly_name.unwrap_or(name))));
        }
        let (callee, text) = (names.show(name).into(), String::from_utf8_lossy(self.unit.text(objection.text)).into());
        self.lowerer.objections.0.entry(symbol).or_insert(Site {
            position,
            callee,
            text,
            is_error: objection.is_error,
        });
        self.address(symbol, reach)
    }
}
