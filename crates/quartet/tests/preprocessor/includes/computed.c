// options: -I.
#define text(x) #x
#define ANGLED <guarded.h>
#include text(once.h) //= once
#include ANGLED //= inside
