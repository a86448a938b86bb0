// The constraints of C23 6.7.2 on 'constexpr' objects, and on compound literals that are such.
// options: -std=c23 -pedantic
struct bits { int narrow : 3; };
const struct bits constant = {1};
constexpr struct bits fits = {-4}, copy = fits;
constexpr _Complex float exact = 0.5;
auto constexpr int automatic = 1; //! error: at file scope
constexpr int floating = (int)(1.0 + 2.0); //! warning: not an integer constant expression
constexpr struct bits cut = {4}; //! error: does not keep its value
constexpr _Complex float rounded = __builtin_complex(0.5, 0.1); //! error: does not keep its value
constexpr struct bits from_variable = constant; //! error: not a constant expression
void block(void) {
    constexpr int local = 1;
    static constexpr int kept = 1;
    register constexpr int quick = 1;
    static const int value = local + quick, *to_kept = &kept;
    static const int *to_local = &local; //! warning: not a constant expression
    static const int *to_literal = &(constexpr int){1}; //! warning: not a constant expression
    &quick; //! error: address of register variable
    &(constexpr register int){1}; //! error: address of register variable
    (constexpr volatile int){1}; //! error: cannot be volatile
    (constexpr static thread_local int){1}; //! error: thread-local
    (constexpr extern int){1}; //! error: not allowed here
    (static inline int){1}; //! error: not allowed here
    (static auto){1}; //! error: not allowed here
}
