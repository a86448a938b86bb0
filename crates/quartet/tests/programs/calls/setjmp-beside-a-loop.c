// A function that calls setjmp has the quick allocator, even after an optimized loop is inlined into it.
#include <setjmp.h>

struct block { struct block *next; };
struct scope { struct scope *outer; struct block *top; } *scope;
jmp_buf back;
int released;

__attribute__((noinline)) void release(struct block *block) { released += block != 0; }

static void reclaim(void) {
    struct block *block;
    while ((block = scope->top) && (!scope->outer || scope->outer->top != block)) {
        scope->top = block->next;
        release(block);
    }
}

__attribute__((noinline)) void run(void) {
    if (setjmp(back))
        __builtin_abort();
    reclaim();
}

int main(void) {
    struct block last = {0}, first = {&last};
    struct scope only = {0, &first};
    scope = &only;
    run();
    return released != 2;
}
