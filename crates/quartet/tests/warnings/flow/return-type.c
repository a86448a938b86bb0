// options: -Wreturn-type
#include <assert.h>
#include <stdlib.h>
enum side { LEFT, RIGHT };

int sign(int n) {
    if (n > 0) return 1;
} //! warning: control reaches the end of a non-void function [-Wreturn-type]

int every_enumerator(enum side side) {
    switch (side) { case LEFT: return 1; case RIGHT: return 2; }
} //! warning: control reaches

int breaks_out(int n) {
    while (1) if (n--) break;
} //! warning: control reaches

int jumps_out(int n) {
    if (n) goto out;
    return 1;
out:;
} //! warning: control reaches

int both_arms(int n) { if (n) return 1; else if (n > 1) return 2; else return 3; }
int spins(volatile int *p) { for (;;) if (*p) return 1; }
int inner_break(int n) { while (1) switch (n) { case 1: break; default: return 1; } }
int with_default(int n) { switch (n) { case 1: return 1; default: abort(); } }
int every_value(_Bool b) { switch (b) { case 0: return 1; case 1: return 2; } }
int once(void) { do { return 1; } while (0); }
int asserts(int n) { if (n) return 1; assert(0 && "never"); }
int asserts_text(int n) { if (n) return 1; assert(!"never"); }
int unreachable(int n) { if (n) return 1; __builtin_unreachable(); }
int goes_back(int n) { again: if (n--) return 1; goto again; }
int constant(void) { if (sizeof(int) > 1) return 1; }
int chooses(int n) { n ? abort() : exit(1); }
int main(void) {}

static inline int never_called(int n) { if (n) return 1; }
static inline int called(int n) { if (n) return 1; } //! warning: control reaches
int caller(void) { return called(1); }
