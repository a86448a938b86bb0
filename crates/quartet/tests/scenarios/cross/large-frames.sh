# A frame that takes several steps to make, with probes or without, can be unwound at each instruction.
cat >frames.c <<'EOF'
#define APART __attribute__((noipa))
#define TEN(with, n) with(n##0) with(n##1) with(n##2) with(n##3) with(n##4) with(n##5) with(n##6) with(n##7) with(n##8) with(n##9)
#define HUNDRED(with, n) TEN(with, n##0) TEN(with, n##1) TEN(with, n##2) TEN(with, n##3) TEN(with, n##4) \
    TEN(with, n##5) TEN(with, n##6) TEN(with, n##7) TEN(with, n##8) TEN(with, n##9)
#define ALL(with) HUNDRED(with, 1) HUNDRED(with, 2) HUNDRED(with, 3) HUNDRED(with, 4) HUNDRED(with, 5) HUNDRED(with, 6)
#define LOAD(n) double kept##n = cell;
#define STORE(n) cell = kept##n;
volatile double cell;
struct big { char bytes[9000]; } big;
APART void take(struct big copy) { cell = copy.bytes[8999]; }
APART void arguments(void) { take(big); cell = 0; }
APART void spills(void) { ALL(LOAD) ALL(STORE) }
APART void array(void) { volatile char bytes[70004]; bytes[0] = 0; }
int main(void) { arguments(); spills(); array(); return 0; }
EOF
cat >gdb.in <<'EOF'
target remote socket
define follow
  tbreak *$arg0
  continue
  set $left = 24
  while $left-- > 0 && $_caller_is("$arg0", 0)
    printf "$arg0 %d\n", $_caller_is("main")
    nexti
  end
end
follow arguments
follow spills
follow array
continue
EOF

# follow TRIPLE EMULATOR OPTION
follow() {
    "$CC" --target="$1" -g -O2 "$3" -static frames.c -o program
    rm -f socket
    timeout 60 "$2" -g socket ./program &
    while [[ ! -S socket ]]; do kill -0 $! && sleep 0.05; done
    gdb-multiarch -nx -batch -x gdb.in program >gdb.out 2>&1 || fail "$*: $(tail -n 3 gdb.out)"
    wait $!
    same "$(grep -E '^[a-z]+ [01]$' gdb.out | uniq | xargs) on $1" "arguments 1 spills 1 array 1 on $1"
}

follow x86_64-linux-gnu qemu-x86_64 -fstack-clash-protection
follow i686-linux-gnu qemu-i386 -fstack-clash-protection
follow riscv64-linux-gnu qemu-riscv64 -fstack-clash-protection
for option in -fstack-clash-protection -fno-stack-clash-protection; do
    follow aarch64-linux-gnu qemu-aarch64 $option
    follow arm-linux-gnueabihf qemu-arm $option
done
