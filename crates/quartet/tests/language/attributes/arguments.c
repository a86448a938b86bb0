void beyond(int *) __attribute__((nonnull(2))); //! warning: names parameter 2, but the function has only 1
void number(int) __attribute__((nonnull(1))); //! warning: which is not a pointer
void zero(int *) __attribute__((nonnull(0))); //! warning: is not the number of a parameter
void unknown() __attribute__((nonnull)); //! error: needs a prototype
void *sized(int, int) __attribute__((malloc(beyond, 1), alloc_size(1, 2), alloc_align(1), assume_aligned(8, 0)));
void *real(double) __attribute__((alloc_size(1))); //! warning: which is not an integer
int plain(int) __attribute__((alloc_size(1))); //! warning: returns a pointer
void *two(int, int) __attribute__((alloc_align(1, 2))); //! error: invalid argument
void *freed(void) __attribute__((malloc(nothing))); //! error: invalid argument
void fill(char *, int) __attribute__((access(write_only, 1, 2)));
void writes(const char *) __attribute__((access(write_only, 1))); //! error: something writable
void misspelt(char *) __attribute__((access(readonly, 1))); //! error: invalid argument
char *template(int) __attribute__((format_arg(1))); //! error: which is not a string
void fixed(char *) __attribute__((sentinel)); //! warning: needs a variadic function
union either { int a; } __attribute__((designated_init)); //! error: needs a struct
int variable __attribute__((noinline)); //! warning: 'noinline' attribute ignored
