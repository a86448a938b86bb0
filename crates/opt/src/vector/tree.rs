//! Following the operands of some scalars back, for as long as all are computed alike.

use super::packing::{Packer, Packing};
use super::spread::Spreader;
use super::widths::Widths;
use super::{Attempt, cost, register_sizes, scalar_cost};
use crate::memory::Location;
use crate::module::Module;
use crate::remarks::{Outcome, Topic};
use base::{HashMap, IdVec};
use ir::{Access, Builder, Function, LineId, Op, Type, Value};

const MAX_PACKS: usize = 120;

enum Leaf {
    Load(Location),
    /// Scalars that have nothing in common, and must be put in their lanes one by one.
    Gather(Vec<Value>),
}

/// A scalar expression, made of new values, that stands for the work of all the lanes.
#[derive(Default)]
struct Tree {
    packs: HashMap<Vec<Value>, Value>,
    /// The lanes of the packs whose operands are being followed. To meet one again is to find that one lane waits for another.
    open: Vec<Value>,
    varying: Vec<Value>,
    leaves: Vec<(Value, Leaf)>,
    /// The scalars that the vector code still needs.
    kept: Vec<Value>,
}

/// Says which scalar instructions may be done over again, later, as part of a vector.
pub type Movable<'a> = &'a dyn Fn(&Function, Value) -> bool;

impl Tree {
    fn pack(&mut self, function: &mut Function, lanes: &[Value], is_movable: Movable) -> Value {
        if lanes.iter().all(|&lane| lane == lanes[0]) {
            return *self.kept.push_mut(lanes[0]);
        } else if let Some(&known) = self.packs.get(lanes) {
            return known;
        }
        let (ty, model) = (function.ty(lanes[0]), shape(function, lanes[0]));
        let is_alike =
            |&lane: &Value| shape(function, lane) == model && !self.open.contains(&lane) && is_movable(function, lane);
        let is_full = self.packs.len() + self.open.len() / lanes.len() >= MAX_PACKS;
        let op = match function.op(lanes[0]) {
            _ if model.is_none() || is_full || !lanes.iter().all(is_alike) => Op::Parameter,
            load @ Op::Load { .. } => place_of(function, lanes).map_or(Op::Parameter, |_| load),
            _ => self.pack_operands(function, lanes, is_movable),
        };
        let value = *self.varying.push_mut(function.add_value(ty, op));
        match (op, place_of(function, lanes)) {
            (Op::Load { .. }, Some(place)) => {
                self.kept.push(place.base);
                self.leaves.push((value, Leaf::Load(place)));
            }
            (Op::Parameter, _) => {
                self.kept.extend(lanes);
                self.leaves.push((value, Leaf::Gather(lanes.into())));
            }
            _ => {}
        }
        *self.packs.entry(lanes.into()).or_insert(value)
    }

    fn pack_operands(&mut self, function: &mut Function, lanes: &[Value], is_movable: Movable) -> Op {
        let (mut op, mut rows): (_, Vec<Vec<Value>>) = (function.op(lanes[0]), vec![Vec::new(); lanes.len()]);
        lanes.iter().zip(&mut rows).for_each(|(&lane, row)| function.each_operand(lane, |operand| row.push(operand)));
        if let Op::Binary { operator, no_overflow, .. } = &mut op {
            *no_overflow = false;
            for index in (1..rows.len()).filter(|_| operator.is_commutative()) {
                let fit = |[left, right]: [usize; 2]| {
                    likeness(function, rows[index - 1][0], rows[index][left], 2)
                        + likeness(function, rows[index - 1][1], rows[index][right], 2)
                };
                if fit([1, 0]) > fit([0, 1]) {
                    rows[index].swap(0, 1);
                }
            }
        }
        let (mut column, outer) = (0, self.open.len());
        self.open.extend(lanes);
        op.each_operand_mut(|operand| {
            *operand = self.pack(function, &rows.iter().map(|row| row[column]).collect::<Vec<_>>(), is_movable);
            column += 1;
        });
        self.open.truncate(outer);
        op
    }

    fn spreader<'a>(&self, packer: Packer<'a>, widths: &'a Widths, module: &Module) -> Spreader<'a> {
        let mut spreader = Spreader::new(packer, widths, module.options.has_ordered_floats());
        for (value, leaf) in self.leaves.iter().filter(|(value, _)| widths.is_needed(*value)) {
            let (lane, packer) = (widths.lane(*value), &mut spreader.packer);
            let vector = match leaf {
                Leaf::Load(place) => packer.load(lane, place.base, place.offset as i32, Access::ANY),
                Leaf::Gather(scalars) => {
                    let scalars: Vec<Value> =
                        scalars.iter().map(|&scalar| packer.builder.resize(scalar, lane, false)).collect();
                    packer.gather(&scalars)
                }
            };
            spreader.define(*value, vector);
        }
        spreader
    }

