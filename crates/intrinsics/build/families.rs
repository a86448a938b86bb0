//! Reads a table whose lines are families over element types. Its notation is explained in `tables/neon.txt`.

use crate::inference;
use crate::kind::{ArmType, Class, Kind};
use crate::notation::{Row, Term, alternatives};
use std::collections::{BTreeMap, HashMap};

const CLASSES: [(char, Class); 4] =
    [('s', Class::Signed), ('u', Class::Unsigned), ('f', Class::Float), ('p', Class::Polynomial)];

/// What one row of a family makes of the placeholders.
#[derive(Clone, Copy)]
struct Member {
    element: ArmType,
    /// The sizes of `V` and `R`.
    width: u8,
    source_width: u8,
}

#[derive(Default)]
struct Sets<'a>(HashMap<&'a str, Vec<ArmType>>);

pub fn read(text: &str) -> Vec<Row> {
    let (mut rows, mut sets, mut feature) = (BTreeMap::new(), Sets::default(), "");
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            feature = heading.trim_end_matches(']');
        } else if let Some((name, types)) = line.strip_prefix("let ").and_then(|rest| rest.split_once(' ')) {
            sets.0.insert(name, sets.evaluate(types.trim()));
        } else {
            let family = alternatives(line).into_iter().flat_map(|line| family(&line, &sets, feature));
            rows.extend(family.map(|row| (row.name.clone(), row)));
        }
    }
    inference::complete(rows.into_values().collect())
}

impl Sets<'_> {
    /// set: name (("+" | "-") name)*
    fn evaluate(&self, text: &str) -> Vec<ArmType> {
        let byte = ArmType { class: Class::Unsigned, lane: 1, size: 0, members: 1 };
        let mut types = Vec::new();
        for (name, sign) in text.split(['+', '-']).zip(["+"].into_iter().chain(text.matches(['+', '-']))) {
            let named = self.0.get(name).cloned().unwrap_or_else(|| vec![modified(byte, name)]);
            if sign == "+" { types.extend(named) } else { types.retain(|ty| !named.contains(ty)) }
        }
        types
    }
}

fn family(line: &str, sets: &Sets, feature: &str) -> Vec<Row> {
    let columns: Vec<String> =
        line.split("  ").filter(|text| !text.is_empty()).map(|text| text.replace(' ', "")).collect();
    let [name, types, signature, recipe] = &columns[..] else { panic!("there are not four columns in: {line}") };
    let widths = |mark| if name.contains(mark) { &[8, 16][..] } else { &[8] };
    let mut rows = Vec::new();
    for element in sets.evaluate(types) {
        for &width in widths('*') {
            let members = widths('?').iter().map(|&source_width| Member { element, width, source_width });
            rows.extend(members.map(|member| member.row(name, feature, signature, recipe)));
        }
    }
    rows
}

impl Member {
    fn row(self, name: &str, feature: &str, signature: &str, recipe: &str) -> Row {
        let signature: Vec<Kind> = signature.split_terminator(['(', ',', ')']).map(|ty| self.kind(ty)).collect();
        let members = signature.iter().map(|kind| kind.members()).max().unwrap_or(1);
        let mut recipe = Term::parse(&self.filled(&for_each_member(recipe, members)), &|ty| self.kind(ty));
        self.spell_views(&mut recipe);
        Row { name: self.filled(name), feature: feature.into(), signature, recipe }
    }

