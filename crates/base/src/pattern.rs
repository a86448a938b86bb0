//! Shell-style wildcards, as linker scripts and objcopy's options use them.

#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub text: &'a [u8],
    /// The length of the part before the first wildcard. Most patterns are decided there.
    fixed: usize,
}

impl<'a> Pattern<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let is_special = |byte: &u8| matches!(byte, b'*' | b'?' | b'[' | b'\\');
        Pattern { text, fixed: text.iter().position(is_special).unwrap_or(text.len()) }
    }

    pub fn literal(text: &'a [u8]) -> Self {
        Pattern { text, fixed: text.len() }
    }

    #[inline]
    pub fn prefix(&self) -> &'a [u8] {
        &self.text[..self.fixed]
    }

    #[inline]
    pub fn is_literal(&self) -> bool {
        self.fixed == self.text.len()
    }

    #[inline]
    pub fn matches_all(&self) -> bool {
        self.fixed == 0 && self.text == b"*"
    }

    #[inline]
    pub fn matches(&self, name: &[u8]) -> bool {
        let (prefix, rest) = self.text.split_at(self.fixed);
        name.len() >= prefix.len()
            && prefix.iter().zip(name).all(|(wanted, found)| wanted == found)
            && match rest {
                [] => name.len() == prefix.len(),
                [b'*'] => true,
                _ => matches(rest, &name[prefix.len()..]),
            }
    }
}

fn matches(mut pattern: &[u8], mut name: &[u8]) -> bool {
    // Only the latest star ever needs to take more, so one point to return to is enough.
    let mut retry = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            pattern = rest;
            retry = name.get(1..).map(|shorter| (rest, shorter));
            if rest.is_empty() {
                return true;
            }
        } else if let Some(rest) = name.first().and_then(|byte| match_one(pattern, *byte)) {
            (pattern, name) = (rest, &name[1..]);
        } else if pattern.is_empty() && name.is_empty() {
            return true;
        } else if let Some((rest, shorter)) = retry {
            (pattern, name) = (rest, shorter);
            retry = name.get(1..).map(|shorter| (rest, shorter));
        } else {
            return false;
        }
    }
}

/// What is left of `pattern` if its first element matches `byte`.
fn match_one(pattern: &[u8], byte: u8) -> Option<&[u8]> {
    match pattern {
        [b'?', rest @ ..] => Some(rest),
        [b'[', b'!' | b'^', set @ ..] => match_set(set, byte).and_then(|(found, rest)| (!found).then_some(rest)),
        [b'[', set @ ..] => match_set(set, byte).and_then(|(found, rest)| found.then_some(rest)),
        [b'\\', wanted, rest @ ..] | [wanted, rest @ ..] => (*wanted == byte).then_some(rest),
        [] => None,
    }
}

fn match_set(mut set: &[u8], byte: u8) -> Option<(bool, &[u8])> {
    let mut found = false;
    loop {
        let (range, rest) = match set {
            [first, b'-', last, rest @ ..] if *last != b']' => (*first..=*last, rest),
            [only, rest @ ..] => (*only..=*only, rest),
            [] => return None,
        };
        found |= range.contains(&byte);
        match rest {
            [b']', rest @ ..] => return Some((found, rest)),
            _ => set = rest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn wildcards() {
        let matches = |pattern: &'static str, name: &str| Pattern::new(pattern.as_bytes()).matches(name.as_bytes());
        assert!(matches("*crt?.o", "/lib/crti.o") && matches("a*b*c", "abbcbc") && matches(".d[0-9a]*", ".d7x"));
        assert!(matches("[!a]", "b") && matches("a\\*", "a*") && matches("*", ""));
        assert!(!matches(".text", ".text.x") && !matches("a*b", "abc") && !matches("[!a]", "a") && !matches("[a", "a"));
    }
}
