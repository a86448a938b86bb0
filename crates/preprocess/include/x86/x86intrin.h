/* All the x86 intrinsics. */
#include <immintrin.h>
