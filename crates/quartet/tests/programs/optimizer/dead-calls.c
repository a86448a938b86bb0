// What the optimizer can prove dead needs no definition.
// needs: optimizer
#include "check.h"

void never_defined(void);
static const struct { int size; int (*measure)(int); } table[] = {{4, abs}};

int main(int count, char **words) {
    int flag = 0;
    for (int i = 0; i < count; i++)
        if (flag) flag = 1, never_defined();
    if (table[0].size != 4) never_defined();
    return table[0].measure(flag);
}
