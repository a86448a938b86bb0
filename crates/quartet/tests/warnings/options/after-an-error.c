// options: -Wall
static int helper(void) { return 1; }
int broken(void) { int kept = 1; return 1 + ) kept + helper(); } //! error: expected
void whole(void) { int spare; } //! warning: unused variable 'spare'
