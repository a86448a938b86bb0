//! The types that exist before the first line of a program.

use crate::Parser;
use crate::declaration::Member;
use crate::scope::Meaning;
use crate::tree::{FloatKind, IntegerKind, Length, Signature, Type, Typedef};
use base::language::Standard;
use base::source::Position;
use preprocess::literal::Encoding;
use target::{Architecture, FloatFormat};

pub(crate) struct Predefined {
    pub va_list: Type,
    /// The builtins' signatures that have been needed so far.
    pub signatures: base::HashMap<(&'static str, FloatKind), Signature>,
    pub intrinsics: base::HashMap<intrinsics::Intrinsic, Signature>,
    /// How many more times to search for a name like a misspelt one. Each search reads every name.
    pub suggestions_left: u32,
}

impl Default for Predefined {
    fn default() -> Predefined {
        Predefined {
            va_list: Type::ERROR,
            signatures: Default::default(),
            intrinsics: Default::default(),
            suggestions_left: 50,
        }
    }
}

impl Parser<'_> {
    pub(crate) fn declare_predefined_types(&mut self) {
        let va_list = self.va_list_type();
        self.predefined.va_list = self.predefine("__builtin_va_list", va_list);
        if self.target.word_size == 8 {
            self.predefine("__int128_t", Type::integer(IntegerKind::Int128));
            self.predefine("__uint128_t", Type::integer(IntegerKind::UnsignedInt128));
        }
        if self.target.long_double_format == FloatFormat::Extended {
            self.predefine("__float80", Type::LONG_DOUBLE);
            self.predefine("__float128", Type::float(FloatKind::Float128));
        }
    }

    fn predefine(&mut self, name: &str, meaning: Type) -> Type {
        let (name, position) = (self.intern(name.as_bytes()), Position::NOWHERE);
        let ty = self.unit.types.named(Typedef {
            name,
            position,
            meaning,
            awaits_use: false,
            may_be_unused: false,
            attributes: None,
        });
        self.scopes.bind(name, Meaning::Typedef(ty), position);
        ty
    }

    /// As each psABI defines it.
    fn va_list_type(&mut self) -> Type {
        let pointer = self.unit.types.pointer_to(Type::VOID);
        match self.target.architecture {
            Architecture::X86_64 => {
                let offsets = [("gp_offset", Type::UNSIGNED), ("fp_offset", Type::UNSIGNED)];
                let areas = [("overflow_arg_area", pointer), ("reg_save_area", pointer)];
                let tag = self.predefined_struct("__va_list_tag", &[offsets, areas].concat());
                self.unit.types.array_of(tag, Length::Known(1))
            }
            Architecture::I686 => self.unit.types.pointer_to(Type::CHAR),
            Architecture::Aarch64 => {
                let areas = [("__stack", pointer), ("__gr_top", pointer), ("__vr_top", pointer)];
                let offsets = [("__gr_offs", Type::INT), ("__vr_offs", Type::INT)];
                self.predefined_struct("__va_list", &[&areas[..], &offsets].concat())
            }
            Architecture::Arm => self.predefined_struct("__va_list", &[("__ap", pointer)]),
            Architecture::Riscv64 => pointer,
        }
    }

    fn predefined_struct(&mut self, tag: &str, fields: &[(&str, Type)]) -> Type {
        let tag = self.intern(tag.as_bytes());
        let ty = self.unit.types.new_record(Some(tag), Position::NOWHERE, false);
        for &(name, ty) in fields {
            let name = self.intern(name.as_bytes());
            self.stacks.members.push(Member::plain(Some(name), Position::NOWHERE, ty));
        }
        self.lay_out(ty, 0, Default::default());
        ty
    }

    /// The element type of a string literal.
    #[inline]
    pub(crate) fn character_type(&self, encoding: Encoding) -> Type {
        let language = &self.context().language;
        match encoding {
            Encoding::Plain => Type::CHAR,
            Encoding::Utf8 if self.standard < Standard::C23 => Type::CHAR,
            Encoding::Wide if self.target.wchar_is_long() && !language.short_wchar => Type::LONG,
            _ => {
                let (size, signed) = (encoding.unit_size(language), encoding.is_signed(language, self.target));
                self.types().integer_of_size(size as u64, signed).unwrap_or(Type::INT)
            }
        }
    }
}
