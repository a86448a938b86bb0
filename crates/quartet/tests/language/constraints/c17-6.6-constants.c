// The constraints of C17 6.6: constant expressions.
// options: -std=c17 -pedantic

int variable, function(void);
double sqrt(double);

enum {
    FINE = sizeof(variable++) + (int)1.5 + (2 || 1 / 0) + (1 ? 2 : (3, 4)),
    ASSIGNS = (variable = 1), //! error: an enumerator's value is not an integer constant
    INCREMENTS = variable++, //! error: an enumerator's value is not an integer constant
    CALLS = function(), //! error: an enumerator's value is not an integer constant
    COMMA = (1, 2), //! error: an enumerator's value is not an integer constant
    SKIPS_CALL = 1 ? 2 : function(), //! warning: an enumerator's value is not an integer constant expression
    SKIPS_VARIABLE = 0 && variable, //! warning: an enumerator's value is not an integer constant expression
    FLOATING = (int)(1.0 + 2.0), //! warning: an enumerator's value is not an integer constant expression
    NEGATED = (int)-1.0, //! warning: an enumerator's value is not an integer constant expression
    POINTER = (int)(long)(void *)0, //! warning: an enumerator's value is not an integer constant expression
    OVERFLOWS = 0 * (2147483647 + 1), //! warning: integer overflow in an //! warning: an enumerator's value is not an
    OUT_OF_RANGE = (int)1e10, //! warning: an enumerator's value is not an integer constant expression
    DIVIDES = 1 / 0, //! warning: division by zero //! error: an enumerator's value is not an integer
    SHIFTS_NEGATIVE = -1 << 1, //! warning: an enumerator's value is not an integer constant expression
    SHIFTS_INTO_SIGN = 1 << 31, //! warning: an enumerator's value is not an integer constant expression
    SHIFTS_TOO_FAR = 1 << 32, //! warning: shift count is not less than the //! warning: an enumerator's value is not an
};

double arithmetic = 1.0 / 3 + (2 > 1.5) + sizeof function();
int *address = &variable + 1, skips_variable = 1 ? 2 : variable, unsigned_shift = 1u << 30;
int comma = (1, 2); //! error: initializer element is not constant
int overflows = 2147483647 + 1; //! warning: integer overflow in an expression //! warning: initializer element is not a
int out_of_range = (int)1e10; //! warning: initializer element is not a constant expression
int shifts_negative = (-1 << 1) + 2; //! warning: initializer element is not a constant expression
double calls = sqrt(2.0); //! warning: initializer element is not a constant expression
int literal = (int){1}; //! warning: initializer element is not a constant expression
int floating_size[(int)(1.0 + 2.0)]; //! warning: ISO C forbids an array size that is not an integer constant
