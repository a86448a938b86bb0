#if !defined(HALF_H)
#define HALF_H
inside
#endif
after
