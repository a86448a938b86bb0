typedef int name;
struct tag { char one; };

void hides(void) {
    struct tag;
    struct tag *inner;
    struct tag { char two[2]; };
    _Static_assert(sizeof *inner == 2, "a bare declaration hides the outer tag");
    long name = sizeof name;
    name: name * 2;
}

int parameters(enum order { FIRST = 7 } choice, int (name), char name) { //! warning: inside a parameter list
    _Static_assert(FIRST == 7 && sizeof name == 1, "the body sees the parameter list's scope");
    return choice;
}

void (*handler(int signal, void (*new)(int)))(int other) { return signal ? new : 0; }
name again;
