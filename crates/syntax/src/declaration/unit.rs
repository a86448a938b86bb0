//! The translation unit as a whole (C23 6.9): its top level, and what has to wait for its end.

use super::attribute::AttributeNode;
use super::deferred::Deferred;
use super::parameter::Parameters;
use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::{AttributeId, Contents, Definition, Length, Linkage, Local, Mark, Symbol, SymbolId, Type};
use base::name::Name;
use base::source::Position;
use base::{HashMap, IdVec};
use preprocess::{Kind, Token};

messages! {
    ONE_ELEMENT = warning(Unnamed, "array '{}' is assumed to have one element");
    OTHER_LENGTH = violation(Unnamed, "array '{}' is assumed to have one element, but a block declares it as '{}'");
    UNDEFINED_TARGET = error("'{}' is aliased to the undefined symbol '{}'");
    STATIC_IN_INLINE = violation(Unnamed, "'{}' is static, but is used in an inline function that is not");
    NESTED_NEVER_DEFINED = error("nested function '{}' is declared but never defined");
    NEVER_DEFINED = violation(Unnamed, "'{}' is used but never defined");
    INLINE_NEVER_DEFINED = violation(Unnamed, "inline function '{}' is declared but never defined");
}

#[derive(Default)]
pub(crate) struct FileState {
    pub is_finished: bool,
    has_declarations: bool,
    /// Nodes before this belong to inline functions, and are kept.
    pub(super) kept: Mark,
    /// The first local of the function being read.
    pub(super) first_local: usize,
    pub(super) attributes: IdVec<AttributeId, AttributeNode>,
    /// The latest parameter list that may be a definition's.
    pub(super) parameters: Parameters,
    /// A `[*]` in the innermost parameter list.
    pub(super) unspecified_length: Option<Position>,
    /// The last struct or union that had a member of each name.
    pub(super) member_owners: IdVec<Name, Option<Type>>,
    /// Symbols with linkage that were declared in a block, or not at all, and outlive any binding.
    pub(super) unscoped: HashMap<Name, SymbolId>,
    /// The promoted parameters of each function defined without a prototype.
    pub(super) old_style: HashMap<SymbolId, Vec<Type>>,
    /// What would be wrong if this inline function were never given an external definition.
    pub(super) inline_faults: Vec<(SymbolId, Name, Position)>,
    pub(super) tag_attributes: HashMap<Type, AttributeId>,
    pub(super) has_standard_attributes: bool,
    pub(super) has_folded_lengths: bool,
    /// What `_Alignas` has asked for structs that were incomplete at the time.
    pub(super) early_alignments: Vec<(Type, u32, Position)>,
    /// The type that a symbol has where the declaration at a position is the one in sight.
    pub(super) views: HashMap<(SymbolId, Position), Type>,
    /// Functions that were declared `inline` before any definition.
    pub(super) promised_inline: Vec<SymbolId>,
    /// The definition that was last handed out.
    pub delivered: Option<Definition>,
    pub(super) tentative: Vec<SymbolId>,
    pub(super) aliases: Vec<SymbolId>,
    pub(super) versions: Vec<(SymbolId, Name, Position)>,
    pub(super) deferred: HashMap<SymbolId, Deferred>,
    pub(super) deferred_parameters: Vec<Local>,
    pub(super) deferred_tokens: Vec<Token>,
    /// Deferred functions that have been referred to.
    pub wanted: Vec<SymbolId>,
    /// Static functions that were referred to before their definition.
    pub awaited: Vec<SymbolId>,
}

