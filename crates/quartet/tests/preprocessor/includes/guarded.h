#ifndef GUARDED_H
#define GUARDED_H
inside
#endif