    fn filled(self, text: &str) -> String {
        let mut parts = text.split('%');
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let (modifiers, rest) = part.split_at(part.find(|next: char| !next.is_alphabetic()).unwrap_or(part.len()));
            filled = filled + &suffix(modified(self.element, modifiers)) + rest;
        }
        let quad = |width| if width == 16 { "q" } else { "" };
        filled
            .replace('*', quad(self.width))
            .replace('?', quad(self.source_width))
            .replace('$', &suffix(self.element)[..1])
            .replace('~', if self.element.class == Class::Float { "f" } else { "" })
            .replace('^', size_letter(self.element))
            .replace("SIZE", &self.element.lane.to_string())
    }

    fn kind(self, text: &str) -> Kind {
        let bounded = |least, most: fn(ArmType) -> u8| Kind::Bounded { least, most: most(self.ty(&text[1..])) };
        match (text, &text[..1]) {
            ("v", _) => Kind::Void,
            ("p" | "P", _) => Kind::Pointer { is_written: text == "P" },
            (_, "#") => bounded(0, |ty| ty.size / ty.lane - 1),
            (_, "<") => bounded(0, |ty| 8 * ty.lane - 1),
            (_, ">") => bounded(1, |ty| 8 * ty.lane),
            (_, "=") => bounded(0, |ty| 8 * ty.lane),
            _ => Kind::Arm(self.ty(text)),
        }
    }

    /// type: modifiers shape ("x" digit)?
    fn ty(self, text: &str) -> ArmType {
        let (text, members) = text.split_once('x').unwrap_or((text, "1"));
        let (modifiers, shape) = text.split_at(text.len() - 1);
        let element = modified(self.element, if shape == "B" { "u8" } else { modifiers });
        let size = match shape {
            "E" => 0,
            "S" => element.lane,
            "D" => 8,
            "Q" => 16,
            "V" | "B" => self.width,
            "R" => self.source_width,
            _ => panic!("no type is called {text}"),
        };
        ArmType { size, members: members.parse().expect("a tuple has a few members"), ..element }
    }

    /// Turns the types among an instruction's views into the assembler's names for them.
    fn spell_views(self, term: &mut Term) {
        term.operands.iter_mut().for_each(|operand| self.spell_views(operand));
        let Some((mnemonic, views)) = term.head.split_once('.') else { return };
        let spelt = |text: &str| match text {
            "L" => format!("v{}", size_letter(self.element)),
            _ if text.contains(char::is_uppercase) => view(self.ty(text)),
            _ => text.into(),
        };
        term.head = format!("{mnemonic}.{}", views.split('-').map(spelt).collect::<Vec<_>>().join("-"));
    }
}

fn for_each_member(recipe: &str, members: u8) -> String {
    let Some(each) = recipe.strip_prefix("Each(").and_then(|rest| rest.strip_suffix(')')) else { return recipe.into() };
    let terms: Vec<String> = (0..members).map(|number| each.replace('@', &number.to_string())).collect();
    format!("Tuple({})", terms.join(","))
}

fn modified(mut element: ArmType, modifiers: &str) -> ArmType {
    let letters = modifiers.trim_end_matches(|last: char| last.is_ascii_digit());
    for letter in letters.chars() {
        match (letter, CLASSES.iter().find(|(known, _)| *known == letter)) {
            (_, Some(&(_, class))) => element.class = class,
            ('w', _) => element.lane *= 2,
            ('n', _) => element.lane /= 2,
            ('i', _) if element.class == Class::Polynomial => element.class = Class::Unsigned,
            _ => assert!(letter == 'i', "{modifiers} is no type"),
        }
    }
    ArmType { lane: modifiers[letters.len()..].parse().map_or(element.lane, |bits: u8| bits / 8), ..element }
}

/// What the names of intrinsics call its elements.
pub fn suffix(ty: ArmType) -> String {
    format!("{}{}", CLASSES[ty.class as usize].0, 8 * ty.lane)
}

fn size_letter(ty: ArmType) -> &'static str {
    ["b", "h", "s", "d", "q"][ty.lane.ilog2() as usize]
}

/// How an instruction names a register that holds this type.
pub fn view(ty: ArmType) -> String {
    match ty.size / ty.lane {
        _ if ty.is_general() => if ty.lane == 8 { "x" } else { "w" }.into(),
        0 | 1 => size_letter(ty).into(),
        lanes => format!("{lanes}{}", size_letter(ty)),
    }
}
