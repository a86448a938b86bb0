//! `.macro`, `.rept`, `.irp` and `.irpc`: text that is kept, and read later or more than once.

use super::cursor::{Cursor, show};
use super::macro_text::{Binding, bracketed_argument, plain_argument, substitute, without_needless_spaces};
use super::statements::{Statements, quoted_length};
use super::{MOST_EXPANDED_BYTES, Parser, Stop, lowered, word_after_labels};
use crate::object::Origin;
use base::{HashMap, Result, bail, error};
use std::sync::Arc;

#[derive(Default)]
pub struct Macros {
    /// By name, in lower case.
    defined: HashMap<Vec<u8>, Arc<Macro>>,
    invocations: u32,
    /// How many are being expanded.
    depth: u32,
    /// `.altmacro`
    pub is_alternate: bool,
}

struct Macro {
    parameters: Vec<Parameter>,
    /// Under `.altmacro`, the names after `LOCAL`, which each expansion replaces with labels of its own.
    locals: Vec<Vec<u8>>,
    body: Vec<u8>,
}

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_the_rest: bool,
}

/// What `.irp` and `.irpc` go through.
#[derive(Clone, Copy)]
pub enum Items {
    Arguments,
    Characters,
}

const MACRO: (&[&str], &str) = (&[".macro"], ".endm");
const REPEAT: (&[&str], &str) = (&[".rept", ".rep", ".irp", ".irep", ".irpc", ".irepc"], ".endr");

