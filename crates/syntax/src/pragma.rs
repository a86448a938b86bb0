//! The pragmas that change what declarations mean. The preprocessor has dealt with its own.

use crate::Parser;
use crate::declaration::Optimization;
use crate::report::messages;
use crate::tree::SymbolId;
use base::HashMap;
use base::diagnostic::Message;
use base::name::Name;
use base::source::Position;
use preprocess::{Kind, Token, literal};
use target::Visibility;

messages! {
    UNKNOWN = warning(UnknownPragmas, "ignoring '#pragma {}'");
    MALFORMED = warning(Pragmas, "malformed '#pragma {}' is ignored");
    NOTHING_PUSHED = warning(Pragmas, "'#pragma {}' has no matching push");
}

#[derive(Default)]
pub(crate) struct Pragmas {
    /// The most alignment that a member may have.
    pub pack: Option<u32>,
    pushed_packs: Vec<(Option<Name>, Option<u32>)>,
    pub is_big_endian: bool,
    pub visibilities: Vec<Visibility>,
    pub optimization: Optimization,
    /// The options of `#pragma GCC target`.
    pub target: Option<Name>,
    pushed_options: Vec<(Optimization, Option<Name>)>,
    /// A header has made the intrinsics visible.
    pub has_intrinsics: bool,
    /// Requests about names that have not been declared yet.
    waiting: HashMap<Name, Request>,
    /// `#pragma weak name = target`
    pub weak_aliases: Vec<(Name, Name, Position)>,
}

#[derive(Clone, Copy, Default)]
struct Request {
    weak: bool,
    assembly_name: Option<Name>,
}

impl Parser<'_> {
    /// Reads and obeys the rest of a pragma.
    pub(crate) fn pragma(&mut self, position: Position) {
        let next = || Some(self.preprocessor.next_token());
        let is_inside = |token: &Token| !matches!(token.kind, Kind::EndOfDirective | Kind::EndOfInput);
        let tokens: Vec<Token> = std::iter::from_fn(next).take_while(is_inside).collect();
        let texts: Vec<String> =
            tokens.iter().map(|&token| String::from_utf8_lossy(self.spelling(token)).into()).collect();
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        let title = words[..words.len().min(if words.first() == Some(&"GCC") { 2 } else { 1 })].join(" ");
        let complaint = match self.obey_pragma(&words, &tokens, position) {
            Ok(()) => return,
            Err(complaint) => complaint,
        };
        self.report(position, complaint, &[&title]);
    }

    fn obey_pragma(&mut self, words: &[&str], tokens: &[Token], position: Position) -> Result<(), Message> {
        let name =
            |index: usize| (tokens[index].kind == Kind::Identifier).then(|| tokens[index].name()).ok_or(MALFORMED);
        match *words {
            ["pack", "(", ref arguments @ .., ")"] => return self.pack_pragma(arguments),
            ["weak", _] => self.request(name(1)?, |request| request.weak = true),
            ["weak", _, "=", _] => self.pragmas.weak_aliases.push((name(1)?, name(3)?, position)),
            ["redefine_extname", _, _] => {
                let assembly_name = name(2)?;
                self.request(name(1)?, |request| request.assembly_name = Some(assembly_name));
            }
            ["GCC", "visibility", "push", "(", level, ")"] => {
                self.pragmas.visibilities.push(Visibility::named(level.as_bytes()).ok_or(MALFORMED)?);
            }
            ["GCC", "visibility", "pop"] => _ = self.pragmas.visibilities.pop().ok_or(NOTHING_PUSHED)?,
            ["GCC", "optimize", ..] => {
                let options = self.pragma_strings(tokens, b",");
                self.pragmas.optimization = self.pragmas.optimization.and(self.optimization(&options, position));
            }
            ["GCC", "target", ..] => {
                let options = self.pragma_strings(tokens, b",");
                self.pragmas.target = self.target_options(self.pragmas.target, &options, position);
            }
            ["quartet", "intrinsics"] => self.pragmas.has_intrinsics = true,
            ["GCC", "push_options"] => {
                self.pragmas.pushed_options.push((self.pragmas.optimization, self.pragmas.target))
            }
            ["GCC", "pop_options"] => {
                (self.pragmas.optimization, self.pragmas.target) =
                    self.pragmas.pushed_options.pop().ok_or(NOTHING_PUSHED)?
            }
            ["GCC", "reset_options"] => (self.pragmas.optimization, self.pragmas.target) = Default::default(),
            ["scalar_storage_order", order @ ("big" | "little" | "default"), ..] => {
                self.pragmas.is_big_endian = order == "big"
            }
            // Hints, and promises about floating point that Quartet keeps without being asked.
            [] | ["GCC", "unroll" | "ivdep" | "novector", ..] => {}
            ["STDC", "FP_CONTRACT" | "CX_LIMITED_RANGE", ..] | ["region" | "endregion", ..] => {}
            ["pack" | "weak" | "redefine_extname" | "scalar_storage_order", ..] | ["GCC", "visibility", ..] => {
                return Err(MALFORMED);
            }
            _ => return Err(UNKNOWN),
        }
        Ok(())
    }

    fn pragma_strings(&self, tokens: &[Token], separator: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for &token in tokens.iter().filter(|token| token.kind == Kind::String) {
            literal::string(self.spelling(token), 1, &mut text, &mut Vec::new());
            text.extend(separator);
        }
        text
    }

    /// `pack()`, `pack(n)`, `pack(push [, label] [, n])` or `pack(pop [, label])`
    fn pack_pragma(&mut self, arguments: &[&str]) -> Result<(), Message> {
        let (mut label, mut amount) = (None, None);
        let action = arguments.first().copied().filter(|&word| word == "push" || word == "pop");
        for &word in arguments.iter().skip(usize::from(action.is_some())).filter(|&&word| word != ",") {
            match literal::integer(word.as_bytes()).map(|integer| integer.value) {
                Ok(value @ (0 | 1 | 2 | 4 | 8 | 16)) => amount = Some((value != 0).then_some(value as u32)),
                Err(_) if action.is_some() => label = Some(self.intern(word.as_bytes())),
                _ => return Err(MALFORMED),
            }
        }
        let pragmas = &mut self.pragmas;
        match action {
            None => pragmas.pack = amount.flatten(),
            Some("push") => {
                pragmas.pushed_packs.push((label, pragmas.pack));
                pragmas.pack = amount.unwrap_or(pragmas.pack);
            }
            Some(_) => {
                if let Some(index) =
                    pragmas.pushed_packs.iter().rposition(|pushed| label.is_some() && pushed.0 == label)
                {
                    pragmas.pushed_packs.truncate(index + 1);
                }
                pragmas.pack = pragmas.pushed_packs.pop().ok_or(NOTHING_PUSHED)?.1;
            }
        }
        Ok(())
    }

    fn request(&mut self, name: Name, change: impl FnOnce(&mut Request)) {
        change(self.pragmas.waiting.entry(name).or_default());
        if let Some(symbol) = self.linked_symbol(name) {
            self.apply_pragmas(name, symbol);
        }
    }

    /// Gives a symbol what pragmas have asked for its name.
    #[inline]
    pub(crate) fn apply_pragmas(&mut self, name: Name, symbol: SymbolId) {
        if !self.pragmas.waiting.is_empty()
            && let Some(request) = self.pragmas.waiting.remove(&name)
        {
            let symbol = &mut self.unit.symbols[symbol];
            symbol.attributes.weak |= request.weak;
            symbol.assembly_name = symbol.assembly_name.or(request.assembly_name);
        }
    }
}
