//! All that is not a function's instructions: symbols, variables and constants.

mod exceptions;
mod sections;

pub use sections::Contents;

use crate::{Options, debug};
use asm::stream::{self, Directive, Stream, SymbolType};
use base::{HashMap, IdVec, Result};
use ir::{Alias, AliasKind, Binding, Definition, Item, Storage, Variable};
use isa::{Symbol, Value};
use target::{CodeModel, Target, Visibility};

pub struct Unit<'a> {
    pub options: &'a Options,
    pub stream: &'a mut (dyn Stream + Send),
    pub debug: Option<Box<debug::Writer>>,
    /// On ARM, a function's code waits here until it is whole.
    pub draft: Option<Box<crate::arm::Draft>>,
    /// The last instruction may have been a load or a store.
    pub follows_access: bool,
    target: &'static Target,
    names: ir::text::Names,
    /// A symbol enters the stream only when something mentions it, so dead code leaves no trace.
    symbols: IdVec<ir::Symbol, Option<Symbol>>,
    aligns: IdVec<ir::Symbol, u32>,
    sections: sections::Sections,
    constants: HashMap<([u128; 2], u32), Symbol>,
    personality: Option<Symbol>,
    runs_stack: bool,
}

impl<'a> Unit<'a> {
    pub fn new(target: &'static Target, options: &'a Options, stream: &'a mut (dyn Stream + Send)) -> Unit<'a> {
        stream.directive(Directive::SourceFile(&options.source));
        let (names, symbols, aligns, sections, constants, personality, runs_stack) = Default::default();
        let mut unit = Unit {
            options,
            stream,
            debug: None,
            follows_access: false,
            draft: None,
            target,
            names,
            symbols,
            aligns,
            sections,
            constants,
            personality,
            runs_stack,
        };
        unit.debug = options.debug.as_ref().map(|debug| Box::new(debug::Writer::new(debug, target, &mut unit)));
        unit
    }

    pub fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Declare(name) => _ = self.names.push(name.clone()),
            Item::Variable(variable) => return self.variable(variable),
            Item::Alias(alias) => self.alias(alias),
            &Item::Annotate { symbol, is_weak, visibility } => {
                let symbol = self.symbol(symbol);
                self.describe(symbol, if is_weak { Binding::Weak } else { Binding::Local }, visibility);
            }
            Item::ExecutableStack => self.runs_stack = true,
            &Item::Initializer { function, priority, at_exit } => {
                self.enter_initializers(priority, at_exit);
                let function = self.symbol(function);
                self.address(function);
            }
            Item::Assembly(assembly) => {
                let ir::FileAssembly { text, origin } = &**assembly;
                self.enter(Contents::Code);
                if self.target.architecture == target::Architecture::Arm {
                    self.directive(Directive::Machine(stream::MachineDirective::Arm));
                }
                self.inline_assembly(text, origin);
            }
            Item::File { number, path } => {
                self.directive(Directive::LineFile { number: *number, folder: None, name: path })
            }
            Item::Debug(description) => {
                self.debug.take().into_iter().for_each(|writer| writer.finish(description, self))
            }
            Item::Function(_) => unreachable!("functions go through the pipeline"),
        }
        Ok(())
    }

    pub fn finish(mut self) {
        self.emit_constants();
        self.emit_personality();
        self.directive(Directive::Identification(base::SIGNATURE.as_bytes()));
        self.enter(Contents::StackNote { is_executable: self.runs_stack });
    }

    #[inline]
    pub fn directive(&mut self, directive: Directive) {
        match &mut self.draft {
            Some(draft) => draft.directive(directive),
            None => self.stream.directive(directive),
        }
    }

    #[inline]
    pub fn risc(&mut self, instruction: &isa::risc::Instruction) {
        self.follows_access = instruction.operands().iter().any(|operand| operand.kind == isa::risc::Kind::Open);
        match &mut self.draft {
            Some(draft) => draft.instruction(instruction),
            None => self.stream.risc(instruction),
        }
    }

    #[inline]
    pub fn symbol(&mut self, symbol: ir::Symbol) -> Symbol {
        *self.symbols.entry(symbol).get_or_insert_with(|| match &self.names[symbol] {
            Some(name) => self.stream.symbol(name),
            None => self.stream.temporary(),
        })
    }

    /// Lines without debug information are for a reader of the stream, such as `quartet explain`.
    #[cold]
    pub fn mention_line(&mut self, &ir::Line { file, line, column, .. }: &ir::Line) {
        self.directive(Directive::Line { file, line, column, is_statement: true, ends_prologue: false });
    }

    /// Looks ahead at variables that are still to be written.
    pub fn note_alignments(&mut self, items: &[Item]) {
        for item in items {
            if let Item::Variable(variable) = item
                && !variable.definition.is_replaceable
            {
                *self.aligns.entry(variable.definition.symbol) = variable.definition.align;
            }
        }
    }

    /// A number that a symbol's address is sure to be a multiple of. Only optimized code sees the whole unit.
    pub fn known_align(&self, symbol: ir::Symbol, user: &ir::Function) -> u32 {
        self.aligns.get(symbol).filter(|_| user.traits.level > ir::Level::None).map_or(1, |&align| align.max(1))
    }

    pub fn label_here(&mut self) -> Symbol {
        let label = self.stream.temporary();
        self.directive(Directive::Label(label));
        label
    }

    /// How the symbol is spelt in assembly text.
    pub fn spelling(&mut self, symbol: ir::Symbol) -> Vec<u8> {
        let known = self.symbol(symbol);
        self.names[symbol].as_deref().map_or_else(|| stream::temporary_name(known).into(), Into::into)
    }

    pub fn inline_assembly(&mut self, text: &[u8], origin: &(Vec<u8>, u32)) {
        self.directive(Directive::InlineAssembly { text, origin: (&origin.0, origin.1) });
        self.sections.forget_current();
        self.follows_access = true;
    }

    /// Starts a definition: its section, its alignment, what kind of symbol it is, and its label.
    pub fn begin(
        &mut self,
        definition: &Definition,
        align: u32,
        contents: Contents,
        kind: SymbolType,
    ) -> Result<Symbol> {
        self.enter_for(definition, contents)?;
        let symbol = self.symbol(definition.symbol);
        self.align(align);
        self.describe(symbol, definition.binding, definition.visibility);
        if self.names[definition.symbol].is_some() {
            self.directive(Directive::Type(symbol, kind));
        }
        self.directive(Directive::Label(symbol));
        Ok(symbol)
    }

    /// Starts read-only data that belongs to a function, and can be discarded with it.
    pub fn begin_companion(&mut self, owner: &Definition, label: Symbol, align: u32) -> Result<()> {
        self.enter_companion(owner, Contents::ReadOnly);
        self.align(align);
        self.directive(Directive::Label(label));
        Ok(())
    }

    pub fn align(&mut self, bytes: u32) {
        if bytes > 1 {
            self.directive(Directive::Align { bytes: bytes.into(), most: None });
        }
    }

    fn describe(&mut self, symbol: Symbol, binding: Binding, visibility: Visibility) {
        match binding {
            Binding::Global => self.directive(Directive::Binding(symbol, stream::Binding::Global)),
            Binding::Weak => self.directive(Directive::Binding(symbol, stream::Binding::Weak)),
            Binding::Local | Binding::Common => {}
        }
        if visibility != Visibility::Default {
            self.directive(Directive::Visibility(symbol, visibility));
        }
    }

    fn address(&mut self, symbol: Symbol) {
        self.align(self.target.word_size.into());
        self.directive(Directive::Integer { size: self.target.word_size, value: Value::symbol(symbol), minus: None });
    }

    fn variable(&mut self, variable: &Variable) -> Result<()> {
        let Variable { definition, size, .. } = variable;
        if definition.binding == Binding::Common {
            let symbol = self.symbol(definition.symbol);
            self.describe(symbol, definition.binding, definition.visibility);
            self.directive(Directive::Common { symbol, size: *size, align: definition.align.into() });
            return Ok(());
        }
        let symbol = self.begin(definition, definition.align, self.contents_of(variable), SymbolType::Object)?;
        let mut offset = 0;
        for reference in &variable.references {
            self.bytes(variable, offset, reference.offset);
            let value = Value { addend: reference.addend, ..Value::symbol(self.symbol(reference.symbol)) };
            let minus = reference.minus.map(|minus| self.symbol(minus));
            self.directive(Directive::Integer { size: reference.size, value, minus });
            offset = reference.offset + u64::from(reference.size);
        }
        self.bytes(variable, offset, *size);
        if self.names[definition.symbol].is_some() {
            self.directive(Directive::Size(symbol, *size));
        }
        Ok(())
    }

    fn contents_of(&self, variable: &Variable) -> Contents {
        let is_zero = || variable.references.is_empty() && variable.bytes.iter().all(|&byte| byte == 0);
        let is_relocated = self.options.code_model != CodeModel::Fixed
            && variable.references.iter().any(|reference| reference.minus.is_none());
        match variable.storage {
            Storage::String => Contents::Strings,
            Storage::ReadOnly if is_relocated => Contents::Relocated,
            Storage::ReadOnly => Contents::ReadOnly,
            Storage::Writable if is_zero() => Contents::Zeros,
            Storage::Writable | Storage::Stored => Contents::Data,
            Storage::ThreadLocal if is_zero() => Contents::ThreadZeros,
            Storage::ThreadLocal => Contents::ThreadData,
        }
    }

    fn bytes(&mut self, variable: &Variable, start: u64, end: u64) {
        let within = |offset: u64| variable.bytes.len().min(offset as usize);
        let known = &variable.bytes[within(start)..within(end)];
        let length = known.iter().rposition(|&byte| byte != 0).map_or(0, |last| known.len().min(last + 2));
        if length > 0 {
            self.directive(Directive::Bytes(&known[..length]));
        }
        if end > start + length as u64 {
            self.directive(Directive::Zeros(end - start - length as u64));
        }
    }

    fn alias(&mut self, Alias { definition, target, kind }: &Alias) {
        let (alias, target) = (self.symbol(definition.symbol), self.symbol(*target));
        if *kind == AliasKind::WeakReference {
            return self.directive(Directive::WeakReference { alias, target });
        }
        self.describe(alias, definition.binding, definition.visibility);
        if *kind == AliasKind::Indirect {
            self.directive(Directive::Type(alias, SymbolType::IndirectFunction));
        }
        self.directive(Directive::Set(alias, Value::symbol(target)));
    }

    /// The label of a constant of 4, 8 or 16 bytes, which the linker may share with other units.
    pub fn constant(&mut self, bits: [u128; 2], size: u32) -> Symbol {
        *self.constants.entry((bits, size)).or_insert_with(|| self.stream.temporary())
    }

    fn emit_constants(&mut self) {
        let mut constants: Vec<_> = self.constants.drain().map(|((bits, size), label)| (size, label, bits)).collect();
        constants.sort_unstable();
        for (size, label, bits) in constants {
            self.enter(Contents::Constants(size));
            self.align(size);
            self.directive(Directive::Label(label));
            for word in 0..size / 4 {
                self.number(4, i64::from((bits[word as usize / 4] >> (32 * (word % 4))) as i32));
            }
        }
    }

    pub fn number(&mut self, size: u8, number: i64) {
        self.directive(Directive::Integer { size, value: Value::number(number), minus: None });
    }
}
