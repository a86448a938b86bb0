// options: -Wsign-compare
struct bits { unsigned narrow : 4; };
enum { LIMIT = 4 };

void mixed(int *r, int i, unsigned u, char c) {
    *r = i < u; //! warning: different signedness: 'int' and 'unsigned int' [-Wsign-compare]
    *r = i < sizeof u; //! warning: different signedness
    *r = u == -1; //! warning: different signedness
    *r = c != u; //! warning: different signedness
    *r = c ? i : u; //! warning: operand of '?:' changes signedness from 'int' to 'unsigned int'
}

void safe(int *r, int i, unsigned u, unsigned char c, long long wide, struct bits bits) {
    *r = (unsigned)i < u && u > 3 && u < LIMIT;
    *r = c < i && c < u && bits.narrow < u && wide < u;
    *r = i == sizeof u;
    *r = (i & 7) < u && (c << 8 | c) < u && c + 1 < u && (i < 0) < u;
    *r = u < (i ? 1 : 2);
    *r = i ? u : 0;
    *r = u > 0 ?: u;
    *r = __builtin_abs(i) < u && (i < 0 ? -i : i) < u;
}
