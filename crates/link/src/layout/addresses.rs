//! One pass through the script, which moves the location counter and gives out addresses.

use super::regions::Placement;
use super::{Content, Layout, Location, align};
use crate::elf::*;
use crate::report::text;
use crate::script::{Assignment, Command, Expression, Fill, OutputDescription, OutputId, RuleId, Script};
use crate::symbols::{Definition, SymbolId};
use crate::{LARGEST_ALIGNMENT, Link};
use base::HashSet;
use std::mem::{replace, take};

/// The data that becomes read-only once it is relocated. It must end on a page boundary, so its
/// start is pushed up by what the last pass found to be missing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Relro {
    pub start: u64,
    pub end: u64,
    pub shift: u64,
}

pub struct Outcome {
    pub is_settled: bool,
    /// They count only if this is the last pass.
    pub errors: Vec<String>,
}

pub struct Pass<'a> {
    pub link: &'a mut Link,
    pub layout: &'a mut Layout,
    pub dot: Location,
    /// The output section whose commands are being carried out.
    pub inside: Option<OutputId>,
    pub assigned: HashSet<SymbolId>,
    /// For each symbol that the current assignment has read, its mode bit if it is a function.
    pub modes_read: Vec<Option<u64>>,
    /// The strictest alignment since the start of the data segment.
    pub data_alignment: u64,
    pub outcome: Outcome,
    pub previous: Placement,
}

