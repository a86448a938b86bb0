// options: -Wformat -Wformat-signedness
#include <stdio.h>
void f(int i, unsigned u, unsigned char c) {
    printf("%u", i); //! warning: [-Wformat-signedness]
    scanf("%d", &u); //! warning: [-Wformat-signedness]
    printf("%x %d %u %c", c, c, 1, u);
}
