//! The Cortex-A53's erratum 843419.

use super::JUMP26;
use crate::elf::u32_at;
use crate::port::Erratum;

pub(super) const ERRATUM: Erratum =
    Erratum { find, jump: |distance| JUMP26.range().contains(&distance).then(|| JUMP26.fill(B, distance as u64)) };

const B: u32 = 0x1400_0000;

/// The Cortex-A53 may use a stale address in: `adrp`; a load or a store; perhaps one instruction
/// that is not a branch; a load or a store through the register of the `adrp`.
fn find(code: &[u8]) -> Option<u64> {
    let adrp = u32_at(code, 0).filter(|first| first & 0x9f00_0000 == 0x9000_0000)?;
    u32_at(code, 4).filter(|second| second & 0x0a00_0000 == 0x0800_0000)?;
    let uses_page = |access: u32| access & 0x3b00_0000 == 0x3900_0000 && access >> 5 & 31 == adrp & 31;
    match u32_at(code, 8)? {
        third if uses_page(third) => Some(8),
        third if third & 0x1c00_0000 == 0x1400_0000 => None,
        _ => uses_page(u32_at(code, 12)?).then_some(12),
    }
}
