/* All the x86 intrinsics. */
#include <x86gprintrin.h>
#include <avx2intrin.h>
