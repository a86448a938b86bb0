#define HAS(value, type) _Static_assert(_Generic((value), type: 1, default: 0), #value)

struct { unsigned narrow : 12, whole : 32; unsigned long small : 3; } bits;
const int numbers[3];
const char *text;
volatile char *port;
enum colour { RED } colour;

HAS('a', int);
HAS(u'a', unsigned short);
HAS(2147483648, long);
HAS(0x80000000, unsigned);
HAS(1L + 1U, long);
HAS(1LL + 1UL, unsigned long long);
HAS((char)1 << 1L, int);
HAS(1.0f + 1L, float);
HAS(1.0f32 + 1.0f, _Float32);
HAS(1.0fi + 1.0, double _Complex);
HAS(+bits.narrow, int);
HAS(+bits.whole, unsigned);
HAS(+bits.small, int);
HAS(+(0, bits.narrow), int);
HAS(+colour, unsigned);
HAS(RED, int);
HAS(numbers, const int *);
HAS(&numbers, const int (*)[3]);
HAS(1 ? text : port, const volatile char *);
HAS(1 ? text : (void *)0, const char *);
HAS(1 ? text : (void *)port, const void *);
HAS(1 ? text : (void *)(colour * 0L), const void *);

int completed(int (*)[], int (*)[2]);
int completed(int (*)[1], int (*)[]);
_Static_assert(!__builtin_types_compatible_p(typeof(completed), int(int (*)[2], int (*)[2])), "a composite type");
_Static_assert(!__builtin_types_compatible_p(int(), int(float)), "a parameter that promotion changes");
