//! The sets of sections and symbols that options pick out by name.

use base::HashSet;
use base::pattern::Pattern;

/// Names given on the command line. As shell patterns, those that start with `!` make exceptions.
#[derive(Default)]
pub struct Names {
    literals: HashSet<Vec<u8>>,
    patterns: Vec<Vec<u8>>,
    exceptions: Vec<Vec<u8>>,
}

impl Names {
    pub fn of(name: &[u8]) -> Names {
        let mut names = Names::default();
        names.add(name);
        names
    }

    pub fn add(&mut self, name: &[u8]) {
        self.literals.insert(name.to_vec());
        if let Some(exception) = name.strip_prefix(b"!") {
            self.exceptions.push(exception.into());
        } else if !Pattern::new(name).is_literal() {
            self.patterns.push(name.into());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        self.literals.contains(name)
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        let any = |patterns: &[Vec<u8>]| patterns.iter().any(|pattern| Pattern::new(pattern).matches(name));
        (self.contains(name) || any(&self.patterns)) && !any(&self.exceptions)
    }
}

/// What the last option that matches a section's name says about it.
pub fn lookup<'p, T>(options: &'p [(Names, T)], name: &[u8]) -> Option<&'p T> {
    options.iter().rfind(|(names, _)| names.matches(name)).map(|(_, value)| value)
}
