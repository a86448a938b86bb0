//! Writing a finished function to the assembly stream: its labels, lines and jumps, and the tables
//! that go with it.

use crate::code::{Code, CodeBlock, Ending};
use crate::debug::Recorder;
use crate::frame::Frame;
use crate::machine::Machine;
use crate::unit::{Contents, Unit};
use asm::stream::{self, Directive, SymbolType};
use base::{IdVec, Result};
use ir::{Block, Exit, Function, Level, LineId};
use isa::{Symbol, Value};

pub struct Emitter<'a, 'unit, M: Machine> {
    pub unit: &'a mut Unit<'unit>,
    pub function: &'a Function,
    pub code: &'a Code<M>,
    pub frame: &'a Frame,
    /// Whether the block being written is the function's last.
    pub is_last_block: bool,
    /// Whether the frame is there in the block being written.
    pub has_frame: bool,
    /// Where to go when the canary has been overwritten, once something does.
    pub stack_smashed: Option<Symbol>,
    pub call_sites: Vec<CallSite>,
    labels: IdVec<Block, Option<Symbol>>,
    tables: Vec<(Symbol, Block)>,
    epilogue: Option<Symbol>,
    line: Option<LineId>,
    recorder: Option<Recorder<'a>>,
}

/// A call through which an exception may pass, and where to resume if one does.
pub struct CallSite {
    pub start: Symbol,
    pub end: Symbol,
    pub landing: Symbol,
}

pub fn function<M: Machine>(function: &Function, code: &Code<M>, frame: &Frame, unit: &mut Unit) -> Result<()> {
    crate::assembly::check_frame_pointer(function, code, frame)?;
    let align = function.definition.align.max(M::FUNCTION_ALIGN[usize::from(function.traits.level >= Level::Speed)]);
    M::announce(unit, function)?;
    let symbol = unit.begin(&function.definition, align, Contents::Code, SymbolType::Function)?;
    let labels = function.blocks.iter().map(|_| None).collect();
    let (call_sites, tables) = Default::default();
    let mut emitter = Emitter {
        recorder: Recorder::start(function, &code.views, unit),
        unit,
        function,
        code,
        frame,
        is_last_block: false,
        has_frame: false,
        stack_smashed: None,
        call_sites,
        labels,
        tables,
        epilogue: None,
        line: None,
    };
    emitter.set_line(function.lines.ids().next());
    emitter.unwind(stream::Frame::Start);
    let exceptions = (code.needs.catches && M::HAS_EH_FRAME).then(|| emitter.unit.announce_exception_table());
    M::emit_start(&mut emitter);
    emitter.blocks()?;
    M::emit_tail(&mut emitter);
    emitter.unwind(stream::Frame::End);
    emitter.unit.directive(Directive::SizeToHere(symbol));
    emitter.recorder.take().into_iter().for_each(|recorder| recorder.finish(frame, emitter.unit));
    emitter.jump_tables()?;
    exceptions.map_or(Ok(()), |table| emitter.unit.exception_table(table, &function.definition, &emitter.call_sites))
}

impl<M: Machine> Emitter<'_, '_, M> {
    fn blocks(&mut self) -> Result<()> {
        let code = self.code;
        let next_of = |index: usize| index.checked_sub(1).map(|next| code.blocks[next].block);
        for (index, block) in code.blocks.iter().enumerate().rev() {
            self.name_targets(block, next_of(index));
        }
        let mut named = self.named_blocks();
        for (index, block) in code.blocks.iter().enumerate().rev() {
            self.is_last_block = index == 0;
            self.start_block(block, named.as_mut().and_then(|named| named.remove(&block.block)));
            for instruction in code.of_block(block).iter().rev() {
                self.set_line(instruction.line);
                M::emit(self, instruction)?;
            }
            self.ending(block, next_of(index));
        }
        // What is left names blocks that can never run.
        let mut unreached: Vec<_> = named.into_iter().flatten().collect();
        unreached.sort_unstable();
        unreached.into_iter().for_each(|(_, names)| self.define_names(names));
        Ok(())
    }

    fn start_block(&mut self, block: &CodeBlock<M::Condition>, names: Option<Vec<ir::Symbol>>) {
        let has_prologue =
            block.block == self.code.frame_block.unwrap_or(self.function.entry()) && !self.function.traits.is_naked;
        let arrives_with_frame = block.has_frame && !has_prologue && !self.function.traits.is_naked;
        if arrives_with_frame != self.has_frame {
            M::describe_frame(self, arrives_with_frame);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.approach(self.code.of_block(block).last().and_then(|first| first.line), self.unit);
        }
        if block.is_aligned && M::ALIGNS_LOOPS {
            self.unit.directive(Directive::Align { bytes: 16, most: Some(10) });
        }
        if let Some(label) = self.labels[block.block] {
            self.unit.directive(Directive::Label(label));
        }
        names.into_iter().for_each(|names| self.define_names(names));
        if has_prologue {
            M::emit_prologue(self);
        }
        self.has_frame = arrives_with_frame || has_prologue;
    }

