//! What depends on the processor: intrinsics, `target` attributes and the `__builtin_cpu` family.

use super::Call;
use crate::Parser;
use crate::report::messages;
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::*;
use base::name::Name;
use base::source::Position;
use intrinsics::{ArmType, Intrinsic, Kind};
use target::{Architecture, Cpu};

messages! {
    UNKNOWN_TARGET = error("the target option '{}' is not supported");
    UNKNOWN_NEON = error("the NEON intrinsic '{}' does not exist or is not supported");
    NEEDS_NEON_TYPES = error("'{}' needs '#include <arm_neon.h>'");
}

/// In the order of their bits in libgcc.
const FEATURES: &str = "cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f bmi bmi2 \
    aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma avx5124vnniw avx5124fmaps \
    avx512vpopcntdq avx512vbmi2 gfni vpclmulqdq avx512vnni avx512bitalg avx512bf16 avx512vp2intersect 3dnow 3dnowp adx \
    abm cldemote clflushopt clwb clzero cmpxchg16b cmpxchg8b enqcmd f16c fsgsbase fxsave hle ibt lahf_lm lm lwp lzcnt \
    movbe movdir64b movdiri mwaitx osxsave pconfig pku prefetchwt1 prfchw ptwrite rdpid rdrnd rdseed rtm serialize sgx \
    sha shstk tbm tsxldtrk vaes waitpkg wbnoinvd xsave xsavec xsaveopt xsaves amx-tile amx-int8 amx-bf16 uintr hreset \
    kl aeskle widekl avxvnni avx512fp16 x86-64 x86-64-v2 x86-64-v3 x86-64-v4";

/// The vendors, families and models that libgcc tells apart, each numbered from 1. A slash joins synonyms.
const IDENTITIES: [&str; 3] = [
    "intel amd",
    "bonnell/atom core2 corei7 amdfam10h amdfam15h silvermont/slm knl btver1 btver2 amdfam17h knm goldmont \
     goldmont-plus tremont amdfam19h",
    "nehalem westmere sandybridge barcelona shanghai istanbul bdver1 bdver2 bdver3 bdver4 znver1 ivybridge haswell \
     broadwell skylake skylake-avx512 cannonlake icelake-client icelake-server znver2 cascadelake tigerlake cooperlake \
     sapphirerapids alderlake znver3 rocketlake znver4",
];

const QUERIES: [&[u8]; 3] = [b"__builtin_cpu_init", b"__builtin_cpu_is", b"__builtin_cpu_supports"];

/// `__has_builtin`
pub(super) fn exists(name: &[u8]) -> bool {
    QUERIES.contains(&name) || name.starts_with(b"__builtin_") && Intrinsic::named(&target::X86_64, name).is_some()
}

fn identity(name: &str) -> Option<ProcessorQuery> {
    IDENTITIES.iter().zip(0..).find_map(|(names, field)| {
        let index = names.split(' ').position(|synonyms| synonyms.split('/').any(|known| known == name))?;
        Some(ProcessorQuery::Is { field, value: index as u8 + 1 })
    })
}

fn feature(name: &str) -> Option<ProcessorQuery> {
    FEATURES.split(' ').position(|known| known == name).map(|bit| ProcessorQuery::Supports { bit: bit as u8 })
}

/// Whether a name has the form of `vadd_f16` or `vld1_bf16_x2`.
fn looks_like_neon(name: &[u8]) -> bool {
    let is_element = |part: &[u8]| matches!(part, [b's' | b'u' | b'f' | b'p', bits @ ..] | [b'b', b'f', bits @ ..] if matches!(bits, b"8" | b"16" | b"32" | b"64"));
    name.starts_with(b"v") && name.split(|&byte| byte == b'_').any(is_element)
}

