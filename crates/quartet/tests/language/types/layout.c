// Sizes and offsets are gcc's on x86-64.
#define CHECK(type, size, align) _Static_assert(sizeof(type) == size && _Alignof(type) == align, #type)
#define AT(type, member, offset) _Static_assert(__builtin_offsetof(type, member) == offset, #member)

CHECK(struct { char c; long double x; }, 32, 16);
CHECK(struct { char a : 4; int b : 30; }, 8, 4);
CHECK(struct { char a; int : 0; char b; }, 5, 1);
CHECK(struct { char a; long : 3; }, 2, 1);
CHECK(union { char a; int b : 9; }, 4, 4);
CHECK(struct __attribute__((packed)) { char a : 4; int b : 30; }, 5, 1);
CHECK(struct { char a; int b __attribute__((packed, aligned(2))); }, 6, 2);
CHECK(struct { char a; } __attribute__((aligned)), 16, 16);
typedef int spacious __attribute__((aligned(16)));
CHECK(struct { char a : 1; spacious b : 5; }, 32, 16);
CHECK(struct { int a; spacious b : 32; }, 16, 16);
CHECK(struct {}, 0, 1);
CHECK(_Atomic struct { char a[8]; }, 8, 8);
enum __attribute__((packed)) small { SMALL = 255 };
CHECK(enum small, 1, 1);
enum large { NEGATIVE = -1, LARGE = 0x80000000 };
CHECK(enum large, 8, 8);
CHECK(int __attribute__((mode(HI))), 2, 2);
CHECK(float __attribute__((vector_size(16))), 16, 16);
CHECK(__builtin_va_list, 24, 8);

#pragma pack(push, outer, 2)
#pragma pack(push, 1)
CHECK(struct { char a; long b; }, 9, 1);
#pragma pack(pop)
CHECK(struct { char a; long b; }, 10, 2);
CHECK(struct { char a : 7; int b : 30; }, 6, 2);
#pragma pack(push, 4)
#pragma pack(pop, outer)
CHECK(struct { char a; long b; }, 16, 8);

typedef struct later later;
extern later early;
struct later { char tag; union { short s; struct { int x, y[3]; }; }; double tail[]; };
CHECK(later, 24, 8);
AT(later, y[2], 16);
AT(later, tail, 24);
_Static_assert(__alignof__(early) == 8, "a variable declared before its type was complete");
