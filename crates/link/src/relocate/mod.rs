//! Relocations are read twice: before the layout, to learn what they need ([`scan`]), and after
//! it, to fill them in ([`apply`]). Both readings go through [`for_each_step`], so they agree on
//! every shortcut that is taken.

pub mod apply;
pub mod arithmetic;
pub mod emit;
mod needs;
mod scan;
pub mod shrink;
pub mod thunks;

pub use needs::{Fixup, Need, Needs, Patch};
pub use scan::scan;

use crate::Link;
use crate::bind::Traits;
use crate::elf::{Relocation, SHF_EXECINSTR, STT_FUNC};
use crate::input::object::{Home, Object, ObjectId, SectionId, Span};
use crate::options::OutputKind;
use crate::port::{Operand, Origin, Recipe, Rewrite, Shortcut, Slot};
use crate::symbols::SymbolRef;

/// One relocation, after any shortcut.
struct Step<'a> {
    /// In the input section.
    offset: u64,
    symbol: u32,
    addend: i64,
    traits: Traits,
    recipe: &'static Recipe,
    rewrite: Option<&'a Rewrite>,
}

impl Step<'_> {
    /// An offset from the GOT is to the library's own definition, even if another module's preempts it.
    fn means_own_definition(&self) -> bool {
        self.recipe.origin == Origin::Got && self.traits.contains(Traits::PREEMPTIBLE | Traits::EXPORTED)
    }
}

#[inline(always)]
pub fn symbol_ref(id: ObjectId, object: &Object, index: u32) -> SymbolRef {
    object.global(index).map_or(SymbolRef::Local(id, index), SymbolRef::Global)
}

/// Visits the relocations of `span`, and reports those that are malformed.
#[inline(always)]
fn for_each_step(link: &Link, id: SectionId, span: &Span, contents: &[u8], mut visit: impl FnMut(Step)) {
    let (object, port) = (&link.objects[id.object], link.port);
    let is_code = link.section(id).flags().contains(SHF_EXECINSTR);
    let mut next = 0;
    while let Some(mut relocation) = span.relocations.get(next) {
        next += 1;
        let (Some(recipe), Some(traits)) = (port.recipe(relocation.kind), link.traits_of(object, relocation.symbol))
        else {
            report_malformed(link, id, &relocation);
            continue;
        };
        let (start, size) = (relocation.offset as usize, recipe.field.size as usize);
        if start > span.input.end || span.input.end - start < size {
            report_malformed(link, id, &relocation);
            continue;
        }
        if !port.relocation_format.explicit_addends {
            relocation.addend = recipe.field.load(&contents[start..]);
            // ARM's `(S + A) | T` sets the bit once, even if the addend has it too.
            if relocation.addend as u64 & port.extras.mode_bit != 0 && has_mode_bit(link, id.object, relocation.symbol)
            {
                relocation.addend &= !(port.extras.mode_bit as i64);
            }
        }
        let Relocation { offset, symbol, addend, .. } = relocation;
        let mut step = Step { offset, symbol, addend, traits, recipe, rewrite: None };
        let rewrite;
        if is_code && let Some(shortcut) = shortcut(link, recipe, traits) {
            rewrite = (port.relax)(&relocation, &contents[..span.input.end], shortcut)
                .filter(|found| found.start >= span.input.start as u64)
                .filter(|found| found.start + u64::from(found.length) <= span.input.end as u64);
            if let Some(rewrite @ &Rewrite { offset, addend, recipe, covers_next, .. }) = rewrite.as_ref() {
                step = Step { offset, addend, recipe, rewrite: Some(rewrite), ..step };
                next += usize::from(covers_next);
            }
        }
        visit(step);
    }
}

/// Whether the symbol at `index` is a function whose address says that it is Thumb code.
#[cold]
fn has_mode_bit(link: &Link, object: ObjectId, index: u32) -> bool {
    let symbol = symbol_ref(object, &link.objects[object], index);
    let entry = link.defining_entry(symbol).filter(|_| link.preemptible(symbol).is_none());
    entry.is_some_and(|entry| entry.kind == STT_FUNC && entry.value & link.port.extras.mode_bit != 0)
}

#[inline(always)]
fn shortcut(link: &Link, recipe: &Recipe, traits: Traits) -> Option<Shortcut> {
    let is_preemptible = traits.contains(Traits::PREEMPTIBLE);
    match recipe.operand {
        Operand::Symbol if traits.contains(Traits::UNDEFINED) => {
            (!is_preemptible || link.options.kind == OutputKind::Fixed).then_some(Shortcut::Zero)
        }
        Operand::Slot(Slot::Address) => {
            let is_near =
                !traits.intersects(Traits::PREEMPTIBLE | Traits::ABSOLUTE | Traits::DISTANT) && !link.options.no_relax;
            if is_near { Some(Shortcut::Direct) } else { (recipe.origin == Origin::Got).then_some(Shortcut::None) }
        }
        Operand::Slot(Slot::ThreadOffset) if is_preemptible => None,
        Operand::Slot(_) | Operand::DescriptorCall | Operand::Partner if link.options.kind.is_program() => {
            Some(if is_preemptible { Shortcut::InitialExec } else { Shortcut::LocalExec })
        }
        Operand::Slot(Slot::Descriptor) | Operand::DescriptorCall => Some(Shortcut::None),
        _ => None,
    }
}

/// Which of a section's relocations measures a distance from the place that `label` names.
fn find_partner(link: &Link, id: SectionId, label: u32) -> Option<usize> {
    let object = &link.objects[id.object];
    let (symbol, relocations) = (object.symbol(label), object.relocations(id.index));
    let is_there = |index: &usize| relocations.get(*index).is_some_and(|found| found.offset == symbol.value);
    let is_distance = |index: &usize| {
        let recipe = relocations.get(*index).and_then(|found| link.port.recipe(found.kind));
        recipe.is_some_and(|recipe| recipe.origin == Origin::Place)
    };
    let first =
        (object.home_of(label, &symbol) == Home::Section(id.index)).then(|| relocations.first_from(symbol.value))?;
    (first..).take_while(is_there).find(is_distance)
}

/// Whether the loader is to fill in this distance to a preemptible symbol.
#[inline(always)]
fn is_loaders_distance(link: &Link, recipe: &Recipe) -> bool {
    link.port.extras.distance_relocation.is_some()
        && link.options.kind.is_position_independent()
        && recipe.is_word_from(Origin::Place, link.port)
}

#[cold]
fn report_malformed(link: &Link, id: SectionId, relocation: &Relocation) {
    let place = std::fmt::from_fn(|formatter| formatter.write_str(&link.place(id, relocation.offset)));
    match link.port.recipe(relocation.kind) {
        Some(recipe) => link.report.error(format_args!("{place}: malformed relocation {}", recipe.name)),
        None => link.report.error(format_args!("{place}: unsupported relocation type {}", relocation.kind.0)),
    }
}

/// `x.o:(.text+0x5): relocation R_X86_64_32 against `name'`
#[cold]
fn describe(link: &Link, id: SectionId, step: &Step) -> String {
    let name = link.shown(link.objects[id.object].label(step.symbol));
    format!("{}: relocation {} against `{name}'", link.place(id, step.offset), step.recipe.name)
}
