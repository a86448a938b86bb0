//! The records by which the linker checks this unit's declarations against other units' definitions.
//!
//! A shape leaves out whatever two correct programs, or two harmlessly sloppy ones, may differ in:
//! qualifiers, signs, the names of types, and the members of structures.

use crate::Lowerer;
use base::Context;
use base::declarations::{Record, Role, key_of};

use ir::Level;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use syntax::tree::{Contents, Length, Linkage, Symbol, SymbolId, Type, TypeKind, Types, Unit};

/// How many pointers and arrays a shape follows.
const DEEPEST: usize = 6;

impl Lowerer {
    /// The contents of the section, once the unit is finished. It may be empty.
    pub fn declaration_records(&mut self, unit: &Unit, context: &Context) -> Vec<u8> {
        let (mut section, mut shape, mut file) = (Vec::new(), Vec::new(), Path::new(""));
        // Most of a unit's symbols are declared by system headers, and never mentioned.
        let candidates = unit.symbols.enumerate().filter(|(_, symbol)| symbol.mentions > 0 || symbol.is_defined());
        for (id, symbol) in candidates {
            let Some((role, name)) = self.role_of(unit, id, symbol).zip(symbol.name) else { continue };
            let name = context.names.bytes(name);
            let position = context.sources.outermost(symbol.position);
            let is_own = name != b"main" && !context.sources.is_system(position);
            let Some(location) = is_own.then(|| context.sources.locate(position)).flatten() else { continue };
            if std::mem::replace(&mut file, location.path).as_os_str() != location.path.as_os_str() {
                self.name_file(file, &mut section);
            }
            shape.clear();
            if role != Role::Private {
                write_symbol(&unit.types, symbol.ty, &mut shape);
            }
            Record { role, key: key_of(name), line: location.line, text: &shape }.write(&mut section);
        }
        section
    }

    fn role_of(&mut self, unit: &Unit, id: SymbolId, symbol: &Symbol) -> Option<Role> {
        let state = self.symbols.state(id);
        let is_plain = matches!(symbol.contents, Contents::Function(_) | Contents::Zero | Contents::Data(_));
        match symbol.linkage {
            // Giving a symbol a second name is how programs give it a second type on purpose.
            _ if symbol.assembly_name.is_some() => None,
            Linkage::None => None,
            Linkage::Internal => {
                (is_plain && !symbol.is_inline && self.options.level > Level::None).then_some(Role::Private)
            }
            Linkage::External if state.emitted_as.is_some() => is_plain.then_some(Role::Definition),
            Linkage::External if !state.is_needed || symbol.is_library => None,
            Linkage::External if symbol.is_inline_only => Some(Role::Inline),
            Linkage::External => (!is_probe(&unit.types, symbol.ty)).then_some(Role::Use),
        }
    }

    /// Without `-g`, an object must not depend on the folder that it was built in.
    fn name_file(&self, path: &Path, section: &mut Vec<u8>) {
        let path = self.options.debug_paths.apply(path);
        let text = if path.is_absolute() { path.file_name().unwrap_or_default() } else { path.as_os_str() }.as_bytes();
        Record { role: Role::File, key: 0, line: 0, text }.write(section);
    }
}

/// Build systems look for a symbol of any type by declaring it `char name();` or `char name(void);`.
fn is_probe(types: &Types, ty: Type) -> bool {
    types.signature(ty).is_some_and(|signature| signature.result == Type::CHAR && signature.parameters.is_empty())
}

fn write_symbol(types: &Types, ty: Type, shape: &mut Vec<u8>) {
    let Some(signature) = types.signature(ty) else {
        return if types.is_void(ty) { shape.push(b'?') } else { write_type(types, ty, 0, shape) };
    };
    shape.push(b'(');
    write_type(types, signature.result, 0, shape);
    for &parameter in &types.type_lists[signature.parameters] {
        shape.push(b',');
        write_type(types, parameter, 0, shape);
    }
    if !signature.has_prototype {
        shape.extend_from_slice(b",~");
    } else if signature.is_variadic {
        shape.extend_from_slice(b",.");
    }
}

fn write_type(types: &Types, ty: Type, depth: usize, shape: &mut Vec<u8>) {
    let class = match types.kind(ty) {
        _ if depth == DEEPEST => return shape.push(b'?'),
        TypeKind::Pointer(pointee) => {
            shape.push(b'*');
            return write_type(types, pointee, depth + 1, shape);
        }
        TypeKind::Array { element, length } => {
            shape.push(b'[');
            if let Length::Known(length @ 1..) = length {
                write_number(length, shape);
            }
            shape.push(b']');
            return write_type(types, element, depth + 1, shape);
        }
        TypeKind::Void if depth == 0 => return shape.push(b'v'),
        TypeKind::Function(_) => return shape.push(b'F'),
        TypeKind::Record(_) if types.record(ty).is_some_and(|record| record.is_transparent) => return shape.push(b'?'),
        // Units may see different amounts of a structure that they only point to.
        TypeKind::Record(_) if shape.ends_with(b"*") || !types.is_complete(ty) => return shape.push(b's'),
        TypeKind::Record(_) => b's',
        TypeKind::Bool | TypeKind::Integer(_) | TypeKind::BitInt { .. } | TypeKind::Enum(_)
            if types.is_complete(ty) =>
        {
            b'i'
        }
        TypeKind::Float(_) => b'f',
        TypeKind::Complex(_) => b'c',
        TypeKind::Vector { .. } => b'x',
        _ => return shape.push(b'?'),
    };
    shape.push(class);
    write_number(types.size(ty), shape);
}

fn write_number(number: u64, shape: &mut Vec<u8>) {
    if number >= 10 {
        write_number(number / 10, shape);
    }
    shape.push(b'0' + (number % 10) as u8);
}
