void loops(void) {
    for (register int i = 0; i < 2; i++) {}
    for (const static int i = 0; i;) {} //! error: only automatic variables
    for (int typedef number; 0;) {} //! error: only automatic variables
    for (extern int outside; 0;) {} //! error: only automatic variables
}
