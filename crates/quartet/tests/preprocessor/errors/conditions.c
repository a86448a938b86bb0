#endif //! error: #endif without #if
#if //! error: expected a value
#elif 1 2 //! error: missing binary operator
#elif (1 //! error: expected ')'
#elif 1 / 0 //! error: division by zero
#elif 1.5 //! error: not an integer
#elif 09 //! error: invalid digit
#elif defined( //! error: requires an identifier
#else junk //! warning: extra tokens
#else //! error: #else after #else
#endif
#ifdef x //! error: unterminated #if
