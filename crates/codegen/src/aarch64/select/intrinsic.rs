//! Instructions that the table of intrinsics asks for by name. What follows the name there says how to write each
//! register: see `tables/aarch64.txt` in that crate.

use crate::aarch64::Aarch64;
use crate::code::Role;
use crate::load_store::operation::Operand::{self, Arranged, Lane, Listed, Number, Pointed};
use crate::select::Selector;
use base::error;
use intrinsics::{Opcode, OperandKind};
use ir::{Op, Type, Value};
use isa::aarch64::{Mnemonic, TABLE};
use isa::risc::Kind::{self, B, D, H, Q, Run, S, V1d, V1q, V2d, V2s, V4h, V4s, V8b, V8h, V16b, Vb, Vd, Vh, Vs, W, X};
use isa::risc::MnemonicId;
use smallvec::SmallVec;

#[rustfmt::skip]
const VIEWS: [(&str, Kind); 21] = [
    ("w", W), ("x", X), ("b", B), ("h", H), ("s", S), ("d", D), ("q", Q), ("vb", Vb), ("vh", Vh), ("vs", Vs), ("vd", Vd),
    ("8b", V8b), ("16b", V16b), ("4h", V4h), ("8h", V8h), ("2s", V2s), ("4s", V4s), ("1d", V1d), ("2d", V2d), ("1q", V1q),
    ("list", Run),
];

/// The instructions whose last source may be one lane, which stands for all.
#[rustfmt::skip]
const BY_LANE: &[Mnemonic] = {
    use Mnemonic::*;
    &[
        Fmul, Fmulx, Fmla, Fmls, Mul, Mla, Mls, Sqdmulh, Sqrdmulh, Sqrdmlah, Sqrdmlsh, Smull, Smull2, Umull, Umull2,
        Smlal, Smlal2, Umlal, Umlal2, Smlsl, Smlsl2, Umlsl, Umlsl2, Sqdmull, Sqdmull2, Sqdmlal, Sqdmlal2, Sqdmlsl, Sqdmlsl2,
    ]
};

/// The last view serves for all the registers that are left.
fn views(opcode: Opcode) -> impl Iterator<Item = Kind> {
    let mut names = opcode.suffix().trim_start_matches('+').split('-');
    let named = |name| VIEWS.iter().find(|(known, _)| *known == name).map_or(X, |&(_, kind)| kind);
    names.clone().chain(names.next_back().into_iter().cycle()).map(named)
}

/// A widening shift by the whole width of a lane is an instruction of its own.
fn widest_shift(opcode: Opcode, view: Kind, count: i64) -> Option<MnemonicId> {
    let is_whole = matches!((view, count), (V8b | V16b, 8) | (V4h | V8h, 16) | (V2s | V4s, 32));
    match opcode.mnemonic() {
        "sshll" | "ushll" if is_whole => Some(Mnemonic::Shll.into()),
        "sshll2" | "ushll2" if is_whole => Some(Mnemonic::Shll2.into()),
        _ => None,
    }
}

