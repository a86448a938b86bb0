// The constraints of C23 6.7.13: attributes.
// options: -std=c23 -pedantic

[[]] [[, ]] [[deprecated("why"), maybe_unused]] int variable, after [[maybe_unused]];
[[nodiscard("why")]] int function([[maybe_unused]] int parameter);
[[noreturn]] void stop(void);
struct [[nodiscard, deprecated]] whole { [[maybe_unused]] int member; };
enum { ENUMERATOR [[deprecated]] };
int square(int) [[unsequenced]];

[[deprecated]]; //! warning: the 'deprecated' attribute cannot be applied here, and is ignored
[[deprecated()]] int empty; //! error: the 'deprecated' attribute has parentheses with nothing in them
[[deprecated(1)]] int numbered; //! error: expected a string literal before numeric constant
[[maybe_unused()]] int argued; //! error: the 'maybe_unused' attribute has parentheses with nothing in them
int [[deprecated]] after_specifiers; //! warning: the 'deprecated' attribute cannot be applied here, and is ignored
int row[2] [[maybe_unused]]; //! warning: the 'maybe_unused' attribute cannot be applied here, and is ignored
int *[[deprecated]] pointer; //! warning: the 'deprecated' attribute cannot be applied here, and is ignored
int after_parameters(void) [[nodiscard]]; //! warning: the 'nodiscard' attribute cannot be applied here, and is
[[nodiscard]] int not_function; //! warning: the 'nodiscard' attribute cannot be applied here, and is ignored
[[nodiscard]] typedef int type; //! warning: the 'nodiscard' attribute cannot be applied here, and is ignored
void parameter([[nodiscard]] int a); //! warning: the 'nodiscard' attribute cannot be applied here, and is ignored
struct member { [[nodiscard]] int a; }; //! warning: the 'nodiscard' attribute cannot be applied here, and is
[[noreturn]] int not_stopping; //! warning: the 'noreturn' attribute cannot be applied here, and is ignored
struct [[noreturn]] stopping { int a; }; //! warning: the 'noreturn' attribute cannot be applied here, and is
[[fallthrough]] int falling; //! warning: the 'fallthrough' attribute cannot be applied here, and is ignored
[[maybe_unused]] struct declared { int a; }; //! warning: the 'maybe_unused' attribute cannot be applied here, and
struct [[maybe_unused]] declared *mentioned; //! warning: the 'maybe_unused' attribute cannot be applied here, and

void statements(int n) {
    [[maybe_unused]] label:;
    [[maybe_unused]] n++; //! warning: the 'maybe_unused' attribute cannot be applied here, and is ignored
    [[deprecated]]; //! warning: the 'deprecated' attribute cannot be applied here, and is ignored
    switch (n) {
    case 1:
        [[fallthrough]];
    case 2:
        [[fallthrough]] n++; //! warning: the 'fallthrough' attribute cannot be applied here, and is ignored
    case 3:
        [[fallthrough]]; //! warning: 'fallthrough' is not followed by a 'case' or 'default' label
        n++;
    }
    [[fallthrough]]; //! error: 'fallthrough' is not inside a switch statement
}
typedef int unary(int);
int (*to_square)(int) [[unsequenced]];
unary [[reproducible]] through_typedef;
[[unsequenced]] int not_sequenced; //! warning: cannot be applied here
int argued_square(int) [[unsequenced(1)]]; //! error: expected ')'
[[deprecated(("why"))]] int parenthesized; //! warning: parentheses
[[]] struct lone { int a; }; //! warning: no declarator
struct anonymous { [[]] struct { int a; }; }; //! warning: no declarator
int [[]] const between; //! warning: between specifiers
void asserts(void) { [[]] static_assert(true); } //! warning: static assertion
[[reproducible]] int before_the_declaration(int); //! warning: cannot be applied here
