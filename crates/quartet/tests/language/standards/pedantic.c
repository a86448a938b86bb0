// options: -std=c99 -pedantic
int empty[0]; //! warning: zero-size arrays
_Static_assert(1, "later"); //! warning: before C11
struct outer { struct { int inner; }; }; //! warning: anonymous structs
int ranged[4] = {[0 ... 3] = 1}; //! warning: range of elements
__extension__ __int128 excused;

int extensions(int n, void *any) {
    int asm = n ?: 1; //! warning: omitting the middle operand
    any++; //! warning: used in arithmetic
    n = ({ asm; }); //! warning: braced groups
    return __extension__ ({ n; });
}
