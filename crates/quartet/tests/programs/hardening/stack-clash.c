// A large allocation stops at a guard page, and does not jump over it into the memory below.
// flags: -fstack-clash-protection -pthread
// dies:
#include "check.h"

#include <pthread.h>
#include <sys/mman.h>

enum { HALF = 1 << 20 };

static void *leap(void *unused) {
    volatile char far[HIDDEN(HALF + HALF / 2)];
    far[0] = 1;
    _Exit(0);
}

int main(void) {
    char *memory = mmap(0, 2 * HALF, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + HALF - 4096, 4096, PROT_NONE);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + HALF, HALF);
    pthread_t thread;
    pthread_create(&thread, &attributes, leap, 0);
    pthread_join(thread, 0);
}
