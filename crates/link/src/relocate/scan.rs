//! Finding out what the relocations need.
//!
//! Code that asks for a slot in the GOT, or calls through the PLT, works wherever its symbol turns
//! out to be. Code that wants the address itself is harder. If the address is not known until
//! the program runs, the loader can fill in a word of writable data. Failing that, a program can
//! make the address its own: it takes a copy of a library's variable, or declares its stub in the
//! PLT to be the address of a library's function. A shared library cannot, and must be recompiled.

use super::{Fixup, Need, Needs, Patch, Step, describe, for_each_step, is_loaders_distance, symbol_ref};
use crate::bind::Traits;
use crate::elf::{RelocationType, SHF_EXECINSTR, SHF_WRITE, STT_GNU_IFUNC, STT_TLS, STV_PROTECTED};
use crate::input::object::{Object, ObjectId, SectionId};
use crate::options::{OutputKind, Severity};
use crate::port::{Operand, Origin, Slot};
use crate::report::text;
use crate::symbols::{Definition, SymbolId};
use crate::{Link, advice};
use base::HashMap;

pub fn scan(link: &Link) -> Vec<Needs> {
    if link.options.is_relocatable() {
        return Vec::new();
    }
    let all = link.map_objects(|id, object| Scanner::run(link, id, object));
    let (mut reported, mut missing) = (HashMap::<SymbolId, usize>::default(), Vec::new());
    for needs in &all {
        needs.errors.iter().for_each(|error| link.report.error(error));
        for &(symbol, section, offset) in &needs.undefined {
            let count = reported.entry(symbol).or_default();
            missing.extend((*count == 0).then_some((symbol, section.object)));
            link.report_undefined(symbol, section, offset, std::mem::replace(count, *count + 1));
        }
    }
    if !link.options.undefined_is_warning {
        advice::explain_undefined(link, &missing);
    }
    if let Some((section, offset)) = all.iter().find_map(|needs| needs.text_fixup) {
        let (place, name) =
            (link.place(section, offset), text(link.objects[section.object].section_name(section.index)));
        let message =
            format_args!("{place}: relocation in read-only section `{name}' needs DT_TEXTREL; recompile with -fPIC");
        link.report.complain(link.options.text_relocations.unwrap_or(Severity::Warn), message);
    }
    all
}

const DISAGREEMENT: &str = "disagrees with the definition on whether it is thread-local";

struct Scanner<'a> {
    link: &'a Link,
    object: &'a Object,
    section: SectionId,
    /// What to add to an offset in the input to get one in the output.
    shift: u64,
    /// For each of the object's symbols, the needs that have been noted.
    noted: Vec<u16>,
    needs: Needs,
}