impl Pass<'_> {
    pub fn run(link: &mut Link, layout: &mut Layout) -> Outcome {
        let (script, relro, values) = (take(&mut link.script), layout.relro, layout.values.clone());
        let outcome = Outcome { is_settled: true, errors: Vec::new() };
        let (dot, assigned, modes_read, previous) = Default::default();
        let mut pass =
            Pass { link, layout, dot, inside: None, assigned, modes_read, data_alignment: 1, outcome, previous };
        pass.define_regions(&script);
        pass.layout.order.clear();
        script.commands.iter().for_each(|command| pass.command(&script, command));
        let segments = script.segments.iter().flatten();
        let settings = segments.map(|segment| {
            [&segment.flags, &segment.load_address].map(|value| value.as_ref().map(|value| pass.number(value)))
        });
        pass.layout.segment_settings = settings.collect();
        pass.outcome.is_settled &= pass.layout.relro == relro && pass.layout.values == values;
        pass.link.script = script;
        pass.outcome
    }

    fn command(&mut self, script: &Script, command: &Command) {
        match (command, self.inside) {
            (Command::Assign(assignment), _) => self.assign(assignment),
            (Command::Assert(test, message), _) => self.assert(test, message),
            (Command::Output(id), _) => self.output(script, *id),
            (Command::Inputs(rule), Some(output)) => self.place_run(*rule, &script.outputs[output]),
            (Command::Data(size, value), Some(output)) => {
                let bytes = self.number(value).to_le_bytes()[..usize::from(*size)].to_vec();
                self.layout.outputs[output].data.push((self.dot.address, bytes));
                self.dot = self.dot.offset((*size).into());
            }
            (Command::Fill(fill), Some(output)) => self.fill(output, fill),
            (_, None) => {}
        }
    }

    fn fill(&mut self, output: OutputId, fill: &Fill) {
        let pattern = match fill {
            Fill::Pattern(bytes) => bytes.to_vec(),
            Fill::Value(value) => (self.number(value) as u32).to_be_bytes().to_vec(),
        };
        self.layout.outputs[output].fills.push((self.dot.address, pattern));
    }

    fn assign(&mut self, assignment: &Assignment) {
        let Some(name) = assignment.name else {
            let address = self.location(&assignment.value).address;
            if let Some(output) = self.inside.filter(|_| address < self.dot.address) {
                let name = text(self.layout.outputs[output].name);
                return self.outcome.errors.push(format!("cannot move location counter backwards in {name}"));
            }
            self.dot.address = address;
            return;
        };
        let is_active = |id: &SymbolId| {
            self.link.symbols[*id].definition == Definition::Script
                && (!assignment.is_fallback || self.link.assigned[id].is_fallback)
        };
        let Some(id) = self.link.symbols.find(name).filter(is_active) else { return };
        self.modes_read.clear();
        let mut value = self.location(&assignment.value);
        self.layout.added_modes.remove(&id);
        if let Some(mode) = self.inherited_mode() {
            self.link.symbols[id].kind = STT_FUNC;
            self.layout.added_modes.insert(id, mode & !value.address);
            value.address |= mode;
        }
        self.assigned.insert(id);
        self.layout.values.insert(id, value);
    }

    fn place_run(&mut self, rule: RuleId, description: &OutputDescription) {
        let forced = description.input_alignment.as_ref().map(|alignment| self.number(alignment).max(1));
        let (run, start) = (&mut self.layout.runs[rule], self.dot.address);
        let remainder = start % forced.unwrap_or(run.alignment);
        if run.laid_out_for.replace(remainder) != Some(remainder) {
            let mut next = start;
            for part in &mut run.parts {
                next = align(next, forced.unwrap_or(1 << part.alignment_power));
                part.offset = next.wrapping_sub(start);
                next = next.wrapping_add(part.size);
                if let Content::Input(id) = part.content {
                    self.link.objects[id.object].sections[id.index as usize].offset = part.offset;
                }
            }
            run.size = next.wrapping_sub(start);
        }
        self.outcome.is_settled &= replace(&mut run.start.address, start) == start;
        self.dot = self.dot.offset(run.size);
    }

    fn output(&mut self, script: &Script, id: OutputId) {
        let (description, output) = (&script.outputs[id], &self.layout.outputs[id]);
        let has_effect = |command: &Command| !matches!(command, Command::Inputs(_));
        if !output.has_parts && !description.commands.iter().any(has_effect) {
            let output = &mut self.layout.outputs[id];
            (output.header.address, output.load_address) =
                (self.dot.address, self.dot.address.wrapping_add(self.previous.load_offset));
            return;
        }
        let (before, is_placed) = (self.dot, output.is_loaded() && !self.link.options.is_relocatable());
        // A `(COPY)` section is not loaded and takes no room, but its symbols are where it would have been.
        let has_address =
            is_placed || description.removed_flags.contains(SHF_ALLOC) && !self.link.options.is_relocatable();
        let alignment = self.alignment_of(script, id);
        let region = if has_address { self.region_for(script, id) } else { None };
        let address = self.explicit_address(description).filter(|_| !self.link.options.is_relocatable());
        let free =
            if has_address { region.map_or(before.address, |region| self.layout.regions[region].next) } else { 0 };
        let demanded = description.alignment.as_ref().map_or(1, |alignment| self.number(alignment));
        let start = address.map_or(align(free, alignment), |address| align(address, demanded));
        let size = self.fill_output(script, id, start, alignment);

        let is_kept = size > 0 || self.link.options.is_relocatable() && self.layout.outputs[id].has_parts;
        self.layout.order.extend(is_kept.then_some(id));
        self.layout.outputs[id].nearest_index = self.layout.order.len() as u32;
        if is_placed && (is_kept || description.load_region.is_some() || description.load_address.is_some()) {
            self.data_alignment = self.data_alignment.max(alignment);
            self.load(description, id, region, address.is_none().then(|| start.wrapping_sub(free)));
        }
        if !has_address || !is_kept && description.commands.iter().all(|command| !has_effect(command)) {
            self.dot = before;
        } else if self.layout.outputs[id].takes_no_room() {
            self.dot.address = start;
        }
    }

    fn explicit_address(&mut self, description: &OutputDescription) -> Option<u64> {
        let given = self.link.options.section_addresses.iter().rfind(|(name, _)| *name == description.name);
        given.map(|(_, address)| *address).or_else(|| description.address.as_ref().map(|address| self.number(address)))
    }

    /// The thread-local sections form one block, whose start must suit them all.
    fn alignment_of(&mut self, script: &Script, id: OutputId) -> u64 {
        let is_thread_local = |id: OutputId| self.layout.outputs[id].header.flags.contains(SHF_TLS);
        let of_runs = |id: OutputId| {
            self.layout.outputs[id].runs.iter().map(|rule| self.layout.runs[*rule].alignment).max().unwrap_or(1)
        };
        let starts_block = is_thread_local(id)
            && !self.link.options.is_relocatable()
            && !self.layout.order.iter().any(|id| is_thread_local(*id));
        let natural = if starts_block {
            self.layout.outputs.ids().filter(|id| is_thread_local(*id)).map(of_runs).max()
        } else {
            None
        };
        let natural = natural.unwrap_or_else(|| of_runs(id));
        let mut given = |expression: &Option<Expression>| {
            let alignment = self.number(expression.as_ref()?);
            if alignment > LARGEST_ALIGNMENT {
                let name = text(self.layout.outputs[id].name);
                self.outcome.errors.push(format!("section {name} is aligned to more than {LARGEST_ALIGNMENT} bytes"));
            }
            Some(alignment.clamp(1, LARGEST_ALIGNMENT))
        };
        given(&script.outputs[id].input_alignment)
            .unwrap_or(natural)
            .max(given(&script.outputs[id].alignment).unwrap_or(1))
    }

    /// Carries out a section's commands from `start`, and returns its size.
    fn fill_output(&mut self, script: &Script, id: OutputId, start: u64, alignment: u64) -> u64 {
        let output = &mut self.layout.outputs[id];
        self.outcome.is_settled &= replace(&mut output.header.address, start) == start;
        output.header.alignment = 1 << (alignment | start).trailing_zeros();
        (output.data, output.fills) = (Vec::new(), Vec::new());
        (self.dot, self.inside) = (Location { output: Some(id), address: start }, Some(id));
        if output.header.flags.contains(SHF_EXECINSTR) {
            output.fills.push((start, self.link.port.code_padding.to_vec()));
        }
        script.outputs[id].fill.iter().for_each(|fill| self.fill(id, fill));
        script.outputs[id].commands.iter().for_each(|command| self.command(script, command));
        self.inside = None;
        let size = self.dot.address.wrapping_sub(start);
        self.outcome.is_settled &= replace(&mut self.layout.outputs[id].header.size, size) == size;
        size
    }
}
