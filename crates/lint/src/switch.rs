//! Whether the cases of a `switch` suit the type of its value.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use base::source::Position;
use syntax::tree::{Case, EnumId, ExpressionId, Flags, Type};

messages! {
    UNHANDLED = warning(Switch, "enumeration value '{}' is not handled in the switch");
    LEFT_TO_DEFAULT = warning(SwitchEnum, "enumeration value '{}' is not handled in the switch");
    STRANGER = warning(Switch, "case value {} is not in the enumerated type '{}'");
    NO_DEFAULT = warning(SwitchDefault, "switch has no default case");
    BOOLEAN = warning(SwitchBool, "switch condition has a boolean value");
}

/// The case that takes `value`. Cases are sorted and do not overlap.
fn case_for(cases: &[Case], value: i128) -> Option<&Case> {
    cases.get(cases.partition_point(|case| case.high < value)).filter(|case| case.low <= value)
}

impl Check<'_> {
    pub fn switch(&mut self, position: Position, value: ExpressionId, cases: &[Case], has_default: bool) {
        let node = self.node(self.written(value));
        if !has_default {
            self.report(position, NO_DEFAULT, &[]);
        }
        if self.is_boolean(node) && !node.flags.has(Flags::CAST) {
            let has_both = [0, 1].iter().all(|&value| case_for(cases, value).is_some());
            if cases.iter().any(|case| case.low < 0 || case.high > 1) || has_both && has_default {
                self.report(position, BOOLEAN, &[]);
            }
        } else if let Some(enumeration) = self.enumeration(node.ty)
            && self.wants_any(&[Warning::Switch, Warning::SwitchEnum])
        {
            if self.unit.constant(value).is_none() {
                self.unhandled_enumerators(position, enumeration, cases, has_default);
            }
            self.foreign_cases(enumeration, node.ty, cases);
        }
    }

    fn unhandled_enumerators(&mut self, position: Position, enumeration: EnumId, cases: &[Case], has_default: bool) {
        let message = match !has_default && self.wants(Warning::Switch) {
            true => UNHANDLED,
            false if self.wants(Warning::SwitchEnum) => LEFT_TO_DEFAULT,
            false => return,
        };
        for enumerator in &self.types.enumerators[self.types.enums[enumeration].enumerators] {
            if case_for(cases, enumerator.value).is_none() {
                self.report(position, message, &[&self.show_name(Some(enumerator.name))]);
            }
        }
    }

    fn foreign_cases(&mut self, enumeration: EnumId, ty: Type, cases: &[Case]) {
        for case in cases {
            if let Some(value) =
                [case.low, case.high].into_iter().find(|&value| !self.has_enumerator(enumeration, value))
            {
                self.report(self.bodies.labels[case.label].position, STRANGER, &[&value, &self.show_type(ty)]);
            }
        }
    }
}
