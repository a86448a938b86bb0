// options: -Wnested-externs -Wpedantic
extern long long outer;
void f(void) {
    extern int inner; //! warning: nested extern declaration of 'inner'
    extern int inner;
    extern long long outer; //! warning: nested extern declaration of 'outer'
    int g(void); //! warning: nested extern declaration of 'g'
    int g(void);
    h(); //! warning: implicit declaration //! warning: nested extern declaration of 'h'
}
