// C17 6.7.6.2: a length that is no integer constant expression is variable, even if its value is plain to see.
// options: -std=c17 -pedantic
#define THREE (int)(1.0 + 2.0)
void uses(int parameter[THREE]) {
    typedef int row[THREE];
    row automatic, several[2];
    static row *pointer;
    static row stored; //! warning: not an integer constant expression
    extern row *linked; //! warning: not an integer constant expression
    row initialized[2] = {{1}}; //! warning: not an integer constant expression
    struct { row *member; } holder; //! warning: variably modified
    typedef int row[3]; //! warning: not an integer constant expression
    enum { SIZE = sizeof several }; //! warning: not an integer constant expression
    (int[THREE]){1}; //! warning: not an integer constant expression
    _Generic(1, int (*)[THREE]: 1, default: 2); //! warning: not an integer constant expression
    __extension__ static int excused[THREE];
}
void enters(void) { goto inside; { int row[THREE]; inside:; } } //! warning: jump into the scope
void switches(int n) { switch (n) { int row[THREE]; default:; } } //! warning: jump into the scope
void enters_both(int n) { goto inside; { int first[n], second[THREE]; inside:; } } //! error: jump into the scope
void *chooses(int n, int (*four)[4], long (*wide)[4], int (*five)[5]) {
    int (*three)[THREE] = 0;
    (void)(n ? three : wide); //! warning: pointer type mismatch
    (void)(n ? four : five); //! warning: pointer type mismatch
    three = four, n += three == four, n += three - four;
    return n ? 0 : n ? three : four;
}
