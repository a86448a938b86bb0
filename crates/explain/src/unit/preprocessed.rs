//! The preprocessor's output, a line of tokens at a time. What one `#include` of a system header brought in is
//! folded into one row.

use super::source::{Locator, Place};
use crate::json::{Json, json};
use crate::{abridged, text};
use base::source::Position;
use preprocess::{Kind, Preprocessor, Replacement, Token, Trace};

const LONGEST_TOKEN: usize = 500;

pub struct Preprocessed {
    rows: Vec<Row>,
    replacements: Vec<Json>,
    pub token_count: usize,
    pub header_count: usize,
}

enum Row {
    /// `last` is a later line, if a macro's arguments run on into one.
    Own {
        place: Place,
        last: Place,
        tokens: Json,
    },
    Folded {
        place: Place,
        header: String,
        lines: Vec<String>,
        token_count: usize,
    },
}

struct Reader<'a, 'b> {
    preprocessor: &'a Preprocessor<'a>,
    is_keyword: &'a dyn Fn(Token) -> bool,
    locator: &'a mut Locator<'b>,
    rows: Vec<Row>,
    /// The system header that the last folded line came from.
    header: String,
}

impl Preprocessed {
    pub fn new(
        preprocessor: &Preprocessor,
        trace: &Trace,
        is_keyword: &dyn Fn(Token) -> bool,
        locator: &mut Locator,
    ) -> Preprocessed {
        let mut reader = Reader { preprocessor, is_keyword, locator, rows: Vec::new(), header: String::new() };
        trace
            .tokens
            .chunk_by(|_, next| !next.starts_line() && next.kind != Kind::Pragma)
            .for_each(|line| reader.line(line));
        let files = preprocessor.context().sources.files();
        Preprocessed {
            replacements: trace.replacements.iter().map(|replacement| reader.replacement(replacement)).collect(),
            rows: reader.rows,
            token_count: trace.tokens.len(),
            header_count: files.iter().filter(|file| file.included_from.is_some()).count(),
        }
    }

    pub fn replacement_count(&self) -> usize {
        self.replacements.len()
    }

    pub fn json(&self) -> Json {
        let row = |row: &Row| match row {
            Row::Own { place, last, tokens } => json!({ "place": place.0, "last": last.0, "tokens": *tokens }),
            Row::Folded { place, header, lines, token_count } => {
                json!({ "place": place.0, "header": header, "lines": lines, "tokenCount": token_count })
            }
        };
        json!({
            "rows": self.rows.iter().map(row).collect::<Json>(),
            "replacements": Json::array::<Json>(&self.replacements),
        })
    }
}

impl Reader<'_, '_> {
    fn line(&mut self, tokens: &[Token]) {
        let sources = self.locator.sources;
        if sources.is_system(sources.outermost(tokens[0].position)) {
            return self.fold(tokens);
        }
        let place = self.locator.remember(tokens[0].position);
        let mut last = place;
        for token in tokens.iter().filter(|token| !token.position.is_in_macro()) {
            if self.locator.place(token.position) != last {
                last = self.locator.remember(token.position);
            }
        }
        let describe = |(token, is_spaced): (Token, bool)| {
            json!([self.spelling(token), self.kind(token), u8::from(is_spaced), u8::from(token.position.is_in_macro())])
        };
        self.rows.push(Row::Own { place, last, tokens: spaced(tokens).map(describe).collect() });
    }

    fn fold(&mut self, tokens: &[Token]) {
        let sources = self.locator.sources;
        let trail = sources.trail(sources.outermost(tokens[0].position));
        let own_steps = trail.iter().take_while(|&&step| !sources.is_system(step)).count().min(trail.len() - 1);
        let include = trail[..own_steps].last().map_or(Place::NOWHERE, |&step| self.locator.place(step));
        if !matches!(self.rows.last(), Some(Row::Folded { place, .. }) if *place == include) {
            let header = self.path_at(trail[own_steps]);
            self.rows.push(Row::Folded { place: include, header, lines: Vec::new(), token_count: 0 });
            self.header.clear();
        }
        let word = |(token, is_spaced)| [if is_spaced { " " } else { "" }.into(), self.spelling(token)];
        let (line, header): (String, _) = (spaced(tokens).flat_map(word).collect(), self.path_at(tokens[0].position));
        if let Some(Row::Folded { lines, token_count, .. }) = self.rows.last_mut() {
            lines.extend((header != self.header).then(|| format!("# {header}")).into_iter().chain([line]));
            (*token_count, self.header) = (*token_count + tokens.len(), header);
        }
    }

    fn path_at(&self, position: Position) -> String {
        self.locator.sources.locate(position).map(|location| location.path.display().to_string()).unwrap_or_default()
    }

    fn spelling(&self, token: Token) -> String {
        match token.kind {
            Kind::Pragma => "#pragma".into(),
            _ => abridged(&text(&self.preprocessor.token_text(token)), LONGEST_TOKEN),
        }
    }

    fn kind(&self, token: Token) -> &'static str {
        match token.kind {
            Kind::Identifier if (self.is_keyword)(token) => "keyword",
            Kind::Identifier => "name",
            Kind::Number | Kind::Embedded => "number",
            Kind::Character => "character",
            Kind::String => "string",
            Kind::Pragma => "pragma",
            Kind::Stray => "stray",
            _ => "punctuator",
        }
    }

    fn replacement(&mut self, Replacement { position, before, after, definition }: &Replacement) -> Json {
        let mut describe = |(position, spelling): &(Position, Vec<u8>)| {
            let spelling = text(spelling);
            let words: Vec<&str> = spelling.split_whitespace().filter(|word| *word != "\\").collect();
            let line = self.locator.sources.locate(*position).map_or(0, |location| location.line);
            json!({
                "text": abridged(&words.join(" "), LONGEST_TOKEN),
                "origin": format!("{}:{line}", self.path_at(*position)),
                "place": self.locator.place(*position).0,
            })
        };
        let definition = definition.as_ref().map(&mut describe);
        let [before, after] = [before, after].map(|spelling| abridged(&text(spelling), LONGEST_TOKEN));
        json!({
            "place": self.locator.remember(*position).0,
            "before": before,
            "after": after,
            "definition": Json::or_null(definition),
        })
    }
}

/// Each token, and whether a space goes before it. Two that a macro brought together must not read as one.
fn spaced(tokens: &[Token]) -> impl Iterator<Item = (Token, bool)> {
    let is_word = |token: Token| matches!(token.kind, Kind::Identifier | Kind::Number);
    let would_join = move |before: Token, token: Token| {
        is_word(before) && is_word(token) || before.kind == token.kind && matches!(token.kind, Kind::Plus | Kind::Minus)
    };
    let later =
        tokens.array_windows().map(move |&[before, token]| (token, token.follows_space() || would_join(before, token)));
    std::iter::once((tokens[0], false)).chain(later)
}
