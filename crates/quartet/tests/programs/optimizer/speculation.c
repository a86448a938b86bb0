// Nothing moves to where it could fault, raise an exception or be missed.
// flags: -lm
#include "check.h"
#include <fenv.h>
#include <setjmp.h>
#include <sys/mman.h>

struct point { long x, y; };

__attribute__((noinline)) long guarded_load(struct point *points, long i, int rounds, int limit) {
    long sum = 0;
    for (int k = 0; k < rounds; k++) {
        sum += points[i + 1].y * k;
        if (limit > k) sum ^= points[i].x + sum * sum * sum * sum;
    }
    return sum;
}

__attribute__((noinline)) void guarded_division(double *restrict values, int count, double divisor) {
    for (int i = 0; i < count; i++)
        if (divisor != 0) values[i] *= 1 / divisor;
}

static jmp_buf back;
static void jump_back(void) { longjmp(back, 1); }
static void (*volatile leave)(void) = jump_back;
static int written;

__attribute__((noinline)) void interrupted(int *restrict target) {
    *target = 1;
    leave();
    *target = 2;
}

int main(void) {
    char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, 4096, PROT_NONE);
    CHECK(guarded_load((void *)(pages + 4096), -1, 100, 0) == 0);

    double values[] = {1, 2, 3, 4};
    guarded_division(values, 4, 0);
    CHECK(!fetestexcept(FE_DIVBYZERO));

    if (!setjmp(back)) interrupted(&written);
    CHECK(written == 1);
}
