int kinds;
double kinds; //! error: conflicting types for 'kinds': 'double' here, 'int' before
int twice = 1;
int twice = 2; //! error: redefinition of 'twice'
int visible;
static int visible; //! error: follows a non-static declaration
static int hidden;
extern int hidden;
int hidden; //! error: follows a static declaration
int object;
int object(void); //! error: different kind of symbol
_Thread_local int each;
extern int each; //! error: thread-local
typedef int number;
typedef int number;
typedef long number; //! error: conflicting types
static extern int both; //! error: multiple storage classes

void blocks(int parameter) {
    int parameter; //! error: redeclaration of 'parameter'
    extern long outside;
    extern int valued = 1; //! error: both 'extern' and an initializer
    static int function(void); //! error: invalid storage class
    void nothing; //! error: incomplete
    static int nested(void) { return 1; } //! error: invalid storage class for function 'nested'
}
int outside; //! error: conflicting types for 'outside'
