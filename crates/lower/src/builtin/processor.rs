//! Asking at run time what the processor is and can do. libgcc finds out once, in a constructor, and
//! keeps the answers in two variables.

use crate::body::Body;
use crate::operand::Operand;
use ir::{Access, Binary, Condition, Reach, Type};
use syntax::tree::{ProcessorQuery, Shape};

impl Body<'_> {
    pub(super) fn processor_query(&mut self, query: ProcessorQuery) -> Operand {
        match query {
            ProcessorQuery::Initialize => self.call_with_words_for("__cpu_indicator_init", &[], Shape::Void),
            ProcessorQuery::Is { field, value } => {
                let actual = self.processor_word("__cpu_model", field);
                self.builder.compare_with(Condition::Equal, actual, value.into()).into()
            }
            ProcessorQuery::Supports { bit } => {
                let (variable, index) = if bit < 32 { ("__cpu_model", 3) } else { ("__cpu_features2", bit / 32 - 1) };
                let word = self.processor_word(variable, index);
                let shifted = self.builder.binary_with(Binary::UnsignedShiftRight, word, (bit % 32).into());
                self.builder.binary_with(Binary::And, shifted, 1).into()
            }
        }
    }

    /// The variables are in the static part of libgcc, so every module has its own.
    fn processor_word(&mut self, variable: &str, index: u8) -> ir::Value {
        let name = self.context.names.intern(variable.as_bytes());
        let symbol = self.lowerer.named_symbol(self.context, name);
        let address = self.address(symbol, Reach::Direct);
        self.builder.load(Type::I32, address, 4 * i32::from(index), Access::ANY)
    }
}
