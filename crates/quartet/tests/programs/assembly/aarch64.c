// AArch64's constraints and modifiers.
// targets: aarch64
#include "check.h"

static int order(long n) {
    __asm__ goto("cmp %0, 1; b.lt %l[below]; b.gt %l[above]" : : "r"(n) : "cc" : below, above);
    return 0;
below:
    return -1;
above:
    return 1;
}

int main(void) {
    int sum, cell = 5, is_equal;
    __asm__("add %w0, %w1, %2" : "=r"(sum) : "r"(HIDDEN(40)), "I"(2));
    __asm__("stlr %w1, %0" : "=Q"(cell) : "rZ"(0));
    __asm__("cmp %w1, %w2" : "=@cceq"(is_equal) : "r"(sum), "r"(42));
    CHECK(sum == 42 && cell == 0 && is_equal);

    long pair[2] = {1, 2};
    __asm__("stp xzr, xzr, %0" : "=Ump"(pair));
    CHECK(pair[1] == 0);

    double root;
    __asm__("fsqrt %d0, %d1" : "=w"(root) : "w"(HIDDEN(9.0)) : "x19", "v8", "v31", "x30");
    typedef int four __attribute__((vector_size(16)));
    four lanes = {1, 2, 3, 4};
    __asm__("add %0.4s, %0.4s, %0.4s" : "+w"(lanes));
    CHECK(root == 3 && lanes[3] == 8);

    register long number __asm__("x8") = 172, process __asm__("x0");
    __asm__ volatile("svc 0" : "=r"(process) : "r"(number) : "memory");
    CHECK(process > 0 && order(0) == -1 && order(1) == 0 && order(2) == 1);
}
