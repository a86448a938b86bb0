#define TEN(x) x x x x x x x x x x
#define MILLION(x) TEN(TEN(TEN(TEN(TEN(TEN(x))))))

static const int one = 1;
static const int ordered = one - 2 - 3 * one - 4;
static char is_ordered[] = { [0] = 1 / (ordered == -8) };

// A static initializer is evaluated without recursion along the chain.
int sum = 0 MILLION(+ one);
