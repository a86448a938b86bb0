// Configure scripts ask whether an intrinsic is declared by casting its name to void.
// targets: x86_64
#include <immintrin.h>

int main(void) {
    (void)_mm_movemask_epi8;
    return _mm_movemask_epi8(_mm_setzero_si128());
}
