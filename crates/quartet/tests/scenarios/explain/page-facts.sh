# What the page of `quartet explain` says is true of the program, for every target.
node "$PROJECT/crates/explain/tests/facts.js" >&2