impl Parser<'_> {
    /// If a name with no declaration is one of the processor's builtins, reads its arguments. Intrinsics
    /// are known only once their header has said `#pragma quartet intrinsics`.
    pub(super) fn processor_builtin(&mut self, name: Name, position: Position) -> Parsed<Option<ExpressionId>> {
        let spelling = self.bytes(name);
        let is_visible = self.pragmas.has_intrinsics || spelling.starts_with(b"__builtin_");
        let intrinsic = is_visible.then(|| Intrinsic::named(self.target, spelling)).flatten();
        let is_neon = is_visible && self.target.architecture == Architecture::Aarch64 && looks_like_neon(spelling);
        if intrinsic.is_none() && is_neon && self.at(preprocess::Kind::LeftParenthesis) {
            self.arguments()?;
            return Ok(Some(self.fail(position, UNKNOWN_NEON, &[&name])));
        } else if intrinsic.is_none() && !QUERIES.contains(&spelling) {
            return Ok(None);
        } else if !self.at(preprocess::Kind::LeftParenthesis) {
            return Ok(Some(self.fail(position, super::NOT_CALLED, &[&name])));
        }
        let arguments = &mut self.arguments()?;
        let node = match intrinsic {
            Some(intrinsic) => self.intrinsic_call(intrinsic, name, arguments, position),
            None => self.processor_query(Call { name, position, arguments }),
        };
        Ok(Some(node.unwrap_or_else(|| self.error_node(position))))
    }

    /// An intrinsic has no address, but `(void) name;` is how configure scripts ask whether one is declared.
    pub(crate) fn eat_uncalled_intrinsic(&mut self) -> bool {
        let Some(name) = self.at_identifier().filter(|_| self.pragmas.has_intrinsics) else { return false };
        let is_uncalled = self.scopes.find(Space::Ordinary, name).is_none()
            && Intrinsic::named(self.target, self.bytes(name)).is_some()
            && self.peek().kind == preprocess::Kind::Semicolon;
        is_uncalled.then(|| self.advance()).is_some()
    }

    fn intrinsic_call(
        &mut self,
        intrinsic: Intrinsic,
        name: Name,
        arguments: &mut [ExpressionId],
        position: Position,
    ) -> Option<ExpressionId> {
        let Some(signature) = self.intrinsic_signature(intrinsic) else {
            return Some(self.fail(position, NEEDS_NEON_TYPES, &[&name]));
        };
        let is_sound = self.pass_arguments(signature, arguments, Some(name), position) && self.are_sound(arguments);
        is_sound.then(|| self.unfolded_node(Builtin::Intrinsic(intrinsic), arguments, signature.result, position))
    }

    fn intrinsic_signature(&mut self, intrinsic: Intrinsic) -> Option<Signature> {
        if let Some(&signature) = self.predefined.intrinsics.get(&intrinsic) {
            return Some(signature);
        }
        let types: Vec<Type> =
            intrinsic.parameters().iter().map(|&kind| self.kind_type(kind)).collect::<Option<_>>()?;
        let (result, parameters) = (self.kind_type(intrinsic.result())?, self.unit.types.type_lists.add(types));
        let signature = Signature { parameters, has_prototype: true, ..Signature::unprototyped(result) };
        self.predefined.intrinsics.insert(intrinsic, signature);
        Some(signature)
    }

    /// The typedef that a header has made, whatever may hide it.
    fn arm_type(&mut self, ty: ArmType) -> Option<Type> {
        let name = self.intern(ty.name().as_bytes());
        if let Meaning::Typedef(ty) = self.scopes.meanings(Space::Ordinary, name).last()? { Some(ty) } else { None }
    }

    fn kind_type(&mut self, kind: Kind) -> Option<Type> {
        Some(match kind {
            Kind::Void => Type::VOID,
            Kind::Integer { size: 1, signed: true } => Type::CHAR,
            Kind::Integer { size: 8, signed } => self.types().with_sign(Type::LONG_LONG, signed),
            Kind::Integer { size, signed } => self.types().integer_of_size(size.into(), signed).unwrap_or(Type::INT),
            Kind::Float { size: 4 } => Type::FLOAT,
            Kind::Float { .. } => Type::DOUBLE,
            Kind::Vector { size, lane, is_float } => {
                let kind =
                    if is_float { Kind::Float { size: lane } } else { Kind::Integer { size: lane, signed: true } };
                let element = self.kind_type(kind)?;
                self.unit.types.vector_of(element, (size / lane).into())
            }
            Kind::Pointer { is_written: true } => self.unit.types.pointer_to(Type::VOID),
            Kind::Pointer { is_written: false } => self.unit.types.pointer_to(Type::VOID.qualified(Qualifiers::CONST)),
            Kind::Arm(ty) => self.arm_type(ty)?,
            Kind::Immediate | Kind::Bounded { .. } | Kind::Count => Type::INT,
        })
    }

    fn processor_query(&mut self, call: Call) -> Option<ExpressionId> {
        let (spelling, Call { name, position, arguments }) = (self.bytes(call.name), call);
        let (wanted, is_identity) = (usize::from(spelling != QUERIES[0]), spelling == QUERIES[1]);
        self.check_argument_count(arguments.len(), wanted..=wanted, Some(name), position).then_some(())?;
        let Some(&argument) = arguments.first() else {
            return Some(self.unfolded_node(Builtin::Processor(ProcessorQuery::Initialize), &[], Type::VOID, position));
        };
        let text = self.known_text(argument).and_then(|text| str::from_utf8(text).ok());
        let expected = if is_identity { "the name of a processor" } else { "the name of a processor feature" };
        let query = text.and_then(if is_identity { identity } else { feature });
        let query = query.or_else(|| self.bad_argument(call, 0, expected))?;
        Some(self.unfolded_node(Builtin::Processor(query), &[], Type::INT, position))
    }

    /// Adds the options of a `target` attribute or pragma, each followed by a comma, to those before it.
    pub(crate) fn target_options(&mut self, earlier: Option<Name>, options: &[u8], position: Position) -> Option<Name> {
        if let Err(unknown) = Cpu::default().changed(self.target, &String::from_utf8_lossy(options)) {
            self.report(position, UNKNOWN_TARGET, &[&unknown.to_string()]);
            return earlier;
        }
        let all = [earlier.map_or(&[][..], |earlier| self.bytes(earlier)), options].concat();
        Some(self.intern(&all))
    }

    /// target-arguments: string-literal ("," string-literal)*
    pub(crate) fn target_arguments(&mut self, position: Position) -> Parsed<Option<Name>> {
        let mut options = Vec::new();
        while options.is_empty() || self.eat(preprocess::Kind::Comma) {
            let argument = self.assignment_expression()?;
            let Some(string) = self.string_of(argument) else { return Err(self.expected("a string")) };
            options.extend(self.unit.text(string).iter().chain(b","));
        }
        Ok(self.target_options(self.pragmas.target, &options, position))
    }
}
