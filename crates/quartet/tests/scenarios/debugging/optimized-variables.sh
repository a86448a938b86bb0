# At -O2 parameters and live locals have their true values, in registers or not, in outer frames too.
cat >live.c <<'EOF'
volatile int sink = 5;
__attribute__((noinline)) void pause_here(void) { sink++; }
__attribute__((noinline)) int work(int count, double scale, const char *label) {
    int reading = sink;
    const int fixed = 64;
    pause_here();
    return reading + count + scale * sink + label[sink - 6] + fixed;
}
int main(int argc, char **argv) { return work(argc + 6, argc * 1.5, argc > 1 ? "" : "tag") == 0; }
EOF
$CC -O2 -g live.c
debug a.out 'break work' 'break pause_here' run continue up 'info args' 'info locals'
has 'work \(count=(count@entry=)?7, scale=(scale@entry=)?1\.5, label=.*"tag"\)' gdb.out
for line in 'count = 7' 'scale = 1\.5' 'label = .*"tag"' 'reading = 5' 'fixed = 64'; do has "^$line\$" gdb.out; done
