// __builtin_constant_p waits for inlining, and never evaluates its operand.
// needs: optimizer
#include "check.h"

static inline __attribute__((always_inline)) int is_known(int n) { return __builtin_constant_p(n + 1); }
static inline __attribute__((always_inline)) size_t room(void *p) { return __builtin_object_size(p, 0); }

int main(int count, char **words) {
    char buffer[10];
    int chosen[__builtin_constant_p(count) ? 1 : 2] = {0};
    CHECK(is_known(3) && !is_known(count) && !__builtin_constant_p(count++) && count == 1);
    CHECK(room(buffer + 4) == 6 && room(words) == (size_t)-1 && sizeof chosen == 8);
}
