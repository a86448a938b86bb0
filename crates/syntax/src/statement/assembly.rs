//! GNU's `asm` statements. What a constraint's letters mean is the code generator's business; here
//! it matters only whether an operand may, or must, be in memory.

use crate::Parser;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    OUTPUT_CONSTRAINT = error("an output operand's constraint lacks '=' or '+'");
    INPUT_CONSTRAINT = error("an input operand's constraint contains '=' or '+'");
    NOT_LVALUE = error("an lvalue is required as an 'asm' output");
    NOT_ADDRESSABLE = error("this memory operand is not directly addressable");
    VOID_OPERAND = error("an 'asm' operand cannot be void");
    DUPLICATE_NAME = error("duplicate 'asm' operand name '{}'");
    UNDEFINED_NAME = error("undefined named operand '{}'");
    REPEATED_QUALIFIER = error("duplicate 'asm' qualifier '{}'");
}

/// The operands' names, in the order of their numbers.
type OperandNames = Vec<Option<Name>>;

fn allows_memory(constraint: &str) -> bool {
    !constraint.contains('@') && constraint.contains(['m', 'o', 'V', 'g', 'X', '<', '>'])
}

fn needs_memory(constraint: &str) -> bool {
    allows_memory(constraint) && constraint.chars().all(|letter| "=+&%,moV<>".contains(letter))
}

