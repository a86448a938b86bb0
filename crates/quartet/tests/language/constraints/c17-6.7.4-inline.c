// The constraints of C17 6.7.4 on inline definitions.
// options: -std=c17 -pedantic

static int private;
static inline int fine(void) { static int count; return private + count; }
inline int constant(void) { static const int limit = 1; return limit; }
inline int refers(void) { return private; } //! warning: 'private' is static, but is used in an inline function
inline int counts(void) { static int count; return count; } //! warning: 'count' is static, but is used in an
