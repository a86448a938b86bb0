// Structs in registers, on the stack, and in sizes that fill neither.
#include "check.h"

struct odd { char bytes[7]; };
struct mixed { float x, y; int n; };
struct large { long words[40]; };
struct extended { long double value; };

APART struct odd reversed(struct odd in) {
    struct odd out;
    for (int i = 0; i < 7; i++) out.bytes[i] = in.bytes[6 - i];
    return out;
}
APART struct mixed crowded(long a, long b, long c, long d, long e, long f, struct mixed m, double g) {
    return (struct mixed){m.y, m.x + g, m.n + a + b + c + d + e + f};
}
static struct large changed(struct large own) { own.words[39]++; return own; }
APART struct extended halved(struct extended e) { e.value /= 2; return e; }

int main(void) {
    CHECK(!memcmp(reversed((struct odd){"abcdefg"}).bytes, "gfedcba", 7));
    struct mixed m = crowded(1, 2, 3, 4, 5, 6, (struct mixed){1, 2, 3}, 0.5);
    CHECK(m.x == 2 && m.y == 1.5 && m.n == 24);
    struct large l = {{[39] = 8}};
    CHECK(changed(l).words[39] == 9 && l.words[39] == 8);
    CHECK(halved((struct extended){5}).value == 2.5);
}
