//! Reads a table. Its notation is explained at the top of `tables/x86.txt`.

use crate::kind::Kind;

#[derive(Default)]
pub struct Table {
    /// Sorted by name.
    pub rows: Vec<Row>,
    pub commutative: Vec<String>,
    /// The instructions whose cost is not 1.
    pub costs: Vec<(String, u8)>,
}

pub struct Row {
    pub name: String,
    pub feature: String,
    /// The result, then the parameters.
    pub signature: Vec<Kind>,
    pub recipe: Term,
}

#[derive(Default)]
pub struct Term {
    pub head: String,
    pub kind: Option<Kind>,
    pub operands: Vec<Term>,
    pub is_memory: bool,
}

pub fn read(text: &str) -> Table {
    let (mut table, mut features) = (Table::default(), Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            features = heading.trim_end_matches(']').split_whitespace().collect();
        } else if let Some(mnemonics) = line.strip_prefix("commutative ") {
            table.commutative.extend(mnemonics.split(' ').map(String::from));
        } else if let Some((cost, mnemonics)) = line.strip_prefix("cost ").and_then(|rest| rest.split_once(' ')) {
            let cost = cost.parse().expect("a cost is a small number");
            table.costs.extend(mnemonics.split(' ').map(|mnemonic| (mnemonic.into(), cost)));
        } else {
            table
                .rows
                .extend(alternatives(line).iter().flat_map(|line| widths(line)).map(|line| row(&line, &features)));
        }
    }
    table.with(Vec::new())
}

impl Table {
    pub fn with(mut self, rows: Vec<Row>) -> Table {
        self.rows.extend(rows);
        self.rows.sort_by(|first, second| first.name.cmp(&second.name));
        self
    }

    /// The index of the first row with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        let index = self.rows.partition_point(|row| row.name.as_str() < name);
        (self.rows.get(index)?.name == name).then_some(index)
    }
}

/// One line for each alternative in braces. All the braces of a line move in step.
pub fn alternatives(line: &str) -> Vec<String> {
    let parts: Vec<&str> = line.split(['{', '}']).collect();
    let count = parts.get(1).map_or(1, |choices| choices.split(',').count());
    let choose = |choice: usize, index: usize| match index % 2 {
        0 => parts[index],
        _ if parts[index].split(',').count() != count => panic!("the braces do not match in: {line}"),
        _ => parts[index].split(',').nth(choice).unwrap_or_default(),
    };
    (0..count).map(|choice| (0..parts.len()).map(|index| choose(choice, index)).collect()).collect()
}

fn widths(line: &str) -> Vec<String> {
    if !line.contains('*') {
        return vec![line.into()];
    }
    vec![line.replace("si*", "si128").replace('*', ""), line.replace('*', "256")]
}

fn row(line: &str, features: &[&str]) -> Row {
    let mut words = line.split_whitespace();
    let (name, signature) = words.next().zip(words.next()).unwrap_or_else(|| panic!("no signature in: {line}"));
    let is_wide = name.starts_with("_mm256") || name.contains("256.");
    let feature = if is_wide { features.last() } else { features.first() };
    let kind = |letter: &str| kind(letter, if is_wide { 32 } else { 16 });
    Row {
        name: name.into(),
        feature: feature.copied().unwrap_or_default().into(),
        signature: letters(signature).iter().map(|letter| kind(&letter.to_string())).collect(),
        recipe: Term::parse(&words.collect::<String>(), &kind),
    }
}

fn kind(letter: &str, width: u8) -> Kind {
    let integer = |size| Kind::Integer { size, signed: letter.starts_with(char::is_lowercase) };
    let vector = |size, lane, is_float| Kind::Vector { size, lane, is_float };
    match letter {
        "v" => Kind::Void,
        "b" | "B" => integer(1),
        "w" | "W" => integer(2),
        "l" | "L" => integer(4),
        "q" | "Q" => integer(8),
        "f" => Kind::Float { size: 4 },
        "d" => Kind::Float { size: 8 },
        "I" => vector(width, 8, false),
        "F" => vector(width, 4, true),
        "D" => vector(width, 8, true),
        "J" => vector(16, 8, false),
        "G" => vector(16, 4, true),
        "E" => vector(16, 8, true),
        "M" => vector(8, 4, false),
        "p" | "P" => Kind::Pointer { is_written: letter == "P" },
        "#" => Kind::Immediate,
        "n" => Kind::Count,
        _ => panic!("no type is called {letter}"),
    }
}

/// Spells out `I(4l)` as `Illll`.
fn letters(signature: &str) -> Vec<char> {
    let (mut letters, mut count) = (Vec::new(), 0);
    for letter in signature.chars().filter(|letter| !"()".contains(*letter)) {
        match letter.to_digit(10) {
            Some(digit) => count = 10 * count + digit as usize,
            None => letters.extend(std::iter::repeat_n(letter, std::mem::take(&mut count).max(1))),
        }
    }
    letters
}

impl Term {
    pub fn parse(text: &str, kind_named: &dyn Fn(&str) -> Kind) -> Term {
        let mut rest = text;
        let term = Term::read(&mut rest, kind_named);
        assert!(rest.is_empty(), "malformed recipe: {text}");
        term
    }

    /// term: "[" term "]" | head (":" type)? ("(" term ("," term)* ")")?
    fn read(text: &mut &str, kind_named: &dyn Fn(&str) -> Kind) -> Term {
        let is_memory = eat(text, '[');
        let (head, rest) = text.split_at(text.find(['(', ')', ',', ']']).unwrap_or(text.len()));
        let (head, kind) = head.split_once(':').map_or((head, None), |(head, kind)| (head, Some(kind_named(kind))));
        let mut operands = Vec::new();
        *text = rest;
        if eat(text, '(') {
            operands.push(Term::read(text, kind_named));
            while eat(text, ',') {
                operands.push(Term::read(text, kind_named));
            }
            assert!(eat(text, ')'), "the operands of {head} are not closed");
        }
        assert!(!is_memory || eat(text, ']'), "the bracket before {head} is not closed");
        Term { head: head.into(), kind, operands, is_memory }
    }

    /// Which parameter it names, and which member if that is a tuple.
    pub fn parameter(&self) -> Option<(usize, u8)> {
        match *self.head.as_bytes() {
            [letter @ b'a'..=b'z'] => Some(((letter - b'a').into(), 0)),
            [letter @ b'a'..=b'z', digit @ b'0'..=b'3'] => Some(((letter - b'a').into(), digit - b'0')),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        self.head.starts_with(|first: char| first.is_ascii_digit())
    }
}

fn eat(text: &mut &str, wanted: char) -> bool {
    text.strip_prefix(wanted).map(|rest| *text = rest).is_some()
}
