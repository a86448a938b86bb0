/* Counting bits. */
#pragma quartet intrinsics
