/* Strict C89 has no line comments, except in system headers. */
#if 0
// options: -std=c89
#endif
#include "system.h"
#define HALF 4 //* comment
  */ 2
HALF ONE
#if 0
// /*
#else
*/
//= 4 / 2 1
#endif
