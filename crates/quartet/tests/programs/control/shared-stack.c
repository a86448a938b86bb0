// Objects that are never alive together share stack, and no others do.
#include "../check.h"
#include <setjmp.h>
#include <stdint.h>

struct big { int items[64]; };

static uintptr_t lowest, highest;

APART static void fill(void *object, int byte) {
    uintptr_t address = (uintptr_t)object;
    if (!lowest || address < lowest) lowest = address;
    if (address > highest) highest = address;
    memset(object, byte, sizeof(struct big));
}

APART static int holds(const void *object, int byte) {
    for (unsigned i = 0; i < sizeof(struct big); i++)
        if (((const char *)object)[i] != byte) return 0;
    return 1;
}

// How far apart the objects that have been filled since the last call were, in objects.
static int spread(void) {
    int objects = (highest - lowest) / sizeof(struct big);
    lowest = highest = 0;
    return objects;
}

APART static struct big made(int byte) { struct big all; memset(&all, byte, sizeof all); return all; }

#define EIGHT(x) x x x x x x x x
#define SCRIBBLE { char text[256]; fill(text, 9); }

APART static void blocks(void) {
    EIGHT(SCRIBBLE { struct big other; fill(&other, 1); })
#ifdef __QUARTET__
    EIGHT({ volatile struct big other; fill((void *)&other, 1); } { fill(&(struct big){{1}}, 2); })
#endif
}

static inline void note(void) { char text[256]; fill(text, 3); }
APART static void calls(void) { EIGHT(note(); note();) }
APART static void expressions(void) { EIGHT(({ struct big inner; fill(&inner, 1); });) }

APART static void before_its_declaration(void) {
    struct big *seen = 0;
again:
    SCRIBBLE
    if (seen) { CHECK(holds(seen, 1)); return; }
    struct big late;
    fill(seen = &late, 1);
    goto again;
}

APART static void entered_by_switch(int way) {
    SCRIBBLE
    switch (way) {
        struct big skipped;
    case 1:
        fill(&skipped, 1);
        SCRIBBLE
        CHECK(holds(&skipped, 1));
    }
}

APART static int both(struct big one, struct big other) { return holds(&one, 1) && holds(&other, 2); }
#define FILLED(byte) ({ struct big inner; fill(&inner, byte); inner; })

static inline __attribute__((always_inline)) struct big expanded(int byte) {
    struct { int before; struct big all; } inner;
    fill(&inner.all, byte);
    return inner.all;
}

static void check_kept(struct big *object) { SCRIBBLE CHECK(holds(object, 4)); }

APART static void values(void) {
    SCRIBBLE
    CHECK(both(FILLED(1), FILLED(2)));
    CHECK(both(made(1), ({ SCRIBBLE made(2); })));
    CHECK(both(expanded(1), expanded(2)));
    struct big *literal;
    literal = &(struct big){{0}};
    SCRIBBLE
    CHECK(holds(literal, 0));
    { __attribute__((cleanup(check_kept))) struct big guarded = made(4); SCRIBBLE }
}

APART static void captured(void) {
    SCRIBBLE
    { struct big seen; void inner(void) { SCRIBBLE fill(&seen, 5); } inner(); SCRIBBLE CHECK(holds(&seen, 5)); }
}

APART static void after_longjmp(void) {
    static jmp_buf back;
    { struct big kept; fill(&kept, 6); if (setjmp(back)) { CHECK(holds(&kept, 6)); return; } }
    { char text[256]; fill(text, 7); longjmp(back, 1); }
}

// Each round must store the integers again, though they seem to be there already.
APART static int retyped(int rounds, int at) {
    int total = 0;
    for (int round = 0; round < rounds; round++) {
        { int numbers[64]; numbers[0] = 1, numbers[1] = 2; total += numbers[at]; }
        { float others[64]; others[0] = others[1] = round; total += others[at]; }
        { char text[256]; fill(text, 9); }
    }
    return total;
}

int main(void) {
    blocks();
    CHECK(spread() < 3);
    calls();
    CHECK(spread() < 3);
    expressions();
    CHECK(spread() < 3);
    before_its_declaration();
    entered_by_switch(HIDDEN(1));
    values();
    captured();
    after_longjmp();
    CHECK(retyped(HIDDEN(5), HIDDEN(1)) == 20);
}
