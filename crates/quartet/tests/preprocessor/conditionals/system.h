#pragma GCC system_header
#define ONE 1 // comment /*
