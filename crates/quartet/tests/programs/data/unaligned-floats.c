// ARM's own loads of floats trap unless they are aligned.
#include "check.h"

struct __attribute__((packed)) record { char tag; double real; float single; long long whole; };

APART double sum(const struct record *record) { return record->real + record->single + record->whole; }
APART void fill(struct record *record, double real) { record->real = real, record->single = real; }
APART double fetch(const char *bytes) {
    double real;
    memcpy(&real, bytes, sizeof real);
    return real;
}

int main(void) {
    struct record records[2] = {{1, HIDDEN(1.5), 2, 3}, {.whole = 1}};
    fill(&records[1], 4);
    CHECK(sum(&records[0]) == 6.5 && sum(&records[1]) == 9 && fetch((char *)&records[1] + 1) == 4);
}
