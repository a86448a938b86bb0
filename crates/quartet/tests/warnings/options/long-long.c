// options: -Wlong-long -pedantic-errors
long long wide; //! warning: does not support 'long long' [-Wlong-long]
int narrow = 1LL; //! warning: [-Wlong-long]
__extension__ long long excused;
#if 1LL //! warning: [-Wlong-long]
#endif
