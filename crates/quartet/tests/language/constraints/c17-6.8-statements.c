// The constraints of C17 6.8: statements.
// options: -std=c17 -pedantic

struct whole { int member; } whole;

void labels(int n) {
    case 1:; //! error: 'case' label is not within a switch statement
    default:; //! error: 'default' label is not within a switch statement
twice:;
twice:; //! error: duplicate label 'twice'
    switch (n) { case 1: switch (n) { case 1: default:; } default:; }
    switch (n) { case n:; } //! error: a case label is not an integer constant
    switch (n) { case 1.0:; } //! error: a case label has non-integer type 'double'
    switch (n) { case 1: case 2 - 1:; } //! error: duplicate case value
    switch (n) { default: default:; } //! error: multiple 'default' labels in one switch
    switch (n) { int row[n]; case 1:; } //! error: jump into the scope of an identifier with a variably modified
before: int declared; //! warning: ISO C before C23 does not support a label before a declaration
    { last: } //! warning: ISO C before C23 does not support a label at the end of a block
}

void conditions(int *pointer) {
    if (pointer) while (1.0) do for (; pointer;) continue; while (pointer);
    if (whole); //! error: a scalar is required here, not 'struct whole'
    switch (pointer); //! error: the value of a switch has non-integer type 'int *'
    switch (1.0); //! error: the value of a switch has non-integer type 'double'
    while (whole); //! error: a scalar is required here, not 'struct whole'
    do; while (whole); //! error: a scalar is required here, not 'struct whole'
    for (; whole;); //! error: a scalar is required here, not 'struct whole'
}

void loops(void) {
    for (register int i = 0, row[2];;) break;
    for (struct { int i; } state;;) break;
    for (static int i;;); //! error: the declaration in a 'for' may declare only automatic variables
    for (extern int i;;); //! error: the declaration in a 'for' may declare only automatic variables
    for (typedef int type;;); //! error: the declaration in a 'for' may declare only automatic variables
    for (int function(void);;); //! error: the declaration in a 'for' may declare only automatic variables
    for (struct tag { int i; } state;;); //! error: the declaration in a 'for' may declare only automatic
    for (enum { FIRST } state;;); //! error: the declaration in a 'for' may declare only automatic variables
}

void jumps(int n) {
    continue; //! error: 'continue' is not within a loop
    break; //! error: 'break' is not within a loop or a switch
    switch (n) { default: continue; } //! error: 'continue' is not within a loop
    return 1; //! warning: 'return' with a value, in a function returning 'void'
    return jumps(n); //! warning: ISO C forbids 'return' with an expression, in a function returning 'void'
}

void missing(void) { goto nowhere; } //! error: label 'nowhere' is used but not defined
void enters(int n) { goto inside; { int row[n]; inside:; } } //! error: jump into the scope of an identifier with
void enters_typedef(int n) { goto inside; { typedef int row[n]; inside:; } } //! error: jump into the scope of an
void leaves(int n) { { int row[n]; goto outside; } outside:; }
int no_value(void) { return; } //! warning: 'return' with no value, in a function returning 'int'
int wrong_value(void) { return whole; } //! error: incompatible types in return