    /// The cost of the scalar instructions that nothing would need without the `roots`.
    fn saving(&self, function: &Function, roots: &[Value], uses: &IdVec<Value, u32>, is_movable: Movable) -> usize {
        let (mut lost, mut pending, mut saving) = (HashMap::<Value, u32>::default(), roots.to_vec(), 0);
        while let Some(value) = pending.pop() {
            saving += scalar_cost(function, value);
            function.each_operand(value, |operand| {
                let count = lost.entry(operand).or_default();
                *count += 1;
                let is_dead = Some(&*count) == uses.get(operand) && !self.kept.contains(&operand);
                pending.extend(
                    (is_dead && shape(function, operand).is_some() && is_movable(function, operand)).then_some(operand),
                );
            });
        }
        saving
    }
}

/// What an instruction does, apart from which values it does it to; or `None` if no vector could.
fn shape(function: &Function, value: Value) -> Option<(Op, [Type; 4])> {
    let (any, mut types, mut count) = (Value::at(0), [function.ty(value); 4], 0);
    let mut op = match function.op(value) {
        op @ Op::Load { .. } if !op.is_volatile() => Op::Load { address: any, offset: 0, access: Access::ANY },
        Op::Binary { operator, right, .. } if operator.is_shift() => {
            return Some((Op::binary(operator, any, right), types));
        }
        Op::Binary { operator, left, right, .. } => Op::binary(operator, left, right),
        op @ (Op::Unary(..) | Op::Compare(..) | Op::Select { .. }) => op,
        _ => return None,
    };
    function.each_operand(value, |operand| (types[count], count) = (function.ty(operand), count + 1));
    op.each_operand_mut(|operand| *operand = any);
    types.iter().all(|&ty| ty < Type::F80).then_some((op, types))
}

/// How well `next` would do in the lane after `previous`.
fn likeness(function: &Function, previous: Value, next: Value, depth: u8) -> usize {
    let below = |first, second| depth.checked_sub(1).map_or(0, |depth| likeness(function, first, second, depth));
    match (function.op(previous), function.op(next)) {
        _ if previous == next || place_of(function, &[previous, next]).is_some() => 4,
        (Op::Constant(_), Op::Constant(_)) => 2,
        _ if shape(function, previous) != shape(function, next) => 0,
        (Op::Unary(_, first), Op::Unary(_, second)) => 1 + below(first, second),
        (Op::Binary { left, right, .. }, Op::Binary { left: first, right: second, .. }) => {
            1 + (below(left, first) + below(right, second)).max(below(left, second) + below(right, first))
        }
        _ => 1,
    }
}

/// Where the first of these loads reads, if each reads just after the one before.
fn place_of(function: &Function, loads: &[Value]) -> Option<Location> {
    let first = Location::read_by(function, loads[0])?;
    let follows = |(&load, index): (&Value, i64)| {
        Location::read_by(function, load)
            .is_some_and(|read| (read.base, read.offset) == (first.base, first.offset + index * i64::from(first.size)))
    };
    loads.iter().zip(0..).all(follows).then_some(first)
}

/// The scalars that a vector would stand for, and the instructions that it would make needless.
pub struct Seed<'a> {
    pub lanes: &'a [Value],
    pub roots: &'a [Value],
    pub line: Option<LineId>,
    pub is_movable: Movable<'a>,
}

impl Seed<'_> {
    /// `finish` is given the value that stands for the lanes.
    pub fn grow<R>(
        &self,
        function: &mut Function,
        module: &Module,
        uses: &IdVec<Value, u32>,
        finish: impl Fn(&mut Spreader, Value) -> Attempt<R>,
    ) -> Option<(Vec<Value>, R)> {
        let (mut tree, size) = (Tree::default(), function.values.len());
        let root = tree.pack(function, self.lanes, self.is_movable);
        let (widths, saving) =
            (Widths::of(function, &tree.varying, [root]), tree.saving(function, self.roots, uses, self.is_movable));
        for width in register_sizes(function) {
            let packing = Packing { lanes: self.lanes.len() as u32, width };
            let (instructions, result) = Builder::aside(function, module.options.target, self.line, |builder| {
                finish(&mut tree.spreader(Packer { builder, packing }, &widths, module), root)
            });
            // A vector load has to wait if its elements have just been stored one by one, so a small gain is none.
            let cost: usize = instructions.iter().map(|&value| cost(function, value)).sum();
            if let Ok(result) = result
                && 3 * cost + 3 <= 2 * saving
            {
                let text = || format!("{} like computations vectorized as one", packing.lanes);
                module.remark(function, self.line, Topic::Vectors, Outcome::Optimized, text);
                return Some((instructions, result));
            }
        }
        function.values.truncate(size);
        None
    }
}
