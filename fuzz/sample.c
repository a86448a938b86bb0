// A little of everything that an object can hold. The fuzzers link it, and start from it.
extern int elsewhere(int), outside __attribute__((weak));
extern __thread int theirs;
__thread int ours = 3;
int shared, *pointer = &shared;
static const char *names[] = {"one", "two"};
__attribute__((constructor)) static void prepare(void) { shared = ours; }
__attribute__((section("table"), used)) static int entry = 1;
static void *choose(void) { return prepare; }
void chosen(void) __attribute__((ifunc("choose")));
int _start(int index) {
    chosen();
    return names[index][0] + (&outside ? outside : elsewhere(theirs));
}
