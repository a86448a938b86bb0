// Threads update bytes and halfwords that share a word, and each has its own thread-local variables.
// flags: -pthread -fPIC
// needs: quartet
#include "check.h"

#include <pthread.h>

static struct { unsigned char bytes[2]; short half; } __attribute__((aligned(4))) shared;
__thread int general = 1;
static __thread int local = 2;
__thread int initial __attribute__((tls_model("initial-exec"))) = 3;
__thread int own __attribute__((tls_model("local-exec"))) = 4;

static void *work(void *byte) {
    for (int round = 0; round < 10000; round++) {
        __atomic_fetch_add((unsigned char *)byte, 1, __ATOMIC_RELAXED);
        __atomic_fetch_sub(&shared.half, 1, __ATOMIC_SEQ_CST);
        general++, local++, initial++, own++;
    }
    CHECK(general + local + initial + own == 40010);
    return 0;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, 0, work, &shared.bytes[0]);
    work(&shared.bytes[1]);
    pthread_join(other, 0);
    CHECK(shared.bytes[0] == 10000 % 256 && shared.bytes[1] == 10000 % 256 && shared.half == -20000);
    short expected = 1;
    CHECK(!__atomic_compare_exchange_n(&shared.half, &expected, 7, 0, 5, 5) && expected == -20000);
    CHECK(__sync_val_compare_and_swap(&shared.half, -20000, 7) == -20000 && shared.half == 7);
}
