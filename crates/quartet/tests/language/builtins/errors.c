_Static_assert(__has_builtin(__builtin_clzll) && __has_builtin(__atomic_fetch_add), "known builtins");
_Static_assert(!__has_builtin(__builtin_unheard_of), "and no others");

void misuse(int n, _Bool flag, __builtin_va_list list) {
    __builtin_unheard_of(n); //! error: not supported
    __builtin_va_start(list, n); //! error: fixed arguments
    __builtin_va_arg(n, int); //! error: must be a 'va_list'
    __builtin_va_arg(list, char); //! warning: promoted to 'int'
    __builtin_isnan(n); //! error: real floating type
    __builtin_add_overflow(n, n, n); //! error: argument 3
    __builtin_expect(n); //! error: too few arguments
    __builtin_choose_expr(n, 1, 2); //! error: not an integer constant
    __atomic_load_n(n, 0); //! error: argument 1
    __sync_fetch_and_add(&flag, 1); //! error: '_Bool'
    (void)__builtin_unreachable; //! error: must be called directly
}

struct vast { char tag; long values[1L << 40]; };
void clears(struct vast *vast) { __builtin_clear_padding(vast); } //! error: at most 16 MiB
