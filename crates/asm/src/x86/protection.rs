//! The note that tells the linker which protections of control flow an object is fit for.

use crate::stream::Directive;
use isa::Value;
use object::elf::{GNU_PROPERTY_X86_FEATURE_1_AND, NT_GNU_PROPERTY_TYPE_0};

/// The contents of `.note.gnu.property`.
pub fn protection_note(branches: bool, returns: bool, word_size: u32) -> [Directive<'static>; 9] {
    let number = |number: u32| Directive::Integer { size: 4, value: Value::number(number.into()), minus: None };
    let align = Directive::Align { bytes: word_size.into(), most: None };
    let (name_size, description_size, features_size) = (4, 8 + word_size, 4);
    [
        align,
        number(name_size),
        number(description_size),
        number(NT_GNU_PROPERTY_TYPE_0.0),
        Directive::Bytes(b"GNU\0"),
        number(GNU_PROPERTY_X86_FEATURE_1_AND.0),
        number(features_size),
        number(u32::from(branches) | u32::from(returns) << 1),
        align,
    ]
}
