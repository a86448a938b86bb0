//! Instructions that the table of intrinsics asks for by name. What follows the name there says how to write each
//! register: see `tables/aarch64.txt` in that crate.

use crate::aarch64::Aarch64;
use crate::code::Role;
use crate::load_store::operation::Operand::{self, Arranged, Lane, Number, Pointed};
use crate::select::Selector;
use base::error;
use intrinsics::{Opcode, OperandKind};
use ir::{Type, Value};
use isa::aarch64::{Mnemonic, TABLE};
use isa::risc::Kind::{self, B, D, H, Q, S, V1d, V1q, V2d, V2s, V4h, V4s, V8b, V8h, V16b, Vb, Vd, Vh, Vs, W, X};
use isa::risc::MnemonicId;
use smallvec::SmallVec;

#[rustfmt::skip]
const VIEWS: [(&str, Kind); 20] = [
    ("w", W), ("x", X), ("b", B), ("h", H), ("s", S), ("d", D), ("q", Q), ("vb", Vb), ("vh", Vh), ("vs", Vs), ("vd", Vd),
    ("8b", V8b), ("16b", V16b), ("4h", V4h), ("8h", V8h), ("2s", V2s), ("4s", V4s), ("1d", V1d), ("2d", V2d), ("1q", V1q),
];

/// The last view serves for all the registers that are left.
fn views(opcode: Opcode) -> impl Iterator<Item = Kind> {
    let mut names = opcode.suffix().trim_start_matches('+').split('-');
    let named = |name| VIEWS.iter().find(|(known, _)| *known == name).map_or(X, |&(_, kind)| kind);
    names.clone().chain(names.next_back().into_iter().cycle()).map(named)
}

impl Selector<'_, Aarch64> {
    pub(super) fn intrinsic(&mut self, value: Value, opcode: Opcode, operands: [Option<Value>; 3]) {
        let mut sources = opcode.operands().zip(operands.into_iter().flatten());
        let (mut views, mut written) = (views(opcode), SmallVec::<[Operand; 6]>::new());
        let mut mnemonic = TABLE.mnemonic_named(opcode.mnemonic().as_bytes());
        let overwritten =
            (opcode == Opcode::CAST || opcode.suffix().starts_with('+')).then(|| sources.next()).flatten();
        if self.ty(value) != Type::Void {
            let role = if overwritten.is_some() { Role::Update } else { Role::Write };
            written.extend(views.next().map(|view| Arranged(self.result(value), role, view)));
        }
        for (kind, source) in sources {
            let operand = match (kind, self.function.constant(source), written.last().copied()) {
                (OperandKind::Register, ..) => Arranged(self.register(source), Role::Read, views.next().unwrap_or(X)),
                (OperandKind::Memory, ..) => Pointed(self.register(source)),
                (_, Some(lane), Some(Arranged(.., Vb | Vh | Vs | Vd))) => Lane(lane as u8),
                (OperandKind::Count, _, Some(Arranged(.., view))) => self.count(&mut mnemonic, source, view),
                (_, Some(number), _) => Number(number),
                (_, None, _) => {
                    let (file, name) = (self.options.source.escape_ascii(), opcode.mnemonic());
                    return self.error = Some(error!("in {file}, the intrinsic for '{name}' needs a constant"));
                }
            };
            written.push(operand);
        }
        if let Some((_, first)) = overwritten {
            let result = self.result(value);
            self.copy_value(result, first);
        }
        mnemonic.into_iter().for_each(|mnemonic| self.emit(mnemonic, &written));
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
