// A body that is only for inlining is not inlined into its own call of the real definition.
extern int original(const char *) __asm__("atoi");
extern inline __attribute__((gnu_inline, always_inline)) int atoi(const char *text) { return original(text) + 1; }

int main(void) { return atoi("1") != 2; }
