# DWARF has a tag for `_Atomic` only from version 5 on.
echo 'typedef _Atomic int counter; counter first; const _Atomic long second;' >atomic.c
$CC -gdwarf-5 -c atomic.c
readelf --debug-dump=info atomic.o | has DW_TAG_atomic_type
$CC -gdwarf-4 -c atomic.c
readelf --debug-dump=info atomic.o >info
has DW_TAG_const_type info
lacks DW_TAG_atomic_type info
