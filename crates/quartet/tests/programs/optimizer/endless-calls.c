// A call that does nothing but loop for ever is still made, even by way of another.
#include "../check.h"
#include <signal.h>
#include <unistd.h>

#define MIX x = x * 6 + (x >> 3 << 4); x ^= x << 7; x += x >> 9;
#define MUCH MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX MIX

static unsigned spin(unsigned x) { for (;;) { MUCH if (x == 0x9e3779b8) return x; } }
static unsigned doubled(unsigned x) { return 2 * x; }
static unsigned spin_twice(unsigned x) { MUCH return spin(x) + spin(doubled(x)); }
static void succeed(int signal) { _exit(0); }

int main(void) {
    signal(SIGALRM, succeed);
    ualarm(30000, 0);
    spin_twice(HIDDEN(0));
    spin_twice(HIDDEN(0));
    return 1;
}
