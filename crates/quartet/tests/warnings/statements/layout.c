// options: -Wall -Wextra
#define BOTH(n) n++; n++
#define SAFELY(n) do { n++; n++; } while (0)

int misleading(int n) {
    if (n > 9) //! warning: this 'if' clause does not guard... [-Wmisleading-indentation]
        n = 9;
        n++;
    for (int i = 0; i < 3; i++) n++; n--; //! warning: this 'for' clause
    if (n) n++;
    else //! warning: [-Wmisleading-indentation]
	n--;
        n--;
    while (n--); //! warning: this 'while' clause
        n++;
    if (n) BOTH(n); //! warning: [-Wmultistatement-macros]
    if (n > 9); //! warning: empty body of an 'if' statement [-Wempty-body]
    if (n) n++; else; //! warning: empty body of an 'else' statement
    if (n) if (n > 1) n++; else n--; //! warning: ambiguous 'else' [-Wdangling-else]
    return n;
}

int plain(int n) {
    if (n > 9)
        n = 9;
    n++;
    if (n)
    n++;
    n--;
    if (n)
        n++;
#if 1
        n--;
#endif
    n++; if (n) n++; n--;
    if (n) SAFELY(n);
    while (n--);
    if (n) {} else if (n > 1) n++; else n--;
    if (n); else n++;
    return n;
}
