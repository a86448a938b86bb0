# -fno-zero-initialized-in-bss moves only what has an initializer; -fkeep-inline-functions keeps what nothing calls.
echo 'int given = 0, bare; static inline int unused(void) { return 1; }' >a.c
kinds() { $CC -c a.c "$@" && nm a.o | awk '{ print $3 "=" $2 }' | xargs; }
prints 'bare=B given=B' kinds
prints 'bare=B given=D' kinds -fno-zero-initialized-in-bss
prints 'bare=B given=B unused=t' kinds -fkeep-inline-functions
prints 'bare=B given=B unused=t' kinds -fkeep-inline-functions -O2