impl Parser<'_> {
    pub(crate) fn recycle_nodes(&mut self) {
        self.unit.bodies.release(self.file.kept);
        self.file.first_local = self.unit.bodies.locals.len();

        self.stacks.preludes.clear();
        self.stacks.statements.clear();
    }

    /// A variable with linkage is lowered at once, and only a constant one's value can be read later.
    #[inline]
    pub(crate) fn release_delivered(&mut self) {
        if let Some(Definition::Variable(id)) = self.file.delivered
            && let symbol @ Symbol { contents: Contents::Data(_), .. } = &mut self.unit.symbols[id]
            && symbol.linkage != Linkage::None
            && !symbol.ty.is_const()
        {
            symbol.contents = Contents::Spent;
        }
    }

    pub(crate) fn external_declaration(&mut self) {
        self.file.has_declarations = true;
        if self.top_level_item().is_err() {
            self.skip_item();
            self.eat(Kind::RightBrace);
            self.stacks = crate::Stacks::default();
        }
        self.define_wanted_functions();
    }

    /// external-declaration: "__extension__"* (declaration | "asm" "(" string-literal ")" ";" | ";")
    fn top_level_item(&mut self) -> Parsed<()> {
        let position = self.position();
        if self.eat_keyword(Keyword::Extension) {
            self.excused(|parser| parser.nested(Self::top_level_item))
        } else if self.eat_keyword(Keyword::Asm) {
            let text = self.parenthesized(Self::narrow_string)?;
            self.ready.push_back(Definition::Assembly(text, position));
            self.expect(Kind::Semicolon).map(drop)
        } else if self.eat(Kind::Semicolon) {
            self.extension(position, "an extra ';' outside a function");
            Ok(())
        } else {
            self.declaration(None)
        }
    }

    pub(crate) fn finish_unit(&mut self) {
        self.file.is_finished = true;
        if !self.file.has_declarations {
            self.extension(self.position(), "an empty translation unit");
        }
        self.define_weak_aliases();
        self.check_aliases();
        self.define_wanted_functions();
        std::mem::take(&mut self.file.tentative).into_iter().for_each(|id| self.define_tentative(id));
        self.emit_versions();
        self.check_promises();
    }

    /// Reports what a later declaration could still have put right.
    fn check_promises(&mut self) {
        for (ty, align, position) in std::mem::take(&mut self.file.early_alignments) {
            self.check_specified_alignment(ty, align, position);
        }
        for id in std::mem::take(&mut self.file.promised_inline) {
            let symbol = &self.unit.symbols[id];
            if !symbol.is_defined() && !self.follows_gnu_inline(id) {
                self.report(symbol.position, INLINE_NEVER_DEFINED, &[&{ symbol.name }]);
            }
        }
        for (function, name, position) in std::mem::take(&mut self.file.inline_faults) {
            if self.unit.symbols[function].is_inline_only {
                self.report(position, STATIC_IN_INLINE, &[&name]);
            }
        }
        for id in std::mem::take(&mut self.file.awaited) {
            let symbol = &self.unit.symbols[id];
            if !symbol.is_defined() {
                let message = if symbol.nesting.is_some() { NESTED_NEVER_DEFINED } else { NEVER_DEFINED };
                self.report(symbol.position, message, &[&{ symbol.name }]);
            }
        }
    }

    /// A variable that was never given an initializer is zero (C23 6.9.3).
    fn define_tentative(&mut self, id: SymbolId) {
        let Symbol { contents: Contents::Declared, mut ty, name, position, .. } = self.unit.symbols[id] else { return };
        if let Some(element) = self.types().element(ty).filter(|_| self.types().is_unsized_array(ty)) {
            self.report(position, ONE_ELEMENT, &[&name]);
            ty = self.unit.types.array_of(element, Length::Known(1));
        } else if let Some(name) = name.filter(|_| self.unit.symbols[id].history.has_views)
            && self.types().is_unsized_array(self.view(id, name))
            && self.types().known_length(ty) != Some(1)
        {
            self.report(position, OTHER_LENGTH, &[&name, &ty]);
        }
        let ty = self.complete_type(ty, name, position);
        let symbol = &mut self.unit.symbols[id];
        (symbol.ty, symbol.contents, symbol.align) = (ty, Contents::Zero, symbol.align.max(self.unit.types.align(ty)));
        self.ready.push_back(Definition::Variable(id));
    }

    /// `#pragma weak name = target` needs no declaration of `name`.
    fn define_weak_aliases(&mut self) {
        for (name, target, position) in std::mem::take(&mut self.pragmas.weak_aliases) {
            let ty = self.linked_symbol(target).map_or(Type::INT, |target| self.unit.symbols[target].ty);
            let id = self.linked_symbol(name);
            let id =
                id.unwrap_or_else(|| self.unit.symbols.push(Symbol::new(Some(name), position, ty, Linkage::External)));
            let symbol = &mut self.unit.symbols[id];
            (symbol.contents, symbol.attributes.weak) = (Contents::Alias(target), true);
            self.file.aliases.push(id);
        }
    }

    /// An alias uses its target, which has to be defined in the same unit.
    fn check_aliases(&mut self) {
        if self.file.aliases.is_empty() {
            return;
        }
        let linked =
            self.unit.symbols.enumerate().filter(|(_, symbol)| symbol.linkage != Linkage::None && symbol.is_defined());
        let defined: HashMap<Name, SymbolId> =
            linked.filter_map(|(id, symbol)| Some((symbol.assembly_name.or(symbol.name)?, id))).collect();
        for id in std::mem::take(&mut self.file.aliases) {
            let Symbol { name, position, ref contents, .. } = self.unit.symbols[id];
            let (Contents::Alias(target) | Contents::Indirect(target) | Contents::WeakReference(target)) = *contents
            else {
                continue;
            };
            match defined.get(&target).filter(|&&target| target != id) {
                Some(&target) => self.mention(target),
                None if matches!(contents, Contents::WeakReference(_)) => {}
                None => _ = self.report(position, UNDEFINED_TARGET, &[&name, &target]),
            }
        }
    }
}
