struct pair { int first, second; };
struct flexible { int count, items[]; };

int beyond[2] = {[2] = 1}; //! error: outside the bounds
int backward[9] = {[5 ... 2] = 1}; //! error: empty index range
struct pair unknown = {.secnod = 1}; //! error: no member named 'secnod'; did you mean 'second'?
struct pair indexed = {[0] = 1}; //! error: array index
struct pair excess = {1, 2, 3}; //! warning: excess elements
char long_text[2] = "abc"; //! warning: too long
char exact[3] = "abc";
int wide[] = "abc"; //! error: cannot be initialized from a string
int scalar[2] = 1; //! error: invalid initializer
struct flexible grown = {2, {1, 2}};
struct flexible several[] = {{1, {1}}}; //! error: flexible array member

void automatic(int n) {
    static int *address = &n; //! error: not constant
    int variable[n] = {1}; //! error: variable-sized
    struct flexible local = {1, {1}}; //! error: flexible array member
    static const short literal[] = (const short[]){1, 2};
}
