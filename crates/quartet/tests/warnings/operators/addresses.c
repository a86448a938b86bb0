// options: -Wall
#define IS_SET(p) ((p) != 0)
#define SAME(a, b) ((a) == (b) || !__builtin_strcmp(a, b))
struct box { char text[4]; };
int ready(void), first[2], second[2];
__attribute__((weak)) int optional(void);

void f(int *r, const char *s, struct box *box) {
    *r = s == "yes"; //! warning: comparison with a string literal
    *r = !ready; //! warning: the address of 'ready' is never null [-Waddress]
    *r = box->text != 0; //! warning: the address of 'text' is never null
    *r = first == second; //! warning: [-Warray-compare]
    *r = first[*s]; //! warning: array subscript has type 'char' [-Wchar-subscripts]
    *r = optional || IS_SET(first) || &first[0] == &second[0] || r == first || !"text";
    *r = SAME(s, "yes");
    *r = first[(unsigned char)*s] + first['\1'];
}
