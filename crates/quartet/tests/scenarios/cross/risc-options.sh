# AArch64 and RISC-V take gcc's common machine options, refuse those that would change the ABI, and have its macros.
hello
arm=(--target=aarch64-linux-gnu) riscv=(--target=riscv64-linux-gnu)
silent "$CC" "${arm[@]}" -mcpu=cortex-a72+crypto -mtune=generic -mabi=lp64 -mno-outline-atomics -c hello.c
silent "$CC" "${riscv[@]}" -march=rv64imafdc_zicsr_zbb -mabi=lp64d -mcmodel=medany -mtune=sifive-7-series -c hello.c
for option in -mabi=ilp32 -mbig-endian -mgeneral-regs-only -march=armv8-a+nofp -mavx2 -fcf-protection; do
    fails "$CC" "${arm[@]}" $option -c hello.c 2>/dev/null
done
for option in -mabi=lp64 -march=rv32gc -march=rv64imac -mstrict-align; do
    fails "$CC" "${riscv[@]}" $option -c hello.c 2>/dev/null
done
echo '_Float16 half;' | rejects "${riscv[@]}"

# macros PATTERN COMPILER...
macros() { "${@:2}" -dM -E - </dev/null | grep -E "$1" | sort; }
same "$(macros 'ARM_|AARCH64|LDBL|WCHAR|CHAR_UNS' "$CC" "${arm[@]}" -mcpu=cortex-a53)" \
    "$(macros 'ARM_|AARCH64|LDBL|WCHAR|CHAR_UNS' aarch64-linux-gnu-gcc -mcpu=cortex-a53)"
same "$(macros 'riscv_([^c]|c |com)|LDBL|WCHAR|CHAR_UNS|FLT16' "$CC" "${riscv[@]}")" \
    "$(macros 'riscv_([^c]|c |com)|LDBL|WCHAR|CHAR_UNS|FLT16' riscv64-linux-gnu-gcc)"

echo 'double f(double a, double b, double c) { return a * b + c; }' >fused.c
"$CC" "${arm[@]}" -O2 -S -o - fused.c | has fmadd
"$CC" "${arm[@]}" -O2 -std=c11 -S -o - fused.c | lacks fmadd
"$CC" "${riscv[@]}" -O2 -ffp-contract=off -S -o - fused.c | lacks fmadd

echo 'long f(long *p, long a, long b) { return a * b + *p; }' | "$CC" "${arm[@]}" -O2 -S -o - -xc - | has nop
echo 'void f(void) { __asm__("aese v0.16b, v1.16b"); }' >crypto.c
"$CC" "${arm[@]}" -march=armv8.2-a+crypto -S crypto.c
aarch64-linux-gnu-as crypto.s -o crypto.o

# An array of variable length is found through the frame pointer.
echo 'void f(int n) { volatile char v[n]; v[0] = 0; __asm__ volatile("" ::: REGISTER); }' >frame.c
for pair in aarch64:x29 riscv64:s0 x86_64:rbp; do
    fails "$CC" --target=${pair%:*}-linux-gnu -DREGISTER=\"${pair#*:}\" -c frame.c 2>err
    has '^frame.c:1: error: the frame pointer cannot' err
done