impl Selector<'_, Aarch64> {
    pub(super) fn intrinsic(&mut self, value: Value, opcode: Opcode, operands: [Option<Value>; 3]) {
        if opcode.mnemonic() == "bounds" {
            return self.check_bounds(operands);
        }
        let mut sources = opcode.operands().zip(operands.into_iter().flatten()).peekable();
        let (mut views, mut written) = (views(opcode), SmallVec::<[Operand; 6]>::new());
        let mut mnemonic = TABLE.mnemonic_named(opcode.mnemonic().as_bytes());
        let overwritten =
            (opcode == Opcode::CAST || opcode.suffix().starts_with('+')).then(|| sources.next()).flatten();
        if self.ty(value) != Type::Void {
            let role = if overwritten.is_some() { Role::Update } else { Role::Write };
            written.extend(views.next().map(|view| Arranged(self.result(value), role, view)));
        }
        let takes_lane = BY_LANE.iter().any(|&known| mnemonic == Some(known.into()));
        while let Some((kind, source)) = sources.next() {
            let operand = match (kind, self.function.constant(source), written.last().copied()) {
                (OperandKind::Register, ..) => {
                    let may_be_lane = takes_lane && sources.peek().is_none();
                    self.add_source(&mut written, source, views.next().unwrap_or(X), may_be_lane);
                    continue;
                }
                (OperandKind::Memory, ..) => Pointed(self.register(source)),
                (_, Some(lane), Some(Arranged(.., Vb | Vh | Vs | Vd))) => Lane(lane as u8),
                (OperandKind::Count, _, Some(Arranged(.., view))) => self.count(&mut mnemonic, source, view),
                (_, Some(number), Some(Arranged(.., view))) => {
                    mnemonic = widest_shift(opcode, view, number).or(mnemonic);
                    Number(number)
                }
                (_, Some(number), _) => Number(number),
                (_, None, _) => {
                    let (file, name) = (self.options.source.escape_ascii(), opcode.mnemonic());
                    return self.error = Some(error!("in {file}, the intrinsic for '{name}' needs a constant"));
                }
            };
            written.push(operand);
        }
        // A scalar is the first lane of its register.
        if let Some(Arranged(.., Vb | Vh | Vs | Vd)) = written.last() {
            written.push(Lane(0));
        }
        if let Some((_, first)) = overwritten {
            let result = self.result(value);
            self.copy_value(result, first);
        }
        mnemonic.into_iter().for_each(|mnemonic| self.emit(mnemonic, &written));
    }

    fn add_source(&mut self, written: &mut SmallVec<[Operand; 6]>, source: Value, view: Kind, may_be_lane: bool) {
        match may_be_lane.then(|| self.spread_lane(source, view)).flatten() {
            Some((vector, view, lane)) => {
                written.extend([Arranged(self.register(vector), Role::Read, view), Lane(lane)])
            }
            None if view == Run => written.push(Listed(self.register(source), V16b)),
            None => written.push(Arranged(self.register(source), Role::Read, view)),
        }
    }

    /// The lane that `dup` has spread over a value. Not one of 16 bits, which could come from only half the registers.
    fn spread_lane(&self, value: Value, view: Kind) -> Option<(Value, Kind, u8)> {
        let Op::Intrinsic { opcode, operands: [Some(vector), Some(lane), _], .. } = self.op(value) else { return None };
        let mut own = views(opcode);
        let is_alike = opcode.mnemonic() == "dup" && own.next() == Some(view);
        let lane_view = own.next().filter(|lane_view| is_alike && matches!(lane_view, Vs | Vd))?;
        Some((vector, lane_view, self.function.constant(lane)? as u8))
    }

    /// Of an immediate that was not yet constant when its call was lowered.
    fn check_bounds(&mut self, operands: [Option<Value>; 3]) {
        let [number, least, most] = operands.map(|operand| self.function.constant(operand?));
        let (file, least, most) = (self.options.source.escape_ascii(), least.unwrap_or(0), most.unwrap_or(0));
        if !number.is_some_and(|number| (least..=most).contains(&number)) {
            self.error =
                Some(error!("in {file}, an argument of an intrinsic must be a constant from {least} to {most}"));
        }
    }

    /// A shift whose count does not suit an immediate takes it from a vector, and goes right if it is negative.
    fn count(&mut self, mnemonic: &mut Option<MnemonicId>, count: Value, view: Kind) -> Operand {
        let lane_bits = [V16b, V8h, V4s].iter().position(|&known| known == view).map_or(64, |index| 8 << index);
        if let Some(count) = self.function.constant(count).filter(|count| (1..lane_bits).contains(count)) {
            return Number(count);
        }
        let (mut count, vector) = (self.register(count), self.temporary(Type::V128));
        if *mnemonic != Some(Mnemonic::Shl.into()) {
            count = self.compute(Mnemonic::Neg, Type::I32, &[Operand::Read(count, Type::I32)]);
        }
        // Only the lowest byte of each lane counts.
        self.emit(Mnemonic::Dup, &[Arranged(vector, Role::Write, V16b), Operand::Read(count, Type::I32)]);
        *mnemonic = Some(if *mnemonic == Some(Mnemonic::Sshr.into()) { Mnemonic::Sshl } else { Mnemonic::Ushl }.into());
        Arranged(vector, Role::Read, view)
    }
}