    fn named_blocks(&self) -> Option<base::HashMap<Block, Vec<ir::Symbol>>> {
        let mut named = (!self.function.labels.is_empty()).then(base::HashMap::<Block, Vec<_>>::default)?;
        self.function
            .labels
            .iter()
            .for_each(|&(name, block)| named.entry(self.code.destination(block)).or_default().push(name));
        Some(named)
    }

    fn define_names(&mut self, names: Vec<ir::Symbol>) {
        for name in names {
            let label = self.unit.symbol(name);
            self.unit.directive(Directive::Label(label));
        }
        M::emit_landing(self);
    }

    /// Gives a label to each block that this one reaches other than by falling into it.
    fn name_targets(&mut self, block: &CodeBlock<M::Condition>, next: Option<Block>) {
        let data = &self.function.blocks[block.block];
        let needs_label = |&target: &Block| Some(target) != next || matches!(data.exit, Exit::Table { .. });
        for target in data.successors().map(|target| self.code.destination(target)).filter(needs_label) {
            self.labels[target].get_or_insert_with(|| self.unit.stream.temporary());
        }
    }

    fn label(&self, block: Block) -> Symbol {
        self.labels[self.code.destination(block)].expect("every target has been named")
    }

    fn ending(&mut self, block: &CodeBlock<M::Condition>, next: Option<Block>) {
        let data = &self.function.blocks[block.block];
        let target =
            |edge: usize| Some(self.code.destination(data.edges[edge].target)).filter(|&target| Some(target) != next);
        let (branch, jump) = match block.ending {
            Ending::None => return,
            Ending::Return => {
                self.set_line(data.exit_line);
                return self.finish_returning();
            }
            Ending::Jump => (None, target(0)),
            Ending::Branch(condition) => match target(0) {
                Some(taken) => (Some((condition, taken)), target(1)),
                None => (target(1).map(|taken| (M::negated(condition), taken)), None),
            },
        };
        if branch.is_some() || jump.is_some() {
            self.set_line(data.exit_line);
        }
        if let Some((condition, target)) = branch {
            M::emit_branch(self, condition, self.label(target));
        }
        if let Some(target) = jump {
            M::emit_jump(self, self.label(target));
        }
    }

    /// Where space matters, a jump to the first epilogue stands for each of the others.
    fn finish_returning(&mut self) {
        if self.function.traits.level == Level::Size && self.has_frame && !self.frame.saved.is_empty() {
            match self.epilogue {
                Some(shared) => return M::emit_jump(self, shared),
                None => self.epilogue = Some(self.unit.label_here()),
            }
        }
        M::emit_return(self);
    }

    #[inline]
    fn set_line(&mut self, line: Option<LineId>) {
        if let Some(id) = line
            && self.line.replace(id) != line
        {
            match &mut self.recorder {
                Some(recorder) => recorder.reach(id, self.unit),
                None => self.unit.mention_line(&self.function.lines[self.code.views.line_of(id)]),
            }
        }
    }

    pub fn unwind(&mut self, step: stream::Frame) {
        if M::HAS_EH_FRAME || self.unit.options.debug.is_some() {
            self.unit.directive(Directive::Frame(step));
        }
    }

    /// The table of a block that exits through one. Each entry is the distance from the table to its
    /// target, in four bytes, so that the table needs no relocation when the program is loaded.
    pub fn jump_table(&mut self, block: Block) -> Symbol {
        let table = self.unit.stream.temporary();
        self.tables.push((table, block));
        table
    }

    /// Where each entry of a block's table leads.
    pub fn table_targets(&self, block: Block) -> Vec<Symbol> {
        let data = &self.function.blocks[block];
        let Exit::Table { entries, .. } = data.exit else { return Vec::new() };
        self.function.tables[entries].iter().map(|&edge| self.label(data.edges[edge as usize].target)).collect()
    }

    fn jump_tables(&mut self) -> Result<()> {
        for (table, block) in std::mem::take(&mut self.tables) {
            self.unit.begin_companion(&self.function.definition, table, 4)?;
            for target in self.table_targets(block) {
                self.unit.directive(Directive::Integer { size: 4, value: Value::symbol(target), minus: Some(table) });
            }
        }
        Ok(())
    }
}
