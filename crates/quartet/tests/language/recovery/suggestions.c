typedef struct point { int length; } point_type;

int guesses(int counter, struct point *pointer) {
    point_tpye misspelt; //! error: unknown type name 'point_tpye'; did you mean 'point_type'?
    point bare; //! error: write 'struct point'
    unsinged keyword; //! error: did you mean 'unsigned'?
    size_t standard; //! error: unknown type name 'size_t'
    counter = conuter; //! error: did you mean 'counter'?
    counter = pointer->lenght; //! error: did you mean 'length'?
    counter = pointer.length; //! error: did you mean '->'?
    counter = bare->length; //! error: did you mean '.'?
    return gueses(counter, pointer); //! warning: did you mean 'guesses'?
}
