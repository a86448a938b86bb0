// Runs of plain numbers go straight to bytes, and must mean what they would one at a time.
#include "check.h"

unsigned char bytes[] = {0, 0xff, 010, 0X1f, 9, 1 + 1, 3, 4,};
signed char wrapped[] = {0, 127, (signed char)0x80, 5, 6};
long long wide[6] = {0, 0xffffffff, 999999999, 4294967296, 7,};
short patched[] = {1, 2, 3, [1] = 20, 30, 40, [7] = 8, 9, 10};
int rows[][2] = {{1, 2,}, 3, 4, 5, 6,};
struct { char kind; int values[]; } flexible = {1, {2, 3, 4,}};
_Bool flags[] = {0, 2, 0, 3,};
int repeated[2][3] = {[0 ... 1] = {1, 2, 3,}};

int main(void) {
    CHECK(sizeof bytes == 8 && !memcmp(bytes, "\0\xff\10\x1f\11\2\3\4", 8));
    CHECK(sizeof wrapped == 5 && wrapped[1] == 127 && wrapped[2] == -128 && wrapped[3] == 5);
    CHECK(wide[1] == 4294967295 && wide[2] == 999999999 && wide[3] == 1ll << 32 && wide[4] == 7 && wide[5] == 0);
    CHECK(sizeof patched == 20 && !memcmp(patched, (short[]){1, 20, 30, 40, 0, 0, 0, 8, 9, 10}, 20));
    CHECK(sizeof rows == 6 * sizeof(int) && rows[0][1] == 2 && rows[1][1] == 4 && rows[2][1] == 6);
    CHECK(flexible.values[1] == 3 && flexible.values[2] == 4);
    CHECK(!memcmp(flags, "\0\1\0\1", 4));
    CHECK(repeated[0][1] == 2 && repeated[0][2] == 3 && repeated[1][2] == 3);
}
