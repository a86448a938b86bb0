/* CRC32, and counting, reversing and rotating bits. All are in the compiler's table of intrinsics. */
#ifndef __QUARTET_ARM_ACLE_H
#define __QUARTET_ARM_ACLE_H

#include <stdint.h>

#pragma quartet intrinsics

#endif
