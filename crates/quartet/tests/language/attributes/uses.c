_Static_assert(__has_attribute(__packed__) && !__has_attribute(ms_abi), "only what is implemented");

int unheard __attribute__((of)); //! warning: 'of' attribute ignored
int foreign(void) __attribute__((ms_abi)); //! error: not supported
int shown __attribute__((visibility("sometimes"))); //! error: invalid argument
typedef int odd __attribute__((vector_size(12))); //! error: power of two
static int private __attribute__((weak)); //! error: must be public

int stale(void) __attribute__((deprecated("use fresh")));
struct __attribute__((deprecated)) old { int gone __attribute__((unavailable)); };
int calls(void) { return stale(); } //! warning: 'stale' is deprecated: use fresh
struct old *pointer; //! warning: 'old' is deprecated
int reads(void) { return pointer->gone; } //! error: 'gone' is unavailable

struct __attribute__((scalar_storage_order("big-endian"))) wire { int word; } wire;
int *word(void) { return &wire.word; } //! error: reverse order
int other(void) __attribute__((alias("absent"))); //! error: undefined symbol 'absent'