impl Scanner<'_> {
    fn run(link: &Link, id: ObjectId, object: &Object) -> Needs {
        let (section, noted) = (SectionId { object: id, index: 0 }, vec![0; object.symbols.len()]);
        let mut scanner = Scanner { link, object, section, shift: 0, noted, needs: Needs::default() };
        for (index, _) in object.live_sections().filter(|(_, section)| section.relocations != 0 && section.is_loaded())
        {
            let contents = object.contents(index);
            scanner.section.index = index;
            object.for_each_span(index, |span| {
                scanner.shift = span.moved(0);
                for_each_step(link, scanner.section, &span, contents, |step| scanner.step(&step));
            });
        }
        scanner.needs
    }

    #[inline(always)]
    fn step(&mut self, step: &Step) {
        let (recipe, traits) = (step.recipe, step.traits);
        if traits.contains(Traits::MISSING) {
            self.needs.undefined.extend(self.object.global(step.symbol).map(|id| (id, self.section, step.offset)));
            if !self.link.options.undefined_is_warning {
                return;
            }
        } else if traits.contains(Traits::INDIRECT) {
            let is_call = matches!(recipe.operand, Operand::Callee | Operand::Branch(_));
            self.note(step, if is_call { Need::Stub } else { Need::CanonicalStub });
        }
        self.needs.uses_got_address |= recipe.origin == Origin::Got || matches!(recipe.operand, Operand::Got);
        let is_program = self.link.options.kind.is_program();
        match recipe.operand {
            Operand::Callee | Operand::Branch(_) if traits.contains(Traits::PREEMPTIBLE) => self.note(step, Need::Stub),
            Operand::Symbol if traits.intersects(Traits::PREEMPTIBLE | Traits::THREAD_LOCAL) => {
                self.unusual_address(step)
            }
            Operand::Symbol if self.link.options.kind.is_position_independent() => self.movable_address(step),
            Operand::Slot(Slot::Descriptor) | Operand::DescriptorCall if is_program => {
                self.refuse(step, "is not on the instruction that the ABI prescribes");
            }
            Operand::Slot(slot) => self.slot(step, slot),
            Operand::Size if traits.contains(Traits::PREEMPTIBLE | Traits::UNDEFINED) => {
                self.refuse(step, "asks for a size that only the loader would know");
            }
            Operand::ThreadOffset | Operand::BlockOffset => self.thread_local_offset(step),
            _ => {}
        }
    }

    fn slot(&mut self, step: &Step, slot: Slot) {
        let port = self.link.port;
        if slot != Slot::Module && self.disagrees(step, slot != Slot::Address) {
            self.refuse(step, DISAGREEMENT);
        } else if step.recipe.origin == Origin::Zero && self.link.options.kind.is_position_independent() {
            if slot == Slot::ThreadOffset && port.extras.patches_thread_offsets {
                let patch = Patch { fixup: self.fixup(step), kind: port.loader_relocations.relative, symbol: None };
                self.needs.patches.push(patch);
            } else {
                self.refuse_position(step);
            }
        } else if port.extras.slots_hold_addends && step.addend != 0 && self.is_in_code() {
            self.refuse(step, "has an addend, but an entry of the GOT holds only the symbol's own address");
        }
        self.note(step, Need::Slot(slot));
    }

    /// Whether an input defines the symbol, and differs on whether it is thread-local.
    fn disagrees(&self, step: &Step, is_thread_local: bool) -> bool {
        step.traits.contains(Traits::THREAD_LOCAL) != is_thread_local
            && !matches!(self.definition(step), None | Some(Definition::Undefined | Definition::Script))
    }

    /// An offset from the thread pointer is known only in a program, and one in a block only in its module.
    fn thread_local_offset(&mut self, step: &Step) {
        let (port, is_shared) = (self.link.port, self.link.options.kind == OutputKind::Shared);
        let is_elsewhere = step.traits.contains(Traits::IMPORTED)
            || is_shared && step.traits.contains(Traits::PREEMPTIBLE | Traits::UNDEFINED);
        if self.disagrees(step, true) {
            self.refuse(step, DISAGREEMENT);
        } else if step.recipe.operand == Operand::BlockOffset {
            if is_elsewhere {
                self.refuse(step, "can not reach a variable in another module; recompile without -ftls-model");
            }
        } else if is_shared && port.extras.patches_thread_offsets && self.is_word(step) {
            self.patch(step, port.loader_relocations.thread_offset);
        } else if is_shared || is_elsewhere {
            self.refuse_position(step);
        }
    }

    /// The symbol is preemptible or thread-local. The address of the latter is that of its initial value.
    fn unusual_address(&mut self, step: &Step) {
        let is_preemptible = step.traits.contains(Traits::PREEMPTIBLE);
        let is_meant = || !is_preemptible && self.object.symbol(step.symbol).kind == STT_TLS;
        if step.traits.contains(Traits::THREAD_LOCAL) && !is_meant() {
            self.refuse(step, DISAGREEMENT);
        } else if is_preemptible {
            self.preemptible_address(step);
        } else if self.link.options.kind.is_position_independent() {
            self.movable_address(step);
        }
    }

    /// The symbol is in the output, which may be loaded anywhere.
    #[inline]
    fn movable_address(&mut self, step: &Step) {
        let (is_distance, is_number) = (step.recipe.origin != Origin::Zero, step.traits.contains(Traits::ABSOLUTE));
        if is_distance && is_number {
            self.distance_to_number(step);
        } else if is_distance || is_number {
            // A distance within the output, or a number, is the same wherever it is loaded.
        } else if self.is_word(step) {
            let fixup = self.fixup(step);
            self.needs.relative.push(fixup);
        } else {
            self.refuse_position(step);
        }
    }

    /// It would hold only if the output were loaded at zero.
    fn distance_to_number(&mut self, step: &Step) {
        // On i686 it is how a call is written, and nothing calls an undefined weak function.
        let is_harmless = step.recipe.origin == Origin::OwnPage || is_loaders_distance(self.link, step.recipe);
        if matches!(self.definition(step), Some(Definition::Object(..))) {
            self.refuse(step, "measures from a place that moves to an absolute symbol; recompile with -fPIC");
        } else if step.traits.contains(Traits::UNDEFINED) && self.is_in_code() && !is_harmless {
            self.distance_to_undefined(step);
        }
    }

    /// An undefined weak symbol is zero, which code can reach only from a fixed address.
    fn distance_to_undefined(&mut self, step: &Step) {
        let options = &self.link.options;
        let is_forgiven = options.undefined_is_warning || options.allow_undefined == Some(true);
        if !options.kind.is_position_independent() || is_forgiven {
            return;
        }
        if step.traits.contains(Traits::PREEMPTIBLE) {
            self.refuse_position(step);
        } else if self.link.port.extras.refuses_distance_to_zero.contains(&options.kind) {
            self.refuse(
                step,
                "measures from a place that moves to an undefined weak symbol; define it, or use the GOT",
            );
        }
    }

    fn preemptible_address(&mut self, step: &Step) {
        let kind = self.link.options.kind;
        let can_be_own = kind == OutputKind::Fixed || kind == OutputKind::Pie && step.recipe.origin != Origin::Zero;
        let is_indirect =
            || self.object.global(step.symbol).is_some_and(|id| self.link.symbols[id].kind == STT_GNU_IFUNC);
        if self.is_word(step) && (self.is_writable() || !can_be_own) {
            self.patch(step, self.link.port.loader_relocations.word);
        } else if let Some(distance) = self.link.port.extras.distance_relocation
            && is_loaders_distance(self.link, step.recipe)
        {
            self.patch(step, distance);
        } else if can_be_own {
            self.make_own(step);
        } else if !step.means_own_definition() || is_indirect() {
            self.refuse_position(step);
        }
    }

    /// Gives a library's symbol an address in the program.
    fn make_own(&mut self, step: &Step) {
        let Some(Definition::Library(library, index)) = self.definition(step) else {
            return self.distance_to_undefined(step);
        };
        let symbol = self.link.libraries[library].symbol(index);
        let is_function = self.link.libraries[library].is_function(&symbol);
        let stub_needs_register =
            self.link.options.kind == OutputKind::Pie && self.link.port.extras.distance_relocation.is_some();
        if is_function && stub_needs_register {
            self.refuse_position(step);
        } else if is_function {
            self.note(step, Need::CanonicalStub);
        } else if symbol.visibility() == STV_PROTECTED {
            self.refuse(step, "needs a copy of a protected variable; recompile with -fPIC");
        } else if self.link.options.no_copy_relocations {
            self.refuse(step, "needs a copy, which -z nocopyreloc forbids; recompile with -fPIC");
        } else {
            self.note(step, Need::Copy);
        }
    }

    fn definition(&self, step: &Step) -> Option<Definition> {
        self.object.global(step.symbol).map(|id| self.link.symbols[id].definition)
    }

    fn is_word(&self, step: &Step) -> bool {
        step.recipe.is_word_from(Origin::Zero, self.link.port)
    }

    fn is_in_code(&self) -> bool {
        self.link.section(self.section).flags().contains(SHF_EXECINSTR)
    }

    fn is_writable(&self) -> bool {
        self.link.section(self.section).flags().contains(SHF_WRITE)
    }

    #[inline]
    fn fixup(&mut self, step: &Step) -> Fixup {
        if !self.is_writable() {
            self.needs.text_fixup.get_or_insert((self.section, step.offset));
        }
        let offset = step.offset.wrapping_add(self.shift);
        Fixup { section: self.section.index, symbol: step.symbol, offset, addend: step.addend }
    }

    fn patch(&mut self, step: &Step, kind: RelocationType) {
        let symbol = self.link.preemptible(symbol_ref(self.section.object, self.object, step.symbol));
        let patch = Patch { fixup: self.fixup(step), kind, symbol };
        self.needs.patches.push(patch);
        self.note(step, Need::Name);
    }

    #[inline]
    fn note(&mut self, step: &Step, need: Need) {
        let noted = &mut self.noted[step.symbol as usize];
        if *noted & need.bit() == 0 {
            *noted |= need.bit();
            self.needs.symbols.push((symbol_ref(self.section.object, self.object, step.symbol), need));
        }
    }

    #[cold]
    fn refuse_position(&mut self, step: &Step) {
        self.refuse(
            step,
            match self.link.options.kind {
                OutputKind::Shared => "can not be used when making a shared object; recompile with -fPIC",
                OutputKind::Pie => "can not be used when making a PIE object; recompile with -fPIE",
                _ => "can not reach a variable in a shared library; recompile with -fPIC",
            },
        );
    }

    /// A file that was compiled the wrong way is wrong throughout, so a few examples are enough.
    #[cold]
    fn refuse(&mut self, step: &Step, reason: &str) {
        if self.needs.errors.len() < 3 {
            self.needs.errors.push(format!("{} {reason}", describe(self.link, self.section, step)));
        }
    }
}
