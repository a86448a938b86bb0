//! The unit as a whole: what each symbol is, which are still needed, and the order to work in.

mod arguments;
mod effects;
mod graph;
mod inline;
mod splice;
mod variables;

pub use inline::{explain_calls, inline, mark_calls_to_original};
pub use variables::Datum;

use crate::Options;
use base::{HashMap, IdVec, threads};
use ir::{Binding, Definition, Effect, Function, Item, Storage, Symbol};

pub struct Module<'a> {
    pub options: &'a Options,
    pub names: ir::text::Names,
    pub facts: IdVec<Symbol, Facts>,
    /// The path of each source file that has a number.
    pub files: HashMap<u32, Box<[u8]>>,
    /// An item is missing while it is being worked on, and once it has been dropped.
    items: Vec<Option<Item>>,
}

#[derive(Clone)]
pub struct Facts {
    /// Where its definition is among the items.
    item: Option<usize>,
    /// It is defined here, and no other definition can take its place.
    pub is_final: bool,
    /// It has another name.
    pub is_aliased: bool,
    /// A variable that always holds its initial value.
    pub is_constant: bool,
    /// A variable that is only ever reached by its own name.
    pub is_unexposed: bool,
    /// What a call to it may do.
    pub effect: Effect,
    /// A call to it may go on for ever.
    pub may_loop: bool,
    /// Roughly how many instructions a function has.
    cost: usize,
    /// How many places mention it, the outside world being one.
    mentions: u32,
    /// What a function mentions, once for each place.
    mentioned: Box<[Symbol]>,
}

fn definition_in(item: &Item) -> Option<&Definition> {
    match item {
        Item::Function(function) => Some(&function.definition),
        Item::Variable(variable) => Some(&variable.definition),
        _ => None,
    }
}

fn is_inline_only(item: &Item) -> bool {
    matches!(item, Item::Function(function) if function.traits.is_inline_only)
}

impl<'a> Module<'a> {
    pub fn new(items: Vec<Item>, options: &'a Options) -> Module<'a> {
        let name = |item: &Item| if let Item::Declare(name) = item { Some(name.clone()) } else { None };
        let names: ir::text::Names = items.iter().filter_map(name).collect();
        let unknown = Facts {
            item: None,
            is_final: false,
            is_aliased: false,
            is_constant: false,
            is_unexposed: false,
            effect: Effect::Writes,
            may_loop: true,
            cost: 0,
            mentions: 0,
            mentioned: Box::default(),
        };
        let (facts, room) = (IdVec::filled(names.len(), unknown), Vec::with_capacity(items.len()));
        let mut module = Module { options, facts, names, files: HashMap::default(), items: room };
        items.into_iter().for_each(|item| module.add(item));
        module
    }

    fn add(&mut self, item: Item) {
        if let Some(definition) = definition_in(&item) {
            let facts = &mut self.facts[definition.symbol];
            // A real definition takes the place of one that was only for inlining.
            if let Some(earlier) = facts.item.replace(self.items.len()) {
                self.items[earlier].take_if(|earlier| is_inline_only(earlier));
            }
            facts.is_final =
                !definition.is_replaceable && !is_inline_only(&item) && definition.binding != Binding::Common;
            facts.is_constant = facts.is_final
                && matches!(&item, Item::Variable(variable) if matches!(variable.storage, Storage::ReadOnly | Storage::String));
        }
        match &item {
            Item::Alias(alias) => [alias.definition.symbol, alias.target]
                .into_iter()
                .for_each(|symbol| self.facts[symbol].is_aliased = true),
            &Item::Annotate { symbol, is_weak: true, .. } => {
                (self.facts[symbol].is_final, self.facts[symbol].is_constant) = (false, false)
            }
            Item::File { number, path } => _ = self.files.insert(*number, path.clone()),
            _ => {}
        }
        self.items.push(Some(item));
    }

    /// Inlining moves mentions of symbols and files up, so all of those are introduced first.
    pub fn into_items(self) -> Vec<Item> {
        let mut items: Vec<Item> = self.items.into_iter().flatten().filter(|item| !is_inline_only(item)).collect();
        items.sort_by_key(|item| !matches!(item, Item::Declare(_) | Item::File { .. }));
        items
    }

    pub fn name(&self, symbol: Symbol) -> &[u8] {
        self.names[symbol].as_deref().unwrap_or_default()
    }

    fn item(&self, symbol: Symbol) -> Option<&Item> {
        self.items[self.facts[symbol].item?].as_ref()
    }

    pub fn function(&self, symbol: Symbol) -> Option<&Function> {
        if let Item::Function(function) = self.item(symbol)? { Some(function) } else { None }
    }

    fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items
            .iter()
            .filter_map(|item| if let Some(Item::Function(function)) = item { Some(&**function) } else { None })
    }

    fn take(&mut self, symbol: Symbol) -> Option<Box<Function>> {
        self.function(symbol)?;
        if let Item::Function(function) = self.items[self.facts[symbol].item?].take()? { Some(function) } else { None }
    }

    pub fn transform_all(&mut self, transform: impl Fn(&mut Function, &Module) + Sync) {
        let symbols: Vec<Symbol> = self.functions().map(|function| function.definition.symbol).collect();
        self.transform(&symbols, transform);
    }

    /// Works on several functions at once, none of which can see the others meanwhile.
    pub fn transform(&mut self, symbols: &[Symbol], transform: impl Fn(&mut Function, &Module) + Sync) {
        /// With less work than this, starting a thread costs more than it saves.
        const VALUES_PER_THREAD: usize = 500;
        let functions: Vec<_> = symbols.iter().filter_map(|&symbol| self.take(symbol)).collect();
        let work = |mut function: Box<Function>| {
            transform(&mut function, self);
            let cost = crate::uses::cost_of_blocks(&function, &function.order);
            let effect = effects::infer(&function, self);
            (
                cost,
                effect,
                effect == Effect::Writes || effects::may_loop(&function),
                graph::mentioned_by(&function),
                function,
            )
        };
        let is_small = functions.iter().map(|function| function.values.len()).sum::<usize>() < VALUES_PER_THREAD;
        let results = if is_small { functions.into_iter().map(work).collect() } else { threads::map(functions, work) };
        let mut outdated = Vec::new();
        for (cost, effect, may_loop, mentioned, function) in results {
            mentioned.iter().for_each(|&other| self.facts[other].mentions += 1);
            let facts = &mut self.facts[function.definition.symbol];
            (facts.cost, facts.effect) = (cost, if facts.is_final { effect } else { Effect::Writes });
            facts.may_loop = may_loop || !facts.is_final;
            outdated.extend(std::mem::replace(&mut facts.mentioned, mentioned));
            self.items[facts.item.expect("it was taken from there")] = Some(Item::Function(function));
        }
        self.forget_mentions(outdated);
    }
}
