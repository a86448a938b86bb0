// options: -std=gnu89
promoted(c, f) char c; float f; { return c + f; }
int promoted(int, double);

int leaning(char, float);
int leaning(c, f) char c; float f; { return c + f; }

void quiet();
quiet() {}

int counted(a) { return a; }
int counted(int, int); //! error: conflicting types

int typed(char *);
int typed(a) long a; { return 0; } //! error: the prototype says 'char *'

int stranger(a) int b; { return a; } //! error: no such parameter
int asserts(a) int a;
_Static_assert(1, "not among parameters"); //! error: expected
