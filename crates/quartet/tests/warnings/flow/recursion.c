// options: -Winfinite-recursion
int forever(int n) { return n * forever(n - 1); } //! warning: infinite recursion: 'forever' always calls itself
int factorial(int n) { if (n < 2) return 1; return n * factorial(n - 1); }
int depth(int n) { return n && depth(n - 1); }
