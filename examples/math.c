#include "math.h"

int square(int side)
{
    return side * side;
}
