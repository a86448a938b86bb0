// options: -Wstrict-prototypes
int declared(); //! warning: not a prototype
typedef int Named(); //! warning: not a prototype
int (*pointer)(); //! warning: not a prototype
int defined() { return 0; } //! warning: not a prototype
int listed(a) int a; { return a; } //! warning: not a prototype

int announced(void);
int announced() { return 0; }
