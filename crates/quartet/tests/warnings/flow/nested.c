// options: -Wall
int outer(int n) {
    __label__ out;
    int shared;
    void set(int ignored) { shared = n; if (n) goto out; }
    int reads(void) { int level; return level; } //! warning: 'level' is used uninitialized
    int falls(void) { if (n = shared) return 1; } //! warning: parentheses //! warning: control reaches the end
    set(0);
out:
    return shared + reads() + falls();
}
