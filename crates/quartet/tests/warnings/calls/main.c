// options: -Wmain
void main(void) {} //! warning: the return type of 'main' is not 'int' [-Wmain]
