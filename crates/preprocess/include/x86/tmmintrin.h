/* SSSE3. */
#include <pmmintrin.h>
