//! The headers that belong to a compiler and not to the C library. They are part of the binary, so
//! there is nothing to install and nothing to open.

use target::{Architecture, Target};

/// A header's name and its text.
pub type Header = (&'static str, &'static str);

macro_rules! headers {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../include/", $folder, $name))),)*]
    };
}

const COMMON: &[Header] = headers!("":
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdatomic.h" "stdbool.h" "stdckdint.h" "stddef.h"
    "stdint.h" "stdnoreturn.h" "unwind.h" "varargs.h"
);

const X86: &[Header] = headers!("x86/":
    "avx2intrin.h" "avxintrin.h" "cet.h" "cpuid.h" "emmintrin.h" "immintrin.h" "mm_malloc.h" "mmintrin.h" "nmmintrin.h"
    "pmmintrin.h" "popcntintrin.h" "smmintrin.h" "tmmintrin.h" "wmmintrin.h" "x86gprintrin.h" "x86intrin.h" "xmmintrin.h"
);

const AARCH64: &[Header] = headers!("aarch64/": "arm_acle.h" "arm_neon.h");

/// Every header that `target` has.
pub fn all(target: &Target) -> impl Iterator<Item = &'static Header> {
    let particular = match target.architecture {
        Architecture::X86_64 | Architecture::I686 => X86,
        Architecture::Aarch64 => AARCH64,
        Architecture::Arm | Architecture::Riscv64 => &[],
    };
    COMMON.iter().chain(particular)
}

pub(crate) fn find(target: &Target, name: &[u8]) -> Option<&'static str> {
    all(target).find(|header| header.0.as_bytes() == name).map(|header| header.1)
}
