// The constraints of C17 6.9 that only the end of the unit can settle.
// options: -std=c17 -pedantic

static int measured(void), used(void); //! warning: 'used' is used but never defined
int user(void) { return sizeof measured() + used(); }
