# --install-links can be run again, but replaces nothing that is not Quartet's.
$CC --install-links bin
$CC --install-links bin
prints x86_64-linux-gnu bin/x86_64-linux-gnu-gcc -dumpmachine
prints 3 bin/cpp -P -DN=3 <<<N
mkdir system
echo precious >system/cc
fails $CC --install-links system
prints cc ls system
prints precious cat system/cc
