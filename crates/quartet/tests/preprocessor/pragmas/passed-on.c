#define packed(d) _Pragma("pack(1)") d _Pragma("pack()")
#define same(x) x
#define dropped(x)
a packed(b) c //= a #pragma pack(1) b #pragma pack() c
same(d _Pragma("other") e) dropped(_Pragma("never")) //= d #pragma other e
#pragma unknown same(1) //= #pragma unknown same(1)
