//! Relocations are read twice: before the layout, to learn what they need ([`scan`]), and after
//! it, to fill them in ([`apply`]). Both readings go through [`for_each_step`], so they agree on
//! every shortcut that is taken.

pub mod apply;
pub mod emit;
mod scan;

pub use scan::{Fixup, Need, Needs, scan};

use crate::Link;
use crate::bind::Traits;
use crate::elf::{Relocation, SHF_EXECINSTR};
use crate::input::object::{Object, ObjectId, SectionId, Span};
use crate::port::{Operand, Recipe, Rewrite, Shortcut, Slot};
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
        relocation.addend = port.addend_of(&relocation, contents);
        let Relocation { offset, symbol, addend, .. } = relocation;
        let mut step = Step { offset, symbol, addend, traits, recipe, rewrite: None };
        let rewrite;
        if is_code && let Some(shortcut) = shortcut(link, recipe.operand, traits) {
            rewrite = (port.relax)(&relocation, &contents[..span.input.end], shortcut)
                .filter(|found| found.start >= span.input.start as u64);
            if let Some(rewrite @ &Rewrite { offset, addend, recipe, covers_next, .. }) = rewrite.as_ref() {
                step = Step { offset, addend, recipe, rewrite: Some(rewrite), ..step };
                next += usize::from(covers_next);
            }
        }
        visit(step);
    }
}

#[inline(always)]
fn shortcut(link: &Link, operand: Operand, traits: Traits) -> Option<Shortcut> {
    let is_preemptible = traits.contains(Traits::PREEMPTIBLE);
    match operand {
        Operand::Slot(Slot::Address) => {
            let is_near = !traits.intersects(Traits::PREEMPTIBLE | Traits::ABSOLUTE);
            (is_near && !link.options.no_relax).then_some(Shortcut::Direct)
        }
        Operand::Slot(Slot::ThreadOffset) if is_preemptible => None,
        Operand::Slot(_) | Operand::DescriptorCall if link.options.kind.is_program() => {
            Some(if is_preemptible { Shortcut::InitialExec } else { Shortcut::LocalExec })
        }
        _ => None,
    }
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
