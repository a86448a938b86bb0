//! The optional parts of an instruction set, as `-march=` and `-mFEATURE` choose them.

use crate::{Architecture, Target, aarch64, arm, riscv64, x86_64};

#[derive(Debug)]
pub struct Feature {
    /// What follows `-m`.
    pub name: &'static str,
    pub macro_name: &'static str,
    /// The features that come with this one, separated by spaces.
    implies: &'static str,
}

impl Feature {
    pub(crate) const fn new(name: &'static str, macro_name: &'static str, implies: &'static str) -> Feature {
        Feature { name, macro_name, implies }
    }
}

/// The bit of a [`Cpu`] that stands for an architecture's first feature. No two share a bit, so a set can be
/// asked about without naming its target.
const fn first_bit(architecture: Architecture) -> usize {
    match architecture {
        Architecture::X86_64 | Architecture::I686 => 0,
        Architecture::Aarch64 => 40,
        Architecture::Arm => 52,
        Architecture::Riscv64 => 56,
    }
}

fn bit(target: &Target, index: usize) -> u64 {
    1 << (first_bit(target.architecture) + index)
}

/// A set of one target's features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cpu(u64);

impl Cpu {
    pub const AVX: Cpu = Cpu::x86("avx");
    pub const BMI2: Cpu = Cpu::x86("bmi2");
    pub const LZCNT: Cpu = Cpu::x86("lzcnt");
    pub const SSE2: Cpu = Cpu::x86("sse2");
    const SIMD: Cpu = Cpu::only(Architecture::Aarch64, aarch64::FEATURES, "simd");
    pub const LSE: Cpu = Cpu::only(Architecture::Aarch64, aarch64::FEATURES, "lse");
    pub(crate) const SHA3: Cpu = Cpu::only(Architecture::Aarch64, aarch64::FEATURES, "sha3");
    pub const THUMB: Cpu = Cpu::only(Architecture::Arm, arm::FEATURES, "thumb");
    pub const DIVIDE: Cpu = Cpu::only(Architecture::Arm, arm::FEATURES, "idiv");
    pub const ZBA: Cpu = Cpu::only(Architecture::Riscv64, riscv64::FEATURES, "zba");
    pub const ZBB: Cpu = Cpu::only(Architecture::Riscv64, riscv64::FEATURES, "zbb");

    const fn x86(name: &str) -> Cpu {
        Cpu::only(Architecture::X86_64, x86_64::FEATURES, name)
    }

