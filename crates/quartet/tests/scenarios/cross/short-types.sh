# ARM's macros and object attributes follow -fshort-enums and -fshort-wchar.
echo '_Static_assert(__ARM_SIZEOF_MINIMAL_ENUM == 1 && __ARM_SIZEOF_WCHAR_T == 2, "short");' >short.c
silent "$CC" --target=aarch64-linux-gnu -fshort-enums -fshort-wchar -c short.c
silent "$CC" --target=arm-linux-gnueabihf -fshort-enums -fshort-wchar -c short.c
arm-linux-gnueabihf-readelf -A short.o >attributes
has 'Tag_ABI_enum_size: small' <attributes
has 'Tag_ABI_PCS_wchar_t: 2' <attributes
