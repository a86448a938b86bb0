// Loops and runs of statements that become vector instructions, and some that must not.
// -O2 has: pmaddwd
// -O2 has: psadbw
// -O2 has: pmaxub
// -O2 lacks: addps
// aarch64 -O2 has: umax
#include "check.h"

APART int dot(const short *x, const short *y, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

#define DISTANCE(i) __builtin_abs(x[i] - y[i])
#define FOUR(i) DISTANCE(i) + DISTANCE(i + 1) + DISTANCE(i + 2) + DISTANCE(i + 3)
APART int distance(const unsigned char *x, const unsigned char *y) {
    return FOUR(0) + FOUR(4) + FOUR(8) + FOUR(12);
}

APART int largest(const unsigned char *x, int n) {
    unsigned char most = 0;
    while (n--) most = x[n] > most ? x[n] : most;
    return most;
}

// The order of a floating sum shows in its rounding.
APART float total(const float *x, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += x[i];
    return sum;
}

// The bound is in memory that the loop writes.
struct buffer { unsigned char length, bytes[63]; };
APART void clear(struct buffer *buffer, unsigned char *to) {
    for (int i = 0; i < buffer->length; i++) to[i] = 0;
}

// The index wraps after 255.
APART void count_up(int *table, unsigned char index, int n) {
    for (int i = 0; i < n; i++) table[index++] += i;
}

int main(void) {
    short words[37];
    unsigned char bytes[53];
    float floats[40] = {0x1p70f, [20] = -0x1p70f, 1, 1};
    for (int i = 0; i < 37; i++) words[i] = 100 * i - 1000;
    for (int i = 0; i < 53; i++) bytes[i] = i * i;
    floats[1] = floats[2] = HIDDEN(1);
    CHECK(dot(words, words + 1, 36) == 61800000);
    CHECK(distance(bytes, bytes + 9) == 1506);
    CHECK(largest(bytes, 53) == 241);
    CHECK(total(floats, 40) == 2);

    struct { unsigned char before[20]; struct buffer buffer; } both = {.buffer = {60, {7}}};
    clear(&both.buffer, (unsigned char *)&both);
    CHECK(both.buffer.length == 0 && both.buffer.bytes[0] == 7);

    static int table[300];
    count_up(table, 240, 40);
    CHECK(table[255] == 15 && table[256] == 0 && table[1] == 17);
}
