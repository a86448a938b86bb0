//! The sets of sections and symbols that options pick out by name.

use base::HashSet;

/// Names given on the command line. As shell patterns, those that start with `!` make exceptions.
#[derive(Default)]
pub struct Names {
    literals: HashSet<Vec<u8>>,
    patterns: Vec<glob::Pattern>,
    exceptions: Vec<glob::Pattern>,
}

impl Names {
    pub fn of(name: &[u8]) -> Names {
        let mut names = Names::default();
        names.add(name);
        names
    }

    pub fn add(&mut self, name: &[u8]) {
        self.literals.insert(name.to_vec());
        let text = String::from_utf8_lossy(name);
        if let Some(exception) = text.strip_prefix('!') {
            self.exceptions.extend(pattern(exception));
        } else if text.contains(['*', '?', '[', '\\']) {
            self.patterns.extend(pattern(&text));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        self.literals.contains(name)
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        let any =
            |patterns: &[glob::Pattern]| patterns.iter().any(|pattern| pattern.matches(&String::from_utf8_lossy(name)));
        (self.contains(name) || any(&self.patterns)) && !any(&self.exceptions)
    }
}

/// `glob` knows neither `\` nor `[^`, and has its own meaning for `**`. A malformed pattern matches only itself.
fn pattern(text: &str) -> Option<glob::Pattern> {
    let (mut respelt, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => respelt += &glob::Pattern::escape(&characters.next()?.to_string()),
            '^' if respelt.ends_with('[') => respelt.push('!'),
            '*' if respelt.ends_with('*') => {}
            _ => respelt.push(character),
        }
    }
    glob::Pattern::new(&respelt).ok()
}

/// What the last option that matches a section's name says about it.
pub fn lookup<'p, T>(options: &'p [(Names, T)], name: &[u8]) -> Option<&'p T> {
    options.iter().rfind(|(names, _)| names.matches(name)).map(|(_, value)| value)
}
