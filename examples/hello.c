#include <stdio.h>

#include "math.h"

int main(void)
{
    printf("Hello! The square of 12 is %d.\n", square(12));
    return 0;
}
