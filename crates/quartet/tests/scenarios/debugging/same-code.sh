# -g changes neither code nor data.
programs=$(dirname "${BASH_SOURCE[0]}")/../../programs
for source in "$programs"/{calls,control,optimizer}/*.c; do
    if grep -qE "^// (needs|flags|targets):" "$source"; then continue; fi
    for level in -O0 -O2; do
        for debug in -g0 -g; do
            $CC -w $level $debug -I "$programs" -c "$source" -o unit.o
            objcopy --strip-debug unit.o
            objdump -drs unit.o | sed -E 's/\.L[0-9]+/.L/' >"listing$debug"
        done
        cmp listing-g0 listing-g || fail "-g changes $source at $level"
    done
done
