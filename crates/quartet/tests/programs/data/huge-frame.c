// A frame may be larger than a 32-bit offset can reach.
#include "check.h"

APART int huge(void) {
    volatile char bytes[1l << 36];
    bytes[sizeof bytes - 1] = 1;
    return bytes[0];
}

int main(int count, char **words) { return count > 1 ? huge() : 0; }
