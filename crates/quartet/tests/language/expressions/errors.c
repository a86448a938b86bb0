struct record { int value, bits : 3; const int fixed; } record, *pointer;
void nothing(void);
int takes(int);

void operands(int n, double real, char *p, const int *constant) {
    int array[2];
    register int kept;
    n + 1 = 2; //! error: an lvalue is required
    (1 ? n : n) = 2; //! error: an lvalue is required
    ++*constant; //! error: read-only location
    record = *pointer; //! error: read-only variable 'record'
    array = array; //! error: of type 'int[2]'
    *n; //! error: invalid operand of type 'int' to unary '*'
    &kept; //! error: register variable 'kept'
    &record.bits; //! error: bit-field
    sizeof record.bits; //! error: bit-field
    record == record; //! error: invalid operands to binary '=='
    real % 2; //! error: 'double' and 'int'
    p + p; //! error: invalid operands
    p - constant; //! error: invalid operands
    (char *)real; //! error: cannot convert 'double' to 'char *'
    n = nothing(); //! error: void value
    n(); //! error: not a function
    takes(); //! error: too few arguments to function 'takes'
    takes(record); //! error: passing argument 1 of 'takes'
    n ? record : 1; //! error: type mismatch
    _Generic(real, int: 1); //! error: no association for type 'double'
    sizeof(struct missing); //! error: incomplete type
}
