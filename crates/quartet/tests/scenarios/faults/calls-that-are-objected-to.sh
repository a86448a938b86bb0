# The error and warning attributes speak of the calls that optimization leaves, and of no others.
cat >a.c <<'END'
void refused(void) __attribute__((error("too long"))), doubted(void) __attribute__((warning("too short")));
static inline __attribute__((always_inline)) void check(int n) {
    if (__builtin_constant_p(n) && n > 9) refused();
    if (__builtin_constant_p(n) && n < 2) doubted();
}
void use(int n) { check(n); check(LENGTH); if (0) refused(); }
END
$CC -O2 -Werror -c a.c -DLENGTH=5
fails $CC -O2 -c a.c -DLENGTH=10
$CC -O2 -c a.c -DLENGTH=1 2>messages
grep -q "a.c:4:.*warning: call to 'doubted' declared with attribute warning: too short" messages
$CC -O2 -Werror -Wno-attribute-warning -c a.c -DLENGTH=1
echo 'void plain(void) { refused(); }' >>a.c
fails $CC -c a.c -DLENGTH=5
