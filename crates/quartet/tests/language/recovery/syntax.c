// Each mistake draws one error, and what follows it is still checked.
int unfinished = 1 //! error: expected ';' before 'int'
int list[] = {1, 2 3}; //! error: expected '}'
struct members { int 1; long fine; } members; //! error: expected identifier

long statements(int n) {
    if (n n) { //! error: expected ')'
        n = ; //! error: expected an expression
    }
    for (n = 0; n < ; n++) {} //! error: expected an expression
    n = 1 @; //! error: stray '@'
    return members.fine + list[0] + absent + absent; //! error: 'absent' undeclared
}
} //! error: expected identifier
int last = first; //! error: 'first' undeclared
