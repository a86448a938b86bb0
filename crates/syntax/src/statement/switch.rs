//! `switch` and its labels (C23 6.8.5.3).

use super::jump::BarrierId;
use crate::Parser;
use crate::constant::integer;
use crate::keyword::Keyword;
use crate::report::messages;
use crate::tokens::Parsed;
use crate::tree::*;
use base::List;
use base::diagnostic::Message;
use base::source::Position;
use preprocess::Kind;

messages! {
    NOT_INTEGER = error("the value of a switch has non-integer type '{}'");
    STRAY_LABEL = error("'{}' label is not within a switch statement");
    MULTIPLE_DEFAULTS = error("multiple 'default' labels in one switch");
    DUPLICATE_CASE = error("duplicate case value");
    EARLIER_CASE = note("the earlier label is here");
    EMPTY_RANGE = warning(Unnamed, "empty case range");
    OUT_OF_RANGE = warning(SwitchOutsideRange, "case value {} is outside the range of '{}'");
}

#[derive(Clone, Copy)]
pub(super) struct Switch {
    /// The type of the value before and after promotion.
    written: Type,
    promoted: Type,
    default: Option<LabelId>,
    barrier: Option<BarrierId>,
}

impl Parser<'_> {
    /// "switch" "(" expression ")" statement
    #[inline(never)]
    pub(super) fn switch_statement(&mut self) -> Parsed<StatementKind> {
        self.advance();
        self.implicitly_scoped(|parser| {
            let value = parser.controlling_expression().map(|value| parser.value(value))?;
            let Expression { ty: written, position, .. } = *parser.node(value);
            let value = if parser.types().is_integer(written) {
                parser.promote(value)
            } else {
                parser.fail(position, NOT_INTEGER, &[&written])
            };
            let switch = Switch {
                written,
                promoted: parser.type_of(value),
                default: None,
                barrier: parser.function.jumps.barrier,
            };
            let (outer, first) = (parser.function.targets.switch.replace(switch), parser.stacks.cases.len());
            let body = parser.substatement();
            let default =
                std::mem::replace(&mut parser.function.targets.switch, outer).and_then(|switch| switch.default);
            let cases = parser.sorted_cases(first, switch.promoted);
            Ok(StatementKind::Switch { value, body: body?, cases, default })
        })
    }

    /// "case" constant-expression ("..." constant-expression)? ":" | "default" ":"
    #[inline(never)]
    pub(super) fn switch_label(&mut self) -> Parsed<()> {
        let (is_case, position) = (self.at_keyword(Keyword::Case), self.advance());
        let range = if is_case { self.case_range()? } else { None };
        self.expect(Kind::Colon)?;
        let label = self.new_label(None, position);
        self.place_label(label, position);
        let Some(switch) = self.function.targets.switch else {
            self.report(position, STRAY_LABEL, &[&if is_case { "case" } else { "default" }]);
            return Ok(());
        };
        if let Some(complaint) = self.function.jumps.complaint_from(switch.barrier) {
            self.report(position, complaint, &[]);
        }
        match (range, switch.default) {
            (Some((low, high)), _) => self.add_case(switch, Case { low, high, label }, position),
            _ if is_case => {}
            (None, Some(earlier)) => self.report_repeated_label(MULTIPLE_DEFAULTS, earlier, label),
            (None, None) => self.function.targets.switch = Some(Switch { default: Some(label), ..switch }),
        }
        Ok(())
    }

    fn case_range(&mut self) -> Parsed<Option<(i128, i128)>> {
        let low = self.integer_constant_expression("a case label")?;
        if !self.at(Kind::Ellipsis) {
            return Ok(low.zip(low));
        }
        let position = self.advance();
        self.extension(position, "case ranges");
        Ok(low.zip(self.integer_constant_expression("a case label")?))
    }

    fn add_case(&mut self, switch: Switch, case: Case, position: Position) {
        let types = self.types();
        let [low, high] =
            [case.low, case.high].map(|bound| integer::wrap(types.shape(switch.promoted), bound as u128) as i128);
        if types.compare_numbers(Comparison::Greater, low as u128, high as u128, switch.promoted) {
            self.report(position, EMPTY_RANGE, &[]);
            return;
        }
        if low == high && types.width(switch.written) < 32 && !integer::fits(types.shape(switch.written), low) {
            self.report(position, OUT_OF_RANGE, &[&low, &switch.written]);
        }
        self.stacks.cases.push(Case { low, high, ..case });
    }

    fn sorted_cases(&mut self, first: usize, ty: Type) -> List<Case> {
        let bias = if self.types().is_signed(ty) { 0 } else { i128::MIN };
        self.stacks.cases[first..].sort_by_key(|case| case.low ^ bias);
        let cases = self.unit.bodies.cases.add(self.stacks.cases.drain(first..));
        for index in 1..cases.len() {
            let [before, case] = [index - 1, index].map(|index| self.unit.bodies.cases[cases][index]);
            if case.low ^ bias <= before.high ^ bias && !ty.is_error() {
                self.report_repeated_label(DUPLICATE_CASE, before.label.min(case.label), before.label.max(case.label));
            }
        }
        cases
    }

    #[cold]
    fn report_repeated_label(&mut self, message: Message, earlier: LabelId, later: LabelId) {
        self.report(self.unit.bodies.labels[later].position, message, &[]);
        self.report(self.unit.bodies.labels[earlier].position, EARLIER_CASE, &[]);
    }
}
