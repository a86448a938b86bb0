#define old gets
#pragma GCC poison gets
old
gets //! error: attempt to use poisoned 'gets'
#pragma GCC warning "careful" //! warning: careful
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wundef"
#if MISSING //! error: "MISSING" is not defined
#endif
#pragma GCC diagnostic pop
#if MISSING
#endif
#if defined gets //! error: attempt to use poisoned 'gets'
#endif