    /// One feature, without what it implies.
    const fn only(architecture: Architecture, features: &[Feature], name: &str) -> Cpu {
        let mut index = 0;
        while !features[index].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
            index += 1;
        }
        Cpu(1 << (first_bit(architecture) + index))
    }

    #[inline]
    pub fn includes(self, other: Cpu) -> bool {
        self.0 & other.0 == other.0
    }

    /// The size in bytes of its vector registers, or 0 if it has none.
    #[inline]
    pub fn widest_vector(self) -> u64 {
        match () {
            () if self.includes(Cpu::AVX) => 32,
            () if self.includes(Cpu::SSE2) || self.includes(Cpu::SIMD) => 16,
            () => 0,
        }
    }

    /// What every processor of the target has.
    pub fn baseline(target: &Target) -> Cpu {
        Cpu::described(target, target.processors[0].1)
    }

    /// The processor that `-march=` calls `name`. Extensions may follow, as in `armv8-a+crc` and `rv64gc_zbb`.
    pub fn named(target: &Target, name: &str) -> Option<Cpu> {
        if let Some((base, extension)) = name.rsplit_once(['+', '_']) {
            return Cpu::named(target, base)?.extended(target, extension);
        } else if name == "native" && first_bit(target.architecture) == 0 {
            return Some(Cpu(
                Cpu::baseline(target).0 | Cpu::described(target, &crate::x86_64::host_features().join(" ")).0
            ));
        }
        let (_, features) = target.processors.iter().find(|(names, _)| names.split(' ').any(|known| known == name))?;
        Some(Cpu::described(target, features))
    }

    fn extended(self, target: &Target, extension: &str) -> Option<Cpu> {
        let idle = match target.architecture {
            Architecture::Aarch64 => aarch64::IDLE_EXTENSIONS,
            Architecture::Riscv64 => riscv64::IDLE_EXTENSIONS,
            Architecture::Arm => arm::IDLE_EXTENSIONS,
            _ => "",
        };
        let removed = extension.strip_prefix("no");
        match removed {
            Some("fp") => None,
            Some("crypto") if target.architecture == Architecture::Aarch64 => {
                self.changed(target, "+noaes+nosha2").ok()
            }
            _ if idle.split_whitespace().any(|known| known == removed.unwrap_or(extension)) => Some(self),
            Some(name) => self.switched(target, &format!("no-{name}")),
            None => self.switched(target, extension),
        }
    }

    fn described(target: &Target, words: &str) -> Cpu {
        let parts =
            words.split_whitespace().filter_map(|word| Cpu::feature(target, word).or_else(|| Cpu::named(target, word)));
        Cpu(parts.fold(0, |all, part| all | part.0))
    }

    /// One feature, with all that it implies.
    fn feature(target: &Target, name: &str) -> Option<Cpu> {
        let index = target.features.iter().position(|feature| feature.name == name)?;
        Some(Cpu(bit(target, index) | Cpu::described(target, target.features[index].implies).0))
    }

    /// Obeys `avx` or `no-avx`, as in `-mavx` and in a `target` attribute. Turning a feature off also
    /// turns off those that imply it.
    pub fn switched(self, target: &Target, switch: &str) -> Option<Cpu> {
        let Some(name) = switch.strip_prefix("no-") else { return Some(Cpu(self.0 | Cpu::feature(target, switch)?.0)) };
        let index = target.features.iter().position(|feature| feature.name == name)?;
        let needs_it =
            |feature: &Feature| Cpu::feature(target, feature.name).is_some_and(|all| all.0 & bit(target, index) != 0);
        let lost = target.features.iter().enumerate().filter(|(_, feature)| needs_it(feature));
        Some(Cpu(lost.fold(self.0, |kept, (index, _)| kept & !bit(target, index))))
    }

    /// Obeys the options of a `target` attribute, which have commas between them, or gives the one that it cannot.
    pub fn changed<'a>(self, target: &Target, options: &'a str) -> Result<Cpu, &'a str> {
        let obey = |cpu: Cpu, option: &'a str| match option.split_once('=').unwrap_or((option, "")) {
            ("arch" | "cpu", name) => Cpu::named(target, name).ok_or(option),
            ("" | "default" | "tune" | "prefer-vector-width", _) | ("fpmath", "sse") => Ok(cpu),
            _ if option.starts_with('+') => {
                option.split('+').skip(1).try_fold(cpu, |cpu, extension| cpu.extended(target, extension)).ok_or(option)
            }
            ("arm", _) => cpu.switched(target, "no-thumb").ok_or(option),
            ("fpu", unit) if target.architecture == Architecture::Arm && arm::is_float_unit(unit) => Ok(cpu),
            ("sse4", _) => cpu.switched(target, "sse4.2").ok_or(option),
            ("abm", _) => cpu.changed(target, "lzcnt,popcnt"),
            // The calling convention needs SSE2, and what is never used need not be turned off.
            ("no-sse" | "no-sse2", _) => Err(option),
            _ => cpu.switched(target, option).or(option.starts_with("no-avx512").then_some(cpu)).ok_or(option),
        };
        options.split(',').map(str::trim).try_fold(self, obey)
    }

    pub fn features(self, target: &Target) -> impl Iterator<Item = &'static Feature> {
        target
            .features
            .iter()
            .enumerate()
            .filter(move |(index, _)| self.0 & bit(target, *index) != 0)
            .map(|(_, feature)| feature)
    }

    pub fn has(self, target: &Target, name: &str) -> bool {
        self.features(target).any(|feature| feature.name == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::X86_64;

    #[test]
    fn features_come_and_go_with_those_they_imply() {
        let cpu = Cpu::baseline(&X86_64).switched(&X86_64, "avx2").unwrap();
        assert!(cpu.has(&X86_64, "ssse3") && !cpu.has(&X86_64, "fma"));
        let cpu = Cpu::named(&X86_64, "haswell").unwrap().switched(&X86_64, "no-sse4.1").unwrap();
        assert!(cpu.has(&X86_64, "ssse3") && cpu.has(&X86_64, "bmi2") && !cpu.has(&X86_64, "avx2"));
    }
}
