// options: -std=c23 -pedantic
#define HAS(value, type) static_assert(_Generic((value), type: true, default: false))

enum small : unsigned char { TOP = 255 };
enum large { ONE = 1, BIG = 1LL << 40 };
constexpr struct { int size; double ratio; } limits = {3, 0.5};
int sized[limits.size];
struct again { int same; };
struct again { int same; };
int repeats(struct again { int same; } value);
int repeats(struct again value);
[[nodiscard, gnu::cold]] int any(...);
void unnamed(int, [[maybe_unused]] int second) {}

HAS(TOP, enum small);
HAS(ONE, enum large);
HAS(255uwb, unsigned _BitInt(8));
HAS(3wb + 3wb, _BitInt(3));
HAS(u8"text", unsigned char *);
HAS((typeof_unqual(const int) *)0, int *);
HAS(true ? nullptr : sized, int *);
static_assert(1'000 == 0b1111101000 && sizeof(_BitInt(65)) == 16 && alignof(_BitInt(65)) == 8);

void body(int n) {
    auto inferred = 1.0f;
    HAS(inferred, float);
    int zeros[n] = {};
    static int *lasting = &(static int){1};
    goto before;
before:
    int after;
    constexpr unsigned char cut = 256L - 257; //! error: does not keep its value
    constexpr int varies = n; //! error: not constant
    enum : bool { TWO = 2 }; //! error: outside the range
    _BitInt(129) wide; //! error: from 1 to 128
    struct again { int a; }; struct again { long a; }; //! error: redefinition
    undeclared(); //! error: implicit declaration
end:
}
