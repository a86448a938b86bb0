#include "guarded.h" //= inside
#include "guarded.h"
#undef GUARDED_H
#include "guarded.h" //= inside
#include "half-guarded.h" //= inside after
#include "half-guarded.h" //= after
#include "once.h" //= once
#include "../includes/once.h"
