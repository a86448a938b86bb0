// options: -Wall
#include "constants.h"
static int idle(void) { return 1; } //! warning: 'idle' defined but not used [-Wunused-function]
static int promised(void); //! warning: 'promised' declared 'static' but never defined
static int counter; //! warning: 'counter' defined but not used [-Wunused-variable]
static const char table[] = "abc"; //! warning: 'table' defined but not used [-Wunused-const-variable]

static inline int offered(void) { return 2; }
static int pointed_at(void) { return 3; }
static int aliased(void) { return 4; }
__attribute__((constructor)) static void at_start(void) {}
__attribute__((used)) static int for_assembly;
static volatile const char version[] = "1.0";
int (*hook)(void) = pointed_at;
int alias(void) __attribute__((alias("aliased")));
