// options: -Wall -Wextra
#define SAME(a, b) ((a) == (b))
enum side { LEFT, RIGHT };
struct bits { unsigned three : 3; } bits;

void foregone(int *r, unsigned u, unsigned char c, int i, _Bool b) {
    *r = u < 0; //! warning: comparison is always false due to the limited range of 'unsigned int' [-Wtype-limits]
    *r = 0 <= u; //! warning: always true
    *r = c == -1; //! warning: always false
    *r = c <= 255; //! warning: always true
    *r = (i < 1) == 2; //! warning: [-Wbool-compare]
    *r = i == i; //! warning: self-comparison is always true [-Wtautological-compare]
    *r = (i & 4) == 3; //! warning: bitwise comparison is always false
    *r = ~b; //! warning: [-Wbool-operation]
    *r = i * 2 ? 1 : 0; //! warning: '*' in a boolean context
    *r = !(i ? 2 : 3); //! warning: [-Wint-in-bool-context]
}

void open(int *r, unsigned u, unsigned char c, int i, double d, enum side side) {
    *r = u > 0 && u <= 0xffffffff && c < 255 && side >= 0 && bits.three >= 0;
    *r = d != d || SAME(i, i) || (i & 6) == 2 || u << 1;
}
