# Branches reach across a function of more than a megabyte, which is farther than the usual instructions go.
{
    echo 'volatile long cells[2]; int main(int count, char **words) { for (int round = 0; round < 2; round++) {'
    echo 'if (count & 4) goto out;'
    filler=$(printf 'nop;%.0s' {1..180})
    for ((line = 0; line < 3000; line++)); do
        echo 'cells[0]++; __asm__ volatile("'"$filler"'");'
    done
    echo '} out: return cells[0] != 6000; }'
} >far.c
for machine in aarch64 riscv64; do
    "$CC" --target=$machine-linux-gnu -static far.c -o far
    qemu-$machine ./far
done
