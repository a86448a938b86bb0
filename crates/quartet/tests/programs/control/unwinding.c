// With -fexceptions, cleanups run when a thread exits through them.
// flags: -fexceptions -pthread
#include "check.h"

#include <pthread.h>

static int total;
static void add(int *n) { total = total * 10 + *n; }
APART void quit(int really) { if (really) pthread_exit(0); }

APART void inner(int n) {
    __attribute__((cleanup(add))) int own = n;
    quit(0);
    own++;
    quit(1);
}

static void *outer(void *unused) {
    __attribute__((cleanup(add))) int own = 7;
    inner(1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, outer, 0);
    pthread_join(thread, 0);
    CHECK(total == 27);
}