impl Parser<'_> {
    /// asm-statement: "asm" qualifier* "(" string (":" outputs (":" inputs (":" clobbers (":" labels)?)?)?)? ")" ";"
    #[inline(never)]
    pub(super) fn assembly_statement(&mut self) -> Parsed<StatementKind> {
        let position = self.advance();
        let mut qualifiers = smallvec::SmallVec::<[Keyword; 3]>::new();
        while let Some(keyword @ (Keyword::Volatile | Keyword::Inline | Keyword::Goto)) = self.keyword {
            let (name, position) = (self.token.name(), self.advance());
            if qualifiers.contains(&keyword) {
                self.report(position, REPEATED_QUALIFIER, &[&name]);
            } else {
                qualifiers.push(keyword);
            }
        }
        let (is_volatile, is_goto) = (qualifiers.contains(&Keyword::Volatile), qualifiers.contains(&Keyword::Goto));
        let assembly = self.parenthesized(|parser| parser.assembly_parts(is_volatile, is_goto, position))?;
        self.expect(Kind::Semicolon)?;
        Ok(StatementKind::Assembly(self.unit.bodies.assemblies.push(assembly)))
    }

    fn assembly_parts(&mut self, is_volatile: bool, is_goto: bool, position: Position) -> Parsed<Assembly> {
        let template = self.narrow_string().map(|string| self.unit.text(string).to_vec())?;
        let (is_basic, mut names) = (self.at(Kind::RightParenthesis), OperandNames::new());
        let outputs = self.assembly_section(|parser| parser.assembly_operand(true, &mut names))?;
        let inputs = self.assembly_section(|parser| parser.assembly_operand(false, &mut names))?;
        let clobbers = self.assembly_section(Self::assembly_text)?;
        let labels = if is_goto { self.assembly_section(Self::jump_target)? } else { Vec::new() };
        // An operand that is both read and written counts twice in the numbers of the labels.
        names.extend(outputs.iter().filter(|output| output.constraint.contains('+')).map(|_| None));
        names.extend(labels.iter().map(|&label| self.unit.bodies.labels[label].name));
        let is_volatile = is_volatile || is_goto || outputs.is_empty();
        let mut assembly = Assembly { template, is_basic, is_volatile, outputs, inputs, clobbers, labels };
        if !is_basic {
            self.number_operands(&mut assembly, &names, position);
        }
        Ok(assembly)
    }

    /// (":" (item ("," item)*)?)?
    fn assembly_section<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.at(Kind::ColonColon) {
            self.token.kind = Kind::Colon;
        } else if self.eat(Kind::Colon)
            && !matches!(self.token.kind, Kind::Colon | Kind::ColonColon | Kind::RightParenthesis)
        {
            items.push(item(self)?);
            while self.eat(Kind::Comma) {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn assembly_text(&mut self) -> Parsed<String> {
        self.narrow_string().map(|string| String::from_utf8_lossy(self.unit.text(string)).into_owned())
    }

    /// operand: ("[" identifier "]")? string "(" expression ")"
    fn assembly_operand(&mut self, is_output: bool, names: &mut OperandNames) -> Parsed<AssemblyOperand> {
        let position = self.position();
        let mut name = None;
        if self.eat(Kind::LeftBracket) {
            name = Some(self.identifier()?.0);
            self.expect(Kind::RightBracket)?;
            if names.contains(&name) {
                self.report(position, DUPLICATE_NAME, &[&name]);
            }
        }
        names.push(name);
        let (constraint, value) = (self.assembly_text()?, self.parenthesized(Self::expression)?);
        if constraint.contains(['=', '+']) != is_output {
            self.report(position, if is_output { OUTPUT_CONSTRAINT } else { INPUT_CONSTRAINT }, &[]);
        }
        Ok(AssemblyOperand { value: self.operand_value(value, &constraint, is_output), constraint })
    }

    fn operand_value(&mut self, value: ExpressionId, constraint: &str, is_output: bool) -> ExpressionId {
        let Expression { ty, position, flags, .. } = *self.node(value);
        let (is_lvalue, is_array) = (flags.has(Flags::LVALUE), self.types().is_array(ty));
        if needs_memory(constraint) {
            self.forbid_address(value);
        }
        if needs_memory(constraint) && self.is_bit_field(value) {
            self.fail(position, NOT_ADDRESSABLE, &[])
        } else if is_output && !is_lvalue {
            self.fail(position, NOT_LVALUE, &[])
        } else if is_output && ty.is_const() {
            self.is_modifiable(value, "'asm' output", position);
            value
        } else if self.types().is_void(ty) && !(is_lvalue && needs_memory(constraint)) {
            self.fail(position, VOID_OPERAND, &[])
        } else if is_output || is_lvalue && needs_memory(constraint) && (is_array || !self.types().is_complete(ty)) {
            value
        } else {
            self.value(value)
        }
    }

    /// Rewrites `%[name]` and `%x[name]` in the template, and `[name]` in a constraint.
    fn number_operands(&mut self, assembly: &mut Assembly, names: &OperandNames, position: Position) {
        let (mut rest, mut template) = (&assembly.template[..], Vec::new());
        while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
            let has_modifier = rest.get(percent + 1).is_some_and(|&next| next == b'%' || next.is_ascii_alphabetic());
            let (before, after) = rest.split_at(percent + 1 + usize::from(has_modifier));
            template.extend(before);
            rest = if before.ends_with(b"%%") {
                after
            } else {
                self.number_operand(after, names, &mut template, position)
            };
        }
        template.extend(rest);
        assembly.template = template;
        for input in &mut assembly.inputs {
            while let Some(open) = input.constraint.find('[').filter(|&open| input.constraint[open..].contains(']')) {
                let mut numbered = input.constraint.as_bytes()[..open].to_vec();
                let rest = self.number_operand(&input.constraint.as_bytes()[open..], names, &mut numbered, position);
                input.constraint = String::from_utf8_lossy(&[&numbered, rest].concat()).into_owned();
            }
        }
    }

    /// If `text` starts with `[name]`, writes that operand's number. Returns the rest.
    fn number_operand<'t>(
        &mut self,
        text: &'t [u8],
        names: &OperandNames,
        out: &mut Vec<u8>,
        position: Position,
    ) -> &'t [u8] {
        let Some(close) = text.starts_with(b"[").then(|| text.iter().position(|&byte| byte == b']')).flatten() else {
            return text;
        };
        let name = self.intern(&text[1..close]);
        match names.iter().position(|&known| known == Some(name)) {
            Some(number) => out.extend(number.to_string().bytes()),
            None => _ = self.report(position, UNDEFINED_NAME, &[&name]),
        }
        &text[close + 1..]
    }
}
