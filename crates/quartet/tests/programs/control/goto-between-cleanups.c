// A jump into one cleanup's scope still ends the scopes that it leaves, and only those.
#include "check.h"

static char trace[8];
static void end_outer(int *unused) { strcat(trace, "o"); }
static void end_left(int *unused) { strcat(trace, "l"); }
static void end_entered(int *unused) { strcat(trace, "e"); }

APART void jump(int is_taken) {
    int outer __attribute__((cleanup(end_outer)));
    {
        int left __attribute__((cleanup(end_left)));
        if (is_taken)
            goto out;
    }
    int entered __attribute__((cleanup(end_entered)));
out:
    strcat(trace, "-");
}

int main(void) {
    jump(HIDDEN(1));
    CHECK(strcmp(trace, "l-eo") == 0);
}
