//! What `-march`, `-mcpu` and the other `-m` options come to, once the target is known.

use super::Generation;
use crate::options::other;
use base::{Result, bail, error};
use target::{Architecture, Cpu, Target};

impl Generation {
    pub(crate) fn settle(&mut self, target: &Target) -> Result<()> {
        // On x86, `-mcpu` is an old name for `-mtune`.
        if self.processor.is_none() && !matches!(target.architecture, Architecture::X86_64 | Architecture::I686) {
            self.processor = self.core.take();
        }
        self.cpu = match &self.processor {
            Some(name) => Cpu::named(target, name).ok_or_else(|| error!("unknown processor in '-march={name}'"))?,
            None => Cpu::baseline(target),
        };
        for switch in self.features.iter().filter(|switch| !other::is_idle_machine_option(switch, target)) {
            let switch = match switch.as_str() {
                "sse4" => "sse4.2",
                "no-sse4" => "no-sse4.1",
                other => other,
            };
            let is_as_attribute = switch == "arm" || switch.starts_with("fpu=");
            match if is_as_attribute {
                self.cpu.changed(target, switch).ok()
            } else {
                self.cpu.switched(target, switch)
            } {
                Some(cpu) => self.cpu = cpu,
                None => bail!("unrecognized command-line option '-m{switch}'"),
            }
        }
        if !Cpu::baseline(target)
            .features(target)
            .all(|feature| self.cpu.has(target, feature.name) || ["mmx", "sahf", "thumb"].contains(&feature.name))
        {
            bail!("turning off a feature that the calling convention uses, as -mno-sse does, is not supported");
        }
        match target.architecture {
            Architecture::X86_64 => Ok(()),
            Architecture::I686 => self.check_for_i686(target),
            _ if self.control_flow_protection != 0 => bail!("-fcf-protection is not supported on this target"),
            _ => Ok(()),
        }
    }

    /// Floats are computed with SSE2 exactly when there is SSE2.
    fn check_for_i686(&self, target: &Target) -> Result<()> {
        let has_sse2 = self.cpu.includes(Cpu::SSE2);
        match () {
            () if self.struct_in_registers => bail!("-freg-struct-return is not supported on i686"),
            () if self.cpu.has(target, "sse") && !has_sse2 => bail!("-msse is not supported without -msse2"),
            () if !has_sse2 && self.features.iter().any(|switch| switch == "fpmath=sse") => {
                bail!("-mfpmath=sse is not supported without -msse2")
            }
            () if has_sse2 && self.features.iter().any(|switch| switch == "fpmath=387") => {
                bail!("-mfpmath=387 is not supported with SSE2")
            }
            () => Ok(()),
        }
    }

    pub(super) fn arm_architecture(&self) -> &str {
        let named =
            self.processor.as_deref().and_then(|name| name.split('+').next()).filter(|name| name.starts_with("armv"));
        named.unwrap_or(if self.cpu.includes(Cpu::DIVIDE) { "armv7ve" } else { "armv7-a" })
    }

    pub(super) fn arm_float_unit(&self) -> &str {
        let named =
            self.features.iter().rev().find_map(|switch| switch.strip_prefix("fpu=")).filter(|&name| name != "auto");
        let has_neon = self.processor.as_ref().is_some_and(|name| name.contains("+simd") || name.contains("+neon"));
        named.unwrap_or(if has_neon { "neon" } else { "vfpv3-d16" })
    }
}
