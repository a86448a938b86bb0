struct record { int value; } record;

void jumps(int n, double real) {
    break; //! error: not within a loop or a switch
    case 1:; //! error: not within a switch
    switch (real) {} //! error: non-integer type
    if (record) {} //! error: a scalar is required
    here: here:; //! error: duplicate label 'here'
    switch (n) {
    case n: //! error: not an integer constant
        continue; //! error: not within a loop
    default: default:; //! error: multiple 'default' labels
    case 1 ... 5: case 3:; //! error: duplicate case value
    }
}

void undefined(void) { goto nowhere; } //! error: 'nowhere' is used but not defined
void into_array(int n) { goto in; int array[n]; in:; } //! error: variably modified
void into_expression(void) { goto in; ({ in: 1; }); } //! error: statement expression
void past_array(int n) { switch (n) { int array[n]; case 1:; } } //! error: variably modified
void within(int n) { int array[n]; back: goto on; on: { int more[n]; goto back; } }
