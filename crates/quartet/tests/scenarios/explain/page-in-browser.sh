# The page works by mouse and by keys in a real browser.
node "$PROJECT/crates/explain/tests/browser.js" >&2
