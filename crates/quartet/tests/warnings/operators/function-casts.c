// options: -Wcast-function-type
int compare(const char *, const char *);
void f(void) {
    (void)(int (*)(int))compare; //! warning: cast between the incompatible function types
    (void)(void (*)(const char *, const char *))compare; //! warning: [-Wcast-function-type]
    (void)(int (*)(const void *, const void *))compare;
    (void)(void (*)(void))compare;
    (void)(int (*)())compare;
}
