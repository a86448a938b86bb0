# Options that overrule or limit each other do so as in gcc.
macros() { $CC "$@" -dM -E -xc /dev/null; }
macros -mcpu=haswell | lacks __AVX2__
macros --target=aarch64-linux-gnu -mcpu=cortex-a76 | has __ARM_FEATURE_ATOMICS
macros --target=aarch64-linux-gnu -mcpu=cortex-a76 -mcpu=cortex-a53 | lacks __ARM_FEATURE_ATOMICS

echo 'float sum(float *a, int n) { float t = 0; for (int i = 0; i < n; i++) t += a[i]; return t; }' >sum.c
assembly() { $CC -O3 -S sum.c -o - "$@"; }
assembly -fassociative-math -fno-signed-zeros -fno-trapping-math | has addps
assembly -fassociative-math | lacks addps
assembly -ffast-math -fsigned-zeros | lacks addps
same "$(assembly -m32 -ffloat-store -fexcess-precision=fast)" "$(assembly -m32 -ffloat-store)"

# make before 4.4 names its jobserver even to a command that it has closed it for.
cp sum.c other.c
threads() { strace -f -e trace=clone,clone3 $CC -c sum.c other.c 2>&1; }
QUARTET_THREADS=2 threads | has clone
(unset QUARTET_THREADS && MAKEFLAGS='-j2 --jobserver-auth=88,89' threads) | lacks clone

fails $CC -MD -MG -c sum.c
fails $CC -I- -c sum.c
