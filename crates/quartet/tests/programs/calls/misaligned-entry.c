// A function with force_align_arg_pointer aligns its own locals, and the stack for those that it calls.
// targets: x86_64
#include "../check.h"

APART void check_own_local(void) {
    _Alignas(16) char local[16];
    char *volatile address = local;
    CHECK((size_t)address % 16 == 0);
}

__attribute__((force_align_arg_pointer, used)) int realigns(int value) {
    _Alignas(16) char local[16];
    char *volatile address = local;
    CHECK((size_t)address % 16 == 0);
    check_own_local();
    return value + 1;
}

// Its call leaves the stack eight bytes short of aligned.
int misaligns(int value);
__asm__(".text\n.globl misaligns\nmisaligns: call realigns; ret");

int main(void) { CHECK(misaligns(4) == 5); }
