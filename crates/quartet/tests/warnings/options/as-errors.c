// options: -Wall -Werror -Wno-error=parentheses -Wno-unused-function
static void first(void) { int spare; } //! error: unused variable 'spare' [-Werror=unused-variable]
static void second(int n) { if (n = 1) {} } //! warning: [-Wparentheses]
#pragma GCC diagnostic ignored "-Wunused-variable"
static void third(void) { int spare; }
