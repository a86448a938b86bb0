/* A symbol of each kind that the tools tell apart. */
int printf(const char *, ...);

int filled = 0x11223344;
int tentative;
static int counter;
_Thread_local int each = 2;
const char motto[] = "first line\nsecond\tline";
const char *const pointer = motto;
extern int absent __attribute__((weak));

__attribute__((weak)) int optional(void) { return 1; }
__attribute__((visibility("hidden"))) int concealed(int n) { return n * each; }
static int private(int n) { return n + counter++ + tentative; }

int visible(int n) {
    int sum = private(n);
    return sum + concealed(n) + !&absent;
}

int main(void) {
    printf("%d\n", visible(3) + optional());
    return 0;
}
