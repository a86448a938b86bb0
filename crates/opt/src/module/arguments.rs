//! Specializes a function on each parameter for which every call passes the same constant.

use super::Module;
use crate::uses::Replacements;
use base::HashMap;
use ir::{Function, Op, Place, Symbol, Type};

/// What the calls to one function have in common.
struct Calls {
    count: u32,
    arguments: Vec<Option<(Op, Type, Place)>>,
}

impl Module<'_> {
    /// Mentions must have been counted: a function qualifies only if it is mentioned by nothing but calls.
    pub fn propagate_arguments(&mut self) {
        let mut calls = HashMap::default();
        self.functions().for_each(|function| note_calls(function, &mut calls));
        calls.retain(|&symbol, calls: &mut Calls| {
            let facts = &self.facts[symbol];
            facts.is_final && facts.mentions == calls.count && calls.arguments.iter().any(Option::is_some)
        });
        let mut symbols: Vec<Symbol> = calls.keys().copied().collect();
        symbols.sort_unstable();
        self.transform(&symbols, |function, module| {
            if function.traits.level >= ir::Level::Size && function.traits.inlining != ir::Inlining::Never {
                specialize(function, &calls[&function.definition.symbol].arguments);
                crate::pipeline::prepare(function, module);
            }
        });
    }
}

fn note_calls(function: &Function, calls: &mut HashMap<Symbol, Calls>) {
    for value in function.instructions() {
        if let Op::Call { callee, arguments, .. } = function.op(value)
            && let Op::Address { symbol, offset: 0, .. } = function.op(callee)
        {
            let passed = function.arguments[arguments].iter().map(|argument| {
                let is_copied = matches!(argument.place, Place::Object { .. });
                let fixed = matches!(function.op(argument.value), Op::Constant(_)) && !is_copied;
                fixed.then(|| (function.op(argument.value), function.ty(argument.value), argument.place))
            });
            let known = calls.entry(symbol).or_insert_with(|| Calls { count: 0, arguments: passed.clone().collect() });
            known.count += 1;
            known.arguments.truncate(arguments.len());
            known.arguments.iter_mut().zip(passed).for_each(|(common, own)| *common = own.filter(|_| own == *common));
        }
    }
}

fn specialize(function: &mut Function, arguments: &[Option<(Op, Type, Place)>]) {
    let (mut replacements, parameters) =
        (Replacements::default(), function.blocks[function.entry()].parameters.clone());
    for (index, (parameter, argument)) in parameters.into_iter().zip(arguments).enumerate() {
        if let Some((op, ty, _)) =
            argument.filter(|&(_, ty, place)| (ty, place) == (function.ty(parameter), function.parameters[index]))
        {
            replacements.set(parameter, function.add_value(ty, op));
        }
    }
    replacements.apply(function);
}
