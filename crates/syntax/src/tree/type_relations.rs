//! How types relate: compatibility and composite types (C17 6.2.7), promotions and the usual
//! arithmetic conversions (6.3.1).

use super::*;

impl Types {
    pub fn are_compatible(&self, first: Type, second: Type) -> bool {
        if self.is_array(first) && self.is_array(second) {
            return self.are_compatible_arrays(first, second, Types::are_compatible);
        }
        first.qualifiers() == second.qualifiers() && self.are_compatible_unqualified(first, second)
    }

    /// Compatibility with the outermost qualifiers set aside.
    #[inline]
    pub fn are_compatible_unqualified(&self, first: Type, second: Type) -> bool {
        self.plain(first) == self.plain(second) || self.have_compatible_structure(first, second)
    }

    /// Whether pointers to them may be mixed. `_Atomic` is the one qualifier that matters, as it changes the type.
    #[inline]
    pub fn are_compatible_pointees(&self, first: Type, second: Type) -> bool {
        first.is_atomic() == second.is_atomic()
            && (self.are_compatible_unqualified(first, second) || self.differ_in_folded_length(first, second))
            && self.agree_on_volatile_result(first, second)
    }

    /// Whether they are arrays that ISO C takes for compatible, since it does not know the lengths that differ.
    fn differ_in_folded_length(&self, first: Type, second: Type) -> bool {
        let elements = self.element(first).zip(self.element(second));
        let Some((ours, theirs)) = elements.filter(|_| self.is_array(first) && self.is_array(second)) else {
            return false;
        };
        let is_open = |ty| self.has_folded_length(ty) || self.known_length(ty).is_none();
        (is_open(first) || is_open(second) || self.known_length(first) == self.known_length(second))
            && self.are_compatible_pointees(ours, theirs)
    }

    /// Only before C11 can the result of a function be qualified.
    pub(crate) fn agree_on_volatile_result(&self, first: Type, second: Type) -> bool {
        let is_volatile = |ty| self.signature(ty).is_some_and(|signature| signature.result.is_volatile());
        is_volatile(first) == is_volatile(second)
    }

    /// Whether compatible types also say the same, so that neither adds anything to the other.
    pub(crate) fn say_the_same(&self, first: Type, second: Type) -> bool {
        use TypeKind::*;
        match (self.kind(first), self.kind(second)) {
            _ if self.plain(first) == self.plain(second) => true,
            (Pointer(first), Pointer(second)) => self.say_the_same(first, second),
            (Array { element, length }, Array { element: other, length: other_length }) => {
                std::mem::discriminant(&length) == std::mem::discriminant(&other_length)
                    && self.say_the_same(element, other)
            }
            (Function(first), Function(second)) => {
                let (first, second) = (self.signatures[first], self.signatures[second]);
                let mut pairs = self.type_lists[first.parameters].iter().zip(&self.type_lists[second.parameters]);
                first.has_prototype == second.has_prototype
                    && self.say_the_same(first.result, second.result)
                    && pairs.all(|(&ours, &theirs)| self.say_the_same(ours, theirs))
            }
            (Enum(_), _) | (_, Enum(_)) => first.is_error() || second.is_error(),
            _ => true,
        }
    }

    /// Whether a pointer to it may stand for a pointer to any object.
    #[inline]
    pub(crate) fn is_plain_void(&self, ty: Type) -> bool {
        self.is_void(ty) && !ty.is_atomic()
    }

    fn have_compatible_structure(&self, first: Type, second: Type) -> bool {
        use TypeKind::*;
        match (self.kind(first), self.kind(second)) {
            (Error, _) | (_, Error) => true,
            (Pointer(first), Pointer(second)) => self.are_compatible(first, second),
            (Array { .. }, Array { .. }) => {
                self.are_compatible_arrays(first, second, Types::are_compatible_unqualified)
            }
            (Vector { element, length }, Vector { element: other, length: other_length }) => {
                length == other_length && self.are_compatible_unqualified(element, other)
            }
            (Function(first), Function(second)) => {
                self.are_compatible_functions(self.signatures[first], self.signatures[second])
            }
            (Enum(_), Integer(_) | Bool) => self.is_complete(first) && self.underlying(first) == self.plain(second),
            (Integer(_) | Bool, Enum(_)) => self.have_compatible_structure(second, first),
            _ => false,
        }
    }

