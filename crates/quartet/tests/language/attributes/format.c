#define PRINTF(template, first) __attribute__((format(printf, template, first)))

void plain(int level, const char *text, ...) PRINTF(2, 3);
void listed(const char *text, __builtin_va_list values) PRINTF(1, 0);
void unprototyped() PRINTF(1, 2);

void number(int level, ...) __attribute__((format(printf, 1, 2))); //! error: parameter 1, which is not a string
void absent(const char *text, ...) __attribute__((format(printf, 3, 4))); //! warning: 'format' attribute ignored
void fixed(const char *text, int value) __attribute__((format(printf, 1, 2))); //! error: which is not '...'
void late(const char *text, ...) __attribute__((format(scanf, 1, 3))); //! error: which is not '...'
