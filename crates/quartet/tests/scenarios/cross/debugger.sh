# gdb-multiarch follows a program that runs under qemu: its frames, arguments and locals, optimized or not.
cat >program.c <<'EOF'
struct big { long words[5]; };
int total = 7;
__attribute__((noinline)) void stop(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noinline)) int inner(int count, double scale, struct big big, ...) {
    char buffer[count];
    buffer[0] = count;
    __asm__ volatile("" : : "r"(buffer), "r"(&big) : "memory");
    stop();
    return buffer[0] * scale + big.words[4] + count;
}
__attribute__((noinline)) int outer(int count) {
    volatile int large[2000];
    large[1999] = count + 1;
    return inner(count, count / 2.0, (struct big){{1, 2, 3, 4, 5}}, 0) + large[1999];
}
int main(void) { return outer(total) != 44; }
EOF

# follow TRIPLE EMULATOR LEVEL
follow() {
    "$CC" --target="$1" -g "$3" -static program.c -o program
    rm -f socket
    timeout 60 "$2" -g socket ./program &
    while [[ ! -S socket ]]; do kill -0 $! && sleep 0.05; done
    printf '%s\n' 'set width 0' 'target remote socket' 'break stop' continue backtrace up 'print count' 'print scale' \
        'print big.words[4]' up 'print large[1999]' 'print total' continue >gdb.in
    gdb-multiarch -nx -batch -x gdb.in program >gdb.out 2>&1 || fail "$*: $(tail -n 3 gdb.out)"
    wait $!
    has '^#1 .* inner \(.*program.c:8$' gdb.out
    has '^#2 .* outer \(.*program.c:14$' gdb.out
    has '^#3 .* main \(.*program.c:16$' gdb.out
    same "$(sed -n 's/^\$[0-9]* = //p' gdb.out | xargs)" '7 3.5 5 8 7'
}

for level in -O0 -O2; do
    follow aarch64-linux-gnu qemu-aarch64 $level
    follow riscv64-linux-gnu qemu-riscv64 $level
    follow arm-linux-gnueabihf qemu-arm $level
    follow i686-linux-gnu qemu-i386 $level
done
