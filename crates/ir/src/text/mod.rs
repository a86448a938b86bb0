//! The text form, for dumps and for tests of passes.
//!
//! ```text
//! function @larger (r5, r4)
//! b0(v0 i32, v1 i32):
//!     v2 i32 = less v0, v1
//!     branch v2, b1(v1), b1(v0)
//! b1(v3 i32):
//!     return v3 r0
//! ```
//!
//! Fixed values are written where they are used: `7:i32`, `slot0:i64`, `@name+8:i64`, and `@@name:i64`
//! for a symbol that may be in another module. Places are `r5`, `stack+8` and `object+8+24`.

mod parse;
mod print;
mod rows;

pub use parse::parse;
pub use print::{Numbers, print};
pub use rows::{Row, RowKind, rows};

use crate::Symbol;
use base::IdVec;

/// The symbols' names, as their [`Item::Declare`](crate::Item::Declare)s gave them.
pub type Names = IdVec<Symbol, Option<Box<[u8]>>>;

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "\
function @sample (r5, stack+0)
slot0 size 16 align 8
b0(v0 i64, v1 i32):
    v2 i32 = load v0, 4 int 3
    store slot0:i64, 8, v2 volatile
    v3 i32 = add v2, -1:i32 no_overflow
    v4 i32 = less v3, v1
    branch v4 likely, b1, b2(v1)
b1:
    call @@other:i64, v3 r5, @text+2:i64 object+0+24
    v5 i32 = result 0
    jump b2(v5)
b2(v6 i32):
    return v6 r0
";

    #[test]
    fn text_survives_a_round_trip() {
        let mut names = Names::default();
        let functions = parse(SAMPLE, &mut names).unwrap();
        assert_eq!(crate::verify(&functions[0]), Ok(()));
        assert_eq!(print(&functions[0], &names), SAMPLE);
    }

    #[test]
    fn the_verifier_finds_broken_rules() {
        let complaint = |from, to| {
            let functions = parse(&SAMPLE.replace(from, to), &mut Names::default()).unwrap();
            crate::verify(&functions[0]).unwrap_err()
        };
        assert!(complaint("return v6", "return v5").ends_with("not defined on every path to it"));
        assert!(complaint("less v3, v1", "less v3, v0").ends_with("the types are wrong"));
        assert!(complaint("b2(v5)", "b2").ends_with("do not match its target's parameters"));
    }
}
