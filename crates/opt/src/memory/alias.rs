//! Whether two accesses can touch the same bytes. They cannot if they are at different offsets from one
//! address, are derived from different objects, or have types that C keeps apart.

use super::{Location, rounded_address};
use crate::module::Module;
use base::{HashSet, IdVec};
use ir::{Access, AliasClass, Binary, Effect, Function, Op, Slot, Symbol, Unary, Value};

/// The object that an address was derived from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    /// Not worked out yet.
    Pending,
    Slot(Slot),
    Symbol(Symbol),
    /// What a `restrict` parameter points to.
    Restricted(Value),
    /// A number that may lead from one object to another, as when pointers are moved along with a copied buffer.
    Distance,
    Unknown,
}

impl Root {
    fn is_known(self) -> bool {
        !matches!(self, Root::Distance | Root::Unknown)
    }
}

pub struct Aliases<'a> {
    module: &'a Module<'a>,
    roots: IdVec<Value, Root>,
    /// The roots whose addresses may be in places that the analysis has lost sight of.
    escaped: HashSet<Root>,
}

impl<'a> Aliases<'a> {
    pub fn of(function: &Function, module: &'a Module) -> Aliases<'a> {
        let mut aliases = Aliases { module, roots: IdVec::default(), escaped: HashSet::default() };
        aliases.roots = function.values.ids().map(|value| aliases.own_root(function, value)).collect();
        for (index, &parameter) in function.blocks[function.entry()].parameters.iter().enumerate() {
            aliases.roots[parameter] = if function.traits.restricted.unbounded_shr(index as u32) & 1 != 0 {
                Root::Restricted(parameter)
            } else {
                Root::Unknown
            };
        }
        while aliases.spread(function) {}
        aliases.find_escapes(function);
        aliases.share_escapes(function);
        // Any call may come back to a `setjmp`, and the code after it may then use any slot.
        aliases.escaped.extend(function.slots.ids().filter(|_| function.traits.calls_returns_twice).map(Root::Slot));
        aliases
    }

    fn own_root(&self, function: &Function, value: Value) -> Root {
        match function.op(value) {
            Op::Slot(slot) => Root::Slot(slot),
            Op::Address { symbol, .. } | Op::ThreadLocal { symbol, .. } if !self.module.facts[symbol].is_aliased => {
                Root::Symbol(symbol)
            }
            Op::Parameter | Op::Binary { operator: Binary::Add, .. } | Op::Select { .. } => Root::Pending,
            op if rounded_address(function, op).is_some() => Root::Pending,
            _ => Root::Unknown,
        }
    }

    /// Carries roots through pointer arithmetic and block parameters. Says whether to go round again.
    fn spread(&mut self, function: &Function) -> bool {
        let mut is_unsettled = false;
        for &block in &function.order {
            for &value in &function.blocks[block].instructions {
                self.roots[value] =
                    derive(function, function.op(value), |operand| self.roots[operand]).unwrap_or(self.roots[value]);
            }
            for edge in &function.blocks[block].edges {
                for (parameter, argument) in function.passed_by(edge) {
                    let (old, new) = (self.roots[parameter], meet(self.roots[parameter], self.roots[argument]));
                    is_unsettled |= old != new && old != Root::Pending;
                    self.roots[parameter] = new;
                }
            }
        }
        is_unsettled
    }

    fn find_escapes(&mut self, function: &Function) {
        let (roots, escaped) = (&self.roots, &mut self.escaped);
        let mut flows_to = |operand: Value, root: Root| {
            if roots[operand].is_known() && roots[operand] != root {
                escaped.insert(roots[operand]);
            }
        };
        for &block in &function.order {
            let data = &function.blocks[block];
            for &value in &data.instructions {
                match function.op(value) {
                    Op::Load { .. } | Op::Copy { .. } | Op::Clear { .. } | Op::Prefetch { .. } | Op::Compare(..) => {}
                    Op::Call { arguments, .. } => function.arguments[arguments]
                        .iter()
                        .for_each(|argument| flows_to(argument.value, Root::Unknown)),
                    Op::Store { value, .. } => flows_to(value, Root::Unknown),
                    Op::Binary { operator: Binary::Subtract, left, right, .. } if roots[left] == roots[right] => {}
                    _ => function.each_operand(value, |operand| flows_to(operand, roots[value])),
                }
            }
            function.arguments[data.exit.results()].iter().for_each(|result| flows_to(result.value, Root::Unknown));
            for edge in &data.edges {
                function.passed_by(edge).for_each(|(parameter, argument)| flows_to(argument, roots[parameter]));
            }
        }
    }

    /// A stray pointer to one slot reaches the bytes of all those in its room.
    fn share_escapes(&mut self, function: &Function) {
        let sharing =
            || function.rooms.enumerate().filter_map(|(slot, first)| Some((Root::Slot(slot), Root::Slot((*first)?))));
        for (from, to) in sharing().chain(sharing().map(|(slot, first)| (first, slot))) {
            if self.escaped.contains(&from) {
                self.escaped.insert(to);
            }
        }
    }

    /// The root of a value, which may have been made since the analysis. `None` if that is too hard.
    fn root(&self, function: &Function, value: Value, depth: u8) -> Option<Root> {
        if let Some(&root) = self.roots.get(value) {
            return Some(if root == Root::Pending { Root::Unknown } else { root });
        }
        let mut known = [(value, Root::Unknown); 3];
        let (mut count, mut is_lost) = (0, false);
        function.op(value).each_operand(|operand| {
            let root = depth.checked_sub(1).and_then(|depth| self.root(function, operand, depth));
            is_lost |= root.is_none();
            known[count] = (operand, root.unwrap_or(Root::Unknown));
            count += 1;
        });
        let of = |operand| known.iter().find(|pair| pair.0 == operand).map_or(Root::Unknown, |pair| pair.1);
        let root = derive(function, function.op(value), of).unwrap_or_else(|| self.own_root(function, value));
        // Rewriting may have moved a private address into arithmetic that is not followed here.
        let is_hidden = !root.is_known()
            && !matches!(function.op(value), Op::Load { .. })
            && known.iter().any(|pair| pair.1.is_known());
        (!is_lost && !is_hidden && root != Root::Pending).then_some(root)
    }

    fn root_of(&self, function: &Function, location: Location) -> Option<Root> {
        self.root(function, location.base, 4).map(|root| if root.is_known() { root } else { Root::Unknown })
    }

    fn is_private_root(&self, root: Root) -> bool {
        match root {
            Root::Slot(_) | Root::Restricted(_) => !self.escaped.contains(&root),
            _ => false,
        }
    }

    pub fn any_slot_escapes(&self) -> bool {
        self.escaped.iter().any(|root| matches!(root, Root::Slot(_)))
    }

    pub fn escaping_symbols(&self) -> impl Iterator<Item = Symbol> {
        self.escaped.iter().filter_map(|root| if let Root::Symbol(symbol) = *root { Some(symbol) } else { None })
    }

    /// The variable that the location is in, if that is known.
    pub fn symbol(&self, function: &Function, location: Location) -> Option<Symbol> {
        if let Root::Symbol(symbol) = self.root_of(function, location)? { Some(symbol) } else { None }
    }

    /// The slot that the location is in, if that is known.
    pub fn slot(&self, function: &Function, location: Location) -> Option<Slot> {
        if let Root::Slot(slot) = self.root_of(function, location)? { Some(slot) } else { None }
    }

    /// Whether only this function's own loads and stores can reach the location.
    pub fn is_private(&self, function: &Function, location: Location) -> bool {
        self.root_of(function, location).is_some_and(|root| self.is_private_root(root))
    }

    pub fn is_constant(&self, function: &Function, location: Location) -> bool {
        matches!(self.root_of(function, location), Some(Root::Symbol(symbol)) if self.module.facts[symbol].is_constant)
    }

    pub fn may_overlap(&self, function: &Function, first: Location, second: Location) -> bool {
        if first.base == second.base {
            return first.offset < second.end() && second.offset < first.end();
        }
        let (Some(one), Some(other)) = (self.root_of(function, first), self.root_of(function, second)) else {
            return true;
        };
        let is_object = |root| matches!(root, Root::Slot(_) | Root::Symbol(_));
        let is_unexposed = |root| match root {
            // Passes may have hidden its address since the unit was studied, though only within this function.
            Root::Symbol(symbol) => self.module.facts[symbol].is_unexposed && !self.escaped.contains(&root),
            _ => self.is_private_root(root),
        };
        match () {
            // Programs that pun types nearly always do it on an object that is in plain sight.
            () if one == other && one != Root::Unknown => true,
            () if let (Root::Slot(one), Root::Slot(other)) = (one, other) => {
                function.room_of(one) == function.room_of(other)
            }
            () if is_object(one) && is_object(other) || is_unexposed(one) || is_unexposed(other) => false,
            () => types_may_overlap(first.access, second.access),
        }
    }

    /// Whether the instruction may change what is at `location`.
    pub fn may_write(&self, function: &Function, value: Value, location: Location) -> bool {
        match Location::written_by(function, value) {
            Some(written) => self.may_overlap(function, written, location) && !self.is_constant(function, location),
            None => {
                writes_anything(function.op(value))
                    && !self.is_private(function, location)
                    && !self.is_constant(function, location)
            }
        }
    }

    /// Whether the instruction may look at what is at `location`.
    pub fn may_read(&self, function: &Function, value: Value, location: Location) -> bool {
        match (Location::read_by(function, value), function.op(value)) {
            (Some(read), _) => self.may_overlap(function, read, location),
            (None, Op::Store { .. } | Op::Clear { .. }) => false,
            // A call may leave by `longjmp`, after which the caller sees what a `restrict` parameter points to.
            (None, op) => {
                op.has_effect() && !(self.is_private(function, location) && self.slot(function, location).is_some())
            }
        }
    }
}

/// Whether an op may write memory that it does not name. An atomic may let another thread's writes show.
pub fn writes_anything(op: Op) -> bool {
    match op {
        Op::Call { traits, .. } => traits.effect == Effect::Writes,
        Op::Load { .. } | Op::Store { .. } | Op::Copy { .. } | Op::Clear { .. } | Op::Prefetch { .. } => false,
        _ => op.has_effect(),
    }
}

fn meet(first: Root, second: Root) -> Root {
    match (first, second) {
        (Root::Pending, root) | (root, Root::Pending) => root,
        (Root::Distance, _) | (_, Root::Distance) => Root::Distance,
        _ if first == second => first,
        _ => Root::Unknown,
    }
}

/// The root of a result that depends on those of its operands. A pointer only ever has things added to
/// it: a subtraction is the distance between two, and may be added to a third.
fn derive(function: &Function, op: Op, root: impl Fn(Value) -> Root) -> Option<Root> {
    Some(match op {
        Op::Binary { operator: Binary::Add, left, right, .. } => match (root(left), root(right)) {
            (Root::Distance, _) | (_, Root::Distance) => Root::Distance,
            (Root::Unknown, root) | (root, Root::Unknown) => root,
            _ => Root::Unknown,
        },
        Op::Binary { operator: Binary::Subtract, left, right, .. } => match (root(left), root(right)) {
            (one, other) if one == other && one != Root::Distance => Root::Unknown,
            _ => Root::Distance,
        },
        Op::Unary(Unary::Negate, operand) => {
            if root(operand) == Root::Unknown {
                Root::Unknown
            } else {
                Root::Distance
            }
        }
        Op::Select { then, otherwise, .. } => meet(root(then), root(otherwise)),
        _ => root(rounded_address(function, op)?.0),
    })
}

fn types_may_overlap(first: Access, second: Access) -> bool {
    let are_different_members = first.member() != 0 && second.member() != 0 && first.member() != second.member();
    !are_different_members
        && (first.class() == AliasClass::Any || second.class() == AliasClass::Any || first.class() == second.class())
}
