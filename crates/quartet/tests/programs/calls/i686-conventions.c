// Each of gcc's conventions puts arguments where hand-written code expects them, and leaves the stack as it was.
// targets: i686
#include "check.h"

#define DEFINE(name, code) __asm__(".text\n.globl " #name "\n.hidden " #name "\n" #name ":\n" code)
DEFINE(three, "subl %edx, %eax; subl %ecx, %eax; subl 4(%esp), %eax; ret");
DEFINE(fast, "movl %ecx, %eax; subl %edx, %eax; subl 4(%esp), %eax; ret $4");
DEFINE(standard, "movl 4(%esp), %eax; subl 8(%esp), %eax; ret $8");
int __attribute__((regparm(3))) three(int, int, int, int);
int __attribute__((fastcall)) fast(int, int, int);
int __attribute__((stdcall)) standard(int, int);

struct pair { int first, second; };
APART __attribute__((regparm(3))) struct pair halves(long long whole, char last) {
    return (struct pair){whole >> 32, whole + last};
}
APART __attribute__((stdcall)) struct pair swapped(struct pair given) { return (struct pair){given.second, given.first}; }
APART __attribute__((thiscall)) double scaled(int *self, double by) { return *self * by; }

int main(void) {
    int (__attribute__((fastcall)) *volatile pointer)(int, int, int) = fast;
    for (int round = 0; round < 1000000; round++) {
        CHECK(three(100, 1, 2, 4) == 93 && pointer(100, 1, 2) == 97 && standard(100, 1) == 99);
        struct pair pair = swapped(halves(5LL << 32 | 6, 1));
        CHECK(pair.first == 7 && pair.second == 5 && scaled(&pair.first, 0.5) == 3.5);
    }
}