impl Parser<'_> {
    /// The text up to the directive that closes the block, and where it starts.
    fn block(&mut self, source: &mut Statements, (openers, closer): (&[&str], &str)) -> Result<(Vec<u8>, Origin)> {
        let (start, origin, mut depth) = (source.position, source.origin(), 0);
        while let Some((statement, _)) = source.next(&mut self.out.report.files) {
            let (word, labels) = word_after_labels(&mut Cursor::new(&statement));
            let buffer = &mut [0; 24];
            let name = lowered(word, buffer);
            depth += i32::from(openers.iter().any(|opener| opener.as_bytes() == name))
                - i32::from(closer.as_bytes() == name);
            if depth < 0 {
                return Ok(([&source.text[start..source.start], labels].concat(), origin));
            }
        }
        bail!("{} without {closer}", openers[0])
    }

    pub(super) fn define_macro(&mut self, cursor: &mut Cursor, source: &mut Statements) -> Result<()> {
        let (mut body, _) = self.block(source, MACRO)?;
        let name = cursor.name()?.to_ascii_lowercase();
        cursor.eat(b',');
        let parameters = self.parameters(&mut Cursor::new(&without_needless_spaces(cursor.take_rest())))?;
        let locals = if self.state.macros.is_alternate { take_locals(&mut body) } else { Vec::new() };
        if self.state.macros.defined.contains_key(&name) {
            bail!("macro `{}' was already defined", show(&name));
        }
        self.state.macros.defined.insert(name, Arc::new(Macro { parameters, locals, body }));
        Ok(())
    }

    /// parameter: name (':req' | ':vararg')? ('=' default)?
    fn parameters(&mut self, cursor: &mut Cursor) -> Result<Vec<Parameter>> {
        let mut parameters = Vec::new();
        while !cursor.is_at_end() {
            let name = cursor.name()?.into_owned();
            let qualifier = if cursor.eat(b':') { cursor.word() } else { b"" };
            if !matches!(qualifier, b"" | b"req" | b"vararg") {
                bail!("`{}' is not a parameter qualifier", show(qualifier));
            }
            let default = if cursor.eat(b'=') { self.argument(cursor)? } else { Vec::new() };
            parameters.push(Parameter {
                name,
                default,
                is_required: qualifier == b"req",
                takes_the_rest: qualifier == b"vararg",
            });
            cursor.eat(b',');
        }
        Ok(parameters)
    }

    pub(super) fn purge_macro(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = cursor.name()?.to_ascii_lowercase();
        if self.state.macros.defined.remove(&name).is_none() {
            self.out.report.warn(format_args!("there is no macro `{}' to purge", show(&name)));
        }
        Ok(())
    }

    pub(super) fn exit_macro(&mut self) -> Result<()> {
        if self.state.macros.depth == 0 {
            bail!(".exitm outside a macro");
        }
        self.state.stop = Some(Stop::ExitMacro);
        Ok(())
    }

    /// Returns whether `word` is a macro.
    #[inline]
    pub(super) fn invoke_macro(&mut self, word: &[u8], cursor: &mut Cursor) -> Result<bool> {
        let defined = &self.state.macros.defined;
        if defined.is_empty() {
            return Ok(false);
        }
        let name: smallvec::SmallVec<[u8; 32]> = word.iter().map(u8::to_ascii_lowercase).collect();
        defined.get(&*name).cloned().map_or(Ok(false), |definition| self.expand(&definition, cursor).map(|()| true))
    }

    fn expand(&mut self, definition: &Macro, cursor: &mut Cursor) -> Result<()> {
        let arguments =
            self.arguments(&definition.parameters, &mut Cursor::new(&without_needless_spaces(cursor.take_rest())))?;
        let invocation = self.state.macros.invocations;
        self.state.macros.invocations = invocation.wrapping_add(1);
        let labels: Vec<String> =
            (0..definition.locals.len()).map(|index| format!(".LL{invocation}.{index}")).collect();
        let names =
            definition.parameters.iter().map(|parameter| &parameter.name).chain(&definition.locals).map(Vec::as_slice);
        let values = arguments.iter().map(Vec::as_slice).chain(labels.iter().map(String::as_bytes));
        let bindings: Vec<Binding> = names.zip(values).collect();
        let text =
            substitute(&definition.body, &bindings, invocation, self.state.macros.is_alternate, MOST_EXPANDED_BYTES);
        self.read_expansion(Statements::new(&text, self.out.report.origin, true));
        Ok(())
    }

    /// Reads text that `.exitm` can leave. Returns whether it was read to its end.
    fn read_expansion(&mut self, source: Statements) -> bool {
        let conditions = self.state.conditions.depth();
        self.state.macros.depth += 1;
        self.read_nested(source);
        self.state.macros.depth -= 1;
        let has_exited = self.state.stop.take_if(|stop| *stop == Stop::ExitMacro).is_some();
        if has_exited {
            self.state.conditions.close_down_to(conditions);
        }
        !has_exited && self.state.stop.is_none() && !self.out.report.has_given_up()
    }

    /// A value for each parameter. Arguments go by position, or by name as in `size=4`.
    fn arguments(&mut self, parameters: &[Parameter], cursor: &mut Cursor) -> Result<Vec<Vec<u8>>> {
        let (mut values, mut position) = (vec![Vec::new(); parameters.len()], 0..parameters.len());
        while !cursor.is_at_end() {
            let named = cursor.attempt(|cursor| {
                let name = cursor.word();
                parameters
                    .iter()
                    .position(|parameter| parameter.name == name)
                    .filter(|_| cursor.eat(b'=') && cursor.peek() != b'=')
            });
            let index = named.or_else(|| position.next()).ok_or_else(|| error!("too many arguments for the macro"))?;
            values[index] =
                if parameters[index].takes_the_rest { cursor.take_rest().into() } else { self.argument(cursor)? };
            cursor.eat(b',');
        }
        for (parameter, value) in parameters.iter().zip(&mut values).filter(|(_, value)| value.is_empty()) {
            if parameter.is_required {
                bail!("missing value for required parameter `{}'", show(&parameter.name));
            }
            value.clone_from(&parameter.default);
        }
        Ok(values)
    }

    fn argument(&mut self, cursor: &mut Cursor) -> Result<Vec<u8>> {
        Ok(match cursor.peek() {
            _ if !self.state.macros.is_alternate => plain_argument(cursor),
            b'<' => bracketed_argument(cursor),
            b'"' => cursor.take(quoted_length(cursor.rest)).into(),
            b'%' => {
                cursor.take(1);
                self.constant(cursor)?.to_string().into()
            }
            _ => plain_argument(cursor),
        })
    }

    pub(super) fn repeat(&mut self, cursor: &mut Cursor, source: &mut Statements) -> Result<()> {
        let (body, origin) = self.block(source, REPEAT)?;
        let count: usize = self.number(cursor)?;
        if self.may_expand(count.saturating_mul(body.len() + 1)) {
            (0..count).all(|_| self.read_expansion(Statements::new(&body, origin, source.is_expansion)));
        }
        Ok(())
    }

    /// With no items, the body is read once, with the parameter empty.
    pub(super) fn repeat_for_each(&mut self, cursor: &mut Cursor, source: &mut Statements, kind: Items) -> Result<()> {
        let (body, origin) = self.block(source, REPEAT)?;
        let parameter = cursor.name()?;
        cursor.eat(b',');
        let mut items = self.items(&mut Cursor::new(&without_needless_spaces(cursor.take_rest())), kind)?;
        items.resize(items.len().max(1), Vec::new());
        items.iter().all(|item| {
            let Macros { invocations, is_alternate, .. } = self.state.macros;
            let text = substitute(&body, &[(&parameter, item)], invocations, is_alternate, MOST_EXPANDED_BYTES);
            self.read_expansion(Statements::new(&text, origin, source.is_expansion))
        });
        Ok(())
    }

    fn items(&mut self, cursor: &mut Cursor, kind: Items) -> Result<Vec<Vec<u8>>> {
        let mut items = Vec::new();
        while !cursor.is_at_end() {
            match kind {
                Items::Arguments => {
                    items.push(self.argument(cursor)?);
                    cursor.eat(b',');
                }
                Items::Characters if cursor.peek() == b'"' => {
                    items.extend(plain_argument(cursor).into_iter().map(|byte| vec![byte]))
                }
                Items::Characters => items.push(cursor.take(1).into()),
            }
        }
        Ok(items)
    }
}

/// Removes the `LOCAL` statements from a body, and returns their names.
fn take_locals(body: &mut [u8]) -> Vec<Vec<u8>> {
    let mut locals = Vec::new();
    for line in body.split_mut(|&byte| byte == b'\n' || byte == b';') {
        let mut cursor = Cursor::new(line);
        if cursor.eat_word("local") && cursor.rest.first().is_some_and(u8::is_ascii_whitespace) {
            locals.extend(cursor.rest.split(|&byte| byte == b',').map(|name| Cursor::new(name).word().to_vec()));
            line.fill(b' ');
        }
    }
    locals
}
