// options: -Wall -Wextra
#define READ_ONLY const
struct pair { int first, second; };

int static late(void) { return 1; } //! warning: 'static' is not at the beginning of the declaration
const const int twice = 1; //! warning: duplicate 'const' declaration specifier [-Wduplicate-decl-specifier]
struct pair again = {.first = 1, .second = 2, .first = 3}; //! warning: overrides an earlier one [-Woverride-init]
int run[] = {1, 2, 3, [1] = 4}; //! warning: overrides an earlier one [-Woverride-init]
unsigned char wide[] = {0, 256, 1,}; //! warning: [-Woverflow]
int full[2] = {1, 2, 3,}; //! warning: excess elements
unsigned char embedded[] = {
#embed __FILE__ limit(4)
    , [0] = 1}; //! warning: overrides an earlier one [-Woverride-init]
int length(int *p) { return sizeof p / sizeof *p; } //! warning: [-Wsizeof-pointer-div]

const READ_ONLY int by_macro = 1;
int shuffled[] = {[3] = 1, [0] = 2, 3, [5] = 4, [4] = 5};
int count(void) { return late() + sizeof shuffled / sizeof *shuffled; }

void types(void) {
    typedef int idle; //! warning: typedef 'idle' locally defined but not used [-Wunused-local-typedefs]
    typedef int excused __attribute__((unused));
    excused spare;
}
