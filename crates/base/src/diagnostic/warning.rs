//! The warnings, under gcc's names, and what turns each one on.

macro_rules! warnings {
    ($($variant:ident $name:literal $($group:ident)|*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning { $($variant,)* }

        const TABLE: &[(Warning, &str, &[Warning])] = &[$((Warning::$variant, $name, &[$(Warning::$group),*]),)*];
    };
}

// Each row gives the groups that imply the warning. A group is a row like any other, and comes
// before its members.
warnings! {
    // Conditions that have no option of their own.
    Always "",
    Named "",
    SinceC99 "",

    // Groups.
    All "all" Named,
    Extra "extra" Named,
    Pedantic "pedantic" Named,
    Unused "unused" All,
    UnusedAndExtra "",
    Implicit "implicit" All | SinceC99,
    Format "format" All,
    FormatLevel2 "format=2" Named,
    Conversion "conversion" Named,
    SystemHeaders "system-headers" Named,

    // The preprocessor.
    BuiltinMacroRedefined "builtin-macro-redefined" Always,
    Comment "comment" All,
    Cpp "cpp" Always,
    DateTime "date-time" Named,
    Deprecated "deprecated" Always,
    EndifLabels "endif-labels" Always,
    ExpansionToDefined "expansion-to-defined" Extra | Pedantic,
    InvalidPch "invalid-pch" Named,
    Multichar "multichar" Always,
    Pragmas "pragmas" Always,
    Undef "undef" Named,
    UnknownPragmas "unknown-pragmas" All,
    UnusedMacros "unused-macros" Named,
    VariadicMacros "variadic-macros" Pedantic,

    // The compiler.
    Unnamed "" Always,
    AbsoluteValue "absolute-value" Extra,
    AttributeWarning "attribute-warning" Always,
    Attributes "attributes" Always,
    CastQual "cast-qual" Named,
    CompareDistinctPointerTypes "compare-distinct-pointer-types" Always,
    DeclarationAfterStatement "declaration-after-statement" Named,
    DeprecatedDeclarations "deprecated-declarations" Always,
    DiscardedQualifiers "discarded-qualifiers" Always,
    DivByZero "div-by-zero" Always,
    DuplicateDeclSpecifier "duplicate-decl-specifier" All,
    IgnoredQualifiers "ignored-qualifiers" Extra,
    ImplicitFunctionDeclaration "implicit-function-declaration" Implicit,
    ImplicitInt "implicit-int" Implicit,
    IncompatiblePointerTypes "incompatible-pointer-types" Always,
    IntConversion "int-conversion" Always,
    IntToPointerCast "int-to-pointer-cast" Always,
    LongLong "long-long" Pedantic,
    MissingBraces "missing-braces" All,
    MissingDeclarations "missing-declarations" Named,
    MissingFieldInitializers "missing-field-initializers" Extra,
    MissingPrototypes "missing-prototypes" Named,
    NestedExterns "nested-externs" Named,
    OldStyleDeclaration "old-style-declaration" Extra,
    OldStyleDefinition "old-style-definition" Named,
    Overflow "overflow" Always,
    OverrideInit "override-init" Extra,
    PointerArith "pointer-arith" Pedantic,
    PointerSign "pointer-sign" All | Pedantic,
    PointerToIntCast "pointer-to-int-cast" Always,
    ReturnMismatch "return-mismatch" Always,
    Shadow "shadow" Named,
    ShiftCountNegative "shift-count-negative" Always,
    ShiftCountOverflow "shift-count-overflow" Always,
    SizeofArrayArgument "sizeof-array-argument" Always,
    SizeofPointerDiv "sizeof-pointer-div" All,
    StrictPrototypes "strict-prototypes" Named,
    SwitchOutsideRange "switch-outside-range" Always,
    Varargs "varargs" Always,
    Vla "vla" Named,

    // Read off the typed tree.
    Address "address" All,
    ArrayBounds "array-bounds" All,
    ArrayCompare "array-compare" All,
    BoolCompare "bool-compare" All,
    BoolOperation "bool-operation" All,
    CastFunctionType "cast-function-type" Extra,
    CharSubscripts "char-subscripts" All,
    Parentheses "parentheses" All,
    DanglingElse "dangling-else" Parentheses,
    DoublePromotion "double-promotion" Named,
    EmptyBody "empty-body" Extra,
    EnumCompare "enum-compare" All,
    EnumConversion "enum-conversion" Extra,
    FloatConversion "float-conversion" Conversion,
    FloatEqual "float-equal" Named,
    FormatContainsNul "format-contains-nul" Format,
    FormatExtraArgs "format-extra-args" Format,
    FormatNonliteral "format-nonliteral" FormatLevel2,
    FormatSecurity "format-security" FormatLevel2,
    FormatSignedness "format-signedness" Named,
    FormatZeroLength "format-zero-length" Format,
    ImplicitFallthrough "implicit-fallthrough" Extra,
    InfiniteRecursion "infinite-recursion" All,
    IntInBoolContext "int-in-bool-context" All,
    LogicalNotParentheses "logical-not-parentheses" All,
    Main "main" All | Pedantic,
    MemsetEltSize "memset-elt-size" All,
    MemsetTransposedArgs "memset-transposed-args" All,
    MisleadingIndentation "misleading-indentation" All,
    MultistatementMacros "multistatement-macros" All,
    Nonnull "nonnull" All | Format,
    ReturnLocalAddr "return-local-addr" Always,
    ReturnType "return-type" All,
    SequencePoint "sequence-point" All,
    SignCompare "sign-compare" Extra,
    SignConversion "sign-conversion" Conversion,
    SizeofPointerMemaccess "sizeof-pointer-memaccess" All,
    Switch "switch" All,
    SwitchBool "switch-bool" Always,
    SwitchDefault "switch-default" Named,
    SwitchEnum "switch-enum" Named,
    TautologicalCompare "tautological-compare" All,
    TypeLimits "type-limits" Extra,
    Uninitialized "uninitialized" All | Extra,
    MaybeUninitialized "maybe-uninitialized" Uninitialized,
    UnusedButSetParameter "unused-but-set-parameter" UnusedAndExtra,
    UnusedButSetVariable "unused-but-set-variable" Unused,
    UnusedFunction "unused-function" Unused,
    UnusedLabel "unused-label" Unused,
    UnusedLocalTypedefs "unused-local-typedefs" Unused,
    UnusedParameter "unused-parameter" UnusedAndExtra,
    UnusedResult "unused-result" Always,
    UnusedValue "unused-value" Unused,
    UnusedVariable "unused-variable" Unused,
    UnusedConstVariable "unused-const-variable" UnusedVariable,

    // The linker.
    LtoTypeMismatch "lto-type-mismatch" Always,
}

pub(super) const COUNT: usize = TABLE.len();

/// gcc's other warnings, which are accepted and never given.
const NOT_GIVEN: &str = include_str!("not_given.txt");

impl Warning {
    /// What follows `-W`. Empty for the warnings that have no option of their own.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(super) fn named(name: &str) -> Option<Warning> {
        Warning::all().find(|warning| !name.is_empty() && warning.name().trim_end_matches('=') == name)
    }

    pub(super) fn is_known_but_not_given(name: &str) -> bool {
        NOT_GIVEN.split_ascii_whitespace().any(|known| known == name)
    }

    pub(super) fn all() -> impl Iterator<Item = Warning> {
        TABLE.iter().map(|row| row.0)
    }

    pub(super) fn groups(self) -> &'static [Warning] {
        TABLE[self as usize].2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_come_before_their_members() {
        for warning in Warning::all() {
            assert!(warning.groups().iter().all(|&group| (group as usize) < warning as usize), "{warning:?}");
        }
    }
}
