// Atomic updates lose nothing between threads.
// flags: -pthread -latomic
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

static _Atomic long sum;
static _Atomic double real;
static unsigned char flips;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded;

static void *work(void *unused) {
    for (int i = 0; i < 20000; i++) {
        sum += 2;
        atomic_fetch_sub(&sum, 1);
        real += 0.5;
        __sync_fetch_and_xor(&flips, 1);
        while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) {}
        guarded++;
        atomic_flag_clear_explicit(&lock, memory_order_release);
    }
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, 0, work, 0);
    work(0);
    pthread_join(other, 0);
    CHECK(sum == 40000 && real == 20000 && flips == 0 && guarded == 40000);
    long expected = 1;
    CHECK(!atomic_compare_exchange_strong(&sum, &expected, 5) && expected == 40000);
    CHECK(atomic_compare_exchange_strong(&sum, &expected, 5) && atomic_exchange(&sum, 6) == 5);
    CHECK(__atomic_nand_fetch(&guarded, 0xff, __ATOMIC_SEQ_CST) == ~(40000 & 0xff));
}
