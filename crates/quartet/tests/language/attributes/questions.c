#define HAS __builtin_has_attribute
struct __attribute__((packed)) tight { char name[3] __attribute__((nonstring)), other[2]; int number; } tight;
struct __attribute__((copy((struct tight *)0))) copied { char first; int second; };
typedef int spacious __attribute__((aligned(16)));
void *function(void *, void *) __attribute__((nonnull(1), hot));
void *function(void *, void *) __attribute__((__malloc__));
void *twin(void *, void *) __attribute__((copy(function)));

_Static_assert(HAS(struct tight, packed) && HAS(tight, __packed__) && sizeof(struct copied) == 5, "");
_Static_assert(HAS(tight.name, nonstring) && !HAS(tight.other, nonstring), "");
_Static_assert(HAS(spacious, aligned) && HAS(spacious, aligned(16)) && !HAS(spacious, aligned(8)), "");
_Static_assert(HAS(function, hot) && HAS(function, malloc) && !HAS(function, cold) && !HAS(int, aligned), "");
_Static_assert(HAS(twin, nonnull(1)) && !HAS(twin, nonnull(2)), "");

// Copies do not multiply.
#define SIX_TIMES(declaration) declaration declaration declaration declaration declaration declaration
void copied(void) __attribute__((cold));
SIX_TIMES(SIX_TIMES(void copied(void) __attribute__((copy(copied)));))