    fn are_compatible_arrays(&self, first: Type, second: Type, elements: fn(&Types, Type, Type) -> bool) -> bool {
        let differ = matches!((self.known_length(first), self.known_length(second)), (Some(a), Some(b)) if a != b);
        !differ && self.element(first).zip(self.element(second)).is_some_and(|(a, b)| elements(self, a, b))
    }

    /// gcc lets the result of a vector comparison pass for any integer vector with as many lanes. We
    /// let any integer vector do so.
    pub(crate) fn are_interchangeable_vectors(&self, first: Type, second: Type) -> bool {
        let is_integer_vector = |ty| self.is_vector(ty) && self.element(ty).is_some_and(|lane| self.is_integer(lane));
        is_integer_vector(first)
            && is_integer_vector(second)
            && (self.size(first), self.known_length(first)) == (self.size(second), self.known_length(second))
    }

    /// The number of elements in an array or a vector, if it is a constant.
    pub fn known_length(&self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Array { length: Length::Known(length), .. } => Some(length),
            TypeKind::Vector { length, .. } => Some(length.into()),
            _ => None,
        }
    }

    fn are_compatible_functions(&self, first: Signature, second: Signature) -> bool {
        // Old GNU C wrote `volatile` on the result to say that a function does not return, so that is let pass.
        let results = [first, second].map(|signature| signature.result.qualified(Qualifiers::VOLATILE));
        if !self.are_compatible(results[0], results[1]) || first.convention != second.convention {
            return false;
        }
        let (ours, theirs) = (&self.type_lists[first.parameters], &self.type_lists[second.parameters]);
        if first.has_prototype && second.has_prototype {
            return first.is_variadic == second.is_variadic
                && ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(&a, &b)| self.are_compatible_parameters(a, b));
        }
        // Calls made without the prototype must still pass the right types.
        let survives = |&ty: &Type| self.are_compatible_unqualified(ty, self.promoted_argument(ty));
        !first.is_variadic && !second.is_variadic && ours.iter().chain(theirs).all(survives)
    }

    /// A transparent union is compatible with each of its members, which is how glibc declares `accept`.
    fn are_compatible_parameters(&self, first: Type, second: Type) -> bool {
        let holds = |union: Type, ty: Type| {
            self.record(union).is_some_and(|record| record.is_transparent)
                && self.fields_of(union).iter().any(|&field| self.are_compatible_unqualified(self.fields[field].ty, ty))
        };
        first.is_atomic() == second.is_atomic()
            && (self.are_compatible_unqualified(first, second) || holds(first, second) || holds(second, first))
    }

    /// Whether two definitions of one tag agree, as C23 6.2.7 asks. A member may refer to either.
    pub(crate) fn have_same_members(&self, first: Type, second: Type) -> bool {
        let (ours, theirs) = (self.fields_of(first), self.fields_of(second));
        let agree = |(&ours, &theirs): (&FieldId, &FieldId)| {
            let (ours, theirs) = (self.fields[ours], self.fields[theirs]);
            let width = |field: Field| field.bits.map(|bits| bits.width);
            let are_untagged =
                [ours.ty, theirs.ty].iter().all(|&ty| self.record(ty).is_some_and(|record| record.tag.is_none()));
            (ours.name, ours.offset, ours.align, ours.is_reversed, width(ours))
                == (theirs.name, theirs.offset, theirs.align, theirs.is_reversed, width(theirs))
                && (self.are_compatible(ours.ty, theirs.ty)
                    || are_untagged && self.have_same_members(ours.ty, theirs.ty))
        };
        let outline =
            |ty| self.record(ty).map(|record| (record.is_union, self.is_complete(ty), self.size(ty), self.align(ty)));
        !self.has_variable_size(second)
            && outline(first) == outline(second)
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(agree)
    }

    /// All that two compatible types say, together.
    pub(crate) fn composite(&mut self, first: Type, second: Type) -> Type {
        if self.plain(first) == self.plain(second) {
            return first;
        }
        let composite = match (self.kind(first), self.kind(second)) {
            (TypeKind::Pointer(ours), TypeKind::Pointer(theirs)) => {
                let pointee = self.composite(ours, theirs);
                if pointee == ours { first } else { self.pointer_to(pointee) }
            }
            (TypeKind::Array { element, length }, TypeKind::Array { element: other, length: other_length }) => {
                let element = self.composite(element, other);
                let is_better = length == Length::Unknown || matches!(other_length, Length::Known(_));
                self.array_of(element, if is_better { other_length } else { length })
            }
            (TypeKind::Function(ours), TypeKind::Function(theirs)) => {
                let signature = self.composite_signature(self.signatures[ours], self.signatures[theirs]);
                signature.map_or(first, |signature| self.function(signature))
            }
            _ => first,
        };
        composite.qualified(first.qualifiers())
    }

    /// `None` if the second adds nothing to the first, as is usual.
    fn composite_signature(&mut self, first: Signature, second: Signature) -> Option<Signature> {
        let result = self.composite(first.result, second.result);
        let mut merged = Signature { result, ..if first.has_prototype { first } else { second } };
        if first.has_prototype && second.has_prototype {
            for index in 0..first.parameters.len().min(second.parameters.len()) {
                let ours = self.type_lists[first.parameters][index];
                let both = self.composite(ours, self.type_lists[second.parameters][index]);
                if both != ours {
                    if merged.parameters == first.parameters {
                        let copy = self.type_lists[first.parameters].to_vec();
                        merged.parameters = self.type_lists.add(copy);
                    }
                    self.type_lists[merged.parameters][index] = both;
                }
            }
        }
        let is_same =
            (result, merged.parameters, merged.has_prototype) == (first.result, first.parameters, first.has_prototype);
        (!is_same).then_some(merged)
    }

    /// The integer promotions. Other types only lose their qualifiers.
    #[inline]
    pub fn promoted(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Bool => Type::INT,
            TypeKind::Integer(kind) if (kind as u8) < IntegerKind::Int as u8 => Type::INT,
            TypeKind::Enum(id) if self.width(ty) >= 32 => self.enums[id].underlying,
            TypeKind::Enum(_) => Type::INT,
            _ => ty.unqualified(),
        }
    }

    /// The default argument promotions.
    pub fn promoted_argument(&self, ty: Type) -> Type {
        if self.plain(ty) == Type::FLOAT { Type::DOUBLE } else { self.promoted(ty) }
    }

    /// The type in which two promoted real operands are combined.
    #[inline]
    pub fn common_real(&self, first: Type, second: Type) -> Type {
        if self.plain(first) == self.plain(second) {
            return first.unqualified();
        }
        let (higher, lower) = if self.rank(first) >= self.rank(second) { (first, second) } else { (second, first) };
        let needs_unsigned =
            self.width(higher) == self.width(lower) && self.is_signed(higher) && !self.is_signed(lower);
        if needs_unsigned { self.with_sign(higher, false) } else { higher.unqualified() }
    }

    /// Orders the real types by their range, and those of equal range as C23 6.3.1.8 and H.4.3 do.
    fn rank(&self, ty: Type) -> (u32, u8) {
        match (self.kind(ty), self.shape(ty)) {
            (TypeKind::Float(kind), Shape::Float(format)) => {
                let preference = match kind {
                    FloatKind::Float32x | FloatKind::Float64x => 0,
                    FloatKind::Float | FloatKind::Double => 1,
                    FloatKind::LongDouble => 2,
                    _ => 3,
                };
                (256 + format as u32, preference)
            }
            (TypeKind::Integer(kind), _) => (self.width(ty), 2 + kind as u8),
            _ => (self.width(ty), u8::from(!self.is_signed(ty))),
        }
    }
}
