// __builtin_constant_p waits for inlining, and never evaluates its operand.
// needs: optimizer
// flags: -fno-pie -no-pie
#include "check.h"

static inline __attribute__((always_inline)) int is_known(int n) { return __builtin_constant_p(n + 1); }
static inline __attribute__((always_inline)) size_t room(void *p) { return __builtin_object_size(p, 0); }
static inline __attribute__((always_inline)) void takes_address(int *p) { __asm__("" : : "i"(p)); }
static int pair[2];

int main(int count, char **words) {
    char buffer[10];
    int either = count == 1 ? 1 : 2;
    if (__builtin_constant_p(either)) __asm__("" : : "i"(either));
    takes_address(&pair[1]);
    CHECK(is_known(3) && !is_known(count) && !__builtin_constant_p(count++) && count == 1);
    CHECK(room(buffer + 4) == 6 && room(words) == (size_t)-1);
}
