/* What C89 forbids and later standards allow.
// options: -std=c89 -pedantic
*/
typedef const int constant;
struct holder { int row[2]; } make(void);
#define CALL(a) a
int CALL() empty_argument; /* //! warning: before C99, an argument of macro 'CALL' may not be empty */
const const int repeated; /* //! warning: ISO C before C99 does not support repeated qualifiers */
const constant through_typedef; /* //! warning: ISO C before C99 does not support repeated qualifiers */
long long wide; /* //! warning: ISO C90 does not support 'long long' */
enum { TRAILING, }; /* //! warning: ISO C before C99 does not support a comma at the end of an enumerator list */
struct flexible { int length, items[]; }; /* //! warning: ISO C before C99 does not support flexible array members */
int designated[2] = {[1] = 1}; /* //! warning: ISO C before C99 does not support designated initializers */

void block(int n) {
    int scalar = n, fixed[2] = {1, 2};
    int computed[2] = {1, n}; /* //! warning: ISO C before C99 does not support values that are not constant in an */
    int variable[n]; /* //! warning: ISO C before C99 does not support variable-length arrays */
    int *decayed = make().row; /* //! warning: ISO C before C99 does not support using an array that is not an lvalue */
    make().row[0]; /* //! warning: ISO C before C99 does not support using an array that is not an lvalue */
    (int){1}; /* //! warning: ISO C before C99 does not support compound literals */
}
double sqrt(double);
void lists(int n) {
    double calls[1] = {sqrt(2.0)}; /* //! warning: not a constant expression */
    double skips[1] = {1 ? 1.0 : sqrt(n)}; /* //! warning: not a constant expression */
    int overflows[1] = {(int)1e10}; /* //! warning: not a constant expression */
    int folded[(int)(1.0 + 2.0)]; /* //! warning: variable-length arrays */
}
#if 1LL /* //! warning: 'long long' */
#endif
